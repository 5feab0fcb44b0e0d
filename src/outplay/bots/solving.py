"""`solve`: a search that runs until the value is proven."""

import dataclasses
import math
from collections.abc import Iterable
from typing import Any, Literal

from outplay.bots import narrowing, probing
from outplay.bots.alphabeta import AlphaBetaSearch
from outplay.bots.bot import Bot, Progress
from outplay.bots.findings import Findings
from outplay.bots.general.solving import solve_general
from outplay.bots.scope import ANY_GAME, TooLong
from outplay.bots.task import Task
from outplay.game import Game
from outplay.native.rules import MAX_PLY
from outplay.result import Result
from outplay.runtime.deadline import Stop


@dataclasses.dataclass(kw_only=True, eq=False)
class _Solver(Bot):
    nodes: int | None = None

    _LIMITS = ("nodes",)
    _SCOPE = ANY_GAME

    def _time_limit(self) -> float | None:
        return self.seconds

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        return probing.by_kind(task, lambda kind: self._solve(task, kind, on_progress))

    def _solve(self, task: Task, kind: probing.Kind, on_progress: Progress | None) -> Result:
        if not kind.is_duel:
            return solve_general(self, task, kind, self.nodes, on_progress)
        payoff_sum = kind.payoff_sum
        if payoff_sum is not None and narrowing.suits(task.game):
            with self._searcher(task, narrowing.Narrowing) as solver:
                solver.solve(payoff_sum, self.nodes, on_progress)
                if not solver.is_too_deep:
                    return solver.result()
        report = on_progress and (lambda result: on_progress(_with_bounds(result, searcher.latest)))
        with self._searcher(task, AlphaBetaSearch) as searcher:
            searcher.configure(table=True, quiescence=False)
            # With no estimates, all unfinished lines tie, and so are cut off soonest.
            searcher.start(task, estimates=False, payoff_sum=payoff_sum)
            searcher.deepen(None, self.nodes, report)
            result = _with_bounds(searcher.result(), searcher.latest)
            is_settled = searcher.latest.is_settled
        if result.depth == MAX_PLY and not result.proven and not is_settled:
            raise TooLong(task.game)
        return result


def _with_bounds(result: Result, found: Findings) -> Result:
    """A win that has been found is a fact, though a larger one may still be, and so is a loss."""
    lowest, highest, _ = found.payoff_range or (-math.inf, math.inf, False)
    if result.proven or found.outcome > 0:
        lowest = result.value
    if result.proven or found.outcome < 0:
        highest = result.value
    return dataclasses.replace(result, bounds=(lowest, highest))


def solve(
    game: Game,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    memory_mb: float = 256,
    compile: bool | Literal["auto"] = "auto",
    stop: Stop | None = None,
    on_progress: Progress | None = None,
    root_moves: Iterable[Any] | None = None,
) -> Result:
    """Search until the value is proven. If a limit or `stop` comes first, `proven` is false.

    The result's `bounds` then say what is known so far.
    """
    solver = _Solver(seconds=seconds, nodes=nodes, seed=seed, memory_mb=memory_mb, compile=compile)
    return solver.search(game, stop=stop, on_progress=on_progress, root_moves=root_moves)
