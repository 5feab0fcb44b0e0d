"""Iterative deepening: the Python side of minimax and alpha-beta."""

import ctypes
from typing import Any

from outplay.bots import probing
from outplay.bots.bot import Progress, reporter
from outplay.bots.findings import Findings, MoveScore
from outplay.bots.options import MAX_COUNT
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.engine import scores
from outplay.engine.judge import HORIZON, PRUNED
from outplay.engine.minimax import Minimax
from outplay.engine.root import RootMove
from outplay.native.binding import Binding
from outplay.native.memory import small_array
from outplay.native.rules import MAX_PLY
from outplay.result import Result

PROBE_AFTER_SECONDS = 0.005
NARROW_GROWTH = 1.15


def equip(task: Task, search: Any) -> Binding:
    """Rules for one thread's depth-first search, and the memory that each such search needs."""
    binding = task.bind(type(search))
    binding.embed_in(search.judge)
    search.root.lines.moves = binding.memory.array(int, (MAX_PLY + 1) * MAX_PLY)
    search.root.lines.ends = small_array(int, count=MAX_PLY + 1)
    search.judge.repetition_keys = small_array(int, count=MAX_PLY + 1)
    return binding


def release(binding: Binding, search: Any) -> None:
    binding.memory.used += search.root.depth * MAX_PLY * ctypes.sizeof(ctypes.c_int64)
    binding.close()


