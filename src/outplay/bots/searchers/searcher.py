"""A depth-first search with its memory. It can be started on one position after another."""

import ctypes
import dataclasses
import math
from typing import Any, ClassVar

from outplay.bots.bot import Progress
from outplay.bots.probing import Kind
from outplay.bots.searchers.plan import Plan
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import PayoffRange, payoff_range
from outplay.engine.core import ordering, table
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.core.negamax import Negamax
from outplay.engine.core.root import Line as NativeLine
from outplay.engine.core.root import RootMove
from outplay.engine.core.search import DONE, LINE_TOO_LONG, NEW, UNLIMITED, Search
from outplay.native.memory import DENSE_BYTES, small_array
from outplay.native.rules import MAX_PLY, MOVE_STACK
from outplay.native.structs import Int16
from outplay.result import Bound, Candidate, Line, Result
from outplay.runtime.deadline import Job

USUAL_ROOT_MOVES = 64
LIGHT_USE_BYTES = 2**20
_BOUNDS: dict[int, Bound] = {
    table.EXACT: "exact",
    table.LOWER_BOUND: "at_least",
    table.UPPER_BOUND: "at_most",
}
_ANY_PAYOFF = PayoffRange(-math.inf, math.inf, False)
_NO_EVALUATOR = Evaluator()


class Searcher:
    ENGINE: ClassVar[type[Search]]

    def __init__(self, task: Task, budget: float) -> None:
        """`budget` is the table's, in bytes."""
        self.search: Any = self.ENGINE()
        self.binding = task.bind(self.ENGINE)
        self.binding.embed_in(self.search)
        self._array = self.binding.memory.array
        self._store: Any = None
        self._root_room = 0
        self._meaning: object = None
        self.search.root.line.moves = small_array(int, count=MAX_PLY + 1)
        self.search.repetition_keys = small_array(int, count=MAX_PLY + 1)

    def _add_table(self, budget: float, values: int = 0) -> None:
        width = table.slots_for(values)
        capacity = max(int(budget) // (2 * width * ctypes.sizeof(table.Slot)), 1)
        slots = self._array(table.Slot, 2 * width * capacity, dense=budget > DENSE_BYTES)
        self.search.table.store = small_array(table.Store, [table.Store(slots, width, capacity)])
        self.search.table.growth, self._store = 1, self.search.table.store[0]

    def _add_ordering(self) -> None:
        own = self.search.ordering
        own.picker.ranks = self._array(int, MOVE_STACK)
        own.history = small_array(Int16, count=ordering.HISTORY_SIZE)
        own.killers = small_array(ordering.Killers, count=MAX_PLY + 2)

    def _make_root_room(self, count: int) -> None:
        root = self.search.root
        root.codes = self._codes = small_array(int, count=count)
        root.moves = self._root_moves = small_array(RootMove, count=count)
        root.order, root.keys = small_array(int, count=count), small_array(float, count=count)

    @property
    def bytes_used(self) -> int:
        store = self._store
        return int(2 * store.width * store.size * ctypes.sizeof(table.Slot)) if store else 0

    def close(self) -> None:
        self.binding.memory.used += self.bytes_used
        self.binding.close()

    def forget(self) -> bool:
        """Become as good as new, unless that would tie up much memory. Says whether it has."""
        self._meaning = None
        del self.task
        return self.bytes_used <= LIGHT_USE_BYTES

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        self.task, self.plan, search = task, plan, self.search
        self.binding.set_root(task.game)
        codes, root = task.codes(self.binding, task.moves), search.root
        if len(codes) > self._root_room:
            self._root_room = max(len(codes), USUAL_ROOT_MOVES)
            self._make_root_room(self._root_room)
        self._codes[: len(codes)], root.count, root.prunes = codes, len(codes), plan.prunes_root

        self._payoff_range = payoff_range(task.game) or _ANY_PAYOFF
        payoffs = search.payoffs
        payoffs.lowest, payoffs.highest, _ = self._payoff_range
        payoffs.seen = kind.endings
        search.evaluator = plan.evaluator(search.rules) if plan.evaluator else _NO_EVALUATOR
        if task.network and plan.uses_network and plan.evaluator:
            search.evaluator = task.network_evaluator(self.binding, isinstance(search, Negamax))
        search.config, search.skill, search.limits = plan.config, plan.skill, task.deadline.pointer
        search.max_depth, search.max_nodes = plan.depth or MAX_PLY, plan.nodes or UNLIMITED
        search.stride = search.max_depth if plan.leaps else 1
        search.player, search.state = task.player, NEW

        meaning = plan.meaning
        search.searches = search.searches + 1 if meaning == self._meaning else 0
        self._meaning = meaning
        if self._store and not search.searches:
            self._store.clear()

    def run(self, on_progress: Progress | None) -> Result:
        """Search until a limit or a proof. After a limit of one phase, it may be run again."""
        self.search.pauses = on_progress is not None
        if on_progress is None:
            self._call()
        else:
            self._run_in_steps(on_progress)
        return self.result()

    def _run_in_steps(self, on_progress: Progress) -> None:
        deadline = self.task.deadline
        if self.search.state == NEW:
            self._call()
        latest = self.result()
        # The engine may be writing its next result just then, so a tick renews only the work.
        deadline.on_tick = lambda: on_progress(
            dataclasses.replace(latest, nodes=self.nodes, seconds=deadline.elapsed)
        )
        try:
            while self._call() != DONE:
                on_progress(latest := self.result())
        finally:
            deadline.on_tick = None

    def _call(self) -> int:
        self.task.run(self._jobs())
        return int(self.search.state)

    def _jobs(self) -> list[Job]:
        return [(self.binding, self.search)]

    @property
    def nodes(self) -> int:
        return int(self.search.nodes)

    @property
    def outcome(self) -> int:
        return int(self.search.root.outcome)

    @property
    def is_settled(self) -> bool:
        return bool(self.search.is_settled())

    @property
    def is_too_long(self) -> bool:
        """Whether deepening has ended because some line would not fit in a search."""
        is_at_limit = self.search.root.completed_depth == MAX_PLY and not self.is_settled
        return bool(is_at_limit or self.search.trouble == LINE_TOO_LONG)

    def safe_moves(self) -> list[Any]:
        """The root moves that are not known to lose."""
        pairs = zip(self.task.moves, self._root_moves, strict=False)
        return [move for move, found in pairs if found.is_safe]

    def _line(self, line: NativeLine) -> Line:
        moves = (self.task.moves[line.index],)
        if line.length > 1:
            moves += tuple(self.binding.follow(self.task.game, line.moves[: line.length])[0][1:])
        return Line(moves, line.value, line.is_proven, line.plies_to_end or None)

    def _lines(self, best: Line) -> tuple[Line, ...]:
        return ()

    def result(self) -> Result:
        task, root = self.task, self.search.root
        best, pairs = self._line(root.line), zip(task.moves, self._root_moves, strict=False)
        return Result(
            move=best.moves[0],
            value=best.value,
            proven=best.proven,
            plies_to_end=best.plies_to_end,
            line=best.moves,
            candidates=tuple(
                [Candidate(m, at.value, _BOUNDS[at.bound], at.nodes) for m, at in pairs]
            ),
            lines=self._lines(best),
            bounds=(root.lowest, root.highest) if self.plan.has_bounds else None,
            depth=root.completed_depth,
            nodes=self.nodes,
            seconds=task.deadline.elapsed,
            compiled=self.binding.compiled,
        )
