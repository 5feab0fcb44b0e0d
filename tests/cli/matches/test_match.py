import json
import signal

import psutil
import pytest

from tests.arena.support import SAMPLES, lines_in, logged_games, wait_until
from tests.support.commands import call, run, start

BOTS = """
import time

class Leftmost:
    def __init__(self, skip=0):
        self.skip = skip

    def search(self, game):
        return list(game.moves())[self.skip]

class Sleeper:
    def search(self, game):
        open("asleep", "w").close()
        time.sleep(600)
"""


def test_the_json_the_table_the_csv_and_the_plot_tell_one_result(tmp_path):
    arguments = "match", "connect4", "random", "alphabeta: depth=4", "--games=10", "--seed=1"
    data = json.loads(call(*arguments, "--json").stdout)
    best = data["standings"][0]
    assert (data["games"], best["bot"], best["score"]) == (10, "alphabeta: depth=4", 1)
    assert best["elo"] > 0 < best["elo_error"] < 1000
    done = call(*arguments, "--jobs=0", "--csv=a.csv", "--plot=a.svg", cwd=tmp_path)
    assert f"100.0%  +{best['elo']:.0f}" in done.stdout
    assert f"alphabeta: depth=4,1.0,{best['elo']:.4f}" in (tmp_path / "a.csv").read_text()
    assert "alphabeta: depth=4" in (tmp_path / "a.svg").read_text("utf-8")


def test_a_match_starts_from_the_given_position_and_can_be_replayed(tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    start = "--position", "1212", "--moves", "1 2"
    bots = "mine.py:Leftmost", "mine.py:Leftmost:skip=1"
    call("match", "connect4", *bots, *start, "--games=2", "--log=log", "--jobs=1", cwd=tmp_path)
    assert logged_games(tmp_path / "log")[0]["moves"] == ["1"]
    listing = run("replay", "connect4", "log", *start, cwd=tmp_path).stdout
    assert listing.startswith(f"game 1: {bots[0]} 1, {bots[1]} 0 (1 move)\ngame 2: {bots[1]} ")
    shown = call("replay", "connect4", "log", "--game=1", *start, cwd=tmp_path).stdout
    assert f"1. {bots[0]} plays 1" in shown
    assert "began at another position" in call("replay", "connect4", "log", cwd=tmp_path).stderr


def test_a_bot_of_ones_own_can_be_played_against(tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    players = "--player=mine.py:Leftmost", "--player=hard"
    done = call("play", "tictactoe", *players, "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["payoffs"] == [-1, 1]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_after_a_stop_the_same_command_resumes_with_nothing_lost_or_counted_twice(how, tmp_path):
    arguments = "match", "connect4", "random", "random", "--games=500", "--json", "--log=log"
    log = tmp_path / "log"
    with start(*arguments, cwd=tmp_path) as process:
        wait_until(lambda: lines_in(log) > 20)
        process.send_signal(how)
        printed, notices = process.communicate()
    before = log.read_bytes()
    assert lines_in(log) < 500
    if how == signal.SIGINT:
        assert (process.returncode, "Traceback" in notices) == (130, False)
        assert notices.endswith("The same command resumes it.\n")
        assert 0 < json.loads(printed)["games"] < lines_in(log)
    resumed = json.loads(run(*arguments, cwd=tmp_path).stdout)
    assert log.read_bytes().startswith(before[: before.rindex(b"\n")])
    assert [each["game"] for each in logged_games(log)] == list(range(1, 501))
    assert resumed == json.loads(call(*arguments[:-1], f"--seed={resumed['seed']}").stdout)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_worker_does_not_outlive_the_command_even_in_mid_search(how, tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    arguments = "match", "connect4", "mine.py:Sleeper", "random", "--jobs=1"
    with start(*arguments, cwd=tmp_path) as process:
        wait_until((tmp_path / "asleep").exists)
        [worker] = psutil.Process(process.pid).children()
        process.send_signal(how)

    def is_gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(is_gone, seconds=30)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eazy"], "Did you mean 'easy'?"),
        (["absent.py"], "There is no file absent.py"),
        (["mine.py"], "Write mine.py:Leftmost or mine.py:Sleeper"),
        (["random", "--sprt-bounds=0;5"], "such as 0,20"),
        (["random", "--openings=absent.txt"], "Cannot read absent.txt"),
        (["random", "--plot=ratings"], "must end in"),
        (["random", "--csv=absent/a.csv"], "there is no folder absent"),
        (["random", "--csv=a", "--log=./a"], "named twice"),
        (["random", "--log=mine.py"], "not a match log"),
        ([f"easy:calibration={SAMPLES / 'levels-v1.json'}"], "is for ConnectFour"),
    ],
)
def test_bad_input_gets_one_message_and_exit_status_2(arguments, message, tmp_path):
    (tmp_path / "mine.py").write_text(BOTS)
    done = call("match", "tictactoe", "random", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert (tmp_path / "mine.py").read_text() == BOTS
