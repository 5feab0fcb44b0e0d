"""How much of a table is in use. It grows a bucket at a time, by linear hashing (Litwin, 1980).

So a short search touches little memory, and a long one never pauses to rehash.
"""

from outplay.native.structs import Flag, Struct, struct


@struct
class Extent(Struct):
    """Counted in buckets. Any thread may read it, while one makes it grow."""

    capacity: int
    size: Flag
    mask: Flag
    """The smallest `2**n - 1` that is at least `size - 1`."""

    def index_of(self, key: int) -> int:
        mask = self.mask
        index = key & mask
        return index if index < self.size else index & (mask >> 1)

    def begin_split(self) -> int:
        """The bucket that the next is split from. A key moves if `key & mask` is then `size`."""
        if self.size > self.mask:
            self.mask = 2 * self.mask + 1
        return self.size & (self.mask >> 1)
