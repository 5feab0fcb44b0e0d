"""A short tuple of rows, indexed by a number that is known only as the rules run."""

import pytest

from outplay.compiler.dumps import dump
from tests.support.compiled.samples import answers, sample

KEYS = "KEYS = tuple(tuple(tuple(range(s + k, s + k + 20 * k + 20, k + 1)) for k in range(3)) for s in range(2))"
A_TABLE = {"before": KEYS, "step": "self.x += KEYS[self.turn][move][self.left]"}
CASES = {
    "a table": A_TABLE,
    "from the end": {"before": KEYS, "step": "self.x += KEYS[-self.turn][-1 - move][-self.left]"},
    "reordered": {"before": KEYS, "step": "a, b, c = KEYS[self.turn]\nself.x += (a, c, b)[move][self.left]"},
    "one row twice": {"before": KEYS, "step": "a, b, c = KEYS[self.turn]\nself.x += (a, b, b)[move][self.left]"},
    "every other row": {"before": KEYS, "step": "self.x += KEYS[self.turn][::2][move % 2][self.left]"},
    "rows of two lengths": {"before": "T = [([1, 2], [3], [4, 5]), ([6], [7, 8], [9])]", "step": "self.x += T[self.turn][move][-1]"},
    "a field that is written": {"fields": "self.g = ([1, 2], [3, 4], [5, 6])", "step": "self.g[move][self.turn] += self.left", "score": "self.g[0][0] + 5 * self.g[1][1] - 3 * self.g[2][0]"},
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_it_gives_pythons_answers(name):
    game = sample(**CASES[name]).Sample()
    assert answers(game, compile=True) == answers(game, compile=False)


def test_a_tables_rows_are_not_copied_to_the_stack():
    text = dump(sample(**A_TABLE).Sample(), "llvm").text
    play = text.split("self.x += KEYS", 1)[1].split("\n}")[0]
    assert "table.0" in play and "store ptr" not in play
