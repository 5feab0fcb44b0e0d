"""The transposition table.

A bucket holds a depth-preferred entry and an always-replace one. The table grows a bucket at a
time, by linear hashing (Litwin, 1980), so a short search touches little memory, and a long one
never pauses to rehash. Threads share it without locks (Hyatt and Mann, 2002): a slot holds its key
only mixed with its other words, so one that two threads wrote at once matches no position.
"""

from outplay.engine.core.scores import Score
from outplay.native.structs import (
    Array,
    Flag,
    Struct,
    Wide,
    bits_float,
    copy_struct,
    fence,
    float_bits,
    low_word,
    native,
    prefetch,
    struct,
    words_of,
)

# What a score says of a position's value. An exact one says both.
EMPTY = 0
LOWER_BOUND = 1
UPPER_BOUND = 2
EXACT = LOWER_BOUND | UPPER_BOUND

SEARCHES_KEPT = 3
"""A reused table grows to hold about so many searches. More would only fall out of the cache."""
SLOT_WORDS = 4
SCORE_WORDS = 2

# Where each of an entry's small numbers starts in a slot's `facts`. The bound comes first.
_FLAGS, _AGE, _DEPTH, _MOVE = 2, 8, 24, 40


@native
def bit_field(facts: int, start: int, end: int) -> int:
    return (facts & ((1 << end) - 1)) >> start


@native
def slots_for(values: int) -> int:
    """How many slots an entry takes. Those after the first hold only values."""
    return 1 + (max(values - SCORE_WORDS, 0) + SLOT_WORDS - 1) // SLOT_WORDS


@struct
class Entry(Struct):
    """It holds a score, or in its place up to eight floats: two bounds, or one for each player."""

    score: Score
    """With its distance counted from this position, not from the root."""
    values_2_3: Score
    values_4_5: Score
    values_6_7: Score
    move_index: int
    """The best move's place in `moves()`, or -1. An index stays harmless if two keys collide."""
    depth: int
    bound: int
    flags: int
    age: int

    def value(self, which: int) -> float:
        return bits_float(words_of(self)[which])

    def set_value(self, which: int, value: float) -> None:
        words_of(self)[which] = float_bits(value)


@struct
class Slot(Struct):
    seal: Flag
    low: Flag
    high: Flag
    facts: Flag

    def key(self) -> int:
        return self.seal ^ self.low ^ self.high ^ self.facts

    def clear(self) -> None:
        self.seal = self.low = self.high = self.facts = 0

    def read(self, key: int, entry: Entry, values: int) -> bool:
        low, high, facts = self.low, self.high, self.facts
        if self.seal ^ low ^ high ^ facts != key:
            return False
        entry.score = (Wide(high) << 64) + low
        entry.bound = bit_field(facts, 0, _FLAGS)
        entry.flags = bit_field(facts, _FLAGS, _AGE)
        entry.age = bit_field(facts, _AGE, _DEPTH)
        entry.depth = bit_field(facts, _DEPTH, _MOVE)
        entry.move_index = facts >> _MOVE
        for word in range(SCORE_WORDS, values):
            words_of(entry)[word] = words_of(self)[SLOT_WORDS - SCORE_WORDS + word]
        return True

    def write(self, key: int, entry: Entry, values: int) -> None:
        self.low = low = low_word(entry.score)
        self.high = high = low_word((entry.score - low) >> 64)
        facts = entry.bound | entry.flags << _FLAGS | entry.age << _AGE | entry.depth << _DEPTH
        self.facts = facts = facts | entry.move_index << _MOVE
        self.seal = key ^ low ^ high ^ facts
        for word in range(SCORE_WORDS, values):
            words_of(self)[SLOT_WORDS - SCORE_WORDS + word] = words_of(entry)[word]

    def outranks(self, entry: Entry) -> bool:
        is_of_this_search = bit_field(self.facts, _AGE, _DEPTH) == entry.age
        return is_of_this_search and bit_field(self.facts, _DEPTH, _MOVE) > entry.depth


