"""Batched backup: a thread holds back its results for the busiest nodes of a shared tree.

Every simulation passes the top of the tree. If each wrote there, the processors would spend their
time passing those nodes between their caches.
"""

from outplay.engine.mcts.tree import VISIT, Tree
from outplay.native.structs import Array, Struct, struct

SLOTS = 1024
BUSY = 64
"""The visits from which a node is busy. A thread holds back at most one part in this many."""


@struct
class Pending(Struct):
    node: int
    count: int
    total: float

    def flush(self, tree: Tree) -> None:
        if self.count:
            tree.nodes[self.node].add(self.total, self.count, self.count * VISIT, True)
            self.count, self.total = 0, 0.0


@struct
class BatchedBackup(Struct):
    slots: Array[Pending]

    def add(self, tree: Tree, node: int, payoff: float) -> None:
        pending = self.slots[node % SLOTS]
        if pending.node != node:
            pending.flush(tree)
            pending.node = node
        pending.count += 1
        pending.total += payoff
        if (pending.count + 1) * BUSY > min(tree.nodes[node].visits(), BUSY * BUSY):
            pending.flush(tree)

    def flush(self, tree: Tree) -> None:
        for slot in range(SLOTS):
            self.slots[slot].flush(tree)
