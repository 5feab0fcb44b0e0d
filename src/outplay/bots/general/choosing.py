"""The depth-first search that suits a kind of game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from outplay.bots.alphabeta import AlphaBetaSearch
from outplay.bots.bot import Bot
from outplay.bots.general.deepening import Deepening
from outplay.bots.general.plan import Plan
from outplay.bots.general.searches import ExpectimaxSearch, MaxNSearch
from outplay.bots.probing import Kind
from outplay.bots.task import Task

USUAL_SAMPLES = 36
"""For a bot that is not told: two dice are still counted in full."""


@contextmanager
def tree_search(
    bot: Bot,
    task: Task,
    kind: Kind,
    plan: Plan,
    share: float = 1,
    general: type[Deepening] | None = None,
) -> Iterator[Any]:
    """Alpha-beta, expectimax or max-n, ready to `deepen`. `general` is for all but a duel."""
    if kind.is_duel and general is not MaxNSearch:
        with bot._searcher(task, AlphaBetaSearch, share) as duel:
            settings = plan.quiescence, plan.strict_depth, plan.prunes_root
            duel.configure(True, *settings, threads=getattr(bot, "threads", 1))
            duel.start(task, estimates=plan.estimates, payoff_sum=kind.payoff_sum)
            yield duel
        return
    suited = ExpectimaxSearch if kind.is_rivalry or kind.players == 1 else MaxNSearch
    with bot._searcher(task, general or suited, share) as searcher:
        searcher.start(task, kind, plan)
        yield searcher
