"""When a search must end. One `Limits` serves all its threads, and each of `auto`'s phases.

A search holds it as an `Array[Limits]` of one: `runtime.deadline.Deadline.pointer`. It asks `is_up`
now and then, and tells `note_iteration` or `note_simulations` how it stands. Rules that take long
over one call are also halted from outside, through `Rules.stop`.
"""

from outplay.engine.core.time_manager import TimeManager
from outplay.native.structs import Struct, struct
from outplay.native.target import Target


@struct
class Limits(Struct):
    target: Target
    started: float
    """By the target's clock. The other times count from this, and may be infinite."""
    seconds: float
    phase_seconds: float
    """An earlier limit, for one phase of the search."""
    has_clock: bool
    time: TimeManager

    def elapsed(self) -> float:
        return self.target.now() - self.started

    def deadline(self) -> float:
        own = min(self.seconds, self.phase_seconds)
        return min(own, self.time.deadline) if self.has_clock else own

    def is_up(self) -> bool:
        """It reads the clock, which costs about as much as a node."""
        return self.target.stop != 0 or self.elapsed() >= self.deadline()

    def note_iteration(self, best: int, value: float, depth: int) -> None:
        if self.has_clock:
            self.time.note_iteration(self.elapsed(), best, value, depth)

    def note_simulations(self, best: int, value: float, lead: float) -> None:
        if self.has_clock:
            self.time.note_simulations(self.elapsed(), best, value, lead)
