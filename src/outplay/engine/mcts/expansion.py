"""Expansion: gives a leaf its children, from the moves on the stack."""

from outplay.engine.core.evaluator import Evaluator
from outplay.engine.mcts.config import Config
from outplay.engine.mcts.payoffs import UNTRIED, Span
from outplay.engine.mcts.tree import UNKNOWN, Tree
from outplay.native.rules import OVER, Rules
from outplay.native.structs import Struct, float_bits, struct

_MAGNITUDE = 2**63 - 1
_TIE_BREAK = 1e-9
"""Of the payoffs' spread: the noise that decides between equal priors."""


@struct
class Expansion(Struct):
    config: Config
    uses_priors: bool
    uses_rave: bool

    def initialise(self, tree: Tree, rules: Rules, first: int, count: int) -> None:
        """The children get their first visits in a random order."""
        for place in range(count):
            urgency = UNTRIED + rules.random_fraction() * (UNTRIED / 2**33)
            tree.nodes[first + place].reset(rules.move_stack[place], UNKNOWN, urgency)

    def prioritise(self, tree: Tree, rules: Rules, ply: int, first: int, count: int) -> None:
        """Moves of higher priority get their first visits sooner."""
        rules.prioritise(ply, 0, count)
        for place in range(count):
            bits = float_bits(rules.priorities[place])
            rank = (bits ^ (bits >> 63) & _MAGNITUDE) >> 32  # 32 bits, in the order of the floats
            tree.nodes[first + place].mean += rank * (UNTRIED / 2**33)

    def set_priors(
        self, tree: Tree, rules: Rules, ply: int, first: int, count: int, span: Span
    ) -> None:
        if self.uses_priors:
            rules.priors(ply, 0, count)
        spread = span.spread()
        lowest = span.lowest if span.lowest <= span.highest else -spread / 2
        for place in range(count):
            node, stats = tree.nodes[first + place], tree.rave_stats[first + place]
            stats.mean = node.mean
            stats.weight = stats.amaf_weight = stats.amaf_mean = stats.variance = 0.0
            stats.index = rules.move_index(ply, node.move) + 1 if self.uses_rave else 0
            if self.uses_priors and rules.prior_visits[place] > 0:
                stats.weight = rules.prior_visits[place]
                share = rules.priorities[place] / rules.prior_visits[place]
                stats.mean = lowest + spread * (share + _TIE_BREAK * rules.random_fraction())
                stats.variance = share * (1.0 - share)

    def set_values(
        self, tree: Tree, rules: Rules, ply: int, first: int, count: int, network: Evaluator
    ) -> None:
        """A network's value of each child is its prior, and counts as one visit."""
        mover = rules.turn(ply)
        for child in range(first, first + count):
            if rules.halted():
                return
            rules.play(ply, tree.nodes[child].move)
            stats, turn = tree.rave_stats[child], rules.turn(ply + 1)
            if turn == OVER:
                stats.mean = rules.payoff(ply + 1, mover)
            else:
                stats.mean = network.value(rules, ply + 1, mover, turn)
            stats.weight = 1.0

    def weigh_outcomes(self, tree: Tree, rules: Rules, ply: int, first: int, count: int) -> None:
        """A widened node lists its outcomes from a random one on, so that its sample is its own."""
        rules.weigh_chance(ply, 0, count)
        weights, start = rules.priorities, 0
        if count > self.config.widen_above and ply > 0:
            lot = 0.0
            for place in range(count):
                lot += weights[place]
            lot *= rules.random_fraction()
            while start < count - 1 and lot >= weights[start]:
                lot -= weights[start]
                start += 1
        total = 0.0
        for child in range(first, first + count):
            total += weights[start]
            tree.nodes[child].move, tree.cumulative_weights[child] = rules.move_stack[start], total
            start = start + 1 if start < count - 1 else 0
