"""What all players see of a position, and what each one sees besides, as bytes to compare."""

from collections.abc import Collection
from typing import Any

from outplay.contract.hidden import generators, places
from outplay.contract.hidden.declaration import Secrets
from outplay.contract.values import contents

EVERYBODY = -1
"""As a viewer: only what is public."""


class Observer:
    """Of the positions of one game. Fields that are `unread` are left out."""

    def __init__(self, secrets: Secrets, unread: Collection[str] = ()) -> None:
        self._places, self._unread = secrets.places, unread

    def of(self, game: Any, viewer: int) -> bytes:
        if hasattr(game, "_outplay_observation"):
            return contents.freeze(game._outplay_observation(viewer))
        return self._public(game) if viewer == EVERYBODY else self._private(game, viewer)

    def whole(self, game: Any, viewer: int) -> tuple[bytes, bytes]:
        """Another library's game says all that a player sees in one piece."""
        is_adapted = hasattr(game, "_outplay_observation")
        return b"" if is_adapted else self.of(game, EVERYBODY), self.of(game, viewer)

    def _private(self, game: Any, viewer: int) -> bytes:
        entries = (pair for place in self._places for pair in places.entries_of(game, place))
        return contents.exactly([entry for holder, entry in entries if holder == viewer], game)

    def _public(self, game: Any) -> bytes:
        """The secrets are written as their shapes, wherever the fields lead to them."""
        left_out = {place.name for place in self._places}.union(self._unread)
        nested = {place.path[-1] for place in self._places if len(place.path) > 1}
        fields = contents.keyed_fields(game).items()
        shown = sorted(pair for pair in fields if pair[0] not in left_out)
        entries = (entry for place in self._places for _, entry in places.entries_of(game, place))
        shapes = list(map(places.shape_of, entries))
        return contents.without((shown, shapes), game, nested, _is_generator)


def _is_generator(value: Any) -> bool:
    """Or what a search has put in its place."""
    return generators.is_generator(value) or hasattr(type(value), "_fraction")
