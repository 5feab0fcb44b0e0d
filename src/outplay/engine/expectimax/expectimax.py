"""Expectiminimax (Michie, 1966) with alpha-beta, and Ballard's (1983) Star1 and Star2.

The root's player maximises their own value, and every other player minimises it. With three or
more players that is paranoid search (Sturtevant and Korf, 2000). If `opponents` is set, it is
best-reply search (Schadd and Winands, 2011) in the form that keeps to the rules, BRS+ (Esser and
others, 2013): of the opponents in a round only one chooses, and the rest play a default move.

Every value is fail-soft: at or below alpha it is an upper bound, at or above beta a lower bound,
and between them exact. If its node's flags are then PROVEN, that holds at any greater depth.
"""

import math

from outplay.contract.hooks import CHANCE
from outplay.engine.core.ordering import NO_PLACE, Ordering
from outplay.engine.core.proofs import HORIZON, PROVEN, PRUNED
from outplay.engine.core.root import NO_MOVE
from outplay.engine.core.scores import estimate_in
from outplay.engine.core.sorting import sort_indexes
from outplay.engine.core.table import EMPTY
from outplay.engine.expectimax.node import ValueNode
from outplay.engine.expectimax.search import ValueSearch
from outplay.engine.expectimax.walk import HUGE
from outplay.native.structs import struct

# The values of an entry in the table.
LOWER = 0
UPPER = 1


