"""`prepare`: compiling ahead, so that a first search need not wait."""

import copy
from concurrent.futures import Future
from typing import Any

from outplay.bots.bot import Bot
from outplay.bots.built_in.auto import Auto
from outplay.bots.built_in.levels import Level
from outplay.bots.built_in.uct import UCT
from outplay.contract import hooks
from outplay.errors import InputError
from outplay.game import Game
from outplay.runtime import background

GLANCE_SECONDS = 0.02
MEMORY_MB = 16


def prepare(game: Game, *bots: Bot) -> "Future[bool]":
    """Compile the rules on another thread, with the searches of these bots, and return at once.

    By default those are `auto`, the levels and `uct`. The future tells whether the rules compile.
    """
    hooks.validate(game)
    for bot in bots:
        if not isinstance(bot, Bot):
            raise InputError(f"prepare takes bots, such as load_bot('hard'), but got {bot!r:.80}.")
    position, stand_ins = hooks.copy_of(game), list(map(copy.copy, bots))
    for bot in stand_ins:
        bot.seconds = GLANCE_SECONDS
    return background.start(lambda: _glance(position, stand_ins))


def _glance(game: Game, bots: list[Bot]) -> bool:
    """A short search takes the very path that a long one will."""
    small: dict[str, Any] = {"seconds": GLANCE_SECONDS, "memory_mb": MEMORY_MB}
    usual: list[Bot] = [
        Auto(**small),
        Level(strength=0, **small),
        UCT(simulations=2, reuse=True, **small),
    ]
    player = 0 if hooks.is_simultaneous(game) else None
    return any([bot.search(game, player=player).compiled for bot in bots or usual])  # noqa: C419 (all must run)
