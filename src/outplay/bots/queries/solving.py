"""`solve`: a search that runs until the value is proven."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal

from outplay.bots import probing
from outplay.bots.bot import Bot, Progress
from outplay.bots.scope import ANY_GAME, TooLong
from outplay.bots.searchers.choice import tree_search
from outplay.bots.searchers.plan import Plan
from outplay.bots.searchers.two_players import SolverSearcher
from outplay.bots.task import Task
from outplay.game import Game
from outplay.result import Result
from outplay.runtime.deadline import Stop

SOLVING = Plan(evaluator=None, quiescence=False, first_of_ties=True, has_bounds=True)
"""With no estimates, all unfinished lines tie, and so are cut off soonest."""


@dataclasses.dataclass(kw_only=True, eq=False)
class Solver(Bot):
    nodes: int | None = None

    _LIMITS = ("nodes",)
    _SCOPE = ANY_GAME

    def _time_limit(self) -> float | None:
        return self.seconds

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        return probing.by_kind(task, lambda kind: self._solve(task, kind, on_progress))

    def _solve(self, task: Task, kind: probing.Kind, on_progress: Progress | None) -> Result:
        plan = SOLVING._replace(nodes=self.nodes)
        if kind.is_duel and kind.endings.count and SolverSearcher.suits(task.game):
            with tree_search(self, task, kind, plan, searcher=SolverSearcher) as searcher:
                result = searcher.run(on_progress)
                if not searcher.is_too_long:
                    return result
        with tree_search(self, task, kind, plan) as searcher:
            result = searcher.run(on_progress)
            is_too_long = searcher.is_too_long
        if is_too_long and not result.proven:
            raise TooLong(task.game)
        return result


def solve(
    game: Game,
    *,
    seconds: float | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    memory_mb: float = 256,
    compile: bool | Literal["auto"] = "auto",
    peek: bool = False,
    stop: Stop | None = None,
    on_progress: Progress | None = None,
    root_moves: Iterable[Any] | None = None,
    history: Iterable[Game] | None = None,
) -> Result:
    """Search until the value is proven. If a limit or `stop` comes first, `proven` is false.

    The result's `bounds` then say what is known so far.
    """
    solver = Solver(
        seconds=seconds, nodes=nodes, seed=seed, memory_mb=memory_mb, compile=compile, peek=peek
    )
    return solver.search(
        game, stop=stop, on_progress=on_progress, root_moves=root_moves, history=history
    )
