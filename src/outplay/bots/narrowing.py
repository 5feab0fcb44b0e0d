"""The Python side of the null-window solver."""

import math
from typing import Any

from outplay.bots import crew
from outplay.bots.bot import Progress, reporter
from outplay.bots.options import MAX_COUNT
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import hooks
from outplay.engine import scores
from outplay.engine.solver import Option, Solver
from outplay.native.forms import OPTIONAL
from outplay.native.memory import small_array
from outplay.native.rules import MAX_PLY, MOVE_STACK
from outplay.native.structs import StoredWide
from outplay.result import Candidate, Result

_HOOKS = ("soonest_win", "highest_value", "safe_moves", "symmetry_key")
_UNKNOWN = StoredWide.of(-scores.INFINITY), StoredWide.of(scores.INFINITY)


def suits(game: Any) -> bool:
    """It follows each line to its end, so it is for games that ask for it and cannot go round."""
    asks = any(hooks.defines(game, OPTIONAL[hook].method) for hook in _HOOKS)
    return asks and not hooks.defines(game, "repetition_key")


class Narrowing:
    def __init__(self, task: Task, budget: float) -> None:
        self._task = task
        self._solver: Any = Solver()
        self._binding, prover = task.bind(Solver), self._solver.prover
        self._binding.embed_in(prover.judge)
        prover.table.store, prover.table.growth = crew.new_store(self._binding.memory, budget), 1
        prover.sizes = small_array(int, count=MAX_PLY + 1)
        prover.ranking.ranks = self._binding.memory.array(int, MOVE_STACK)
        self._solver.line = small_array(int, count=MAX_PLY + 1)

    def close(self) -> None:
        self._binding.memory.used += crew.bytes_in(self._solver.prover.table.store)
        self._binding.close()

    @property
    def is_too_deep(self) -> bool:
        return bool(self._solver.prover.is_too_deep)

    def solve(self, payoff_sum: float, nodes: int | None, on_progress: Progress | None) -> None:
        task, solver, prover = self._task, self._solver, self._solver.prover
        judge, payoffs = prover.judge, payoff_range(task.game)
        self._binding.set_root(task.game)
        judge.root_player, judge.has_payoff_range = task.player, payoffs is not None
        judge.payoff_sum.known, judge.payoff_sum.total = True, payoff_sum
        judge.lowest_payoff, judge.highest_payoff, is_plain = payoffs or (
            -math.inf,
            math.inf,
            False,
        )
        prover.skips_unsafe = judge.rules.has_safe_moves and is_plain  # where all losses are alike
        self._order, codes = task.by_priority(), task.codes(self._binding, task.moves)
        solver.options = small_array(Option, [(codes[index], *_UNKNOWN) for index in self._order])
        solver.count, solver.node_limit = len(codes), nodes or MAX_COUNT
        solver.lowest, solver.highest = _UNKNOWN
        task.watch.on_tick = reporter(on_progress, self.result)
        if on_progress:
            on_progress(self.result())
        if not task.watch.is_up():
            task.run([(self._binding, solver)], judge.payoff_sum)
        task.watch.on_tick = None

    def _value(self, score: int) -> float:
        judge = self._solver.prover.judge
        if abs(score) >= scores.INFINITY:
            return float(judge.highest_payoff if score > 0 else judge.lowest_payoff)
        return scores.value_of(score) if scores.outcome_of(score) else judge.payoff_sum.total / 2

    def _candidate(self, move: Any, option: Option, ceiling: float) -> Candidate:
        lowest, highest = self._value(int(option.lowest)), self._value(int(option.highest))
        if lowest >= min(highest, ceiling):
            return Candidate(move, lowest, "exact", option.nodes)
        if int(option.lowest) == int(self._solver.lowest) > -scores.INFINITY:
            return Candidate(move, lowest, "at_least", option.nodes)
        return Candidate(move, min(highest, ceiling), "at_most", option.nodes)

    def result(self) -> Result:
        task, solver = self._task, self._solver
        score, options = int(solver.lowest), solver.options[: solver.count]
        lowest, highest = self._value(score), self._value(int(solver.highest))
        best = solver.best
        if score < 0 and lowest < highest:  # the move with the most hope left
            best = max(range(solver.count), key=lambda at: self._value(int(options[at].highest)))
        move, is_exact = task.moves[self._order[best]], score == int(solver.highest)
        line = self._binding.follow(task.game, solver.line[: solver.line_length])[0]
        by_index = dict(zip(self._order, options, strict=True))
        return Result(
            move=move,
            value=min(max(lowest, self._value(0)), highest),
            proven=lowest == highest,
            plies_to_end=scores.distance_of(score) if is_exact and score else None,
            line=(move, *line[1:]),
            candidates=tuple(
                self._candidate(each, by_index[at], highest) for at, each in enumerate(task.moves)
            ),
            bounds=(lowest, highest),
            depth=max(solver.depth, solver.line_length),
            nodes=solver.prover.nodes,
            seconds=task.watch.elapsed,
            compiled=self._binding.compiled,
        )
