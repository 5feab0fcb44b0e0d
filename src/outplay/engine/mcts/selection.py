"""Which child a simulation goes through: a player's by a bandit's rule, and chance's by lot."""

import math

from outplay.engine.mcts.hints import Hint
from outplay.engine.mcts.scale import Span
from outplay.engine.mcts.tree import VISIT, Node, Tree
from outplay.native.rules import Rules
from outplay.native.structs import Struct, float_bits, native, struct

FEW_OUTCOMES = 24
"""A chance node with no more is never narrowed."""
WIDENING = 2.0
"""Any other draws from a sample of this many times the root of its visits."""
GOLDEN_RATIO = (5**0.5 - 1) / 2
_LN_2 = math.log(2)


@native
def rough_log(count: int) -> float:
    """Within 0.006 of the natural logarithm, which would take a seventh of a fast game's search."""
    bits = float_bits(float(count))
    fraction = (bits & 2**52 - 1) * 2.0**-52
    return ((bits >> 52) - 1023 + fraction * (1.3466 - 0.3466 * fraction)) * _LN_2


@struct
class Selection(Struct):
    """UCB1 and UCB1-tuned (Auer, Cesa-Bianchi and Fischer, 2002)."""

    exploration: float
    is_tuned: bool

    def best_child(self, tree: Tree, parent: Node, span: Span, only_open: bool) -> int:
        """With `only_open`, a proven child is chosen only if there is no other."""
        log_visits = rough_log(max(parent.visits(), 1))
        reach = self.exploration * span.spread() * math.sqrt(log_visits)
        best = first = parent.first_child()
        end = first + parent.children()
        highest = -math.inf
        if not tree.has_hints and not only_open:
            for index in range(first, end):
                bound = tree.nodes[index].mean + reach * tree.nodes[index].uncertainty
                if bound > highest:
                    best, highest = index, bound
            if not tree.is_shared or tree.nodes[best].tally % VISIT == 0:
                return best
            highest = -math.inf
        for index in range(first, end):
            if only_open and tree.nodes[index].is_proven:
                continue
            if tree.has_hints:
                bound = self.hinted_bound(tree.hints[index], reach, log_visits)
            else:
                bound = tree.nodes[index].mean + reach * tree.nodes[index].uncertainty
            if bound > highest and tree.is_shared:
                bound = self.after_virtual_losses(tree, index, bound, span)
            if bound > highest:
                best, highest = index, bound
        return best

    def hinted_bound(self, hint: Hint, reach: float, log_visits: float) -> float:
        if not reach:
            return hint.estimate()
        doubt = 1.0 / max(hint.weight, 1.0)
        if self.is_tuned:
            doubt *= min(0.25, hint.variance + math.sqrt(2.0 * log_visits * doubt))
        return hint.estimate() + reach * math.sqrt(doubt)

    def after_virtual_losses(self, tree: Tree, index: int, bound: float, span: Span) -> float:
        """A simulation under way counts as lost, so that threads spread out (Chaslot, 2008)."""
        node = tree.nodes[index]
        losses = node.tally % VISIT
        if not losses:
            return bound
        weight = tree.hints[index].weight if tree.has_hints else node.visits()
        lowest = min(span.lowest, bound)
        return lowest + (bound - lowest) * (weight / (weight + losses))

    def outcome(self, tree: Tree, parent: Node, rules: Rules, is_root: bool) -> int:
        """Draw an outcome of chance by its weight.

        Among many outcomes no simulation would pass where another had been, and the tree would
        stay shallow. So a node keeps to a sample of them, which grows with its visits (Couetoux
        and others, 2011). Multiples of the golden ratio spread that sample evenly over the odds.
        """
        low, count = parent.first_child(), parent.children()
        high = low + count - 1
        lot = rules.random_fraction()
        if count > FEW_OUTCOMES and not is_root:
            width = int(WIDENING * math.sqrt(parent.visits() + 1))
            if width < count:
                lot = int(lot * width) * GOLDEN_RATIO
                lot -= int(lot)
        lot *= tree.odds[high]
        while low < high:
            middle = (low + high) >> 1
            if tree.odds[middle] > lot:
                high = middle
            else:
                low = middle + 1
        return low
