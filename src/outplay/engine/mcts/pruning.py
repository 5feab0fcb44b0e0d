"""Garbage collection: a full tree drops its least visited branches, and all above its root."""

from outplay.engine.mcts.tree import CHILD_COUNT, CHILDREN_SHIFT, Node, Tree
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, copy_struct, float_bits, struct

GRADES = 512
"""Visits are sorted into grades, eight for each doubling."""


@struct
class Branch(Struct):
    next: int
    end: int


@struct
class Pruner(Struct):
    """It works in place, while no thread searches. The root ends up as node 0."""

    rules: Rules
    tree: Tree
    root: int
    keep: int
    """The most nodes to keep, beside the root and its children."""
    branches: Array[Branch]
    """Room for a walk of the tree."""
    children_by_grade: Array[int]
    """Zeros, to begin with."""
    is_done: bool

    def run(self) -> None:
        self.survey()
        if self.rules.halted():
            return
        grade, kept = GRADES, 0
        while grade > 0 and kept + self.children_by_grade[grade - 1] <= self.keep:
            grade -= 1
            kept += self.children_by_grade[grade]
        self.compact(grade)
        self.is_done = True

    def grade(self, node: Node) -> int:
        return (float_bits(node.visits() + 1.0) - float_bits(1.0)) >> 49

    def survey(self) -> None:
        """Count the nodes below the root's children, by the grade of their parent."""
        depth, node = 0, self.tree.nodes[self.root]
        while not self.rules.halted():
            branch = self.branches[depth]
            if node.children:
                if depth:
                    self.children_by_grade[self.grade(node)] += node.child_count()
                depth += 1
                branch = self.branches[depth]
                branch.next, branch.end = (
                    node.first_child(),
                    node.first_child() + node.child_count(),
                )
            while branch.next == branch.end:
                if depth <= 1:
                    return
                depth -= 1
                branch = self.branches[depth]
            node = self.tree.nodes[branch.next]
            branch.next += 1

    def compact(self, least_grade: int) -> None:
        """Slide the children that are kept to the front, in one pass (after Jonkers, 1979).

        Parents come before their children. So a parent that has moved leaves a mark on its first
        child, which says where it went; the pass finds the mark, and then mends the link.
        """
        nodes, size = self.tree.nodes, 1
        self.move(self.root, 0, 0)
        index, end = self.root + 1, self.tree.size[0]
        while index < end:
            if nodes[index].children >= 0:
                index += 1
                continue
            mark = ~nodes[index].children
            parent, count = nodes[mark >> CHILDREN_SHIFT], mark & CHILD_COUNT
            nodes[index].children, parent.children = parent.children, size << CHILDREN_SHIFT | count
            for place in range(count):
                self.move(index + place, size + place, least_grade)
            index += count
            size += count
        self.tree.size[0] = size

    def move(self, source: int, target: int, least_grade: int) -> None:
        tree = self.tree
        node = tree.nodes[target]
        copy_struct(node, tree.nodes[source])
        if tree.has_rave_stats:
            copy_struct(tree.rave_stats[target], tree.rave_stats[source])
        weights = tree.cumulative_weights
        if weights[source] != weights[target]:  # pages that were never written stay unpaid for
            weights[target] = weights[source]
        for player in range(tree.players if node.is_proven else 0):
            tree.exact[target * tree.players + player] = tree.exact[source * tree.players + player]
        if node.children and self.grade(node) >= least_grade:
            first_child = tree.nodes[node.first_child()]
            mark = target << CHILDREN_SHIFT | node.child_count()
            node.children, first_child.children = first_child.children, ~mark
        else:
            node.children = 0
