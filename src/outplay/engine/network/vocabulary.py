"""The inputs that a network knows. Each is a path into the position, and a few numbers: tokens.

`board[][]` with the tokens 3, 4 and 1 says that `board[3][4]` is 1. Its row of weights is found by
a hash of all that, so nothing here depends on how a position is laid out.
"""

from outplay.native.structs import Array, Int32, Struct, native, shift_unsigned, struct

MAX_TOKENS = 10
NO_ROW = 0
"""For an input that is not known. That row of the weights holds the biases."""
MULTIPLIER = 0x2545F4914F6CDD1D
RECENT_SLOTS = 1 << 14


@native
def extended(key: int, token: int) -> int:
    product = (key + token) * MULTIPLIER
    return product ^ shift_unsigned(product, 29)


@struct
class Vocabulary(Struct):
    """A hash table with linear probing, which is never more than half full."""

    keys: Array[int]
    rows: Array[Int32]
    mask: int

    def row_of(self, key: int) -> int:
        slot = key & self.mask
        while self.rows[slot] != NO_ROW and self.keys[slot] != key:
            slot = (slot + 1) & self.mask
        return self.rows[slot]


@struct
class Novelties(Struct):
    """The unknown inputs that training has met: for each a path, a count and so many tokens."""

    words: Array[int]
    used: int
    room: int
    recent: Array[int]
    """Their keys, so that few are noted twice."""

    def note(self, key: int, path: int, tokens: Array[int], count: int) -> None:
        slot = key & (RECENT_SLOTS - 1)
        if self.used + 2 + count > self.room or self.recent[slot] == key:
            return
        self.recent[slot] = key
        self.words[self.used], self.words[self.used + 1] = path, count
        for place in range(count):
            self.words[self.used + 2 + place] = tokens[place]
        self.used += 2 + count
