"""Python data into the bytes of its layout."""

import contextlib
import functools
import itertools
import struct
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from outplay.compiler.reading import bounded, data, key_hash, set_tables
from outplay.compiler.types import dtypes, layout, logs
from outplay.compiler.types.catalog import (
    GAME,
    INTEGER_KINDS,
    Array,
    Bound,
    Closure,
    Dict,
    Float,
    Inline,
    InlineArray,
    Instance,
    Int,
    List,
    Product,
    Range,
    Record,
    Set,
    Span,
    Static,
    Symbol,
    Union,
)
from outplay.compiler.types.dtypes import Elements
from outplay.compiler.types.layout import HEADER_BYTES, LENGTH_BYTES, size_of
from outplay.compiler.types.traversal import has_identity
from outplay.contract.values.fields import fields_of

T = TypeVar("T")

_PLAIN = frozenset({int})
_HEADER = struct.Struct("4q")
_STRUCT_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


class Misfit(Exception):
    """The data does not fit the layout."""


class Held(NamedTuple):
    """A container or an object that went into the arena."""

    value: Any
    reference: bytes
    has_identity: bool
    field: str


def pack(type_: Any, value: Any, game: Any = None) -> bytes:
    """For data that lies in place."""
    return Packer(game).pack(type_, value)


def _words(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}q", *numbers)


class _Column(NamedTuple):
    cell: Any
    item: Any
    item_size: int
    spare_room: int


