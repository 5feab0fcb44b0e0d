import json
import shlex

import pytest

from tests.support.commands import call, run

# Each player names a number, and the one nearer to 14 wins. A bot believes in `guess`.
GUESSING = """
import outplay

class Guessing(outplay.Game):
    def __init__(self, guess=3.0, label="x"):
        self.guess = guess
        self.named = [-1, -1]
        self.turn = 0

    def moves(self):
        return range(21) if self.named[1] < 0 else ()

    def play(self, move):
        self.named[self.turn] = move
        self.turn = 1 - self.turn

    def payoff(self, player):
        return abs(self.named[1 - player] - 14) - abs(self.named[player] - 14)

class Believer:
    def __init__(self, offset=0):
        self.offset = offset

    def search(self, game):
        return min(game.moves(), key=lambda move: abs(move - game.guess - self.offset))
"""


def tune(folder, *arguments, game="guessing.py", by=call):
    (folder / "guessing.py").write_text(GUESSING)
    return by("tune", game, "guessing.py", "--games=2", "--seed=1", *arguments, cwd=folder)


def test_a_games_option_is_tuned_to_its_best_value_wherever_the_games_run(tmp_path):
    arguments = "--game-option", "guess = 0 .. 20", "--steps=40", "--check=4", "--json"
    data = json.loads(tune(tmp_path, *arguments, by=run).stdout)
    [option] = data["options"]
    assert (option["start"], option["value"]) == (3, pytest.approx(14, abs=1.5))
    assert data["game"] == f"guessing.py:guess={option['value']}"
    assert data["check"]["wins"] == 4
    assert data == json.loads(tune(tmp_path, *arguments, "--jobs=0").stdout)


def test_a_whole_option_stays_whole_and_the_result_is_a_string_to_use(tmp_path):
    arguments = "--bot-option=offset=0..12", "--jobs=0"
    done = tune(tmp_path, *arguments, game="guessing.py:guess=6")
    assert shlex.split(done.stdout.splitlines()[-2]) == ["BOT:", "guessing.py:offset=8"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Say what to tune"),
        (["--game-option=gues=0..9"], "Did you mean 'guess'?"),
        (["--game-option=guess=9"], "write NAME=LOW..HIGH"),
        (["--game-option=guess=9..0"], "LOW must be below HIGH"),
        (["--game-option=guess=5..9"], "guess is 3 now"),
        (["--game-option=label=0..9"], "Only a number"),
        (["--bot-option=offset=0..9"] * 2, "given twice"),
        (["--bot-option=offset=0..9", "--games=3"], "must be even"),
    ],
)
def test_bad_input_gets_one_message_and_exit_status_2(arguments, message, tmp_path):
    done = tune(tmp_path, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr
