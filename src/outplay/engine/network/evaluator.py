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
    all_shorts,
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
ONE = 1 << FIRST_BITS
LARGEST_WEIGHT, LARGEST_HIDDEN = 4, 8
LARGEST_LEAD = 100.0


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
    is_squared: bool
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
    evaluate_gain: float
    """If not zero, the network only corrects `evaluate`, of which this much is added to it."""
    is_in_own_units: bool
    """Whether values are then given in the units of `evaluate`, and not as payoffs."""

    is_ready: bool
    """Whether the accumulator holds any position."""
    accumulator: Array[Int16]
    activations: Array[Int16]
    pairs: Array[Int32]
    """The same memory."""
    hidden: Array[Int32]
    head: int
    lead: float
    """What `evaluate` adds for the first of two players, and takes from the second."""

    def run(self, ply: int, player: int, turn: int) -> float:
        """The payoff that this player can expect. It has the form of `Evaluator.function`."""
        if ply != SAME_POSITION:
            self.propagate(ply, turn)
        if self.is_in_own_units:
            return self.logit(player) / self.evaluate_gain
        value = self.centre + self.scale * self.output(player)
        return min(max(value, self.lowest), self.highest)

    def propagate(self, ply: int, turn: int) -> None:
        inputs, viewer = self.inputs, max(turn, 0)
        if not self.is_ready:
            inputs.forget()
        # Another viewer's features may have little in common with these.
        follows = self.is_ready and (viewer == inputs.reader.viewer or not inputs.features_shape)
        inputs.reader.viewer, self.is_ready = viewer, True
        if follows:
            inputs.update(ply)
        else:
            inputs.restart(ply)
        self.head, self.lead = self.weights.head(turn), self.lead_at(ply)
        self.accumulate(self.accumulator if follows else self.weights.first)
        self.activate_hidden()

    def lead_at(self, ply: int) -> float:
        if not self.evaluate_gain:
            return 0.0
        lead = self.evaluate_gain * self.inputs.rules[0].evaluate(ply, 0)
        return min(max(lead, -LARGEST_LEAD), LARGEST_LEAD)

    def accumulate(self, before: Array[Int16]) -> None:
        first, width, inputs = self.weights.first, self.weights.width, self.inputs
        added, removed, sums, activations = (
            inputs.added,
            inputs.removed,
            self.accumulator,
            self.activations,
        )
        is_squared = self.weights.is_squared
        top = ONE - is_squared
        for unit in range(0, width, 2 * SHORT_LANES):
            other = unit + SHORT_LANES
            low, high = shorts_at(before, unit), shorts_at(before, other)
            for place in range(inputs.added_count):
                low = low + shorts_at(first, added[place] * width + unit)
                high = high + shorts_at(first, added[place] * width + other)
            for place in range(inputs.removed_count):
                low = low - shorts_at(first, removed[place] * width + unit)
                high = high - shorts_at(first, removed[place] * width + other)
            put(sums, unit, low)
            put(sums, other, high)
            low, high = clipped(low, 0, top), clipped(high, 0, top)
            if is_squared:  # one factor is halved, so that the product fits
                low = shifted(low * shifted(low, 1) + all_shorts(ONE // 4), FIRST_BITS - 1)
                high = shifted(high * shifted(high, 1) + all_shorts(ONE // 4), FIRST_BITS - 1)
            put(activations, unit, low)
            put(activations, other, high)

    def activate_hidden(self) -> None:
        weights, pairs = self.weights, self.pairs
        second, start = weights.second, self.head * weights.width * HIDDEN
        # Four sums, since each product must wait for the last one of its own.
        a = ints_at(weights.second_biases, self.head * HIDDEN)
        b = c = d = all_ints(0)
        for pair in range(0, weights.width >> 1, 4):
            at = start + pair * SHORT_LANES
            a = a + pair_products(pairs[pair], shorts_at(second, at))
            b = b + pair_products(pairs[pair + 1], shorts_at(second, at + SHORT_LANES))
            c = c + pair_products(pairs[pair + 2], shorts_at(second, at + 2 * SHORT_LANES))
            d = d + pair_products(pairs[pair + 3], shorts_at(second, at + 3 * SHORT_LANES))
        sums = shifted(a + b + (c + d), FIRST_BITS)
        put(self.hidden, 0, clipped(sums, 0, LARGEST_HIDDEN << LATER_BITS))

    def output(self, player: int) -> float:
        return squashed(self.logit(player)) if self.weights.is_squashed else self.logit(player)

    def logit(self, player: int) -> float:
        weights = self.weights
        unit = self.head * weights.players + player
        products = ints_at(self.hidden, 0) * ints_at(weights.third, unit * HIDDEN)
        value = (total(products) + weights.third_biases[unit]) * 2.0 ** (-2 * LATER_BITS)
        return value + self.lead * (1 - 2 * player)
