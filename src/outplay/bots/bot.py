"""What all bots share: the common options, and the one way into a search."""

import copy
import dataclasses
import inspect
import math
import random
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, Literal, Protocol, Self, TypeVar

from outplay.bots import options, spares
from outplay.bots.clock import Clock, allowance
from outplay.bots.context import SearchContext
from outplay.bots.network_options import Wish
from outplay.bots.scope import WITH_SECRETS, Scope
from outplay.bots.task import Task
from outplay.contract import hooks, notation
from outplay.contract.guards import isolation, quiet
from outplay.contract.hidden import declaration
from outplay.contract.hidden.worlds import redealt
from outplay.contract.repetition import History, history_of
from outplay.errors import InputError
from outplay.game import Game
from outplay.native.rules import MAX_PLY
from outplay.result import Result, unreached
from outplay.runtime.deadline import Abandoned, Deadline, Stop
from outplay.runtime.watchdog import SearchWatchdog
from outplay.text import suggestion

Progress = Callable[[Result], object]

DEFAULT_SECONDS = 1.0
PONDER_DOUBLINGS = 24
GUESS_SECONDS = 0.1
"""Of pondering, for finding the reply to expect."""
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
    peek: bool = False
    """Whether it may see a game's secrets, and what its generators will draw."""

    _LIMITS: ClassVar[tuple[str, ...]] = ()
    _SCOPE: ClassVar[Scope] = WITH_SECRETS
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
        self.peek = options.switch("peek", self.peek)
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
        player: int | None = None,
    ) -> Result:
        """Choose a move for the player whose turn it is. The game is not changed.

        Setting the event `stop` ends the search at once, with its best move so far. `on_progress`
        is given the result so far, now and then, on this thread. `root_moves` limits the choice.
        With a `clock`, the bot decides how much of it to spend. `history` has the positions before
        this one, so that the search knows which would stand for the third time. At a turn of
        EVERYONE, `player` says whose move is wanted.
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
            task.require_searchable(root_moves, self._SCOPE, player, self.peek)
            task.clock, task.wish = clock, self._wish(game)
            if history is not None:
                task.set_history(history_of(game, history))
            try:
                if clock is None:
                    result = self._search(task, on_progress)
                else:
                    result = self._search_on_clock(task, clock, on_progress)
            except Abandoned:
                move, unknown = task.moves[0], tuple(map(unreached, task.moves))
                result = Result(move=move, value=0.0, line=(move,), candidates=unknown)
            if task.turn == hooks.EVERYONE:  # one player's choice begins no line
                result = dataclasses.replace(result, line=())
            return result._shown_in(task.game)

    def think(self, game: Game, **arguments: Any) -> Coroutine[Any, Any, Result]:
        """As `search`, to be awaited: it runs on another thread, and cancelling stops it.

        It searches the position as it is now. `on_progress` is called on the event loop's thread.
        """
        from outplay.bots import awaiting  # asyncio is slow to load

        hooks.validate(game)
        return awaiting.think(partial(self.search, hooks.copy_of(game)), **arguments)

    @contextmanager
    def ponder(
        self, game: Game, *, history: Iterable[Game] | History | None = None
    ) -> Iterator[None]:
        """Think about this position in the background, for as long as the `with` block lasts.

        The next search goes on from what has been found below the moves that were then played.
        """
        from outplay.runtime import background

        hooks.validate(game)
        position, stop = hooks.copy_of(game), threading.Event()
        earlier = None if history is None else history_of(game, history).copy()
        is_on = hooks.legal_moves(position) and not (earlier and earlier.is_draw)
        work = partial(self._ponder, position, stop, earlier)
        thought = background.start(work) if is_on and declaration.is_open(position) else None
        try:
            yield
        finally:
            stop.set()
            if thought:
                thought.exception()  # it must have left the table before the bot goes on
        if thought:
            thought.result()  # raises what the rules have raised

    def _ponder(self, game: Game, stop: Stop, history: History | None) -> None:
        """Searches of doubling length, since `auto` shares a search's time among algorithms."""
        if not self._LIMITS:  # no counted search, so no table or tree to fill
            return
        thinker = copy.copy(self)
        thinker.__dict__["_kept"] = self.__dict__.setdefault("_kept", {})
        thinker.reuse = True
        # Which limits it has may choose the algorithm. A fixed depth can use no deeper entry.
        for name in set(self._LIMITS) - {"depth"}:
            if getattr(self, name) is not None:
                setattr(thinker, name, options.MAX_COUNT)
        thinker.seconds = GUESS_SECONDS
        guess = thinker.search(game, stop=stop, history=history)
        if not guess.simulations:  # a table's values serve only the player at its root
            game, history = _after_reply(game, guess.line, history)
        for doublings in range(PONDER_DOUBLINGS):
            thinker.seconds = DEFAULT_SECONDS * 2**doublings
            found = thinker.search(game, stop=stop, history=history)
            is_deep_enough = found.depth == getattr(self, "depth", None) and not found.simulations
            if stop.is_set() or found.proven or is_deep_enough:
                return

    def choose(self, context: SearchContext) -> Any:
        """For a bot of your own to define: one of `context.moves`, or a `Result` with one."""
        raise InputError(f"{type(self).__name__} needs a method choose(self, context).")

    def _search_on_clock(self, task: Task, clock: Clock, on_progress: Progress | None) -> Result:
        limits = task.deadline.limits
        limits.seconds = math.inf if self.seconds is None else self.seconds
        limits.time, limits.has_clock = allowance(clock, len(task.moves)), True
        return self._search(task, on_progress)

    def _wish(self, game: Game) -> Wish | None:
        """The network that it would like to use."""
        return None

    def _time_limit(self) -> float | None:
        has_limit = any(getattr(self, name) is not None for name in self._LIMITS)
        return DEFAULT_SECONDS if self.seconds is None and not has_limit else self.seconds

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        if task.secrets and task.turn != hooks.CHANCE:
            seed = None if self.seed is None else f"{self.seed} {task.fingerprint}"
            task.game = redealt(task.game, task.player, random.Random(seed))
            task.moves = notation.checked_moves(task.game, task.moves, task.player)
        position = hooks.copy_of(task.game)
        answer = quiet.aloud(self.choose)(SearchContext(task, on_progress, self.seed))
        task.game = position  # the bot may have played on the other
        given = answer.move if isinstance(answer, Result) else answer
        move = notation.checked_move(position, given, task.player)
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
        """A new searcher with this share of the memory, or the one that `reuse` or `ponder` kept.

        One that raises is dropped and not closed, since a worker may still be leaving it.
        """
        kept = self.__dict__.setdefault("_kept", {})
        budget = self._budget() * share
        old_conditions, searcher = kept.pop(kind, (None, None))
        may_go_on = self.reuse or searcher is not None
        conditions = may_go_on and (task.identity, budget, self._options(), task.conditions)
        shape = task.has_plain_binding and (kind, task.identity, budget)
        if conditions != old_conditions:
            searcher = spares.take(shape) or kind(task, budget)
        yield searcher
        if self.reuse:
            kept[kind] = conditions, searcher
        elif shape and hasattr(searcher, "forget") and searcher.forget():
            spares.keep(shape, searcher)
        else:
            searcher.close()

    def _budget(self) -> float:
        """The bytes for tables and trees."""
        total = self.memory_mb * 2**20
        return total - min(total / 8, STACKS_BYTES)

    def _options(self) -> dict[str, Any]:
        """Those that decide what a search stores, and not just how long it goes on."""
        names = {field.name for field in dataclasses.fields(self) if field.init}
        return {
            name: getattr(self, name)
            for name in names - {"seconds", "seed", "reuse", *self._LIMITS}
        }

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_kept"}


def _after_reply(
    game: Game, line: Iterable[Any], history: History | None
) -> tuple[Game, History | None]:
    """Where this line first gives another player the move. If it does not, where it starts."""
    position, later = game, history
    for move in line:
        position = position.after(move)
        later = later and later.then(position)
        if not hooks.legal_moves(position) or (later and later.is_draw):
            break
        if hooks.turn_of(position) not in (hooks.turn_of(game), hooks.CHANCE):
            return position, later
    return game, history
