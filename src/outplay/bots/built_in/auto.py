"""The bot that picks an algorithm to suit the game, and `best_move`, which calls it."""

import dataclasses
from typing import Any

from outplay.bots import options, probing
from outplay.bots.bot import Bot, Progress
from outplay.bots.mcts.forest import Forest
from outplay.bots.mcts.information_sets import InformationSets
from outplay.bots.network_options import NetworkOptions
from outplay.bots.scope import EndlessChance
from outplay.bots.searchers.choice import tree_search
from outplay.bots.searchers.plan import USUAL_SAMPLES, Plan
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.errors import UnsupportedGameError
from outplay.game import Game
from outplay.result import Result
from outplay.runtime.deadline import Abandoned
from outplay.text import construct

SOLVER_SHARE = 0.35
"""Of the time, in a game with no `evaluate`: what a tree search gets to find a proof before UCT."""
INFORMED_SOLVER_SHARE = 0.03
"""With priors or a network, UCT is well informed, and it proves what is near by itself."""
FORCED_MOVE_SHARE = 0.05


@dataclasses.dataclass(kw_only=True, eq=False)
class Auto(NetworkOptions, Bot):
    """A tree search for a game with `evaluate`. For any other: a proof if one is near, else UCT.

    The tree search is alpha-beta, expectimax or max-n, whichever suits the game.
    A limit that only one algorithm has, such as `simulations` alone, chooses that algorithm.
    With a network, it is the search that training has found to do best.
    A game with secrets, or with moves that are made at once, gets ISMCTS.
    """

    depth: int | None = None
    nodes: int | None = None
    simulations: int | None = None
    threads: int = 1
    chance_samples: int | None = None

    _LIMITS = ("depth", "nodes", "simulations")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.threads = options.whole("threads", self.threads, most=options.MAX_THREADS)
        self.chance_samples = options.samples(self.chance_samples)

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        if len(hooks.legal_moves(task.game, task.player)) == 1 and self._has_only_the_clock():
            task.deadline.limit *= FORCED_MOVE_SHARE
        if not task.is_open:
            return self._determinize(task, on_progress)
        if self.simulations is not None and not self._limits_tree:
            return task.carry_out(lambda: self._sample(task, task.moves, on_progress))
        first_guess = probing.probe if self._can_sample else probing.first_guess
        return probing.by_kind(
            task, lambda kind: self._choose(task, kind, on_progress), first_guess
        )

    def _determinize(self, task: Task, on_progress: Progress | None) -> Result:
        """A simulation adds a node, so that limit serves too. A depth means nothing here."""
        limit = min(filter(None, (self.simulations, self.nodes)), default=None)
        if limit is None and self.depth is not None and self.seconds is None:
            raise UnsupportedGameError(
                f"{type(task.game).__name__} is searched by ISMCTS, which has no depth. "
                "Give seconds or simulations."
            )
        search = InformationSets(task, self._budget(), self.seed, self.threads)
        return search.run(lambda: limit, on_progress)

    def _has_only_the_clock(self) -> bool:
        return self.simulations is None and not self._limits_tree

    @property
    def _limits_tree(self) -> bool:
        return self.depth is not None or self.nodes is not None

    @property
    def _can_sample(self) -> bool:
        return self.simulations is not None or not self._limits_tree

    def _choose(self, task: Task, kind: probing.Kind, on_progress: Progress | None) -> Result:
        try:
            return self._prove_or_sample(task, kind, on_progress)
        except EndlessChance:
            if not self._can_sample and self.seconds is None:
                raise
        return self._sample(task, task.moves, on_progress)

    def _prove_or_sample(
        self, task: Task, kind: probing.Kind, on_progress: Progress | None
    ) -> Result:
        only_proves = self._can_sample and not task.has_estimates
        is_exact = only_proves or self.depth is not None
        plan = Plan(
            depth=self.depth,
            nodes=self.nodes,
            threads=self.threads,
            quiescence=not only_proves,
            strict_depth=self.depth is not None,
            prunes_root=not only_proves,
            samples=self.chance_samples or (None if is_exact else USUAL_SAMPLES),
            seed=self.seed,
            uses_network=not only_proves,
        )
        with tree_search(self, task, kind, plan, self._memory_share(task)) as searcher:
            is_informed = task.network or hooks.defines(task.game, "outplay_prior")
            share = INFORMED_SOLVER_SHARE if is_informed else SOLVER_SHARE
            with task.deadline.until(task.deadline.limit * (share if only_proves else 1)):
                found = searcher.run(on_progress)
            if only_proves and searcher.outcome:
                found = searcher.run(on_progress)
            safe = searcher.safe_moves()
            is_final = not only_proves or searcher.is_settled or searcher.outcome > 0
        if is_final or not safe or found.proven or task.deadline.is_up():
            return found
        try:
            return _combined(found, self._sample(task, safe, on_progress))
        except Abandoned:
            return found

    def _memory_share(self, task: Task) -> float:
        """A table that is kept, or is still being given back, lies beside the tree."""
        return 1 if task.has_estimates else SOLVER_SHARE

    def _sample(self, task: Task, moves: list[Any], on_progress: Progress | None) -> Result:
        with self._searcher(task, Forest, 1 - SOLVER_SHARE) as forest:
            forest.start(task, moves, self.seed, self.threads)
            return forest.grow(self.simulations, on_progress)


def _combined(searched: Result, sampled: Result) -> Result:
    """UCT's result, with the tree search's verdict on the moves that it found to lose."""
    if not sampled.simulations:
        return searched
    by_move = {id(candidate.move): candidate for candidate in sampled.candidates}
    candidates = tuple(
        by_move.get(id(candidate.move)) or dataclasses.replace(candidate, visits=0)
        for candidate in searched.candidates
    )
    return dataclasses.replace(sampled, candidates=candidates, nodes=searched.nodes + sampled.nodes)


def best_move(game: Game, seconds: float | None = None, **settings: Any) -> Any:
    """The move that the `auto` bot plays, after one second unless a limit is given.

    It takes that bot's options, and the arguments of its `search`.
    """
    arguments = "stop", "on_progress", "root_moves", "clock", "history", "player"
    passed_on = {name: settings.pop(name, None) for name in arguments}
    bot = construct(Auto, "best_move", {"seconds": seconds, **settings})
    return bot.search(game, **passed_on).move
