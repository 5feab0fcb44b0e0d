"""Valuing a leaf by `evaluate`, and when that is the default."""

import dataclasses
import math

import pytest

import outplay


class Hoard(outplay.Game):
    """Each takes 0 to 4 coins a turn, and the richer wins. Random play drowns one move's worth."""

    def __init__(self, length=400, scale=1.0, shift=0.0):
        self.left, self.scale, self.shift = length, scale, shift
        self.lead = self.turn = 0

    def moves(self):
        return [0, 1, 4, 2, 3] if self.left else []

    def play(self, move):
        self.lead += -move if self.turn else move
        self.left -= 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        if self.lead == 0:
            return 0
        return 1 if (self.lead > 0) == (player == 0) else -1

    def evaluate(self, player):
        return self.scale * (-self.lead if player else self.lead) + self.shift


def searched(game, simulations=150, **options):
    result = outplay.UCT(simulations=simulations, **{"seed": 1, **options}).search(game)
    return dataclasses.replace(result, seconds=0, compiled=False)


@pytest.mark.parametrize("playout_moves", [0, 4])
def test_evaluate_finds_what_playouts_drown(playout_moves):
    def hits(**options):
        return sum(searched(Hoard(), seed=seed, **options).move == 4 for seed in range(20))

    assert hits(leaf="evaluate", playout_moves=playout_moves) >= 15 > 10 >= hits(leaf="playout")


@pytest.mark.parametrize("scale, shift", [(1e-12, 0.0), (1e200, 0.0), (1.0, 1e6), (-1.0, 0.0)])
def test_any_scale_of_evaluate_gives_values_among_the_payoffs(scale, shift):
    result = searched(Hoard(scale=scale, shift=shift), 1000, leaf="evaluate")
    assert result.move == (4 if scale > 0 else 0)
    assert all(-1 < each.value < 1 for each in result.candidates)


def test_an_infinite_estimate_proves_nothing_and_a_real_win_outranks_it():
    class Deluded(Hoard):
        def evaluate(self, player):
            return math.inf if (self.lead < 0) == (player == 0) else -math.inf

    options = {"leaf": "evaluate", "playout_moves": 0, "compile": False}
    assert not searched(Deluded(), **options).proven
    result = searched(Deluded(length=3), 10_000, **options)
    assert (result.proven, result.value) == (True, 1)
    assert result.move > 0  # 0 only draws against 4


def test_the_default_evaluates_only_in_place_of_long_playouts():
    for length, leaf, other in ((400, "evaluate", "playout"), (20, "playout", "evaluate")):
        game = Hoard(length)
        assert searched(game) == searched(game, leaf=leaf) != searched(game, leaf=other)


def test_the_default_passes_over_an_evaluate_that_says_nothing():
    assert searched(Hoard(scale=0.0)) == searched(Hoard(scale=0.0), leaf="playout")


def test_python_and_compiled_rules_agree():
    assert searched(Hoard(), compile=True) == searched(Hoard(), compile=False)


@pytest.mark.parametrize("shared_tree", [True, False])
def test_every_thread_evaluates(shared_tree):
    class Endless(Hoard):
        def moves(self):
            return [0, 1, 4, 2, 3]

    result = searched(Endless(), 2000, threads=3, shared_tree=shared_tree)
    assert result.move == 4
    assert {each.bound for each in result.candidates} == {"exact"}  # no playout was cut off


def test_a_game_with_no_evaluate_is_refused():
    with pytest.raises(outplay.UnsupportedGameError, match=r"evaluate\(\), which TicTacToe lacks"):
        outplay.UCT(leaf="evaluate").search(outplay.load_game("tictactoe"))
