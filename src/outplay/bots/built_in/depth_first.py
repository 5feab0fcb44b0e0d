"""The bots that search every line to a depth."""

from dataclasses import dataclass
from typing import Any

from outplay.bots import options, probing
from outplay.bots.bot import Bot, Progress
from outplay.bots.network_options import NetworkOptions
from outplay.bots.probing import Kind
from outplay.bots.scope import ANY_GAME, DUELS, Scope, SumVaries
from outplay.bots.searchers.any_players import ExpectimaxSearcher, MaxNSearcher
from outplay.bots.searchers.choice import tree_search
from outplay.bots.searchers.plan import Plan, config_reader
from outplay.bots.searchers.searcher import Searcher
from outplay.bots.searchers.two_players import MinimaxSearcher
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine.core.config import CommonTunables, Tunables
from outplay.result import Result

_SWITCHES = (
    "table",
    "quiescence",
    "aspiration",
    "null_move",
    "reductions",
    "futility",
    "extensions",
)
_common_config, _alphabeta_config = config_reader(CommonTunables), config_reader(Tunables)


@dataclass(kw_only=True, eq=False)
class _DepthFirst(NetworkOptions, Bot):
    depth: int | None = None
    """The players' moves. Chance is not counted."""
    nodes: int | None = None

    _LIMITS = ("depth", "nodes")
    _SCOPE = DUELS

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        return task.carry_out(lambda: self._run(task, probing.as_duel(task), on_progress))

    def _run(self, task: Task, kind: Kind, on_progress: Progress | None) -> Result:
        plan, searcher = self._plan(on_progress is not None), self._searcher_for(task, kind)
        with tree_search(self, task, kind, plan, searcher=searcher) as started:
            return started.run(on_progress)

    def _plan(self, is_watched: bool) -> Plan:
        raise NotImplementedError

    def _searcher_for(self, task: Task, kind: Kind) -> type[Searcher] | None:
        """None for the one that suits the game."""
        return None


@dataclass(kw_only=True, eq=False)
class Minimax(_DepthFirst):
    """Plain minimax. It prunes nothing, so every candidate's value is exact."""

    def _plan(self, is_watched: bool) -> Plan:
        # Shallower searches help only if this one may be cut short.
        may_stop = self.seconds is not None or self.nodes is not None or is_watched
        return Plan(self.depth, self.nodes, leaps=self.depth is not None and not may_stop)

    def _searcher_for(self, task: Task, kind: Kind) -> type[Searcher]:
        return MinimaxSearcher


@dataclass(kw_only=True, eq=False)
class AlphaBeta(Tunables, _DepthFirst):
    """Alpha-beta with iterative deepening and move ordering.

    With a `depth`, and apart from quiescence, its value is exactly minimax's at that depth.
    Without one it is selective, as far as the game's hooks allow.
    """

    threads: int = 1
    lines: int = 1
    """How many of the best moves get an exact value and a line of their own."""
    table: bool = True
    """Whether to keep a transposition table."""
    quiescence: bool = True
    """Whether to follow the game's `noisy_moves` past the horizon."""
    aspiration: bool = True
    selective: bool | None = None
    """Whether the four techniques below may be used. By default: unless there is a `depth`."""
    null_move: bool = True
    reductions: bool = True
    futility: bool = True
    extensions: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.threads = options.whole("threads", self.threads, most=options.MAX_THREADS)
        self.lines = options.whole("lines", self.lines, most=hooks.MAX_MOVES)
        for name in _SWITCHES:
            setattr(self, name, options.switch(name, getattr(self, name)))
        if self.selective is not None:
            self.selective = options.switch("selective", self.selective)
        _alphabeta_config(self)

    def _plan(self, is_watched: bool) -> Plan:
        is_selective = self.depth is None if self.selective is None else self.selective
        techniques = self.null_move, self.reductions, self.futility, self.extensions
        return Plan(
            self.depth,
            self.nodes,
            config=_alphabeta_config(self),
            quiescence=self.quiescence,
            strict_depth=self.depth is not None and not is_selective,
            threads=self.threads,
            lines=self.lines,
            table=self.table,
            aspiration=self.aspiration,
            techniques=techniques if is_selective else (),
        )


@dataclass(kw_only=True, eq=False)
class _AnyPlayers(_DepthFirst):
    chance_samples: int | None = None
    """Where a chance node has more outcomes than this, only a sample of them is searched."""

    _SCOPE = ANY_GAME

    def __post_init__(self) -> None:
        super().__post_init__()
        self.chance_samples = options.samples(self.chance_samples)

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        return probing.by_kind(
            task, lambda kind: self._run(task, kind, on_progress), probing.first_guess
        )

    def _plan_with(self, **more: Any) -> Plan:
        sampling: dict[str, Any] = {"samples": self.chance_samples, "seed": self.seed}
        return Plan(self.depth, self.nodes, strict_depth=self.depth is not None, **sampling, **more)


@dataclass(kw_only=True, eq=False)
class _Pruning(CommonTunables, _AnyPlayers):
    quiescence: bool = True
    """Whether to follow the game's `noisy_moves` past the horizon."""
    star: int = 2
    """How to prune at chance nodes, where values have bounds: 0 not at all, 1 Star1, 2 Star2."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.quiescence = options.switch("quiescence", self.quiescence)
        self.star = options.whole("star", self.star, least=0, most=2)
        _common_config(self)

    def _plan(self, is_watched: bool) -> Plan:
        config = _common_config(self)
        return self._plan_with(quiescence=self.quiescence, star=self.star, config=config)

    def _searcher_for(self, task: Task, kind: Kind) -> type[Searcher] | None:
        return None if kind.is_duel else ExpectimaxSearcher


@dataclass(kw_only=True, eq=False)
class Expectimax(_Pruning):
    """Alpha-beta that averages over chance, for one player or two.

    With a `depth`, and apart from quiescence and sampling, its value is exactly expectiminimax's.
    """

    _SCOPE = Scope(players=range(1, 3), chance=True)

    def _run(self, task: Task, kind: Kind, on_progress: Progress | None) -> Result:
        if kind.players == 2 and not kind.is_rivalry:
            raise SumVaries(task.game, kind.endings)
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

    def _plan(self, is_watched: bool) -> Plan:
        return super()._plan(is_watched)._replace(best_reply=True)


@dataclass(kw_only=True, eq=False)
class MaxN(_AnyPlayers):
    """Each player takes what is best for themselves, and of equal moves the first."""

    def _plan(self, is_watched: bool) -> Plan:
        return self._plan_with(first_of_ties=True)

    def _searcher_for(self, task: Task, kind: Kind) -> type[Searcher]:
        return MaxNSearcher
