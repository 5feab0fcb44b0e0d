"""Compiles the engine and the games in the background, so that a first move need not wait."""

import asyncio
import contextlib
import random
import threading
from collections.abc import Iterator
from functools import partial

from outplay.contract import chance, hooks
from outplay.games import USUAL_STARTS
from outplay.web.registry import Entry, Registry
from outplay.web.schemas import SearchRequest
from outplay.web.searching import Searcher
from outplay.web.serving.failures import Refusal
from outplay.web.serving.work import COMPILING_SECONDS, Lanes

BOTS = ("hard", "auto", "uct", "expert")
SECONDS = 0.05
LONGEST_DEAL = 100
"""The rolls that may come before a first move."""


async def warm_up(registry: Registry, searcher: Searcher, lanes: Lanes) -> None:
    for bot in BOTS:
        for entry, options in _starts(registry):
            while lanes.searches.jobs:  # one thing compiles at a time, and a client's goes first
                await asyncio.sleep(0.2)
            with contextlib.suppress(Refusal):  # a fault in the rules has been logged
                work = partial(_search_briefly, searcher, entry, options, bot)
                own_game = entry.title if entry.is_users else None
                await (await lanes.warming.start(work, COMPILING_SECONDS, own_game)).answer()


def _starts(registry: Registry) -> Iterator[tuple[Entry, dict[str, int]]]:
    for entry in registry.games.values():
        for options in USUAL_STARTS.get(entry.name, [{}]):
            yield entry, options


def _search_briefly(
    searcher: Searcher, entry: Entry, options: dict[str, int], bot: str, stop: threading.Event
) -> None:
    game, dice = entry.start_with(options), random.Random(0)
    for _ in range(LONGEST_DEAL):
        if not hooks.legal_moves(game):
            return
        if hooks.turn_of(game) != hooks.CHANCE:
            break
        game.play(chance.roll(game, dice))
    searcher.search(SearchRequest(game=entry.name, bot=bot, seconds=SECONDS), game, stop, player=0)
    searcher.scale(entry, game.num_players)
