"""Time management for any game and any search: how much of a game's clock one move may take."""

from outplay.native.structs import Struct, struct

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

STABLE_FACTOR = 0.8
INSTABILITY_FACTOR = 0.7
INSTABILITY_DECAY = 0.5
"""A new best move adds INSTABILITY_FACTOR times the usual time, and fades so at each report."""
DROP_FACTOR = 1.6
DROP_SWINGS = 2.0
"""A value has dropped if it fell by this many of its usual swings, whatever their scale."""
SWING_STEP = 1.5
"""The usual swing is a running median: each new one moves it by at most this factor."""
LAST_START = 0.6
"""An iteration that starts after this share of the time is unlikely to finish."""


@struct
class GameClock(Struct):
    """The fields of `outplay.Clock`."""

    seconds: float
    increment: float
    moves_to_go: int
    """Zero if no new time will come."""
    byoyomi: float
    overhead: float


@struct
class TimeManager(Struct):
    """Follows a search's reports, and moves its `deadline`. Times count from the search's start."""

    usual: float
    hard: float
    deadline: float
    saves_time: bool
    """Whether time that is not spent is kept. In byo-yomi it is lost."""

    reports: int
    is_sampling: bool
    best: int
    depth: int
    instability: float
    value: float
    earlier_value: float
    swing: float

    def allot(self, clock: GameClock, choices: int) -> None:
        """Begin a move that has this many legal choices."""
        moves = max(MOVES_TO_PLAN_FOR, choices // CHOICES_FOR_EACH_MOVE_AHEAD)
        moves = min(clock.moves_to_go, moves) if clock.moves_to_go else moves
        income = (moves - 1) * clock.increment - moves * clock.overhead
        if not clock.moves_to_go and not clock.byoyomi:
            shortfall = RESERVE_MOVES * (clock.overhead - clock.increment)
            income -= max(shortfall, LEAST_RESERVE_MOVES * clock.overhead)
        most = HARD_SHARE * clock.seconds + clock.byoyomi - clock.overhead
        least = LEAST_SHARE * (clock.seconds + clock.byoyomi)
        self.usual = max(min((clock.seconds + income) / moves + clock.byoyomi, most), least)
        self.hard = max(min(HARD_FACTOR * self.usual, most), least)
        if choices == 1:
            self.usual = self.hard = FORCED_SHARE * self.usual
        self.deadline, self.saves_time, self.reports = self.usual, clock.seconds > 0, 0

    def note_iteration(self, elapsed: float, best: int, value: float, depth: int) -> None:
        """A depth-first search's report. `best` is any number that tells root moves apart."""
        is_deeper = depth > self.depth or self.is_sampling or not self.reports
        if is_deeper or best != self.best:
            self.depth = depth
            if self.adjust(False, best, value) and is_deeper:
                self.end_if(elapsed > LAST_START * self.deadline, elapsed)

    def note_simulations(self, elapsed: float, best: int, value: float, lead: float) -> None:
        """MCTS's report. `lead` is the seconds in which another move could get the most visits."""
        if self.adjust(True, best, value):
            self.end_if(lead > self.deadline - elapsed, elapsed)

    def end_if(self, is_done: bool, elapsed: float) -> None:
        if is_done:
            self.deadline = min(self.deadline, elapsed)

    def adjust(self, is_sampling: bool, best: int, value: float) -> bool:
        """An unstable best move or a falling value earns more time. Says whether it has judged."""
        if not self.reports or is_sampling != self.is_sampling:
            self.reports, self.is_sampling, self.instability, self.swing = 1, is_sampling, 0.0, 0.0
            self.best, self.value = best, value
            return False
        self.instability = INSTABILITY_DECAY * self.instability + (best != self.best)
        factor = STABLE_FACTOR + INSTABILITY_FACTOR * self.instability
        # Values often see-saw with the depth, so this one must be below both of the last two.
        fall = min(self.value, self.earlier_value) - value
        if self.reports >= 3 and fall > DROP_SWINGS * self.swing:
            factor *= DROP_FACTOR
        self.note_swing(abs(value - self.value))
        self.reports += 1
        self.best, self.earlier_value, self.value = best, self.value, value
        if self.saves_time:
            self.deadline = min(factor * self.usual, self.hard)
        return self.saves_time

    def note_swing(self, swing: float) -> None:
        if self.swing:
            self.swing = min(max(swing, self.swing / SWING_STEP), self.swing * SWING_STEP)
        elif swing < 1e300:
            self.swing = swing
