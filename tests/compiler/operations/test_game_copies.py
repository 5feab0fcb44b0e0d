"""Rules that look ahead on a copy of the game, or cache what they work out about it."""

import pytest

import outplay
from tests.support.compiled.samples import BOARD, ROW, sample

PART = """
class Bag:
    def __init__(self): self.items = [1, 2]
    def __getitem__(self, at): return self.items[at]
    def bump(self, n): self.items[n % 2] += n
"""

COMPILES = {
    "a copy, and a copy of that": {
        **ROW,
        "before": "import copy",
        "fields": "self.row, self.log = [1, 2, 3], []",
        "members": "def peek(self, n):\n    other = self.copy()\n    other.row[0] += n\n    other.log.append(n)\n    return other.row\n@property\ndef top(self): return max(self.row)",
        "step": "a, b = self.peek(move), self.peek(7)\nc = copy.deepcopy(self)\nc.left *= 3\nd = c.copy()\nc.left = 0\nself.row[move] += a[0] - b[0] + d.top + d.left + c.is_over() + 2 * d.is_over()",
    },
    "after": {
        **ROW,
        "step": "self.row = [v + move * at for at, v in enumerate(self.row)]",
        "members": "def evaluate(self, player):\n    return sum(self.after(m).row[2] for m in self.moves()) + (self.left > 1 and self.after(1, 2).row[1])",
    },
    "a copy given the game's array": {**BOARD, "step": "c = self.copy()\nc.b = self.b\nc.b[0, 1] += move"},
    "a copy given the game's list": {**ROW, "step": "c = self.copy()\nc.row = self.row\nc.row[0] += move"},
    "objects that move about": {"before": PART, "fields": "self.bags = [Bag(), Bag()]", "step": "self.copy().bags[0].bump(1)\nself.bags[move % 2].bump(1)\nself.bags[0], self.bags[1] = self.bags[1], self.bags[0]\nself.bags[0].n = 1", "score": "self.bags[0][1]"},
    "a part": {
        "before": PART,
        "fields": "self.bag = Bag()",
        "step": "other = self.copy()\nother.bag.bump(5)\nself.bag.bump(move + other.bag[1] - self.bag[0])",
        "score": "self.bag[0] - self.bag[1]",
    },
    "a recursion over copies, and caches": {
        "before": "import functools",
        "fields": "self.x, self.size = 0, 3",
        "members": "def best(self, n):\n    return max(self.after(m).best(n - 1) for m in self.moves()) if n and self.left else self.x\ndef evaluate(self, player): return self.best(2)\n@functools.cached_property\ndef area(self): return self.size**2\n@functools.cache\ndef cost(self, n): return n and self.cost(n - 1) + self.size",
        "step": "self.x += self.cost(move) % 4 + self.area + hasattr(self, 'y') + hasattr(self, 'step')",
    },
}  # fmt: skip


@pytest.mark.parametrize("case", COMPILES)
def test_it_compiles_and_gives_pythons_answers(case):
    game = sample(**COMPILES[case]).Sample()
    for depth in (2, 4):
        native, python = (
            outplay.Minimax(depth=depth, compile=x).search(game) for x in (True, False)
        )
        assert native.candidates == python.candidates


DECLINES = {
    "a field that changes": {"before": "import functools", "members": "@functools.cached_property\ndef lead(self): return self.x", "step": "self.x += move", "score": "self.lead"},
}  # fmt: skip


@pytest.mark.parametrize("construct", DECLINES)
def test_declines_what_could_differ(construct):
    with pytest.raises(outplay.CompileError, match=construct):
        outplay.perft(sample(**DECLINES[construct]).Sample(), 4, compile=True)


def test_an_illegal_move_in_after_raises_as_in_python():
    game = sample(members="def evaluate(self, player): return self.after(self.x).left").Sample()
    with pytest.raises(outplay.IllegalMoveError):
        outplay.Minimax(depth=2).search(game)
