"""Whole classes: what compiles gives Python's answers, and what does not is explained."""

import logging

import pytest

import outplay
from tests.support.compiled.samples import BOARD, FRAME, GRID, ROW, answers, sample

COMPILES = {
    "a float that starts as an int": {"step": "self.x = self.x / 2 + move"},
    "bit 63": {"step": "self.x ^= 1 << (63 - move)", "score": "self.x >> 60"},
    "a field that outgrows 64 bits": {"step": "self.x = self.x << 25 | move", "score": "self.x % 97"},
    "a sum that outgrows 64 bits": {"step": "self.x = self.x * 10**8 - move", "score": "self.x % 97"},
    "a bit-like field that goes negative": {"step": "self.x -= 1 << (self.left * 15 + move)", "score": "self.x % 97"},
    "a tuple in a field": {"fields": "self.at = (0, 0)", "step": "self.at = (self.at[1] + move, -move)", "score": "sum(self.at)"},
    "a long tuple in a field": {"fields": "self.t = (0,) * 12", "step": "self.t = tuple(v + move * i for i, v in enumerate(self.t))", "score": "self.t[self.left + 7]"},
    "a list of tuples": {"fields": "self.at = [(0, 0), (5, 5)]", "step": "self.at[self.turn] = move, self.left", "score": "self.at[0][0] - self.at[1][0]"},
    "a tuple of lists": {"fields": "self.own = ([0, 0], [1, 1])", "step": "self.own[self.turn][move % 2] += move", "score": "sum(self.own[0]) - self.own[1][0]"},
    "ragged rows": {"fields": "self.g = [[0], [0, 0], [0, 0, 0]]", "step": "self.g[move][-1] += len(self.g[move])", "score": "sum(map(sum, self.g))"},
    "one of two fields": {"fields": "self.a, self.b = [0, 0], [0, 900]", "step": "(self.b if self.turn else self.a)[move % 2] += move", "score": "self.a[1] - self.b[0]"},
    "a new list": {**ROW, "step": "self.row = self.row[move:] + self.row[:move]"},
    "a new list by a name": {**ROW, "step": "new = [v + move for v in self.row]\nnew[0] = move\nself.row = new"},
    "a new row": {**GRID, "step": "for r in range(move % 2, 2):\n    self.g[r] = [move] * 2"},
    "a new grid": {**GRID, "step": "self.g = [[v + move for v in row] for row in reversed(self.g)]"},
    "a list that grows": {"fields": "self.log = []", "step": "self.log.append((move, self.left))", "score": "len(self.log) + sum(m * n for m, n in self.log)"},
    "a list that outgrows its room": {"fields": "self.log = []", "step": "self.log += [move] * 9 * move", "score": "len(self.log) - self.log.count(1)"},
    "a list that shrinks": {"fields": "self.row = [3, 1, 4, 1, 5, 9, 2]", "step": "self.row.insert(-move, self.row.pop(move))\ndel self.row[move]", "score": ROW["score"]},
    "rows that change their length": {"fields": "self.g = [[1, 2], [], [3]]", "step": "self.g[move].extend(self.g[move - 1])\nself.g[move - 1].clear()\nself.g[0].append(move)", "score": "sum(i * v for i, v in enumerate(self.g[0])) - len(self.g[1])"},
    "a slice of another length": {**ROW, "step": "self.row[move : move + 1] = [move] * (1 + move)"},
    "a new list of another length": {**ROW, "step": "self.row = [v for v in self.row if v != move] + [move + 1] * 3"},
    "a swap of fields": {"fields": "self.me, self.you = [0, 1], [5, 900]", "step": "self.me[0] += move\nself.me, self.you = self.you, self.me", "score": "self.me[0] * 3 - self.you[0]"},
    "a swap of rows": {**GRID, "step": "self.g[0], self.g[move % 2] = self.g[move % 2], self.g[0]\nself.g[0][0] += move"},
    "a swap of arrays": {"fields": "self.me, self.you = np.zeros(2, int), np.ones(2, int)", "step": "self.me[0] += move\nself.me, self.you = self.you, self.me", "score": "self.me[0] * 3 - self.you[0]"},
    "a swap of an array's rows": {**BOARD, "step": "self.b[0], self.b[move] = self.b[move], self.b[0]"},
    "a range or a list": {"before": "T = (7, 8)", "step": "some = range(3) if move else [self.left]\nsome = T if move == 2 else some\nself.x += sum(some) * len(some)"},
    "arrays of two shapes": {"fields": "self.h, self.v = np.zeros((2, 3), int), np.zeros((3, 2), int)", "step": "for a in (self.h, self.v):\n    a[move - 1, 0] += move", "score": "self.h[0, 0] - self.v[1].sum()"},
    "a slice store": {**ROW, "step": "self.row[:] = self.row[::-1]\nself.row[0] += move"},
    "a new array": {**BOARD, "step": "self.b = -self.b + move / 3"},
    "an array in place": {**BOARD, "step": "self.b[move] += 0.1\nself.b *= 2"},
    "a log that nothing reads": {"fields": "self.x, self.log, self.last = 0, [], None", "step": "self.x += move\nself.log.append((move, 'text'))\nself.last = move"},
    "ignore_fields": {"fields": "self.x = self.calls = 0", "step": "self.x += move\nself.calls += 1", "members": "ignore_fields = ('calls',)"},
    "a default on the class": {"fields": "pass", "members": "x = 5"},
    "slots": {"members": "__slots__ = ('turn', 'left', 'x')"},
    "a private name": {"fields": "self.__x = 0", "step": "self.__x += move", "score": "self.__x"},
    "a property with a setter": {"fields": "self._x = 0", "members": "@property\ndef x(self): return self._x\n@x.setter\ndef x(self, value): self._x = value * 2"},
    "super and class members": {
        "before": "class Base(outplay.Game):\n    K = 3\n    def bonus(self, n=2, *, plus=1): return n * self.K + plus",
        "base": "Base",
        "members": "K = 5\ndef bonus(self, n): return super().bonus(n) + Base.bonus(self, plus=n)\n@classmethod\ndef k(cls): return cls.K\n@staticmethod\ndef twice(n): return 2 * n",
        "step": "self.x += self.bonus(move) * self.k() + self.twice(Sample.K)",
    },
    "a large table": {"before": "T = [[n * k % 1009 for n in range(4096)] for k in range(64)]", "step": "self.x = T[move + self.left][self.x + 7]"},
    "a large array": {"before": "T = np.arange(2**18, dtype=np.uint64) * np.uint64(2**45)", "step": "self.x ^= int(T[move * 99_999])", "score": "self.x % 97"},
    "settings": {"before": "import types; C = types.SimpleNamespace(k=3)", "fields": "self.x, self.mode, self.cap = 0, 'odd', None", "step": "if self.mode == 'odd' and self.cap is None:\n    self.x += move * C.k"},
    "the bits of a board": {"step": "left = move * 37 + 5\nwhile left:\n    self.x += bits.lowest_bit(left)\n    left &= left - 1"},
    "an index of either sign": {**ROW, "step": "self.row[self.row[0] % 5 - 2] += move\nself.row[0] += self.row[self.left - 2]"},
    "a list that a helper makes and another grows": {"members": "def make(self, n): return [n] * 20\ndef wrap(self, n): return self.make(n)\ndef grow(self, some): some += [1] * 30", "step": "a = self.wrap(move)\nself.grow(a)\nb = self.wrap(7)\nself.x += sum(a) - b[3]"},
    "a helper that is given a field": {**ROW, "members": "def bump(self, row, n):\n    before = self.row[0]\n    row[0] += n\n    return self.row[0] - before", "step": "self.row[1] += self.bump(self.row, move)"},
    "a search that always finds": {"members": "def find(self, n):\n    for i in range(9):\n        if i > n: return i", "step": "self.x += self.find(move)"},
    "None for false": {"members": "def is_big(self):\n    if self.x > 2: return True", "step": "self.x += -move if self.is_big() else move"},
    "a key of its own": {**GRID, "step": "self.g[1][0] += move", "members": "def position_key(self): return tuple(map(tuple, self.g)), self.left"},
    "None or an array in a field": {"fields": "self.b, self.old, self.x = np.zeros(3, int), None, 0", "step": "self.b[move] += 1; self.x += np.array_equal(self.old, self.b // 2) + (0 if self.old is None else int(self.old[1])); self.old = self.b.copy() if move else None"},
    "an array as a key": {**BOARD, "step": "self.b[0, 1] += move", "members": "def position_key(self): return self.b.tobytes(), self.left"},
    "a playout policy": {"members": "def playout_move(self, rng): return 0 if rng.random() < 0.3 else rng.randrange(3)"},
    "anything in methods that no search calls": {"members": "def __str__(self): return f'{ {self.x} }'"},
    "a set": {"step": "self.x += len({move, 1})"},
    "a dict": {"step": "self.x += {0: 1}.get(move, 0)"},
    "one more row": {**GRID, "step": "self.g.append([move, 0])"},
    "a tuple or a list": {"step": "some = (1, 2) if move else [3]\nself.x += some == [3] if move else 0\nsome = some * 2"},
    "None at a function's end": {"members": "def find(self, n):\n    if n: return n", "step": "self.x += self.find(move) or 5"},
    "None in a field": {"fields": "self.x = None", "step": "self.x = move if self.x is None else self.x + move"},
    "a flood fill along constant sets": {"fields": "self.x, self.near = 0, {0: {9, 1, 2}, 1: {0}, 2: {9, 0}, 9: {1}}", "step": "path = [move]\nfor at in path:\n    path += [to for to in self.near[at] if to not in path]\nself.x += path[1] * path[2]"},
    "an attribute that play first sets": {"step": "self.x += getattr(self, 'last', 7) + hasattr(self, 'last')\nself.last = move", "score": "self.x + self.last"},
    "dead code": {"before": "DEBUG = False", "step": "self.x += move\nif DEBUG: print(self)"},
}  # fmt: skip


