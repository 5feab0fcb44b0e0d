"""What the bots that drive another engine share."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from outplay.bots import options
from outplay.bots.bot import Bot, Progress
from outplay.bots.clock import Clock
from outplay.bots.scope import DUELS
from outplay.bots.task import Task
from outplay.errors import UnsupportedGameError
from outplay.protocols.program import Program, command_words
from outplay.result import Result

POLL_SECONDS = 0.02


class Link(Protocol):
    """A running engine, and what it has been told."""

    program: Program


L = TypeVar("L", bound=Link)


@dataclass(kw_only=True, eq=False)
class External(Bot):
    """The engine starts at the first search, and ends with `close()` or with the bot."""

    cmd: str | os.PathLike[str]
    timeout: float = 60.0
    """How long past its time the engine may keep us waiting."""

    _SCOPE = DUELS
    _TAKES_ADVICE = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.timeout = options.amount("timeout", self.timeout, options.MAX_SECONDS, positive=True)
        if "_kept" not in self.__dict__:
            command_words(self.cmd)

    def _ponder(self, game: Any, stop: Any, history: Any) -> None:
        """Another engine's table is not ours to fill, and GTP has no way to stop a search."""

    def close(self) -> None:
        if kept := self.__dict__.pop("_kept", None):
            kept[1].program.close()

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        return self._ask(task, None, on_progress)

    def _search_on_clock(self, task: Task, clock: Clock, on_progress: Progress | None) -> Result:
        """An engine manages its own time."""
        task.deadline.limit = math.inf if self.seconds is None else self.seconds
        return self._ask(task, clock, on_progress)

    def _start(self) -> Program:
        return Program(self.cmd)

    def _ask(self, task: Task, clock: Clock | None, on_progress: Progress | None) -> Result:
        raise NotImplementedError

    @contextmanager
    def _link(self, task: Task, settings: object, greet: Callable[[Program], L]) -> Iterator[L]:
        """The running engine, or a new one if the settings have changed. Any error ends it."""
        wanted = self.cmd, settings
        if self.__dict__.get("_kept", (wanted,))[0] != wanted:
            self.close()
        kept = self.__dict__.pop("_kept", None)
        program = kept[1].program if kept else self._start()
        try:
            with task.deadline.paused():
                link = kept[1] if kept else greet(program)
            yield link
        except BaseException:
            program.close()
            raise
        if program.close.alive:
            self.__dict__["_kept"] = wanted, link


def require_members(game: Any, bot: str, kind: str, *members: str) -> None:
    if not all(hasattr(game, member) for member in members):
        raise UnsupportedGameError(f"The bot {bot} plays only {kind}, not {type(game).__name__}.")
