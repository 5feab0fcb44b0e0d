"""Backpropagation and Adam (Kingma and Ba, 2015), on positions drawn from a replay buffer.

It is the network of `evaluator.py`, in floats. Of the first layer, a batch touches only the rows of
its own inputs.
"""

import math

from outplay.engine.network.evaluator import HIDDEN, LARGEST_HIDDEN, LARGEST_WEIGHT, squashed
from outplay.native.random import INCREMENT, MULTIPLIER
from outplay.native.structs import (
    Array,
    Float32,
    Int8,
    Int16,
    Int32,
    Struct,
    shift_unsigned,
    struct,
)
from outplay.native.vectors import (
    LANES,
    all_floats,
    clipped,
    floats_at,
    put,
    roots,
    total,
    where_between,
)

MOMENTUM, MEMORY = 0.9, 0.998
"""Adam's two betas."""
EPSILON = 1e-4
TINY = 1e-12
"""It keeps the moments from becoming subnormal numbers, which are very slow."""


@struct
class Samples(Struct):
    """Positions, each with the value that every player should give it."""

    count: int
    starts: Array[Int32]
    """Where each one's rows begin, and then where the last one's end."""
    rows: Array[Int16]
    heads: Array[Int8]
    leads: Array[Float32]
    """As `NetworkEvaluator.lead`."""
    targets: Array[Float32]


