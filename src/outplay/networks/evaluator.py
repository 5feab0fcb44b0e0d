"""A network, ready for one thread to evaluate the positions of its compiled rules."""

import ctypes
import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from outplay.compiler.codegen import heap
from outplay.compiler.hooks.program import NativeRules
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.network.evaluator import HIDDEN, NetworkEvaluator, Weights
from outplay.native.entry import entry_of
from outplay.native.structs import Int16, Int32
from outplay.networks.network import Network
from outplay.networks.schema import Schema

__all__ = ["NetworkEvaluator", "fill", "fill_from", "leaf_evaluator"]


_in_use: WeakKeyDictionary[NativeRules, tuple[Any, Any]] = WeakKeyDictionary()


def fill(own: NetworkEvaluator, network: Network, binding: NativeRules) -> None:
    fill_from(own, network, Schema.of(network.inputs, binding.program), heap.ROOM)
    own.inputs.rules = ctypes.pointer(binding.rules)  # type: ignore[assignment]


def fill_from(own: NetworkEvaluator, network: Network, schema: Schema, room: heap.Room) -> None:
    """All but its rules."""
    tables = schema.tables
    schema.fill(own.inputs, network.inputs, room)
    own.inputs.reader.players = network.subject.players
    layers = [tables.of(Int16 if x.dtype == np.int16 else Int32, x) for x in network.layers]
    own.weights = Weights(
        network.width,
        network.subject.players,
        network.scale.is_squashed,
        network.is_squared,
        *layers,
    )
    own.centre, own.scale, own.is_ready = network.scale.centre, network.scale.unit, False
    own.lowest, own.highest = -math.inf, math.inf
    own.evaluate_gain = network.scale.evaluate_gain
    own.activations = tables.zeros(Int16, network.width)
    own.pairs = ctypes.cast(own.activations, ctypes.POINTER(ctypes.c_int32))  # type: ignore
    own.accumulator, own.hidden = tables.zeros(Int16, network.width), tables.zeros(Int32, HIDDEN)


def leaf_evaluator(
    network: Network, binding: NativeRules, payoffs: Any = None, is_duel: bool = False
) -> Evaluator:
    """It lives as long as the binding, or until that is given another network.

    For a search of duels, one that corrects `evaluate` keeps that method's units.
    """
    old, own = _in_use.get(binding, (None, None))
    if old is not network:
        fill(own := NetworkEvaluator(), network, binding)
        _in_use[binding] = network, own
    own.lowest, own.highest = payoffs[:2] if payoffs else (-math.inf, math.inf)
    own.is_in_own_units = is_duel and own.evaluate_gain != 0
    return Evaluator(True, entry_of(NetworkEvaluator).address, ctypes.addressof(own), True)
