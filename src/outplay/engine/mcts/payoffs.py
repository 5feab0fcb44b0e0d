"""What a search has seen of a game's payoffs: their range, and whether their sum is constant."""

from outplay.native.structs import Array, Struct, struct

SUM_TOLERANCE = 1e-9
UNTRIED = 2.0**1020
"""First play urgency: an untried move's mean is within half of this, and so above any payoff."""
LARGEST_PAYOFF = 1e300
"""It leaves room below `UNTRIED` for totals of payoffs."""


@struct
class Span(Struct):
    """The range of one player's payoffs so far."""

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
class SeenPayoffs(Struct):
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

    def is_duel(self) -> bool:
        """Whether there are two players, and their payoffs have had a constant sum."""
        return self.players == 2 and not self.sum_varies

    def draw(self, player: int) -> float:
        """An equal share of a constant sum, or else halfway from the worst payoff to the best."""
        span = self.span(player)
        if (self.players > 1 and not self.sum_varies) or span.lowest > span.highest:
            return self.total / self.players
        if span.lowest == span.highest:
            return span.lowest - span.spread() / 2  # a puzzle that ends only when it is solved
        return span.lowest / 2 + span.highest / 2
