"""Reads inputs from the bytes of a value, guided by a tree of shapes that mirrors its type."""

import math

from outplay.engine.network.vocabulary import (
    MAX_TOKENS,
    NO_ROW,
    Novelties,
    Vocabulary,
    extended,
)
from outplay.native.structs import Array, Int16, Struct, bits_float, native, struct
from outplay.native.vectors import (
    address_at,
    byte_at,
    int_at,
    short_at,
    single_at,
    trailing_zeros,
    word_at,
)

# The kinds of shape. Those before BITS give one token.
INTEGER, SYMBOL, CONSTANT, FLOAT, BITS, TEXT, MEMBERS, OBJECT, UNION, ROW, SET, DICT, NOTHING = (
    range(13)
)
# Where the items of a row lie.
IN_PLACE, RAGGED, SPAN, HEAP = range(4)
VARIES = -1
NO_PATH = NO_SHAPE = 0
NO_BLANK = -(1 << 63)

MAX_ACTIVE = 4096
"""Any more inputs of one position are left out."""
EXACT_BELOW = 32
LARGEST = 2.0**52
FIRST_TEXT, TEXT_FACTOR, TEXT_MASK = 1 << 60, 1_000_003, (1 << 56) - 1
"""A string's token is FIRST_TEXT and a hash of its letters. That of one letter is its code."""


@native
def binned(number: int) -> int:
    """Large numbers keep only their five highest bits."""
    size, shift = abs(number), 0
    while size >> shift >= EXACT_BELOW:
        shift += 1
    size = size >> shift << shift
    return size if number > 0 else -size


@struct
class Shape(Struct):
    kind: int
    offset: int
    """Within the value that holds it."""
    path: int
    """If it has one, the tokens so far make an input when it has been read."""
    is_joint: bool
    """Whether its parts' tokens go into one input."""
    is_numbered: bool
    """Whether each of its parts' inputs says which part that is."""
    is_seated: bool
    """Whether those are counted from the viewer's."""
    flag: int
    """The bit that says whether this attribute of an object is set."""

    # A number
    size: int
    is_signed: bool
    unit: float
    """If not zero, the number is counted in these, and binned."""
    blank: int
    """A token so common that it makes no input, such as that of an empty cell."""
    tokens: Array[int]
    """Of a symbol, by its number."""

    # A container. Its parts' shapes lie side by side.
    first: int
    count: int
    storage: int
    length: int
    stride: int
    length_path: int
    last: int
    """The shape with which its last item is read once more."""

    def integer(self, address: int) -> int:
        if self.size >= 8:
            return word_at(address)
        if self.size == 1:
            number = byte_at(address)
        else:
            number = short_at(address) if self.size == 2 else int_at(address)
        spare = 64 - 8 * self.size
        return number << spare >> spare if self.is_signed else number

    def token(self, address: int) -> int:
        if self.kind == INTEGER and not self.unit:
            return self.integer(address)
        if self.kind == SYMBOL or self.kind == CONSTANT:
            return self.tokens[self.integer(address) if self.kind == SYMBOL else 0]
        if self.kind == INTEGER:
            number = float(self.integer(address))
        else:
            number = single_at(address) if self.size == 4 else bits_float(word_at(address))
        number = number / self.unit if self.unit else number
        whole = math.floor(number if abs(number) < LARGEST else LARGEST)
        return binned(whole) if self.unit else whole

    def bits(self, address: int, word: int) -> int:
        return word_at(address + 8) if word else self.integer(address)


