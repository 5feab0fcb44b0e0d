"""The learner's memory: its weights in floats, which are rounded to make a network's."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from outplay.engine.network.evaluator import FIRST_BITS, HIDDEN, LATER_BITS
from outplay.engine.network.learner import Learner, Samples
from outplay.engine.network.reader import MAX_ACTIVE
from outplay.native.memory import shared_array, small_array
from outplay.native.random import first_state
from outplay.native.structs import Float32, Int8, Int16
from outplay.networks.inputs import MAX_INPUTS
from outplay.networks.network import Layers, Network, layer_forms
from outplay.networks.tables import aligned
from outplay.training.config import Config

FIRST_SPREAD, THIRD_SPREAD = 0.25, 0.1
"""The standard deviations of an untrained network: of a unit's sum, and of a last weight."""
ROWS = MAX_INPUTS + 1
_BITS = Layers(FIRST_BITS, LATER_BITS, FIRST_BITS + LATER_BITS, LATER_BITS, 2 * LATER_BITS)


def blank_layers(inputs: int, width: int, players: int) -> Layers:
    return Layers(*(np.zeros(*form) for form in layer_forms(inputs, width, players)))


class Parameters:
    def __init__(self, network: Network, seed: int, config: Config) -> None:
        width, players = network.width, network.subject.players
        self._width, self._players, self._seed = width, players, first_state(seed)
        self._head_size = HIDDEN * (width + 1 + players + 1)
        self._first_layer = (players + 1) * self._head_size
        size = self._first_layer + ROWS * width
        self.weights, self._average, self._anchors = (aligned(size, np.float32) for _ in range(3))
        self.learner: Any = Learner(
            width=width,
            players=players,
            is_squashed=network.scale.is_squashed,
            is_squared=network.is_squared,
            largest_error=config.largest_error,
            head_size=self._head_size,
            first_layer=self._first_layer,
            row_room=ROWS,
            batch_size=config.batch_size,
            random_state=self._seed,
            weights=shared_array(Float32, self.weights),
            anchors=shared_array(Float32, self._anchors),
            places=small_array(int, count=MAX_ACTIVE + 1),
            is_touched=small_array(Int8, count=ROWS),
            touched=small_array(Int16, count=ROWS),
        )
        sizes = dict.fromkeys(("gradients", "means", "squares"), size)
        sizes |= dict.fromkeys(("activations", "slopes", "errors"), width)
        sizes |= dict.fromkeys(("hidden", "hidden_errors"), HIDDEN)
        for name, count in sizes.items():
            setattr(self.learner, name, shared_array(Float32, aligned(count, np.float32)))

    def _views(self, flat: Any, inputs: int) -> Layers:
        """In the order of a network's layers, but with each head's second layer by hidden unit."""
        width, players = self._width, self._players
        heads = flat[: self._first_layer].reshape(players + 1, -1, HIDDEN)
        return Layers(
            flat[self._first_layer :].reshape(ROWS, width)[: inputs + 1],
            heads[:, :width].reshape(players + 1, HIDDEN, width // 2, 2).transpose(0, 2, 1, 3),
            heads[:, width],
            heads[:, width + 1 : width + 1 + players],
            heads[:, width + 1 + players, :players],
        )

    def randomise(self, inputs: int, active: float, is_silent: bool) -> None:
        """So that the units start half on, whatever the number of inputs that are `active`."""
        rng, own = np.random.default_rng(self._seed), self._views(self.weights, inputs)
        own.first[1:] = rng.normal(0, FIRST_SPREAD / math.sqrt(active + 1), own.first[1:].shape)
        own.first[0] = own.second_biases[:] = 0.2
        second = rng.normal(0, self._width**-0.5, own.second.shape)
        own.second[:] = second - second.mean(axis=(1, 3), keepdims=True)
        own.third[:] = rng.normal(0, 0 if is_silent else THIRD_SPREAD, own.third.shape)
        self.blend(inputs, 1.0)

    def restore(self, layers: Layers) -> None:
        inputs = len(layers.first) - 1
        for own, layer, bits in zip(self._views(self.weights, inputs), layers, _BITS, strict=True):
            own[:] = layer / 2**bits
        used = self._used(inputs)
        self._average[used] = self._anchors[used] = self.weights[used]

    def _used(self, inputs: int) -> slice:
        return slice(self._first_layer + (inputs + 1) * self._width)

    def blend(self, inputs: int, share: float) -> None:
        """A moving average of the weights is less noisy than the latest ones (Polyak, 1992)."""
        used = self._used(inputs)
        self._average[used] += np.float32(share) * (self.weights[used] - self._average[used])

    def quantised(self, inputs: int) -> Layers:
        forms = layer_forms(inputs, self._width, self._players)
        layers = zip(self._views(self._average, inputs), _BITS, forms, strict=True)
        return Layers(*(np.rint(x * 2**bits).astype(form[1], "C") for x, bits, form in layers))

    def show(self, replay: Sequence[Samples], images: Any) -> None:
        learner = self.learner
        learner.replay, learner.replay_count = small_array(Samples, replay), len(replay)
        learner.images, learner.symmetries = shared_array(Int16, images), len(images)
