"""Max-n (Luckhardt and Irani, 1986): each player takes the move that is best for themselves.

A player who is indifferent takes the first such move, so moves are never reordered. The only
pruning that holds for payoffs of any sum is Korf's (1991) immediate pruning: a player who has been
offered the most that they can get looks no further.
"""

from outplay.contract.hooks import CHANCE
from outplay.engine.core.proofs import PROVEN
from outplay.engine.expectimax.node import ValueNode
from outplay.engine.expectimax.search import ValueSearch
from outplay.native.rules import MET_CHANCE, OVER
from outplay.native.structs import Array, struct

ROUNDING = 1e-12
"""Averages that differ by less than this share are equal."""
TIE_NODES = 100_000
"""Once it has a proof, it spends this many more to see if an earlier move is as good."""


@struct
class MaxN(ValueSearch):
    values: Array[float]
    """For each ply, a row of `width`: a value for each player, and one more if `ranks_wins`."""
    width: int
    ranks_wins: bool
    """For two players with estimates. The last column is 1 if the first has won, -1 if lost."""
    wants_first_of_ties: bool

    def run(self) -> None:
        self.deepen()

    def begin(self) -> None:
        self.open_root()

    def search_first_node(self, node: ValueNode) -> None:
        if self.is_choice:
            self.choose(node)
        else:
            self.find_first_bounds(node, self.player)
            self.average(node)
            self.value = self.values[self.player]
        if self.ranks_wins and self.met_chance:  # ranks cannot be averaged
            self.rules.fail(MET_CHANCE)

    def trusts_partial_iteration(self) -> bool:
        return self.is_choice and not self.root.completed_depth

    def adopt(self) -> None:
        """A search for an earlier move that is as good does not lose the proof that it has."""
        root = self.root
        is_unbeatable = self.is_unbeatable(root.moves[root.best].found, self.path[0].highest)
        is_proof = is_unbeatable or self.iteration_flags() == PROVEN
        if root.line.is_proven and not is_proof:
            root.completed_depth = root.depth
            return
        if is_proof and not root.line.is_proven:
            self.max_nodes = min(self.max_nodes, self.nodes + TIE_NODES)
        self.keep_iteration()

    def is_finished(self) -> bool:
        return self.is_settled() or (self.root.line.is_proven and not self.wants_first_of_ties)

    # Any node

    def try_move(self, parent: ValueNode, place: int) -> ValueNode:
        """Fill in the row of the position after this move."""
        node = self.step(parent, place)
        if not self.rules.halted():
            if node.is_leaf:
                self.fill_leaf(node)
            else:
                self.search_with_table(node)
                parent.spare_depth = min(parent.spare_depth, node.spare_depth)
        return node

    def fill_leaf(self, leaf: ValueNode) -> None:
        values, row = self.values, leaf.ply * self.width
        self.read_leaf(leaf)
        for player in range(self.rules.num_players):
            values[row + player] = self.leaf_value(leaf, player)
        if self.ranks_wins:
            lead = values[row] - values[row + 1] if leaf.player == OVER else 0.0
            values[row + 2] = 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0

    def search_with_table(self, node: ValueNode) -> None:
        key, row = self.key_of(node), node.ply * self.width
        entry = self.table.probe(key)
        if self.stands_in(node, entry):
            self.rely_on(node, entry)
            for column in range(self.width):
                self.values[row + column] = entry.value(column)
            return
        node.end, node.best_place = self.rules.moves(node.ply, node.start), node.start
        if node.player == CHANCE:
            self.average(node)
        else:
            self.choose(node)
        if not self.rules.halted():
            for column in range(self.width):
                entry.set_value(column, self.values[row + column])
            self.save(node, key)

    def choose(self, node: ValueNode) -> None:
        values, row = self.values, node.ply * self.width
        self.find_first_bounds(node, node.player)
        for place in range(node.start, node.end):
            before = self.nodes
            child = self.try_move(node, place)
            if self.rules.halted():
                return
            node.flags |= child.flags
            value = self.within_bounds(values[row + self.width + node.player], node.player, node)
            if place == node.start or self.prefers(node, row + self.width, row):
                node.best_place = place
                for column in range(self.width):
                    values[row + column] = values[row + self.width + column]
            is_top = value >= node.highest and (not self.ranks_wins or self.rank(node, row) > 0)
            if node.ply == 0:
                self.record(place, value, True, before)
                if node.best_place == place or (value >= node.highest and child.flags == PROVEN):
                    self.root.best, self.value = place, value
                is_top &= child.flags == PROVEN
            if is_top:
                return

    def prefers(self, node: ValueNode, row: int, other: int) -> bool:
        if self.ranks_wins and self.rank(node, row) != self.rank(node, other):
            return self.rank(node, row) > self.rank(node, other)
        value, other_value = self.values[row + node.player], self.values[other + node.player]
        noise = ROUNDING * max(abs(value), abs(other_value), 1.0) if self.met_chance else 0.0
        return value > other_value + noise

    def rank(self, node: ValueNode, row: int) -> float:
        return -self.values[row + 2] if node.player else self.values[row + 2]

    def average(self, node: ValueNode) -> None:
        values, row = self.values, node.ply * self.width
        reached = 0.0
        for at in range(node.start, self.chance.lay_out(self.rules, node)):
            outcome, before = self.chance.outcomes[at], self.nodes
            node.flags |= self.try_move(node, outcome.place).flags
            if self.rules.halted():
                return
            # A running mean, which leaves a certain value exactly as it is.
            reached += outcome.probability
            for column in range(row, row + self.width):
                mean = values[column] if at > node.start else 0.0
                gap = values[column + self.width] - mean
                values[column] = mean + gap * (outcome.probability / reached)
            if node.ply == 0:
                self.record_outcome(outcome, values[self.width + self.player], before)
