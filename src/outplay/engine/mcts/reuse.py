"""Looks in the last search's tree for the position that is to be searched now."""

from outplay.engine.mcts.tree import Tree
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, struct

MAX_DEPTH = 64
MAX_MATCHES = 8
"""Several orders of moves may reach one key."""


@struct
class Match(Struct):
    node: int
    plies: int


@struct
class Finder(Struct):
    """The old root is at ply 0. Only keys are compared, so the caller must confirm a match."""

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
