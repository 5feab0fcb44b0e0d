"""A transposition table whose entries hold several floats: two bounds, or a value for each player.

A bucket is two entries: the deepest that fell there, and the latest.
"""

from outplay.engine.extent import Extent
from outplay.engine.general.node import HORIZON, REPETITION
from outplay.native.structs import Array, Int16, Int32, Struct, copy_struct, struct

MISS = -1
VALUES_A_UNIT = 2
"""Memory is counted in units the size of an `Entry`. An entry's values fill the units after it."""


@struct
class Entry(Struct):
    key: int
    move_index: Int32
    """The best move's place in `moves()`."""
    depth: Int16
    """To which it was searched; or if the horizon played no part, how much of that was needed."""
    doubt: Int16

    def holds_at(self, depth: int, strict: bool) -> bool:
        """Whether it stands in for a search to this depth. If `strict`, for that very search."""
        if not strict:
            return depth <= self.depth or not self.doubt & HORIZON
        if self.doubt & REPETITION:
            return False
        return depth == self.depth or (depth > self.depth and not self.doubt & HORIZON)


@struct
class Table(Struct):
    """A slot is an index into `entries`."""

    entries: Array[Entry]
    floats: Array[float]
    """The same memory."""
    units: int
    """For an entry with its values."""
    extent: Extent

    def value(self, slot: int, which: int) -> float:
        return self.floats[VALUES_A_UNIT * (slot + 1) + which]

    def set_value(self, slot: int, which: int, value: float) -> None:
        self.floats[VALUES_A_UNIT * (slot + 1) + which] = value

    def bucket_of(self, key: int) -> int:
        return 2 * self.units * self.extent.index_of(key)

    def find(self, key: int) -> int:
        deepest = self.bucket_of(key)
        if self.entries[deepest].key == key:
            return deepest
        return deepest + self.units if self.entries[deepest + self.units].key == key else MISS

    def claim(self, key: int, depth: int) -> int:
        """The slot in which to store this position."""
        slot = self.find(key)
        if slot != MISS:
            return slot
        if self.extent.size < self.extent.capacity:
            self.grow()
        deepest = self.bucket_of(key)
        if depth < self.entries[deepest].depth:
            return deepest + self.units
        self.move(deepest, deepest + self.units)
        return deepest

    def grow(self) -> None:
        """Add a bucket, and move into it the entries that now belong there."""
        old = 2 * self.units * self.extent.begin_split()
        size, mask = self.extent.size, self.extent.mask
        new = 2 * self.units * size
        for offset in (0, self.units):
            self.clear(new + offset)
            if self.entries[old + offset].key & mask == size:
                self.move(old + offset, new + offset)
        self.extent.size = size + 1

    def move(self, source: int, target: int) -> None:
        for unit in range(self.units):
            copy_struct(self.entries[target + unit], self.entries[source + unit])
        self.clear(source)

    def clear(self, slot: int) -> None:
        self.entries[slot].key = self.entries[slot].depth = 0
