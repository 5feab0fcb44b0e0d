import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from outplay.arena.optimising.calibrating import Calibrator, evenly_spaced, rising
from outplay.arena.records import BY_RULES, record_of
from outplay.arena.running.executors import Executor
from outplay.contract.hidden.deals import Dealing
from tests.arena.support import Duel


def true_elo(strength):
    return 900 * strength**3


class Simulated(Executor):
    def play(self, lineup, fixtures):
        rng = random.Random(len(lineup.entrants))
        for fixture in fixtures:
            first, second = (true_elo(lineup.entrants[bot].bot.strength) for bot in fixture.seats)
            wins = rng.random() < 1 / (1 + 10 ** ((second - first) / 400))
            yield record_of(fixture, [], BY_RULES, [wins, not wins])


def test_levels_come_out_evenly_spaced_on_a_known_curve():
    found = Calibrator(Dealing(Duel()), Simulated(), 1000, 1, lambda: None).run(0, 1)
    elos = list(map(true_elo, found.strengths.values()))
    assert elos == pytest.approx([0, 300, 600, 900], abs=35)
    assert [step.elo for step in found.steps] == pytest.approx([300] * 3, abs=60)


@given(st.lists(st.integers(-500, 500), min_size=1, max_size=12))
def test_the_rising_curve_is_scipys_isotonic_regression(values):
    assert rising(values) == pytest.approx(list(isotonic_regression(values).x))


def test_a_curve_with_a_plateau_or_no_rise_at_all_still_gives_distinct_levels():
    assert evenly_spaced([(0, 0), (0.3, 300), (1, 300)], 4) == [0, 0.1, 0.2, 1]
    assert evenly_spaced([(0.1, 0), (1, 0)], 4) == [0.1, 0.4, 0.7, 1]
