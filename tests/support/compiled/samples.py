"""A small game whose fields, step and score each test fills in, and its searches' answers."""

import outplay
from tests.support.sources import module_from

# A countdown whose payoff depends on all that `step` has done to the fields.
FRAME = """
{before}
class Sample({base}):
    def __init__(self):
        self.turn, self.left = 0, 4
        {fields}
    def moves(self):
        return range(3 if self.left else 0)
    def play(self, move):
        self.step(move)
        self.left -= 1
        self.turn = 1 - self.turn
    def step(self, move):
        {step}
    def payoff(self, player):
        return ({score}) * (1 - 2 * player)
    {members}
"""


def sample(fields="self.x = 0", step="self.x += move", score="self.x", **others):
    parts = {"before": "", "members": "", "base": "outplay.Game", **others}
    step = step.replace("\n", "\n        ")
    parts["members"] = parts["members"].replace("\n", "\n    ")
    return module_from(FRAME.format(fields=fields, step=step, score=score, **parts))


def answers(game, compile):
    full = outplay.Minimax(depth=4, compile=compile).search(game)
    pruned = outplay.AlphaBeta(depth=4, compile=compile).search(game)
    sampled = outplay.UCT(simulations=50, seed=1, compile=compile).search(game)
    return full.candidates, full.line, pruned.value, sampled.candidates


ROW = {"fields": "self.row = [1, 2, 3]", "score": "self.row[0] * 9 + self.row[1] * 3 + self.row[2]"}
GRID = {
    "fields": "self.g = [[1, 2], [3, 4]]",
    "score": "self.g[0][0] * 9 + self.g[1][0] + self.g[1][1]",
}
BOARD = {"fields": "self.b = np.eye(3)", "score": "(self.b * np.ones((3, 3))).sum() + self.b[0, 1]"}
