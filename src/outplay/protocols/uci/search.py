"""One `go`, from its first `info` line to its `bestmove`."""

import math
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any

from outplay.bots.bot import Bot
from outplay.bots.clock import Clock, allowance, note_progress
from outplay.contract import hooks
from outplay.engine.core.time_manager import TimeManager
from outplay.games.chess import Chess
from outplay.protocols.uci.info import CENTIPAWNS
from outplay.protocols.uci.position import NULL_MOVE
from outplay.protocols.uci.request import Request
from outplay.result import Line, Result

FIRST_LOOK_SECONDS = 0.05
"""However soon it is stopped, a search may take this long to look at each move once."""
STATUS_SECONDS = 1.0


class Search:
    """It is its bot's `stop`, since only here is it known when pondering has turned into play."""

    def __init__(
        self,
        game: Chess | None,
        request: Request,
        overhead: float,
        say: Callable[[str], None],
    ) -> None:
        self._game, self._request, self._overhead = game, request, overhead
        self._say, self._started = say, 0.0
        self._is_pondering = request.ponder
        self._may_answer = threading.Event()
        if not (request.ponder or request.infinite):
            self._may_answer.set()
        self._is_stopped = self._has_looked = False
        self._time: TimeManager | None = None
        self._shown: tuple[int, Any] | None = None
        self._shown_at = 0.0

    @property
    def is_endless(self) -> bool:
        return self._is_pondering or self._request.is_endless

    def stop(self) -> None:
        self._is_stopped = True
        self._may_answer.set()

    def ponderhit(self) -> None:
        """The time spent pondering counts as thought, so the move may well come at once."""
        self._is_pondering = False
        if not self._request.infinite:
            self._may_answer.set()

    @property
    def _elapsed(self) -> float:
        return perf_counter() - self._started

    def is_set(self) -> bool:
        if not self._has_looked and self._elapsed < FIRST_LOOK_SECONDS:
            return False
        if self._is_stopped or self.is_endless:
            return self._is_stopped
        movetime = math.inf if self._request.movetime is None else self._request.movetime
        return self._elapsed >= min(movetime, self._time.deadline if self._time else math.inf)

    def run(self, make_bot: Callable[[], Bot]) -> None:
        """Whatever goes wrong, the interface gets its one `bestmove`."""
        self._started, line = perf_counter(), list[str]()
        try:
            if moves := self._root_moves():
                line = self._texts(moves[:1])
                line = self._texts(self._think(make_bot(), moves).line)
        except Exception as error:
            self._say(f"info string Error in go: {' '.join(str(error).split()) or repr(error)}")
        self._may_answer.wait()
        self._say(f"bestmove {' ponder '.join(line[:2]) or NULL_MOVE}")

    def _root_moves(self) -> list[Any]:
        if not (game := self._game):
            self._say("info string There is no position to search, since the last was refused.")
            return []
        moves = hooks.legal_moves(game)
        if not moves:
            self._say(f"info depth 0 score {'mate' if game.payoff(game.turn) else 'cp'} 0")
        if wanted := {text.lower() for text in self._request.searchmoves}:
            if unknown := wanted - set(self._texts(moves)):
                self._say(f"info string Not legal here: {' '.join(sorted(unknown))[:200]}")
            return [move for move in moves if game.coordinates(move) in wanted] or moves
        return moves

    def _think(self, bot: Bot, moves: list[Any]) -> Result:
        assert self._game
        request = self._request
        if request.time is not None:
            clock = Clock(
                request.time,
                request.increment,
                moves_to_go=request.movestogo,
                overhead=self._overhead,
            )
            self._time = allowance(clock, len(moves))
        root_moves = moves if request.searchmoves else None
        result = bot.search(self._game, stop=self, on_progress=self._note, root_moves=root_moves)
        self._show(result)
        return result

    def _note(self, result: Result) -> None:
        request, elapsed = self._request, self._elapsed
        self._has_looked = True
        if self._time:
            note_progress(self._time, result, elapsed)
        # A level has neither of these limits itself.
        is_deep_enough = result.depth >= (request.depth or math.inf)
        if is_deep_enough or result.nodes >= (request.nodes or math.inf):
            self._is_stopped = True
        elif self._shown != (result.depth, result.move):
            self._show(result)
        elif elapsed - self._shown_at >= STATUS_SECONDS:
            self._say(f"info {self._work(result)}")

    def _show(self, result: Result) -> None:
        self._shown = result.depth, result.move
        for rank, (moves, score) in enumerate(_lines_of(result), 1):
            self._say(
                f"info depth {result.depth} multipv {rank} score {score} {self._work(result)} "
                f"pv {' '.join(self._texts(moves))}"
            )

    def _work(self, result: Result) -> str:
        self._shown_at = elapsed = self._elapsed
        return f"nodes {result.nodes} nps {result.nodes / elapsed:.0f} time {1000 * elapsed:.0f}"

    def _texts(self, moves: Any) -> list[str]:
        assert self._game
        return list(map(self._game.coordinates, moves))


def _lines_of(result: Result) -> list[tuple[tuple[Any, ...], str]]:
    if result.lines:
        return [(each.moves, _score(each, each.moves)) for each in result.lines]
    return [(result.line, _score(result, result.line))]


def _score(found: Result | Line, moves: tuple[Any, ...]) -> str:
    if not (found.proven and found.value):
        return f"cp {round(CENTIPAWNS * found.value)}"
    plies = found.plies_to_end or len(moves)
    return f"mate {plies // 2 + 1}" if found.value > 0 else f"mate -{(plies + 1) // 2}"
