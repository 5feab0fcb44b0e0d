"""UCT on this machine: one tree for all threads, or one for each, merged at the root."""

from typing import Any

from outplay.bots.mcts.sampler import Sampler
from outplay.bots.mcts.search_tree import SearchTree, Shape
from outplay.bots.mcts.tallies import Count
from outplay.bots.mcts.tree_reader import TreeReader
from outplay.bots.options import MAX_COUNT
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine.mcts.config import Config, Tunables
from outplay.native.random import first_state
from outplay.runtime.deadline import TICK_SECONDS, Tick

EXPLORATION = 0.9
TUNED_EXPLORATION = 1.0
RAVE_EXPLORATION = 0.1
RAVE_AND_PRIORS_EXPLORATION = 0.02
"""Priors and RAVE already say which moves deserve a look."""
EXPAND_AFTER = 1
INFORMED_EXPAND_AFTER = 4
"""With priors or RAVE a family is dear to make, and most of it is never visited."""


class Forest(Sampler):
    def __init__(self, task: Task, budget: float) -> None:
        self._budget = budget
        self._layout: tuple[int, Shape] | None = None
        self._trees: list[SearchTree] = []

    def close(self) -> None:
        while self._trees:
            self._trees.pop().close()

    def start(
        self,
        task: Task,
        moves: list[Any],
        seed: int | None,
        threads: int = 1,
        exploration: float | None = None,
        expand_after: int | None = None,
        *,
        selection: str = "ucb1",
        rave: bool = True,
        priors: bool = True,
        shared_tree: bool = True,
        evaluate: bool = False,
        **numbers: Any,
    ) -> None:
        """The options are those of the bot `UCT`."""
        self._task, self._moves = task, moves
        threads = threads if task.is_compiled else 1  # Python runs one thread at a time
        count = 1 if shared_tree else threads
        shape = Shape(
            threads=threads // count,
            rave=rave and hooks.defines(task.game, "outplay_move_index"),
            priors=priors and hooks.defines(task.game, "outplay_prior"),
            is_tuned=selection == "tuned",
            evaluates=evaluate and hooks.defines(task.game, "evaluate"),
        )
        if self._layout != (count, shape):
            self.close()
            self._layout = count, shape
            self._trees = [SearchTree(task, self._budget / count, shape) for _ in range(count)]
        for tree in self._trees:
            tree.start(task, moves)
        self._readers = [TreeReader(tree, task) for tree in self._trees]
        self._jobs = [job for tree in self._trees for job in tree.jobs]
        if expand_after is None:
            expand_after = INFORMED_EXPAND_AFTER if shape.rave or shape.priors else EXPAND_AFTER
        exploration = _suited(shape) if exploration is None else exploration
        config = Config(
            **vars(Tunables(exploration=exploration, expand_after=expand_after, **numbers))
        )
        for stream, (_, search) in enumerate(self._jobs):
            for part in (search, search.selection, search.expansion, search.evaluator):
                part.config = config
            search.warm_up_games = config.warm_up_games if shape.priors or shape.evaluates else 0
            search.rules.random_state = first_state(seed, stream)

    @property
    def simulations(self) -> int:
        return sum(search.simulations for _, search in self._jobs)

    def _is_finished(self, simulations: int) -> bool:
        is_proven = any(tree.root.is_proven for tree in self._trees)
        return is_proven or self.simulations >= simulations or self._task.watch.is_up()

    def grow(self, simulations: int | None, report: Tick | None) -> None:
        """With `report`, pause after a number of simulations, so that the result stays the same."""
        watch, total = self._task.watch, simulations or MAX_COUNT
        batch = len(self._jobs) if report else total
        while not self._is_finished(total):
            started = watch.elapsed
            self._simulate_until(min(self.simulations + batch, total))
            if report:
                report()
                batch *= 4 if watch.elapsed - started < TICK_SECONDS / 4 else 1

    def _simulate_until(self, goal: int) -> None:
        while not self._is_finished(goal):
            for tree in self._trees:
                tree.plant(self._task)
                tree.make_room(self._task)
            if self._task.watch.is_up():
                return
            remaining = goal - self.simulations
            for place, (_, search) in enumerate(self._jobs):
                search.simulation_limit = search.simulations + (remaining + place) // len(
                    self._jobs
                )
            self._task.run(self._jobs)
            for tree in self._trees:
                tree.check_payoffs()
                tree.check_proofs(self._task)

    def count(self) -> Count:
        return Count.merged([reader.count() for reader in self._readers])

    def line_from(self, place: int) -> list[Any]:
        readers = self._readers
        if len(readers) > 1:
            readers = sorted(readers, key=lambda reader: reader.count().exact_value is None)
        return readers[0].line_from(place)


def _suited(shape: Shape) -> float:
    if shape.rave:
        return RAVE_AND_PRIORS_EXPLORATION if shape.priors else RAVE_EXPLORATION
    return TUNED_EXPLORATION if shape.is_tuned else EXPLORATION
