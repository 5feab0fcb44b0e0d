import json

import pytest

from tests.arena.support import SAMPLES
from tests.support.commands import call, run


def test_calibrate_saves_rising_strengths_that_play_can_use(tmp_path):
    done = run("calibrate", "connect4", "--games=4", "--hardest=0.6", "--seed=1", cwd=tmp_path)
    saved = json.loads((tmp_path / "connect4.levels.json").read_text())
    easy, medium, hard, expert = saved["strengths"].values()
    assert 0.1 == easy < medium < hard < expert == 0.6
    assert f"{medium:.3f}" in done.stdout
    assert [step["bot"] for step in saved["steps"]] == ["medium", "hard", "expert"]
    players = "--player=easy", "--player=hard", "--calibration=connect4.levels.json"
    assert json.loads(run("play", "connect4", *players, "--json", cwd=tmp_path).stdout)["is_over"]
    assert "is for ConnectFour" in run("play", "tictactoe", *players, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--output=notes.txt", "notes.txt exists"),
        (f"--output={SAMPLES / 'levels-v1.json'}", "no calibration of TicTacToe"),
        ("--easiest=1", "at least 0.05 above"),
        ("--games=1", "games must be"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_overwritten(option, message, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    done = call("calibrate", "tictactoe", option, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
