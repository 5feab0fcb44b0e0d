"""Stopping and going on, keeping the subtree, and pondering."""

import dataclasses
import itertools
import threading

import pytest

import outplay
from tests.support.chance_games import Race
from tests.support.games import Stones
from tests.support.sampled_games import Draft

CONNECT4 = outplay.load_game("connect4")


def visits(result):
    return sum(each.visits for each in result.candidates)


def inherited(result):
    return visits(result) - result.simulations


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stopped_search_goes_on_where_it_left_off(threads):
    bot, stop = outplay.UCT(seconds=600, reuse=True, threads=threads), threading.Event()
    first = bot.search(CONNECT4, stop=stop, on_progress=lambda r: r.simulations > 99 and stop.set())
    bot.simulations = 500
    assert inherited(bot.search(CONNECT4)) == first.simulations > 99


def test_progress_does_not_change_a_search_that_is_pruned():
    bot = outplay.UCT(simulations=30_000, seed=1, memory_mb=0.1)
    quiet, watched = bot.search(CONNECT4), bot.search(CONNECT4, on_progress=lambda _: None)
    assert dataclasses.replace(watched, seconds=quiet.seconds) == quiet


def test_the_subtree_is_kept_through_dice(compile):
    bot, game = outplay.UCT(simulations=3000, seed=1, reuse=True, compile=compile), Race(goal=20)
    bot.search(game)
    rolling = game.after(1)
    assert inherited(bot.search(rolling)) > 500
    assert inherited(bot.search(rolling.after(3, 1, 0, 1, 2))) > 0


def test_the_subtree_is_kept_through_a_whole_game_in_little_memory():
    bot, game = outplay.UCT(simulations=5000, seed=1, reuse=True, memory_mb=0.2), CONNECT4
    kept = []
    while not game.is_over():
        result = bot.search(game)
        assert [each.move for each in result.candidates] == list(game.moves())
        kept.append(inherited(result) > 0)
        game = game.after(result.move)
    assert kept[:12] == [False] + [True] * 11


def test_fewer_root_moves_keep_their_visits_and_more_start_afresh():
    bot = outplay.UCT(simulations=500, seed=1, reuse=True)
    before = {each.move: each for each in bot.search(Draft()).candidates}
    bot.simulations = 1
    narrowed = bot.search(Draft(), root_moves=[3, 18, 19])
    assert inherited(narrowed) == sum(before[move].visits for move in (3, 18, 19))
    assert sum(each == before[each.move] for each in narrowed.candidates) == 2
    assert inherited(bot.search(Draft())) == 0


def test_a_proof_does_not_outlive_the_move_that_it_rests_on():
    bot = outplay.UCT(simulations=10**6, seed=1, reuse=True)
    assert bot.search(Stones(7)).value == 1
    assert bot.search(Stones(7)).simulations == 0
    assert bot.search(Stones(7), root_moves=[1, 2]).value == -1
    assert bot.search(Stones(7)).move == 3


def test_an_equal_key_is_not_enough_to_reuse_a_tree(compile):
    class Forgetful(Stones):
        def position_key(self):
            return self.turn

    bot = outplay.UCT(simulations=3000, seed=1, reuse=True, compile=compile)
    assert [bot.search(Forgetful(stones)).move for stones in (5, 6, 7)] == [1, 2, 3]


def test_the_next_search_starts_from_what_was_pondered():
    calls, is_deep_in_thought = itertools.count(), threading.Event()

    class Observed(Draft):
        def payoff(self, player):
            if next(calls) == 1000:
                is_deep_in_thought.set()
            return super().payoff(player)

    bot, game = outplay.UCT(simulations=1, reuse=True, compile=False, rave=False), Observed(10)
    with bot.ponder(game):
        game.play(9)  # the caller's position is the caller's own
        assert is_deep_in_thought.wait(200)
    assert inherited(bot.search(game)) > 20
    assert (bot.simulations, bot.seconds) == (1, None)


def test_pondering_passes_on_errors_and_lets_a_finished_game_be():
    failed = threading.Event()

    class Broken(Stones):
        def play(self, move):
            failed.set()
            raise KeyError("from the rules")

    bot = outplay.UCT(reuse=True, compile=False)
    with pytest.raises(KeyError, match="from the rules"), bot.ponder(Broken(9)):
        assert failed.wait(200)
    with bot.ponder(Stones(0)):
        pass
