"""Indexes and slices, and the views of a NumPy array that they select."""

from typing import NamedTuple

import numpy as np
from llvmlite import ir

from outplay.compiler.model.code import Code
from outplay.compiler.model.conversion import axis_lengths, bits_of, integer, narrow
from outplay.compiler.model.llvm import F32, F64, I64, IR
from outplay.compiler.model.types import SIGNED, Array, Axis, Float, Int, Owners, Value, limits_of
from outplay.compiler.model.values import UNKNOWN, known, lift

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


def checked_index(code: Code, index: Value, length: Value) -> IR:
    """The offset that an index means. A negative one counts from the end."""
    builder = code.builder
    index = narrow(code, index, SIGNED, OUT_OF_RANGE)
    offset = bits_of(code, index)
    needs_check = not index.type.within((-length.type.low, length.type.low - 1))
    if needs_check and index.type.low < 0 < index.type.high:
        return _seldom_negative(code, offset, length.ir)
    if index.type.low < 0:
        is_negative = builder.icmp_signed("<", offset, I64(0))
        offset = builder.select(is_negative, builder.add(offset, length.ir), offset)
    if needs_check:
        code.check(builder.icmp_unsigned("<", offset, length.ir), OUT_OF_RANGE)
    return offset


def _seldom_negative(code: Code, index: IR, length: IR) -> IR:
    """Most indexes that could be negative never are, so the usual case takes one comparison."""
    builder, offset = code.builder, code.local(I64)
    code.write(index, offset)
    with builder.if_then(builder.icmp_unsigned(">=", index, length), likely=False):
        wrapped = builder.add(index, length)
        code.check(builder.icmp_unsigned("<", wrapped, length), OUT_OF_RANGE)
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
    described = array.type.axes[axis]
    if described.is_fixed:
        return lift(described.length)
    return Value(Int(0, described.length), (axis_lengths(array)[axis],))


def dimensions(array: Value) -> list[tuple[Value, int]]:
    """The length and the stride of each axis."""
    return [(axis_length(array, at), axis.stride) for at, axis in enumerate(array.type.axes)]


def view(kind: type, address: IR, shape: list[tuple[Value, int]], owners: Owners) -> Value:
    axes = tuple(Axis(n.type.high, stride, n.type.low == n.type.high) for n, stride in shape)
    varying = [n.ir for n, _ in shape if n.type.low != n.type.high]
    return Value(Array(kind, axes, owners), (address, *varying))


def reshaped(array: Value, address: IR, shape: list[tuple[Value, int]]) -> Value:
    return view(array.type.kind, address, shape, array.type.owners)


def narrowed(code: Code, array: Value, axis: int, offset: IR) -> Value:
    """The view at this offset along an axis. It may have no axis left."""
    shape = dimensions(array)
    step = code.builder.mul(offset, I64(shape.pop(axis)[1]), flags=["nsw"])
    return reshaped(array, code.at(array.ir, step), shape)


def pick(code: Code, array: Value, axis: int, offset: IR) -> Value:
    return scalar_or_view(code, narrowed(code, array, axis, offset))


def sliced(code: Code, array: Value, axis: int, cut: Slice) -> Value:
    shape = dimensions(array)
    length, stride = shape[axis]
    start, count = resolve_slice(code, cut, length)
    shape[axis] = count, stride * cut.step
    return reshaped(array, code.at(array.ir, code.builder.mul(start, I64(stride))), shape)


def scalar_or_view(code: Code, array: Value) -> Value:
    if array.type.axes:
        return array
    kind = array.type.kind
    if kind is np.float32:
        return Value(Float(frozenset({kind})), (code.builder.fpext(code.read(F32, array.ir), F64),))
    if kind is np.float64:
        return Value(Float(frozenset({kind})), (code.read(F64, array.ir),))
    word = code.read(ir.IntType(8 * np.dtype(kind).itemsize), array.ir)
    return integer(code, word, Int(*limits_of(kind), frozenset({kind})))


def write_scalar(code: Code, target: Value, number: Value) -> None:
    """Store a number, which has the array's own type, through a view with no axis."""
    kind = target.type.kind
    if isinstance(number.type, Int):
        code.write(bits_of(code, number, 8 * np.dtype(kind).itemsize), target.ir)
    else:
        word = code.builder.fptrunc(number.ir, F32) if kind is np.float32 else number.ir
        code.write(word, target.ir)
