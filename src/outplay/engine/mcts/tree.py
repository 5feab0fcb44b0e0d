"""The search tree: preallocated arrays, in which each node's children lie side by side.

Children are in the order of the game's moves, and always further on than their parent.

Threads share a tree without locks (Enzenberger and Mueller, 2010). Counts and links are atomic.
Means are not: when two threads update one in the same instant, a sample is lost, and that is all.
"""

import math

from outplay.engine.mcts.payoffs import UNTRIED
from outplay.engine.mcts.rave import CERTAIN, RaveStats
from outplay.native.structs import (
    Array,
    Flag,
    Float32,
    Int8,
    Int16,
    Struct,
    atomic_add,
    compare_and_swap,
    copy_struct,
    fence,
    struct,
    words_of,
)

DRAWN = -5
"""In place of a turn: the position stands for the third time. It stays a leaf, and unproven."""
UNKNOWN = -4
"""In place of a turn: no simulation has come here yet."""
NO_ROOM = NO_CHILD = -1
CUT_OFF = -1
BLOCK = 1024
"""The most nodes that a thread reserves ahead of need."""

VISIT_SHIFT = 16
VISIT = 1 << VISIT_SHIFT
CHILDREN_SHIFT = 20
CHILD_COUNT = (1 << CHILDREN_SHIFT) - 1

# The words of a node that threads change atomically.
_COUNTS = 0
_CHILDREN = 1
MAX_NODES = 2**31 - 1


@struct
class Node(Struct):
    counts: int
    """Its visits times VISIT, plus its virtual losses."""
    children: Flag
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
    """The length of its proof. Before that, CUT_OFF if a playout from below it did not end."""

    def reset(self, move: int, turn: int, mean: float) -> None:
        self.counts = self.children = 0
        self.move, self.mean, self.uncertainty = move, mean, 0.0
        self.turn, self.is_proven, self.plies = turn, False, 0

    def visits(self) -> int:
        return self.counts >> VISIT_SHIFT

    def first_child(self) -> int:
        return self.children >> CHILDREN_SHIFT

    def child_count(self) -> int:
        return self.children & CHILD_COUNT

    def add(self, total: float, count: int, change: int, is_shared: bool) -> None:
        """Count simulations whose payoffs have this total. `change` is what `counts` gains."""
        if is_shared:
            counts = atomic_add(words_of(self), _COUNTS, change) + change
        else:
            counts = self.counts = self.counts + change
        if count and not self.is_proven:
            share = 1.0 / (counts >> VISIT_SHIFT)
            mean = self.mean if self.mean < UNTRIED / 2 else total / count
            self.mean = mean + (total - count * mean) * share
            self.uncertainty = math.sqrt(share)

    def note_cut_off(self) -> None:
        if not self.is_proven:
            self.plies = CUT_OFF

    def link(self, first: int, count: int) -> None:
        """If another thread was quicker, these children lie unused until the tree is pruned."""
        compare_and_swap(words_of(self), _CHILDREN, 0, first << CHILDREN_SHIFT | count)


@struct
class Tree(Struct):
    """One thread's view of a tree. All the arrays are indexed by node."""

    nodes: Array[Node]
    rave_stats: Array[RaveStats]
    cumulative_weights: Array[float]
    """For an outcome of chance: its weight, added to those of the outcomes before it."""
    exact: Array[float]
    """For a proven node: a payoff for each player."""
    size: Array[int]
    """One word: how many nodes are in use."""
    budget: Array[int]
    """One word: how many simulations its threads may still claim in this round."""

    capacity: int
    players: int
    has_rave_stats: bool
    is_shared: bool
    free: int
    free_end: int
    """The nodes that this thread has reserved, and not yet used."""

    def clear(self, turn: int) -> None:
        self.nodes[0].reset(0, turn, 0.0)
        self.size[0] = 1

    def most_children(self) -> int:
        """A leaf with more moves stays a leaf. If fewer find no room, the tree is full."""
        return self.capacity // 4

    def exact_value(self, index: int, player: int) -> float:
        return self.exact[index * self.players + player]

    def child_by_move(self, index: int, move: int) -> int:
        parent = self.nodes[index]
        for child in range(parent.first_child(), parent.first_child() + parent.child_count()):
            if self.nodes[child].move == move:
                return child
        return NO_CHILD

    def copy_node(self, source: int, target: int) -> None:
        copy_struct(self.nodes[target], self.nodes[source])
        if self.has_rave_stats:
            copy_struct(self.rave_stats[target], self.rave_stats[source])
        weights = self.cumulative_weights
        if weights[source] != weights[target]:  # pages that were never written stay unpaid for
            weights[target] = weights[source]
        for player in range(self.players if self.nodes[target].is_proven else 0):
            self.exact[target * self.players + player] = self.exact_value(source, player)

    def show_proof(self, index: int, mover: int) -> None:
        """Put a proven node's exact value where selection looks for its mean."""
        fence()
        node, value = self.nodes[index], self.exact_value(index, mover)
        if node.mean != value or node.uncertainty:
            node.mean, node.uncertainty = value, 0.0
        if self.has_rave_stats:
            self.rave_stats[index].mean, self.rave_stats[index].weight = value, CERTAIN

    def allocate(self, count: int, parent: int) -> int:
        """The first of this many new nodes, or NO_ROOM.

        Threads reserve nodes by the block, so that they seldom write to the same cache lines.
        """
        if self.free + count > self.free_end or self.free <= parent:
            self.reserve(count, min(16 * count, BLOCK) if self.is_shared else count)
            if self.free + count > self.free_end:
                return NO_ROOM
        self.free += count
        return self.free - count

    def reserve(self, least: int, wanted: int) -> None:
        while True:
            self.free = self.free_end = first = self.size[0]
            end = min(first + max(least, wanted), self.capacity)
            if first + least > end:
                return
            if not self.is_shared:
                self.size[0] = end
                break
            if compare_and_swap(self.size, 0, first, end):
                break
        self.free_end = end
        for spare in range(first + least, end):
            self.nodes[spare].children = 0  # pruning reads this even of a node that was never used
