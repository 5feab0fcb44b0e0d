"""Minimax, alpha-beta and the solver, ready to run."""

import ctypes
import math
import os
from typing import TYPE_CHECKING, Any, ClassVar

from outplay.bots.probing import Kind
from outplay.bots.searchers.plan import Plan
from outplay.bots.searchers.searcher import Searcher
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine.alphabeta import lazy_smp, selective
from outplay.engine.alphabeta.multi_pv import LONGEST_LINE
from outplay.engine.alphabeta.node import WindowNode
from outplay.engine.alphabeta.search import AlphaBeta
from outplay.engine.core import evaluator, root
from outplay.engine.core.scores import Score
from outplay.engine.core.search import Search
from outplay.engine.minimax import Minimax
from outplay.engine.solver.mtd import Bounds, Solver
from outplay.native.forms import OPTIONAL
from outplay.native.memory import small_array
from outplay.native.rules import MAX_PLY, MOVE_STACK, Rules
from outplay.native.structs import Flag
from outplay.result import Line
from outplay.runtime.deadline import Job

if TYPE_CHECKING:
    from outplay.networks.network import Network

NODES_FOR_A_HELPER = 3000
"""A search that is smaller is over before a thread could join in."""
LEARNED_MARGIN = 0.25
"""In place of a game's futility margin, which is on the scale of its `evaluate`."""
LOGARITHMS = small_array(float, [math.log(max(n, 1)) for n in range(selective.LOGARITHMS)])


def margin_for(game: Any, network: "Network | None") -> float:
    margin = hooks.futility_margin(game)
    if margin and network and not network.scale.evaluate_gain:
        return LEARNED_MARGIN * network.scale.unit
    return margin


def _has_any(game: Any, *names: str) -> bool:
    return any(hooks.defines(game, OPTIONAL[name].method) for name in names)


class SolverSearcher(Searcher):
    ENGINE = Solver

    @staticmethod
    def suits(game: Any) -> bool:
        """It follows each line to its end, so it is for games that ask, and cannot go round."""
        asks = _has_any(game, "soonest_win", "highest_value", "safe_moves", "symmetry_key")
        return asks and not _has_any(game, "repetition_key", "key_horizon")

    def __init__(self, task: Task, budget: float) -> None:
        super().__init__(task, budget)
        self._add_table(budget)
        self.search.sizes = small_array(int, count=MAX_PLY + 1)
        self.search.picker.ranks = self._array(int, MOVE_STACK)

    def _make_root_room(self, count: int) -> None:
        super()._make_root_room(count)
        self.search.move_bounds = small_array(Bounds, count=count)

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        super().start(task, kind, plan)
        all_losses_are_alike = self._payoff_range.is_plain
        self.search.skips_unsafe = self.search.rules.has_safe_moves and all_losses_are_alike


class MinimaxSearcher(Searcher):
    ENGINE: ClassVar[type[Search]] = Minimax

    def __init__(self, task: Task, budget: float) -> None:
        super().__init__(task, budget)
        self.search.pv.moves = self._array(int, (MAX_PLY + 1) * MAX_PLY)
        self.search.pv.width = MAX_PLY
        self.search.pv.ends = small_array(int, count=MAX_PLY + 1)

    @property
    def bytes_used(self) -> int:
        rows = int(self.search.root.depth)
        return super().bytes_used + rows * MAX_PLY * ctypes.sizeof(ctypes.c_int64)


