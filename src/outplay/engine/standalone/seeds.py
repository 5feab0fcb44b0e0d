"""`native.random.first_state` as native code: SHA-256 (FIPS 180-4) of one short block."""

from outplay.engine.standalone.json.text import MINUS, SPACE, ZERO, Text
from outplay.engine.standalone.json.tokens import LETTER_A
from outplay.engine.standalone.memory import WORD, Memory, store, words_at
from outplay.native.structs import Array, native, shift_unsigned
from outplay.native.vectors import byte_at

MASK = 2**32 - 1
ROUNDS = 64
STATE_WORDS = 8


@native
def rotated(word: int, first: int, second: int, third: int) -> int:
    twice = word << 32 | word
    return (twice >> first ^ twice >> second ^ twice >> third) & MASK


@native
def spread(word: int, first: int, second: int, shift: int) -> int:
    return rotated(word, first, second, 0) ^ word ^ word >> shift


@native
def write_seed(text: Text, seed: int, stream: int) -> None:
    """As `f"{seed:x} {stream}"`."""
    if seed < 0:
        text.put(MINUS)
    for shift in range(60, -1, -4):
        rest = shift_unsigned(abs(seed), shift)
        if rest or not shift:
            text.put((rest & 15) + (ZERO if rest & 15 < 10 else LETTER_A - 10))
    text.put(SPACE)
    if stream < 0:
        text.put(MINUS)
    text.digits(abs(stream), 0)


@native
def first_state(text: Text, memory: Memory, constants: Array[int], seed: int, stream: int) -> int:
    """`constants` has the first state, and then a word for each round."""
    top, start = memory.top, text.top
    write_seed(text, seed, stream)
    length, text.top = text.top - start, start
    store(start + length, 1, 0x80)
    words, state = words_at(memory.zeros(ROUNDS * WORD)), words_at(memory.take(STATE_WORDS * WORD))
    for at in range(length + 1):
        words[at >> 2] |= byte_at(start + at) << 24 - 8 * (at & 3)
    words[15] = 8 * length
    for at in range(STATE_WORDS):
        state[at] = constants[at]
    for at in range(ROUNDS):
        if at >= 16:
            older = words[at - 16] + spread(words[at - 15], 7, 18, 3)
            words[at] = older + words[at - 7] + spread(words[at - 2], 17, 19, 10) & MASK
        a, e = state[0], state[4]
        choice, majority = e & state[5] ^ ~e & state[6], a & state[1] ^ (a ^ state[1]) & state[2]
        total = state[7] + rotated(e, 6, 11, 25) + choice + constants[STATE_WORDS + at] + words[at]
        for place in range(STATE_WORDS - 1, 0, -1):
            state[place] = state[place - 1]
        state[4], state[0] = (
            state[4] + total & MASK,
            total + rotated(a, 2, 13, 22) + majority & MASK,
        )
    memory.top = top
    return (state[0] + constants[0] & MASK) << 31 | (state[1] + constants[1] & MASK) >> 1
