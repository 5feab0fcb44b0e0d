"""What all bots share: the common options, and the one way into a search."""

import dataclasses
import inspect
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Literal, Protocol, Self, TypeVar

from outplay.bots import options, spares
from outplay.bots.clock import Clock, allowance
from outplay.bots.context import SearchContext
from outplay.bots.scope import ANY_GAME, Scope
from outplay.bots.task import Task
from outplay.contract import hooks, isolation, notation, quiet
from outplay.contract.repetition import History, history_of
from outplay.errors import InputError
from outplay.game import Game
from outplay.native.rules import MAX_PLY
from outplay.result import Result, unreached
from outplay.runtime.deadline import Deadline, Stop
from outplay.runtime.watchdog import SearchWatchdog
from outplay.text import suggestion

Progress = Callable[[Result], object]

DEFAULT_SECONDS = 1.0
STACKS_BYTES = 6 * 2**20
"""Of `memory_mb`, what is left for the search's stacks and a last, half-used huge page."""


class Searcher(Protocol):
    """A search's table or tree."""

    def close(self) -> None: ...


S = TypeVar("S", bound=Searcher)


@dataclasses.dataclass(kw_only=True, eq=False)
class Bot:
    """The base of all bots. For one of your own, extend it and define `choose`.

    Limits combine: the first one reached ends the search. With none, it takes one second.
    """

    seconds: float | None = None
    seed: int | None = None
    memory_mb: float = 256
    reuse: bool = False
    """Whether to keep what one search has learnt for the next."""
    compile: bool | Literal["auto"] = "auto"
    """True refuses to fall back to Python; False never compiles the rules."""

    _LIMITS: ClassVar[tuple[str, ...]] = ()
    _SCOPE: ClassVar[Scope] = ANY_GAME
    """The games that it takes."""
    _TAKES_ADVICE: ClassVar[bool] = True
    """Whether a game's `outplay_choose` decides when it passes and resigns."""

    def __new__(cls, *_: Any, **given: Any) -> Self:
        """Before Python 3.13, the error for a misspelt option would not name the right one."""
        for name in given.keys() - cls.__dataclass_fields__.keys():
            taken = inspect.getfullargspec(cls.__init__)
            if name not in (known := taken.args[1:] + taken.kwonlyargs) and not taken.varkw:
                raise TypeError(f"{cls.__name__} has no option {name!r}. {suggestion(name, known)}")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if self.seconds is not None:
            self.seconds = options.amount("seconds", self.seconds)
        if self.seed is not None:
            self.seed = options.seed(self.seed)
        options.amount("memory_mb", self.memory_mb, options.MAX_MEMORY_MB, positive=True)
        self.reuse = options.switch("reuse", self.reuse)
        self.compile = options.compile_mode(self.compile)
        for name in self._LIMITS:
            if (limit := getattr(self, name)) is not None:
                most = MAX_PLY if name == "depth" else options.MAX_COUNT
                setattr(self, name, options.whole(name, limit, most=most))

    def search(
        self,
        game: Game,
        *,
        stop: Stop | None = None,
        on_progress: Progress | None = None,
        root_moves: Iterable[Any] | None = None,
        clock: Clock | None = None,
        history: Iterable[Game] | History | None = None,
    ) -> Result:
        """Choose a move for the player whose turn it is. The game is not changed.

        Setting the event `stop` ends the search at once, with its best move so far. `on_progress`
        is given the result so far, now and then, on this thread. `root_moves` limits the choice.
        With a `clock`, the bot decides how much of it to spend. `history` has the positions before
        this one, so that the search knows which would stand for the third time.
        """
        self.__post_init__()  # an option may have been assigned since
        if stop is not None and not hasattr(stop, "is_set"):
            raise InputError(f"stop must be a threading.Event, but is {stop!r}.")
        if on_progress is not None and not callable(on_progress):
            raise InputError(f"on_progress must be a function, but is {on_progress!r}.")
        if root_moves is not None and not isinstance(root_moves, Iterable):
            raise InputError(f"root_moves must be a list of moves, but is {root_moves!r}.")
        if clock is not None and not isinstance(clock, Clock):
            raise InputError(f"clock must be an outplay.Clock, but is {clock!r}.")
        deadline = Deadline(self._time_limit(), stop)
        is_timed = clock is not None or self._time_limit() is not None
        on_progress = on_progress and quiet.aloud(on_progress)
        guard = isolation.guarding(game, deadline.paused, is_timed)
        with quiet.silenced(), SearchWatchdog(game, deadline), guard:
            task = Task(game, self.compile, deadline)
            task.require_searchable(root_moves, self._SCOPE)
            task.clock = clock
            if history is not None:
                task.set_history(history_of(game, history))
            if clock is None:
                return self._search(task, on_progress)
            return self._search_on_clock(task, clock, on_progress)

    def choose(self, context: SearchContext) -> Any:
        """For a bot of your own to define: one of `context.moves`, or a `Result` with one."""
        raise InputError(f"{type(self).__name__} needs a method choose(self, context).")

    def _search_on_clock(self, task: Task, clock: Clock, on_progress: Progress | None) -> Result:
        limits = task.deadline.limits
        limits.seconds = math.inf if self.seconds is None else self.seconds
        limits.time, limits.has_clock = allowance(clock, len(task.moves)), True
        return self._search(task, on_progress)

    def _time_limit(self) -> float | None:
        has_limit = any(getattr(self, name) is not None for name in self._LIMITS)
        return DEFAULT_SECONDS if self.seconds is None and not has_limit else self.seconds

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        position = hooks.copy_of(task.game)
        answer = quiet.aloud(self.choose)(SearchContext(task, on_progress))
        given = answer.move if isinstance(answer, Result) else answer
        move = notation.checked_move(position, given)
        if move not in task.moves:
            raise InputError(f"{type(self).__name__} chose {given!r}, which is not in root_moves.")
        if not isinstance(answer, Result):
            answer = Result(move=move, value=0.0)
        return dataclasses.replace(
            answer,
            move=move,
            line=answer.line or (move,),
            candidates=answer.candidates or tuple(map(unreached, task.moves)),
            seconds=answer.seconds or task.deadline.elapsed,
        )

    @contextmanager
    def _searcher(
        self, task: Task, kind: Callable[[Task, float], S], share: float = 1
    ) -> Iterator[S]:
        """A new searcher with this share of the memory, or with `reuse` the last one.

        One that raises is dropped and not closed, since a worker may still be leaving it.
        """
        kept = self.__dict__.setdefault("_kept", {})
        total = self.memory_mb * 2**20
        budget = (total - min(total / 8, STACKS_BYTES)) * share
        conditions = self.reuse and (task.identity, budget, self._options(), task.conditions)
        old_conditions, searcher = kept.pop(kind, (None, None))
        shape = task.has_plain_binding and (kind, task.identity, budget)
        if not self.reuse or conditions != old_conditions:
            searcher = spares.take(shape) or kind(task, budget)
        yield searcher
        if self.reuse:
            kept[kind] = conditions, searcher
        elif shape and hasattr(searcher, "forget") and searcher.forget():
            spares.keep(shape, searcher)
        else:
            searcher.close()

    def _options(self) -> dict[str, Any]:
        """Those that decide what a search stores, and not just how long it goes on."""
        names = {field.name for field in dataclasses.fields(self) if field.init}
        return {name: getattr(self, name) for name in names - {"seconds", "seed", *self._LIMITS}}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kept"}
