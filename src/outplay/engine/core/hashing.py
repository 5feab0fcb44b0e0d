"""Hashes of machine words."""

from outplay.native.structs import native, shift_unsigned

GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND = 0x94D049BB133111EB - (1 << 64)


@native
def fibonacci_hash(word: int, bits: int) -> int:
    return shift_unsigned(word * GOLDEN_RATIO, 64 - bits)


@native
def mixed(word: int, count: int) -> int:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    word += (count + 1) * GOLDEN_RATIO
    word = (word ^ shift_unsigned(word, 30)) * _FIRST
    word = (word ^ shift_unsigned(word, 27)) * _SECOND
    return word ^ shift_unsigned(word, 31)
