"""Tree reuse: a search goes on from the node of its position in the last search's tree."""

import math

from outplay.contract.hooks import CHANCE
from outplay.engine.mcts.final_move import NO_MOVE, Summary
from outplay.engine.mcts.simulation import Simulator
from outplay.engine.mcts.tree import CHILDREN_SHIFT, NO_CHILD, Tree
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, struct

UNRELATED = -1
MAX_DEPTH = 64
MAX_MATCHES = 8
"""Several orders of moves may reach one key."""


@struct
class Reuse(Struct):
    played: Array[int]
    plies: int
    """How many moves were played since the last search's root, or UNRELATED."""
    lowest: float
    highest: float
    """The payoffs' range, if the rules show it. Otherwise infinite."""
    has_kept: bool

    def move_root(self, simulator: Simulator, wanted: Summary) -> None:
        """Keep the subtree below the moves that were played, or else start afresh."""
        index = NO_CHILD if self.plies == UNRELATED else simulator.root
        for ply in range(self.plies):
            if index != NO_CHILD:
                index = simulator.tree.child_by_move(index, self.played[ply])
        self.has_kept = index != NO_CHILD and self.narrow(simulator.tree, index, wanted)
        if self.has_kept:
            simulator.root = index
        else:
            simulator.clear_tree(wanted.turn)
            self.forget_payoffs(simulator)
        if simulator.evaluator.uses_evaluate and self.highest < math.inf:
            for player in range(simulator.seen.players + 1):  # it may never see a game end
                simulator.seen.spans[player].include(self.lowest)
                simulator.seen.spans[player].include(self.highest)

    def narrow(self, tree: Tree, index: int, wanted: Summary) -> bool:
        """Leave a node only the children that are to be searched. False if it lacks one."""
        node, kept, place = tree.nodes[index], 0, NO_MOVE
        first, count = node.first_child(), node.child_count()
        for child in range(first, first + count):
            place = wanted.place_of(tree.nodes[child].move, place + 1)
            if place != NO_MOVE:
                tree.copy_node(child, first + kept)
                kept += 1
        if kept < count:
            node.children, node.is_proven = first << CHILDREN_SHIFT | kept, False
        return kept == wanted.count and (kept == count or node.turn != CHANCE)

    def forget_payoffs(self, simulator: Simulator) -> None:
        rules, seen, is_known = simulator.rules, simulator.seen, self.highest < math.inf
        seen.endings, seen.sum_varies = 0, False
        seen.total = seen.players * (self.lowest + self.highest) / 2 if is_known else 0.0
        for player in range(seen.players + 1):
            span = seen.spans[player]
            span.lowest, span.highest, span.ceiling = math.inf, -math.inf, self.highest
            if player < seen.players and rules.has_value_bounds:
                span.ceiling = min(span.ceiling, rules.highest_value(0, player))
        simulator.evaluator.normalizer.clear()


@struct
class Match(Struct):
    node: int
    plies: int


@struct
class Finder(Struct):
    """Finds the moves that were played, for a caller that has only the two positions.

    The old root is at ply 0. Only keys are compared, so the caller must confirm a match.
    """

    rules: Rules
    tree: Tree
    root: int
    wanted: int
    least_visits: int
    tries: int
    """How many more moves it may play."""

    root_key: int
    found: int
    matches: Array[Match]
    lines: Array[int]
    """MAX_DEPTH places for the moves to each match."""

    def run(self) -> None:
        self.root_key = self.rules.key(0)
        if self.tries:
            self.visit(self.root, 0)

    def visit(self, index: int, ply: int) -> None:
        if self.rules.key(ply) == self.wanted:
            match = self.matches[self.found]
            match.node, match.plies = index, ply
            for step in range(ply):
                self.lines[self.found * MAX_DEPTH + step] = self.rules.trail[step]
            self.found += 1
        elif ply < MAX_DEPTH:
            self.visit_children(index, ply)

    def visit_children(self, index: int, ply: int) -> None:
        parent = self.tree.nodes[index]
        for child in range(parent.first_child(), parent.first_child() + parent.child_count()):
            if not self.tries or self.found == MAX_MATCHES or self.rules.halted():
                return
            node = self.tree.nodes[child]
            if node.children and node.visits() >= self.least_visits:
                self.tries -= 1
                self.rules.play(ply, node.move)
                self.visit(child, ply + 1)