@pytest.mark.parametrize("case", COMPILES)
def test_it_compiles_and_gives_pythons_answers(case):
    game = sample(**COMPILES[case]).Sample()
    assert answers(game, True) == answers(game, False)


DECLINES = {
    "a call to id": ({"step": "self.x += move; id(self)"}, "id"),
    "which all positions share": ({"before": "SEEN = [0]", "step": "SEEN[0] = 0; self.x += move"}, "SEEN[0] = 0"),
    "the order of a set": ({"before": "import copy", "fields": "self.x, self.some = 0, set({2, 3, 5, 7, 11, 13, 19, 35})", "step": "self.x += move * list(self.some)[1] + list(copy.deepcopy(self).some)[1]"}, "self.some"),
    "more than 127 bits": ({"step": "self.x = self.x * 2**60 + move", "score": "self.x % 97"}, "2**60"),
    "its own loop assigns": ({"step": "k = 0\nfor v in (move + k for _ in range(3)):\n    k += v\nself.x += k"}, "move + k"),
    "__getattribute__": ({"members": "def __getattribute__(self, name): return object.__getattribute__(self, name)"}, "__getattribute__"),
}  # fmt: skip


@pytest.mark.parametrize("construct", DECLINES)
def test_it_runs_as_python_with_one_notice(construct, caplog):
    parts, line = DECLINES[construct]
    module = sample(**parts)
    game = module.Sample()
    assert answers(game, "auto") == answers(game, False)
    assert not outplay.AlphaBeta(depth=4).search(game).compiled
    (notice,) = [each.message for each in caplog.records if "runs as Python" in each.message]
    place, quoted, advice = notice.splitlines()[1:]
    assert f"{module.__name__}.py, line " in place
    assert construct in place
    assert line in quoted
    assert advice.startswith("  To compile it: ")
    with pytest.raises(outplay.CompileError, match="cannot compile"):
        outplay.perft(game, 4, compile=True)


