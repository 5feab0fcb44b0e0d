"""The trees of all observers, as one hash table of information sets.

A node's key stands for all that its player has seen since the root. Which moves are legal there
depends on the deal, so its edges lie in a small hash table of their own.
"""

from outplay.engine.core.hashing import fibonacci_hash
from outplay.native.rules import MOVE_STACK
from outplay.native.structs import Array, Int32, Struct, copy_struct, struct

MISSING = -1
LEAST_BITS = 8


@struct
class Node(Struct):
    """Or a cell of a payoff matrix, which has only `visits` and `total`."""

    key: int
    visits: int
    total: float
    first_edge: Int32
    bits: Int32
    """It has room for 2**bits edges, or for none if this is 0."""
    edge_count: Int32
    next: Int32


@struct
class Edge(Struct):
    move: int
    available: int
    """How often it was legal, plus one. Zero for an empty place."""
    visits: int
    total: float
    regret: float


@struct
class Tree(Struct):
    nodes: Array[Node]
    size: int
    capacity: int
    buckets: Array[Int32]
    bits: int
    edges: Array[Edge]
    edges_used: int
    edge_capacity: int
    legal: Array[Int32]
    """A stack: the edges of the legal moves, for each decision of the simulation at hand."""

    def clear(self) -> None:
        self.size = self.edges_used = 0
        self.rehash(LEAST_BITS)

    def rehash(self, bits: int) -> None:
        self.bits = bits
        for bucket in range(1 << bits):
            self.buckets[bucket] = MISSING
        for index in range(self.size):
            self.link(index)

    def link(self, index: int) -> None:
        bucket = fibonacci_hash(self.nodes[index].key, self.bits)
        self.nodes[index].next, self.buckets[bucket] = self.buckets[bucket], index

    def find(self, key: int) -> int:
        index = int(self.buckets[fibonacci_hash(key, self.bits)])
        while index != MISSING and self.nodes[index].key != key:
            index = int(self.nodes[index].next)
        return index

    def add(self, key: int) -> int:
        """MISSING if the tree is full."""
        if self.size == self.capacity:
            return MISSING
        if self.size >> self.bits:
            self.rehash(self.bits + 1)
        node = self.nodes[self.size]
        node.key, node.visits, node.total = key, 0, 0.0
        node.first_edge = node.bits = node.edge_count = 0
        self.link(self.size)
        self.size += 1
        return self.size - 1

    def edge(self, place: int) -> Edge:
        return self.edges[self.legal[place]]

    def list_edges(self, node: Node, moves: Array[int], count: int, start: int) -> bool:
        """Put their edges in `legal`, making any that are new. False if the tree is full."""
        if start + count > MOVE_STACK:
            return False
        new = count
        for number in range(count if node.bits else 0):
            self.legal[start + number] = self.place_of(node, moves[number])
            new -= self.edge(start + number).available > 0
        if 4 * (node.edge_count + new) > 3 << node.bits and not self.grow(node, new):
            return False
        for number in range(count if new else 0):
            self.legal[start + number] = self.place_of(node, moves[number])
            edge = self.edge(start + number)
            if not edge.available:
                edge.move, edge.available, edge.visits = moves[number], 1, 0
                edge.total = edge.regret = 0.0
                node.edge_count += 1
        return True

    def place_of(self, node: Node, move: int) -> int:
        """Of its edge, or else where that would go."""
        offset, mask = fibonacci_hash(move, int(node.bits)), (1 << node.bits) - 1
        while True:
            edge = self.edges[node.first_edge + offset]
            if not edge.available or edge.move == move:
                return node.first_edge + offset
            offset = (offset + 1) & mask

    def grow(self, node: Node, more: int) -> bool:
        bits, old = 1, int(node.first_edge)
        old_end = old + (1 << node.bits if node.bits else 0)
        while 4 * (node.edge_count + more) > 3 << bits:
            bits += 1
        if self.edges_used + (1 << bits) > self.edge_capacity:
            return False
        node.first_edge, node.bits = self.edges_used, bits
        self.edges_used += 1 << bits
        for index in range(node.first_edge, self.edges_used):
            self.edges[index].available = 0
        for index in range(old, old_end):
            edge = self.edges[index]
            if edge.available:
                copy_struct(self.edges[self.place_of(node, edge.move)], edge)
        return True
