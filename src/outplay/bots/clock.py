"""A game's clock, and the engine's time manager for it."""

from dataclasses import KW_ONLY, dataclass

from outplay.bots import options
from outplay.engine.core.time_manager import GameClock, TimeManager
from outplay.result import Result

MAX_SECONDS = 1e9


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


def allowance(clock: Clock, choices: int) -> TimeManager:
    """The `usual` and the `hard` seconds for a move with this many legal choices."""
    shown = clock.seconds, clock.increment, clock.moves_to_go or 0, clock.byoyomi, clock.overhead
    time = TimeManager()
    time.allot(GameClock(*shown), choices)
    return time


def note_progress(time: TimeManager, result: Result, elapsed: float) -> None:
    """For a search that does not tell its time manager itself, such as one that ponders."""
    best = id(result.move)
    if not result.simulations:
        time.note_iteration(elapsed, best, result.value, result.depth)
        return
    *_, second, first = sorted([0, *(candidate.visits for candidate in result.candidates)])
    lead = (first - second) * result.seconds / result.simulations
    time.note_simulations(elapsed, best, result.value, lead)