class Deepening:
    """A depth-first search with its memory. It can be started on one position after another."""

    def __init__(self, task: Task, search: Any) -> None:
        self.search = search
        self.binding = equip(task, search)

    def close(self) -> None:
        release(self.binding, self.search)

    def start(self, task: Task, estimates: bool, payoff_sum: float | None = None) -> None:
        """`estimates` says whether to use the game's `evaluate`, if it has one."""
        self.task = task
        self.binding.set_root(task.game)
        root, judge = self.search.root, self.search.judge
        root.count = root.exact_count = len(task.moves)
        root.nodes = 0
        root.moves = small_array(
            RootMove, [(code,) for code in task.codes(self.binding, task.moves)]
        )
        self._order = list(range(root.count))
        judge.root_player = task.player
        judge.uses_evaluate = self._estimates = estimates and judge.rules.has_evaluate
        judge.draws_repetitions = judge.rules.has_repetition
        judge.has_history = hasattr(task.game, "outplay_history")
        judge.payoff_sum.known = False
        payoffs = payoff_range(task.game)
        self.latest = Findings((None,) * root.count, payoffs)
        judge.has_payoff_range = payoffs is not None
        judge.lowest_payoff, judge.highest_payoff, is_plain = payoffs or (0, 0, False)
        # A plain draw lies halfway, until an ending shows otherwise.
        judge.payoff_sum.total = judge.lowest_payoff + judge.highest_payoff
        self._has_probed = payoff_sum is not None or is_plain
        self._note_sum(payoff_sum)
        if judge.rules.has_repetition:
            self._probe()

    def _note_sum(self, total: float | None) -> None:
        if total is not None:
            self.search.judge.payoff_sum.known = True
            self.search.judge.payoff_sum.total = total

    def _probe(self) -> None:
        """A draw is worth half of the payoffs' sum, which a shallow search may not have met."""
        if not self._has_probed and not self.search.judge.payoff_sum.known:
            self._has_probed = True
            self._note_sum(probing.payoff_sum(self.task, games=1))

    def deepen(
        self, depth: int | None, nodes: int | None, on_progress: Progress | None, leap: bool = False
    ) -> None:
        """Search deeper and deeper until a limit. With `leap`, go to `depth` in one step."""
        watch, last = self.task.watch, depth or MAX_PLY
        self.search.root.last_depth, self._node_limit = last, nodes or MAX_COUNT
        report, needs_sum = reporter(on_progress, self.result), not self._estimates
        watch.on_tick, step, cost = report, last if leap else 1, 0
        while not self._is_finished() and not watch.is_up():
            before, next_depth = self.nodes, self._next_depth(step, last)
            if next_depth is None or not self._iterate(next_depth):
                break
            # Where the tree has stopped widening, as on a forced line, take longer strides.
            is_narrow = self.nodes - before < cost * min(NARROW_GROWTH**step, 2)
            step = self._stride() if is_narrow else 1
            cost = self.nodes - before
            if needs_sum and (report or watch.elapsed > PROBE_AFTER_SECONDS):
                self._probe()
            self._between_iterations()
            if report:
                report()
        watch.on_tick = None
        if needs_sum and not watch.is_up():
            self._probe()

    @property
    def nodes(self) -> int:
        return int(self.search.root.nodes)

    def _stride(self) -> int:
        return 1 + self.latest.depth // 4

    def _next_depth(self, step: int, last: int) -> int | None:
        return min(self.latest.depth + step, last) if self.latest.depth < last else None

    def _is_finished(self) -> bool:
        return self.latest.is_settled or self.latest.plies_to_end is not None

    def _iterate(self, depth: int) -> bool:
        """Whether the iteration was completed."""
        is_complete = self._search_to(depth)
        if is_complete or self._has_improved():
            self.latest = self._findings(is_complete)
            self._after_iteration()
        return is_complete

    def _search_to(self, depth: int) -> bool:
        root = self.search.root
        root.order, root.depth = small_array(int, self._order), depth
        self._run()
        return bool(root.searched == root.count)

    def _findings(self, is_complete: bool) -> Findings:
        root = self.search.root
        return Findings(
            moves=tuple(map(self._score_of, range(root.count))),
            payoff_range=self.latest.payoff_range,
            depth=max(root.depth if is_complete else 0, self.latest.depth),
            best=root.best,
            doubt=root.doubt if is_complete else HORIZON | PRUNED,
            line=tuple(root.lines.moves[: root.lines.ends[0]]),
        )

    def _run(self) -> None:
        self.search.root.node_limit = self._node_limit
        self.task.run([(self.binding, self.search)], self.search.judge.payoff_sum)

    def _score_of(self, index: int) -> MoveScore | None:
        root = self.search.root
        move, row = root.moves[index], index * root.kept_length
        if not move.is_searched:
            return None
        line = tuple(root.kept_lines[row : row + move.line_length]) if root.kept_length else ()
        return MoveScore(int(move.score), move.is_exact, move.doubt, line)

    def _has_improved(self) -> bool:
        """Whether an iteration that was cut short has still found a better move.

        The old best move is searched first, so one that has since beaten it really is better.
        """
        root = self.search.root
        if root.best < 0 or scores.outcome_of(int(root.moves[root.best].score)) < 0:
            return False
        return bool(root.best != self._order[0] or not any(self.latest.moves))

    def _after_iteration(self) -> None:
        pass

    def _between_iterations(self) -> None:
        pass

    def _value(self, score: int) -> float:
        judge = self.search.judge
        if not (self._estimates or scores.outcome_of(score)):
            likely_sum = judge.lowest_payoff + judge.highest_payoff
            return float(judge.payoff_sum.total if judge.payoff_sum.known else likely_sum) / 2
        return scores.value_of(score)

    def _line_of(self, found: Findings) -> tuple[Any, ...]:
        line = self.binding.follow(self.task.game, found.line)[0] if len(found.line) > 1 else []
        return self.task.moves[found.best], *line[1:]

    def result(self) -> Result:
        task, latest = self.task, self.latest
        move, root = task.moves[latest.best], self.search.root
        nodes = [each.nodes for each in root.moves[: root.count]]
        return Result(
            move=move,
            value=self._value(latest.score),
            proven=latest.is_proven,
            plies_to_end=latest.plies_to_end,
            line=self._line_of(latest),
            candidates=tuple(latest.candidates(task.moves, nodes, self._value)),
            depth=latest.depth,
            nodes=self.nodes,
            seconds=task.watch.elapsed,
            compiled=self.binding.compiled,
        )


class MinimaxSearch(Deepening):
    def __init__(self, task: Task, budget: float) -> None:
        super().__init__(task, Minimax())
