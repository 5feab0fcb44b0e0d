"""Wald's (1945) sequential probability ratio test, on the scores of pairs of games.

Nothing is assumed about draws, or about how the games of a pair hang together. Under each
hypothesis the five scores of a pair get the likeliest probabilities that have the right mean: this
is the generalised test, which Michel Van den Bergh brought to engine testing. With more players,
a round takes the place of a pair.
"""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal

from outplay.arena.statistics.ratings import Meetings, expected_score
from outplay.errors import InputError

DEFAULT_BOUNDS = (0.0, 20.0)
DEFAULT_ERROR = 0.05
MAX_ELO = 1000
_UNSEEN = 1e-3
"""The count of a score that has not occurred, so that a hypothesis may still give it weight."""


@dataclass(frozen=True)
class SprtResult:
    elo0: float
    elo1: float
    alpha: float
    beta: float
    llr: float
    """The logarithm of how much likelier the games are with a lead of `elo1` than of `elo0`."""
    lower: float
    upper: float
    verdict: Literal["H0", "H1"] | None


@dataclass(frozen=True)
class Sprt:
    elo0: float
    elo1: float
    alpha: float = DEFAULT_ERROR
    beta: float = DEFAULT_ERROR

    def judge(self, meetings: Meetings, size: int = 2) -> SprtResult:
        """A whole round compares the two bots `size` times."""
        counts = [meetings.rounds[size, halves / 2] for halves in range(2 * size + 1)]
        llr = _log_likelihood(counts, self.elo1) - _log_likelihood(counts, self.elo0)
        lower = math.log(self.beta / (1 - self.alpha))
        upper = math.log((1 - self.beta) / self.alpha)
        verdict: Any = "H1" if llr >= upper else "H0" if llr <= lower else None
        return SprtResult(self.elo0, self.elo1, self.alpha, self.beta, llr, lower, upper, verdict)


def _log_likelihood(counts: list[int], elo: float) -> float:
    """Up to a constant. The likeliest probabilities are `share / (1 + tilt * (score - mean))`."""
    if not any(counts):
        return 0.0
    mean = expected_score(elo)
    terms = [(count or _UNSEEN, at / (len(counts) - 1) - mean) for at, count in enumerate(counts)]
    low, high, tilt = -1 / (1 - mean), 1 / mean, 0.0
    for _ in range(100):  # Newton's method, kept inside a shrinking bracket
        slope = curve = 0.0
        for count, gap in terms:
            ratio = gap / (1 + tilt * gap)
            slope += count * ratio
            curve += count * ratio * ratio
        if slope * slope < 1e-14 * curve:
            break
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        tilt += slope / curve
        if not low < tilt < high:
            tilt = (low + high) / 2
    return -sum(count * math.log1p(tilt * gap) for count, gap in terms)


def read_sprt(given: Any) -> Sprt | None:
    """From True, `(elo0, elo1)` or `(elo0, elo1, alpha, beta)`."""
    if given is None or given is False:
        return None
    numbers = DEFAULT_BOUNDS if given is True else given
    is_sequence = isinstance(numbers, tuple | list) and len(numbers) in (2, 4)
    if not is_sequence or not all(isinstance(each, Real) for each in numbers):
        raise InputError(
            f"The SPRT takes ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,20, but has {given!r}."
        )
    test = Sprt(*map(float, numbers))
    if not -MAX_ELO <= test.elo0 < test.elo1 <= MAX_ELO:
        raise InputError(
            f"The SPRT needs ELO0 below ELO1, and both within {MAX_ELO} of zero, but has "
            f"{test.elo0:g} and {test.elo1:g}."
        )
    if not (0 < test.alpha < 0.5 and 0 < test.beta < 0.5):
        raise InputError(
            "The SPRT's ALPHA and BETA must lie between 0 and 0.5, but are "
            f"{test.alpha:g} and {test.beta:g}."
        )
    return test
