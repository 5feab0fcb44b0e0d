import math
import random

import pytest

from outplay.arena.optimising.spsa import spsa


@pytest.mark.parametrize("seed", range(3))
def test_spsa_finds_the_peak_from_noisy_games_even_at_the_edge(seed):
    rng, peak = random.Random(seed), (0.7, 0.3, 1.0)

    def advantage(plus, minus):
        assert all(0 <= x <= 1 for x in (*plus, *minus))
        lead = 600 * (math.dist(minus, peak) ** 2 - math.dist(plus, peak) ** 2)
        wins = sum(rng.random() < 1 / (1 + 10 ** (-lead / 400)) for _ in range(16))
        return wins / 8 - 1

    *_, found = spsa([0.1, 0.9, 0.5], 200, rng, advantage)
    assert found == pytest.approx(peak, abs=0.12)
