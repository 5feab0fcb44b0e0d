"""What a node knows beyond its own mean: priors, its moves' fortunes elsewhere, and its variance.

Priors and RAVE are from Gelly and Silver (2007, 2011).
"""

from outplay.engine.mcts.scale import UNTRIED
from outplay.native.rules import Rules
from outplay.native.structs import Array, Float32, Int32, Struct, struct

RAVE_EQUIVALENCE = 3000.0
"""About the visits at which a node's own mean counts as much as its all-moves-as-first mean."""
CERTAIN = 1e30
"""The weight of a proven value."""


@struct
class Hint(Struct):
    mean: float
    """As the node's own, but with the prior mixed in."""
    amaf_mean: float
    """Over the simulations in which the mover made this move at any later time."""
    weight: Float32
    amaf_weight: Float32
    variance: Float32
    """Of payoffs that are scaled to run from 0 to 1."""
    index: Int32
    """The move's slot among the sightings."""

    def add(self, payoff: float, spread: float) -> None:
        weight = self.weight + 1.0
        error = payoff - self.mean if self.mean < UNTRIED / 2 else 0.0
        share, scaled = 1.0 / weight, error / spread
        self.mean = payoff - error * (1.0 - share)
        self.variance = (self.variance + scaled * scaled * share) * (1.0 - share)
        self.weight = weight

    def estimate(self) -> float:
        """The two means, blended by the schedule of least squared error."""
        own, amaf = self.weight, self.amaf_weight
        beta = amaf / (amaf + own + amaf * own * (1.0 / RAVE_EQUIVALENCE)) if amaf else 0.0
        return (1.0 - beta) * self.mean + beta * self.amaf_mean


@struct
class Sighting(Struct):
    time: int
    mover: int


@struct
class Rave(Struct):
    """Notes who first made each move in one simulation, going back from its end."""

    sightings: Array[Sighting]
    """One more than the move's index. Moves that have no index share slot 0, which stays blank."""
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
            sighting = self.sightings[slot]
            sighting.time, sighting.mover = self.start + ply, mover

    def credit(
        self, hints: Array[Hint], first: int, count: int, ply: int, mover: int, payoff: float
    ) -> None:
        """Credit each of these moves that the mover was first to make, from this ply on.

        A move that is made at once counts twice as much as one at the very end.
        """
        now = self.start + ply
        decay = 1.0 / (self.end - now)
        for child in range(first, first + count):
            hint = hints[child]
            sighting = self.sightings[hint.index]
            # A weight of zero, and not a branch, which would be guessed wrong half of the time.
            counts = (sighting.time >= now) & (sighting.mover == mover)
            weight = counts * (2.0 - (sighting.time - now) * decay)
            total = hint.amaf_weight + weight
            hint.amaf_mean += (payoff - hint.amaf_mean) * (weight / max(total, 1.0))
            hint.amaf_weight = total
