"""The bot that does not think."""

import random
from dataclasses import dataclass

from outplay.bots.bot import Bot, Progress
from outplay.bots.task import Task
from outplay.contract import chance, fingerprints, hooks
from outplay.result import Result, unreached


@dataclass(kw_only=True, eq=False)
class Random(Bot):
    """Plays any legal move, each as likely as the others. At a chance node it rolls the dice."""

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        # The position is part of the seed, or one seed would pick the same place in every list.
        seed = None if self.seed is None else f"{self.seed} {fingerprints.as_seed(task.game)}"
        rng = random.Random(seed)
        if task.turn == hooks.CHANCE:
            move = chance.outcome_at(task.game, task.moves, rng.random())
        else:
            move = rng.choice(task.moves)
        unknown = tuple(map(unreached, task.moves))
        return Result(
            move=move, value=0.0, line=(move,), candidates=unknown, seconds=task.deadline.elapsed
        )
