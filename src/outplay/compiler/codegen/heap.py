"""The heap of one thread, and the words that describe it during one call of a hook.

The arena of the position at hand lies at its start. Whatever the rules make comes after that, and
is dropped when the hook ends, unless the position may have come to refer to it.
"""

from outplay.compiler.types.layout import OVERREAD

HEAP_BYTES = 8 * 2**20

TOP, END, KEPT, DEPTH, REMOVALS, VISITED, VISITED_ARRAYS, BIAS = range(0, 64, 8)
"""The next free address, the last, and the highest that the arena can reach. Then how many frames
Python would have for the calls so far, and the words of `meddling.py` and `graphs.py`."""
DESCRIPTION_WORDS = 8

# Most rules never touch the memory after the heap.
LOADED = HEAP_BYTES + OVERREAD
"""The position whose arena is on the heap."""
DEEPEST = LOADED + 8
"""The last position of the line of play."""
MAX_ARRAYS = 4096
SPARSE = DEEPEST + 8
DENSE = SPARSE + HEAP_BYTES // 2
EXTENTS = DENSE + HEAP_BYTES
ARENAS = EXTENTS + 24 * MAX_ARRAYS
"""The arenas of that line, one after another."""
ARENAS_BYTES = 64 * 2**20
SCRATCH_BYTES = ARENAS + ARENAS_BYTES
