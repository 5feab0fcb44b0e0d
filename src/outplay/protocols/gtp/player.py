"""The thinking side of `outplay gtp`: its bot, its clocks, and the commands that use them."""

import dataclasses
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from time import perf_counter
from typing import Any

from outplay.bots import casual
from outplay.bots.clock import Clock
from outplay.contract import hooks
from outplay.games.go import Go
from outplay.protocols.gtp import board, framing
from outplay.protocols.gtp.board import RESIGN
from outplay.protocols.gtp.framing import Colour, Seconds, Vertex
from outplay.protocols.gtp.table import Table
from outplay.protocols.gtp.timer import Timer

REHEARSAL = Clock(1.0)


def _absolute(seconds: Seconds) -> Timer:
    return Timer(seconds)


def _japanese(main: Seconds, period: Seconds, periods: int) -> Timer:
    return Timer(main, period * (periods > 0))


def _canadian(main: Seconds, period: Seconds, stones: int) -> Timer:
    return Timer(main, period * (stones > 0), stones)


_KGS_SYSTEMS: dict[str, Callable[..., Timer | None]] = {
    "none": lambda: None,
    "absolute": _absolute,
    "byoyomi": _japanese,
    "canadian": _canadian,
}


class Player:
    def __init__(self, table: Table, bot: Any, may_resign: bool) -> None:
        self._table, self._bot, self._may_resign = table, bot, may_resign
        self._timers: dict[int, Timer] = {}
        self._colour: int | None = None
        """The one that we last played in this game."""
        self._rehearsed: set[tuple[int, str]] = set()

    def boardsize(self, size: int) -> None:
        self._table.boardsize(size)
        self._begin_game()

    def kgs_rules(self, rules: str) -> None:
        self._table.kgs_rules(rules)
        self._rehearse()

    def clear_board(self) -> None:
        self.boardsize(self._table.game.size)

    def loadsgf(self, filename: str, *move_number: str) -> str:
        """As in GNU Go, the answer is whose turn it is. Unlike it, the name may have spaces."""
        words, number = [filename, *move_number], None
        if move_number and not os.path.isfile(" ".join(words)) and not words[-1][-1].isalpha():
            number = framing.read(int, "move_number", words.pop())
        self._table.loadsgf(" ".join(words), number)
        self._begin_game()
        return board.COLOURS[self._table.game.turn]

    def _begin_game(self) -> None:
        self._colour = None
        for timer in self._timers.values():
            timer.reset()
        self._rehearse()

    def _rehearse(self) -> None:
        """Each size and ruleset compiles anew. With a clock, that is done before it runs."""
        size, rules = self._table.game.size, self._table.game.rules
        if self._timers and (size, rules) not in self._rehearsed:
            self._rehearsed.add((size, rules))
            self._bot.search(Go(size, rules=rules), clock=REHEARSAL)
            Go(size, rules=rules).ownership()

    def time_settings(self, main: Seconds, period: Seconds, stones: int) -> None:
        """A period with no stones means no limit."""
        self._set_timers(None if period > 0 >= stones else Timer(main, period, stones))

    def kgs_time_settings(self, system: str, *numbers: str) -> None:
        timer_for = _KGS_SYSTEMS[framing.choice("system", system, _KGS_SYSTEMS)]
        self._set_timers(framing.call(timer_for, [*numbers]))

    def _set_timers(self, timer: Timer | None) -> None:
        """Interfaces also say "no limit" with no time at all."""
        self._timers = {}
        if timer and (timer.main or timer.period):
            self._timers = {colour: dataclasses.replace(timer) for colour in (0, 1)}
        self._rehearse()

    def time_left(self, colour: Colour, seconds: float, stones: int) -> None:
        """A clock that has run over may be given as negative."""
        if seconds > 0 or colour in self._timers:
            self._timers.setdefault(colour, Timer(seconds)).correct(seconds, stones)

    def genmove(self, colour: Colour) -> str:
        return self._move(colour)

    def kgs_genmove_cleanup(self, colour: Colour) -> str:
        """The players disagree about life and death, so it captures what it takes to be dead."""
        game = self._table.position_for(colour)
        if all(game.stone_at(*point) == colour for point in self._table.dead_stones()):
            return self._move(colour)
        moves = [move for move in hooks.legal_moves(game) if game.point_of(move)]
        return self._move(colour, root_moves=moves or None)

    def _move(self, colour: Colour, **arguments: Any) -> str:
        self._rehearse()
        started = perf_counter()
        answer = self._choose(colour, **arguments)
        if answer != RESIGN:
            self._table.play(colour, Vertex(answer))
        self._colour = None if answer == RESIGN else colour
        if colour in self._timers:
            self._timers[colour].spend(perf_counter() - started)
        return answer

    def reg_genmove(self, colour: Colour) -> str:
        return self._choose(colour)

    def _choose(self, colour: Colour, **arguments: Any) -> str:
        game = self._table.position_for(colour)
        clock = self._timers[colour].clock() if colour in self._timers else None
        result = casual.choose(game, self._bot, clock=clock, **arguments)
        if result.resigns and self._may_resign:
            return RESIGN
        return board.vertex(game.point_of(result.move))

    def outplay_visits(self) -> str:
        """Where a search of the position spends its work."""
        game = self._table.position_for(self._table.game.turn)
        visits = {game.point_of(c.move): c.visits for c in self._bot.search(game).candidates}
        return board.rows(game.size, lambda point: f'"{visits.get(point) or ""}"')

    def outplay_ownership(self) -> str:
        """From 1 for Black's to -1 for White's."""
        game = self._table.position_for(self._table.game.turn)
        owners = game.ownership()
        return board.rows(game.size, lambda point: f"{owners[point]:.2f}")

    def pondering(self) -> AbstractContextManager[object]:
        """On the opponent's turn, grow the tree that the next `genmove` will start from."""
        game = self._table.game
        return nullcontext() if self._colour in (None, game.turn) else self._bot.ponder(game)
