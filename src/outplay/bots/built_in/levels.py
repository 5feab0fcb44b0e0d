"""Difficulty for any game: one number sets how far a bot looks and how carefully it chooses."""

import dataclasses
import math
from typing import Any, NamedTuple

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
from outplay.engine.core.skill import Skill
from outplay.native.memory import small_array
from outplay.native.rules import MAX_PLY
from outplay.result import Result, unreached
from outplay.runtime.deadline import Abandoned

STRENGTHS = {"easy": 0.1, "medium": 0.4, "hard": 0.7, "expert": 1.0}

SHALLOWEST = 1.4
DEPTH_GROWTH = 1.4
SLACK_DECAY = 1.5
SIMULATIONS_A_MOVE = 3
TABLE_SHARE = 0.5
PYTHON_GROWTH = 0.3
"""Rules that run as Python are far slower, so beyond a point their work grows by this power."""


class _Work(NamedTuple):
    """An amount that grows by a constant factor for each step in strength."""

    least: int
    most: int
    cheap: int
    """What even Python does in a moment."""

    def at(self, strength: float, is_compiled: bool) -> int:
        work: float = self.least * (self.most / self.least) ** strength
        if work > self.cheap and not is_compiled:
            work = self.cheap * (work / self.cheap) ** PYTHON_GROWTH
        return round(work)


NODES = _Work(least=300, most=200_000, cheap=1_000)
SIMULATIONS = _Work(least=20, most=25_000, cheap=150)


@dataclasses.dataclass(kw_only=True, eq=False)
class Level(NetworkOptions, Bot):
    """A bot whose `strength` runs from 0 to 1. Its work is counted, never timed.

    A weaker one looks less far, and is less particular among the moves that look good. At any
    strength it takes a win that it sees, and avoids a loss that it sees.
    """

    strength: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        self.strength = options.amount("strength", self.strength, most=1)

    def _time_limit(self) -> float | None:
        return self.seconds

    def skill(self, random_state: int) -> Skill:
        weakness = 1 - self.strength
        depth = SHALLOWEST / weakness**DEPTH_GROWTH if weakness else math.inf
        return Skill(True, min(depth, MAX_PLY), weakness**SLACK_DECAY, random_state)

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        if not task.is_open:
            search = InformationSets(task, self._budget(), self.seed, slack=self.skill(0).slack)
            return search.run(lambda: self._simulations(task, task.moves), on_progress)
        in_order = task.moves

        def tidy(result: Result) -> Result:
            by_move = {id(each.move): each for each in result.candidates}
            found = (by_move.get(id(m)) or unreached(m) for m in in_order)
            return dataclasses.replace(result, candidates=tuple(found))

        report = None if on_progress is None else lambda result: on_progress(tidy(result))

        def work(kind: probing.Kind) -> Result:
            skill = self.skill(probing.state_for(task, kind, self.seed))
            places = small_array(int, range(len(in_order)))
            skill.shuffle(places, len(in_order))
            task.moves = [in_order[place] for place in places]
            return self._choose(task, kind, skill, report)

        return tidy(probing.by_kind(task, work))

    def _choose(
        self, task: Task, kind: probing.Kind, skill: Skill, report: Progress | None
    ) -> Result:
        if task.turn == hooks.CHANCE:  # there is nothing to choose, only a value to give
            return self._sample(task, task.moves, skill, report)
        has_estimates, depth = task.has_estimates, skill.depth()
        plan = Plan(
            depth=depth if len(task.moves) > 1 else 1,
            nodes=NODES.at(self.strength, task.is_compiled),
            quiescence=has_estimates,
            prunes_root=has_estimates and not skill.slack,
            samples=USUAL_SAMPLES,
            seed=self.seed,
            skill=skill,
            uses_network=has_estimates,
        )
        try:
            with tree_search(self, task, kind, plan, TABLE_SHARE) as searcher:
                seen = searcher.run(report)
                safe = [] if searcher.outcome else searcher.safe_moves()
        except EndlessChance:
            return self._sample(task, task.moves, skill, report)
        if has_estimates or len(safe) <= 1 or task.deadline.is_up():
            return seen
        try:
            sampled = self._sample(task, safe, skill, report)
        except Abandoned:
            return seen
        return dataclasses.replace(
            sampled,
            candidates=(*seen.candidates, *sampled.candidates),
            nodes=seen.nodes + sampled.nodes,
        )

    def _sample(
        self, task: Task, moves: list[Any], skill: Skill, report: Progress | None
    ) -> Result:
        with self._searcher(task, Forest, 1 - TABLE_SHARE) as forest:
            forest.start(task, moves, skill.random_state, slack=skill.slack)
            return forest.grow(self._simulations(task, moves), report)

    def _simulations(self, task: Task, moves: list[Any]) -> int:
        return max(SIMULATIONS.at(self.strength, task.is_compiled), SIMULATIONS_A_MOVE * len(moves))
