"""The selection rule: UCB1 or UCB1-tuned for a player, and a weighted draw for chance."""

import math

from outplay.engine.mcts.config import Config
from outplay.engine.mcts.payoffs import Span
from outplay.engine.mcts.rave import RaveStats
from outplay.engine.mcts.tree import VISIT, VISIT_SHIFT, Node, Tree
from outplay.native.rules import Rules
from outplay.native.structs import (
    Array,
    Struct,
    float_bits,
    leading_zeros,
    native,
    shift_unsigned,
    struct,
)

UCB1, UCB1_TUNED = range(2)
GOLDEN_RATIO = (5**0.5 - 1) / 2
_LN_2 = math.log(2)
_STEP_BITS = 6
ROOT_LOGS = (65 - VISIT_SHIFT) << _STEP_BITS


@native
def rough_log(count: int) -> float:
    """Within 0.006 of the natural logarithm, which would take a seventh of a fast game's search."""
    bits = float_bits(float(count))
    fraction = (bits & 2**52 - 1) * 2.0**-52
    return ((bits >> 52) - 1023 + fraction * (1.3466 - 0.3466 * fraction)) * _LN_2


@struct
class Selection(Struct):
    """UCB1 and UCB1-tuned (Auer, Cesa-Bianchi and Fischer, 2002)."""

    config: Config
    rule: int
    root_logs: Array[float]
    """sqrt(ln n), by the leading bits of n. It starts as zeros."""

    def root_log(self, counts: int) -> float:
        """Each step down the tree would otherwise have to wait for a logarithm and a root."""
        zeros = leading_zeros(counts | VISIT)
        leading = shift_unsigned(counts << zeros, 63 - _STEP_BITS) | 1 << _STEP_BITS
        slot = (zeros << _STEP_BITS) + leading
        if not self.root_logs[slot]:
            visits = shift_unsigned(leading << 63 - _STEP_BITS, zeros + VISIT_SHIFT)
            self.root_logs[slot] = math.sqrt(rough_log(max(visits, 1)))
        return self.root_logs[slot]

    def best_child(self, tree: Tree, parent: Node, span: Span, only_unproven: bool) -> int:
        """With `only_unproven`, a proven child is chosen only if there is no other."""
        root_log = self.root_log(parent.counts)
        bonus = self.config.exploration * span.spread() * root_log
        best = first = parent.first_child()
        end = first + parent.child_count()
        highest = -math.inf
        if not tree.has_rave_stats and not only_unproven:
            for index in range(first, end):
                bound = tree.nodes[index].mean + bonus * tree.nodes[index].uncertainty
                if bound > highest:
                    best, highest = index, bound
            if not tree.is_shared or tree.nodes[best].counts % VISIT == 0:
                return best
            highest = -math.inf
        bias = 1.0 / self.config.rave_equivalence
        for index in range(first, end):
            if only_unproven and tree.nodes[index].is_proven:
                continue
            if tree.has_rave_stats:
                stats = tree.rave_stats[index]
                bound = stats.estimate(bias)
                gap = max(highest - bound, 0.0)
                if gap * gap * max(stats.weight, 1.0) > bonus * bonus:
                    continue  # as most do, which spares a root and a division
                bound += bonus * self.rave_uncertainty(stats, root_log)
            else:
                bound = tree.nodes[index].mean + bonus * tree.nodes[index].uncertainty
            if bound > highest and tree.is_shared:
                bound = self.after_virtual_losses(tree, index, bound, span)
            if bound > highest:
                best, highest = index, bound
        return best

    def rave_uncertainty(self, stats: RaveStats, root_log: float) -> float:
        variance = 1.0 / max(stats.weight, 1.0)
        if self.rule == UCB1_TUNED:
            variance *= min(0.25, stats.variance + root_log * math.sqrt(2.0 * variance))
        return math.sqrt(variance)

    def after_virtual_losses(self, tree: Tree, index: int, bound: float, span: Span) -> float:
        """Virtual loss: a simulation under way counts as lost, to spread the threads."""
        node = tree.nodes[index]
        losses = node.counts % VISIT
        if not losses:
            return bound
        weight = tree.rave_stats[index].weight if tree.has_rave_stats else node.visits()
        lowest = min(span.lowest, bound)
        return lowest + (bound - lowest) * (weight / (weight + losses))

    def outcome(self, tree: Tree, parent: Node, rules: Rules, is_root: bool) -> int:
        """Draw an outcome of chance by its weight.

        Progressive widening (Couetoux and others, 2011): among many outcomes the tree would stay
        shallow, so a node keeps to a sample of them, which grows with its visits. Multiples of
        the golden ratio spread that sample evenly over the weights.
        """
        low, count = parent.first_child(), parent.child_count()
        high = low + count - 1
        lot = rules.random_fraction()
        if count > self.config.widen_above and not is_root:
            width = int(self.config.widening * math.sqrt(parent.visits() + 1))
            if width < count:
                lot = int(lot * width) * GOLDEN_RATIO
                lot -= int(lot)
        lot *= tree.cumulative_weights[high]
        while low < high:
            middle = (low + high) >> 1
            if tree.cumulative_weights[middle] > lot:
                high = middle
            else:
                low = middle + 1
        return low
