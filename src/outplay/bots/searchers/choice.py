"""The depth-first search that suits a kind of game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from outplay.bots.bot import Bot
from outplay.bots.probing import Kind
from outplay.bots.searchers.any_players import ExpectimaxSearcher, MaxNSearcher
from outplay.bots.searchers.plan import Plan
from outplay.bots.searchers.searcher import Searcher
from outplay.bots.searchers.two_players import AlphaBetaSearcher, SelectiveSearcher
from outplay.bots.task import Task


def suited(game: Any, kind: Kind, is_learned: bool = False) -> type[Searcher]:
    if kind.is_duel:
        is_selective = is_learned or SelectiveSearcher.suits(game)
        return SelectiveSearcher if is_selective else AlphaBetaSearcher
    return ExpectimaxSearcher if kind.is_rivalry or kind.players == 1 else MaxNSearcher


@contextmanager
def tree_search(
    bot: Bot,
    task: Task,
    kind: Kind,
    plan: Plan,
    share: float = 1,
    searcher: type[Searcher] | None = None,
) -> Iterator[Searcher]:
    """A search that is ready to `run`, with this share of the bot's memory."""
    is_learned = task.network is not None and plan.uses_network
    with bot._searcher(task, searcher or suited(task.game, kind, is_learned), share) as started:
        started.start(task, kind, plan)
        yield started
