"""One player's clock, as Go keeps it. It runs by itself, and the controller may correct it."""

from dataclasses import dataclass

from outplay.bots.clock import MAX_SECONDS, Clock

LEAST_OVERHEAD, MOST_OVERHEAD = 0.05, 1.0
MAIN_SHARE, PERIOD_SHARE = 0.001, 0.1
"""Each move leaves time for judging whether to pass, and in a slow game for a network too."""


@dataclass
class Timer:
    main: float
    period: float = 0.0
    stones: int = 0
    """To be played in each period, in Canadian byo-yomi. 0 for Japanese, where it is one."""

    def __post_init__(self) -> None:
        self.main, self.period = _within_bounds(self.main), _within_bounds(self.period)
        self.reset()

    def reset(self) -> None:
        self.correct(self.main, 0)

    def correct(self, seconds: float, count: int) -> None:
        """`count` is 0 in the main time. After it, the stones to be played, or the periods left."""
        self._left, self._stones_left = _within_bounds(seconds), max(count, 0)
        if count > 0 and self.period and not self.stones:
            self._left, self._stones_left = min(self._left, self.period), 1
        if not self._left and not self._stones_left and self.period:
            self._start_period()

    def _start_period(self) -> None:
        self._left, self._stones_left = self.period, max(self.stones, 1)

    def spend(self, seconds: float) -> None:
        """On one move."""
        self._left -= seconds
        if not self._stones_left and self._left <= 0 and self.period:
            overrun = -self._left
            self._start_period()
            self._left -= overrun
        self._left = max(self._left, 0.0)
        if self._stones_left == 1:
            self._start_period()
        elif self._stones_left:
            self._stones_left -= 1

    def clock(self) -> Clock:
        byoyomi = self.period / max(self.stones, 1)
        margin = MAIN_SHARE * self.main + PERIOD_SHARE * byoyomi
        overhead = min(LEAST_OVERHEAD + margin, MOST_OVERHEAD)
        if self._stones_left == 1:
            return Clock(0, byoyomi=self._left, overhead=overhead)
        if self._stones_left:
            return Clock(self._left, moves_to_go=self._stones_left, overhead=overhead)
        return Clock(self._left, byoyomi=byoyomi, overhead=overhead)


def _within_bounds(seconds: float) -> float:
    return min(max(seconds, 0.0), MAX_SECONDS)