@struct
class Expectimax(ValueSearch):
    ordering: Ordering
    star: int
    """At chance nodes: 0 for no pruning, 1 for Star1, 2 for Star2 as well."""
    uses_quiescence: bool

    def run(self) -> None:
        self.deepen()

    def begin(self) -> None:
        self.open_root()
        if not self.searches:
            self.ordering.clear(self.rules.max_ply)
        if self.is_choice:
            self.root.sort_by_priority(self.rules)

    def search_first_node(self, node: ValueNode) -> None:
        self.find_first_bounds(node, self.player)
        node.alpha, node.beta = -math.inf, math.inf
        if self.is_choice:
            self.choose_at_root(node)
        else:
            self.value = self.average(node)

    def choose_at_root(self, node: ValueNode) -> None:
        root = self.root
        for place in range(root.count):
            # An estimate at the upper bound must not hide a move that is sure to reach it.
            prunes = root.prunes and root.best != NO_MOVE and self.value < node.highest
            index, alpha, before = (
                root.order[place],
                self.value if prunes else -math.inf,
                self.nodes,
            )
            value = self.try_move(node, index, alpha, math.inf)
            if self.rules.halted():
                root.moves[index].nodes += self.nodes - before
                return
            self.record(index, value, value > alpha, before)
            node.flags |= self.path[1].flags
            if value >= node.highest and self.path[1].flags == PROVEN:
                root.best, self.value, node.flags = index, value, PROVEN
                return
            if root.best == NO_MOVE or value > self.value:
                root.best, self.value = index, value

    def trusts_partial_iteration(self) -> bool:
        return self.is_choice

    def adopt(self) -> None:
        """The next iteration takes the best move first, and then the others by their values."""
        root = self.root
        self.keep_iteration()
        for index in range(root.count):
            value = estimate_in(root.moves[index].kept.score)
            root.keys[index] = math.inf if index == root.best else value
        sort_indexes(root.order, root.keys, root.count)

    def is_finished(self) -> bool:
        return self.is_settled() or self.root.line.is_proven

    def models_opponents(self) -> bool:
        return self.is_rivalry or self.rules.num_players == 1

    def line_is_best_play(self) -> bool:
        """An opponent's move in it may only have been good enough for a cutoff."""
        return self.rules.num_players == 1

    # Any node

    def try_move(self, parent: ValueNode, place: int, alpha: float, beta: float) -> float:
        node = self.step(parent, place)
        return self.enter(parent, node, alpha, beta, False)

    def enter(
        self, parent: ValueNode, node: ValueNode, alpha: float, beta: float, probes: bool
    ) -> float:
        """A node's value. A probe tries only its first move, which bounds it from one side."""
        if self.rules.halted():
            return 0.0
        node.alpha, node.beta = alpha, beta
        if node.is_leaf:
            self.read_leaf(node)
            value = self.within_bounds(self.leaf_value(node, self.player), self.player, parent)
            is_noisy = self.uses_quiescence and node.flags == HORIZON and node.player != CHANCE
            return self.quiesce(parent, node, value) if is_noisy else value
        self.find_bounds(node, self.player, parent.lowest, parent.highest)
        if node.highest <= alpha:
            return node.highest
        if node.lowest >= beta:
            return node.lowest
        value = self.search_with_table(node, probes)
        parent.spare_depth = min(parent.spare_depth, node.spare_depth)
        return value

    def search_with_table(self, node: ValueNode, probes: bool) -> float:
        alpha, beta, key = node.alpha, node.beta, self.key_of(node)
        entry = self.table.probe(key)
        if self.stands_in(node, entry):
            lower, upper = entry.value(LOWER), entry.value(UPPER)
            if lower >= beta or upper <= alpha or lower == upper:
                self.rely_on(node, entry)
                return upper if upper <= alpha else lower

        node.end = self.rules.moves(node.ply, node.start)
        node.open(node.player == self.player)
        if node.player == CHANCE:
            value = self.average(node)
        else:
            value = self.choose(node, node.start + entry.move_index, probes)
        if not self.rules.halted():
            is_lower = value > alpha and (node.maximises or not probes)
            is_upper = value < beta and not (node.maximises and probes)
            self.store(node, key, value if is_lower else -math.inf, value if is_upper else math.inf)
        return value

    def store(self, node: ValueNode, key: int, lower: float, upper: float) -> None:
        """Keep the other bound too, if an earlier visit has found it on the same grounds."""
        entry = self.table.probe(key)
        if entry.bound != EMPTY:
            old_lower, old_upper = entry.value(LOWER), entry.value(UPPER)
            agrees = entry.flags == node.flags and old_lower <= upper and lower <= old_upper
            if agrees and (entry.depth == node.depth or not node.flags & HORIZON):
                lower, upper = max(lower, old_lower), min(upper, old_upper)
                node.spare_depth = min(node.spare_depth, node.depth - entry.depth)
        entry.set_value(LOWER, lower)
        entry.set_value(UPPER, upper)
        self.save(node, key)

    # A player's node

    def choose(self, node: ValueNode, first: int, probes: bool) -> float:
        """Try the hash move, or else a killer. The others are ranked only if it does not cut."""
        rules = self.rules
        self.find_default(node)
        if node.end - node.start == 1 or (node.waiting and not node.may_reply):
            self.cuts(node, node.default_place)
            node.flags |= PRUNED if node.end - node.start > 1 else PROVEN
            return node.best
        if not node.start <= first < node.end:
            first = self.ordering.killer_place(rules, node)
        if first == NO_PLACE or not (self.cuts(node, first) or probes):
            self.try_others(node, first, probes)
        has_failed = node.best < node.alpha if node.maximises else node.best > node.beta
        if not has_failed and not rules.halted():
            self.ordering.reward(self.config, node, rules.move_stack[node.best_place])
        return node.best

    def try_others(self, node: ValueNode, done: int, probes: bool) -> None:
        # Among leaves, order matters only if one may cut.
        has_leaves = node.depth == 1 and not self.uses_quiescence and not probes
        is_ranked = not has_leaves or node.can_fail(node.maximises)
        if is_ranked:
            self.ordering.rank(self.rules, node)
        for count in range(node.end - node.start):
            place = node.start + count
            if is_ranked:
                place = self.ordering.picker.pick(node.start, node.end)
            if place != done and (self.cuts(node, place) or probes):
                return

    def cuts(self, node: ValueNode, place: int) -> bool:
        """Search one move, and say whether the rest can be skipped."""
        if self.rules.halted():
            return True
        value = self.try_move(node, place, node.alpha, node.beta)
        flags = self.path[node.ply + 1].flags
        if node.take(value, place):
            node.flags = flags  # a cut rests on this move alone
            return True
        node.flags |= flags
        return False

    def quiesce(self, parent: ValueNode, node: ValueNode, estimate: float) -> float:
        """Quiescence search: at the horizon a player may stand pat, or make a noisy move."""
        node.open(node.player == self.player)
        node.lowest, node.highest = parent.lowest, parent.highest
        if not node.take(estimate, node.start) and node.depth > -self.config.quiescence_depth:
            node.end = self.rules.noisy_moves(node.ply, node.start)
            self.try_others(node, NO_PLACE, False)
            node.flags = HORIZON
        return node.best

    # A chance node

    def average(self, node: ValueNode) -> float:
        """Star1: stop once the outcomes that are left cannot bring the average into the window."""
        chance = self.chance
        end = chance.lay_out(self.rules, node)
        prunes = self.star > 0 and (node.lowest > -HUGE or node.highest < HUGE)
        flags = node.flags
        if prunes:
            chance.bound(node, end)
            if self.star > 1 and self.probes_cut(node, end):
                return node.best
        total, least, most = 0.0, math.inf, -math.inf
        for at in range(node.start, end):
            outcome, alpha, beta, before = chance.outcomes[at], -math.inf, math.inf, self.nodes
            if prunes:
                outcome.set_window(node, total, total)
                alpha, beta = outcome.alpha, outcome.beta
            value = self.try_move(node, outcome.place, alpha, beta)
            if self.rules.halted():
                return 0.0
            flags |= self.path[node.ply + 1].flags
            total += outcome.probability * value
            if value <= alpha or value >= beta:
                node.flags |= flags  # with those of the probes
                if value <= alpha:
                    return min(total + outcome.later_highest, node.alpha)
                return max(total + outcome.later_lowest, node.beta)
            least, most = min(least, value), max(most, value)
            if node.ply == 0:
                self.record_outcome(outcome, value, before)
        node.flags = flags
        return min(max(total, least), most)  # so that rounding leaves a certain value as it is

    def probes_cut(self, node: ValueNode, end: int) -> bool:
        """Star2: one move after each outcome bounds its value. Together, these may cut."""
        chance = self.chance
        if not (node.can_fail(True) or node.can_fail(False)):
            return False
        lowest = highest = 0.0
        for at in range(node.start, end):
            outcome = chance.outcomes[at]
            child = self.step(node, outcome.place)
            maximises = child.player == self.player
            is_useful = child.is_leaf or (child.player != CHANCE and node.can_fail(maximises))
            if self.rules.halted() or not is_useful:
                break
            outcome.set_window(node, lowest, highest)
            alpha, beta = outcome.alpha, outcome.beta
            value = self.enter(node, child, alpha, beta, True)
            node.flags |= child.flags
            if value > alpha and (maximises or child.is_leaf):
                outcome.lowest = value
            if value < beta and (not maximises or child.is_leaf):
                outcome.highest = value
            lowest += outcome.probability * outcome.lowest
            highest += outcome.probability * outcome.highest
            if outcome.lowest >= beta:
                node.best = max(lowest + outcome.later_lowest, node.beta)
                return True
            if outcome.highest <= alpha:
                node.best = min(highest + outcome.later_highest, node.alpha)
                return True
        chance.add_up(node, end)
        return False
