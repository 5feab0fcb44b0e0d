"""Garbage collection: a full tree drops its least visited branches, and all above its root."""

from outplay.engine.mcts.tree import CHILD_COUNT, CHILDREN_SHIFT, Node, Tree
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, float_bits, struct

GRADES = 512
"""Visits are sorted into grades, eight for each doubling."""


@struct
class Branch(Struct):
    next: int
    end: int


@struct
class Pruner(Struct):
    """It works in place, while no thread searches."""

    branches: Array[Branch]
    """Room for a walk of the tree."""
    children_by_grade: Array[int]

    def prune(self, tree: Tree, root: int, keep: int, rules: Rules) -> int:
        """Keep at most this many nodes beside the root and its children. Returns the new root."""
        self.survey(tree, root, rules)
        if rules.halted():
            return root
        grade, kept = GRADES, 0
        while grade > 0 and kept + self.children_by_grade[grade - 1] <= keep:
            grade -= 1
            kept += self.children_by_grade[grade]
        self.compact(tree, root, grade)
        return 0

    def grade(self, node: Node) -> int:
        return (float_bits(node.visits() + 1.0) - float_bits(1.0)) >> 49

    def survey(self, tree: Tree, root: int, rules: Rules) -> None:
        """Count the nodes below the root's children, by the grade of their parent."""
        for grade in range(GRADES):
            self.children_by_grade[grade] = 0
        depth, node = 0, tree.nodes[root]
        while not rules.halted():
            branch = self.branches[depth]
            if node.children:
                if depth:
                    self.children_by_grade[self.grade(node)] += node.child_count()
                depth += 1
                branch = self.branches[depth]
                branch.next = node.first_child()
                branch.end = branch.next + node.child_count()
            while branch.next == branch.end:
                if depth <= 1:
                    return
                depth -= 1
                branch = self.branches[depth]
            node = tree.nodes[branch.next]
            branch.next += 1

    def compact(self, tree: Tree, root: int, least_grade: int) -> None:
        """Slide the children that are kept to the front, in one pass (after Jonkers, 1979).

        Parents come before their children. So a parent that has moved leaves a mark on its first
        child, which says where it went; the pass finds the mark, and then mends the link.
        """
        nodes, size = tree.nodes, 1
        self.move(tree, root, 0, 0)
        index, end = root + 1, tree.size[0]
        while index < end:
            if nodes[index].children >= 0:
                index += 1
                continue
            mark = ~nodes[index].children
            parent, count = nodes[mark >> CHILDREN_SHIFT], mark & CHILD_COUNT
            nodes[index].children, parent.children = parent.children, size << CHILDREN_SHIFT | count
            for place in range(count):
                self.move(tree, index + place, size + place, least_grade)
            index += count
            size += count
        tree.size[0] = size

    def move(self, tree: Tree, source: int, target: int, least_grade: int) -> None:
        tree.copy_node(source, target)
        node = tree.nodes[target]
        if node.children and self.grade(node) >= least_grade:
            first_child = tree.nodes[node.first_child()]
            mark = target << CHILDREN_SHIFT | node.child_count()
            node.children, first_child.children = first_child.children, ~mark
        else:
            node.children = 0
