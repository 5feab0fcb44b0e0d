"""Several threads on one search: lazy SMP.

All search the same position, and help one another through the table. As in ABDADA (Weill, 1996),
a thread leaves for last a move that another is searching, so that they spread over the tree.
"""

from outplay.engine.node import Node
from outplay.engine.ordering import scatter
from outplay.native.rules import Rules
from outplay.native.structs import Array, Flag, Struct, struct

SIGN_BITS = 12
SIGNS = 1 << SIGN_BITS
SHARING_DEPTH = 3


@struct
class Postponed(Struct):
    place: int
    tried: int


@struct
class Team(Struct):
    size: int
    rank: int
    """Zero for the leader, whose result counts."""
    members: Array[Array[Rules]]
    signs: Array[Flag]
    """Shared: a hash of each move that is being searched. A lost sign costs only time."""
    postponed: Array[Postponed]
    """Parallel to the move stack."""

    def shares_work(self, depth: int) -> bool:
        return self.size > 1 and depth >= SHARING_DEPTH

    def postpones(self, rules: Rules, node: Node, place: int) -> bool:
        """Leave a move for last, if it is not the first and another thread has taken it."""
        if node.tried == 1 or not self.shares_work(node.depth):
            return False
        sign = node.key ^ rules.move_stack[place]
        if self.signs[scatter(sign, SIGN_BITS)] != sign:
            return False
        note = self.postponed[node.start + node.postponed]
        note.place, note.tried = place, node.tried
        node.postponed += 1
        return True

    def take(self, key: int, move: int) -> None:
        self.signs[scatter(key ^ move, SIGN_BITS)] = key ^ move

    def release(self, key: int, move: int) -> None:
        self.signs[scatter(key ^ move, SIGN_BITS)] = 0

    def dismiss(self) -> None:
        for rank in range(1, self.size):
            self.members[rank][0].stop = 1
