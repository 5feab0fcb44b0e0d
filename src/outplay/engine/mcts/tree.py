"""UCT's tree: preallocated arrays, in which each node's children lie side by side.

Children are in the order of the game's moves, and always further on than their parent.

Threads share a tree without locks (Enzenberger and Mueller, 2010). Counts and links are atomic.
Means are not: when two threads update one in the same instant, a sample is lost, and that is all.
"""

import math

from outplay.engine.mcts.hints import CERTAIN, Hint
from outplay.engine.mcts.scale import UNTRIED
from outplay.native.structs import (
    Array,
    Flag,
    Float32,
    Int8,
    Int16,
    Struct,
    atomic_add,
    compare_and_swap,
    fence,
    struct,
    words_of,
)

UNKNOWN = -3
"""In place of a turn: no simulation has come here yet."""
NO_ROOM = -1

VISIT_SHIFT = 16
VISIT = 1 << VISIT_SHIFT
FAMILY_SHIFT = 20
FAMILY_SIZE = (1 << FAMILY_SHIFT) - 1

# The words of a node that threads change atomically.
_TALLY = 0
_FAMILY = 1


@struct
class Node(Struct):
    tally: int
    """Its visits times VISIT, plus the threads that are on their way through it."""
    family: Flag
    """Where its children start and how many they are, in one word. Zero for a leaf."""
    move: int
    mean: float
    """The mean payoff of the player who made the move; after chance, of the first player.

    Until the move has been tried it is above any payoff. Once the node is proven it is exact.
    """
    uncertainty: Float32
    """1 / sqrt(visits), kept so that choosing a child needs no root and no division."""
    turn: Int8
    is_proven: bool
    plies: Int16
    """The length of its proof."""

    def visits(self) -> int:
        return self.tally >> VISIT_SHIFT

    def first_child(self) -> int:
        return self.family >> FAMILY_SHIFT

    def children(self) -> int:
        return self.family & FAMILY_SIZE

    def add(self, total: float, count: int, change: int, is_shared: bool) -> None:
        """Count simulations whose payoffs have this total. `change` is what the tally gains."""
        if is_shared:
            tally = atomic_add(words_of(self), _TALLY, change) + change
        else:
            tally = self.tally = self.tally + change
        if count and not self.is_proven:
            share = 1.0 / (tally >> VISIT_SHIFT)
            mean = self.mean if self.mean < UNTRIED / 2 else total / count
            self.mean = mean + (total - count * mean) * share
            self.uncertainty = math.sqrt(share)

    def adopt(self, first: int, count: int) -> None:
        """If another thread was quicker, these children lie unused until the tree is pruned."""
        compare_and_swap(words_of(self), _FAMILY, 0, first << FAMILY_SHIFT | count)


@struct
class Tree(Struct):
    """One thread's view of a tree. All the arrays are indexed by node."""

    nodes: Array[Node]
    hints: Array[Hint]
    odds: Array[float]
    """For an outcome of chance: its weight, added to those of the outcomes before it."""
    exact: Array[float]
    """For a proven node: a payoff for each player."""
    size: Array[int]
    """One word: how many nodes are in use."""

    capacity: int
    players: int
    has_hints: bool
    is_shared: bool

    def show_proof(self, index: int, mover: int) -> None:
        """Put a proven node's exact value where selection looks for its mean."""
        fence()
        node, value = self.nodes[index], self.exact[index * self.players + mover]
        if node.mean != value or node.uncertainty:
            node.mean, node.uncertainty = value, 0.0
        if self.has_hints:
            self.hints[index].mean, self.hints[index].weight = value, CERTAIN

    def allocate(self, count: int) -> int:
        """The first of this many new nodes, or NO_ROOM."""
        while True:
            first = self.size[0]
            if first + count > self.capacity:
                return NO_ROOM
            if not self.is_shared:
                self.size[0] = first + count
                return first
            if compare_and_swap(self.size, 0, first, first + count):
                return first
