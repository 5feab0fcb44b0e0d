"""JSON text as a tree of tokens, which point into it."""

import ctypes
import math

from outplay.engine.standalone import phrases
from outplay.engine.standalone.json.decimals import Decimals
from outplay.engine.standalone.json.text import (
    BACKSLASH,
    CLOSE_ARRAY,
    CLOSE_OBJECT,
    COLON,
    COMMA,
    LETTER_E,
    MINUS,
    OPEN_ARRAY,
    OPEN_OBJECT,
    PLUS,
    POINT,
    QUOTE,
    SPACE,
    ZERO,
)
from outplay.engine.standalone.memory import Memory
from outplay.native.structs import Array, Int128, Struct, Wide, native, pointer_to, struct
from outplay.native.vectors import byte_at

NULL, FALSE, TRUE, NUMBER, STRING, ARRAY, OBJECT = range(7)
MAX_DEPTH = 200
LOWER_CASE = 32
LETTER_A, LETTER_B, LETTER_F, LETTER_N, LETTER_R, LETTER_T, LETTER_U, SLASH = b"abfnrtu/"
BAD_CHARACTER = -1
LAST_TENTH = Wide(2**127 // 10)


@struct
class Token(Struct):
    kind: int
    start: int
    end: int
    count: int
    """Of an array's items, an object's members or a string's characters."""
    first: int
    next: int
    """The addresses of tokens, or zero. In an object, keys and values take turns."""
    parent: int


TOKEN_BYTES = ctypes.sizeof(Token)


@native
def token_at(address: int) -> Token:
    return pointer_to(address)


@native
def is_digit(address: int) -> bool:
    return 0 <= byte_at(address) - ZERO <= 9


@struct
class Parser(Struct):
    data: int
    memory: Array[Memory]
    decimals: Decimals
    at: int
    """How far the text has been read."""
    integer: Int128
    number: float
    """What `is_integer` and `is_number` have found."""

    def parse(self, address: int) -> int:
        """The token of a whole text. Zero if it is no JSON, or does not fit the memory."""
        self.at = address
        token = self.value(0, 0)
        return 0 if self.skip_blanks() else token

    def skip_blanks(self) -> int:
        while 0 < byte_at(self.at) <= SPACE:
            self.at += 1
        return byte_at(self.at)

    def takes(self, byte: int) -> bool:
        is_there = byte_at(self.at) == byte
        self.at += is_there
        return is_there

    def takes_word(self, phrase: int) -> bool:
        length = 0
        while byte_at(self.data + phrase + length):
            if byte_at(self.at + length) != byte_at(self.data + phrase + length):
                return False
            length += 1
        self.at += length
        return True

    def value(self, parent: int, depth: int) -> int:
        if depth > MAX_DEPTH or not self.memory[0].has(TOKEN_BYTES):
            return 0
        address = self.memory[0].zeros(TOKEN_BYTES)
        token, is_good = token_at(address), True
        self.skip_blanks()
        token.start, token.parent = self.at, parent
        if self.takes(OPEN_ARRAY):
            token.kind, is_good = ARRAY, self.items(address, CLOSE_ARRAY, depth)
        elif self.takes(OPEN_OBJECT):
            token.kind, is_good = OBJECT, self.items(address, CLOSE_OBJECT, depth)
        elif self.takes(QUOTE):
            token.kind = STRING
            while is_good and not self.takes(QUOTE):
                is_good = self.character() != BAD_CHARACTER
                token.count += 1
        elif self.takes_word(phrases.TRUE):
            token.kind = TRUE
        elif self.takes_word(phrases.FALSE):
            token.kind = FALSE
        elif not self.takes_word(phrases.NULL):
            token.kind, is_good = NUMBER, self.read_number()
        token.end = self.at
        return address if is_good else 0

    def items(self, address: int, closing: int, depth: int) -> bool:
        token, last, wants_key = token_at(address), 0, closing == CLOSE_OBJECT
        self.skip_blanks()
        while last or not self.takes(closing):
            item = self.value(address, depth + 1)
            if not item:
                return False
            if last:
                token_at(last).next = item
            else:
                token.first = item
            last = item
            self.skip_blanks()
            if wants_key:
                if token_at(item).kind != STRING or not self.takes(COLON):
                    return False
            else:
                token.count += 1
                if not self.takes(COMMA):
                    return self.takes(closing)
            wants_key = closing == CLOSE_OBJECT and not wants_key
        return True

    def character(self) -> int:
        """The next code point of a string."""
        code = byte_at(self.at)
        if code < SPACE or code >> 6 == 2:
            return BAD_CHARACTER
        self.at += 1
        if code == BACKSLASH:
            return self.escape()
        more = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0)
        code &= 0x7F >> more
        for _ in range(more):
            if byte_at(self.at) >> 6 != 2:
                return BAD_CHARACTER
            code = code << 6 | byte_at(self.at) & 0x3F
            self.at += 1
        return code

    def escape(self) -> int:
        if self.takes(LETTER_U):
            code = self.hexadecimal()
            if code >> 10 == 0xD800 >> 10 and self.takes(BACKSLASH):
                low = self.hexadecimal() if self.takes(LETTER_U) else BAD_CHARACTER
                return low if low < 0 else 0x10000 + ((code & 0x3FF) << 10 | low & 0x3FF)
            return code
        for letter, code in (
            (QUOTE, QUOTE),
            (BACKSLASH, BACKSLASH),
            (SLASH, SLASH),
            (LETTER_B, 8),
            (LETTER_T, 9),
            (LETTER_N, 10),
            (LETTER_F, 12),
            (LETTER_R, 13),
        ):
            if self.takes(letter):
                return code
        return BAD_CHARACTER

    def hexadecimal(self) -> int:
        code = 0
        for _ in range(4):
            byte = byte_at(self.at)
            if not is_digit(self.at) and not LETTER_A <= byte | LOWER_CASE <= LETTER_F:
                return BAD_CHARACTER
            code = code << 4 | (byte & 15) + 9 * (byte >> 6)
            self.at += 1
        return code

    def read_number(self) -> bool:
        is_negative, digits, tens, has_point = self.takes(MINUS), 0, 0, False
        while is_digit(self.at):
            if digits < 10**17:
                digits, tens = 10 * digits + byte_at(self.at) - ZERO, tens - has_point
            else:
                tens += not has_point
            self.at += 1
            if not has_point and self.takes(POINT):
                has_point = True
            elif not is_digit(self.at):
                if byte_at(self.at) | LOWER_CASE == LETTER_E:
                    tens += self.exponent()
                value = self.decimals.value(digits, tens) if tens else float(digits)
                self.number = -value if is_negative else value
                return is_digit(self.at - 1)
        return False

    def exponent(self) -> int:
        self.at += 1
        is_negative, power = not self.takes(PLUS) and self.takes(MINUS), 0
        while is_digit(self.at):
            power = min(10 * power + byte_at(self.at) - ZERO, 10**9)
            self.at += 1
        return -power if is_negative else power

    # What a token holds

    def is_number(self, token: Token) -> bool:
        self.at, self.number = token.start, math.inf
        if token.kind == NUMBER:
            return self.read_number()
        if self.takes_word(phrases.MINUS_INFINITY):
            self.number = -math.inf
        elif self.takes_word(phrases.NAN):
            self.number = math.nan
        else:
            self.takes_word(phrases.INFINITY)
        return self.at == token.end

    def is_integer(self, token: Token) -> bool:
        """It may be in quotes, as a large one or the key of an object is."""
        is_quoted = token.kind == STRING
        value: int = Wide(0)
        self.at = token.start + is_quoted
        is_negative = self.takes(MINUS)
        while is_digit(self.at) and 0 <= value <= LAST_TENTH:
            value = (value << 3) + (value << 1) + (byte_at(self.at) - ZERO)
            self.at += 1
        if self.at == token.end - is_quoted and is_digit(self.at - 1) and value >= 0:
            self.integer, self.at = -value if is_negative else value, token.end
            self.skip_blanks()
            return not is_quoted or value >= 2**53 or self.takes(COLON)
        if token.kind != NUMBER or not self.is_number(token) or abs(self.number) > 2**53:
            return False
        self.integer = int(self.number)
        return int(self.number) == self.number

    def member(self, holder: Token, name: Token) -> int:
        """An object's value under this key, or zero."""
        key = holder.first if holder.kind == OBJECT else 0
        while key and not self.have_same_text(token_at(key), name):
            key = token_at(token_at(key).next).next
        return token_at(key).next if key else 0

    def named(self, holder: Token, name: int) -> int:
        """As `member`, with a key from the export's data."""
        top = self.memory[0].top
        key = self.parse(self.data + name)
        found = self.member(holder, token_at(key)) if key else 0
        self.memory[0].top = top
        return found

    def have_same_text(self, one: Token, other: Token) -> bool:
        here, there = one.start + 1, other.start + 1
        for _ in range(one.count if one.count == other.count else 0):
            self.at = here
            code = self.character()
            here, self.at = self.at, there
            if self.character() != code:
                return False
            there = self.at
        return one.count == other.count

    def are_equal(self, one: Token, other: Token) -> bool:
        if one.kind != other.kind or one.count != other.count:
            return False
        if one.kind == STRING:
            return self.have_same_text(one, other)
        if one.kind == NUMBER:
            self.is_number(one)
            number = self.number
            return self.is_number(other) and self.number == number
        return self.have_equal_items(one, other)

    def have_equal_items(self, one: Token, other: Token) -> bool:
        ours, theirs = one.first, other.first
        while ours:
            if one.kind == OBJECT:
                ours, theirs = token_at(ours).next, self.member(other, token_at(ours))
            if not theirs or not self.are_equal(token_at(ours), token_at(theirs)):
                return False
            ours, theirs = token_at(ours).next, token_at(theirs).next
        return True

    def equals(self, token: Token, address: int) -> bool:
        """Whether it has the value of this other text."""
        top = self.memory[0].top
        other = self.parse(address)
        is_equal = other != 0 and self.are_equal(token, token_at(other))
        self.memory[0].top = top
        return is_equal
