"""Stones, and the chains that they form, kept up to date move by move."""

import random
from collections.abc import Iterator

from outplay.game import Game
from outplay.games.go import grid
from outplay.games.go.grid import BLACK, EDGE, EMPTY, WHITE

_rng = random.Random("go")
EMPTY_BOARD_KEY = _rng.getrandbits(63)
STONE_KEYS = tuple(
    tuple(_rng.getrandbits(63) for _ in range(grid.cell_count(grid.MAX_SIZE)))
    for _ in (BLACK, WHITE)
)
"""A board's key is the exclusive or of its stones' keys (Zobrist, 1970)."""

SIDES, CORNERS = 0x0F, 0xF0
"""Of a byte with one bit for each cell of a ring."""
OPPOSITE = (2, 3, 0, 1, 6, 7, 4, 5)
"""Where a point lies in the ring of each cell of its own ring."""


class Board(Game):
    """A chain goes by the point of one of its stones, and 0 stands for none.

    Each chain has the count of its liberties and their exclusive or. That is the last liberty of
    a chain in atari, and given one liberty of two, it yields the other.

    Each point has its `surroundings`: a byte for the black stones in its ring, and above that one
    for the white. The edge counts as both.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.stride = size + 1
        self.points = grid.points_of(size)
        self.rings = grid.rings(size)
        self.neighbours = grid.sides(size)
        self.clear()

    def clear(self) -> None:
        cells = grid.cell_count(self.size)
        self.stones = [EDGE] * cells
        self.surroundings = [0xFFFF] * cells
        self.key = EMPTY_BOARD_KEY

        self.chain = [0] * cells
        self.next_stone = [0] * cells  # the stones of a chain form a cycle
        self.chain_size = [0] * cells
        self.liberties = [0] * cells
        self.liberty_xor = [0] * cells

        self.empties = list(self.points)  # in no order; only the first `empty_count` are in use
        self.empty_count = len(self.points)
        self.index_in_empties = [0] * cells
        for index, point in enumerate(self.points):
            self.stones[point] = EMPTY
            self.index_in_empties[point] = index
            self._toggle_around(point, BLACK)
            self._toggle_around(point, WHITE)

    def empty_sides(self, point: int) -> int:
        return ~(self.surroundings[point] | self.surroundings[point] >> 8) & SIDES

    def stones_around(self, point: int, colour: int) -> int:
        """A bit for each cell of the ring that has this colour."""
        around = self.surroundings[point]
        return around >> 8 * colour & ~(around >> 8 - 8 * colour) & 0xFF

    def chains_around(self, point: int) -> tuple[int, int, int, int]:
        """Each chain next to this point once, and 0 in the other places."""
        chain, (north, east, south, west) = self.chain, self.neighbours[point]
        a, b, c, d = chain[north], chain[east], chain[south], chain[west]
        return a, b * (b != a), c * (c != a) * (c != b), d * (d != a) * (d != b) * (d != c)

    def touches(self, point: int, chain: int) -> bool:
        at, (north, east, south, west) = self.chain, self.neighbours[point]
        return (
            (at[north] == chain) | (at[east] == chain) | (at[south] == chain) | (at[west] == chain)
        )

    def stones_of(self, chain: int) -> Iterator[int]:
        stone = chain
        for _ in range(self.chain_size[chain]):
            following = self.next_stone[stone]  # the caller may move the stone to another chain
            yield stone
            stone = following

    def is_suicide(self, point: int, colour: int) -> bool:
        if self.empty_sides(point):
            return False
        breathes = False
        for neighbour in self.neighbours[point]:
            chain = self.chain[neighbour]
            # A friend with a liberty to spare will do, and so will an enemy with none.
            helps = (self.stones[neighbour] == colour) == (self.liberties[chain] > 1)
            breathes |= (chain != 0) & helps
        return not breathes

    def key_after(self, point: int, colour: int) -> int:
        key = self.key ^ STONE_KEYS[colour][point]
        for chain in self.chains_around(point):
            if self.liberties[chain] == 1 and self.stones[chain] == 1 - colour:
                for stone in self.stones_of(chain):
                    key ^= STONE_KEYS[1 - colour][stone]
        return key

    def add_stone(self, point: int, colour: int) -> bool:
        """Put a stone down and join it to its friends. Whether an enemy is left with no liberty."""
        self.empty_count -= 1
        last, index = self.empties[self.empty_count], self.index_in_empties[point]
        self.empties[index], self.index_in_empties[last] = last, index
        self.stones[point] = colour
        self.key ^= STONE_KEYS[colour][point]
        self._toggle_around(point, colour)

        # A lone stone joins an empty chain of its own, which spares a branch.
        self.next_stone[point] = largest = point
        self.chain_size[point] = self.liberties[point] = self.liberty_xor[point] = 0
        largest_size = friends = 0
        captures = False
        for chain in self.chains_around(point):
            # This is the hottest loop of a playout, so it has no branch: "chain" 0 is unharmed.
            self.liberties[chain] -= chain != 0
            self.liberty_xor[chain] ^= point if chain else 0
            captures |= (self.stones[chain] == 1 - colour) & (self.liberties[chain] == 0)
            size = self.chain_size[chain] >> 16 * (self.stones[chain] ^ colour)  # 0 but for friends
            largest, largest_size = (
                (chain, size) if size > largest_size else (largest, largest_size)
            )
            friends += size
        self._absorb(largest, point)
        while self.chain_size[largest] <= friends:
            for stone in self.stones_of(self._other_friend(point)):
                self._absorb(largest, stone)
        return captures

    def _toggle_around(self, point: int, colour: int) -> None:
        for cell, place in zip(self.rings[point], OPPOSITE, strict=False):
            self.surroundings[cell] ^= 1 << place + 8 * colour

    def _other_friend(self, point: int) -> int:
        """The first chain of this stone's colour that is next to it, and is not its own."""
        found = 0
        for neighbour in reversed(self.neighbours[point]):
            chain, is_friend = self.chain[neighbour], self.stones[neighbour] == self.stones[point]
            found = chain if is_friend & (chain != self.chain[point]) else found
        return found

    def _absorb(self, chain: int, stone: int) -> None:
        count = xor = 0
        for side in self.neighbours[stone]:
            is_new = (self.stones[side] == EMPTY) & (not self.touches(side, chain))
            count += is_new
            xor ^= side * is_new
        self.liberties[chain] += count
        self.liberty_xor[chain] ^= xor
        self.chain[stone] = chain
        self.next_stone[stone], self.next_stone[chain] = self.next_stone[chain], stone
        self.chain_size[chain] += 1

    def capture_around(self, point: int, colour: int) -> int:
        """Remove the chains of this colour that have just lost their last liberty; count them."""
        captured = 0
        for neighbour in self.neighbours[point]:
            chain = self.chain[neighbour]
            if (self.stones[neighbour] == colour) & (self.liberties[chain] == 0):
                captured += self.remove_chain(chain, colour)
        return captured

    def remove_chain(self, chain: int, colour: int) -> int:
        size = self.chain_size[chain]
        for stone in self.stones_of(chain):
            self._remove_stone(stone, colour)
        return size

    def _remove_stone(self, stone: int, colour: int) -> None:
        self.stones[stone], self.chain[stone] = EMPTY, 0
        self.key ^= STONE_KEYS[colour][stone]
        self._toggle_around(stone, colour)
        self.empties[self.empty_count], self.index_in_empties[stone] = stone, self.empty_count
        self.empty_count += 1
        for chain in self.chains_around(stone):
            self.liberties[chain] += chain != 0
            self.liberty_xor[chain] ^= stone if chain else 0
