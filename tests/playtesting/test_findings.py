import itertools
import math
import random

import numpy as np
import pytest
from scipy import stats

import outplay
from outplay.arena.statistics.shares import Share
from outplay.playtesting import significance
from tests.playtesting.planted import Endless, Greedy, Purse, Whim


def findings(game, bot, games=300, **options):
    report = outplay.balance(game, bot, games, **{"seed": 1, "ladder": 0, "jobs": 0} | options)
    return report.variants[0].findings


@pytest.mark.parametrize("players", [2, 4])
def test_a_head_start_is_found(players):
    found = findings(Purse(players, head_start=1), Whim(), 600)
    assert found[0].startswith("The first seat has an advantage")


def test_a_handicap_is_the_other_seats_advantage():
    (found,) = findings(Purse(head_start=-2), Whim())
    assert found.startswith("The second seat has an advantage")


def test_moves_that_are_never_or_always_taken_are_named():
    never, always = findings(Purse(coins=(1, 2, 0)), Greedy(), 50, openings=0)
    assert never.startswith('2 moves are never chosen: "coin0" (0 of 300 turns), "coin2"')
    assert always.startswith('"coin1" is always chosen: in 300 of the 300 turns')


def test_a_trap_is_found_by_the_score_of_those_who_fall_in():
    found = findings(Purse(coins=(1, 1, 1, 1, -9)), Whim())
    assert found[0].startswith('"coin4" goes with losing')
    assert any(each.startswith('The opening "coin4" is weak') for each in found)
    assert not any("seat" in each for each in found)


def test_draws_and_games_without_end_are_told_apart():
    assert findings(Purse(die=1), Whim(), 40) == ("Most games are drawn: 40 of 40.",)
    (endless,) = findings(Endless(), Whim(), 20, max_moves=30)
    assert endless == "Games may never end: 20 of 20 reached the limit of moves."


def test_a_fair_game_has_a_false_finding_in_at_most_one_run_in_twenty():
    runs = [findings(Purse(2 + seed % 3, rounds=1), Whim(), 40, seed=seed) for seed in range(40)]
    assert sum(map(bool, runs)) <= 2


@pytest.mark.parametrize("wins", [0, 3, 15, 22, 30])
def test_the_test_of_two_seats_is_the_binomial_test(wins):
    points = np.array([[1.0, 0.0]] * wins + [[0.0, 1.0]] * (30 - wins))
    expected = stats.binomtest(wins, 30).pvalue
    assert significance.of_seats(points) == pytest.approx([expected] * 2, abs=1e-12)


def test_a_seat_among_eight_that_never_wins_twelve_games_is_no_surprise():
    points = np.full((12, 8), 3 / 7)
    points[range(12), [1 + game % 7 for game in range(12)]] = 1
    assert significance.of_seats(points)[0] == pytest.approx(2 * (7 / 8) ** 12)


def test_the_bounds_never_understate_a_tail():
    for trials, rate in itertools.product((5, 40, 500), (0.02, 0.5, 0.9)):
        law, counts = stats.binom(trials, rate), np.arange(trials + 1)
        for count, above, below in zip(counts, law.sf(counts - 1), law.cdf(counts), strict=True):
            assert significance.of_excess(count, trials, rate) >= above * 0.999
            assert significance.of_shortfall(count, trials * rate) >= below * 0.999
            if count % 20 == 0 and rate == 0.5:
                exact = stats.binomtest(count, trials).pvalue
                assert significance.of_sum(2 * count - trials, trials) >= exact * 0.999


@pytest.mark.parametrize(("games", "truth"), [(20, 0.5), (20, 0.87), (200, 0.02), (1000, 0.6)])
def test_a_scores_interval_covers_the_truth(games, truth):
    shares = (Share(games, games, wins, wins) for wins in range(games + 1))
    covered = [int(each.total) for each in shares if abs(each.mean - truth) <= each.error]
    assert stats.binom(games, truth).pmf(covered).sum() >= 0.945


def test_games_that_share_their_luck_count_as_one_trial():
    rng, single, paired = random.Random(0), Share(), Share()
    for won in (rng.random() < 0.5 for _ in range(400)):
        single, paired = single.plus(won), paired.plus(2 * won, 2)
    assert paired.error == single.error == pytest.approx(1.96 * 0.5 / math.sqrt(400), rel=0.02)
