"""The draw by repetition that `repetition_key` opts in to, for referees and for searches."""

import copy
from collections.abc import Iterable
from typing import Any, Self

from outplay.contract import hooks
from outplay.contract.values import contents
from outplay.errors import InputError


class History:
    """How often each position of one game has stood, the present one included."""

    def __init__(self, positions: Iterable[Any] = ()) -> None:
        self._counts: dict[int, int] = {}
        self.repeated: dict[int, Any] = {}
        """By key, the positions that would end the game if they stood once more."""
        self.is_draw = False
        """Whether the present position has ended it so."""
        for position in positions:
            self.note(position)

    def note(self, position: Any) -> None:
        """The game has gone on to this position."""
        if not hooks.defines(position, "repetition_key"):
            return
        key = contents.digest(position.repetition_key())
        self._counts[key] = count = self._counts.get(key, 0) + 1
        self.is_draw = count >= hooks.REPEATS_TO_DRAW
        if count >= hooks.REPEATS_TO_DRAW - 1:
            self.repeated[key] = hooks.copy_of(position)

    def copy(self) -> Self:
        other = copy.copy(self)
        other._counts, other.repeated = dict(self._counts), dict(self.repeated)
        return other

    def then(self, position: Any) -> Self:
        other = self.copy()
        other.note(position)
        return other


def history_of(game: Any, earlier: Any) -> History:
    """From a search's argument `history`: the positions before this one, or a `History`."""
    if isinstance(earlier, History):
        return earlier
    positions = list(earlier) if isinstance(earlier, Iterable) else [earlier]
    for position in positions:
        if type(position) is not type(game):
            raise InputError(
                f"history must list earlier positions of {type(game).__name__}, "
                f"but has {position!r:.80}."
            )
    if positions and positions[-1] is game:
        positions.pop()
    if len(set(map(id, [*positions, game]))) <= len(positions):
        raise InputError(
            "history has one object twice. `play` changes a position, so keep a copy() of each."
        )
    return History([*positions, game])
