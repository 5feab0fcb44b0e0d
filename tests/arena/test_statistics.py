"""Simulated players of known strength, against the ratings and the sequential test."""

import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from outplay.arena.statistics import ratings
from outplay.arena.statistics.sprt import Sprt
from tests.arena.simulated import CONDITIONS, coverage, error_rates, meetings_of, pair_of, score_of


@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_interval_covers_the_truth_about_95_times_in_100(condition):
    assert 0.925 <= coverage(*CONDITIONS[condition], trials=1000) <= 0.975


def test_a_round_robins_intervals_cover_the_truth():
    rng, truth, covered = random.Random(2), (200, 50, -50, -200), []
    for _ in range(250):
        meetings = {
            (a, b): meetings_of(
                pair_of(rng, score_of(truth[a] - truth[b]), 0.3, 0.4) for _ in range(25)
            )
            for a, b in itertools.combinations(range(4), 2)
        }
        rated = zip(ratings.rate(4, meetings), truth, strict=True)
        covered += [abs(elo - true) <= error for (elo, error), true in rated]
    assert 0.925 <= sum(covered) / len(covered) <= 0.975


def test_a_perfect_score_has_a_finite_rating_that_grows_with_the_games():
    (few, few_error), (many, many_error) = (
        ratings.difference(meetings_of([(1, 1)] * pairs)) for pairs in (5, 500)
    )
    assert 0 < few - few_error < many - many_error < many + many_error < 2000


def test_all_draws_still_leave_some_doubt():
    elo, error = ratings.difference(meetings_of([(0.5, 0.5)] * 10))
    assert elo == 0
    assert 30 < error < 150


PAIRS = st.lists(st.tuples(*[st.sampled_from((0, 0.5, 1))] * 2), min_size=1, max_size=30)


@given(st.tuples(PAIRS, PAIRS, PAIRS))
def test_ratings_are_those_at_which_each_bot_expects_the_points_that_it_got(played):
    meetings = dict(zip([(0, 1), (0, 2), (1, 2)], map(meetings_of, played), strict=True))
    elos, surplus = [elo for elo, _ in ratings.rate(3, meetings)], [0, 0, 0]
    for (a, b), each in meetings.items():
        extra = each.points + 0.5 - (each.games + 1) * score_of(elos[a] - elos[b])
        surplus[a] += extra
        surplus[b] -= extra
    assert [*surplus, sum(elos)] == pytest.approx([0] * 4, abs=1e-4)


@pytest.mark.parametrize("habits", [{"draws": 0.5, "lopsided": 0.5}, {"repeated": 0.8}], ids=str)
def test_the_sequential_test_keeps_its_error_rates(habits):
    trials, test = 400, Sprt(0, 70, alpha=0.05, beta=0.1)
    for found, promised in zip(error_rates(test, habits, trials), (0.05, 0.1), strict=True):
        assert promised / 4 < found < promised + 2 * math.sqrt(promised / trials)


def test_the_likelihood_ratio_is_that_of_a_general_optimiser():
    counts, scores = (7, 20, 41, 26, 11), (0, 0.25, 0.5, 0.75, 1)

    def likeliest(elo):
        return -optimize.minimize(
            lambda p: -sum(n * math.log(each) for n, each in zip(counts, p, strict=True)),
            [0.2] * 5,
            bounds=[(1e-6, 1)] * 5,
            constraints=optimize.LinearConstraint([[1] * 5, scores], *[[1, score_of(elo)]] * 2),
            tol=1e-12,
        ).fun

    kinds = ((0, 0), (0, 0.5), (1, 0), (1, 0.5), (1, 1))
    meetings = meetings_of(kind for kind, n in zip(kinds, counts, strict=True) for _ in range(n))
    assert Sprt(-5, 30).judge(meetings).llr == pytest.approx(
        likeliest(30) - likeliest(-5), abs=1e-4
    )


def test_the_sequential_test_ends_even_if_every_pair_is_alike():
    test = Sprt(0, 20)
    assert test.judge(meetings_of([(1, 1)] * 3)).verdict is None
    assert test.judge(meetings_of([(1, 1)] * 60)).verdict == "H1"
    assert test.judge(meetings_of([(1, 0)] * 60)).verdict == "H0"
