"""What UCT's trees know of the root's moves, how that is added up, and which move it points to."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from outplay.result import Candidate, unreached

FINAL_MOVES = ("visits", "mean", "both", "lcb")
CONFIDENCE = 1.96
"""Standard errors between a mean and its lower confidence bound."""
CONTENDER_SHARE = 0.1
"""Of the leader's visits: what a move needs for its mean to be taken seriously."""


class Tally(NamedTuple):
    visits: int = 0
    mean: float = 0.0
    is_proven: bool = False
    haste: int = 0
    """Among proven moves of one value, the higher the better."""
    is_guess: bool = False


@dataclass(frozen=True)
class Count:
    """The root of one tree, or of several together."""

    tallies: tuple[Tally, ...]
    lowest: float
    highest: float
    """The range of the payoffs that were seen."""
    exact_value: float | None = None
    depth: int = 0
    nodes: int = 0
    simulations: int = 0
    ceiling: float = math.inf

    @classmethod
    def merged(cls, counts: Sequence["Count"]) -> "Count":
        if len(counts) == 1:
            return counts[0]
        proven = [count.exact_value for count in counts if count.exact_value is not None]
        return cls(
            tallies=tuple(map(_merged, zip(*(count.tallies for count in counts), strict=True))),
            lowest=min(count.lowest for count in counts),
            highest=max(count.highest for count in counts),
            exact_value=proven[0] if proven else None,
            ceiling=min(count.ceiling for count in counts),
            depth=max(count.depth for count in counts),
            nodes=sum(count.nodes for count in counts),
            simulations=sum(count.simulations for count in counts),
        )

    def choice(self, final_move: str) -> int:
        """The rule picks among the open moves. A proven move is taken if it is no worse."""
        tallies, rank = self.tallies, self._ranking(final_move)
        proven = [at for at, tally in enumerate(tallies) if tally.is_proven]
        others = [at for at, tally in enumerate(tallies) if not tally.is_proven]
        sure = max(proven, key=lambda at: (tallies[at].mean, tallies[at].haste), default=None)
        if sure is not None and (self.exact_value is not None or not others):
            return sure
        likely = max(others, key=lambda at: rank(tallies[at]))
        if sure is None or tallies[sure].mean <= self.lowest:
            return likely
        is_better = tallies[likely].visits and tallies[likely].mean > tallies[sure].mean
        return likely if is_better else sure

    def _ranking(self, final_move: str) -> Callable[[Tally], tuple[float, ...]]:
        if final_move == "mean":
            return lambda tally: (tally.visits > 0, tally.mean, tally.visits)
        if final_move == "lcb":
            # No payoffs in a range have a standard deviation above half of it.
            margin = CONFIDENCE * max(self.highest - self.lowest, 0) / 2
            return lambda tally: (
                tally.mean - margin / math.sqrt(tally.visits) if tally.visits else -math.inf,
                tally.visits,
            )
        return lambda tally: (tally.visits, tally.mean)

    def leader_has_best_mean(self) -> bool:
        leader = self.tallies[self.choice("visits")]
        rivals = [each for each in self.tallies if each.visits >= CONTENDER_SHARE * leader.visits]
        return leader.visits > 0 and all(each.mean <= leader.mean for each in rivals)

    def expectation(self, weights: Sequence[float]) -> float:
        """At a chance node. Until every outcome has come up, each counts as often as it has."""
        if self.exact_value is not None:
            return self.exact_value
        if not all(tally.visits for tally in self.tallies):
            weights = [tally.visits for tally in self.tallies]
        total = sum(weights) or 1
        return sum(w / total * tally.mean for w, tally in zip(weights, self.tallies, strict=True))

    def candidates(self, moves: Sequence[Any]) -> tuple[Candidate, ...]:
        def candidate(move: Any, tally: Tally) -> Candidate:
            if self.exact_value is not None and not tally.is_proven:
                # Beside a proven value, an estimate would be taken for a fact.
                return Candidate(move, self.exact_value, "at_most", tally.visits)
            if tally.is_guess:
                return Candidate(move, self.ceiling, "at_most", tally.visits)
            is_known = tally.visits or tally.is_proven
            return (
                Candidate(move, tally.mean, "exact", tally.visits) if is_known else unreached(move)
            )

        return tuple(map(candidate, moves, self.tallies))


def _merged(tallies: Sequence[Tally]) -> Tally:
    visits = sum(tally.visits for tally in tallies)
    if proven := [tally for tally in tallies if tally.is_proven]:
        return max(proven, key=lambda tally: tally.haste)._replace(visits=visits)
    return Tally(
        visits,
        sum(tally.mean * (tally.visits / (visits or 1)) for tally in tallies),
        is_guess=any(tally.is_guess for tally in tallies),
    )
