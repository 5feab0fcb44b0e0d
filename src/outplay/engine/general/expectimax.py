"""Expectiminimax (Michie, 1966) with alpha-beta, and Ballard's (1983) Star1 and Star2.

The root's player maximises their own value, and every other player minimises it. With three or
more players that is paranoid search (Sturtevant and Korf, 2000). If `walk.opponents` is set, it is
best-reply search (Schadd and Winands, 2011) in the form that keeps to the rules, BRS+ (Esser and
others, 2013): of the opponents in a round only one chooses, and the rest play a default move.

Every value is fail-soft: at or below alpha it is an upper bound, at or above beta a lower bound,
and between them exact. If its node's doubt is then SURE, that holds at any greater depth too.
"""

import math

from outplay.contract.hooks import CHANCE
from outplay.engine.general.node import HORIZON, SKIPPED, SURE, Node
from outplay.engine.general.ordering import NOWHERE, Ordering
from outplay.engine.general.table import MISS
from outplay.engine.general.walk import HUGE, Walk
from outplay.native.structs import Struct, struct

MAX_QUIESCENCE = 64

# A table entry's values.
LOWER = 0
UPPER = 1


@struct
class Expectimax(Struct):
    walk: Walk
    ordering: Ordering
    star: int
    """At chance nodes: 0 for no pruning, 1 for Star1, 2 for Star2 as well."""
    uses_quiescence: bool

    def run(self) -> None:
        walk = self.walk
        node = walk.begin()
        walk.find_bounds(node, walk.player, walk.lowest, walk.highest)
        node.alpha, node.beta = -math.inf, math.inf
        if node.turn == CHANCE:
            walk.root.value = self.average(node)
        else:
            self.choose_at_root(node)
        if not walk.rules.halted():
            walk.finish()

    def choose_at_root(self, node: Node) -> None:
        walk, root = self.walk, self.walk.root
        self.rank_root(node)
        for left in range(root.count, 0, -1):
            index = self.ordering.ranking.pop(0, left)
            # An estimate at the upper bound must not hide a move that is sure to reach it.
            prunes = root.prunes and root.best >= 0 and root.value < node.highest
            alpha, before = root.value if prunes else -math.inf, walk.nodes
            value = self.try_move(node, index, alpha, math.inf)
            root.moves[index].nodes += walk.nodes - before
            if walk.rules.halted():
                return
            doubt = walk.path[1].doubt
            root.record(index, value, doubt, value > alpha)
            node.doubt |= doubt
            if value >= node.highest and doubt == SURE:
                root.choose(index)
                node.doubt = SURE
                return
            if root.best < 0 or value > root.value:
                root.choose(index)

    def rank_root(self, node: Node) -> None:
        """The last iteration's best move, and then the others by their values."""
        root, ranking = self.walk.root, self.ordering.ranking
        if root.iteration == 1:
            self.ordering.rank(self.walk.rules, node)
            return
        for index in range(root.count):
            ranking.put(index, math.inf if index == root.favourite else root.moves[index].value, 0)
        ranking.arrange(0, root.count)

    def try_move(self, parent: Node, place: int, alpha: float, beta: float) -> float:
        node = self.walk.step(parent, place)
        return self.enter(parent, node, alpha, beta, False)

    def enter(self, parent: Node, node: Node, alpha: float, beta: float, probes: bool) -> float:
        """A node's value. A probe tries only its first move, which bounds it from one side."""
        walk = self.walk
        if walk.rules.halted():
            return 0.0
        node.alpha, node.beta = alpha, beta
        if node.is_leaf:
            walk.look_at(node)
            value = walk.within_bounds(walk.value_of(node, walk.player), walk.player, parent)
            is_noisy = self.uses_quiescence and node.doubt == HORIZON and node.turn != CHANCE
            return self.quiesce(parent, node, value) if is_noisy else value
        walk.find_bounds(node, walk.player, parent.lowest, parent.highest)
        if node.highest <= alpha:
            return node.highest
        if node.lowest >= beta:
            return node.lowest
        value = self.search_with_table(node, probes)
        parent.spare_depth = min(parent.spare_depth, node.spare_depth)
        return value

    def search_with_table(self, node: Node, probes: bool) -> float:
        walk, table, alpha, beta = self.walk, self.walk.table, node.alpha, node.beta
        key = walk.key_of(node)
        slot = table.find(key)
        if slot != MISS and table.entries[slot].holds_at(node.depth, walk.strict_depth):
            lower, upper = table.value(slot, LOWER), table.value(slot, UPPER)
            if lower >= beta or upper <= alpha or lower == upper:
                walk.rely_on(node, slot)
                return upper if upper <= alpha else lower

        walk.list_moves(node)
        node.open(node.turn == walk.player)
        if node.turn == CHANCE:
            value = self.average(node)
        else:
            first = NOWHERE if slot == MISS else node.start + table.entries[slot].move_index
            value = self.choose(node, first, probes)
        if not walk.rules.halted():
            is_lower = value > alpha and (node.maximises or not probes)
            is_upper = value < beta and not (node.maximises and probes)
            self.store(node, key, value if is_lower else -math.inf, value if is_upper else math.inf)
        return value

    def store(self, node: Node, key: int, lower: float, upper: float) -> None:
        """Keep the other bound too, if an earlier visit has found it on the same grounds."""
        table = self.walk.table
        slot = table.find(key)
        if slot != MISS:
            old = table.entries[slot]
            old_lower, old_upper = table.value(slot, LOWER), table.value(slot, UPPER)
            agrees = old.doubt == node.doubt and old_lower <= upper and lower <= old_upper
            if agrees and (old.depth == node.depth or not node.doubt & HORIZON):
                lower, upper = max(lower, old_lower), min(upper, old_upper)
                node.spare_depth = min(node.spare_depth, node.depth - old.depth)
        slot = self.walk.remember(node, key)
        table.set_value(slot, LOWER, lower)
        table.set_value(slot, UPPER, upper)

    # A player's node

    def choose(self, node: Node, first: int, probes: bool) -> float:
        """Try the table's move, or else a killer. The others are ranked only if it does not cut."""
        walk, rules = self.walk, self.walk.rules
        walk.find_default(node)
        if node.end - node.start == 1 or (node.waiting and not node.may_reply):
            self.cuts(node, node.default_place)
            node.doubt |= SKIPPED if node.end - node.start > 1 else SURE
            return node.best
        if not node.start <= first < node.end:
            first = self.ordering.killer_place(rules, node)
        if first == NOWHERE or not (self.cuts(node, first) or probes):
            self.try_others(node, first, probes)
        has_failed = node.best < node.alpha if node.maximises else node.best > node.beta
        if not has_failed and not rules.halted():
            self.ordering.reward(node, rules.move_stack[node.best_place])
        return node.best

    def try_others(self, node: Node, done: int, probes: bool) -> None:
        # Among leaves, order matters only if one may cut.
        has_leaves = node.depth == 1 and not self.uses_quiescence and not probes
        is_ranked = not has_leaves or node.can_fail(node.maximises)
        if is_ranked:
            self.ordering.rank(self.walk.rules, node)
        for count in range(node.end - node.start):
            place = node.start + count
            if is_ranked:
                place = self.ordering.ranking.pop(node.start, node.end - count)
            if place != done and (self.cuts(node, place) or probes):
                return

    def cuts(self, node: Node, place: int) -> bool:
        """Search one move, and say whether the rest can be skipped."""
        if self.walk.rules.halted():
            return True
        value = self.try_move(node, place, node.alpha, node.beta)
        doubt = self.walk.path[node.ply + 1].doubt
        if node.take(value, place):
            node.doubt = doubt  # a cut rests on this move alone
            return True
        node.doubt |= doubt
        return False

    def quiesce(self, parent: Node, node: Node, estimate: float) -> float:
        """At the horizon a player may stand on the estimate, or make a noisy move."""
        node.open(node.turn == self.walk.player)
        node.lowest, node.highest = parent.lowest, parent.highest
        if not node.take(estimate, node.start) and node.depth > -MAX_QUIESCENCE:
            node.end = self.walk.rules.noisy_moves(node.ply, node.start)
            self.try_others(node, NOWHERE, False)
            node.doubt = HORIZON
        return node.best

    # A chance node

    def average(self, node: Node) -> float:
        """Star1: stop once the outcomes that are left cannot bring the average into the window."""
        walk, dice = self.walk, self.walk.dice
        end = dice.lay_out(walk.rules, node)
        prunes = self.star > 0 and (node.lowest > -HUGE or node.highest < HUGE)
        doubt = node.doubt
        if prunes:
            dice.bound(node, end)
            if self.star > 1 and self.probes_cut(node, end):
                return node.best
        total, least, most = 0.0, math.inf, -math.inf
        for at in range(node.start, end):
            outcome, alpha, beta, before = dice.outcomes[at], -math.inf, math.inf, walk.nodes
            if prunes:
                outcome.set_window(node, total, total)
                alpha, beta = outcome.alpha, outcome.beta
            value = self.try_move(node, outcome.place, alpha, beta)
            if walk.rules.halted():
                return 0.0
            doubt |= walk.path[node.ply + 1].doubt
            total += outcome.probability * value
            if value <= alpha or value >= beta:
                node.doubt |= doubt  # with those of the probes
                if value <= alpha:
                    return min(total + outcome.later_highest, node.alpha)
                return max(total + outcome.later_lowest, node.beta)
            least, most = min(least, value), max(most, value)
            if node.ply == 0:
                walk.note_outcome(outcome, value, before)
        node.doubt = doubt
        return min(max(total, least), most)  # so that rounding leaves a certain value as it is

    def probes_cut(self, node: Node, end: int) -> bool:
        """Star2: one move after each outcome bounds its value. Together, these may cut."""
        walk, dice = self.walk, self.walk.dice
        if not (node.can_fail(True) or node.can_fail(False)):
            return False
        lowest = highest = 0.0
        for at in range(node.start, end):
            outcome = dice.outcomes[at]
            child = walk.step(node, outcome.place)
            maximises = child.turn == walk.player
            is_useful = child.is_leaf or (child.turn != CHANCE and node.can_fail(maximises))
            if walk.rules.halted() or not is_useful:
                break
            outcome.set_window(node, lowest, highest)
            alpha, beta = outcome.alpha, outcome.beta
            value = self.enter(node, child, alpha, beta, True)
            node.doubt |= child.doubt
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
        dice.add_up(node, end)
        return False
