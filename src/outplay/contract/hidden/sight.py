"""What one person is shown of a position.

Nothing here draws the true position. It draws worlds that depend only on the viewer's knowledge,
and masks whatever differs between them. So a drawing that shows everything still leaks nothing.
"""

import contextlib
import random
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from outplay.contract import hooks
from outplay.contract.hidden import declaration, masking
from outplay.contract.hidden.masking import Json
from outplay.contract.hidden.worlds import Worlds
from outplay.contract.json_fields import fields_as_json
from outplay.contract.pictures import picture_of
from outplay.errors import RulesError

T = TypeVar("T")

POOL_WORLDS, REDEALT_WORLDS = 24, 96
"""A game's own redeal may seldom change a cell, as with a ship in a corner."""


class Sight:
    """A viewer of None is an onlooker, who is shown only what every player is."""

    def __init__(self, game: Any, viewer: int | None) -> None:
        self._game, self._viewer = game, viewer
        self._secrets = declaration.secrets_of(game)
        self.is_whole = not self._secrets or not hooks.legal_moves(game)
        """Whether all is face up, as it is once the game is over."""

    def _sights(self) -> list["Sight"]:
        return [Sight(self._game, player) for player in range(self._game.num_players)]

    @cached_property
    def _worlds(self) -> Worlds:
        assert self._viewer is not None
        return Worlds(self._game, self._viewer)

    @cached_property
    def world(self) -> Any:
        """One that the viewer takes to be possible."""
        return self._game if self.is_whole else self._worlds.draw(random.Random(0))

    @cached_property
    def _others(self) -> list[Any]:
        rng, count = random.Random(1), REDEALT_WORLDS if self._secrets.redeals else POOL_WORLDS
        return [self._worlds.scrambled(rng) for _ in range(count)]

    def _drawings(self, draw: Callable[[Any], T]) -> Iterator[T]:
        yield draw(self.world)
        for world in self._others:
            with contextlib.suppress(Exception):  # the rules may not allow for it
                yield draw(world)

    def _has_own(self, hook: str) -> bool:
        return self._viewer is not None and hooks.defines(self._game, hook)

    def text(self, draw: Callable[[Any], str]) -> str:
        """`draw` gives the text of a position that is all face up."""
        if self._has_own("outplay_view") and hooks.legal_moves(self._game):
            if not isinstance(text := self.world.outplay_view(self._viewer), str):
                name = type(self._game).__name__
                raise RulesError(f"{name}.outplay_view() must return text, not {text!r:.80}.")
            return text
        if self.is_whole:
            return draw(self._game)
        if self._viewer is None:
            return masking.common_text([each.text(draw) for each in self._sights()])
        return masking.common_text(list(self._drawings(draw)))

    def fields(self) -> Any:
        if self.is_whole:
            return fields_as_json(self._game)
        if self._viewer is None:
            return masking.common_data([each.fields() for each in self._sights()])
        return masking.common_data(list(self._drawings(fields_as_json)))

    def picture(self) -> Json | None:
        game, viewer = self._game, self._viewer
        if self._has_own("outplay_view_picture") and hooks.legal_moves(game):
            return picture_of(self.world, viewer, is_own=True)
        if self.is_whole:
            return picture_of(game, viewer)
        if viewer is None:
            pictures = [each.picture() for each in self._sights()]
        else:
            pictures = list(self._drawings(lambda world: picture_of(world, viewer)))
        if pictures[0] is None:
            return None
        picture = masking.common_picture([each for each in pictures if each])
        return picture if viewer is not None else picture | {"clicks": {}}