class AlphaBetaSearcher(MinimaxSearcher):
    ENGINE = AlphaBeta

    def __init__(self, task: Task, budget: float, store: Any = None) -> None:
        """A helper thread is given the main thread's `store`."""
        super().__init__(task, budget)
        if store is None:
            self._add_table(budget)
        else:
            self.search.table.store = store
        self._add_ordering()
        self.search.path = self._array(WindowNode, MAX_PLY + 2)
        self.search.smp.deferred = self._array(lazy_smp.Deferred, MOVE_STACK)
        self._helpers: list[AlphaBetaSearcher] = []

    def _make_root_room(self, count: int) -> None:
        super()._make_root_room(count)
        self.search.multi_pv.top_scores = small_array(Score, count=count)

    def close(self) -> None:
        self._dismiss_helpers()
        super().close()

    def forget(self) -> bool:
        return not self._helpers and super().forget()

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        threads = plan.threads if plan.table and task.is_compiled else 1
        if plan.nodes:
            threads = min(threads, 1 + plan.nodes // NODES_FOR_A_HELPER)
            plan = plan._replace(nodes=plan.nodes // threads) if threads > 1 else plan
        self._start_thread(task, kind, plan)
        if threads != self.search.smp.threads:
            self._hire_helpers(task, threads)
        for helper in self._helpers:
            helper._start_thread(task, kind, plan)
            helper.search.searches = self.search.searches if helper.search.searches else 0

    def _start_thread(self, task: Task, kind: Kind, plan: Plan) -> None:
        super().start(task, kind, plan)
        search, game = self.search, task.game
        rules = search.rules
        search.wants_table, search.strict_depth = plan.table, plan.strict_depth
        search.wants_quiescence = plan.quiescence and (
            rules.has_noisy_moves or rules.has_must_respond
        )
        search.aspiration.is_used = plan.aspiration
        search.margin = margin_for(game, task.network if search.evaluator.is_learned else None)
        search.has_history = hasattr(game, "outplay_history")
        search.multi_pv.count = lines = min(plan.lines, len(task.moves))
        if lines > 1:
            search.multi_pv.found = _new_lines(len(task.moves))
            search.multi_pv.others = _new_lines(lines - 1)

    def _hire_helpers(self, task: Task, threads: int) -> None:
        self._dismiss_helpers()
        self._helpers = [type(self)(task, 0, self.search.table.store) for _ in range(threads - 1)]
        self.search.smp.threads = self.search.table.growth = threads
        if not self._helpers:
            return
        # By address, or each search would keep itself alive.
        addresses = [ctypes.addressof(helper.search.rules) for helper in self._helpers]
        tables = ctypes.cast(small_array(int, addresses), ctypes.POINTER(ctypes.POINTER(Rules)))
        shared = small_array(lazy_smp.Shared, [lazy_smp.Shared(helpers=tables)])
        busy = small_array(Flag, count=lazy_smp.BUSY_SLOTS)
        for rank, each in enumerate([self, *self._helpers]):
            smp = each.search.smp
            smp.threads, smp.rank, smp.shared, smp.busy = threads, rank, shared, busy

    def _dismiss_helpers(self) -> None:
        while self._helpers:
            self._helpers.pop().close()

    def _jobs(self) -> list[Job]:
        if self._helpers:
            shared = self.search.smp.shared[0]
            shared.iteration = shared.is_over = 0
        return [(each.binding, each.search) for each in (self, *self._helpers)]

    @property
    def nodes(self) -> int:
        return sum([each.search.nodes for each in (self, *self._helpers)])

    def _lines(self, best: Line) -> tuple[Line, ...]:
        if self.plan.lines == 1:
            return ()
        multi_pv = self.search.multi_pv
        return best, *(self._line(multi_pv.others[rank]) for rank in range(multi_pv.other_count))


def _new_lines(count: int) -> Any:
    lines = (root.Line(moves=small_array(int, count=LONGEST_LINE)) for _ in range(count))
    return small_array(root.Line, list(lines))


class SelectiveSearcher(AlphaBetaSearcher):
    ENGINE = selective.SelectiveAlphaBeta

    @staticmethod
    def suits(game: Any) -> bool:
        has_hook = _has_any(game, "null_move", "is_quiet", "must_respond")
        return has_hook or hooks.futility_margin(game) > 0

    def __init__(self, task: Task, budget: float, store: Any = None) -> None:
        super().__init__(task, budget, store)
        self.search.eval_cache.slots = self._array(evaluator.CachedValue, evaluator.CACHE_SLOTS)
        self.search.logarithms = LOGARITHMS

    def _start_thread(self, task: Task, kind: Kind, plan: Plan) -> None:
        super()._start_thread(task, kind, plan)
        is_allowed = plan.prunes_root and not plan.strict_depth
        self.search.wants = selective.Techniques(*(plan.techniques if is_allowed else ()))
        if not self.search.searches:
            self.search.eval_cache.salt = int.from_bytes(os.urandom(8), signed=True)
