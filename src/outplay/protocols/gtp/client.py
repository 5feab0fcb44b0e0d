"""BOT `gtp`: any Go engine that speaks GTP."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from outplay.bots.bot import Progress
from outplay.bots.clock import Clock
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.errors import UnsupportedGameError
from outplay.protocols.external import POLL_SECONDS, External, require_members
from outplay.protocols.gtp import board
from outplay.protocols.gtp.board import COLOURS, PASS, RESIGN, Point, stones_of, vertex
from outplay.protocols.gtp.framing import without_controls
from outplay.protocols.lines import without_returns
from outplay.protocols.program import WORDS_SHOWN, Program
from outplay.result import Result, unreached

MAX_ANSWER_LINES = 10_000

_KGS_RULES = {
    "korean": "japanese",
    **dict.fromkeys(("new-zealand", "ing", "tromp-taylor"), "new_zealand"),
}
"""The nearest of the four that `kgs-rules` knows."""


class _Stopped(Exception):
    pass


@dataclass(kw_only=True, eq=False)
class GTP(External):
    """With no `seconds` and no clock, the engine takes as long as its own settings say."""

    def _time_limit(self) -> float | None:
        return self.seconds

    def _ask(self, task: Task, clock: Clock | None, on_progress: Progress | None) -> Result:
        require_members(task.game, "gtp", "Go", "stone_at", "point_of", "komi", "size")
        allowed = {_text(task.game, move): move for move in task.moves}
        with self._link(task, self.seed, self._greet) as link:
            with task.deadline.paused():
                link.show(task.game)
                link.set_time(task.player, self.seconds, clock)
            time = clock.seconds + clock.byoyomi if clock else self.seconds or 0
            # GTP cannot hurry an engine, so only `stop` cuts it short, and that by ending it.
            task.deadline.limit = math.inf
            try:
                answer = link.choose(task.player, list(allowed), time, task.deadline.is_up)
            except _Stopped:
                link.program.close()
                answer = PASS if PASS in allowed else next(iter(allowed))
        if answer not in (*allowed, RESIGN) and len(allowed) > 1:
            raise UnsupportedGameError(
                f"{link.program.name} chose {answer}, and GTP cannot keep it to root_moves."
            )
        move = allowed.get(answer, allowed.get(PASS, task.moves[0]))
        return Result(
            move=move,
            value=-1.0 if answer == RESIGN else 0.0,
            line=(move,),
            candidates=tuple(map(unreached, task.moves)),
            seconds=task.deadline.elapsed,
            compiled=True,
            resigns=answer == RESIGN,
        )

    def _start(self) -> Program:
        return Program(self.cmd, without_returns)

    def _greet(self, program: Program) -> "_Link":
        link = _Link(program, self.timeout)
        if self.seed is not None:
            link.offer(f"set_random_seed {self.seed % (2**31 - 1) + 1}")
        return link


class _Link:
    """A bot is shown only positions. The moves between them are found, so that the engine's board
    is kept in step, with its history."""

    def __init__(self, program: Program, timeout: float) -> None:
        self.program = program
        self._timeout = timeout
        self._commands = set(self.ask("list_commands").split())
        self._game: Any = None
        """The position that the engine was last shown."""
        self._played: str | None = None
        """The move that it has made there since."""
        self._knows_handicap = False
        self._kind_of_time: object = None

    def ask(self, command: str, time: float = 0, stop: Callable[[], bool] = bool) -> str:
        is_done, answer = self._exchange(command, time, stop)
        if not is_done:
            raise self.program.failure(f"refused {command[:40]!r}: {answer[:WORDS_SHOWN]!r}")
        return answer

    def offer(self, command: str) -> bool:
        """For a command that an engine need not have. Whether it was carried out."""
        return command.split()[0] in self._commands and self._exchange(command, 0, bool)[0]

    def _exchange(self, command: str, time: float, stop: Callable[[], bool]) -> tuple[bool, str]:
        self.program.send(command)
        deadline, lines = perf_counter() + time + self._timeout, list[str]()
        while (line := self.program.read(POLL_SECONDS)) != "" or not lines:
            line = without_controls(line or "").strip()
            if line and (lines or line[0] in "=?") and len(lines) < MAX_ANSWER_LINES:
                lines.append(line)
            if stop():
                raise _Stopped
            if perf_counter() > deadline:
                waited = f"{time + self._timeout:g} s"
                raise self.program.failure(f"did not answer {command[:40]!r} within {waited}")
        return lines[0][0] == "=", "\n".join(lines)[1:].strip()

    def show(self, game: Any) -> None:
        if self._game is None or _kind_of(self._game) != _kind_of(game) or not self._catch_up(game):
            self._set_up(game)
        # An engine that was not told of the handicap gets White's points for it as komi.
        komi = game.komi if self._knows_handicap else getattr(game, "white_bonus", game.komi)
        self.ask(f"komi {komi:g}")
        self._game, self._played = game, None

    def _catch_up(self, game: Any) -> bool:
        """Whether the position follows from the engine's by at most one move, which is sent."""
        position = hooks.copy_of(self._game)
        if self._played:
            position.play(position.parse_move(self._played))
        stones, before = stones_of(game), stones_of(position)
        if position.is_over():
            return False
        if position.turn == game.turn:
            return before == stones
        mover = position.turn
        added = next((point for point in stones if before.get(point) != stones[point]), None)
        for move in hooks.legal_moves(position):
            if position.point_of(move) == added:
                position.play(move)
                played = f"play {COLOURS[mover]} {vertex(added)}"
                return stones_of(position) == stones and self._exchange(played, 0, bool)[0]
        return False

    def _set_up(self, game: Any) -> None:
        self.ask(f"boardsize {game.size}")
        self.ask("clear_board")
        stones = stones_of(game)
        _, rules, handicap = _kind_of(game)
        self.offer(f"kgs-rules {_KGS_RULES.get(rules, rules)}")
        is_handicap = len(stones) == handicap > 1 and not any(stones.values()) and game.turn == 1
        points = " ".join(map(vertex, stones))
        self._knows_handicap = is_handicap and self.offer(f"set_free_handicap {points}")
        if self._knows_handicap:
            return
        placements = list(stones.items())
        if ko := _ko_of(game, stones):
            # The ban is known only to an engine that has seen the capture.
            banned, taker = ko
            placements.remove((taker, stones[taker]))
            placements += [(banned, game.turn), (taker, stones[taker])]
        for point, owner in placements:
            self.ask(f"play {COLOURS[owner]} {vertex(point)}")

    def set_time(self, player: int, seconds: float | None, clock: Clock | None) -> None:
        """GTP counts whole seconds."""
        kind: object
        if clock:
            settings, left = self._clock_in_words(clock)
            kind = clock.increment, clock.byoyomi
        elif seconds is not None and seconds < math.inf:
            kind = whole = max(round(seconds), 1)
            settings, left = f"time_settings 0 {whole} 1", f"{whole} 1"
        else:
            kind, settings, left = None, "time_settings 0 1 0", ""
        if kind != self._kind_of_time:
            self._kind_of_time = kind
            self.offer(settings)
        if left:
            self.offer(f"time_left {COLOURS[player]} {left}")

    def _clock_in_words(self, clock: Clock) -> tuple[str, str]:
        """The command that sets it, and the arguments of `time_left`.

        Only KataGo's extension has an increment. To other engines it is shown as overtime, and
        taken off the main time, since it is not earned until the move has been made.
        """
        if clock.increment and not clock.byoyomi and "kata-time_settings" in self._commands:
            settings = f"kata-time_settings fischer {clock.seconds:g} {clock.increment:g}"
            return settings, f"{clock.seconds:.3f} 0"
        gain = clock.increment + math.floor(clock.byoyomi)
        period = max(math.floor(gain), 1) if gain else 0
        stones = math.ceil(period / max(gain, 0.001))
        settings = f"time_settings {math.ceil(clock.seconds)} {period} {stones}"
        usable = math.floor(clock.seconds + clock.byoyomi)
        if clock.moves_to_go or not period:
            return settings, f"{math.floor(clock.seconds)} {clock.moves_to_go or 0}"
        return settings, f"{usable - period} 0" if usable > period else f"{usable} 1"

    def choose(self, player: int, allowed: list[str], time: float, stop: Callable[[], bool]) -> str:
        colour = COLOURS[player]
        answer = self.ask(f"genmove {colour}", time, stop).lower()
        # Stones that are left on the board count as alive, so it should not pass before its time.
        if answer == PASS and self._can_retry("kgs-genmove_cleanup"):
            answer = self.ask(f"kgs-genmove_cleanup {colour}", time, stop).lower()
        # It may know no superko, and knows nothing of `root_moves`.
        if answer not in (*allowed, RESIGN) and self._can_retry("restricted_genmove"):
            points = " ".join(each for each in allowed if each != PASS)
            retry = f"restricted_genmove {colour} {points}"
            answer = self.ask(retry, time, stop).lower() if points else PASS
            if answer in (*allowed, PASS):
                self.ask(f"play {colour} {answer}")
            elif answer != RESIGN:
                raise self.program.failure(f"played {answer[:40]!r}, which it was not offered")
        legal = [_text(self._game, move) for move in hooks.legal_moves(self._game)]
        if answer not in (*legal, RESIGN):
            raise self.program.failure(f"played {answer[:40]!r}, which is not legal")
        self._played = None if answer == RESIGN else answer
        return answer

    def _can_retry(self, command: str) -> bool:
        return command in self._commands and self.offer("undo")


def _kind_of(game: Any) -> tuple[int, str, int]:
    return game.size, getattr(game, "rules", "chinese"), getattr(game, "handicap", 0)


def _text(game: Any, move: Any) -> str:
    return vertex(game.point_of(move)).lower()


def _ko_of(game: Any, stones: dict[Point, int]) -> tuple[Point, Point] | None:
    """The point where the mover may not retake a ko, and the stone that has just taken it."""
    legal, size = {game.point_of(move) for move in hooks.legal_moves(game)}, game.size
    for point in board.points_of(size):
        around = board.neighbours(point, size)
        if point in stones or point in legal or any(stones.get(p) != 1 - game.turn for p in around):
            continue
        for taker in around:
            others = (p for p in board.neighbours(taker, size) if p != point)
            if all(stones.get(p) == game.turn for p in others):
                return point, taker
    return None
