"""What the bytes of a position stand for, whatever its addresses and the order within its sets."""

import copy
import ctypes
import itertools
import struct
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.catalog import (
    Array,
    Dict,
    Float,
    Inline,
    Instance,
    Int,
    List,
    Product,
    Set,
    Span,
    Static,
    Symbol,
    Union,
)
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.layout import size_of
from outplay.compiler.types.traversal import has_identity, within


def _number(packed: bytes, signed: bool = False) -> int:
    return int.from_bytes(packed, sys.byteorder, signed=signed)


class Unpacker:
    """What has an identity is numbered as it is met, and stands as its number from then on."""

    def __init__(self, arena: bytes, base: int) -> None:
        self._arena, self._base = arena, base
        self._met: dict[int, int] = {}
        self._unordered: list[tuple[list[Any], list[Any], list[tuple[bytes, ...]]]] = []

    def meanings(self, types: Sequence[Any], values: Sequence[bytes]) -> list[Any]:
        """Sets come last, when the ordered data has numbered all that it can."""
        found = list(map(self._meaning, types, values))
        for result, columns, rows in self._unordered:
            is_plain = not any(map(has_identity, within(*columns)))
            rows = rows if is_plain else sorted(rows, key=lambda row: self._alone(columns, row))
            result += [list(map(self._meaning, columns, row)) for row in rows]
        for result, *_ in reversed(self._unordered):
            result.sort(key=repr)
        return found

    def _alone(self, columns: list[Any], row: tuple[bytes, ...]) -> str:
        trial = copy.copy(self)
        trial._met, trial._unordered = dict(self._met), []
        return repr(list(map(trial._meaning, columns, row)))

    def _read(self, address: int, size: int) -> bytes:
        start = address - self._base
        is_inside = 0 <= start <= len(self._arena)
        return self._arena[start : start + size] if is_inside else ctypes.string_at(address, size)

    def _meaning(self, type_: Any, packed: bytes, is_numbered: bool = False) -> Any:
        if is_numbered or (isinstance(type_, List | Set | Dict | Instance) and has_identity(type_)):
            if (address := _number(packed[:8])) in self._met:
                return "again", self._met[address]
            self._met[address] = len(self._met)
        match type_:
            case Int(low):
                return _number(packed[: size_of(type_)], low < 0)
            case Float():
                return struct.unpack("d", packed[:8])[0].hex()
            case Symbol(_, atoms):
                return atoms[_number(packed[: size_of(type_)])]
            case Static(atom):
                return atom
            case Set(items) | Dict(items):
                own = slice(1, 2 if isinstance(type_, Set) else 3)
                return type_.kind, self._table(items[own], _split(items, packed)[own], type_)
            case Product(items):
                return type_.kind, list(map(self._meaning, items, _split(items, packed)))
            case Union(variants) if _may_be_mixed(variants[packed[0]], variants):
                return self._numbers(variants[packed[0]], packed[1:])  # type: ignore[arg-type]
            case Union(variants):
                # A constant list is packed as one of the position's own, where that has a variant.
                kind = getattr(form := variants[packed[0]], "kind", None)
                twins = (x for x in variants if isinstance(x, List | Set | Dict) and x.kind is kind)
                return self._meaning(form, packed[1:], any(map(has_identity, twins)))
            case List() | Span() | Inline():
                return type_.kind, self._table([type_], [packed], type_)
            case Instance():
                return type_.kind, self._attributes(type_, _number(packed[:8]))
            case Array():
                return type_.kind, self._elements(type_, packed)
        return packed[: size_of(type_)]

    def _table(self, columns: Sequence[Any], packed: Sequence[bytes], form: Any) -> list[Any]:
        types, items = [each.cell.type for each in columns], list(map(self._items, columns, packed))
        if isinstance(form, Set) or columns[0].cell.has(Trait.UNORDERED):
            result: list[Any] = []
            self._unordered.append((result, types, list(zip(*items, strict=True))))
            return result
        meanings = [[self._meaning(t, x) for x in row] for t, row in zip(types, items, strict=True)]
        return meanings[0] if len(meanings) == 1 else meanings

    def _items(self, row: Any, packed: bytes) -> list[bytes]:
        size = size_of(row.cell.type)
        if isinstance(row, Inline):
            start = layout.LENGTH_BYTES * row.is_ragged
            length, items = _number(packed[:start]) if start else row.capacity, packed[start:]
        elif isinstance(row, Span):
            length = _number(packed[8:16]) if row.length is None else row.length
            items = self._read(_number(packed[:8]), length * size)
        else:
            length, _, address = struct.unpack("3q", self._read(_number(packed[:8]), 24))
            items = self._read(address, length * size)
        return [items[at * size : (at + 1) * size] for at in range(length)]

    def _attributes(self, instance: Instance, address: int) -> dict[str, Any]:
        packed = self._read(address, layout.instance_size(instance))
        return {
            name: self._meaning(slot.cell.type, packed[slot.offset :])
            for name, slot in layout.slots_of(instance).items()
            if _number(packed[:8]) & slot.flag
        }

    def _elements(self, array: Array, packed: bytes) -> Any:
        words = iter(struct.unpack(f"{len(array.parts)}q", packed[: size_of(array)]))
        addresses, shape = [next(words)], []
        for axis in array.axes:
            shape.append(axis.length if axis.is_fixed else next(words))
            stride = next(words) if axis.stride is None else axis.stride
            addresses = [start + at * stride for start in addresses for at in range(shape[-1])]
        slots = [self._read(address, dtypes.size_of(array.kind)) for address in addresses]
        if isinstance(array.kind, dtypes.Elements):
            return shape, [self._meaning(array.kind.item, slot) for slot in slots]
        return shape, b"".join(slots)

    def _numbers(self, array: Array, packed: bytes) -> Any:
        """Whatever its dtype, which a mixed array does not know."""
        shape, items = self._elements(array, packed)
        if not isinstance(items, list):
            return shape, np.frombuffer(items, array.kind).tolist()
        return shape, [float.fromhex(each) if isinstance(each, str) else each for each in items]


def _may_be_mixed(form: Any, variants: Sequence[Any]) -> bool:
    is_numeric = isinstance(form, Array) and not isinstance(form.kind, dtypes.Stored)
    return is_numeric and any(isinstance(getattr(x, "kind", None), dtypes.Mixed) for x in variants)


def _split(types: Sequence[Any], packed: bytes) -> list[bytes]:
    ends = itertools.accumulate(map(size_of, types), initial=0)
    return [packed[start:end] for start, end in itertools.pairwise(ends)]
