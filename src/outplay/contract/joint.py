"""The moves of a turn of EVERYONE: each is a tuple of the players' choices, by seat."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from outplay.errors import LimitError

MAX_LISTED = 1_000_000


class JointMoves(Sequence[Any]):
    """Every combination of choices. They are made on demand, since there can be billions."""

    def __init__(self, choices: list[list[Any]]) -> None:
        self.choices = choices
        self._count = math.prod(map(len, choices))

    def __len__(self) -> int:
        return self._count

    def __bool__(self) -> bool:
        return bool(self._count)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JointMoves) and other.choices == self.choices

    def __contains__(self, move: Any) -> bool:
        is_joint = isinstance(move, tuple) and len(move) == len(self.choices)
        return is_joint and all(each in own for each, own in zip(move, self.choices, strict=True))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(self._count)[index]]
        rest, move = range(self._count)[index], []
        for own in reversed(self.choices):
            rest, at = divmod(rest, len(own))
            move.append(own[at])
        return tuple(reversed(move))

    def __iter__(self) -> Iterator[Any]:
        if self._count > MAX_LISTED:
            raise LimitError(
                f"A turn of EVERYONE has {self._count:,} combinations of choices, and this needs "
                f"to list them all. The limit is {MAX_LISTED:,}."
            )
        return itertools.product(*self.choices)

    def covering(self) -> list[tuple[Any, ...]]:
        """The fewest moves among which each player makes each of their choices."""
        longest = max(map(len, self.choices)) if self else 0
        return [tuple(own[at % len(own)] for own in self.choices) for at in range(longest)]


def some_of(moves: Any) -> list[Any]:
    """All the moves of an ordinary turn, and enough of EVERYONE's to try each choice."""
    return moves.covering() if isinstance(moves, JointMoves) else moves
