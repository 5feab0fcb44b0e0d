"""Time management for any game and any bot: how much of a game's clock one move may take."""

import itertools
import statistics
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from outplay.bots import options
from outplay.result import Result

MAX_SECONDS = 1e9

MOVES_TO_PLAN_FOR = 25
CHOICES_FOR_EACH_MOVE_AHEAD = 3
"""A game with many legal moves, such as Go, is taken to have many moves still to come."""
HARD_FACTOR = 4.0
HARD_SHARE = 0.7
"""No move takes more than HARD_FACTOR times the usual, nor this share of the time left."""
RESERVE_MOVES = 100
LEAST_RESERVE_MOVES = 25
"""Unless new time will come, the overhead of this many further moves is set aside. An increment
pays for some of that, but not for a machine that stalls."""
LEAST_SHARE = 0.003
"""Of the time left, what a move may take even when the overhead would claim it all."""
FORCED_SHARE = 0.05
"""Of the usual time, what a forced move gets: enough for a value and a reply to expect."""

STEADY_FACTOR = 0.8
CHANGE_FACTOR = 0.7
CHANGE_MEMORY = 0.5
"""A change of mind adds CHANGE_FACTOR times the usual time, and fades so at each report."""
DROP_FACTOR = 1.6
DROP_SWINGS = 2.0
"""A value has dropped if it fell by this many of its ordinary swings, whatever their scale."""
LAST_START = 0.6
"""An iteration that starts after this share of the time is unlikely to finish."""


class Allowance(NamedTuple):
    """Seconds for one move."""

    usual: float
    hard: float


@dataclass(frozen=True)
class Clock:
    """What the clock of the player to move shows. Pass it to a search, as `clock`."""

    seconds: float
    """The time left."""
    increment: float = 0.0
    """Added after each move."""
    _: KW_ONLY
    moves_to_go: int | None = None
    """The moves to be made in `seconds`, after which there is new time. By default: all."""
    byoyomi: float = 0.0
    """Seconds for each move once `seconds` has run out. What a move leaves of them is lost."""
    overhead: float = 0.01
    """What each move loses outside the search, to a network or an interface."""

    def __post_init__(self) -> None:
        for name in ("seconds", "increment", "byoyomi", "overhead"):
            options.amount(f"The clock's {name}", getattr(self, name), MAX_SECONDS)
        if self.moves_to_go is not None:
            options.whole("moves_to_go", self.moves_to_go)


def allowance(clock: Clock, choices: int) -> Allowance:
    """For a move with this many legal choices."""
    expected = max(MOVES_TO_PLAN_FOR, choices // CHOICES_FOR_EACH_MOVE_AHEAD)
    moves = min(clock.moves_to_go or expected, expected)
    income = (moves - 1) * clock.increment - moves * clock.overhead
    if not (clock.moves_to_go or clock.byoyomi):
        shortfall = RESERVE_MOVES * (clock.overhead - clock.increment)
        income -= max(shortfall, LEAST_RESERVE_MOVES * clock.overhead)
    usual = (clock.seconds + income) / moves + clock.byoyomi
    most = HARD_SHARE * clock.seconds + clock.byoyomi - clock.overhead
    least = LEAST_SHARE * (clock.seconds + clock.byoyomi)
    usual = max(min(usual, most), least)
    return Allowance(usual, max(min(HARD_FACTOR * usual, most), least))


class Pace:
    """Follows one search's reports, and moves its `deadline`, in seconds since it began."""

    def __init__(self, clock: Clock, choices: int) -> None:
        self.usual, self.hard = allowance(clock, choices)
        if choices == 1:
            self.usual = self.hard = FORCED_SHARE * self.usual
        self.deadline = self.usual
        self._saves_time = clock.seconds > 0
        self._last: Result | None = None
        self._values: list[float] = []
        self._changes = 0.0

    def note(self, result: Result, elapsed: float) -> None:
        last, self._last = self._last, result
        if last is None or bool(last.simulations) != bool(result.simulations):
            self._values, self._changes = [result.value], 0.0
            return
        has_changed = result.move is not last.move
        if not (result.simulations or has_changed or result.depth > last.depth):
            return
        self._changes = CHANGE_MEMORY * self._changes + has_changed
        self._values.append(result.value)
        factor = STEADY_FACTOR + CHANGE_FACTOR * self._changes
        factor *= DROP_FACTOR if self._has_dropped() else 1
        if not self._saves_time:
            return
        self.deadline = min(factor * self.usual, self.hard)
        if result.simulations:
            is_done = _cannot_be_overtaken(result, self.deadline - elapsed)
        else:
            is_done = result.depth > last.depth and elapsed > LAST_START * self.deadline
        if is_done:
            self.deadline = min(self.deadline, elapsed)

    def _has_dropped(self) -> bool:
        """Values often see-saw with the depth, so the latest must be below the two before it."""
        *earlier, latest = self._values
        if len(earlier) < 3:
            return False
        swing = statistics.median(abs(a - b) for a, b in itertools.pairwise(earlier))
        return min(earlier[-2:]) - latest > DROP_SWINGS * swing


def _cannot_be_overtaken(result: Result, seconds_left: float) -> bool:
    """Whether the most visited move would stay so, if all further simulations went to another."""
    *_, second, first = sorted([0, *(candidate.visits for candidate in result.candidates)])
    return (first - second) * result.seconds > result.simulations * seconds_left
