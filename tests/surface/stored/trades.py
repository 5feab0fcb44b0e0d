"""The game of the files with bare moves: `2,pass` for `Trade(2, None)`."""

from dataclasses import dataclass

import outplay


@dataclass(frozen=True)
class Trade:
    take: int
    give: int | None


class Trades(outplay.Game):
    def __init__(self):
        self.pile, self.turn = [5], 0

    def moves(self):
        return [Trade(2, None), Trade(2, 1)] if self.pile[0] > 1 else []

    def play(self, move):
        self.pile[0] += (move.give or 0) - move.take
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1
