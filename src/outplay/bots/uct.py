"""The bot that searches by random playouts."""

import functools
from dataclasses import dataclass

from outplay.bots import options
from outplay.bots.bot import Bot, Progress, reporter
from outplay.bots.forest import Forest
from outplay.bots.scope import ANY_GAME
from outplay.bots.tallies import FINAL_MOVES
from outplay.bots.task import Task
from outplay.result import Result

EXPLORATION = None
EXPAND_AFTER = None
SELECTIONS = ("ucb1", "tuned")


@dataclass(kw_only=True, eq=False)
class UCT(Bot):
    """Monte Carlo tree search. It takes any game: it needs no `evaluate` and no constant sum."""

    simulations: int | None = None
    threads: int = 1
    """Rules that run as Python use one."""
    shared_tree: bool = True
    """Whether the threads grow one tree, or one each."""
    exploration: float | None = None
    """The `c` in `mean + c * sqrt(ln N / n)`, for payoffs from 0 to 1. None suits the game."""
    selection: str = "ucb1"
    """Or "tuned", for UCB1-tuned, which explores a move less if its results vary little."""
    expand_after: int | None = None
    """The simulations after which a node gets children. None suits the game."""
    final_move: str = "visits"
    """Most "visits", best "mean", "both" agreeing, or best lower confidence bound, "lcb"."""
    rave: bool = True
    """Whether to use a game's `outplay_move_index`."""
    priors: bool = True
    """Whether to use a game's `outplay_prior`."""

    _LIMITS = ("simulations",)
    _SCOPE = ANY_GAME

    def __post_init__(self) -> None:
        super().__post_init__()
        self.threads = options.whole("threads", self.threads, most=options.MAX_THREADS)
        if self.exploration is not None:
            self.exploration = options.amount("exploration", self.exploration, most=1e6)
        if self.expand_after is not None:
            self.expand_after = options.whole("expand_after", self.expand_after, least=0)
        options.one_of("selection", self.selection, SELECTIONS)
        options.one_of("final_move", self.final_move, FINAL_MOVES)
        for name in ("shared_tree", "rave", "priors"):
            setattr(self, name, options.switch(name, getattr(self, name)))

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        def work() -> Result:
            with self._searcher(task, Forest) as forest:
                forest.start(
                    *(task, task.moves, self.seed, self.threads),
                    *(self.exploration, self.expand_after),
                    selection=self.selection,
                    rave=self.rave,
                    priors=self.priors,
                    shared_tree=self.shared_tree,
                )
                result = functools.partial(forest.result, self.final_move)
                grow = forest.grow_to_agreement if self.final_move == "both" else forest.grow
                grow(self.simulations, reporter(on_progress, result))
                return result()

        return task.carry_out(work)