@struct
class Learner(Struct):
    width: int
    players: int
    is_squashed: bool
    is_squared: bool
    weights: Array[Float32]
    """Each head, and then the first layer by row."""
    anchors: Array[Float32]
    """Weight decay draws towards these. A resumed run has its first weights here."""
    gradients: Array[Float32]
    means: Array[Float32]
    squares: Array[Float32]
    head_size: int
    """A head is a row for each hidden unit, their biases, a row for each player, and theirs."""
    first_layer: int

    replay: Array[Samples]
    replay_count: int
    images: Array[Int16]
    """For each symmetry, what becomes of each row."""
    symmetries: int
    row_room: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    largest_error: float
    """As in the Huber loss."""
    random_state: int
    steps: int
    loss: float
    """The sum of squared errors."""

    places: Array[int]
    place_count: int
    """Where the rows of the position at hand lie among the weights."""
    is_touched: Array[Int8]
    touched: Array[Int16]
    touched_count: int
    activations: Array[Float32]
    slopes: Array[Float32]
    errors: Array[Float32]
    hidden: Array[Float32]
    hidden_errors: Array[Float32]

    def random_below(self, count: int) -> int:
        self.random_state = self.random_state * MULTIPLIER + INCREMENT
        return shift_unsigned(shift_unsigned(self.random_state, 32) * count, 32)

    def learn_batch(self) -> None:
        for _ in range(self.batch_size):
            samples = self.replay[self.random_below(self.replay_count)]
            self.learn(samples, self.random_below(samples.count))
        self.steps += 1
        warmth = math.sqrt(min(1.0, self.steps * (1.0 - MEMORY)))  # in place of bias correction
        self.adam(0, self.first_layer, self.learning_rate * warmth)
        for place in range(self.touched_count):
            start = self.first_layer + self.touched[place] * self.width
            self.adam(start, start + self.width, self.learning_rate * warmth)
            self.is_touched[self.touched[place]] = 0
        self.touched_count = 0

    def learn(self, samples: Samples, number: int) -> None:
        images = self.random_below(self.symmetries) * self.row_room
        self.place_count = 0
        self.use_row(0)
        for place in range(samples.starts[number], samples.starts[number + 1]):
            self.use_row(self.images[images + samples.rows[place]])
        head = samples.heads[number] * self.head_size
        self.forward(head)
        put(self.hidden_errors, 0, all_floats(0.0))
        for player in range(self.players):
            lead = samples.leads[number] * (1 - 2 * player)
            self.compare(head, player, lead, samples.targets[number * self.players + player])
        self.backward(head)

    def use_row(self, row: int) -> None:
        self.places[self.place_count] = self.first_layer + row * self.width
        self.place_count += 1
        if not self.is_touched[row]:
            self.is_touched[row], self.touched[self.touched_count] = 1, row
            self.touched_count += 1

    def forward(self, head: int) -> None:
        weights, width, places, activations = (
            self.weights,
            self.width,
            self.places,
            self.activations,
        )
        for unit in range(0, width, 4 * LANES):
            a = b = c = d = all_floats(0.0)
            for place in range(self.place_count):
                at = places[place] + unit
                a, b = a + floats_at(weights, at), b + floats_at(weights, at + LANES)
                c = c + floats_at(weights, at + 2 * LANES)
                d = d + floats_at(weights, at + 3 * LANES)
            put(activations, unit, clipped(a, 0.0, 1.0))
            put(activations, unit + LANES, clipped(b, 0.0, 1.0))
            put(activations, unit + 2 * LANES, clipped(c, 0.0, 1.0))
            put(activations, unit + 3 * LANES, clipped(d, 0.0, 1.0))
        for unit in range(0, width, LANES):
            activation = floats_at(activations, unit)
            put(self.slopes, unit, activation + activation if self.is_squared else all_floats(1.0))
            put(activations, unit, activation * activation if self.is_squared else activation)
        for hidden in range(HIDDEN):
            sums, row = all_floats(0.0), head + hidden * width
            for unit in range(0, width, LANES):
                sums = sums + floats_at(activations, unit) * floats_at(weights, row + unit)
            self.hidden[hidden] = total(sums)
        sums = floats_at(self.hidden, 0) + floats_at(weights, head + HIDDEN * width)
        put(self.hidden, 0, clipped(sums, 0.0, LARGEST_HIDDEN))

    def compare(self, head: int, player: int, lead: float, target: float) -> None:
        """The error is not scaled by the squashing's slope: that is the cross-entropy loss."""
        outputs = head + HIDDEN * (self.width + 1)
        row, bias = outputs + player * HIDDEN, outputs + self.players * HIDDEN + player
        hidden, weights = floats_at(self.hidden, 0), floats_at(self.weights, row)
        value = total(hidden * weights) + self.weights[bias] + lead
        error = (squashed(value) if self.is_squashed else value) - target
        self.loss += error * error
        error = min(max(error, -self.largest_error), self.largest_error)
        self.gradients[bias] += error
        put(self.gradients, row, floats_at(self.gradients, row) + all_floats(error) * hidden)
        passed = where_between(hidden, 0.0, LARGEST_HIDDEN, all_floats(error) * weights)
        put(self.hidden_errors, 0, floats_at(self.hidden_errors, 0) + passed)

    def backward(self, head: int) -> None:
        weights, gradients, width, errors = self.weights, self.gradients, self.width, self.errors
        activations, places, biases = self.activations, self.places, head + HIDDEN * self.width
        put(gradients, biases, floats_at(gradients, biases) + floats_at(self.hidden_errors, 0))
        for unit in range(0, width, LANES):
            sums, activation = all_floats(0.0), floats_at(activations, unit)
            for hidden in range(HIDDEN):
                error, at = all_floats(self.hidden_errors[hidden]), head + hidden * width + unit
                sums = sums + error * floats_at(weights, at)
                put(gradients, at, floats_at(gradients, at) + error * activation)
            sums = sums * floats_at(self.slopes, unit)
            put(errors, unit, where_between(activation, 0.0, 1.0, sums))
        for unit in range(0, width, 4 * LANES):
            a, b = floats_at(errors, unit), floats_at(errors, unit + LANES)
            c, d = floats_at(errors, unit + 2 * LANES), floats_at(errors, unit + 3 * LANES)
            for place in range(self.place_count):
                at = places[place] + unit
                put(gradients, at, floats_at(gradients, at) + a)
                put(gradients, at + LANES, floats_at(gradients, at + LANES) + b)
                put(gradients, at + 2 * LANES, floats_at(gradients, at + 2 * LANES) + c)
                put(gradients, at + 3 * LANES, floats_at(gradients, at + 3 * LANES) + d)

    def adam(self, start: int, end: int, rate: float) -> None:
        weights, gradients, means, squares = self.weights, self.gradients, self.means, self.squares
        anchors, decay = self.anchors, all_floats(rate * self.weight_decay)
        for at in range(start, end, LANES):
            gradient = floats_at(gradients, at) + all_floats(TINY)
            mean, square = floats_at(means, at), floats_at(squares, at)
            mean = mean + (gradient - mean) * all_floats(1.0 - MOMENTUM)
            square = square + (gradient * gradient - square) * all_floats(1.0 - MEMORY)
            step = mean * all_floats(rate) / (roots(square) + all_floats(EPSILON))
            weight = floats_at(weights, at)
            if self.weight_decay:
                step = step + decay * (weight - floats_at(anchors, at))
            weight = clipped(weight - step, -LARGEST_WEIGHT, LARGEST_WEIGHT)
            put(weights, at, weight)
            put(means, at, mean)
            put(squares, at, square)
            put(gradients, at, all_floats(0.0))
