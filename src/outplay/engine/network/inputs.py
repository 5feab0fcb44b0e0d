"""The inputs of a position, and how they differ from those of the position that was read last.

What lies in place is cut into parts, such as one for each cell. They are compared with the last
position a word at a time, and only those that differ are read. The arena is read whole,
and so is a field that is counted from the mover's seat.
"""

from outplay.engine.core.hashing import fibonacci_hash
from outplay.engine.network.reader import BITS, MAX_ACTIVE, Reader, Shape
from outplay.engine.network.vocabulary import NO_ROW, extended
from outplay.native.rules import Rules
from outplay.native.structs import Array, Int16, Struct, struct
from outplay.native.vectors import as_number, int_at, put_word, trailing_zeros, word_at

MEMO = 256
"""Each part remembers the rows of so many small values, or of its bits."""
FEATURE_MEMO = 4096
RECALL_BITS, RECALL_BYTES, RECALL_ROWS = 10, 16, 4
"""The rows of another small part, such as a player's pieces, are cached by its bytes."""
UNKNOWN = -1
NO_ARENA = -1


@struct
class Part(Struct):
    offset: int
    size: int
    shape: int
    tokens: Array[int]
    depth: int
    """Its indexes within its field, and their number."""
    is_integer: bool
    """Whether one small integer, or each bit, decides an input."""
    seen: int
    """The last update that has read it."""


@struct
class Recall(Struct):
    """A part's bytes, and the rows that they gave."""

    part: int
    low: int
    high: int
    rows: int
    """Sixteen bits for each."""


