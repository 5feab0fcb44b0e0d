"""The answer to a request, or the message of its error."""

import math

from outplay.engine.standalone import phrases
from outplay.engine.standalone.json.decimals import Decimals
from outplay.engine.standalone.memory import bytes_at
from outplay.native.structs import Int128, Struct, low_word, native, struct
from outplay.native.vectors import byte_at

QUOTE, BACKSLASH, COMMA, COLON, MINUS, PLUS, POINT, ZERO, SPACE = b'"\\,:-+.0 '
OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, LETTER_E, QUESTION_MARK = b"[]{}e?"
LARGEST_EXACT = 2**53
"""JavaScript rounds a larger integer, so that is written as a string."""
LONGEST_QUOTE = 200

# What a request returns.
OK, ILLEGAL_MOVE, BAD_FIELDS, BAD_ARGUMENT, GAME_OVER, RULES_FAILED, LIMIT, UNSUPPORTED = range(8)


@native
def character_size(address: int, end: int) -> int:
    """In bytes, or zero for what is not well-formed UTF-8 (RFC 3629, section 4)."""
    lead = byte_at(address)
    if lead < 0x80:
        return 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    if not 0xC2 <= lead <= 0xF4 or address + size > end:
        return 0
    lowest = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    highest = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    for at in range(1, size):
        if not lowest <= byte_at(address + at) <= highest:
            return 0
        lowest, highest = 0x80, 0xBF
    return size


@struct
class Text(Struct):
    data: int
    """The address of the export's constant data."""
    start: int
    top: int
    end: int
    """What would go past this is dropped. There is room for a zero after it."""
    status: int
    decimals: Decimals

    def fail(self, status: int, phrase: int) -> None:
        """Start a message, in place of all that was written."""
        self.status, self.top = status, self.start
        self.add(phrase)

    def put(self, byte: int) -> None:
        if self.top < self.end:
            bytes_at(self.top)[0] = byte
            self.top += 1

    def add(self, phrase: int) -> None:
        address = self.data + phrase
        while byte_at(address):
            self.put(byte_at(address))
            address += 1

    def quote(self, start: int, end: int) -> None:
        """Some of the caller's own text, cut between characters. What is not UTF-8 becomes `?`."""
        address = start
        while address < end:
            if address - start >= LONGEST_QUOTE:
                self.add(phrases.MORE)
                return
            size = character_size(address, end)
            for at in range(size):
                self.put(byte_at(address + at))
            if not size:
                self.put(QUESTION_MARK)
            address += max(size, 1)

    def separate(self, index: int) -> None:
        if index:
            self.put(COMMA)

    def truth(self, value: bool) -> None:
        self.add(phrases.TRUE if value else phrases.FALSE)

    def integer(self, value: Int128) -> None:
        is_large = value > LARGEST_EXACT or value < -LARGEST_EXACT
        if is_large:
            self.put(QUOTE)
        if value < 0:
            self.put(MINUS)
            value = -value
        self.digits(value, 0)
        if is_large:
            self.put(QUOTE)

    def digits(self, value: Int128, places: int) -> None:
        """Of an unsigned number, with so many of them after a point."""
        decimals, first = self.decimals, self.top
        decimals.count = 0
        for shift in range(112, -1, -16):
            decimals.multiply(1 << 16, low_word(value >> shift) & 0xFFFF)
        while decimals.count or places >= 0:
            self.put(ZERO + decimals.divide(10))
            places -= 1
            if not places:
                self.put(POINT)
        written, last = bytes_at(first), self.top - first - 1
        for at in range((last + 1) >> 1):
            written[at], written[last - at] = written[last - at], written[at]

    def number(self, value: float) -> None:
        if value != value:
            self.add(phrases.NAN)
        elif abs(value) == math.inf:
            self.add(phrases.INFINITY if value > 0 else phrases.MINUS_INFINITY)
        elif abs(value) <= LARGEST_EXACT and value == int(value):
            self.integer(int(value))
        else:
            if value < 0:
                self.put(MINUS)
            self.decimals.shorten(abs(value))
            digits, tens = self.decimals.digits, self.decimals.tens
            is_plain = -24 < tens < 0
            self.digits(digits, -tens if is_plain else 0)
            if not is_plain:
                self.put(LETTER_E)
                self.integer(tens)
