"""The optional hooks, called through the table as the engine calls them."""

import ctypes
import math
from collections import Counter
from functools import partial

import pytest

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.hooks.program import NativeRules
from outplay.native.rules import OVER


class LoadedDie(outplay.Game):
    """Add one or two, then roll a die that never shows 0, and shows 3 three times in four."""

    def __init__(self):
        self.total = 0
        self.roll = 0
        self.turn = 0

    def moves(self):
        if self.turn == outplay.CHANCE:
            yield from (0, 1, 3)
        elif not self.roll:
            yield from (1, 2)

    def chance_weight(self, move):
        return move

    def play(self, move):
        self.total += move
        if self.turn == outplay.CHANCE:
            self.roll, self.turn = move, 1
        else:
            self.turn = outplay.CHANCE

    def payoff(self, player):
        return self.roll


class EveryHook(LoadedDie):
    def is_over(self):
        return self.roll > 0

    def playout_move(self, rng):
        return 1 + rng.randrange(2)

    def outplay_must_respond(self):
        return self.total

    def outplay_null_move(self):
        self.turn = 1 - self.turn
        return True

    def outplay_is_quiet(self, move):
        return move == 1

    def outplay_value_bounds(self, player):
        return -player, 3.5

    def outplay_soonest_win(self, player):
        return math.inf if player else 2

    def outplay_safe_moves(self):
        yield 2

    def outplay_symmetry_key(self):
        return self.total, self.turn

    def outplay_move_index(self, move):
        return move - 2

    def outplay_prior(self, move):
        return move / 2, 3


def playouts(binding, game, count):
    rules, rolls = binding.rules, []
    rules.random_state = 7
    native = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)(rules.playout_hook)
    playout = partial(native, ctypes.addressof(rules)) if binding.compiled else binding.playout
    for _ in range(count):
        binding.set_root(game)
        last = playout(0, 0, 99)
        assert (last, rules.fault, rules.met_chance) == (OVER, 0, True)
        if binding.compiled:
            assert rules.movers[: rules.playout_length] == [0, outplay.CHANCE]
            rolls.append(rules.trail[1] == binding.code_of(3))
        else:
            rolls.append(binding.positions[0].roll == 3)
        rules.playout_length = 0
    return rolls


@pytest.mark.parametrize("cls", [LoadedDie, EveryHook])
def test_playouts_draw_the_same_outcomes_on_both_paths_by_their_weights(cls):
    game = cls()
    rolls = playouts(NativeRules(game, choice.choose(game, True)), game, 2000)
    assert rolls == playouts(CallbackRules(game), game, 2000)
    assert Counter(rolls)[True] == pytest.approx(1500, abs=60)


def test_an_outcome_without_weight_is_no_move(compile):
    assert outplay.perft(LoadedDie(), 2, compile=compile) == 4


def test_a_negative_weight_is_refused():
    class Negative(LoadedDie):
        def chance_weight(self, move):
            return move - 1

    with pytest.raises(outplay.RulesError, match=r"chance_weight\(0\) is -1"):
        outplay.perft(Negative(), 2)


def test_perft_can_go_on_past_an_end_by_rule(compile):
    class Capped(outplay.Game):
        outplay_perft_ignores_is_over = True

        def __init__(self):
            self.left = 4
            self.turn = 0

        def moves(self):
            return range(1, min(self.left, 2) + 1)

        def play(self, move):
            self.left -= move

        def is_over(self):
            return self.left < 4

        def payoff(self, player):
            return 0

    counts = [outplay.perft(Capped(), depth, compile=compile) for depth in range(1, 6)]
    assert counts == [2, 4, 4, 1, 0]
    assert outplay.perft(Capped().after(1), 1, compile=compile) == 2
