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
