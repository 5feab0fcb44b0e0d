"""The bot that does not think."""

import random
from dataclasses import dataclass, replace

from outplay.bots.bot import Bot, Progress
from outplay.bots.task import Task
from outplay.contract import chance, hooks
from outplay.result import Result, unreached


@dataclass(kw_only=True, eq=False)
class Random(Bot):
    """Plays any legal move, each as likely as the others. At a chance node it rolls the dice."""

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        # The position is part of the seed, or one seed would pick the same place in every list.
        seed = None if self.seed is None else f"{self.seed} {task.fingerprint}"
        rng = random.Random(seed)
        moves = task.moves
        if task.turn == hooks.CHANCE:
            moves = hooks.legal_moves(task.truth) if task.secrets else moves
            move = chance.outcome_at(task.truth, moves, rng.random())
        else:
            move = rng.choice(moves)
        unknown = tuple(map(unreached, moves))
        if not task.is_open and task.turn != hooks.CHANCE:
            unknown = tuple(replace(each, probability=1 / len(moves)) for each in unknown)
        return Result(
            move=move, value=0.0, line=(move,), candidates=unknown, seconds=task.deadline.elapsed
        )
