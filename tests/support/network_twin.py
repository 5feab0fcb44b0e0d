"""A network in Python and NumPy. It reads the game's own objects, not a compiled position."""

import math
from collections import deque
from enum import Enum

import numpy as np

from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.source import MISSING
from outplay.contract.values.fields import fields_of
from outplay.networks.inputs import Input, _key_of, name_of, token_of

SEQUENCES = list, tuple, deque, np.ndarray, bytes, bytearray, str


def is_scalar(value):
    return value is None or isinstance(value, Enum | type | int | float | np.generic)


def binned(number):
    shift = max(abs(number).bit_length() - 5, 0)
    return int(math.copysign(abs(number) >> shift << shift, number))


def tokens_of(value, unit=0.0):
    if value is None or isinstance(value, Enum | type | str):
        return (token_of(name_of(value)),)
    if is_scalar(value):
        return (binned(math.floor(value / unit)) if unit else math.floor(value),)
    if isinstance(value, frozenset):
        total = sum(_key_of(Input(1, tokens_of(item))) for item in value)
        return ((total + 2**63) % 2**64 - 2**63,)
    if not isinstance(value, SEQUENCES):
        value = [item for _, item in sorted(fields_of(value).items())]
    return tuple(token for item in value for token in tokens_of(item))


def inputs_in(readings, path, value, at=(), viewer=0):
    if path not in readings:
        return
    mode, unit, blank = readings[path]
    if mode == "bits" and isinstance(value, int | np.integer):
        yield from ((path, (*at, bit)) for bit in range(128) if int(value) >> bit & 1)
    elif mode == "value" or is_scalar(value) or (isinstance(value, str) and len(value) < 9):
        if (tokens := tokens_of(value, unit)) != (blank,):
            yield path, at + tokens
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from inputs_in(readings, f"{path}[]", item, at + tokens_of(key))
    elif isinstance(value, (*SEQUENCES, set, frozenset)):
        for index, item in enumerate(value):
            index = (index - viewer) % len(value) if mode == "seats" else index
            yield from inputs_in(readings, f"{path}[]", item, at if mode == "bag" else (*at, index))
        yield f"{path} length", (*at, binned(len(value)))
        if f"{path}[-1]" in readings and len(value):
            yield from inputs_in(readings, f"{path}[-1]", value[-1], at)
    else:
        for name, item in fields_of(value).items():
            yield from inputs_in(readings, f"{path}.{name}", item, at)


def rows_of(network, game):
    inputs = network.inputs
    if "outplay_features" in inputs.readings:
        fields = {"outplay_features": list(game.outplay_features(max(game.turn, 0)))}
    else:
        fields = {
            name: field_value(game, name) for name in network.subject.forms.keys() - {"evaluate"}
        }
    found = [
        inputs.rows.get((inputs.paths.get(path), tokens))
        for name, value in fields.items()
        if value is not MISSING
        for path, tokens in inputs_in(inputs.readings, name, value, viewer=max(game.turn, 0))
    ]
    return sorted(filter(None, found))


def logit(network, game, player):
    first, second, second_biases, third, third_biases = (x.astype(int) for x in network.layers)
    head = game.turn if game.turn >= 0 else game.num_players
    sums = first[[0, *rows_of(network, game)]].sum(axis=0).astype(np.int16)
    weights = second[head].transpose(0, 2, 1).reshape(-1, 16)
    units = np.clip(sums.astype(int), 0, 255 if network.is_squared else 256)
    units = (units * (units // 2) + 64) // 128 if network.is_squared else units
    hidden = np.clip((units @ weights + second_biases[head]) >> 8, 0, 8192)
    output = int(hidden @ third[head, player] + third_biases[head, player]) / 2**20
    gain = network.scale.evaluate_gain
    return output + (1 - 2 * player) * gain * game.evaluate(0) if gain else output


def value(network, game, player):
    output = logit(network, game, player)
    if network.scale.is_squashed:
        sinh = output * (1 + output * output * (1 / 6))
        output = sinh / math.sqrt(1 + sinh * sinh)
    return network.scale.centre + network.scale.unit * output
