"""New arrays on the scratch heap, loops over elements, and copies between arrays.

A new array here is always in C order. NumPy's may follow the order of its operands, and is then
called loose: what depends on its order in memory is checked at run time, or declined.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.words import as_float, bits_of, integer, narrow
from outplay.compiler.operations import comparison, sequences, views
from outplay.compiler.operations.arrays import casting
from outplay.compiler.operations.numbers import arithmetic, floats
from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.catalog import (
    INTEGER_KINDS,
    Array,
    Float,
    Int,
    Value,
    limits_of,
)
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import UNKNOWN, is_number, known, lift
from outplay.compiler.unsupported import Unsupported

OTHER_SHAPE = "arrays of different shapes"


def require(code: Code, a: Value, sign: str, b: Value, what: str) -> None:
    narrow(code, arithmetic.compare(code, sign, a, b), (1, 1), what)


def as_length(code: Code, count: Value) -> Value:
    most = sequences.ANY_LENGTH.high
    return narrow(code, sequences.as_index(code, count), (0, most), "a negative or huge length")


def product(code: Code, lengths: Sequence[Value]) -> Value:
    def times(a: Value, b: Value) -> Value:
        return as_length(code, arithmetic.calculate(code, arithmetic.MULTIPLY, a, b))

    return functools.reduce(times, lengths) if lengths else lift(1)


def size_of(code: Code, array: Value) -> Value:
    return product(code, views.shape_of(array))


def item_size(kind: Any) -> Value:
    return lift(dtypes.size_of(kind))


def in_c_order(code: Code, lengths: Sequence[Value], step: Value) -> list[views.Dimension]:
    shape: list[views.Dimension] = []
    for length in reversed(lengths):
        shape.insert(0, (length, step))
        step = views.scaled(code, step, length)
    return shape


def is_c_like(array: Value) -> bool:
    """Whether NumPy is sure to run through it in C order."""
    strides = [axis.stride for axis in array.type.axes if axis.length > 1 and axis.stride != 0]
    if len(strides) < 2:
        return True
    if array.type.is_loose or None in strides:
        return False
    return [*map(abs, strides)] == sorted({*map(abs, strides)}, reverse=True)


def is_contiguous(array: Value) -> bool:
    """Whether its elements are sure to lie side by side here, in C order."""
    axes = array.type.axes
    packed = layout.c_axes(array.type.kind, [axis.length for axis in axes])
    return all(axis.is_fixed for axis in axes[1:]) and all(
        a.stride == b.stride or a.length == 1 for a, b in zip(axes, packed, strict=True)
    )


def new(code: Code, kind: Any, lengths: Sequence[Value], like: Sequence[Value] = ()) -> Value:
    """An array whose contents are not set. NumPy takes its order from the arrays in `like`."""
    address = code.allocate(product(code, [*lengths, item_size(kind)]).ir)
    is_loose = len(lengths) > 1 and not all(map(is_c_like, like))
    model = Value(Array(kind, (), is_loose=is_loose))
    return views.reshaped(model, address, in_c_order(code, lengths, item_size(kind)))


def loosened(array: Value) -> Value:
    return Value(replace(array.type, is_loose=True), array.parts)


def variable(code: Code, first: Value) -> Value:
    """A place for one NumPy scalar, as a view with no axis."""
    (kind,) = first.type.kinds
    place = Value(Array(kind, ()), (code.local(I64),))
    views.write_scalar(code, place, first)
    return place


def for_each(
    code: Code, arrays: Sequence[Value], body: Callable[..., object], depth: int | None = None
) -> None:
    """Loop over the first axes of arrays together, or all. The body gets a view of each."""
    for_each_index(code, arrays, lambda _, *places: body(*places), depth)


def for_each_index(
    code: Code, arrays: Sequence[Value], body: Callable[..., object], depth: int | None = None
) -> None:
    """As `for_each`. The body first gets the offset along each axis."""

    def loop(index: list[Value], places: Sequence[Value]) -> None:
        if len(index) == (len(arrays[0].type.axes) if depth is None else depth):
            body(index, *places)
            return
        length = views.axis_length(places[0], 0)

        def visit(at: IR) -> None:
            offset = integer(code, at, Int(0, max(length.type.high - 1, 0)))
            loop([*index, offset], [views.narrowed(code, place, 0, at) for place in places])

        code.repeat(length.ir, visit)

    loop([], arrays)


def cast(code: Code, number: Value, kind: Any, wraps: bool = False) -> Value:
    """A number as a NumPy scalar. One that does not fit fails a check, unless it wraps around."""
    if isinstance(kind, dtypes.Elements):
        return casting.cast(code, number, kind)
    if not is_number(number):
        raise Unsupported(f"{number.type.noun} as an element of an array", "store numbers")
    kinds = frozenset({kind})
    if number.type.kinds == kinds:
        return number
    if kind is np.bool_:
        holds = comparison.truth(code, number)
        return Value(Int(holds.type.low, holds.type.high, kinds), holds.parts)
    if kind in INTEGER_KINDS:
        limits = limits_of(kind)
        if wraps and isinstance(number.type, Int) and not number.type.within(limits):
            word = bits_of(code, number, 8 * np.dtype(kind).itemsize)
            return integer(code, word, Int(*limits, kinds))
        whole = narrow(code, arithmetic.to_int(code, number), limits, arithmetic.OUT_OF_DTYPE)
        return convert(code, whole, Int(whole.type.low, whole.type.high, kinds))
    double = as_float(code, number, exactly=kind is np.float32)
    return Value(Float(kinds), (floats.to_single(code, double) if kind is np.float32 else double,))


def write(code: Code, place: Value, number: Value) -> None:
    views.write_scalar(code, place, cast(code, number, place.type.kind))


def broadcast(code: Code, array: Value, shape: Sequence[Value]) -> Value:
    own = views.dimensions(array)
    if len(own) > len(shape):
        raise Unsupported(OTHER_SHAPE, "give them one shape")
    padded = [views.NEW_AXIS] * (len(shape) - len(own)) + own
    stretched = []
    for (length, stride), wanted in zip(padded, shape, strict=True):
        if known(length) != 1:
            require(code, length, "==", wanted, OTHER_SHAPE)
        stretched.append((wanted, lift(0) if known(length) == 1 else stride))
    return views.reshaped(array, array.ir, stretched)


def common_shape(arrays: Sequence[Value]) -> list[Value]:
    """The shape to broadcast them to. A length known only at run time never stretches."""

    def either(a: Value, b: Value) -> Value:
        return b if known(a) == 1 or (known(a) is UNKNOWN and known(b) not in (1, UNKNOWN)) else a

    shape: list[Value] = []
    for array in arrays:
        own = views.shape_of(array)
        size = max(len(own), len(shape))
        shape = list(map(either, *([lift(1)] * (size - len(each)) + each for each in (shape, own))))
    return shape


def fill(code: Code, target: Value, source: Value) -> None:
    """Copy a number, or an array of the same shape that lies elsewhere, into each element."""
    kind = target.type.kind
    if not isinstance(source.type, Array):
        casting.require_unchanged(code, source, kind)
        number = cast(code, source, kind)
        for_each(code, [target], lambda place: views.write_scalar(code, place, number))
    elif (
        source.type.kind is kind and target.type.axes and all(map(is_contiguous, (target, source)))
    ):
        code.copy_bytes(
            target.ir, source.ir, product(code, [size_of(code, target), item_size(kind)]).ir
        )
    elif source.type.kind is kind and isinstance(kind, dtypes.Elements):
        size = item_size(kind).ir
        for_each(code, [target, source], lambda to, origin: code.copy_bytes(to.ir, origin.ir, size))
    else:

        def visit(to: Value, origin: Value) -> None:
            number = views.scalar_or_view(code, origin)
            casting.require_unchanged(code, number, kind)
            views.write_scalar(code, to, cast(code, number, kind, wraps=True))

        for_each(code, [target, source], visit)


def copy(code: Code, array: Value, kind: type | None = None, keeps_order: bool = False) -> Value:
    like = [array] if keeps_order else []
    result = new(code, kind or array.type.kind, views.shape_of(array), like)
    fill(code, result, array)
    return result


def flattened(code: Code, array: Value) -> Value:
    """A copy with one axis."""
    shape = [(size_of(code, array), item_size(array.type.kind))]
    result = copy(code, array)
    return views.reshaped(result, result.ir, shape)
