"""Puts values of any size on one scale, from -1 for a lost game to 1 for a won one."""

import math
import random
import statistics
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import hooks
from outplay.contract.hidden.declaration import is_open

SURVEY_GAMES = 24
SURVEY_PLIES = 2000
LONGEST_GAME = 400
ESTIMATES_A_GAME = 120


class Value(NamedTuple):
    number: float
    kind: Literal["proven", "estimate", "mean"]
    """A payoff that is certain, a number in `evaluate`'s units, or a payoff to be expected."""


@dataclass(frozen=True)
class Scale:
    lowest: float
    highest: float
    """Of the payoffs."""
    total: float | None
    """What the payoffs add up to, in a game for two where that is always the same."""
    has_chance: bool
    level: float = 0.0
    """What `evaluate` gives when nobody leads."""
    spread: float | None = None
    """How far from level it usually is in random play. None without `evaluate`."""

    @property
    def is_duel(self) -> bool:
        """Only then do wins outrank estimates. Elsewhere the two share one scale."""
        return self.total is not None and not self.has_chance

    def standing(self, value: Value) -> float:
        return min(max(self.unclipped(value), -1), 1)

    def unclipped(self, value: Value) -> float:
        """Good players may score more than any did in the random games that set the scale."""
        if self.spread is not None:
            fits_payoffs = self.lowest <= self.level - self.spread
            fits_payoffs &= self.level + self.spread <= self.highest
            if value.kind == "estimate" and (self.is_duel or not fits_payoffs):
                return math.tanh((value.number - self.level) / self.spread)
            if value.kind == "proven" and self.is_duel:
                return self.outcome(value) or 0.0
        share = (value.number - self.lowest) / (self.highest - self.lowest)
        return 2 * share - 1

    def outcome(self, value: Value) -> int | None:
        """1, 0 or -1 for a win, a draw or a loss that is certain."""
        if self.total is None or self.has_chance or value.kind != "proven":
            return None
        return (2 * value.number > self.total) - (2 * value.number < self.total)

    def for_opponent(self, value: Value) -> Value | None:
        if self.total is None:
            return None
        total = 2 * self.level if value.kind == "estimate" and self.is_duel else self.total
        return Value(total - value.number, value.kind)


def scale_of(start: Any, end: Any) -> Scale:
    """From seeded random games, and from the end of the real one."""
    survey = _Survey()
    survey.play(end, plies=0)
    for _ in range(SURVEY_GAMES):
        if survey.plies < SURVEY_PLIES:
            survey.play(start, LONGEST_GAME)
    payoffs = {payoff for ending in survey.endings for payoff in ending}
    sums = [sum(ending) for ending in survey.endings]
    if len(payoffs) < 2:
        known = payoff_range(start)
        middle = min(payoffs, default=0.0)
        is_wide = known is not None and known.lowest < known.highest
        payoffs = {*known[:2]} if known and is_wide else {middle - 1, middle + 1}
    total = sums[0] if sums else min(payoffs) + max(payoffs)
    is_constant = all(math.isclose(each, total, abs_tol=1e-9) for each in sums)
    level, spread = 0.0, None
    if survey.estimates:
        level = statistics.fmean(survey.estimates)
        spread = statistics.fmean(abs(each - level) for each in survey.estimates) or 1.0
    return Scale(
        min(payoffs),
        max(payoffs),
        total if start.num_players == 2 and is_constant else None,
        survey.has_chance or bool(getattr(start, "has_chance", False)) or not is_open(start),
        level,
        spread,
    )


class _Survey:
    def __init__(self) -> None:
        self.endings: list[list[float]] = []
        self.estimates: list[float] = []
        self.has_chance = False
        self.plies = 0
        self._rng = random.Random(0)

    def play(self, start: Any, plies: int) -> None:
        game = hooks.copy_of(start)
        for ply in range(plies + 1):
            if not (moves := hooks.legal_moves(game)):
                self.endings.append(hooks.payoffs_of(game))
                return
            if ply == plies:
                return
            if hooks.turn_of(game) == hooks.CHANCE:
                self.has_chance = True
            elif ply < ESTIMATES_A_GAME and hooks.defines(game, "evaluate"):
                seats = range(game.num_players)
                found = (hooks.number(game, "evaluate", game.evaluate(seat)) for seat in seats)
                self.estimates += filter(math.isfinite, found)
            game.play(self._rng.choice(moves))
            self.plies += 1
