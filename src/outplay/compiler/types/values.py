"""Constants into compiled values, and back."""

import functools
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from outplay.compiler.reading import data
from outplay.compiler.types.catalog import (
    FLOAT_KINDS,
    INTEGER_KINDS,
    SIGNED,
    WIDE,
    Float,
    Int,
    Owner,
    Product,
    Range,
    Record,
    Static,
    Tuple,
    Union,
    Value,
)
from outplay.compiler.types.llvm import F64
from outplay.compiler.unsupported import Unsupported

UNKNOWN: Any = type("Unknown", (), {})()


def lift(constant: Any, owner: Owner = Static.owner) -> Value:
    kind = type(constant)
    if kind in INTEGER_KINDS:
        number = int(constant)
        require_not_huge(number, number)
        type_ = Int(number, number, frozenset({kind}))
        return Value(type_, (type_.parts[0](number),))
    if kind in FLOAT_KINDS:
        return Value(Float(frozenset({kind}), float(constant).hex()), (F64(float(constant)),))
    if kind is range:
        bounds = make_tuple(map(lift, (constant.start, constant.stop, constant.step)))
        if all(bound.within(SIGNED) for bound in bounds.type.items):
            return Value(Range(bounds.type), bounds.parts)
    if kind is np.str_:
        return Value(Static(_interned(constant)))
    if kind is slice and data.is_atom(constant):
        return Value(Static(_one_slice(*data.bounds_of(constant))))
    if data.is_atom(constant):
        return Value(Static(sys.intern(constant) if kind is str else constant))
    if data.is_named_tuple(kind):
        return make_tuple([lift(item, owner) for item in constant], kind)
    return Value(Static(constant, owner))


@functools.cache
def _interned(text: np.str_) -> np.str_:
    return text


_one_slice = functools.cache(slice)


def require_not_huge(low: int, high: int) -> None:
    if low < WIDE[0] or high > WIDE[1]:
        raise Unsupported("an integer of more than 127 bits", "split it into 64-bit words")


def known(value: Value) -> Any:
    """The Python object that this value always is, or UNKNOWN."""
    type_ = value.type
    if isinstance(type_, Static):
        return type_.value
    if isinstance(type_, Int) and type_.low == type_.high and len(type_.kinds) == 1:
        return next(iter(type_.kinds))(type_.low)
    if isinstance(type_, Float) and type_.known is not None:
        return next(iter(type_.kinds))(float.fromhex(type_.known))
    if isinstance(type_, Tuple):
        items = tuple(known(item) if _is_immutable(item) else UNKNOWN for item in items_of(value))
        if not any(item is UNKNOWN for item in items):
            return tuple.__new__(type_.kind, items)
    return UNKNOWN


def _is_immutable(value: Value) -> bool:
    """A tuple that holds a field's list is no constant: the list must keep its owner."""
    return not isinstance(value.type, Static) or not value.type.owner.is_field


def make_tuple(items: Iterable[Value], kind: type = tuple) -> Value:
    return assemble(Tuple((), kind), items)


def make_record(kind: type, attributes: dict[str, Value]) -> Value:
    names = tuple(sorted(attributes))
    return assemble(Record((), kind, names), [attributes[name] for name in names])


def assemble(form: Product, items: Iterable[Value]) -> Value:
    """A product like this one, of these items."""
    items = list(items)
    parts = tuple(part for item in items for part in item.parts)
    return Value(form.having(item.type for item in items), parts)


def items_of(value: Value) -> list[Value]:
    """The items of a product, the start, stop and step of a range, or the variants of a union."""
    type_, parts = value.type, value.parts
    if isinstance(type_, Static):
        return [lift(item, type_.owner) for item in type_.value]
    if isinstance(type_, Union):
        types, parts = type_.variants, parts[1:]
    else:
        types = (type_.bounds if isinstance(type_, Range) else type_).items
    items = []
    for item in types:
        count = len(item.parts)
        items.append(Value(item, parts[:count]))
        parts = parts[count:]
    return items


def is_number(value: Value) -> bool:
    return isinstance(value.type, Int | Float)


def is_tuple(value: Value) -> bool:
    """Whether `items_of` can take it apart."""
    type_ = value.type
    return isinstance(type_, Tuple) or (isinstance(type_, Static) and type(type_.value) is tuple)
