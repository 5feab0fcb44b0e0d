"""What a user's own bot is told of one search."""

from collections.abc import Callable
from typing import Any

from outplay.bots.task import Task
from outplay.native.random import Random, first_state
from outplay.result import Result


class SearchContext:
    """One call of `Bot.search`, with its arguments checked."""

    def __init__(
        self, task: Task, on_progress: Callable[[Result], object] | None, seed: int | None
    ) -> None:
        self._deadline = task.deadline
        self.game: Any = task.game
        """A copy of the position, which the bot may change."""
        self.moves: list[Any] = list(task.moves)
        """The legal moves to choose among. There is at least one."""
        self.player = task.player
        self.rng = Random(first_state(seed))
        """The engine's own generator: an export's `shortlist` draws the same numbers."""
        # For a bot that hands the work on to another's `search`.
        self.stop, self.on_progress = task.deadline.stop, on_progress
        self.clock, self.history = task.clock, task.history

    @property
    def elapsed(self) -> float:
        """The seconds since the search began."""
        return self._deadline.elapsed

    def is_up(self) -> bool:
        """Whether to answer now: the time for this move is spent, or `stop` is set."""
        return self._deadline.is_up()
