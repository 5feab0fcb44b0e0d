"""Small games for tests."""

import outplay
from outplay.bits import FULL


def mix(*numbers):
    mixed = 0
    for number in numbers:
        mixed = (mixed ^ number) * 0x9E3779B97F4A7C15 + 1 & FULL
        mixed ^= mixed >> 29
    return mixed >> 8


class Graph(outplay.Game):
    """A random game graph. Lines of different lengths meet, and a player may move again."""

    def __init__(self, seed, size=40):
        self.seed = seed
        self.size = size
        self.node = 0

    @property
    def turn(self):
        return mix(self.seed, self.node, 1) % 2

    def moves(self):
        if self.node < self.size and (self.node == 0 or mix(self.seed, self.node, 2) % 12):
            yield from range(2 + mix(self.seed, self.node, 3) % 3)

    def play(self, move):
        self.node += 1 + mix(self.seed, self.node, 4, move) % 9
        # These count as changing, so that all graphs share one compiled version.
        self.seed, self.size = self.seed + 1 - 1, self.size + 1 - 1

    def payoff(self, player):
        lead = mix(self.seed, self.node, 5) % 7 - 3
        return 5 + (lead if player == 0 else -lead) / 10


class WinOrLose(Graph):
    """Its payoffs can be read from the source, so a win can be proven early."""

    def payoff(self, player):
        winner = mix(self.seed, self.node, 5) % 3
        if winner == 2:
            return 0
        return 1 if player == winner else -1


class Estimated(Graph):
    """Its estimates dwarf its payoffs, and are not symmetric."""

    def evaluate(self, player):
        return (mix(self.seed, self.node, 6, player) % 2001 - 1000) * 1.1e9

    def move_priority(self, move):
        return mix(self.seed, self.node, 7, move) % 3


class EstimatedWinOrLose(Estimated, WinOrLose):
    pass


class Noisy(Estimated):
    def noisy_moves(self):
        return [move for move in self.moves() if mix(self.seed, self.node, 8, move) % 3 == 0]


class Tree(outplay.Game):
    """Nested lists of the first player's payoffs. The players alternate."""

    def __init__(self, tree):
        self.tree, self.turn = tree, 0

    def moves(self):
        return range(len(self.tree)) if isinstance(self.tree, list) else []

    def play(self, move):
        self.tree, self.turn = self.tree[move], 1 - self.turn

    def payoff(self, player):
        return self.tree if player == 0 else -self.tree


class Stones(outplay.Game):
    """Take one to three stones. Whoever takes the last wins."""

    def __init__(self, stones):
        self.stones, self.turn = stones, 0

    def moves(self):
        return range(1, min(3, self.stones) + 1)

    def play(self, move):
        self.stones -= move
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1
