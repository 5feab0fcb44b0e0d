"""BOT `uci`: any chess engine that speaks UCI."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from itertools import dropwhile
from time import perf_counter
from typing import Any

from outplay.bots.bot import Progress
from outplay.bots.clock import Clock
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.errors import InputError
from outplay.formats.pgn import START
from outplay.games.chess import Chess
from outplay.protocols.external import POLL_SECONDS, External, require_members
from outplay.protocols.program import Program
from outplay.protocols.uci import options
from outplay.protocols.uci.info import Reports
from outplay.result import Result
from outplay.text import suggestion

STOP_GRACE = 0.05
"""An engine that was given a time is told to stop only this long after it."""
MAX_OPTIONS = 1000

_REPLIES = {
    "id",
    "option",
    "uciok",
    "readyok",
    "info",
    "bestmove",
    "copyprotection",
    "registration",
}


@dataclass(kw_only=True, eq=False)
class UCI(External):
    depth: int | None = None
    nodes: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """The engine's own, by name."""

    _LIMITS = ("depth", "nodes")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.options, dict) or not all(isinstance(k, str) for k in self.options):
            raise InputError(f"options must be a dict of names, but is {self.options!r}.")

    @classmethod
    def arguments_from(cls, given: dict[str, Any]) -> dict[str, Any]:
        """In a BOT string, any name that is not the bot's is one of the engine's options."""
        own = {each.name for each in fields(cls)}
        arguments = {key: value for key, value in given.items() if key.replace("-", "_") in own}
        others = {key: value for key, value in given.items() if key not in arguments}
        return {"options": others} | arguments if "options" not in given else given

    @property
    def threads(self) -> Any:
        """A match leaves it a core for each."""
        return {options.plain_name(k): v for k, v in self.options.items()}.get("threads", 1)

    def _ask(self, task: Task, clock: Clock | None, on_progress: Progress | None) -> Result:
        require_members(task.game, "uci", "chess", "coordinates", "to_text")
        with self._link(task, (dict(self.options), self.memory_mb), self._greet) as link:
            with task.deadline.paused():
                link.show(task.game)
            reports = Reports(task)
            link.program.send(self._go(task, clock))
            for word, *rest in self._replies(link.program, task, clock):
                if word == "bestmove":
                    link.expected = rest[0].lower() if rest else ""
                    break
                if word == "info" and reports.add(rest) and on_progress:
                    on_progress(reports.result())
            if link.expected not in reports.legal:
                raise link.program.failure(f"played {link.expected[:40]!r}, which is not legal")
            return reports.result(link.expected)

    def _greet(self, program: Program) -> "_Link":
        link = _Link(program, self.timeout)
        declared = list(filter(None, map(options.declared_in, link.exchange("uci", "uciok"))))
        implied: dict[str, Any] = {}
        table = options.find("Hash", declared)
        if table and "hash" not in map(options.plain_name, self.options):
            size = max(math.ceil(self.memory_mb), table.least or 0)
            implied["Hash"] = min(size, table.most or size)
        if "ucielo" in map(options.plain_name, self.options):
            implied["UCI_LimitStrength"] = True
        supported = {k: value for k, value in implied.items() if options.find(k, declared)}
        for name, value in [*supported.items(), *self.options.items()]:
            if not (option := options.find(name, declared)):
                known = [each.name for each in declared] + [each.name for each in fields(self)]
                raise InputError(
                    f"{program.name} has no option {name!r}. {suggestion(name, known)}"
                )
            setting = f" value {options.written(option.checked(value))}"
            program.send(f"setoption name {option.name}{setting * (option.kind != 'button')}")
        return link

    def _go(self, task: Task, clock: Clock | None) -> str:
        limits = {"depth": self.depth, "nodes": self.nodes}
        if task.deadline.limit < math.inf:
            limits["movetime"] = _milliseconds(task.deadline.limit)
        if clock:
            # We are shown only our own clock, and engines expect both.
            limits["wtime"] = limits["btime"] = _milliseconds(clock.seconds + clock.byoyomi)
            if gain := clock.increment + clock.byoyomi:
                limits["winc"] = limits["binc"] = _milliseconds(gain)
            limits["movestogo"] = clock.moves_to_go
        words = [f"{name} {value}" for name, value in limits.items() if value] or ["infinite"]
        if len(task.moves) < len(hooks.legal_moves(task.game)):
            words += ["searchmoves", *map(task.game.coordinates, task.moves)]
        return " ".join(["go", *words])

    def _replies(self, program: Program, task: Task, clock: Clock | None) -> Iterator[list[str]]:
        """A search with no time limit may be long and quiet, so it is asked for signs of life."""
        deadline = task.deadline
        deadline.limit = min(deadline.limit, clock.seconds + clock.byoyomi if clock else math.inf)
        deadline.limit += STOP_GRACE
        heard, is_asked, stopped = perf_counter(), False, math.inf
        while True:
            if line := program.read(POLL_SECONDS):
                heard, is_asked = perf_counter(), False
                yield _reply_in(line) or [""]
            now = perf_counter()
            if stopped == math.inf and deadline.is_up():
                stopped = now
                program.send("stop")
            if now - min(stopped, heard if is_asked else math.inf) > self.timeout:
                raise program.failure(f"gave no move, and has kept us {self.timeout:g} s waiting")
            if now - heard > self.timeout / 2 and not is_asked:
                is_asked = True
                program.send("isready")