@struct
class Reader(Struct):
    shapes: Array[Shape]
    vocabulary: Vocabulary
    novelties: Novelties
    tokens: Array[int]
    depth: int
    """How many tokens there are so far."""
    rows: Array[Int16]
    count: int
    """Of the rows that have been found."""
    viewer: int
    players: int

    # A position's arena is saved elsewhere than its addresses say.
    arena: int
    arena_size: int
    arena_shift: int

    def push(self, token: int) -> None:
        if self.depth < MAX_TOKENS:
            self.tokens[self.depth] = token
            self.depth += 1

    def add(self, row: int) -> None:
        if row != NO_ROW and self.count < MAX_ACTIVE:
            self.rows[self.count] = row
            self.count += 1

    def look_up(self, path: int) -> int:
        key = extended(0, path)
        for place in range(self.depth):
            key = extended(key, self.tokens[place])
        row = self.vocabulary.row_of(key)
        if row == NO_ROW and self.novelties.room:
            self.novelties.note(key, path, self.tokens, self.depth)
        return row

    def row_with(self, path: int, token: int) -> int:
        depth = self.depth
        self.push(token)
        row = self.look_up(path)
        self.depth = depth
        return row

    def follow(self, address: int) -> int:
        target = address_at(address)
        return target + self.arena_shift if 0 <= target - self.arena <= self.arena_size else target

    def read(self, shape: Shape, holder: int) -> None:
        """Its tokens stay, for the caller to drop."""
        if shape.kind >= BITS:
            self.read_compound(shape, holder + shape.offset)
            return
        token = shape.token(holder + shape.offset)
        if token != shape.blank:
            self.push(token)
            if shape.path:
                self.add(self.look_up(shape.path))

    def read_compound(self, shape: Shape, address: int) -> None:
        if shape.kind == BITS:
            self.read_bits(shape, address)
            return
        if shape.kind == ROW:
            self.read_row(shape, address)
        elif shape.kind == MEMBERS:
            self.read_members(shape, address, -1)
        elif shape.kind == OBJECT:
            self.read_members(shape, self.follow(address), word_at(self.follow(address)))
        elif shape.kind == UNION:
            self.read(self.shapes[shape.first + byte_at(address)], address + 1)
        elif shape.kind == DICT:
            self.read_dict(shape, address)
        elif shape.kind == SET:
            self.read_set(shape, address)
        elif shape.kind == TEXT:
            self.read_text(shape, address)
        if shape.path:
            self.add(self.look_up(shape.path))

    def read_bits(self, shape: Shape, address: int) -> None:
        for word in range(1 + (shape.size > 8)):
            bits = shape.bits(address, word)
            while bits:
                self.add(self.row_with(shape.path, 64 * word + trailing_zeros(bits)))
                bits &= bits - 1

    def read_members(self, shape: Shape, address: int, flags: int) -> None:
        for number in range(shape.count):
            member = self.shapes[shape.first + number]
            if flags & member.flag == member.flag:
                self.read_part(shape, member, address, number)

    def read_part(self, whole: Shape, part: Shape, address: int, number: int) -> None:
        depth = self.depth
        if whole.is_numbered:
            seat = number - self.viewer * whole.is_seated
            self.push(seat + self.players * (seat < 0))
        self.read(part, address)
        if not whole.is_joint:
            self.depth = depth

    def items_of(self, row: Shape, address: int) -> int:
        if row.storage == IN_PLACE or row.storage == RAGGED:
            return address + 4 if row.storage == RAGGED else address
        return self.follow(address if row.storage == SPAN else self.follow(address) + 16)

    def length_of(self, row: Shape, address: int) -> int:
        if row.length != VARIES:
            return row.length
        if row.storage == RAGGED:
            return int_at(address)
        return word_at(address + 8 if row.storage == SPAN else self.follow(address))

    def read_row(self, row: Shape, address: int) -> None:
        item, items = self.shapes[row.first], self.items_of(row, address)
        length = self.length_of(row, address)
        for number in range(min(length, MAX_ACTIVE)):
            self.read_part(row, item, items + number * row.stride, number)
        if row.length_path:
            self.add(self.row_with(row.length_path, binned(length)))
        if row.last and length:
            self.read(self.shapes[row.last], items + (length - 1) * row.stride)

    def read_dict(self, shape: Shape, address: int) -> None:
        """Its parts are two rows: the keys, whose tokens stay, and the values."""
        keys, values, depth = self.shapes[shape.first], self.shapes[shape.first + 1], self.depth
        key, value = self.shapes[keys.first], self.shapes[values.first]
        key_items = self.items_of(keys, address + keys.offset)
        value_items = self.items_of(values, address + values.offset)
        for number in range(min(self.length_of(keys, address + keys.offset), MAX_ACTIVE)):
            place = value_items + number * values.stride
            if value.kind >= BITS or value.token(place) != value.blank:
                self.read(key, key_items + number * keys.stride)
                self.read(value, place)
                self.depth = depth

    def read_set(self, row: Shape, address: int) -> None:
        """One that is a value, such as an edge. Its token is a sum, which no order changes."""
        item, items, depth, total = (
            self.shapes[row.first],
            self.items_of(row, address),
            self.depth,
            0,
        )
        for number in range(self.length_of(row, address)):
            self.read(item, items + number * row.stride)
            key = extended(0, 1)
            for place in range(depth, self.depth):
                key = extended(key, self.tokens[place])
            self.depth, total = depth, total + key
        self.push(total)

    def read_text(self, text: Shape, address: int) -> None:
        letter, letters, digest = self.shapes[text.first], self.items_of(text, address), 0
        for number in range(self.length_of(text, address)):
            code = letter.token(letters + number * text.stride) - FIRST_TEXT
            digest = (digest * TEXT_FACTOR + code) & TEXT_MASK
        self.push(FIRST_TEXT + digest)
