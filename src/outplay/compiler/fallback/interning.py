"""Integer codes for the moves of rules that run as Python."""

from typing import Any

from outplay.contract.values import contents, equality
from outplay.errors import LimitError

MAX_DISTINCT_MOVES = 1_000_000


class MoveCodes(dict[tuple[Any, Any], int]):
    """From `(type(move), move)` to a code, which is given on first sight.

    The type is part of the key because two kinds of named tuple can be equal. Where even that is
    not enough, a move is known by its contents.
    """

    def __init__(self) -> None:
        super().__init__()
        self.moves: list[Any] = []
        self.by_identity = False
        """Whether a move is an object without `__eq__`, which may point into its position."""

    def __missing__(self, key: tuple[Any, Any]) -> int:
        move = key[1]
        if not equality.equality_tells_all(move) or not equality.compares_by_value(move):
            key = None, contents.freeze(move)
            if key in self:
                return self[key]
            self.by_identity |= not equality.compares_by_value(move)
        if len(self.moves) >= MAX_DISTINCT_MOVES:
            raise LimitError(
                f"The search met more than {MAX_DISTINCT_MOVES:,} different moves, the limit for "
                "rules that run as Python. A move should say what is done, not hold a position."
            )
        self[key] = code = len(self.moves)
        self.moves.append(move)
        return code

    def of(self, moves: list[Any]) -> list[int]:
        return list(map(self.__getitem__, zip(map(type, moves), moves)))  # noqa: B905