@struct
class Inputs(Struct):
    rules: Array[Rules]
    reader: Reader
    position_size: int
    parts: Array[Part]
    parts_in_place: int
    part_count: int
    owners: Array[Int16]
    """The part to which each byte of the position belongs."""
    masks: Array[int]
    """For each word, the bits that belong to any."""
    memo: Array[Int16]
    """MEMO rows for each part in place, and then FEATURE_MEMO for any features."""
    memo_size: int
    recalls: Array[Recall]
    recall_count: int
    """Zero if no part needs them."""
    arena_header: int
    features_shape: int
    """If there is one, the game's `outplay_features` are read, and none of its fields."""
    saved_arenas: int
    """Where they lie, from the start of the scratch memory."""

    last: Array[int]
    """A copy of the position that was read last."""
    updates: int
    held: Array[Int16]
    held_count: int
    """The rows of its arena."""
    balances: Array[Int16]
    """For each row. They are all zero between calls."""
    added: Array[Int16]
    added_count: int
    removed: Array[Int16]
    removed_count: int

    def forget(self) -> None:
        """The vocabulary has changed."""
        for slot in range(self.memo_size):
            self.memo[slot] = UNKNOWN
        for slot in range(self.recall_count):
            self.recalls[slot].part = UNKNOWN

    def position(self, ply: int) -> int:
        return as_number(self.rules[0].positions) + ply * self.position_size

    def list_all(self, ply: int, turn: int) -> None:
        """Leave all of a position's rows in the reader."""
        self.reader.count, self.reader.viewer = 0, max(turn, 0)
        self.list_in_place(self.position(ply))
        self.list_arena(ply)

    def restart(self, ply: int) -> None:
        """As `update`, after a position with no inputs."""
        position, last, reader = self.position(ply), as_number(self.last), self.reader
        self.added_count = self.removed_count = reader.count = 0
        self.list_in_place(position)
        self.take_added()
        for offset in range(0, self.position_size if self.parts_in_place else 0, 8):
            put_word(last + offset, word_at(position + offset))
        self.list_arena(ply)
        count = reader.count
        self.take_added()
        self.held, reader.rows, self.held_count = reader.rows, self.held, count

    def update(self, ply: int) -> None:
        """Find the rows that this position adds to the last one's, and those that it removes."""
        position, last = self.position(ply), as_number(self.last)
        self.added_count = self.removed_count = 0
        self.updates += 1
        size = self.position_size if self.parts_in_place else 0
        for word in range(size >> 3):
            changed = (word_at(position + 8 * word) ^ word_at(last + 8 * word)) & self.masks[word]
            while changed:
                byte = trailing_zeros(changed) >> 3
                changed &= ~(255 << 8 * byte)
                self.update_part(self.owners[8 * word + byte], last, position)
        for offset in range(0, size, 8):
            put_word(last + offset, word_at(position + offset))
        if self.part_count > self.parts_in_place or self.features_shape:
            self.update_arena(ply)

    # What lies in place

    def list_in_place(self, position: int) -> None:
        for number in range(self.parts_in_place):
            self.list_part(number, position)

    def enter(self, part: Part) -> Shape:
        reader = self.reader
        reader.depth = part.depth
        for place in range(part.depth):
            reader.tokens[place] = part.tokens[place]
        return reader.shapes[part.shape]

    def list_part(self, number: int, position: int) -> None:
        part, reader = self.parts[number], self.reader
        shape, address = reader.shapes[part.shape], position + part.offset
        if not part.is_integer and 0 < part.size <= RECALL_BYTES:
            self.list_small(number, address)
        elif not part.is_integer:
            reader.read(self.enter(part), address)
        elif shape.kind == BITS:
            for word in range(1 + (shape.size > 8)):
                self.list_bits(number, shape.bits(address, word), word)
        else:
            reader.add(self.row_of_value(number, address))

    def list_small(self, number: int, address: int) -> None:
        part, reader = self.parts[number], self.reader
        low = word_at(address) << max(64 - 8 * part.size, 0)
        high = word_at(address + 8) << (128 - 8 * part.size) if part.size > 8 else 0
        slot = self.recalls[fibonacci_hash(extended(low + number, high), RECALL_BITS)]
        if slot.part == number and slot.low == low and slot.high == high:
            rows = slot.rows
            while rows:
                reader.add(rows & 0xFFFF)
                rows >>= 16
            return
        first = reader.count
        reader.read(self.enter(part), address)
        if reader.count - first <= RECALL_ROWS:
            slot.part, slot.low, slot.high, slot.rows = number, low, high, 0
            for place in range(first, reader.count):
                slot.rows = slot.rows << 16 | reader.rows[place]

    def row_of_value(self, number: int, address: int) -> int:
        part = self.parts[number]
        shape = self.reader.shapes[part.shape]
        place = shape.integer(address) + MEMO // 4
        is_small = 0 <= place < MEMO
        if is_small and self.memo[number * MEMO + place] != UNKNOWN:
            return self.memo[number * MEMO + place]
        token = self.enter(part).token(address)
        row = self.reader.row_with(shape.path, token) if token != shape.blank else 0
        if is_small:
            self.memo[number * MEMO + place] = row
        return row

    def list_bits(self, number: int, bits: int, word: int) -> None:
        while bits:
            bit = 64 * word + trailing_zeros(bits)
            bits &= bits - 1
            if self.memo[number * MEMO + bit] == UNKNOWN:
                path = self.enter(self.parts[number]).path
                self.memo[number * MEMO + bit] = self.reader.row_with(path, bit)
            self.reader.add(self.memo[number * MEMO + bit])

    def update_part(self, number: int, last: int, position: int) -> None:
        part, reader = self.parts[number], self.reader
        if part.seen == self.updates:
            return
        part.seen, reader.count = self.updates, 0
        shape, old, new = reader.shapes[part.shape], last + part.offset, position + part.offset
        if not part.is_integer:
            self.list_part(number, last)
            self.take_removed()
            self.list_part(number, position)
            self.take_added()
        elif shape.kind == BITS:
            for word in range(1 + (shape.size > 8)):
                before, after = shape.bits(old, word), shape.bits(new, word)
                self.list_bits(number, before & ~after, word)
                self.take_removed()
                self.list_bits(number, after & ~before, word)
                self.take_added()
        else:
            before, after = self.row_of_value(number, old), self.row_of_value(number, new)
            self.removed[self.removed_count], self.added[self.added_count] = before, after
            self.removed_count += before != after and before != 0
            self.added_count += before != after and after != 0

    def take_added(self) -> None:
        for place in range(self.reader.count):
            self.added[self.added_count + place] = self.reader.rows[place]
        self.added_count += self.reader.count
        self.reader.count = 0

    def take_removed(self) -> None:
        for place in range(self.reader.count):
            self.removed[self.removed_count + place] = self.reader.rows[place]
        self.removed_count += self.reader.count
        self.reader.count = 0

    # What lies in the arena

    def list_arena(self, ply: int) -> None:
        reader, position = self.reader, self.position(ply)
        if self.features_shape:
            self.list_features(ply)
        if self.arena_header != NO_ARENA:
            reader.arena = as_number(self.rules[0].scratch)
            reader.arena_shift = self.saved_arenas + int_at(position + self.arena_header)
            reader.arena_size = int_at(position + self.arena_header + 4)
        for number in range(self.parts_in_place, self.part_count):
            part = self.parts[number]
            reader.read(self.enter(part), position + part.offset)

    def list_features(self, ply: int) -> None:
        reader, features = self.reader, self.rules[0].features
        self.rules[0].describe(ply, reader.viewer)
        shape, reader.depth = reader.shapes[self.features_shape], 0
        if shape.is_numbered:
            reader.read(shape, as_number(features))
            return
        rows, count, memo, first = reader.rows, reader.count, self.memo, self.parts_in_place * MEMO
        for place in range(1, 1 + min(features[0], MAX_ACTIVE - count)):
            feature = features[place]
            is_small = 0 <= feature < FEATURE_MEMO
            row = memo[first + feature] if is_small else UNKNOWN
            if row == UNKNOWN:
                row = reader.row_with(reader.shapes[shape.first].path, feature)
                if is_small:
                    memo[first + feature] = row
            rows[count] = row
            count += row != NO_ROW
        reader.count = count

    def update_arena(self, ply: int) -> None:
        """The difference of two multisets, whatever their order."""
        reader, balances = self.reader, self.balances
        reader.count = 0
        self.list_arena(ply)
        for place in range(self.held_count):
            balances[self.held[place]] += 1
        for place in range(reader.count):
            row = reader.rows[place]
            if balances[row]:
                balances[row] -= 1
            else:
                self.added[self.added_count] = row
                self.added_count += 1
        for place in range(self.held_count):
            row = self.held[place]
            if balances[row]:
                balances[row] -= 1
                self.removed[self.removed_count] = row
                self.removed_count += 1
        self.held, reader.rows, self.held_count = reader.rows, self.held, reader.count
