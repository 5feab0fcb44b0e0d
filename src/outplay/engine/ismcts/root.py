"""What the simulations found out about each root move, and the strategy that follows from it."""

import math

from outplay.engine.core.skill import Skill
from outplay.native.structs import Array, Struct, struct

NEGLIGIBLE = 0.02
"""Of the likeliest move's share. A smaller one is left over from exploration."""
ERRORS = 2.0
TOLERANCE = 0.05
"""A mixed strategy drops a move whose mean is short by so many standard errors, and deviations."""
LARGEST_PAYOFF = 1e140
"""Their squares are added up."""


@struct
class Tally(Struct):
    """Of some payoffs."""

    count: int
    total: float
    squares: float

    def clear(self) -> None:
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def note(self, value: float) -> None:
        self.count += 1
        self.total += value
        self.squares += value * value

    def mean(self) -> float:
        return self.total / max(self.count, 1)

    def deviation(self) -> float:
        return math.sqrt(max(self.squares / max(self.count, 1) - self.mean() ** 2, 0.0))

    def error(self) -> float:
        return self.deviation() / math.sqrt(max(self.count, 1))


@struct
class RootMove(Struct):
    payoffs: Tally
    weight: float
    """Its share of each simulation's strategy. Later ones count for more."""
    probability: float


@struct
class Root(Struct):
    moves: Array[RootMove]
    count: int
    payoffs: Tally
    best: int
    value: float

    def clear(self) -> None:
        self.payoffs.clear()
        for number in range(self.count):
            self.moves[number].payoffs.clear()
            self.moves[number].weight = 0.0

    def add(self, moves: Array[RootMove], payoffs: Tally) -> None:
        """Another thread's."""
        self.merge(self.payoffs, payoffs)
        for number in range(self.count):
            self.merge(self.moves[number].payoffs, moves[number].payoffs)
            self.moves[number].weight += moves[number].weight

    def merge(self, tally: Tally, other: Tally) -> None:
        tally.count += other.count
        tally.total += other.total
        tally.squares += other.squares

    def choose_best(self, skill: Skill, merits: Array[float], scratch: Array[int]) -> None:
        """The most visited move, as a level misjudges it. Its mean settles a tie."""
        for number in range(self.count):
            tally = self.moves[number].payoffs
            lead = tally.mean() - self.payoffs.mean()
            tiebreak = 0.5 * lead / (abs(lead) + self.payoffs.deviation()) if lead else 0.0
            merits[number] = tally.count + tiebreak if tally.count else 0.0
        self.best = skill.pick(merits, scratch, self.count)
        for number in range(self.count):
            self.moves[number].probability = 1.0 if number == self.best else 0.0
        self.value = self.moves[self.best].payoffs.mean()

    def draw_mixed(self, skill: Skill, is_by_visits: bool) -> None:
        """The average strategy, without what only exploration put there."""
        heaviest, total = self.moves[0], 0.0
        for number in range(self.count):
            if self.moves[number].weight > heaviest.weight:
                heaviest = self.moves[number]
        floor = heaviest.payoffs.mean() - ERRORS * heaviest.payoffs.error()
        floor -= TOLERANCE * self.payoffs.deviation()
        for number in range(self.count):
            move = self.moves[number]
            is_worse = is_by_visits and move.payoffs.mean() + ERRORS * move.payoffs.error() < floor
            is_kept = move.weight >= NEGLIGIBLE * heaviest.weight and not is_worse
            move.probability = (move.weight if heaviest.weight else 1.0) if is_kept else 0.0
            total += move.probability
        left, self.value = skill.random_fraction(), 0.0
        for number in range(self.count):
            move = self.moves[number]
            move.probability /= total
            self.value += move.probability * move.payoffs.mean()
            if left >= 0 and move.probability > 0:
                left, self.best = left - move.probability, number
