"""Difficulty for any game: one number sets how far a bot looks and how carefully it chooses."""

import dataclasses
import math
import random
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from outplay.bots import options, probing
from outplay.bots.bot import Bot, Progress
from outplay.bots.general.choosing import USUAL_SAMPLES, tree_search
from outplay.bots.general.deepening import EndlessChance
from outplay.bots.general.plan import Plan
from outplay.bots.mcts.forest import Forest
from outplay.bots.scope import ANY_GAME
from outplay.bots.task import Task
from outplay.contract import fingerprints, hooks
from outplay.native.rules import MAX_PLY
from outplay.result import Candidate, Result, unreached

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
class Level(Bot):
    """A bot whose `strength` runs from 0 to 1. Its work is counted, never timed.

    A weaker one looks less far, and is less particular among the moves that look good. At any
    strength it takes a win that it sees, and avoids a loss that it sees.
    """

    strength: float = 0.5

    _SCOPE = ANY_GAME

    def __post_init__(self) -> None:
        super().__post_init__()
        self.strength = options.amount("strength", self.strength, most=1)

    def _time_limit(self) -> float | None:
        return self.seconds

    @property
    def _slack(self) -> float:
        return float((1 - self.strength) ** SLACK_DECAY)

    def _depth(self, rng: random.Random) -> int:
        """Between two whole depths it is sometimes the one and sometimes the other."""
        if self.strength == 1:
            return MAX_PLY
        depth = SHALLOWEST / (1 - self.strength) ** DEPTH_GROWTH
        return min(int(depth + rng.random()), MAX_PLY)

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        # The position is part of the seed, or one seed would err alike on every move.
        place = fingerprints.as_seed(task.game)
        seed = random.SystemRandom().getrandbits(64) if self.seed is None else self.seed
        in_order = task.moves
        # Of equal moves a search takes the first, which would make every game the same.
        task.moves = random.Random(f"{seed} {place} order").sample(in_order, len(in_order))

        def tidy(result: Result) -> Result:
            by_move = {id(each.move): each for each in result.candidates}
            found = (by_move.get(id(m)) or unreached(m) for m in in_order)
            return dataclasses.replace(result, candidates=tuple(found))

        report = None if on_progress is None else lambda result: on_progress(tidy(result))

        def work(kind: probing.Kind) -> Result:
            return self._choose(task, kind, random.Random(f"{seed} {place}"), report)

        return tidy(probing.by_kind(task, work))

    def _choose(
        self, task: Task, kind: probing.Kind, rng: random.Random, report: Progress | None
    ) -> Result:
        if task.turn == hooks.CHANCE:  # there is nothing to choose, only a value to give
            return self._sample(task, task.moves, rng, report)
        has_estimates = hooks.defines(task.game, "evaluate")
        try:
            seen, safe = self._look_ahead(task, kind, self._depth(rng), has_estimates, report)
        except EndlessChance:
            return self._sample(task, task.moves, rng, report)
        if len(safe) <= 1 or task.watch.is_up():
            return seen
        if not has_estimates:
            sampled = self._sample(task, safe, rng, report)
            return dataclasses.replace(
                sampled,
                candidates=(*seen.candidates, *sampled.candidates),
                nodes=seen.nodes + sampled.nodes,
            )
        kept = {id(move) for move in safe}
        judged = [c for c in seen.candidates if id(c.move) in kept and c.bound == "exact"]
        return self._settle_for(seen, judged, [each.value for each in judged], rng)

    def _look_ahead(
        self,
        task: Task,
        kind: probing.Kind,
        depth: int,
        has_estimates: bool,
        report: Progress | None,
    ) -> tuple[Result, list[Any]]:
        """The deepest search that the work allows, and the moves that are still worth a thought."""
        nodes = NODES.at(self.strength, task.is_compiled)
        prunes_root = has_estimates and not self._slack
        plan = Plan(
            quiescence=has_estimates,
            prunes_root=prunes_root,
            samples=USUAL_SAMPLES,
            seed=self.seed,
            trusts_seen_payoffs=bool(self._slack),
        )
        with tree_search(self, task, kind, plan, TABLE_SHARE) as searcher:
            searcher.deepen(1, None, report)  # however many moves there are, each gets a look
            if prunes_root and len(task.moves) > 1:
                searcher.deepen(depth, nodes, report)
            seen, safe, outcome = searcher.result(), searcher.safe_moves(), searcher.latest.outcome
            # Only a finished iteration has values that can be compared with one another.
            while not prunes_root and seen.depth < depth and len(task.moves) > 1:
                searcher.deepen(seen.depth + 1, nodes, report)
                deeper = searcher.result()
                if deeper.depth == seen.depth:
                    seen = dataclasses.replace(seen, nodes=deeper.nodes, seconds=deeper.seconds)
                    break
                seen, safe, outcome = deeper, searcher.safe_moves(), searcher.latest.outcome
        return seen, [] if outcome else safe

    def _sample(
        self, task: Task, moves: list[Any], rng: random.Random, report: Progress | None
    ) -> Result:
        budget = SIMULATIONS.at(self.strength, task.is_compiled)
        with self._searcher(task, Forest, 1 - TABLE_SHARE) as forest:
            forest.start(task, moves, rng.getrandbits(63), slack=self._slack)
            return forest.grow(max(budget, SIMULATIONS_A_MOVE * len(moves)), report)

    def _settle_for(
        self, best: Result, among: list[Candidate], merits: Sequence[float], rng: random.Random
    ) -> Result:
        if not among or not self._slack:
            return best
        chosen = among[near_best(merits, self._slack, rng)]
        if chosen.move is best.move:
            return best
        is_proven = best.proven and chosen.value == best.value
        return dataclasses.replace(
            best, move=chosen.move, value=chosen.value, line=(chosen.move,), proven=is_proven
        )


def near_best(merits: Sequence[float], slack: float, rng: random.Random) -> int:
    """The index of the highest merit, after each has been misjudged a little.

    The error is at most `slack` times the gap between the best move and a middling one, so it
    suits any scale. With a slack of 1 or less, no move from the worse half is ever taken.
    """
    top = max(merits)
    finite = [merit for merit in merits if math.isfinite(merit)]
    gap = top - statistics.median_high(finite) if math.isfinite(top) else 0.0
    return max(range(len(merits)), key=lambda at: merits[at] + slack * gap * rng.random())
