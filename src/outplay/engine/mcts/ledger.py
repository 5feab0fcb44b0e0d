"""A thread's own results for the busiest nodes of a shared tree, handed in by the batch.

Every simulation passes the top of the tree. If each wrote there, the processors would spend their
time passing those nodes between their caches.
"""

from outplay.engine.mcts.tree import VISIT, Tree
from outplay.native.structs import Array, Struct, struct

ACCOUNTS = 1024
BUSY = 64
"""The visits from which a node is busy. A thread holds back at most one part in this many."""


@struct
class Account(Struct):
    node: int
    count: int
    total: float

    def settle(self, tree: Tree) -> None:
        if self.count:
            tree.nodes[self.node].add(self.total, self.count, self.count * VISIT, True)
            self.count, self.total = 0, 0.0


@struct
class Ledger(Struct):
    accounts: Array[Account]

    def add(self, tree: Tree, node: int, payoff: float) -> None:
        account = self.accounts[node % ACCOUNTS]
        if account.node != node:
            account.settle(tree)
            account.node = node
        account.count += 1
        account.total += payoff
        if (account.count + 1) * BUSY > min(tree.nodes[node].visits(), BUSY * BUSY):
            account.settle(tree)
