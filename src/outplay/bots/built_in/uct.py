"""The bot that searches by random playouts."""

from dataclasses import dataclass, fields
from typing import Any

from outplay.bots import options
from outplay.bots.bot import Bot, Progress
from outplay.bots.mcts.forest import FINAL_MOVES, LEAVES, SELECTIONS, Forest
from outplay.bots.mcts.information_sets import InformationSets
from outplay.bots.mcts.subtree import prepare_for_reuse
from outplay.bots.network_options import NetworkOptions
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.contract.repetition import History
from outplay.engine.mcts.config import Tunables
from outplay.errors import InputError, UnsupportedGameError
from outplay.game import Game
from outplay.result import Result
from outplay.runtime.deadline import Stop

_SUITED = ("exploration", "expand_after")
_TREE_OPTIONS = (
    *("seed", "threads", "shared_tree", "selection", "leaf", "final_move", "rave", "priors"),
    *(number.name for number in fields(Tunables)),
)


@dataclass(kw_only=True, eq=False)
class UCT(Tunables, NetworkOptions, Bot):
    """Monte Carlo tree search. It takes any game: it needs no `evaluate` and no constant sum."""

    simulations: int | None = None
    threads: int = 1
    """Rules that run as Python use one."""
    shared_tree: bool = True
    """Whether the threads grow one tree, or one each."""
    exploration: float | None = None  # type: ignore[assignment]
    expand_after: int | None = None  # type: ignore[assignment]
    """None suits the game. The other numbers are those of `Tunables`."""
    leaf: str = "auto"
    """A "playout" to the end, or a short one and then "evaluate". "auto" suits the game."""
    selection: str = "ucb1"
    """Or "tuned", for UCB1-tuned, which explores a move less if its results vary little."""
    final_move: str = "visits"
    """Most "visits", best "mean", "both" agreeing, or best lower confidence bound, "lcb"."""
    rave: bool = True
    """Whether to use a game's `outplay_move_index`."""
    priors: bool = True
    """Whether to use a game's `outplay_prior`."""
    scheduler: Any = None
    """A Dask scheduler's address, or a client. Each of its workers then grows a tree."""

    _LIMITS = ("simulations",)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.threads = options.whole("threads", self.threads, most=options.MAX_THREADS)
        for number in fields(Tunables):
            name, value = number.name, getattr(self, number.name)
            if value is not number.default and (value is not None or name not in _SUITED):
                setattr(self, name, options.tunable(number, value))
        options.one_of("leaf", self.leaf, LEAVES)
        options.one_of("selection", self.selection, SELECTIONS)
        options.one_of("final_move", self.final_move, FINAL_MOVES)
        for name in ("shared_tree", "rave", "priors"):
            setattr(self, name, options.switch(name, getattr(self, name)))

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        if not task.is_open:
            return self._determinize(task, on_progress)
        settings = {name: getattr(self, name) for name in _TREE_OPTIONS}

        if self.leaf == "evaluate" and not hooks.defines(task.game, "evaluate"):
            game = type(task.game).__name__
            raise UnsupportedGameError(f"leaf=evaluate needs evaluate(), which {game} lacks.")

        def work() -> Result:
            with self._searcher(task, Forest) as forest:
                if self.reuse:
                    prepare_for_reuse(task)
                forest.start(task, task.moves, **settings)
                return forest.grow(self.simulations, on_progress)

        if self.scheduler is None:
            return task.carry_out(work)
        if task.wish and task.wish.is_given:
            raise InputError("UCT cannot use a network on a cluster. Give threads, not scheduler.")
        from outplay.bots.mcts.cluster import ClusterForest  # slow to load, and seldom needed

        with (
            self._searcher(task, ClusterForest) as cluster,
            cluster.started(task, self.scheduler, self.compile, settings),
        ):
            return cluster.grow(self.simulations, on_progress)

    def _ponder(self, game: Game, stop: Stop, history: History | None) -> None:
        if self.scheduler is None:  # a cluster is not ours to keep busy
            super()._ponder(game, stop, history)

    def _determinize(self, task: Task, on_progress: Progress | None) -> Result:
        if self.scheduler is not None:
            raise UnsupportedGameError(
                f"{type(task.game).__name__} is searched by ISMCTS, which runs on one machine. "
                "Use threads in place of a scheduler."
            )
        # UCT's is in ranges of the payoff, and a win or a loss deviates by half of its range.
        given = {} if self.exploration is None else {"exploration": 2 * self.exploration}
        search = InformationSets(task, self._budget(), self.seed, self.threads, self.leaf, **given)
        return search.run(lambda: self.simulations, on_progress)
