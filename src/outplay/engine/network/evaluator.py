"""The network as a leaf evaluator: inputs, a wide layer, HIDDEN units, and a value for each player.

The first layer's sums, the accumulator, are kept from one position to the next, and only the rows
that differ are added or taken away. The later layers, a head, are chosen by whose turn it is. All
of it is in integers, so that the accumulator never drifts and every machine gives one answer.
"""

import math

from outplay.engine.core.evaluator import SAME_POSITION
from outplay.engine.network.inputs import Inputs
from outplay.native.structs import Array, Int16, Int32, Struct, native, struct
from outplay.native.vectors import (
    LANES,
    SHORT_LANES,
    all_ints,
    clipped,
    ints_at,
    pair_products,
    put,
    shifted,
    shorts_at,
    total,
)

HIDDEN = LANES
FIRST_BITS, LATER_BITS = 8, 10
"""The bits after the binary point: in the first layer, and in the others."""
LARGEST_WEIGHT, LARGEST_HIDDEN = 4, 8


@native
def squashed(number: float) -> float:
    """Close to tanh, from operations that every machine rounds alike."""
    sinh = number * (1.0 + number * number * (1.0 / 6.0))
    return sinh / math.sqrt(1.0 + sinh * sinh)


@struct
class Weights(Struct):
    width: int
    players: int
    is_squashed: bool
    """Whether payoffs lie in a known range, as wins and losses do."""
    first: Array[Int16]
    """By row and unit. Row 0 has the biases."""
    second: Array[Int16]
    """By head, pair of units, hidden unit, and which of the pair."""
    second_biases: Array[Int32]
    third: Array[Int32]
    """By head, player and hidden unit."""
    third_biases: Array[Int32]

    def head(self, turn: int) -> int:
        return turn if turn >= 0 else self.players


@struct
class NetworkEvaluator(Struct):
    inputs: Inputs
    weights: Weights
    centre: float
    scale: float
    """An output is a payoff's distance from `centre`, in these."""
    lowest: float
    highest: float

    is_ready: bool
    """Whether the accumulator holds any position."""
    accumulator: Array[Int16]
    activations: Array[Int16]
    pairs: Array[Int32]
    """The same memory."""
    hidden: Array[Int32]
    head: int

    def run(self, ply: int, player: int, turn: int) -> float:
        """The payoff that this player can expect. It has the form of `Evaluator.function`."""
        if ply != SAME_POSITION:
            self.propagate(ply, turn)
        value = self.centre + self.scale * self.output(player)
        return min(max(value, self.lowest), self.highest)

    def propagate(self, ply: int, turn: int) -> None:
        self.inputs.viewer = max(turn, 0)
        if self.is_ready:
            self.inputs.update(ply)
        else:
            self.inputs.forget()
            self.inputs.restart(ply)
            for unit in range(self.weights.width):
                self.accumulator[unit] = self.weights.first[unit]
            self.is_ready = True
        self.head = self.weights.head(turn)
        self.accumulate()
        self.activate_hidden()

    def accumulate(self) -> None:
        first, width, inputs = self.weights.first, self.weights.width, self.inputs
        added, removed, sums, activations = (
            inputs.added,
            inputs.removed,
            self.accumulator,
            self.activations,
        )
        for unit in range(0, width, 2 * SHORT_LANES):
            other = unit + SHORT_LANES
            low, high = shorts_at(sums, unit), shorts_at(sums, other)
            for place in range(inputs.added_count):
                low = low + shorts_at(first, added[place] * width + unit)
                high = high + shorts_at(first, added[place] * width + other)
            for place in range(inputs.removed_count):
                low = low - shorts_at(first, removed[place] * width + unit)
                high = high - shorts_at(first, removed[place] * width + other)
            put(sums, unit, low)
            put(sums, other, high)
            put(activations, unit, clipped(low, 0, 1 << FIRST_BITS))
            put(activations, other, clipped(high, 0, 1 << FIRST_BITS))

    def activate_hidden(self) -> None:
        weights, pairs = self.weights, self.pairs
        second, start = weights.second, self.head * weights.width * HIDDEN
        even, odd = ints_at(weights.second_biases, self.head * HIDDEN), all_ints(0)
        for pair in range(0, weights.width >> 1, 2):
            at = start + pair * SHORT_LANES
            even = even + pair_products(pairs[pair], shorts_at(second, at))
            odd = odd + pair_products(pairs[pair + 1], shorts_at(second, at + SHORT_LANES))
        put(
            self.hidden,
            0,
            clipped(shifted(even + odd, FIRST_BITS), 0, LARGEST_HIDDEN << LATER_BITS),
        )

    def output(self, player: int) -> float:
        weights = self.weights
        unit = self.head * weights.players + player
        products = ints_at(self.hidden, 0) * ints_at(weights.third, unit * HIDDEN)
        value = (total(products) + weights.third_biases[unit]) * 2.0 ** (-2 * LATER_BITS)
        return squashed(value) if weights.is_squashed else value
