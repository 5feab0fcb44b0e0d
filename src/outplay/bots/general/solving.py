"""`solve` for a game that is no duel: expectimax where that is exact, and otherwise max-n."""

import dataclasses

from outplay.bots.bot import Bot, Progress
from outplay.bots.general.choosing import tree_search
from outplay.bots.general.plan import Plan
from outplay.bots.probing import Kind
from outplay.bots.scope import TooLong
from outplay.bots.task import Task
from outplay.result import Result


def solve_general(
    bot: Bot, task: Task, kind: Kind, nodes: int | None, on_progress: Progress | None
) -> Result:
    with tree_search(bot, task, kind, Plan(estimates=False, first_of_ties=True)) as searcher:

        def bounded(result: Result) -> Result:
            return dataclasses.replace(result, bounds=searcher.latest.bounds)

        searcher.deepen(None, nodes, on_progress and (lambda result: on_progress(bounded(result))))
        result = bounded(searcher.result())
    if searcher.is_too_long and not result.proven:
        raise TooLong(task.game)
    return result
