"""C structs with methods, declared as ordinary annotated classes.

From Python such a class is a `ctypes.Structure`. Its methods run as machine code, which `lowering`
makes with Numba. Nothing here imports Numba, so a process that finds that code in the cache never
loads it.

A field, an argument or a result is an `int` (64 bits, wrapping), a `float`, a `bool`, one of the
sized types below, an `Array`, a `Callable`, or another struct. A struct is held inline as a field
and passed by reference. No index is checked.

A struct may extend another. Calls are bound when they are compiled: an inherited method calls the
overrides of the struct that it runs on, but an argument has only the methods of its annotation.
"""

import collections.abc
import ctypes
import struct as packing
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin, get_type_hints, overload

T = TypeVar("T")
S = TypeVar("S", bound=type[ctypes.Structure])
F = TypeVar("F", bound=Callable[..., Any])

Struct = ctypes.Structure


class StoredWide(ctypes.Structure):
    """An `Int128` field as Python sees it."""

    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_int64))

    @classmethod
    def of(cls, number: int) -> "StoredWide":
        return cls(number & (1 << 64) - 1, number >> 64)

    def __int__(self) -> int:
        return int(self.high << 64 | self.low)


class Wide(int):
    """In native code, `Wide(n)` widens to 128 bits. A constant that large must be one, too."""


Int8 = Annotated[int, ctypes.c_int8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
Int128 = Annotated[int, StoredWide]
Float32 = Annotated[float, ctypes.c_float]
Address = Annotated[Any, ctypes.c_void_p]
Flag = Annotated[int, ctypes.c_int64, "atomic"]
"""An int that another thread sets. A plain read would be hoisted out of a loop."""


class Array(Generic[T]):
    """A pointer to items."""

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError

    def __setitem__(self, index: Any, item: T) -> None:
        raise NotImplementedError


NATIVE_FUNCTIONS: list[Callable[..., Any]] = []
_PLAIN: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def struct(cls: S) -> S:
    """Lay out a class's annotated fields, after those of any struct that it extends."""
    # ctypes keeps what a field points to alive under the field's index, which restarts in each
    # class. So an empty field stands for each inherited one.
    inherited = hints(cls.__base__) if hasattr(cls.__base__, "_fields_") else {}
    own = [(name, c_type(hint)) for name, hint in hints(cls).items() if name not in inherited]
    cls._fields_ = [("_", ctypes.c_char * 0)] * len(inherited) + own
    return cls


def native(function: F) -> F:
    """Let native code call this function.

    A struct whose module imports this one is annotated by its name, in quotes.
    """
    NATIVE_FUNCTIONS.append(function)
    return function


def hints(annotated: Any, quoted: dict[str, type] | None = None) -> dict[str, Any]:
    return get_type_hints(annotated, localns=quoted, include_extras=True)


@cache
def c_type(hint: Any) -> Any:
    origin = get_origin(hint)
    if origin is Annotated:
        return get_args(hint)[1]
    if origin is Array:
        return ctypes.POINTER(c_type(get_args(hint)[0]))
    if origin is collections.abc.Callable:
        return ctypes.c_void_p
    return _PLAIN.get(hint, hint)


# These have machine instructions of their own in native code.


def address_of(instance: Struct) -> Any:
    return ctypes.addressof(instance)


def pointer_to(address: int) -> T:  # type: ignore[type-var]
    """It serves as whichever array, struct or function is wanted."""
    return ctypes.c_void_p(address)  # type: ignore[return-value]


def copy_bytes(target: int, source: int, size: int) -> None:
    ctypes.memmove(target, source, size)


def float_bits(value: float) -> int:
    return int(packing.unpack("q", packing.pack("d", value))[0])


def shift_unsigned(word: int, count: int) -> int:
    """`word >> count`, taking the word as 64 unsigned bits."""
    return (word & (1 << 64) - 1) >> count


def leading_zeros(word: int) -> int:
    return 64 - (word & (1 << 64) - 1).bit_length()


def copy_struct(target: T, source: T) -> None:
    ctypes.pointer(target)[0] = source  # type: ignore[type-var]


def atomic_add(words: Array[int], index: int, amount: int) -> int:
    """Add to a word in one step, whatever other threads do, and return what it held before."""
    words[index] += amount
    return words[index] - amount


def compare_and_swap(words: Array[int], index: int, expected: int, new: int) -> bool:
    """In one step: if the word holds what is expected, replace it. Says whether it did."""
    if is_expected := words[index] == expected:
        words[index] = new
    return is_expected


def fence() -> None:
    """Other threads see what came before this ahead of what comes after it."""


def words_of(instance: Struct) -> Array[int]:
    """A struct as an array of 64-bit words."""
    return ctypes.cast(ctypes.pointer(instance), ctypes.POINTER(ctypes.c_int64))  # type: ignore[return-value]


def prefetch(instance: Struct) -> None:
    """Start to bring a struct into the processor's cache."""


def bits_float(bits: int) -> float:
    """The inverse of `float_bits`."""
    return float(packing.unpack("d", packing.pack("q", bits))[0])


def low_word(number: Int128) -> int:
    return (number + (1 << 63)) % (1 << 64) - (1 << 63)
