"""Games with NumPy boards compile unchanged, and give Python's answers."""

import numpy as np
import pytest

import outplay
from tests.support.compiled import numpy_games
from tests.support.compiled.samples import sample

BOARDS = "self.b, self.c = np.arange(9).reshape(3, 3) / 4, np.zeros((3, 3))"
SCORE = "(self.b * np.arange(9).reshape(3, 3)).sum() + self.c[0, 1]"


def assert_same_answers(game, depth=4):
    native, python = (
        outplay.Minimax(depth=depth, compile=compile).search(game) for compile in (True, False)
    )
    assert native.compiled
    assert (native.candidates, native.line) == (python.candidates, python.line)


@pytest.mark.parametrize("name", ["ConnectFour", "Twenty48", "Othello"])
def test_a_game(name):
    assert_same_answers(getattr(numpy_games, name)(), depth=3)


@pytest.mark.parametrize(
    "step",
    [
        "self.b = np.rot90(self.b, move)\nself.b[0, 1] += 1",
        "old = self.b.copy()\nself.b = np.roll(old, move)\nself.c[old > 1] = move",
        "row = self.b[0].tolist()\nif move: row.append(1.0)\nself.c[0, 1] += len(tuple(row))",
        "self.b = self.c.T\nself.c[0, 1] += move",
        "new = self.b + 1\nself.b = new\nnew[0, 0] = move",
        "top = self.b[0]\nself.b = self.b + 1\ntop[0] = move",
        "self.b = self.b.astype(int)",
        "self.b = self.b.T\nself.b.ravel()[1] = move",
    ],
)
def test_a_step(step):
    assert_same_answers(sample(BOARDS, step, SCORE).Sample())


def test_a_board_in_another_order_is_noticed():
    """Its `ravel` is a copy, so a store into that changes nothing."""
    game = sample(BOARDS, "self.b.ravel()[1] += move", SCORE).Sample()
    assert_same_answers(game)
    game.b = np.asfortranarray(game.b)
    auto, python = (outplay.Minimax(depth=4, compile=c).search(game) for c in ("auto", False))
    assert auto.candidates == python.candidates