class Forms:
    """What is worked out once for each type of a settled layout, since each search packs it."""

    def __init__(self) -> None:
        self._known: dict[tuple[Any, int], tuple[Any, Any]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Forms, ()

    def of(self, find: Callable[[Any], T], type_: Any) -> T:
        if not (known := self._known.get((find, id(type_)))):
            known = self._known[find, id(type_)] = find(type_), type_
        return known[0]


def _column(row: List) -> _Column:
    return _Column(row.cell.root, row.cell.type, size_of(row.cell.type), layout.spare_room(row))


class Packer:
    """What a value refers to goes into an arena, which is to lie at the address `base`."""

    def __init__(self, game: Any, base: int = 0, forms: Forms | None = None) -> None:
        self._game, self._base = game, base
        self._forms = Forms() if forms is None else forms
        self.arena = bytearray()
        self.held: dict[tuple[int, Hashable], Held] = {}
        """By the `id` of each, and the form that it took."""
        self.field = ""
        """The one at hand."""

    def pack(self, type_: Any, value: Any) -> bytes:
        match type_:
            case List() if type(value) is type_.kind is list:
                return self._pack_list(type_, value)
            case Int() | Float() | Symbol():
                return self._pack_all(type_, (value,))
            case Static(atom) if type(value) is type(atom) and (value is atom or value == atom):
                return b""
            case Set((List(), *_)) | Dict((List(), *_)) if type(value) is type_.kind:
                return self._pack_lists(type_, value, type_.items, members_of(type_, value))
            case Product() if type(value) is type_.kind:
                if isinstance(type_, Set | Dict) and isinstance(type_.items[0], Span):
                    self._hold_constant(value)
                return b"".join(map(self.pack, type_.items, members_of(type_, value)))
            case Range(bounds) if type(value) is range:
                numbers = value.start, value.stop, value.step
                self.pack(bounds, numbers)
                return _words(*numbers)
            case Union():
                return self._pack_variant(type_, value)
            case Inline() if bounded.kind_of(value) is type_.kind:
                return self._pack_row(type_, value)
            case InlineArray(kind, shape) if layout.is_array(value):
                is_ordered = value.flags.c_contiguous or type_.is_loose
                if _has_kind(value, kind) and value.shape == shape and is_ordered:
                    return self._pack_elements(kind, value)
            case List() if bounded.kind_of(value) is type_.kind:
                return self._pack_list(type_, value)
            case Span() if bounded.kind_of(value) is type_.kind:
                return self._pack_span(type_, value)
            case Instance() if type(value) is type_.kind:
                return self._pack_instance(type_, value)
            case Array() if layout.is_array(value) and _has_kind(value, type_.kind):
                return self._pack_array(type_, value)
        if type_ is GAME and value is self._game:
            return b""
        raise Misfit

    def _pack_variant(self, union: Union, value: Any) -> bytes:
        used, held = len(self.arena), len(self.held)
        # A list that stands for a constant cannot be changed, so that is the last resort.
        for index, variant in sorted(enumerate(union.variants), key=lambda v: _is_constant(v[1])):
            with contextlib.suppress(Misfit):
                return (bytes([index]) + self.pack(variant, value)).ljust(size_of(union), b"\0")
            del self.arena[used:]
            while len(self.held) > held:
                self.held.popitem()
        raise Misfit

    def _pack_row(self, row: Inline, values: Any) -> bytes:
        if len(values) > row.capacity or (len(values) < row.capacity and not row.is_ragged):
            raise Misfit
        length = len(values).to_bytes(LENGTH_BYTES, sys.byteorder) if row.is_ragged else b""
        return (length + self._pack_all(row.cell.type, values)).ljust(size_of(row), b"\0")

    def _pack_all(self, type_: Any, values: Sequence[Any]) -> bytes:
        if (
            type(type_) is Int
            and values
            and _PLAIN.issuperset(map(type, values))
            and int in type_.kinds
        ):
            return _pack_integers(type_, values)
        if isinstance(type_, Inline) and not type_.is_ragged and type_.kind in (list, tuple):
            if set(map(type, values)) - {type_.kind} or set(map(len, values)) - {type_.capacity}:
                raise Misfit
            return self._pack_all(type_.cell.type, list(itertools.chain.from_iterable(values)))
        if not values or not isinstance(type_, Int | Float | Symbol):
            return b"".join([self.pack(type_, value) for value in values])
        if isinstance(type_, Symbol):
            return _pack_integers(type_.as_int, numbers_of(type_, values))
        if not type_.kinds.issuperset(map(type, values)):
            raise Misfit
        if isinstance(type_, Float):
            return b"".join([_pack_float(type_, value) for value in values])
        return _pack_integers(type_, list(map(int, values)))

    def _allocate(self, size: int) -> int:
        start = len(self.arena)
        self.arena += bytes(size + -size % 8)
        return start

    def _fill(self, start: int, packed: bytes) -> None:
        self.arena[start : start + len(packed)] = packed

    def _hold(self, key: Any, value: Any, type_: Any, *words: int) -> bytes:
        self.held[key] = Held(
            value, _words(*words), self._forms.of(has_identity, type_), self.field
        )
        return self.held[key].reference

    def _pack_list(self, form: List, value: Any) -> bytes:
        cell, item, item_size, spare_room = self._forms.of(_column, form)
        if (key := (id(value), (cell,))) in self.held:
            return self.held[key].reference
        capacity = len(value) + spare_room
        start = self._allocate(HEADER_BYTES + capacity * item_size)
        address = self._base + start
        _HEADER.pack_into(self.arena, start, len(value), capacity, address + HEADER_BYTES, 0)
        reference = self._hold(key, value, form, address)
        self._fill(start + HEADER_BYTES, self._pack_all(item, value))
        return reference

    def _pack_lists(
        self, form: Any, value: Any, types: Sequence[Any], rows: Sequence[Any]
    ) -> bytes:
        """The columns of a set or a dict. Its items may lead back to it."""
        if (key := (id(value), tuple(each.cell.root for each in types))) in self.held:
            return self.held[key].reference
        starts = []
        for type_, row in zip(types, rows, strict=True):
            capacity = len(row) + layout.spare_room(type_)
            starts.append(at := self._allocate(HEADER_BYTES + capacity * size_of(type_.cell.type)))
            self._fill(at, _words(len(row), capacity, self._base + at + HEADER_BYTES))
        reference = self._hold(key, value, form, *(self._base + at for at in starts))
        for type_, row, at in zip(types, rows, starts, strict=True):
            self._fill(at + HEADER_BYTES, self._pack_all(type_.cell.type, row))
        return reference

    def _pack_span(self, span: Span, value: Any) -> bytes:
        """Where the rules store a constant, a copy of the position has a copy of it."""
        if span.length not in (None, len(value)):
            raise Misfit
        items = self._pack_all(span.cell.type, value)
        self._fill(start := self._allocate(len(items)), items)
        self._hold_constant(value)
        return _words(self._base + start, len(value))[: size_of(span)]

    def _hold_constant(self, value: Any) -> None:
        for each in data.reachable([value], self._game):
            self.held[id(each), None] = Held(each, b"", False, self.field)

    def _pack_instance(self, instance: Instance, value: Any) -> bytes:
        if (key := (id(value), instance.kind)) not in self.held:
            start, flags = self._allocate(self._forms.of(layout.instance_size, instance)), 0
            self._hold(key, value, instance, self._base + start)
            own = logs.attributes_of(value)
            for name, slot in self._forms.of(layout.slots_of, instance).items():
                if name in own:
                    self._fill(start + slot.offset, self.pack(slot.cell.type, own[name]))
                    flags |= slot.flag
            self._fill(start, flags.to_bytes(8, sys.byteorder))
        return self.held[key].reference

    def _pack_elements(self, kind: Any, value: Any) -> bytes:
        """In C order."""
        if not isinstance(kind, Elements):
            return bytes(value.tobytes())
        if size_of(item := kind.item) > kind.size:
            raise Misfit
        return b"".join([self.pack(item, each).ljust(kind.size, b"\0") for each in value.flat])

    def _pack_array(self, array: Array, value: Any) -> bytes:
        strides, item_size = _strides_for(array, value), dtypes.size_of(array.kind)
        if (key := (id(value), strides)) not in self.held:
            reaches = [(length - 1) * by for length, by in zip(value.shape, strides, strict=True)]
            size = (sum(map(abs, reaches)) + item_size) * bool(value.size)
            block, first = bytearray(size), -sum(min(0, each) for each in reaches) * bool(size)
            self._hold(key, value, array, self._base + (start := self._allocate(size)) + first)
            if size:
                packed, slot = self._pack_elements(array.kind, value), f"V{item_size}"
                copy = np.ndarray(value.shape, slot, block, first, strides)
                copy[...] = np.frombuffer(packed, slot).reshape(value.shape)
                if copy.tobytes() != packed:  # a stride of zero
                    raise Misfit
            self._fill(start, bytes(block))
        varying = (
            [length] * (not axis.is_fixed) + [stride] * (axis.stride is None)
            for axis, length, stride in zip(array.axes, value.shape, strides, strict=True)
        )
        return self.held[key].reference + _words(*itertools.chain.from_iterable(varying))

    def require_identities(self) -> None:
        """What the rules can change must have gone into the arena just once."""
        if len({number for number, _ in self.held}) < len(self.held):
            forms: dict[int, Held] = {}
            for (number, _), held in self.held.items():
                first = forms.setdefault(number, held)
                if first is not held and (first.has_identity or held.has_identity):
                    raise Misfit


def _is_constant(form: Any) -> bool:
    return isinstance(form.items[0] if isinstance(form, Set | Dict) else form, Span)


def _has_kind(array: Any, kind: Any) -> bool:
    return array.dtype in kind.dtypes if isinstance(kind, Elements) else bool(array.dtype == kind)


def _strides_for(array: Array, value: Any) -> tuple[int, ...]:
    if value.ndim != len(array.axes) or not (value.flags.writeable or array.owners):
        raise Misfit
    strides = []
    packed = layout.c_axes(array.kind, value.shape)
    for axis, length, real, usual in zip(
        array.axes, value.shape, value.strides, packed, strict=True
    ):
        own = real // value.itemsize * dtypes.size_of(array.kind)
        is_free = array.is_loose or length < 2 or not value.size
        stride = (usual.stride if is_free else own) if axis.stride is None else axis.stride
        fits = length == axis.length if axis.is_fixed else length <= axis.length
        if not fits or not (is_free or stride == own):
            raise Misfit
        strides.append(stride)
    return tuple(strides)  # type: ignore[arg-type]


def members_of(type_: Product, value: Any) -> Sequence[Any]:
    """The data for each item of a product."""
    if isinstance(type_, Set | Dict):
        factory = getattr(value, "default_factory", None)
        if isinstance(type_, Dict) and factory is not (type_.factory and type_.factory.value):
            raise Misfit
        if isinstance(type_, Dict) or len(type_.items) == 2:
            return key_hash.columns(value)
        is_lasting = type(value) is frozenset and key_hash.are_steady(list(value))
        return [*key_hash.columns(value), set_tables.table_of(value) if is_lasting else ()]
    if isinstance(type_, Closure):
        if type_.target != Bound(value.__func__):
            raise Misfit
        return [value.__self__]
    if isinstance(type_, Record):
        attributes = fields_of(value)
        if attributes.keys() != set(type_.names):
            raise Misfit
        return [attributes[name] for name in type_.names]
    if len(value) != len(type_.items):
        raise Misfit
    return value  # type: ignore[no-any-return]


def numbers_of(symbol: Symbol, atoms: Sequence[Any]) -> list[int]:
    try:
        return [symbol.numbering[data.atom_key(atom)] for atom in atoms]
    except (KeyError, TypeError):
        raise Misfit from None


@functools.lru_cache(maxsize=1024)
def _word_for(low: int, high: int) -> tuple[int, bool, bool]:
    """Its size, and which bounds need a check. Packing checks those that are the word's own."""
    size = size_of(Int(low, high))
    lowest = -(1 << 8 * size - 1) if low < 0 else 0
    return size, low > lowest, high < lowest + (1 << 8 * size) - 1


def _pack_integers(type_: Int, numbers: Sequence[int]) -> bytes:
    (size, checks_low, checks_high), signed = _word_for(type_.low, type_.high), type_.low < 0
    if (checks_low and min(numbers) < type_.low) or (checks_high and max(numbers) > type_.high):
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
