"""Lists in the position that are replaced, moved or taken out while other names hold them."""

import pytest

from tests.support.compiled.samples import BOARD, GRID, ROW, answers, sample

STACKS = {
    "fields": "self.g = [[1], [2, 3], [], [4]]",
    "score": "sum((3 * i + j + 1) * v for i, row in enumerate(self.g) for j, v in enumerate(row))",
}
PILES = {
    "fields": "self.d = {0: ['a'], 1: ['b', 'c'], 2: ['a']}",
    "score": "sum((k + 1) * (i + 1) * (v.count('a') + 3 * len(v)) for i, (k, v) in enumerate(self.d.items()))",
}
PLAYERS = {
    "before": "class P:\n    def __init__(self, hand): self.hand, self.won = hand, 0",
    "fields": "self.ps = [P([1, 2]), P([3])]",
    "score": "sum(self.ps[0].hand) * 3 - len(self.ps[1].hand) + self.ps[0].won",
}
MOVED = {
    "the old list is read": {**ROW, "step": "old = self.row\nself.row = [move] * 3\nself.row[0] = old[1]"},
    "the old list is changed": {**ROW, "step": "old = self.row\nself.row = [move, *old[:2]]\nold[0] = 50"},
    "the new list is changed by its name": {**ROW, "step": "new = [0, self.row[0], 0]\nself.row = new\nnew[0] = move"},
    "a loop runs on through the old list": {**ROW, "step": "for v in self.row:\n    self.row = [v + move] * 3"},
    "in the middle of an expression": {**ROW, "members": "def reset(self):\n    self.row = [0, 0, 7]\n    return 1", "step": "self.row[1] += self.row[self.reset()] + move"},
    "among several targets": {**ROW, "step": "a, b, c = self.row = [self.row[2], move, 1]\nself.row[2] += a"},
    "in a local function": {**ROW, "step": "def turn(n):\n    self.row = self.row[n:] + self.row[:n]\nturn(move)"},
    "a stack is poured onto another": {**STACKS, "step": "s = self.g[move]\nself.g[move] = []\nself.g[move + 1].extend(s)"},
    "a stack is shared for a moment": {**STACKS, "step": "self.g[move + 1] = self.g[move]\nself.g[move].append(move)\nself.g[move] = []"},
    "three rows go round": {**STACKS, "step": "g = self.g\ng[0], g[1], g[move + 1] = g[1], g[0], list(g[move + 1])\ng[0].append(move)"},
    "a row is taken out and put back": {**STACKS, "step": "row = self.g.pop(move)\nrow.append(move)\nself.g.insert(0, row)"},
    "empty rows are dropped": {**STACKS, "step": "self.g[0][:] = self.g[0][1:]\nself.g = [row for row in self.g if row] + [[move]]"},
    "the rows are sorted": {**STACKS, "step": "self.g[move].append(5)\nself.g.sort(key=len)"},
    "a value moves to another key": {**PILES, "step": "if move in self.d:\n    self.d[move + self.left] = self.d.pop(move) + self.d.get(move + self.left, [])"},
    "a value is made when it is needed": {**PILES, "step": "self.d.setdefault(move + self.left, []).append('a')"},
    "a list passes between fields": {"fields": "self.a, self.b = [1], [2, 3]", "step": "self.a, self.b = self.b, [move, *self.a]", "score": "sum(self.a) * 5 - len(self.b)"},
    "a list or None": {"fields": "self.a, self.x = None, 0", "step": "old, self.a = self.a, [move] * move or None\nself.x += sum(old or ())"},
    "a list passes between objects": {**PLAYERS, "step": "me, you = self.ps[self.turn], self.ps[1 - self.turn]\nme.won += move\nme.hand, you.hand = you.hand, me.hand\nme.hand.append(move)"},
    "a trial move in another hook": {**ROW, "step": "self.row[move] += self.left", "members": "def evaluate(self, player):\n    kept = self.row\n    self.row = [0, 1, kept[0]]\n    worth = self.payoff(player)\n    self.row = kept\n    return worth"},
    "a very long list": {**ROW, "step": "self.row += [move] * 3000"},
    "one row twice": {**GRID, "fields": "self.g = [[0, 0]] * 2", "step": "self.g[0][0] += move"},
    "one list in two fields": {**ROW, "fields": "self.a = self.row = [1, 2, 3]", "step": "self.a[0] += move"},
    "a list in a field and in a tuple": {**ROW, "fields": "self.row = [1, 2, 3]; self.both = (0, (self.row,))", "step": "self.row[0] += move + self.both[1][0][0]"},
    "a new row twice": {**GRID, "step": "self.g[0][0] += 1; self.g = [[move, self.g[1][0]]] * 2"},
    "an array that another name still holds": {**BOARD, "step": "old = self.b\nself.b = old + move\nself.b[0, 1] += old[0, 0]"},
    "a constant list": {**ROW, "before": "START = [0, 1, 2]", "step": "if move: self.row = START"},
    "a row that stays in two places": {**GRID, "step": "self.g[0] = self.g[1]; self.g[1][0] += move"},
    "a list that stays in two fields": {"fields": "self.a, self.b = [1], [2]", "step": "self.a = self.b\nself.b[0] += move", "score": "self.a[0]"},
}  # fmt: skip


@pytest.mark.parametrize("case", MOVED)
def test_it_compiles_and_gives_pythons_answers(case):
    game = sample(**MOVED[case]).Sample()
    assert answers(game, True) == answers(game, False)
