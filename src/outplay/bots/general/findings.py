"""What an iteration has found, and how much of that is proven."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from outplay.engine.general.node import HORIZON, SURE
from outplay.engine.general.walk import HUGE
from outplay.result import Candidate, unreached


class MoveValue(NamedTuple):
    value: float
    is_exact: bool
    """If not, the value is an upper bound."""
    doubt: int


@dataclass(frozen=True)
class Findings:
    moves: tuple[MoveValue | None, ...]
    """For each root move. None for one that was never reached."""
    value: float
    best: int = 0
    depth: int = 0
    """Of the deepest iteration that was completed."""
    doubt: int = HORIZON
    lowest: float = -math.inf
    highest: float = math.inf
    """Bounds on the value of any move."""
    is_choice: bool = True
    """False at a chance node."""
    assumes_enmity: bool = False
    """Whether the other players were taken to work against this one, which they need not do."""
    line: tuple[int, ...] = ()
    line_ends_game: bool = False

    @property
    def is_settled(self) -> bool:
        """Whether a deeper search would find nothing new."""
        return not self.doubt & HORIZON

    @property
    def is_unbeatable(self) -> bool:
        """Whether the move is sure to get the most that there is."""
        found = self.moves[self.best]
        return bool(self.is_choice and found and found.doubt == SURE and self.value >= self.highest)

    @property
    def is_proven(self) -> bool:
        return self.is_unbeatable or (self.doubt == SURE and not self.assumes_enmity)

    @property
    def outcome(self) -> int:
        """1 if the best that can happen is certain, -1 if the worst is, otherwise 0."""
        return self.is_unbeatable - (self.is_proven and self.value <= self.lowest < self.highest)

    @property
    def bounds(self) -> tuple[float, float]:
        """Between which the game's value lies."""
        if self.is_proven:
            return self.value, self.value
        lowest = max(self.lowest, self._sure_value) if self.is_choice else self.lowest
        highest = self.highest if self.highest < HUGE else math.inf
        return lowest if lowest > -HUGE else -math.inf, highest

    @property
    def _sure_value(self) -> float:
        """Of the best move whose value is known."""
        sure = (each for each in self.moves if each and each.is_exact and each.doubt == SURE)
        return max((each.value for each in sure), default=-math.inf)

    def safe_moves(self, moves: list[Any], trusts_estimates: bool) -> list[Any]:
        """All but those that end at the very worst, or below another move's sure value."""
        floor = self._sure_value

        def is_safe(found: MoveValue | None) -> bool:
            if found is None or not self.is_choice:
                return True
            if found.doubt != SURE:
                return floor < self.highest and (found.value >= floor or not trusts_estimates)
            return found.value >= floor and found.value > self.lowest

        return [move for move, found in zip(moves, self.moves, strict=True) if is_safe(found)]

    def candidates(self, moves: list[Any], nodes: Iterable[int]) -> Iterator[Candidate]:
        is_proven = self.is_proven
        for move, found, visits in zip(moves, self.moves, nodes, strict=True):
            if is_proven and (found is None or found.doubt):
                # Beside a proven value, an estimate would be taken for a fact.
                yield Candidate(move, self.value, "at_most", visits)
            elif found is None:
                yield unreached(move, visits)
            else:
                yield Candidate(move, found.value, "exact" if found.is_exact else "at_most", visits)
