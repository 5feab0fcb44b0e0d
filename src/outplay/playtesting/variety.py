"""Makes a bot that would play one game over and over choose at random among its best moves."""

import dataclasses
import random
from typing import Any

from outplay.analysis.judging import Judge, Verdict, has_value, value_in
from outplay.analysis.scale import Scale, Value
from outplay.bots.bot import Bot
from outplay.contract import hooks
from outplay.contract.repetition import History
from outplay.game import Game
from outplay.result import Candidate, Result

TOLERANCE = 0.025
"""How much worse a move may look, as a share of the way from a won game to a lost one."""
MOST_TRIED = 8


class Varied:
    """Random openings would vary the games too, but would hide what the first move is worth."""

    def __init__(self, bot: Bot, scale: Scale) -> None:
        self._bot, self._scale = bot, scale
        self._rng = random.Random()  # the referee seeds it for each game

    @property
    def seconds(self) -> float | None:
        return self._bot.seconds

    @seconds.setter
    def seconds(self, seconds: float | None) -> None:
        self._bot.seconds = seconds

    def search(self, game: Game, history: History | None = None, **_: Any) -> Result:
        judge = Judge(self._bot, self._scale, history)
        best = judge.search(game)
        if not has_value(best):
            return best
        value = value_in(best, game, self._scale)
        rivals = [each for each in best.candidates if self._may_match(each, value)]
        rivals.sort(key=lambda each: str(game.format_move(each.move)))
        for rival in self._rng.sample(rivals, min(len(rivals), MOST_TRIED)):
            if rival.move is best.move:
                break
            asked = Verdict(1, hooks.turn_of(game), str(game.format_move(rival.move)))
            verdict = judge.judged(asked, game, rival.move, game.after(rival.move))
            if verdict.value and not verdict.mark and self._is_near(verdict.value, value):
                return dataclasses.replace(best, move=rival.move, line=(rival.move,))
        return best

    def _may_match(self, rival: Candidate, best: Value) -> bool:
        return rival.bound == "at_least" or self._is_near(Value(rival.value, best.kind), best)

    def _is_near(self, value: Value, best: Value) -> bool:
        if self._scale.outcome(best) == 1 and value.number < best.number:
            return False  # a sure win is not traded for a hope
        return self._scale.unclipped(value) >= self._scale.unclipped(best) - 2 * TOLERANCE
