"""The caller's block of memory, and the bytes at an address."""

from outplay.native.structs import (
    Array,
    Float32,
    Int8,
    Int128,
    Struct,
    Wide,
    copy_bytes,
    low_word,
    native,
    pointer_to,
    struct,
)
from outplay.native.vectors import byte_at

WORD = 8
CACHE_LINE = 64


@native
def bytes_at(address: int) -> Array[Int8]:
    return pointer_to(address)


@native
def words_at(address: int) -> Array[int]:
    return pointer_to(address)


@native
def floats_at(address: int) -> Array[float]:
    return pointer_to(address)


@native
def short_floats_at(address: int) -> Array[Float32]:
    return pointer_to(address)


@native
def load_wide(address: int, size: int, is_signed: bool) -> Int128:
    value: int = Wide(-1 if is_signed and bytes_at(address)[size - 1] < 0 else 0)
    for at in range(size - 1, -1, -1):
        value = (value << 8) + byte_at(address + at)
    return value


@native
def load(address: int, size: int) -> int:
    return low_word(load_wide(address, size, False))


@native
def store(address: int, size: int, value: Int128) -> None:
    for at in range(size):
        bytes_at(address)[at] = low_word(value)
        value = value >> 8


@native
def clear(address: int, size: int) -> None:
    target = bytes_at(address)
    for at in range(size):
        target[at] = 0


@native
def unpack(target: int, source: int, base: int) -> None:
    """Copy a word of size and so many bytes. Then come a count, and where they hold addresses."""
    size = WORD + words_at(source)[0]
    copy_bytes(target, source, size)
    places = words_at(source + size)
    for index in range(places[0]):
        address = target + places[1 + index]
        store(address, WORD, load(address, WORD) + base)


@native
def text_length(address: int) -> int:
    length = 0
    while byte_at(address + length):
        length += 1
    return length


@struct
class Memory(Struct):
    """It hands out pieces from the bottom up. To give them back, set `top` to what it was."""

    top: int
    end: int

    def has(self, size: int) -> bool:
        return self.top + size + WORD <= self.end

    def take(self, size: int) -> int:
        """Of any contents. The caller knows that there is room."""
        start = self.top
        self.top += (size + WORD - 1) & -WORD
        return start

    def zeros(self, size: int) -> int:
        clear(self.top, size)
        return self.take(size)

    def align(self) -> None:
        self.top = (self.top + CACHE_LINE - 1) & -CACHE_LINE
