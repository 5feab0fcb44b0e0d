"""Elo ratings, and their 95% intervals, from rounds of games.

Ratings are the maximum-likelihood fit of Bradley and Terry's (1952) model. Two games with one
opening are not independent, so the error is a sandwich estimate, from how whole rounds vary.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

ELO_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.959964
PRIOR_SPREAD = 1.0
"""A little variance is assumed before any is seen, or a few equal rounds would seem certain."""
_MAX_STEPS = 200


def expected_score(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))


@dataclass
class Meetings:
    """All that two bots have done against each other, for the first of them."""

    rounds: Counter[tuple[int, float]] = field(default_factory=Counter)
    """How many rounds had each (number of games, points)."""
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    def add(self, points: float, so_far: tuple[int, float] = (0, 0.0)) -> tuple[int, float]:
        """Count a game, in a round that stood at `so_far`. Returns how the round stands now."""
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0
        if so_far[0]:
            self.rounds[so_far] -= 1
        now = so_far[0] + 1, so_far[1] + points
        self.rounds[now] += 1
        return now

    def absorb(self, other: "Meetings") -> None:
        self.rounds += other.rounds
        self.wins += other.wins
        self.draws += other.draws
        self.losses += other.losses

    def dispersion(self) -> float:
        """The variance of the score, over that of as many independent games with no draws."""
        count, score = self.rounds.total(), self.points / self.games
        squares = sum(
            n * (points - games * score) ** 2 for (games, points), n in self.rounds.items()
        )
        smoothed = (self.points + 0.5) / (self.games + 1)
        binomial = (self.games + 1) * smoothed * (1 - smoothed)
        return (squares * count / max(count - 1, 1) + PRIOR_SPREAD) / (binomial + PRIOR_SPREAD)


def rate(bots: int, meetings: Mapping[tuple[int, int], Meetings]) -> list[tuple[float, float]]:
    """Each bot's Elo, with their mean at zero, and the half-width of its interval.

    Each pairing gets one imaginary draw, which keeps a score of 100% finite.
    """
    played = {pair: each for pair, each in meetings.items() if each.games}
    design = np.zeros((len(played), bots))
    for row, (first, second) in enumerate(played):
        design[row, first], design[row, second] = 1, -1
    games = np.array([each.games + 1 for each in played.values()], dtype=float)
    points = np.array([each.points + 0.5 for each in played.values()], dtype=float)

    def weighted(weights: Any) -> Any:
        return design.T @ (design * weights[:, None])

    logits = np.zeros(bots)
    for _ in range(_MAX_STEPS):
        expected = 1 / (1 + np.exp(-design @ logits))
        information = games * expected * (1 - expected)
        inverse = np.linalg.pinv(weighted(information), rcond=1e-12, hermitian=True)
        step = inverse @ design.T @ (points - games * expected)
        size = np.abs(step).max()
        if size < 1e-9:
            break
        logits += step / max(size, 1)  # Newton's method may overshoot from far away
    dispersions = np.array([each.dispersion() for each in played.values()], dtype=float)
    variances = np.diag(inverse @ weighted(information * dispersions) @ inverse)
    errors = np.where(np.abs(design).any(axis=0), Z_95 * np.sqrt(np.abs(variances)), math.inf)
    return [
        (round(float(logit * ELO_PER_LOGIT), 6) + 0.0, round(float(error * ELO_PER_LOGIT), 6))
        for logit, error in zip(logits, errors, strict=True)
    ]


def shared_luck(bots_a_game: int) -> float:
    """How much wider an interval is when each game gives several of a bot's comparisons at once.

    Among `n` equals, a bot's place varies by `(n * n - 1) / 12`, and the sum of `n - 1` separate
    games by `(n - 1) / 4`.
    """
    return math.sqrt((max(bots_a_game, 2) + 1) / 3)


def difference(meetings: Meetings) -> tuple[float, float]:
    """The first bot's lead in Elo from these games alone, and the half-width of its interval."""
    (elo, error), _ = rate(2, {(0, 1): meetings})
    return 2 * elo, 2 * error
