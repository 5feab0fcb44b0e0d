"""What alpha-beta remembers beside its scores: evaluations, and how large its table need be."""

import math
import random

from hypothesis import given, settings

import outplay
from outplay.bots.searchers.two_players import AlphaBetaSearcher
from tests.engine.test_against_minimax import assert_agrees, seeds
from tests.engine.test_selective_search import Misleading
from tests.support.oracles import reference


def test_a_selective_search_seldom_evaluates_a_position_twice():
    def repeats(**options):
        asked = []

        class Watched(Misleading):
            def evaluate(self, player):
                asked.append(self.position_key())
                return super().evaluate(player)

        for seed in range(10):
            outplay.AlphaBeta(depth=7, compile=False, **options).search(Watched(seed, size=60))
        return 1 - len(set(asked)) / len(asked)

    assert repeats(selective=True) < 0.03 < 0.2 < repeats(selective=True, table=False)


class Contrary(Misleading):
    def evaluate(self, player):
        return -super().evaluate(player)


@settings(max_examples=20)
@given(seeds)
def test_no_evaluation_is_left_over_from_other_rules(seed):
    for game in (Misleading(seed, size=60), Contrary(seed, size=60)):
        result = outplay.AlphaBeta(depth=1, selective=True, compile=False).search(game)
        assert_agrees(result, reference.verdicts(game, 1, 0))


class Extreme(Misleading):
    def evaluate(self, player):
        return math.copysign(math.inf, super().evaluate(player))


@settings(max_examples=40)
@given(seeds)
def test_infinite_evaluations_give_no_nan(seed):
    result = outplay.AlphaBeta(depth=6, selective=True).search(Extreme(seed, size=60))
    assert not any(math.isnan(each.value) for each in result.candidates)


def test_a_reused_table_grows_to_hold_a_few_searches_and_no_more():
    bot, rng, sizes = outplay.AlphaBeta(nodes=5000, reuse=True), random.Random(1), []
    for _ in range(40):
        bot.search(outplay.load_game("connect4").after(*rng.choices(range(1, 8), k=6)))
        sizes.append(bot._kept[AlphaBetaSearcher][1].search.table.store[0].size)
    assert 2 * sizes[0] < sizes[-1] < 6 * sizes[0]
