"""The heap of one thread, and the words that describe it during one call of a hook.

The arena of the position at hand lies at its start. Whatever the rules make comes after that, and
is dropped when the hook ends, unless the position may have come to refer to it.
"""

from typing import NamedTuple

from outplay.compiler.types.layout import OVERREAD
from outplay.contract.hooks import MAX_MOVES

TOP, END, KEPT, DEPTH, REMOVALS, VISITED, VISITED_ARRAYS, BIAS = range(0, 64, 8)
"""The next free address, the last, and the highest that the arena can reach. Then how many frames
Python would have for the calls so far, and the words of `meddling.py` and `graphs.py`."""
DESCRIPTION_WORDS = 8

MAX_ARRAYS = 4096


class Room(NamedTuple):
    """How much the rules may use, in bytes but for the moves. An export has far less."""

    heap: int = 8 * 2**20
    arenas: int = 64 * 2**20
    stack: int = 2**19
    moves: int = MAX_MOVES
    lanes: int = OVERREAD
    """How many tags a search for a key compares at once."""

    # What lies after the heap. Most rules never touch it.

    @property
    def loaded(self) -> int:
        """The position whose arena is on the heap."""
        return self.heap + OVERREAD

    @property
    def deepest(self) -> int:
        """The last position of the line of play."""
        return self.loaded + 8

    @property
    def sparse(self) -> int:
        return self.deepest + 8

    @property
    def dense(self) -> int:
        return self.sparse + self.heap // 2

    @property
    def extents(self) -> int:
        return self.dense + self.heap

    @property
    def saved(self) -> int:
        """The arenas of that line, one after another."""
        return self.extents + 24 * MAX_ARRAYS

    @property
    def scratch(self) -> int:
        return self.saved + self.arenas


ROOM = Room()
