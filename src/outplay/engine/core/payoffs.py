"""What is known of a game's payoffs: from its source, and from the finished games that were met."""

import math

from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, native, struct

SUM_TOLERANCE = 1e-9


@native
def differ(a: float, b: float, scale: float) -> bool:
    """By more than rounding."""
    return abs(a - b) > SUM_TOLERANCE * (scale + abs(b))


@struct
class Endings(Struct):
    """The finished games so far. While there are none, the other fields mean nothing."""

    count: int
    lowest: float
    highest: float
    lowest_sum: float
    highest_sum: float
    mean_sum: float

    def read(self, rules: Rules, ply: int, payoffs: Array[float]) -> None:
        """Note a finished game, and write each player's payoff."""
        total, lowest, highest = 0.0, math.inf, -math.inf
        for player in range(rules.num_players):
            payoffs[player] = payoff = rules.payoff(ply, player)
            total, lowest, highest = total + payoff, min(lowest, payoff), max(highest, payoff)
        if not rules.fault:
            self.note(lowest, highest, total)

    def note(self, lowest: float, highest: float, total: float) -> None:
        if not self.count:
            self.lowest, self.highest = lowest, highest
            self.lowest_sum = self.highest_sum = self.mean_sum = total
        self.count += 1
        self.lowest, self.highest = min(self.lowest, lowest), max(self.highest, highest)
        self.lowest_sum = min(self.lowest_sum, total)
        self.highest_sum = max(self.highest_sum, total)
        self.mean_sum += (total - self.mean_sum) / self.count

    def sum_varies(self) -> bool:
        scale = abs(self.lowest) + abs(self.highest)
        return self.count > 0 and differ(self.lowest_sum, self.highest_sum, scale)


@struct
class Payoffs(Struct):
    lowest: float
    highest: float
    """No payoff lies outside these. They are infinite if the source does not tell."""
    seen: Endings

    def has_range(self) -> bool:
        return self.highest < math.inf

    def draw(self, players: int) -> float:
        """An equal share of the payoffs. For a lone player, it is halfway from worst to best."""
        seen = self.seen
        if players > 1 and seen.count:
            return (seen.mean_sum if seen.sum_varies() else seen.lowest_sum) / players
        if players == 1 and self.lowest == self.highest:
            return self.lowest - 1  # a puzzle that ends only when it is solved
        if self.has_range():
            return (self.lowest + self.highest) / 2
        return (seen.lowest + seen.highest) / 2 if seen.count else 0.0