def test_a_class_with_no_source_runs_as_python(caplog):
    namespace = {"outplay": outplay}
    exec(FRAME.format(**dict.fromkeys(["before", "members"], ""), base="outplay.Game", fields="self.x = 0", step="self.x += move", score="self.x"), namespace)  # fmt: skip
    assert outplay.solve(namespace["Sample"]()).value == 4
    assert "its source cannot be found" in caplog.text


RARE = {"fields": "self.x, self.left = 1, 2000", "score": "self.x % 97"}


def test_a_value_that_outgrows_its_field_in_mid_search_widens_it():
    # The random games of the comparison end long before `left` runs out.
    module = sample(step="self.x = self.x * (2**40 if self.left < 3 else 1) + move % 2", **RARE)
    game = module.Sample()
    assert outplay.perft(game, 2, compile=True) == 9
    game.left = 4
    assert answers(game, True) == answers(game, False)


def test_a_search_that_native_code_cannot_finish_goes_on_in_python(caplog):
    module = sample(step="self.x = self.x * (2**60 if self.left < 4 else 1) + move % 2", **RARE)
    game = module.Sample()
    assert outplay.perft(game, 2, compile=True) == 9
    game.left = 4
    with caplog.at_level(logging.WARNING):
        assert answers(game, "auto") == answers(game, False)
    assert caplog.text.count("more than 127 bits") == 1


