"""Arithmetic along an axis: products of matrices, convolutions, running sums, differences."""

import functools

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.making.joining import concatenate
from outplay.compiler.numpy.making.shapes import sliding_windows
from outplay.compiler.operations import arrays, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import (
    as_array,
)
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, MULTIPLY, SUBTRACT
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import NONE, Value
from outplay.compiler.types.values import lift, make_tuple
from outplay.compiler.unsupported import Unsupported


@function_and_method(np.dot, np.matmul)
def _dot(code: Code, a: Value, b: Value, /) -> Value:
    return arrays.calculate(code, arrays.MATRIX_MULTIPLY, a, b)


@implements(np.outer)
def _outer(code: Code, a: Value, b: Value, /) -> Value:
    column, row = (memory.flattened(code, as_array(code, each)) for each in (a, b))
    return arrays.calculate(code, MULTIPLY, arrays.get_item(code, column, [views.WHOLE, NONE]), row)


@implements(np.convolve)
def _convolve(code: Code, a: Value, v: Value, mode: Value | None = None) -> Value:
    line, kernel = as_array(code, a), as_array(code, v)
    style = arguments.constant(mode, "a mode", "full")
    if style not in ("full", "same", "valid") or {len(line.type.axes), len(kernel.type.axes)} != {
        1
    }:
        raise Unsupported("np.convolve() with these arguments", "give it arrays with one axis")
    length, width = views.axis_length(line, 0), views.axis_length(kernel, 0)
    memory.require(code, width, ">", lift(0), "np.convolve() on no items")
    memory.require(code, width, "<=", length, "np.convolve() with the shorter array first")
    if style != "valid":
        line = _between_zeros(code, line, width, style)
    return _dot(
        code, sliding_windows(code, line, width), views.sliced(code, kernel, 0, views.BACKWARDS)
    )


def _between_zeros(code: Code, line: Value, width: Value, mode: str) -> Value:
    calculate, length = functools.partial(arithmetic.calculate, code), views.axis_length(line, 0)
    spare = calculate(SUBTRACT, width, lift(1))
    before = spare if mode == "full" else calculate(arithmetic.FLOOR_DIVIDE, width, lift(2))
    zeros = calculate(MULTIPLY, spare, lift(2 if mode == "full" else 1))
    padded = memory.new(
        code, line.type.kind, [memory.as_length(code, calculate(ADD, length, zeros))]
    )
    memory.fill(code, padded, lift(0))
    memory.fill(code, views.stretch(code, padded, 0, before.ir, length), line)
    return padded


_MOST_DIFFERENCES = 8
_ALL_BUT_FIRST, _ALL_BUT_LAST = views.Slice(lift(1), None, 1), views.Slice(None, lift(-1), 1)


@implements(np.diff)
def _diff(
    code: Code,
    array: Value,
    /,
    n: Value | None = None,
    axis: Value | None = None,
    prepend: Value | None = None,
    append: Value | None = None,
) -> Value:
    array, times = as_array(code, array), arguments.constant(n, "an `n`", 1)
    along = arguments.axis(axis, len(array.type.axes), -1)
    if type(times) is not int or not 0 < times <= _MOST_DIFFERENCES:
        raise Unsupported("np.diff() with this `n`", "give a small positive integer")
    if prepend or append:
        pieces = [arguments.at_least_1d(code, each) for each in (prepend, array, append) if each]
        array = concatenate(code, make_tuple(pieces), lift(along))
    op = arithmetic.XOR if array.type.kind is np.bool_ else SUBTRACT
    for _ in range(times):
        later, earlier = (
            views.sliced(code, array, along, cut) for cut in (_ALL_BUT_FIRST, _ALL_BUT_LAST)
        )
        array = arrays.calculate(code, op, later, earlier)
    return array
