"""Stones, and the chains that they form, kept up to date move by move."""

import random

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


class Board(Game):
    """A chain goes by the point of one of its stones, and 0 stands for none.

    Each chain has the count of its liberties and their sum. So the last liberty of a chain in
    atari is that sum, and given one liberty of two, the other is a subtraction away.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.stride = size + 1
        self.points = tuple(
            grid.point_at(size, row, column) for row in range(size) for column in range(size)
        )
        self.clear()

    def clear(self) -> None:
        cells = grid.cell_count(self.size)
        self.stones = [EDGE] * cells
        self.key = EMPTY_BOARD_KEY

        self.chain = [0] * cells
        self.next_stone = [0] * cells  # each chain is a ring
        self.chain_size = [0] * cells
        self.liberties = [0] * cells
        self.liberty_sum = [0] * cells

        self.empties = list(self.points)  # in no order; only the first `empty_count` are in use
        self.empty_count = len(self.points)
        self.index_in_empties = [0] * cells
        for index, point in enumerate(self.points):
            self.stones[point] = EMPTY
            self.index_in_empties[point] = index

    def neighbours(self, point: int) -> tuple[int, int, int, int]:
        return point - 1, point + 1, point - self.stride, point + self.stride

    def diagonals(self, point: int) -> tuple[int, int, int, int]:
        below, above = point - self.stride, point + self.stride
        return below - 1, below + 1, above - 1, above + 1

    def count(self, cells: tuple[int, int, int, int], content: int) -> int:
        stones, (a, b, c, d) = self.stones, cells
        return (
            (stones[a] == content)
            + (stones[b] == content)
            + (stones[c] == content)
            + (stones[d] == content)
        )

    def chains_around(self, point: int) -> tuple[int, int, int, int]:
        """Each chain next to this point once, and 0 in the other places."""
        chain = self.chain
        a, b = chain[point - 1], chain[point + 1]
        c, d = chain[point - self.stride], chain[point + self.stride]
        return a, b * (b != a), c * (c != a) * (c != b), d * (d != a) * (d != b) * (d != c)

    def touches(self, point: int, chain: int) -> bool:
        chains = self.chain
        return (
            (chains[point - 1] == chain)
            | (chains[point + 1] == chain)
            | (chains[point - self.stride] == chain)
            | (chains[point + self.stride] == chain)
        )

    def is_suicide(self, point: int, colour: int) -> bool:
        if self.count(self.neighbours(point), EMPTY):
            return False
        for neighbour in self.neighbours(point):
            chain = self.chain[neighbour]
            # A friend with a liberty to spare will do, and so will an enemy with none.
            if chain and (self.stones[neighbour] == colour) == (self.liberties[chain] > 1):
                return False
        return True

    def key_after(self, point: int, colour: int) -> int:
        key = self.key ^ STONE_KEYS[colour][point]
        for chain in self.chains_around(point):
            if self.stones[chain] == 1 - colour and self.liberties[chain] == 1:
                stone = chain
                for _ in range(self.chain_size[chain]):
                    key ^= STONE_KEYS[1 - colour][stone]
                    stone = self.next_stone[stone]
        return key

    def add_stone(self, point: int, colour: int) -> None:
        """Put a stone down and join it to its friends. Nothing is captured."""
        self.empty_count -= 1
        last, index = self.empties[self.empty_count], self.index_in_empties[point]
        self.empties[index], self.index_in_empties[last] = last, index
        self.stones[point] = colour
        self.key ^= STONE_KEYS[colour][point]

        around, largest = self.chains_around(point), 0
        for chain in around:
            if chain:
                self.liberties[chain] -= 1
                self.liberty_sum[chain] -= point
                if (
                    self.stones[chain] == colour
                    and self.chain_size[chain] > self.chain_size[largest]
                ):
                    largest = chain
        if not largest:
            self._start_chain(point)
            return
        self._absorb(largest, point)
        for chain in around:
            if chain != largest and self.stones[chain] == colour:
                stone = chain
                for _ in range(self.chain_size[chain]):
                    following = self.next_stone[stone]
                    self._absorb(largest, stone)
                    stone = following

    def _start_chain(self, point: int) -> None:
        count = total = 0
        for neighbour in self.neighbours(point):
            is_liberty = self.stones[neighbour] == EMPTY
            count += is_liberty
            total += is_liberty * neighbour
        self.chain[point] = self.next_stone[point] = point
        self.chain_size[point], self.liberties[point], self.liberty_sum[point] = 1, count, total

    def _absorb(self, chain: int, stone: int) -> None:
        for neighbour in self.neighbours(stone):
            if self.stones[neighbour] == EMPTY and not self.touches(neighbour, chain):
                self.liberties[chain] += 1
                self.liberty_sum[chain] += neighbour
        self.chain[stone] = chain
        self.next_stone[stone], self.next_stone[chain] = self.next_stone[chain], stone
        self.chain_size[chain] += 1

    def capture_around(self, point: int, colour: int) -> int:
        """Remove the chains of this colour that have just lost their last liberty; count them."""
        captured = 0
        for neighbour in self.neighbours(point):
            if self.stones[neighbour] == colour and not self.liberties[self.chain[neighbour]]:
                captured += self._remove(self.chain[neighbour], colour)
        return captured

    def _remove(self, chain: int, colour: int) -> int:
        stone = chain
        for _ in range(self.chain_size[chain]):
            self.stones[stone], self.chain[stone] = EMPTY, 0
            self.key ^= STONE_KEYS[colour][stone]
            self.empties[self.empty_count], self.index_in_empties[stone] = stone, self.empty_count
            self.empty_count += 1
            for other in self.chains_around(stone):
                if other and other != chain:
                    self.liberties[other] += 1
                    self.liberty_sum[other] += stone
            stone = self.next_stone[stone]
        return self.chain_size[chain]
