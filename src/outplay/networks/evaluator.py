"""A network, ready for one thread to evaluate the positions of its compiled rules."""

import ctypes
import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from outplay.compiler.hooks.program import NativeRules
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.network.evaluator import HIDDEN, NetworkEvaluator, Weights
from outplay.native.entry import entry_of
from outplay.native.memory import shared_array, small_array
from outplay.native.structs import Int16, Int32
from outplay.networks.network import Network
from outplay.networks.schema import Schema

__all__ = ["NetworkEvaluator", "fill", "leaf_evaluator"]


_in_use: WeakKeyDictionary[NativeRules, tuple[Any, Any]] = WeakKeyDictionary()


def fill(own: NetworkEvaluator, network: Network, binding: NativeRules) -> None:
    Schema.of(network.inputs, binding.program).fill(own.inputs, network.inputs)
    own.inputs.rules = ctypes.pointer(binding.rules)  # type: ignore[assignment]
    layers = [shared_array(Int16 if x.dtype == np.int16 else Int32, x) for x in network.layers]
    own.weights = Weights(
        network.width, network.subject.players, network.scale.is_squashed, *layers
    )
    own.centre, own.scale, own.is_ready = network.scale.centre, network.scale.unit, False
    own.lowest, own.highest = -math.inf, math.inf
    activations = np.zeros(network.width, np.int16)
    own.activations, own.pairs = shared_array(Int16, activations), shared_array(Int32, activations)
    own.accumulator = small_array(Int16, count=network.width)
    own.hidden = small_array(Int32, count=HIDDEN)


def leaf_evaluator(network: Network, binding: NativeRules, payoffs: Any = None) -> Evaluator:
    """It lives as long as the binding, or until that is given another network."""
    old, own = _in_use.get(binding, (None, None))
    if old is not network:
        fill(own := NetworkEvaluator(), network, binding)
        _in_use[binding] = network, own
    own.lowest, own.highest = payoffs[:2] if payoffs else (-math.inf, math.inf)
    return Evaluator(True, entry_of(NetworkEvaluator).address, ctypes.addressof(own), True)
