"""The chess side of `outplay uci`: the position, the bots, and the thread on which they search."""

import gc
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from outplay.bots.bot import Bot
from outplay.bots.built_in.depth_first import AlphaBeta
from outplay.bots.built_in.levels import Level
from outplay.bots.network_options import GAMES_OWN
from outplay.games.chess import Chess
from outplay.native.rules import MAX_PLY
from outplay.protocols.uci.options import EMPTY
from outplay.protocols.uci.position import Position
from outplay.protocols.uci.request import Request, read_request
from outplay.protocols.uci.search import Search
from outplay.protocols.uci.settings import (
    ELO,
    HASH,
    LIMIT_STRENGTH,
    MULTI_PV,
    OVERHEAD,
    THREADS,
    Settings,
    strength_for,
)

EXACT_DEPTH = 5
"""`go depth` up to this is quick without pruning, and then overlooks no mate."""
REHEARSAL_NODES = 2_000
REHEARSAL_STRENGTH = 0.3


class Player:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.position = Position()
        self._say = say
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="outplay")
        self._searches: deque[tuple[Future[None], Search]] = deque()
        """Those under way: one, unless a script has sent several without waiting."""
        self._network: Any = GAMES_OWN
        self._bot = _new_bot(self._network)
        self._is_prepared = False

    def prepare(self) -> None:
        """Run each kind of search that `go` can ask for, so that none compiles on the clock."""
        if self._is_prepared:
            return
        self._is_prepared = True
        AlphaBeta(nodes=REHEARSAL_NODES, threads=2, reuse=True).search(Chess())
        Level(strength=REHEARSAL_STRENGTH).search(Chess())
        gc.freeze()  # a full collection of the compiler's objects would take many moves' time

    def forget(self) -> None:
        self._bot = _new_bot(self._network)

    def use_network(self, file: str) -> None:
        """It is tried at once, so that one for another game is refused before any `go`."""
        bot = _new_bot(GAMES_OWN if file == EMPTY else file)
        bot.nodes = REHEARSAL_NODES
        bot.search(Chess())
        self._network = bot.network
        self.forget()

    def go(self, words: list[str], settings: Settings) -> None:
        self.prepare()
        self._stop_endless()
        game, kept = self.position.game, self._bot
        request = read_request(words, game.turn if game else 0, self._complain)
        search = Search(game, request, settings[OVERHEAD] / 1000, self._say)
        future = self._thread.submit(search.run, lambda: _bot_for(request, settings, kept))
        while self._searches and self._searches[0][0].done():
            self._searches.popleft()
        self._searches.append((future, search))

    def _complain(self, complaint: str) -> None:
        self._say(f"info string In go, {complaint}")

    def ponderhit(self) -> None:
        if self._searches:
            self._searches[-1][1].ponderhit()

    def stop(self) -> None:
        for _, search in self._searches:
            search.stop()

    def _stop_endless(self) -> None:
        """Only the last can be, since each `go` stops one that is."""
        if self._searches and (search := self._searches[-1][1]).is_endless:
            search.stop()

    def finish(self) -> None:
        self._stop_endless()
        wait([future for future, _ in self._searches])

    def close(self) -> None:
        self.stop()
        self._thread.shutdown()


def _new_bot(network: Any) -> AlphaBeta:
    # An interface shows no notice, so a network that was asked for is used even if it is weak.
    return AlphaBeta(reuse=True, network=network, force_network=network != GAMES_OWN)


def _bot_for(request: Request, settings: Settings, kept: AlphaBeta) -> Bot:
    """Only the kept bot has a table from earlier moves."""
    learning: dict[str, Any] = {"network": kept.network, "force_network": kept.force_network}
    if settings[LIMIT_STRENGTH] and not request.mate:
        return Level(strength=strength_for(settings[ELO]), memory_mb=settings[HASH], **learning)
    # A search for a mate leaves no move out, so if it finds none there is none.
    bot = AlphaBeta(**learning) if request.mate else kept
    bot.selective = not request.mate and (request.depth or MAX_PLY) > EXACT_DEPTH
    bot.depth = min(request.depth or MAX_PLY, 2 * (request.mate or MAX_PLY) - 1, MAX_PLY)
    bot.memory_mb, bot.threads = settings[HASH], settings[THREADS]
    bot.nodes, bot.lines = request.nodes, settings[MULTI_PV]
    return bot
