"""A hash of two words: the finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""

from outplay.native.structs import native, shift_unsigned

_STEP = 0x9E3779B97F4A7C15 - (1 << 64)
_FIRST = 0xBF58476D1CE4E5B9 - (1 << 64)
_SECOND = 0x94D049BB133111EB - (1 << 64)


@native
def mixed(word: int, count: int) -> int:
    word += (count + 1) * _STEP
    word = (word ^ shift_unsigned(word, 30)) * _FIRST
    word = (word ^ shift_unsigned(word, 27)) * _SECOND
    return word ^ shift_unsigned(word, 31)
