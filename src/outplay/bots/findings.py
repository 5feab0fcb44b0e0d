"""What an iteration of a depth-first search has found, and how much of that is proven."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from outplay.compiler.driver.payoff_range import PayoffRange
from outplay.engine import scores
from outplay.engine.judge import HORIZON, PRUNED, REPETITION, SURE
from outplay.result import Bound, Candidate, unreached


class MoveScore(NamedTuple):
    score: int
    is_exact: bool
    doubt: int
    line: tuple[int, ...] = ()
    """Only where several lines are wanted."""


@dataclass(frozen=True)
class Findings:
    moves: tuple[MoveScore | None, ...]
    """For each root move. None for one that was never reached."""
    payoff_range: PayoffRange | None
    depth: int = 0
    """Of the deepest iteration that was completed."""
    best: int = 0
    doubt: int = HORIZON
    line: tuple[int, ...] = ()

    @property
    def score(self) -> int:
        """Zero, a draw, while no move has been searched."""
        found = self.moves[self.best]
        return found.score if found else 0

    @property
    def outcome(self) -> int:
        """1 if a win is certain, -1 if a loss is, otherwise 0."""
        return scores.outcome_of(self.score)

    @property
    def is_settled(self) -> bool:
        """Whether a deeper search would find nothing new."""
        return not self.doubt & HORIZON

    @property
    def is_proven(self) -> bool:
        """A win with the highest payoff there is needs no more proof, nor does the worst loss."""
        if self.doubt == SURE:
            return True
        if not self.outcome or self.payoff_range is None:
            return False
        extreme = self.payoff_range.highest if self.outcome > 0 else self.payoff_range.lowest
        return scores.value_of(self.score) == extreme

    @property
    def plies_to_end(self) -> int | None:
        """A quicker end would have been seen, if the search went as deep as this one."""
        if not self.outcome or not self.is_proven:
            return None
        distance = scores.distance_of(self.score)
        is_deep_enough = distance <= self.depth and not self.doubt & (REPETITION | PRUNED)
        return distance if self.doubt == SURE or is_deep_enough else None

    def of_move(self, index: int) -> "Findings":
        """As if this were the only move."""
        found = self.moves[index]
        assert found is not None
        return replace(self, best=index, doubt=found.doubt, line=found.line)

    def leaders(self, count: int) -> list[int]:
        """The best of the moves whose score is exact, best first."""
        exact = [(index, each) for index, each in enumerate(self.moves) if each and each.is_exact]
        exact.sort(key=lambda pair: (pair[0] != self.best, -pair[1].score))
        return [index for index, _ in exact[:count]]

    def candidates(
        self, moves: list[Any], nodes: Iterable[int], value_of: Callable[[int], float]
    ) -> Iterator[Candidate]:
        is_proven = self.is_proven
        for index, (move, found, visits) in enumerate(zip(moves, self.moves, nodes, strict=True)):
            if is_proven and index != self.best and (not found or found.doubt):
                # Beside a proven value, an estimate would be taken for a fact.
                yield Candidate(move, value_of(self.score), "at_most", visits)
            elif found is None:
                yield unreached(move, visits)
            else:
                bound: Bound = "exact" if found.is_exact else "at_most"
                yield Candidate(move, value_of(found.score), bound, visits)
