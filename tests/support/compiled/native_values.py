"""Reads a compiled value from memory, and says whether Python's value is the same."""

import ctypes
import math
import struct
import sys
from typing import NamedTuple

from outplay.compiler.reading.buffer_kinds import class_of
from outplay.compiler.types import catalog, layout
from outplay.compiler.types.cells import Trait


class Number(NamedTuple):
    value: object
    kinds: frozenset
    """The classes that the compiler says it may have."""

    def __repr__(self):
        return f"{self.value!r} as {'|'.join(sorted(kind.__name__ for kind in self.kinds))}"


class Items(NamedTuple):
    """Of a sequence or a set. A dict's are pairs."""

    kind: type
    items: list
    is_ordered: bool = True

    def __repr__(self):
        return f"{self.kind.__name__}{'' if self.is_ordered else ' in any order'}{self.items}"


class Attributes(NamedTuple):
    kind: type
    values: dict


def _word(address, size=8, signed=False):
    return int.from_bytes(ctypes.string_at(address, size), sys.byteorder, signed=signed)


def decode(type_, address):
    size = layout.size_of(type_)
    match type_:
        case catalog.Int(low, high, kinds):
            number = _word(address, size, low < 0)
            assert low <= number <= high
            return Number(number, kinds)
        case catalog.Float(kinds):
            return Number(struct.unpack("d", ctypes.string_at(address, size))[0], kinds)
        case catalog.Static(value):
            return value
        case catalog.Symbol(_, atoms):
            return atoms[_word(address, size)]
        case catalog.Union(variants):
            return decode(variants[_word(address, 1)], address + 1)
        case catalog.Product():
            return _product(type_, _side_by_side(type_.items, address))
        case catalog.Instance(kind, cells):
            start = _word(address)
            return Attributes(kind, dict(_set_attributes(cells, _word(start), start + 8)))
    return _row(type_, address)


def _side_by_side(items, address):
    sizes = [layout.size_of(item) for item in items]
    return [decode(item, address + sum(sizes[:at])) for at, item in enumerate(items)]


def _product(type_, items):
    if isinstance(type_, catalog.Record):
        return Attributes(type_.kind, dict(zip(type_.names, items, strict=True)))
    if isinstance(type_, catalog.Set):
        return Items(type_.kind, items[1].items, is_ordered=False)
    if isinstance(type_, catalog.Dict):
        pairs = zip(items[1].items, items[2].items, strict=True)
        return Items(type_.kind, [Items(tuple, [*pair]) for pair in pairs], items[1].is_ordered)
    return Items(type_.kind, items)


def _set_attributes(cells, flags, address):
    for at, (name, cell) in enumerate(cells.items()):
        if flags & 1 << at:
            yield name, decode(cell.type, address)
        address += layout.size_of(cell.type)


def _row(type_, address):
    start, length, is_scrambled = address, getattr(type_, "capacity", None), False
    if isinstance(type_, catalog.List):
        header = _word(address)
        start, length = _word(header + layout.DATA), _word(header + layout.LENGTH)
        is_scrambled = type_.cell.has(Trait.UNORDERED) and _word(header + layout.DISORDER, 4)
    elif isinstance(type_, catalog.Span):
        start, length = _word(address), _word(address + 8) if type_.length is None else type_.length
    elif type_.is_ragged:
        start, length = address + layout.LENGTH_BYTES, _word(address, layout.LENGTH_BYTES)
    item = type_.cell.type
    items = [decode(item, start + at * layout.size_of(item)) for at in range(length)]
    return Items(type_.kind, items, is_ordered=not is_scrambled)


def same(native, python):
    if isinstance(native, Number):
        if type(python) not in native.kinds:
            return False
        plain = python.item() if hasattr(python, "item") else python
        return native.value == plain or (plain != plain and math.isnan(native.value))
    if isinstance(native, Attributes):
        values = native.values.items()
        return type(python) is native.kind and all(same(x, getattr(python, k)) for k, x in values)
    if isinstance(native, Items):
        return _same_items(native, python)
    return type(native) is type(python) and native == python


def _same_items(native, python):
    # An array, a range and the view of a dict all come as lists.
    is_listed = native.kind is list and type(python).__name__ in _LISTED
    if class_of(python) is not native.kind and not is_listed:
        return False
    theirs = list(python.items() if isinstance(python, dict) else python)
    if len(theirs) != len(native.items):
        return False
    if native.is_ordered:
        return all(map(same, native.items, theirs))
    for item in native.items:
        places = [at for at, other in enumerate(theirs) if same(item, other)]
        if not places:
            return False
        del theirs[places[0]]
    return True


_LISTED = ("ndarray", "range", "dict_keys", "dict_values", "dict_items")
