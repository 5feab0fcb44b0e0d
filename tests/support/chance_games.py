"""Small games with chance, or with other than two players."""

import outplay
from outplay import CHANCE
from tests.support.games import mix


class Maze(outplay.Game):
    """A random game graph. Lines meet, chance comes in chains, and a player may move again.

    `luck` in 4 nodes belong to chance. Some outcomes have no weight.
    """

    def __init__(self, seed, players=2, luck=1, size=36):
        self.num_players = players
        self.seed, self.luck, self.size = seed, luck, size
        self.node = 0

    @property
    def turn(self):
        if mix(self.seed, self.node, 0) % 4 < self.luck:
            return CHANCE
        return mix(self.seed, self.node, 1) % self.num_players

    def moves(self):
        if self.node < self.size and (self.node == 0 or mix(self.seed, self.node, 2) % 12):
            yield from range(2 + mix(self.seed, self.node, 3) % 3)

    def chance_weight(self, move):
        return (move == 0) + mix(self.seed, self.node, 9, move) % 5

    def play(self, move):
        self.node += 1 + mix(self.seed, self.node, 4, move) % 7
        zero = move - move
        # These count as changing, so that all mazes share one compiled version.
        self.seed, self.luck, self.size = self.seed + zero, self.luck + zero, self.size + zero

    def payoff(self, player):
        """With two players these add up to 1. The source shows their range."""
        winner = mix(self.seed, self.node, 5) % (self.num_players + 1)
        if winner == self.num_players:
            return 0.5
        return 1 if player == winner else 0


class BoundedMaze(Maze):
    """It has estimates, which are not symmetric, and bounds that close in as the game goes on."""

    def reach(self):
        return max(self.size - self.node, 0) + 3

    def payoff(self, player):
        lead = mix(self.seed, self.node, 5) % (2 * self.reach() + 1) - self.reach()
        if self.num_players > 2:
            return mix(self.seed, self.node, 5, player) % 7 - 3
        return lead if player == 0 else -lead

    def evaluate(self, player):
        return (mix(self.seed, self.node, 6, player) % 21 - 10) / 10 * self.reach()

    def outplay_value_bounds(self, player):
        return -self.reach(), self.reach()

    def move_priority(self, move):
        return mix(self.seed, self.node, 7, move) % 3

    def noisy_moves(self):
        return [move for move in self.moves() if mix(self.seed, self.node, 8, move) % 3 == 0]


class Script(outplay.Game):
    """A tree written out. A leaf is a tuple of payoffs, and a node is `[mover, child, ...]`.

    A chance node's children are `[weight, child]`.
    """

    def __init__(self, tree, players=2):
        self.tree, self.num_players = tree, players

    @property
    def turn(self):
        return self.tree[0]

    def moves(self):
        return range(len(self.tree) - 1) if isinstance(self.tree, list) else ()

    def chance_weight(self, move):
        return self.tree[1 + move][0]

    def play(self, move):
        self.tree = self.tree[1 + move][1] if self.turn == CHANCE else self.tree[1 + move]

    def payoff(self, player):
        return self.tree[player]


GAMBLE = [0, (3, -3), [CHANCE, [1, (10, -10)], [3, (0, 0)]]]
HAND_OVER = [0, (4, 0, 0), [1, (9, 0, 0), (0, 5, 0)], [2, (6, 0, 5), (0, 0, 1)]]


class Race(outplay.Game):
    """Step one, or roll for none to three. The first to the goal wins, or whoever leads at last."""

    def __init__(self, players=2, goal=6, turns=5):
        self.num_players, self.goal = players, goal
        self.turns_left = turns * players
        self.places = [0] * players
        self.runner = self.turn = 0

    def moves(self):
        return range(4) if self.turn == CHANCE else range(2)

    def play(self, move):
        if self.turn != CHANCE and move == 1:
            self.turn = CHANCE
            return
        self.places[self.runner] += move if self.turn == CHANCE else 1
        self.turns_left -= 1
        self.runner = self.turn = (self.runner + 1) % self.num_players

    def is_over(self):
        return self.turns_left == 0 or max(self.places) >= self.goal

    def payoff(self, player):
        if self.places[player] < max(self.places):
            return 0
        return 1 / self.places.count(max(self.places))

    def format_move(self, move):
        return f"+{move}" if self.turn == CHANCE else ("step", "roll")[move]
