"""How expectimax and max-n step down a line: its leaves, its bounds, and its keys in the table."""

from outplay.contract.hooks import CHANCE
from outplay.engine.core.hashing import mixed
from outplay.engine.core.ordering import NO_PLACE
from outplay.engine.core.proofs import HORIZON, PROVEN, REPETITION
from outplay.engine.core.search import CHAIN_TOO_LONG, LINE_TOO_LONG, OUT_OF_BOUNDS, Search
from outplay.engine.core.table import EMPTY, EXACT, Entry, Table
from outplay.engine.expectimax.chance import Chance
from outplay.engine.expectimax.node import ValueNode
from outplay.native.rules import OVER
from outplay.native.structs import Array, Struct, struct

MAX_CHAIN = 200
"""The most chance nodes in a row. They cost no depth, so nothing else would end a loop of them."""
HUGE = 1e300
"""Stands for an infinite estimate or bound, which could not be averaged."""
SLACK = 1e-9
"""How far rounding may take a value past its bounds, as a share of their size."""


@struct
class Breach(Struct):
    """A value that lay outside the bounds which the game had stated."""

    player: int
    value: float
    limit: float


@struct
class Walk(Search):
    path: Array[ValueNode]
    table: Table
    chance: Chance
    terminal_payoffs: Array[float]
    """Of the latest finished game."""
    opponents: int
    """In best-reply search, one bit for each. Otherwise zero."""
    strict_depth: bool
    """Whether the table must leave the value exactly what it is at this depth without one."""
    salt: int
    """Keeps apart the table's entries of searches that value positions differently."""
    met_chance: bool
    breach: Breach

    def step(self, parent: ValueNode, place: int) -> ValueNode:
        """Play a move. If the search has then halted, the node that is returned means nothing."""
        if parent.ply == self.rules.max_ply:
            self.give_up(LINE_TOO_LONG)
        elif parent.chain == MAX_CHAIN and parent.player == CHANCE:
            self.give_up(CHAIN_TOO_LONG)
        elif self.count_node():
            self.play(parent, place)
        return self.path[parent.ply + 1]

    def play(self, parent: ValueNode, place: int) -> None:
        node, move = self.path[parent.ply + 1], self.rules.move_stack[place]
        self.rules.play(parent.ply, move)
        node.ply, node.start, node.end = parent.ply + 1, parent.end, parent.end
        node.last_move, node.second_last_move = move, parent.last_move
        self.count_depth(parent, place, node)
        self.arrive(node)

    def count_depth(self, parent: ValueNode, place: int, node: ValueNode) -> None:
        """Chance costs no depth, and a whole round of best-reply search costs one."""
        if parent.player == CHANCE:
            node.depth, node.waiting, node.may_reply = (
                parent.depth,
                parent.waiting,
                parent.may_reply,
            )
            node.chances, node.chain = parent.chances + 1, parent.chain + 1
            return
        node.depth, node.chances, node.chain = parent.depth - 1, parent.chances, 0
        node.waiting, node.may_reply = 0, False
        mover = 1 << parent.player
        if self.opponents & mover and not parent.is_leaf:
            if parent.waiting:
                node.depth = parent.depth
            node.waiting = (parent.waiting or self.opponents) & ~mover
            is_unspent = parent.may_reply or not parent.waiting
            node.may_reply = is_unspent and node.waiting != 0 and place == parent.default_place

    def arrive(self, node: ValueNode) -> None:
        node.player = turn = self.rules.turn(node.ply)
        node.is_leaf, node.flags, node.spare_depth = True, PROVEN, node.depth - 1
        if turn == OVER:
            return
        if turn == CHANCE:
            self.met_chance = True
        elif not node.waiting >> turn & 1:
            node.waiting, node.may_reply = 0, False
        if self.rules.has_repetition and (self.repeats(node.ply) or self.is_threefold(node)):
            node.flags = REPETITION
        elif node.depth <= 0 and not node.may_reply:
            node.flags = HORIZON
        else:
            node.is_leaf = False

    def is_threefold(self, node: ValueNode) -> bool:
        return node.ply > 0 and self.rules.is_threefold(node.ply)

    def find_default(self, node: ValueNode) -> None:
        """What an opponent plays who does not reply: the first move of the highest priority."""
        rules, mover = self.rules, 1 << node.player
        node.default_place = node.start
        is_last_to_reply = node.may_reply and node.waiting == mover
        has_choice = node.end - node.start > 1 and rules.has_priorities
        if self.opponents & mover and has_choice and not is_last_to_reply:
            rules.prioritise(node.ply, node.start, node.end)
            for place in range(node.start + 1, node.end):
                if rules.priorities[place] > rules.priorities[node.default_place]:
                    node.default_place = place

    # Leaves

    def read_leaf(self, leaf: ValueNode) -> None:
        """This comes before `leaf_value`."""
        if leaf.player == OVER:
            self.payoffs.seen.read(self.rules, leaf.ply, self.terminal_payoffs)

    def leaf_value(self, leaf: ValueNode, player: int) -> float:
        if leaf.player == OVER:
            value = self.terminal_payoffs[player]
        elif self.evaluator.is_present and leaf.flags == HORIZON:
            value = self.evaluator.value(self.rules, leaf.ply, player, leaf.player)
        else:
            value = self.draw
        return min(max(value, -HUGE), HUGE)

    def counts_draws(self) -> bool:
        """Whether any leaf is worth `draw`."""
        return self.rules.has_repetition or not self.evaluator.is_present

    # Bounds

    def find_bounds(self, node: ValueNode, player: int, lowest: float, highest: float) -> None:
        """Narrow what is already known by what the game says of this position."""
        if self.rules.has_value_bounds and not self.evaluator.is_learned:
            low = self.rules.lowest_value(node.ply, player)
            high = self.rules.highest_value(node.ply, player)
            if self.counts_draws():
                low, high = min(low, self.draw), max(high, self.draw)
            lowest, highest = max(lowest, low), min(highest, high)
        node.lowest, node.highest = lowest, highest

    def find_first_bounds(self, node: ValueNode, player: int) -> None:
        """An `evaluate` need not lie within the payoffs' range."""
        lowest, highest = -HUGE, HUGE
        if self.payoffs.has_range() and (
            self.evaluator.is_learned or not self.evaluator.is_present
        ):
            lowest = min(self.payoffs.lowest, self.draw)
            highest = max(self.payoffs.highest, self.draw)
        self.find_bounds(node, player, lowest, highest)

    def within_bounds(self, value: float, player: int, above: ValueNode) -> float:
        """Pruning rests on the bounds, so a value outside them ends the search."""
        nearest = min(max(value, above.lowest), above.highest)
        if value != nearest and abs(value - nearest) > SLACK * max(abs(nearest), 1.0):
            self.breach.player, self.breach.value, self.breach.limit = player, value, nearest
            self.give_up(OUT_OF_BOUNDS)
        return nearest

    # The table. An entry's depth is that of its search, or with no horizon how much was needed.

    def key_of(self, node: ValueNode) -> int:
        """The position, with all else that its value depends on."""
        samples = node.chances if self.chance.samples else 0
        context = ((samples << 8 | node.waiting) << 1 | node.may_reply) << 4 | node.player + 1
        key = mixed(self.rules.key(node.ply) ^ self.salt, context)
        if not self.strict_depth:
            return key
        # Visits at different depths cannot then stand in for each other, so each needs an entry.
        entry = self.table.probe(key)
        return mixed(key, node.depth) if entry.bound != EMPTY and entry.depth > node.depth else key

    def stands_in(self, node: ValueNode, entry: Entry) -> bool:
        """Whether an entry can take the place of this node's search."""
        is_final = not entry.flags & HORIZON
        if entry.bound == EMPTY or (self.strict_depth and entry.flags & REPETITION):
            return False
        if self.rules.is_past_key_horizon(node.ply, self.player, entry.depth):
            return False
        if self.strict_depth:
            return node.depth == entry.depth or (node.depth > entry.depth and is_final)
        return node.depth <= entry.depth or is_final

    def rely_on(self, node: ValueNode, entry: Entry) -> None:
        node.flags, node.spare_depth = entry.flags, max(node.depth - entry.depth, 0)

    def save(self, node: ValueNode, key: int) -> None:
        """The values must be in `table.entry` already."""
        entry = self.table.entry
        entry.bound, entry.depth, entry.flags = EXACT, node.depth_needed(), node.flags
        entry.move_index = node.best_place - node.start
        self.table.save(key)

    def hash_move_place(self, node: ValueNode) -> int:
        entry = self.table.probe(self.key_of(node))
        if entry.bound == EMPTY:
            return NO_PLACE
        node.end = self.rules.moves(node.ply, node.start)
        self.find_default(node)
        return node.start + entry.move_index
