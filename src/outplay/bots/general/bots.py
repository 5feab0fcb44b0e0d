"""The depth-first bots for games with chance, or with any number of players."""

from dataclasses import dataclass, replace
from typing import ClassVar

from outplay.bots import options, probing
from outplay.bots.bot import Bot, Progress
from outplay.bots.general.choosing import tree_search
from outplay.bots.general.deepening import Deepening
from outplay.bots.general.plan import Plan
from outplay.bots.general.searches import ExpectimaxSearch, MaxNSearch
from outplay.bots.probing import Kind
from outplay.bots.scope import ANY_GAME, Scope
from outplay.bots.task import Task
from outplay.result import Result


@dataclass(kw_only=True, eq=False)
class _General(Bot):
    depth: int | None = None
    """The players' moves. Chance is not counted."""
    nodes: int | None = None
    chance_samples: int | None = None
    """Where a chance node has more outcomes than this, only a sample of them is searched."""

    _LIMITS = ("depth", "nodes")
    _SCOPE = ANY_GAME
    _SEARCH: ClassVar[type[Deepening]]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.chance_samples = options.samples(self.chance_samples)

    def _plan(self) -> Plan:
        return Plan(
            strict_depth=self.depth is not None, samples=self.chance_samples, seed=self.seed
        )

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        return probing.by_kind(
            task, lambda kind: self._run(task, kind, on_progress), probing.first_guess
        )

    def _run(self, task: Task, kind: Kind, on_progress: Progress | None) -> Result:
        with tree_search(self, task, kind, self._plan(), general=self._SEARCH) as searcher:
            searcher.deepen(self.depth, self.nodes, on_progress)
            result: Result = searcher.result()
        return result


@dataclass(kw_only=True, eq=False)
class _Pruning(_General):
    quiescence: bool = True
    """Whether to follow the game's `noisy_moves` past the horizon."""
    star: int = 2
    """How to prune at chance nodes, where values have bounds: 0 not at all, 1 Star1, 2 Star2."""

    _SEARCH = ExpectimaxSearch

    def __post_init__(self) -> None:
        super().__post_init__()
        self.quiescence = options.switch("quiescence", self.quiescence)
        self.star = options.whole("star", self.star, least=0, most=2)

    def _plan(self) -> Plan:
        return replace(super()._plan(), quiescence=self.quiescence, star=self.star)


@dataclass(kw_only=True, eq=False)
class Expectimax(_Pruning):
    """Alpha-beta that averages over chance, for one player or two.

    With a `depth`, and apart from quiescence and sampling, its value is exactly expectiminimax's.
    """

    _SCOPE = Scope(players=range(1, 3), chance=True)

    def _run(self, task: Task, kind: Kind, on_progress: Progress | None) -> Result:
        if kind.players == 2:
            probing.require_constant_sum(task, kind.payoffs)
        return super()._run(task, kind, on_progress)


@dataclass(kw_only=True, eq=False)
class Paranoid(_Pruning):
    """Takes all the other players for one enemy, so that alpha-beta can prune.

    Its value is what the player can make sure of, whatever the others do.
    """


@dataclass(kw_only=True, eq=False)
class BestReply(_Pruning):
    """Of the opponents in a round, only the one with the most harmful move gets to choose.

    The others play their move of the highest `move_priority`. Such a round counts as one move of
    `depth`, so at depth 3 it sees its own next turn, however many play.
    """

    def _plan(self) -> Plan:
        return replace(super()._plan(), best_reply=True)


@dataclass(kw_only=True, eq=False)
class MaxN(_General):
    """Each player takes what is best for themselves, and of equal moves the first."""

    _SEARCH = MaxNSearch

    def _plan(self) -> Plan:
        return replace(super()._plan(), first_of_ties=True)
