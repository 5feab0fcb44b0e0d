"""Building a game again with other options, from a GAME string, a class or a position."""

import functools
import os
from collections.abc import Callable
from typing import Any

from outplay.arena.lineup import position_digest
from outplay.contract import hooks
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.game import Game
from outplay.loading.games import build, load_dealing, with_options


def maker_of(game: Any, is_varied: bool) -> Callable[[dict[str, Any]], Dealing]:
    if isinstance(game, str | os.PathLike):
        return functools.partial(load_dealing, game)
    if isinstance(game, Dealing):
        if not is_varied:
            return lambda _: game
        game = game.start
    if isinstance(game, Game) and is_varied:
        game = _class_of(game)
    if callable(game) and not isinstance(game, Game):
        return functools.partial(_dealing_of, game)
    hooks.validate(game)
    return lambda _: Dealing.of_position(game)


def _dealing_of(make: Any, options: dict[str, Any]) -> Dealing:
    hooks.validate(game := build(make, options))
    return Dealing.of_maker(with_options(make, options), game)


def _class_of(game: Game) -> type:
    """A position does not say which options made it, so only the default one can be varied."""
    cls = type(game)
    try:
        if position_digest(cls()) == position_digest(game):
            return cls
    except TypeError:
        pass
    raise InputError(
        f"To vary its options, {cls.__name__} must be built again, and this position is not "
        f"{cls.__name__}(). Pass the class, a functools.partial of it, or a GAME string."
    )
