import json
import signal
import time

import outplay
from outplay.cli.train import _how_to_use
from tests.support.commands import finish, run, run_json, start


def test_a_network_is_trained_described_used_and_trained_further(tmp_path):
    train = "train", "tictactoe", "--games=100", "--seed=1"
    found = run_json(*train, "--match-games=4", "--plot=curve.svg", cwd=tmp_path)
    assert (found["file"], found["games"], found["match_games"]) == ("tictactoe.net", 100, 4)
    assert found["positions"] >= 500
    assert 0 <= found["score"] <= 1
    assert found["score_error"] > 0
    assert "games of self-play" in (tmp_path / "curve.svg").read_text("utf-8")
    assert run_json("network", "tictactoe.net", cwd=tmp_path) == found
    bot = "--bot=expert:network=tictactoe.net,force_network=true"
    assert run_json("best", "tictactoe", "--position=XX./OO./...", bot, cwd=tmp_path)["value"] == 1

    before, refused = (tmp_path / "tictactoe.net").read_bytes(), run(*train, cwd=tmp_path)
    assert (refused.returncode, "--resume" in refused.stderr) == (2, True)
    assert (tmp_path / "tictactoe.net").read_bytes() == before
    assert run_json(*train, "--match-games=0", "--resume", cwd=tmp_path)["games"] == 200


def test_it_says_how_to_use_the_file_from_the_games_own_folder(tmp_path):
    advice = _how_to_use(str(tmp_path / "nets" / "my.net"), str(tmp_path / "mine.py"))
    assert advice.endswith('outplay_network = "nets/my.net"')
    assert "outplay_network" not in _how_to_use("chess.net", "chess")


def test_it_saves_as_it_goes_and_at_ctrl_c(tmp_path):
    path = tmp_path / "a.net"
    process = start(
        "train", "tictactoe", "--games=400000", "--jobs=1", f"--output={path}", "--json"
    )
    while not path.exists() and process.poll() is None:
        time.sleep(0.02)
    early = outplay.Network.load(path).history.games
    process.send_signal(signal.SIGINT)
    done = finish(process)
    assert (done.returncode, "--resume goes on" in done.stderr) == (130, True)
    assert json.loads(done.stdout)["games"] == outplay.Network.load(path).history.games >= early > 0