def test_the_comparison_with_python_catches_a_wrong_translation(monkeypatch, caplog):
    from outplay.compiler.operations.numbers import arithmetic
    from outplay.compiler.syntax import expressions

    monkeypatch.setitem(expressions._BINARY, expressions.ast.BitXor, arithmetic.OR)
    game = sample(step="self.x ^= move").Sample()
    assert answers(game, "auto") == answers(game, False)
    assert "gave different answers" in caplog.text


CHANGES = {
    "a constant": "K = 5",
    "an item of a list": "TABLE[1][2] = 50",
    "an item of an array": "ARRAY[2] = 50",
    "the type of a number": "K = 2.5",
    "a function": "helper = lambda n: 9 * n",
    "a function's code": "helper.__code__ = other.__code__",
    "a default argument": "helper.__defaults__ = (7,)",
    "a class attribute": "Sample.BONUS = 4",
    "a method": "Sample.bonus = lambda self: 11",
    "a setting of the instance": "game.weights[1] = 8",
    "an attribute that hides the class's": "game.BONUS = 3",
    "a built-in name": "abs = other",
    "the start of a field": "game.x = -2**70",
}


@pytest.mark.parametrize("change", CHANGES)
def test_compiled_rules_are_never_stale(change):
    module = sample(
        before="K, TABLE, ARRAY = 2, [[1], [1, 2, 3]], np.arange(3)\n"
        "def helper(n, k=3): return n * k\ndef other(n, k=1): return n + k + 100",
        fields="self.x, self.weights = 0, [1, 2]",
        members="BONUS = 1\ndef bonus(self): return self.BONUS",
        step="self.x += K * TABLE[1][move] + int(ARRAY[move]) + helper(move)\n"
        "self.x += self.bonus() * self.weights[1] + abs(move)",
        score="self.x % 1009",
    )
    module.game = game = module.Sample()
    before = answers(game, True)
    exec(CHANGES[change], vars(module))
    assert before != answers(game, "auto") == answers(game, False)


def test_a_root_move_that_is_too_wide_goes_to_python(caplog):
    members = "def moves(self): return [(self.x, 1), (1, self.x)] if self.left else []"
    game = sample(step="self.x += move[0] == 1", score="self.x % 7", members=members).Sample()
    assert outplay.solve(game).compiled
    game.x = 2**40
    assert answers(game, "auto") == answers(game, False)
    assert "a move that needs more than 64 bits" in caplog.text


def test_a_bug_in_the_compiler_costs_only_speed(monkeypatch, caplog):
    from outplay.compiler.types import layout

    monkeypatch.setattr(layout, "size_of", None)
    game = sample().Sample()
    with pytest.raises(TypeError, match="not callable"):
        answers(game, "auto")
    monkeypatch.delenv("OUTPLAY_RAISE_COMPILER_BUGS")
    assert answers(game, "auto") == answers(game, False)
    assert "a bug in outplay's compiler, and no fault of your rules (TypeError at " in caplog.text
    assert "cannot compile" not in caplog.text
