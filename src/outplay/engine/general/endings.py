"""What the finished games that were met say of a game's payoffs."""

import math

from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, struct


@struct
class Endings(Struct):
    payoffs: Array[float]
    """Of the latest."""
    count: int
    lowest: float
    highest: float
    lowest_sum: float
    highest_sum: float
    mean_sum: float

    def read(self, rules: Rules, ply: int) -> None:
        total, lowest, highest = 0.0, math.inf, -math.inf
        for player in range(rules.num_players):
            self.payoffs[player] = payoff = rules.payoff(ply, player)
            total, lowest, highest = total + payoff, min(lowest, payoff), max(highest, payoff)
        if rules.fault:
            return
        self.count += 1
        self.lowest = min(self.lowest, lowest)
        self.highest = max(self.highest, highest)
        self.lowest_sum = min(self.lowest_sum, total)
        self.highest_sum = max(self.highest_sum, total)
        self.mean_sum += (total - self.mean_sum) / self.count
