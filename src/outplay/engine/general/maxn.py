"""Max-n (Luckhardt and Irani, 1986): each player takes the move that is best for themselves.

A player who is indifferent takes the first such move, so moves are never reordered. The only
pruning that holds for payoffs of any sum is Korf's (1991) immediate pruning: a player who has been
offered the most that they can get looks no further.
"""

from outplay.contract.hooks import CHANCE
from outplay.engine.general.node import SURE, Node
from outplay.engine.general.table import MISS
from outplay.engine.general.walk import Walk
from outplay.native.rules import OVER
from outplay.native.structs import Array, Struct, struct

ROUNDING = 1e-12
"""Averages that differ by less than this share are equal."""


@struct
class MaxN(Struct):
    walk: Walk
    values: Array[float]
    """For each ply, a row of `width`: a value for each player, and one more if `ranks_wins`."""
    width: int
    ranks_wins: bool
    """For two players with estimates. The last column is 1 if the first has won, -1 if lost."""

    def run(self) -> None:
        walk = self.walk
        node = walk.begin()
        if node.turn == CHANCE:
            walk.find_bounds(node, walk.player, walk.lowest, walk.highest)
            self.average(node)
            walk.root.value = self.values[walk.player]
        else:
            self.choose(node)
        if not walk.rules.halted():
            walk.finish()

    def try_move(self, parent: Node, place: int) -> Node:
        """Fill in the row of the position after this move."""
        node = self.walk.step(parent, place)
        if not self.walk.rules.halted():
            if node.is_leaf:
                self.read_leaf(node)
            else:
                self.search_with_table(node)
                parent.spare_depth = min(parent.spare_depth, node.spare_depth)
        return node

    def read_leaf(self, leaf: Node) -> None:
        walk, values, row = self.walk, self.values, leaf.ply * self.width
        walk.look_at(leaf)
        for player in range(walk.rules.num_players):
            values[row + player] = walk.value_of(leaf, player)
        if self.ranks_wins:
            lead = values[row] - values[row + 1] if leaf.turn == OVER else 0.0
            values[row + 2] = 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0

    def search_with_table(self, node: Node) -> None:
        walk, table, row = self.walk, self.walk.table, node.ply * self.width
        key = walk.key_of(node)
        slot = table.find(key)
        if slot != MISS and table.entries[slot].holds_at(node.depth, walk.strict_depth):
            walk.rely_on(node, slot)
            for column in range(self.width):
                self.values[row + column] = table.value(slot, column)
            return
        walk.list_moves(node)
        node.best_place = node.start
        if node.turn == CHANCE:
            self.average(node)
        else:
            self.choose(node)
        if not walk.rules.halted():
            slot = walk.remember(node, key)
            for column in range(self.width):
                table.set_value(slot, column, self.values[row + column])

    def choose(self, node: Node) -> None:
        walk, values, row = self.walk, self.values, node.ply * self.width
        walk.find_bounds(node, node.turn, walk.lowest, walk.highest)
        for place in range(node.start, node.end):
            before = walk.nodes
            child = self.try_move(node, place)
            if walk.rules.halted():
                return
            node.doubt |= child.doubt
            value = walk.within_bounds(values[row + self.width + node.turn], node.turn, node)
            if place == node.start or self.prefers(node, row + self.width, row):
                node.best_place = place
                for column in range(self.width):
                    values[row + column] = values[row + self.width + column]
            is_top = value >= node.highest and (not self.ranks_wins or self.rank(node, row) > 0)
            if node.ply == 0:
                self.note_at_root(node, place, value, before)
                is_top &= child.doubt == SURE
            if is_top:
                return

    def note_at_root(self, node: Node, index: int, value: float, nodes_before: int) -> None:
        root, doubt = self.walk.root, self.walk.path[1].doubt
        root.moves[index].nodes += self.walk.nodes - nodes_before
        root.record(index, value, doubt, True)
        if node.best_place == index or (value >= node.highest and doubt == SURE):
            root.choose(index)

    def prefers(self, node: Node, row: int, other: int) -> bool:
        if self.ranks_wins and self.rank(node, row) != self.rank(node, other):
            return self.rank(node, row) > self.rank(node, other)
        value, other_value = self.values[row + node.turn], self.values[other + node.turn]
        noise = ROUNDING * max(abs(value), abs(other_value), 1.0) if self.walk.met_chance else 0.0
        return value > other_value + noise

    def rank(self, node: Node, row: int) -> float:
        return -self.values[row + 2] if node.turn else self.values[row + 2]

    def average(self, node: Node) -> None:
        walk, values, row = self.walk, self.values, node.ply * self.width
        reached = 0.0
        for at in range(node.start, walk.dice.lay_out(walk.rules, node)):
            outcome, before = walk.dice.outcomes[at], walk.nodes
            node.doubt |= self.try_move(node, outcome.place).doubt
            if walk.rules.halted():
                return
            # A running mean, which leaves a certain value exactly as it is.
            reached += outcome.probability
            for column in range(row, row + self.width):
                mean = values[column] if at > node.start else 0.0
                gap = values[column + self.width] - mean
                values[column] = mean + gap * (outcome.probability / reached)
            if node.ply == 0:
                walk.note_outcome(outcome, values[self.width + walk.player], before)
