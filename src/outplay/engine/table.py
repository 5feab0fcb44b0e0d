"""The transposition table.

Threads share it without locks (Hyatt and Mann, 2002): a slot holds its key only mixed with all its
other words, so one that two threads wrote at once matches no position.
"""

from outplay.engine.extent import Extent
from outplay.engine.judge import SURE
from outplay.engine.scores import DECISIVE, Score
from outplay.native.structs import (
    Array,
    Flag,
    Struct,
    Wide,
    copy_struct,
    fence,
    low_word,
    native,
    prefetch,
    struct,
)

# What a stored score says of the position's value. An exact one says both.
EMPTY = 0
AT_LEAST = 1
AT_MOST = 2
EXACT = AT_LEAST | AT_MOST

# Where each of an entry's small numbers starts in a slot's `facts`. The bound comes first.
_DOUBT, _AGE, _DEPTH, _MOVE = 2, 8, 24, 40
AGES = 1 << (_DEPTH - _AGE)


@native
def field(facts: int, start: int, end: int) -> int:
    return (facts & ((1 << end) - 1)) >> start


@struct
class Entry(Struct):
    score: Score
    """With its distance counted from this position, not from the root."""
    move_index: int
    """The best move's place in `moves()`, or -1. An index stays harmless if two keys collide."""
    depth: int
    bound: int
    doubt: int
    age: int

    def holds_at(self, depth: int, strict: bool) -> bool:
        """Whether the score stands in for a search to this depth.

        If `strict`, it must be the very score that such a search gives, and not a wiser one.
        """
        if self.doubt == SURE:
            return depth >= self.depth or not strict
        return depth == self.depth or (depth < self.depth and not strict)

    def is_forced(self) -> bool:
        """Whether it says no more than that a win or a loss can be forced. That is always true."""
        if self.bound == AT_LEAST:
            return self.score > DECISIVE
        return self.bound == AT_MOST and self.score < -DECISIVE


@struct
class Slot(Struct):
    seal: Flag
    low: Flag
    high: Flag
    facts: Flag

    def key(self) -> int:
        return self.seal ^ self.low ^ self.high ^ self.facts

    def read(self, key: int, entry: Entry) -> bool:
        low, high, facts = self.low, self.high, self.facts
        if self.seal ^ low ^ high ^ facts != key:
            return False
        entry.score = (Wide(high) << 64) + low
        entry.bound = field(facts, 0, _DOUBT)
        entry.doubt = field(facts, _DOUBT, _AGE)
        entry.age = field(facts, _AGE, _DEPTH)
        entry.depth = field(facts, _DEPTH, _MOVE)
        entry.move_index = facts >> _MOVE
        return True

    def write(self, key: int, entry: Entry) -> None:
        self.low = low = low_word(entry.score)
        self.high = high = low_word((entry.score - low) >> 64)
        facts = entry.bound | entry.doubt << _DOUBT | entry.age << _AGE | entry.depth << _DEPTH
        self.facts = facts = facts | entry.move_index << _MOVE
        self.seal = key ^ low ^ high ^ facts

    def outranks(self, entry: Entry) -> bool:
        facts = self.facts
        return field(facts, _AGE, _DEPTH) == entry.age and field(facts, _DEPTH, _MOVE) > entry.depth


@struct
class Bucket(Struct):
    """One cache line: the deepest entry of this search that fell here, and the latest."""

    deepest: Slot
    latest: Slot


@struct
class Store(Struct):
    """What the threads share."""

    buckets: Array[Bucket]
    extent: Extent
    nothing: Slot

    def bucket_of(self, key: int) -> Bucket:
        return self.buckets[self.extent.index_of(key)]

    def grow(self) -> None:
        """Add a bucket, and move into it the entries that now belong there."""
        old, new = self.buckets[self.extent.begin_split()], self.buckets[self.extent.size]
        self.split(old.deepest, new.deepest)
        self.split(old.latest, new.latest)
        fence()  # or another thread could find there what an earlier search had left
        self.extent.size += 1

    def split(self, old: Slot, new: Slot) -> None:
        moves = old.key() & self.extent.mask == self.extent.size
        copy_struct(new, old if moves else self.nothing)
        if moves:
            copy_struct(old, self.nothing)


@struct
class Table(Struct):
    """One thread's way into the store."""

    store: Array[Store]
    age: int
    """Counts searches. An entry of an earlier one makes way for any of this one."""
    growth: int
    """The buckets that each new entry adds. Only one thread may add any."""
    room: int
    """How many entries it can take before it need grow: they replace those of earlier searches."""
    entry: Entry
    """What was last found, or is next to be saved."""
    replaced: Entry

    def prefetch(self, key: int) -> None:
        prefetch(self.store[0].bucket_of(key))

    def find(self, key: int) -> Entry:
        bucket, entry = self.store[0].bucket_of(key), self.entry
        if not (bucket.deepest.read(key, entry) or bucket.latest.read(key, entry)):
            entry.bound = EMPTY
        if entry.bound == EMPTY:
            entry.move_index = -1
        return entry

    def save(self, key: int) -> None:
        store, entry = self.store[0], self.entry
        entry.age = self.age
        bucket = store.bucket_of(key)
        if bucket.deepest.read(key, self.replaced):
            self.merge()
            bucket.deepest.write(key, entry)
            return
        if bucket.latest.read(key, self.replaced):
            self.merge()
        elif self.room > 0:
            self.room -= self.growth
        elif store.extent.size < store.extent.capacity:
            for _ in range(min(self.growth, store.extent.capacity - store.extent.size)):
                store.grow()
            bucket = store.bucket_of(key)
        if bucket.deepest.outranks(entry):
            bucket.latest.write(key, entry)
        else:
            copy_struct(bucket.latest, bucket.deepest)
            bucket.deepest.write(key, entry)

    def merge(self) -> None:
        new, old = self.entry, self.replaced
        if new.depth == old.depth and new.score == old.score and new.doubt == old.doubt:
            new.bound |= old.bound  # at least and at most the same score: that is its value
        if new.move_index < 0:
            new.move_index = old.move_index
