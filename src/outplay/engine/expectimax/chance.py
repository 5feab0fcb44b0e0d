"""The outcomes that a search follows from a chance node: all of them, or a sample.

The sample is stratified: the weights, laid end to end, are cut into equal parts, and one point is
drawn in each. The points depend only on how many chance nodes lie above, so sibling moves face the
same luck, and the noise mostly cancels when they are compared.
"""

import math

from outplay.engine.core.hashing import mixed
from outplay.engine.core.proofs import SAMPLED
from outplay.engine.expectimax.node import ValueNode
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, shift_unsigned, struct


@struct
class Outcome(Struct):
    place: int
    """Where it lies in the move stack."""
    probability: float
    later: float
    """The probability of all the outcomes after it."""
    lowest: float
    highest: float
    """What is known of its value."""
    later_lowest: float
    later_highest: float
    """What is known of the later outcomes' share of the average."""
    alpha: float
    beta: float

    def set_window(self, node: ValueNode, earlier_lowest: float, earlier_highest: float) -> None:
        """Outside it, the node's average is outside its own, whatever the others are worth."""
        self.alpha = (node.alpha - earlier_highest - self.later_highest) / self.probability
        self.beta = (node.beta - earlier_lowest - self.later_lowest) / self.probability
        if not self.alpha < self.beta:  # rounding has closed it
            self.alpha, self.beta = -math.inf, math.inf


@struct
class Chance(Struct):
    outcomes: Array[Outcome]
    """Parallel to the move stack."""
    samples: int
    """The most outcomes to follow. Zero is no limit."""
    seed: int

    def lay_out(self, rules: Rules, node: ValueNode) -> int:
        """Write the node's outcomes to `outcomes[node.start:]`, and return where they end."""
        rules.weigh_chance(node.ply, node.start, node.end)
        if rules.fault:
            return node.start
        total = 0.0
        for place in range(node.start, node.end):
            total += rules.priorities[place]
        if 0 < self.samples < node.end - node.start:
            node.flags |= SAMPLED
            return self.sample(rules.priorities, node, total)
        for place in range(node.start, node.end):
            self.outcomes[place].place = place
            self.outcomes[place].probability = rules.priorities[place] / total
        return node.end

    def sample(self, weights: Array[float], node: ValueNode, total: float) -> int:
        stream, end = mixed(self.seed, node.chances), node.start
        place, reached = node.start, weights[node.start]
        for part in range(self.samples):
            fraction = shift_unsigned(mixed(stream, part), 11) * 2.0**-53
            while reached <= (part + fraction) / self.samples * total and place + 1 < node.end:
                place += 1
                reached += weights[place]
            if end == node.start or self.outcomes[end - 1].place != place:
                self.outcomes[end].place, self.outcomes[end].probability = place, 0.0
                end += 1
            self.outcomes[end - 1].probability += 1 / self.samples
        return end

    def bound(self, node: ValueNode, end: int) -> None:
        """At first, each outcome may be worth anything within the node's bounds."""
        for at in range(node.start, end):
            self.outcomes[at].lowest, self.outcomes[at].highest = node.lowest, node.highest
        self.add_up(node, end)

    def add_up(self, node: ValueNode, end: int) -> None:
        # From the back, since taking each share off a total would lose small ones beside large.
        later = lowest = highest = 0.0
        for at in range(end - 1, node.start - 1, -1):
            outcome = self.outcomes[at]
            outcome.later, outcome.later_lowest, outcome.later_highest = later, lowest, highest
            later += outcome.probability
            lowest += outcome.probability * outcome.lowest
            highest += outcome.probability * outcome.highest
