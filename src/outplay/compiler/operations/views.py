"""Indexes and slices, and the views of a NumPy array that they select."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from llvmlite import ir

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import array_of, axis_words, load, store
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.types.catalog import SIGNED, Axis, Float, Int, Owner, Value, limits_of
from outplay.compiler.types.dtypes import Elements
from outplay.compiler.types.llvm import F32, F64, I64, IR
from outplay.compiler.types.values import UNKNOWN, known, lift

OUT_OF_RANGE = "an index out of range"


class Slice(NamedTuple):
    """A bound that was left out is None."""

    start: Value | None
    stop: Value | None
    step: int

    def constant(self) -> slice | None:
        start, stop = (bound and known(bound) for bound in (self.start, self.stop))
        return None if start is UNKNOWN or stop is UNKNOWN else slice(start, stop, self.step)


WHOLE = Slice(None, None, 1)
BACKWARDS = Slice(None, None, -1)

Dimension = tuple[Value, Value]
"""The length of an axis, and its stride in bytes."""
NEW_AXIS: Dimension = lift(1), lift(0)


def checked_index(code: Code, index: Value, length: Value, raises: type | None = None) -> IR:
    """The offset that an index means. A negative one counts from the end."""
    builder = code.builder
    index = narrow(code, index, SIGNED, OUT_OF_RANGE)
    offset = bits_of(code, index)
    needs_check = not index.type.within((-length.type.low, length.type.low - 1))
    if needs_check and index.type.low < 0 < index.type.high and not code.catchers:
        return _seldom_negative(code, offset, length.ir, raises)
    if index.type.low < 0:
        is_negative = builder.icmp_signed("<", offset, I64(0))
        offset = builder.select(is_negative, builder.add(offset, length.ir), offset)
    if needs_check:
        code.throw_unless(builder.icmp_unsigned("<", offset, length.ir), raises, OUT_OF_RANGE)
    return offset


def _seldom_negative(code: Code, index: IR, length: IR, raises: type | None) -> IR:
    """Most indexes that could be negative never are, so the usual case takes one comparison."""
    builder, offset = code.builder, code.local(I64)
    code.write(index, offset)
    with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
        wrapped = builder.add(index, length)
        code.throw_unless(builder.icmp_unsigned("<", wrapped, length), raises, OUT_OF_RANGE)
        code.write(wrapped, offset)
    return code.read(I64, offset)


def resolve_slice(code: Code, cut: Slice, length: Value) -> tuple[IR, Value]:
    """The first offset and the number of items, clipped as Python clips them."""
    builder, step = code.builder, cut.step
    if (constant := cut.constant()) and known(length) is not UNKNOWN:
        chosen = range(known(length))[constant]
        return I64(chosen.start), lift(len(chosen))
    lowest = I64(0 if step > 0 else -1)
    highest = builder.add(length.ir, lowest)

    def clipped(bound: Value | None, default: IR) -> IR:
        if bound is None:
            return default
        word = bits_of(code, narrow(code, bound, SIGNED, OUT_OF_RANGE))
        is_negative = builder.icmp_signed("<", word, I64(0))
        word = builder.select(is_negative, builder.add(word, length.ir), word)
        return code.call(
            "llvm.smin.i64", I64, code.call("llvm.smax.i64", I64, word, lowest), highest
        )

    start = clipped(cut.start, lowest if step > 0 else highest)
    stop = clipped(cut.stop, highest if step > 0 else lowest)
    distance = builder.sub(stop, start) if step > 0 else builder.sub(start, stop)
    distance = code.call("llvm.smax.i64", I64, distance, I64(0))
    count = builder.udiv(builder.add(distance, I64(abs(step) - 1)), I64(abs(step)))
    return start, integer(code, count, Int(0, -(-length.type.high // abs(step))))


def axis_length(array: Value, axis: int) -> Value:
    return dimensions(array)[axis][0]


def dimensions(array: Value) -> list[Dimension]:
    return [
        (
            lift(axis.length) if axis.is_fixed else Value(Int(0, axis.length), (length,)),
            Value(Int(*SIGNED), (stride,)) if axis.stride is None else lift(axis.stride),
        )
        for axis, (length, stride) in zip(array.type.axes, axis_words(array), strict=True)
    ]


def shape_of(array: Value) -> list[Value]:
    return [length for length, _ in dimensions(array)]


def ends(code: Code, array: Value) -> tuple[IR, IR]:
    """The addresses of its lowest and its highest element."""
    builder, low, high = code.builder, array.ir, array.ir
    for length, stride in dimensions(array):
        reach = builder.mul(builder.sub(length.ir, I64(1)), stride.ir)
        low = code.at(low, code.call("llvm.smin.i64", I64, reach, I64(0)))
        high = code.at(high, code.call("llvm.smax.i64", I64, reach, I64(0)))
    return low, high


def scaled(code: Code, stride: Value, factor: Value) -> Value:
    """A multiple of a stride. It can overflow only on an axis that is never stepped along."""
    if UNKNOWN in (known(stride), known(factor)):
        return Value(Int(*SIGNED), (code.builder.mul(stride.ir, factor.ir),))
    return lift(known(stride) * known(factor))


def reshaped(array: Value, address: IR, shape: Sequence[Dimension]) -> Value:
    """Another view of the same memory."""
    axes = tuple(
        Axis(n.type.high, None if known(by) is UNKNOWN else known(by), n.type.low == n.type.high)
        for n, by in shape
    )
    return array_of(replace(array.type, axes=axes), address, [(n.ir, by.ir) for n, by in shape])


def permuted(array: Value, order: Iterable[int]) -> Value:
    """The view with these of its axes, in this order."""
    shape = dimensions(array)
    return reshaped(array, array.ir, [shape[axis] for axis in order])


def read_only(array: Value, name: str) -> Value:
    owners = array.type.owners | {Owner(name, is_field=False)}
    return Value(replace(array.type, owners=owners), array.parts)


def narrowed(code: Code, array: Value, axis: int, offset: IR) -> Value:
    """The view at this offset along an axis. It may have no axis left."""
    shape = dimensions(array)
    step = code.builder.mul(offset, shape.pop(axis)[1].ir, flags=["nsw"])
    return reshaped(array, code.at(array.ir, step), shape)


def pick(code: Code, array: Value, axis: int, offset: IR) -> Value:
    return scalar_or_view(code, narrowed(code, array, axis, offset))


def sliced(code: Code, array: Value, axis: int, cut: Slice) -> Value:
    if cut == WHOLE:
        return array
    start, count = resolve_slice(code, cut, axis_length(array, axis))
    return stretch(code, array, axis, start, count, cut.step)


def stretch(code: Code, array: Value, axis: int, start: IR, count: Value, step: int = 1) -> Value:
    """A slice that is known to lie within the axis."""
    shape = dimensions(array)
    stride = shape[axis][1]
    shape[axis] = count, scaled(code, stride, lift(step))
    return reshaped(array, code.at(array.ir, code.builder.mul(start, stride.ir)), shape)


def scalar_or_view(code: Code, array: Value) -> Value:
    if array.type.axes:
        return array
    kind = array.type.kind
    if isinstance(kind, Elements):
        return load(code, kind.item, array.ir)
    if kind is np.float32:
        return Value(Float(frozenset({kind})), (code.builder.fpext(code.read(F32, array.ir), F64),))
    if kind is np.float64:
        return Value(Float(frozenset({kind})), (code.read(F64, array.ir),))
    word = code.read(ir.IntType(8 * np.dtype(kind).itemsize), array.ir)
    return integer(code, word, Int(*limits_of(kind), frozenset({kind})))


def write_scalar(code: Code, target: Value, number: Value) -> None:
    """Store a number, which has the array's own type, through a view with no axis."""
    kind = target.type.kind
    if isinstance(kind, Elements):
        code.clear_bytes(target.ir, I64(kind.size))  # equal positions have equal bytes
        store(code, number, target.ir)
    elif isinstance(number.type, Int):
        code.write(bits_of(code, number, 8 * np.dtype(kind).itemsize), target.ir)
    else:
        word = code.builder.fptrunc(number.ir, F32) if kind is np.float32 else number.ir
        code.write(word, target.ir)
