"""RAVE and priors (Gelly and Silver, 2007 and 2011).

RAVE credits a move with every simulation in which its player made it later on: all moves as first.
"""

from outplay.engine.mcts.payoffs import UNTRIED
from outplay.native.rules import Rules
from outplay.native.structs import Array, Float32, Int32, Struct, struct

CERTAIN = 1e30
"""The weight of a proven value."""


TINY = 1e-300
"""It keeps zero from being divided by zero, with no branch."""


@struct
class RaveStats(Struct):
    """What a node keeps beyond its own mean, for RAVE, priors or UCB1-tuned."""

    mean: float
    """As the node's own, but with the prior mixed in."""
    amaf_mean: float
    """Over the simulations in which the mover made this move at any later time."""
    weight: Float32
    amaf_weight: Float32
    variance: Float32
    """Of payoffs that are scaled to run from 0 to 1."""
    index: Int32
    """The move's slot in `Rave.first_plays`."""

    def add(self, payoff: float, spread: float) -> None:
        weight = self.weight + 1.0
        error = payoff - self.mean if self.mean < UNTRIED / 2 else 0.0
        share, scaled = 1.0 / weight, error / spread
        self.mean = payoff - error * (1.0 - share)
        self.variance = (self.variance + scaled * scaled * share) * (1.0 - share)
        self.weight = weight

    def estimate(self, bias: float) -> float:
        """The two means, blended by the schedule of least squared error."""
        own, amaf = self.weight, self.amaf_weight
        beta = amaf / (amaf + own + amaf * own * bias + TINY)
        return (1.0 - beta) * self.mean + beta * self.amaf_mean


@struct
class FirstPlay(Struct):
    time: int
    mover: int


@struct
class Rave(Struct):
    """Notes who first made each move in one simulation, going back from its end."""

    first_plays: Array[FirstPlay]
    """At one more than the move's index. Moves with no index share slot 0, which stays blank."""
    start: int
    """The time of this simulation's first move. It only grows, so nothing need be cleared."""
    end: int

    def note_playout(self, rules: Rules, ply: int) -> None:
        self.start = self.end + 1
        self.end = self.start + ply + rules.playout_length
        for place in range(ply + rules.playout_length - 1, ply - 1, -1):
            mover = rules.movers[place]
            if mover >= 0:
                self.note(rules.move_index(ply, rules.trail[place]) + 1, place, mover)

    def note(self, slot: int, ply: int, mover: int) -> None:
        if slot:
            first_play = self.first_plays[slot]
            first_play.time, first_play.mover = self.start + ply, mover

    def credit(
        self, stats: Array[RaveStats], first: int, count: int, ply: int, mover: int, payoff: float
    ) -> None:
        """Credit each of these moves that the mover was first to make, from this ply on.

        A move that is made at once counts twice as much as one at the very end.
        """
        now = self.start + ply
        decay = 1.0 / (self.end - now)
        for child in range(first, first + count):
            sibling = stats[child]
            first_play = self.first_plays[sibling.index]
            # A weight of zero, and not a branch, which would be guessed wrong half of the time.
            counts = (first_play.time >= now) & (first_play.mover == mover)
            weight = counts * (2.0 - (first_play.time - now) * decay)
            total = sibling.amaf_weight + weight
            sibling.amaf_mean += (payoff - sibling.amaf_mean) * (weight / max(total, 1.0))
            sibling.amaf_weight = total
