"""Spall's (1992) SPSA, which climbs by noisy comparisons alone.

Each step nudges every option up or down at random, plays that version against its mirror image,
and moves all the options toward the winner. It costs the same however many options there are.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence

# Lengths are shares of an option's range. The exponents are those that Spall recommends.
NUDGE, NUDGE_DECAY = 0.2, 0.101
GAIN, GAIN_DECAY = 0.15, 0.602
SETTLING_SHARE = 0.1
AVERAGED_SHARE = 0.4


def clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)


def spsa(
    start: Sequence[float],
    steps: int,
    rng: random.Random,
    advantage: Callable[[list[float], list[float]], float],
) -> Iterator[list[float]]:
    """The estimate after each step, in the unit cube. `advantage` runs from -1 to 1."""
    point, trail = list(start), []
    settling = SETTLING_SHARE * steps
    for step in range(1, steps + 1):
        nudge = NUDGE / step**NUDGE_DECAY
        gain = GAIN * ((settling + 1) / (settling + step)) ** GAIN_DECAY * NUDGE / nudge
        signs = [rng.choice((-1, 1)) for _ in point]
        plus, minus = (
            [clipped(x + side * nudge * sign) for x, sign in zip(point, signs, strict=True)]
            for side in (1, -1)
        )
        push = gain * advantage(plus, minus)
        point = [clipped(x + push * sign) for x, sign in zip(point, signs, strict=True)]
        # The last point is mostly the last games' luck; the mean of the recent ones is steadier.
        trail.append(point)
        del trail[: -math.ceil(AVERAGED_SHARE * step)]
        yield [sum(column) / len(trail) for column in zip(*trail, strict=True)]
