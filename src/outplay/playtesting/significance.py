"""P-values. Each is exact or errs on the high side, even far out in the tail of few games."""

import math

import numpy as np

from outplay.playtesting.sample import Floats


def of_seats(points: Floats) -> list[float]:
    """For each seat, two-sided: how often a seat that was like all others would score so oddly.

    Points are whole numbers of half opponents beaten, so the law of their sum over the games is a
    power of one game's law under convolution, which a Fourier transform gives exactly.
    """
    games, players = points.shape
    halves = np.rint(points * 2 * (players - 1)).astype(int)
    law = np.bincount(halves.ravel()) / halves.size
    size = games * (len(law) - 1) + 1
    padded = 2 ** size.bit_length()
    totals = np.fft.irfft(np.fft.rfft(law, padded) ** games, padded)[:size].clip(0)
    tails = [min(totals[: total + 1].sum(), totals[total:].sum()) for total in halves.sum(axis=0)]
    return [min(2 * float(tail), 1.0) for tail in tails]


def of_excess(count: float, trials: float, rate: float) -> float:
    """Of a mean so far above `rate`, in trials that score from 0 to 1 (Hoeffding, 1963)."""
    if count <= rate * trials:
        return 1.0
    share = count / trials
    divergence = share * math.log(share / rate)
    if share < 1:
        divergence += (1 - share) * math.log((1 - share) / (1 - rate))
    return math.exp(-trials * divergence)


def of_shortfall(count: float, expected: float) -> float:
    """Of so few events, whatever the chance of each trial: Chernoff's bound, in Poisson's form."""
    if count >= expected:
        return 1.0
    return math.exp(count - expected + (count * math.log(expected / count) if count else 0))


def of_sum(total: float, squares: float) -> float:
    """Two-sided, of a sum of independent terms that are as likely below zero as above it."""
    return min(2 * math.exp(-(total**2) / (2 * squares)), 1.0) if squares > 1e-9 else 1.0