@struct
class Store(Struct):
    """What the threads share. Any of them may read it, while one makes it grow."""

    slots: Array[Slot]
    width: int
    """The slots of one entry."""
    capacity: int
    size: Flag
    """Both are in buckets."""
    mask: Flag
    """The smallest `2**n - 1` that is at least `size - 1`."""

    def clear(self) -> None:
        self.size, self.mask = 1, 0
        self.slots[0].clear()
        self.slots[self.width].clear()

    def bucket_of(self, key: int) -> int:
        """Its first slot."""
        mask = self.mask
        index = key & mask
        return 2 * self.width * (index if index < self.size else index & (mask >> 1))

    def grow(self) -> None:
        """Add a bucket, and move into it the entries that now belong there."""
        if self.size > self.mask:
            self.mask = 2 * self.mask + 1
        old, new = 2 * self.width * (self.size & (self.mask >> 1)), 2 * self.width * self.size
        self.split(old, new)
        self.split(old + self.width, new + self.width)
        fence()  # or another thread could find there what an earlier search had left
        self.size += 1

    def split(self, old: int, new: int) -> None:
        if self.slots[old].key() & self.mask == self.size:
            self.copy(old, new)
            self.slots[old].clear()
        else:
            self.slots[new].clear()

    def copy(self, source: int, target: int) -> None:
        copy_struct(self.slots[target], self.slots[source])
        for more in range(1, self.width):
            copy_struct(self.slots[target + more], self.slots[source + more])


@struct
class Table(Struct):
    """One thread's way into the store."""

    store: Array[Store]
    values: int
    """The floats in an entry, if they take more room than a score."""
    age: int
    """Counts searches. An entry of an earlier one makes way for any of this one."""
    growth: int
    """The buckets that each new entry adds. Only one thread may add any."""
    growth_mask: int
    """Only keys with all of these bits add them. A denser table is quicker, though it forgets."""
    room: int
    """How many entries it can take before it need grow: they replace those of earlier searches."""
    entry: Entry
    """What was last found, or is next to be saved."""
    replaced: Entry

    def begin_search(self, number: int) -> None:
        self.age = bit_field(number, 0, _DEPTH - _AGE)
        self.room = self.store[0].size // SEARCHES_KEPT

    def prefetch(self, key: int) -> None:
        prefetch(self.store[0].slots[self.store[0].bucket_of(key)])

    def probe(self, key: int) -> Entry:
        """Its bound is EMPTY if there is none."""
        store, entry = self.store[0], self.entry
        first = store.bucket_of(key)
        deepest, latest = store.slots[first], store.slots[first + store.width]
        if not (deepest.read(key, entry, self.values) or latest.read(key, entry, self.values)):
            entry.bound = EMPTY
        if entry.bound == EMPTY:
            entry.move_index = -1
        return entry

    def save(self, key: int) -> None:
        store, entry = self.store[0], self.entry
        entry.age = self.age
        first = store.bucket_of(key)
        if store.slots[first].read(key, self.replaced, 0):
            self.merge()
        else:
            if store.slots[first + store.width].read(key, self.replaced, 0):
                self.merge()
            else:
                self.make_room(self.growth if key & self.growth_mask == self.growth_mask else 0)
                first = store.bucket_of(key)
            if store.slots[first].outranks(entry):
                first += store.width
            else:
                store.copy(first, first + store.width)
        store.slots[first].write(key, entry, self.values)

    def make_room(self, growth: int) -> None:
        store = self.store[0]
        if self.room > 0:
            self.room -= growth
        else:
            for _ in range(min(growth, store.capacity - store.size)):
                store.grow()

    def merge(self) -> None:
        new, old = self.entry, self.replaced
        if new.depth == old.depth and new.score == old.score and new.flags == old.flags:
            new.bound |= old.bound  # both bounds are the same score, so that is its value
        if new.move_index < 0:
            new.move_index = old.move_index
