"""Python data into the bytes of its layout, and those bytes back into something to compare."""

import contextlib
import itertools
import struct
import sys
from collections.abc import Callable, Sequence
from types import MappingProxyType
from typing import Any

from outplay.compiler.reading import bounded, data, key_hash
from outplay.compiler.reading.key_hash import Census
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    GAME,
    INTEGER_KINDS,
    Dict,
    Float,
    Inline,
    InlineArray,
    Int,
    Member,
    Product,
    Record,
    Set,
    Static,
    Symbol,
    Union,
)
from outplay.compiler.types.layout import LENGTH_BYTES, size_of
from outplay.contract.fields import fields_of

_STRUCT_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}
_NOBODY: Census = MappingProxyType({})
THE_GAME = -1
"""The game's own number in a census."""


class Misfit(Exception):
    """The data does not fit the layout."""


def pack(type_: Any, value: Any, census: Census = _NOBODY) -> bytes:
    match type_:
        case Int() | Float() | Symbol():
            return _pack_all(type_, (value,), census)
        case Static(atom) if type(value) is type(atom) and (value is atom or value == atom):
            return b""
        case Product() if type(value) is type_.kind:
            pairs = zip(type_.items, members_of(type_, value, census), strict=True)
            return b"".join([pack(*pair, census) for pair in pairs])
        case Union(variants):
            for index, variant in enumerate(variants):
                with contextlib.suppress(Misfit):
                    packed = bytes([index]) + pack(variant, value, census)
                    return packed.ljust(size_of(type_), b"\0")
        case Inline() if bounded.kind_of(value) is type_.kind:
            return _pack_row(type_, value, census)
        case InlineArray(kind, shape) if layout.is_array(value):
            is_ordered = value.flags.c_contiguous or type_.is_loose
            if value.dtype == kind and value.shape == shape and is_ordered:
                return bytes(value.tobytes())
        case Member(kind) if type(value) is kind and id(value) in census:
            return pack(layout.MEMBER_NUMBER, census[id(value)])
    if type_ is GAME and census.get(id(value)) == THE_GAME:
        return b""
    raise Misfit


def members_of(type_: Product, value: Any, census: Census = _NOBODY) -> Sequence[Any]:
    """The data for each item of a product."""
    if isinstance(type_, Set | Dict):
        factory = getattr(value, "default_factory", None)
        if isinstance(type_, Dict) and factory is not (type_.factory and type_.factory.value):
            raise Misfit
        return key_hash.columns(value, census)
    if isinstance(type_, Record):
        attributes = fields_of(value)
        if attributes.keys() != set(type_.names):
            raise Misfit
        return [attributes[name] for name in type_.names]
    if len(value) != len(type_.items):
        raise Misfit
    return value  # type: ignore[no-any-return]


def _pack_row(row: Inline, values: Any, census: Census) -> bytes:
    if len(values) > row.room or (len(values) < row.room and not row.has_length):
        raise Misfit
    length = len(values).to_bytes(LENGTH_BYTES, sys.byteorder) if row.has_length else b""
    return (length + _pack_all(row.cell.type, values, census)).ljust(size_of(row), b"\0")


def _pack_all(type_: Any, values: Sequence[Any], census: Census) -> bytes:
    if isinstance(type_, Inline) and not type_.has_length and type_.kind in (list, tuple):
        if set(map(type, values)) - {type_.kind} or set(map(len, values)) - {type_.capacity}:
            raise Misfit
        return _pack_all(type_.cell.type, list(itertools.chain.from_iterable(values)), census)
    if not values or not isinstance(type_, Int | Float | Symbol):
        return b"".join([pack(type_, value, census) for value in values])
    if isinstance(type_, Symbol):
        return _pack_integers(type_.as_int, numbers_of(type_, values))
    if not type_.kinds.issuperset(map(type, values)):
        raise Misfit
    if isinstance(type_, Float):
        return b"".join([_pack_float(type_, value) for value in values])
    return _pack_integers(type_, values if type_.kinds == {int} else list(map(int, values)))


def numbers_of(symbol: Symbol, atoms: Sequence[Any]) -> list[int]:
    numbers = {data.atom_key(atom): number for number, atom in symbol.atoms.items()}
    try:
        return [numbers[data.atom_key(atom)] for atom in atoms]
    except (KeyError, TypeError):
        raise Misfit from None


def _pack_integers(type_: Int, numbers: Sequence[int]) -> bytes:
    size, signed = size_of(type_), type_.low < 0
    # A bound that is the word's own is checked by packing, which is quicker.
    lowest = -(1 << 8 * size - 1) if signed else 0
    if type_.low > lowest and min(numbers) < type_.low:
        raise Misfit
    if type_.high < lowest + (1 << 8 * size) - 1 and max(numbers) > type_.high:
        raise Misfit
    try:
        if code := _STRUCT_CODES.get(size):
            return struct.pack(f"{len(numbers)}{code if signed else code.upper()}", *numbers)
        return b"".join([number.to_bytes(size, sys.byteorder, signed=signed) for number in numbers])
    except (struct.error, OverflowError):
        raise Misfit from None


def _pack_float(type_: Float, value: Any) -> bytes:
    if type(value) in INTEGER_KINDS and abs(int(value)) > 2**53:
        raise Misfit
    # An integer has no negative zero, so a float that may be one is stored without.
    return struct.pack("d", float(value) + 0.0 if type_.kinds & INTEGER_KINDS else value)


def meaning(type_: Any, packed: bytes, of_member: Callable[[type, int], Any]) -> Any:
    """What these bytes stand for, whatever the order within sets and the numbers of objects."""

    def split(types: Sequence[Any], start: int = 0) -> list[Any]:
        places = itertools.accumulate(map(size_of, types), initial=start)
        return [meaning(t, packed[at:], of_member) for t, at in zip(types, places, strict=False)]

    match type_:
        case Set(items):
            return sorted(split(items)[1], key=repr)
        case Dict(items):
            return split(items)[1:]
        case Product(items):
            return split(items)
        case Union(variants):
            return packed[0], split([variants[packed[0]]], 1)
        case Inline(has_length=True):
            length = int.from_bytes(packed[:LENGTH_BYTES], sys.byteorder)
            return split([type_.cell.type] * length, LENGTH_BYTES)
        case Inline():
            return split([type_.cell.type] * type_.capacity)
        case Member(kind):
            return of_member(kind, int.from_bytes(packed[: size_of(type_)], sys.byteorder))
    return packed[: size_of(type_)]
