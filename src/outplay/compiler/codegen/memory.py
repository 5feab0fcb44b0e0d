"""Values to and from memory, and constants as tables there."""

from functools import partial
from typing import Any

from llvmlite import ir

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.variants import alternatives
from outplay.compiler.codegen.words import bits_of, integer
from outplay.compiler.reading import data
from outplay.compiler.reading.buffer_kinds import class_of
from outplay.compiler.types import layout, packing
from outplay.compiler.types.catalog import (
    INTEGER_KINDS,
    NEVER,
    Array,
    Float,
    Inline,
    InlineArray,
    Owners,
    Product,
    Span,
    Static,
    Union,
    Value,
)
from outplay.compiler.types.llvm import F64, I8, I32, I64, IR
from outplay.compiler.types.values import assemble, items_of, make_tuple


def in_memory(code: Code, value: Value) -> Value:
    """A constant container or object in its form at run time. Anything else as it is."""
    constant = value.type
    if not isinstance(constant, Static) or data.is_atom(constant.value):
        return value
    kind, inference = class_of(constant.value), code.inference
    if kind in data.ROWS:
        return table(code, constant)
    if kind in (*data.SETS, *data.DICTS):
        columns = [table(code, column) for column in inference.constants.columns_of(constant)]
        return assemble(inference.constants.opened(constant), columns)
    if data.is_object_class(kind):
        return inference.constants.record_of(constant)  # type: ignore[no-any-return]
    if layout.is_array(constant.value):
        array = inference.constants.opened(constant)
        code.unit.require_fixed_objects(array)
        in_place = InlineArray(array.kind, constant.value.shape, is_loose=True)
        return Value(array, (code.constant_data(packing.pack(in_place, constant.value)),))
    return value


def table(code: Code, constant: Static) -> Value:
    inline = code.inference.constants.table_layout(constant)
    if not constant.owner.is_field:
        code.unit.require_fixed_objects(inline)
    packed = code.inference.constants.packed(constant, code.unit.game)
    return load(
        code,
        inline,
        code.constant_data(packed + bytes(layout.OVERREAD)),
        frozenset({constant.owner}),
    )


def axis_words(array: Value) -> list[tuple[IR, IR]]:
    """The length and the stride of each axis."""
    varying = iter(array.parts[1:])
    return [
        (
            I64(axis.length) if axis.is_fixed else next(varying),
            next(varying) if axis.stride is None else I64(axis.stride),
        )
        for axis in array.type.axes
    ]


def array_of(type_: Array, address: IR, words: list[tuple[IR, IR]]) -> Value:
    parts = [address]
    for axis, (length, stride) in zip(type_.axes, words, strict=True):
        parts += [length] * (not axis.is_fixed) + [stride] * (axis.stride is None)
    return Value(type_, tuple(parts))


def load(code: Code, type_: Any, address: IR, owners: Owners = frozenset()) -> Value:
    """What lies at an address. A list is not copied: the result refers to it."""
    if number := layout.as_number(type_):
        word = integer(code, code.read(ir.IntType(8 * layout.size_of(type_)), address), number)
        return Value(type_, word.parts)
    match type_:
        case Product():
            places = item_places(code, type_, address)
            return assemble(type_, [load(code, item, place, owners) for item, place in places])
        case Union(variants):
            forms = make_tuple(load(code, each, code.at(address, 1), owners) for each in variants)
            return Value(Union(forms.type.items), (code.read(I8, address), *forms.parts))
        case Inline():
            return _row(code, type_, address, owners)
        case InlineArray(kind, shape, is_loose):
            return Value(Array(kind, layout.c_axes(kind, shape), owners, is_loose), (address,))
    if type_ is NEVER:
        code.fail("an item of an empty list")
    parts = [code.read(part, address, 8 * index) for index, part in enumerate(type_.parts)]
    return Value(type_, tuple(parts))


def _row(code: Code, row: Inline, address: IR, owners: Owners) -> Value:
    if not row.is_ragged:
        return Value(Span(row.kind, row.cell, row.capacity, owners), (address,))
    length = code.builder.zext(code.read(I32, address), I64)
    items = code.at(address, layout.LENGTH_BYTES)
    return Value(Span(row.kind, row.cell, None, owners), (items, length))


def store(code: Code, value: Value, address: IR) -> None:
    """Write a value that already has the type of its place."""
    type_ = value.type
    if number := layout.as_number(type_):
        code.write(bits_of(code, Value(number, value.parts), 8 * layout.size_of(type_)), address)
    elif isinstance(type_, Product):
        places = item_places(code, type_, address)
        for item, (_, place) in zip(items_of(value), places, strict=True):
            store(code, item, place)
    elif isinstance(type_, Union):
        code.write(value.ir, address)
        for condition, form in alternatives(code, value):
            if form.parts:
                code.only_if(condition, partial(store, code, form, code.at(address, 1)))
    elif isinstance(type_, Float) and type_.kinds & INTEGER_KINDS:
        code.write(code.builder.fadd(value.ir, F64(0.0)), address)  # no negative zero
    else:
        for index, part in enumerate(value.parts):
            code.write(part, address, 8 * index)


def item_places(code: Code, type_: Product, address: IR) -> list[tuple[Any, IR]]:
    places, offset = [], 0
    for item in type_.items:
        places.append((item, code.at(address, offset)))
        offset += layout.size_of(item)
    return places
