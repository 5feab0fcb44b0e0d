"""`calibrate`, `tune` and `analyse` as functions, and what a notebook shows of their results."""

import pickle
import xml.etree.ElementTree as ET

import pytest

import outplay
from outplay.games.tictactoe import TicTacToe
from tests.support.shared import EXAMPLES

QUICK = "alphabeta:depth=9"


class Markup(TicTacToe):
    def __init__(self, weight=1.0):
        super().__init__()
        self.weight = weight

    def format_move(self, move):
        return f"<b>{super().format_move(move)}"

    def __str__(self):
        return "X <script> {0}"


def shown(thing):
    """Its text. Parsing fails if any of a game's own has become markup."""
    return " ".join(ET.fromstring(f"<div>{thing._repr_html_()}</div>").itertext())


def test_a_position_and_a_result_show_the_games_own_text():
    assert all(part in shown(Markup()) for part in ("<script> {0}", "Player 1 to move."))
    result = outplay.solve(Markup(), compile=False, root_moves=["<b>b2"])
    assert "move:  <b>b2" in shown(result) and "proven" in shown(result)
    assert "_position" not in vars(result)
    sent = pickle.loads(pickle.dumps(result))
    assert sent == result and f"move:  {result.move}" in shown(sent)
    assert "ok: no error" in shown(outplay.check(TicTacToe(), games=1))
    assert "random" in shown(outplay.match("tictactoe", ["random"] * 2, 2, jobs=0))


def test_analyse_takes_a_file_or_moves():
    from_file = outplay.analyse("tictactoe", EXAMPLES / "tictactoe.json", QUICK)
    moves = [each.move for each in from_file.moves]
    from_moves = outplay.analyse(TicTacToe(), moves, outplay.load_bot(QUICK))
    assert from_file.blunders == from_moves.blunders == [2, 5]
    assert outplay.analyse(TicTacToe(), EXAMPLES / "tictactoe.json", QUICK, ply=3).blunders == [2]
    assert "b1 ??" in str(from_moves) and "b1 ??" in shown(from_moves)
    with pytest.raises(outplay.IllegalMoveError, match="Move 2"):
        outplay.analyse("tictactoe", ["b2", "b2"])


def test_a_calibration_is_used_at_once_or_from_its_file(tmp_path):
    levels = outplay.calibrate(TicTacToe(), 2, seed=1, jobs=0)
    levels.save(tmp_path / "levels.json")
    from_file = outplay.load_bot(f"hard:calibration={tmp_path / 'levels.json'}")
    assert from_file.bot_for(TicTacToe()).strength == levels.bot("hard").strength
    assert "expert" in shown(levels)


def test_tune_treats_objects_as_it_does_strings():
    asked = {"bot_options": {"exploration": (0.0, 4.0)}, "steps": 3, "games": 4, "check": 2}
    bot = outplay.UCT(simulations=30, exploration=3.0)
    by_objects = outplay.tune(TicTacToe(), bot, seed=1, jobs=0, **asked)
    by_name = outplay.tune(
        "tictactoe", "uct:simulations=30,exploration=3.0", seed=1, jobs=0, **asked
    )
    assert by_objects.bot_options == by_name.bot_options != {"exploration": 3.0}
    assert (bot.exploration, by_objects.bot) == (3.0, None)
    assert by_name.bot in shown(by_name)

    asked = {"game_options": {"weight": (0.0, 2.0)}, "steps": 1, "games": 2, "check": 0}
    assert list(outplay.tune(Markup, "random", jobs=0, **asked).game_options) == ["weight"]
