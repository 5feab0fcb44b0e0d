"""How much room data takes in a position or a table: each number is as narrow as its range."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import (
    FLOAT_KINDS,
    INTEGER_KINDS,
    Array,
    Axis,
    Inline,
    InlineArray,
    Instance,
    Int,
    List,
    Product,
    Symbol,
    Union,
)
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.traversal import holds
from outplay.compiler.unsupported import Unsupported

MAX_SHORT_TUPLE = 8
"""A tuple up to this long is held in registers, and its items may differ in type."""
LENGTH_BYTES = 4
OVERREAD = 32
"""A search for a key reads this many tags at once, so memory must go on so far past any set."""
LENGTH, CAPACITY, DATA, DISORDER, HAS_STRAY = 0, 8, 16, 24, 28
"""The header of a list on the heap. The last two say that a set's order went into it."""
HEADER_BYTES = 32
MAX_ATTRIBUTES = 64


def is_array(value: Any) -> bool:
    return type(value) is np.ndarray


def require_plain_array(value: Any) -> None:
    is_numeric = value.dtype.type in INTEGER_KINDS | FLOAT_KINDS and value.dtype.isnative
    if not is_numeric and not dtypes.is_stored(value.dtype):
        raise Unsupported(
            f"a NumPy array of {value.dtype}", "use an integer, bool, float32 or float64 dtype"
        )
    if not value.ndim:
        raise Unsupported("a NumPy array with no axis", "use a number")


def holds_objects(value: Any) -> bool:
    return is_array(value) and value.dtype == dtypes.OBJECT


def require_slot(kind: dtypes.Stored) -> None:
    """That each element fits."""
    if size_of(kind.item) > kind.size or holds(kind.item, Inline, InlineArray, Array):
        raise Unsupported(f"{kind.item.noun} as an element of an array", "use a list")


def c_axes(kind: type, lengths: Sequence[int]) -> tuple[Axis, ...]:
    size = dtypes.size_of(kind)
    return tuple(Axis(n, size * math.prod(lengths[at + 1 :])) for at, n in enumerate(lengths))


def as_number(type_: Any) -> Int | None:
    """The integer that lies in memory for a value of this type, if that is all."""
    if isinstance(type_, Symbol):
        return type_.as_int
    return type_ if isinstance(type_, Int) else None


def size_of(type_: Any) -> int:
    if number := as_number(type_):
        low, high = number.low, number.high
        bits = max(high, ~low).bit_length() + 1 if low < 0 else high.bit_length()
        return 1 << (max(bits - 1, 0) // 8).bit_length()
    match type_:
        case Product(items):
            return sum(map(size_of, items))
        case Union(variants):
            return 1 + max(map(size_of, variants))
        case Inline():
            return type_.is_ragged * LENGTH_BYTES + type_.capacity * size_of(type_.cell.type)
        case InlineArray(kind, shape):
            return dtypes.size_of(kind) * math.prod(shape)
    return 8 * len(type_.parts)


class Slot(NamedTuple):
    """Of an attribute in an instance."""

    cell: Cell
    flag: int
    offset: int


def slots_of(instance: Instance) -> dict[str, Slot]:
    slots, offset = {}, 8
    for at, (name, cell) in enumerate(instance.cells.items()):
        slots[name] = Slot(cell, 1 << at, offset)
        offset += size_of(cell.type)
    return slots


def instance_size(instance: Instance) -> int:
    return 8 + sum(size_of(cell.type) for cell in instance.cells.values())


def spare_room(row: List) -> int:
    """The items that a list in the arena can gain before it has to move."""
    return 4 * row.cell.has(Trait.GROWS)
