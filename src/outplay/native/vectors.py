"""Vectors of 64 bytes, and reads of raw memory. They have a meaning only in native code.

They are LLVM's own vector types, which it splits to fit any processor. No sum is reordered and no
multiplication is fused, so AVX2, AVX-512, NEON and WebAssembly give the same numbers.
"""

from typing import Any, Self, TypeVar

from outplay.native.structs import Address, Array

LANES = 16
SHORT_LANES = 32


class Vector:
    def __add__(self, other: Self) -> Self:
        raise NotImplementedError

    def __sub__(self, other: Self) -> Self:
        raise NotImplementedError

    def __mul__(self, other: Self) -> Self:
        raise NotImplementedError


class Floats(Vector):
    """LANES floats of 32 bits."""

    def __truediv__(self, other: Self) -> Self:
        raise NotImplementedError


class Ints(Vector):
    """LANES integers of 32 bits, which wrap."""


class Shorts(Vector):
    """SHORT_LANES integers of 16 bits, which wrap."""


V = TypeVar("V", bound=Vector)


def floats_at(array: Array[float], index: int) -> Floats:
    raise NotImplementedError


def ints_at(array: Array[int], index: int) -> Ints:
    raise NotImplementedError


def shorts_at(array: Array[int], index: int) -> Shorts:
    raise NotImplementedError


def put(array: Array[Any], index: int, vector: Vector) -> None:
    raise NotImplementedError


def all_floats(number: float) -> Floats:
    raise NotImplementedError


def all_ints(number: int) -> Ints:
    raise NotImplementedError


def all_shorts(number: int) -> Shorts:
    raise NotImplementedError


def clipped(vector: V, lowest: float, highest: float) -> V:
    raise NotImplementedError


def shifted(vector: V, bits: int) -> V:
    """To the right."""
    raise NotImplementedError


def roots(vector: Floats) -> Floats:
    raise NotImplementedError


def where_between(test: Floats, lowest: float, highest: float, vector: Floats) -> Floats:
    """Zero in each lane whose `test` is not strictly between the two."""
    raise NotImplementedError


def total(vector: Floats | Ints) -> float:
    raise NotImplementedError


def pair_products(pair: int, weights: Shorts) -> Ints:
    """The dot product of each two neighbouring weights with the two shorts in a word of 32 bits."""
    raise NotImplementedError


def as_number(address: Address | Array[int]) -> int:
    raise NotImplementedError


def address_at(address: int) -> int:
    """The pointer that lies there, however wide the machine's pointers are."""
    raise NotImplementedError


def byte_at(address: int) -> int:
    """Unsigned, like the next two."""
    raise NotImplementedError


def short_at(address: int) -> int:
    raise NotImplementedError


def int_at(address: int) -> int:
    raise NotImplementedError


def word_at(address: int) -> int:
    raise NotImplementedError


def single_at(address: int) -> float:
    raise NotImplementedError


def put_word(address: int, word: int) -> None:
    raise NotImplementedError


def trailing_zeros(word: int) -> int:
    raise NotImplementedError
