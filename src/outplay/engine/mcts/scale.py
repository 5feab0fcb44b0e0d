"""What a search has learnt of a game's payoffs: their range, and whether their sum is constant."""

from outplay.native.structs import Array, Struct, struct

SUM_TOLERANCE = 1e-9
UNTRIED = 2.0**1020
"""The mean of a move that has not been tried is within half of this, and so above any payoff."""
LARGEST_PAYOFF = 1e300
"""It leaves room below `UNTRIED` for totals of payoffs."""


@struct
class Span(Struct):
    lowest: float
    highest: float
    ceiling: float
    """What the rules show that no payoff can exceed. Infinite if they show nothing."""

    def include(self, payoff: float) -> None:
        # Threads share a span, so it is written only when it changes.
        if payoff < self.lowest:
            self.lowest = payoff
        if payoff > self.highest:
            self.highest = payoff

    def spread(self) -> float:
        """Never zero. Scaling a bonus by this is the same as scaling payoffs to run from 0 to 1."""
        if self.highest > self.lowest:
            return self.highest - self.lowest
        return 1.0 + abs(self.highest) if self.highest == self.lowest else 1.0


@struct
class Scale(Struct):
    spans: Array[Span]
    """One for each player, and then one for all together."""
    players: int
    endings: int
    total: float
    """The sum of the latest ending's payoffs."""
    sum_varies: bool

    def note(self, payoffs: Array[float]) -> None:
        total = size = 0.0
        for player in range(self.players):
            payoff = payoffs[player]
            self.spans[player].include(payoff)
            self.spans[self.players].include(payoff)
            total += payoff
            size += abs(payoff)
        if self.endings and abs(total - self.total) > SUM_TOLERANCE * size:
            self.sum_varies = True
        self.total = total
        self.endings += 1

    def span(self, player: int) -> Span:
        """The player's own, unless all of that player's results have been alike."""
        own = self.spans[player]
        return self.spans[player if own.highest > own.lowest else self.players]