class _Link:
    """A bot is shown only positions. The moves between them are found, so that the engine knows
    the game's history, and with it the repetitions."""

    def __init__(self, program: Program, timeout: float) -> None:
        self.program = program
        self.expected = ""
        """The engine's last choice, which has probably been played since."""
        self._timeout = timeout
        self._has_put_off_registering = False
        self._start = ""
        self._moves: list[str] = []
        self._game: Any = None

    def exchange(self, command: str, answer: str) -> list[str]:
        """The lines that come before the answer."""
        self.program.send(command)
        deadline, lines = perf_counter() + self._timeout, list[str]()
        while (words := _reply_in(self.program.read(POLL_SECONDS) or ""))[:1] != [answer]:
            if words[:1] == ["option"] and len(lines) < MAX_OPTIONS:
                lines.append(" ".join(words))
            elif words[:2] == ["registration", "error"] and not self._has_put_off_registering:
                self._has_put_off_registering = True
                self.program.send("register later")
            elif words[:2] == ["copyprotection", "error"]:
                raise self.program.failure("says that its copy protection has failed")
            if perf_counter() > deadline:
                raise self.program.failure(
                    f"did not answer {command!r} within {self._timeout:g} s, as UCI requires"
                )
        return lines

    def show(self, game: Any) -> None:
        fen = game.to_text()
        steps = None if self._game is None else self._steps_to(fen)
        if steps is None:
            self._start, self._moves = _recent_moves(game)
            self.program.send("ucinewgame")
            self.exchange("isready", "readyok")
        self._moves += steps or []
        # The same position may have been reached by another way than the one that was found.
        if steps is not None and (recent := _recent_moves(game))[1] != _last(
            self._moves, recent[1]
        ):
            self._start, self._moves = recent
        self._game = game
        moves = " ".join([" moves", *self._moves]) if self._moves else ""
        start = "startpos" if self._start == START else f"fen {self._start}"
        self.program.send(f"position {start}{moves}")

    def _steps_to(self, fen: str) -> list[str] | None:
        """No move, any one move, or the engine's choice and any reply."""
        if self._game.to_text() == fen:
            return []
        for text, after in _successors(self._game, self.expected):
            for reply, position in _successors(after):
                if position.to_text() == fen:
                    return [text, reply]
        return next(([text] for text, p in _successors(self._game) if p.to_text() == fen), None)


def _recent_moves(game: Any) -> tuple[str, list[str]]:
    return game.recent_moves() if isinstance(game, Chess) else (game.to_text(), [])


def _last(moves: list[str], as_many_as: list[str]) -> list[str]:
    return moves[max(len(moves) - len(as_many_as), 0) :]


def _reply_in(line: str) -> list[str]:
    """Words before the first that is a reply are passed over, as the protocol asks."""
    return list(dropwhile(lambda word: word not in _REPLIES, line.split()))


def _successors(game: Any, only: str | None = None) -> Iterator[tuple[str, Any]]:
    for move in hooks.legal_moves(game):
        text = game.coordinates(move)
        if only in (None, text):
            after = hooks.copy_of(game)
            after.play(move)
            yield text, after


def _milliseconds(seconds: float) -> int:
    return min(max(round(1000 * seconds), 1), 2**31 - 1)
