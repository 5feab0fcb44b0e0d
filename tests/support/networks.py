"""Small networks for tests, and the engine's own value of a position."""

import ctypes
import dataclasses
import random

import numpy as np

import outplay
from outplay.contract import hooks
from outplay.networks import evaluator
from outplay.training.actors import compiled_task
from tests.support import network_twin

_HOOK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)
_VALUE = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, *[ctypes.c_int64] * 3)


class Race(outplay.Game):
    """Three players take one to three from a heap. Whoever takes the last one wins."""

    num_players = 3

    def __init__(self):
        self.heap, self.turn = 21, 0

    def moves(self):
        return range(1, min(self.heap, 3) + 1)

    def play(self, move):
        self.heap, self.turn = self.heap - move, (self.turn + 1) % 3

    def payoff(self, player):
        return 1 if (player + 1) % 3 == self.turn else 0


class Dice(outplay.Game):
    """A lone player rolls, and may then roll again up to twice. The last roll counts."""

    num_players = 1

    def __init__(self):
        self.face, self.rolls, self.turn, self.is_done = 0, 3, 0, False

    def moves(self):
        if self.is_done:
            return []
        return range(1, 7) if self.turn == outplay.CHANCE else range(2 if self.rolls else 1)

    def play(self, move):
        if self.turn == outplay.CHANCE:
            self.face, self.rolls, self.turn = move, self.rolls - 1, 0
        elif move:
            self.turn = outplay.CHANCE
        else:
            self.is_done = True

    def payoff(self, player):
        return self.face


class Draft(outplay.Game):
    """Each takes a card in turn, and the higher sum wins. `evaluate` overlooks the best card."""

    WORTHS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 60)
    outplay_futility_margin = 8

    def __init__(self):
        self.owners, self.turn = [-1] * len(self.WORTHS), 0

    def moves(self):
        return [card for card, owner in enumerate(self.owners) if owner < 0]

    def play(self, card):
        self.owners[card], self.turn = self.turn, 1 - self.turn

    def lead(self, player, cards):
        signs = [(owner == player) - (owner == 1 - player) for owner in self.owners]
        return sum(signs[card] * self.WORTHS[card] for card in range(cards))

    def evaluate(self, player):
        return self.lead(player, len(self.WORTHS) - 1)

    def payoff(self, player):
        return 1 if self.lead(player, len(self.WORTHS)) > 0 else -1


def quick(game, games=50, **options):
    return outplay.train(game, games=games, seed=1, match_games=0, **options)


def scrambled(network):
    """With random weights, so that every input counts."""
    rng = np.random.default_rng(0)
    layers = (rng.integers(-60, 61, x.shape).astype(x.dtype) for x in network.layers)
    layers = type(network.layers)(*layers)
    layers.first[0], layers.second_biases[:] = 128, 2**17
    return dataclasses.replace(network, layers=layers)


def values_in_random_games(network, start, games=3, plies=60):
    """Pairs of the engine's value and the twin's. One accumulator follows all of the games."""
    binding = compiled_task(start).bind(evaluator.NetworkEvaluator)
    leaf = evaluator.leaf_evaluator(network, binding)
    play, table = _HOOK(binding.rules.play_hook), ctypes.addressof(binding.rules)
    for seed in range(games):
        game, rng = hooks.copy_of(start), random.Random(seed)
        binding.set_root(game)
        for ply in range(plies):
            if not (moves := hooks.legal_moves(game)):
                break
            player = rng.randrange(game.num_players)
            ours = _VALUE(leaf.function)(leaf.context, ply, player, game.turn)
            yield ours, network_twin.value(network, game, player)
            move = rng.choice(moves)
            play(table, ply, binding.code_of(move), 0)
            assert not binding.rules.fault
            game.play(move)
