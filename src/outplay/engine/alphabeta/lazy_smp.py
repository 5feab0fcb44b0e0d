"""Lazy SMP: all threads search the same position, and help one another through the table.

Only the main thread's result counts. As in ABDADA (Weill, 1996), a thread defers a move that
another is searching, so that they spread over the tree.
"""

from outplay.engine.alphabeta.node import WindowNode
from outplay.engine.core.hashing import fibonacci_hash
from outplay.native.rules import Rules
from outplay.native.structs import Array, Flag, Struct, fence, struct

BUSY_BITS = 12
BUSY_SLOTS = 1 << BUSY_BITS
SHARING_DEPTH = 3


@struct
class Deferred(Struct):
    place: int
    move_count: int


@struct
class Shared(Struct):
    """The main thread's iteration, for the helpers to follow. A stale field costs only time."""

    iteration: Flag
    depth: Flag
    purpose: Flag
    best: Flag
    expected: float
    window: float
    is_over: Flag
    helpers: Array[Array[Rules]]


@struct
class LazySMP(Struct):
    threads: int
    rank: int
    """Zero for the main thread."""
    shared: Array[Shared]
    busy: Array[Flag]
    """Shared too: a hash of each move that is being searched."""
    deferred: Array[Deferred]
    """Parallel to the move stack."""

    def shares_work(self, depth: int) -> bool:
        return self.threads > 1 and depth >= SHARING_DEPTH

    def defers(self, node: WindowNode, place: int, move: int) -> bool:
        """Leave a move for last, if it is not the first and another thread has taken it."""
        if node.move_count == 1 or not self.shares_work(node.depth):
            return False
        if self.busy[fibonacci_hash(node.key ^ move, BUSY_BITS)] != node.key ^ move:
            return False
        note = self.deferred[node.start + node.deferred]
        note.place, note.move_count = place, node.move_count
        node.deferred += 1
        return True

    def take(self, key: int, move: int) -> None:
        self.busy[fibonacci_hash(key ^ move, BUSY_BITS)] = key ^ move

    def release(self, key: int, move: int) -> None:
        self.busy[fibonacci_hash(key ^ move, BUSY_BITS)] = 0

    def interrupt_helpers(self) -> None:
        """Make them read `shared` again."""
        fence()
        for helper in range(self.threads - 1):
            self.shared[0].helpers[helper][0].stop = 1
