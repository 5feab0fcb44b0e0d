"""`np.pad`."""

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import (
    as_array,
    dtype_of,
)
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, MODULO, SUBTRACT
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import is_number, lift
from outplay.compiler.unsupported import Unsupported


@implements(np.pad)
def _pad(
    code: Code,
    array: Value,
    /,
    pad_width: Value,
    mode: Value | None = None,
    *,
    constant_values: Value | None = None,
) -> Value:
    array, style = as_array(code, array), arguments.constant(mode, "a mode", "constant")
    if style not in ("constant", "edge", "wrap") or (style != "constant" and constant_values):
        raise Unsupported("this mode of np.pad()", 'use "constant", "edge" or "wrap"')
    widths, lengths = _widths(code, pad_width, len(array.type.axes)), views.shape_of(array)
    shape = [
        memory.as_length(
            code, arithmetic.calculate(code, ADD, length, arithmetic.calculate(code, ADD, *pair))
        )
        for length, pair in zip(lengths, widths, strict=True)
    ]
    inside = result = memory.new(code, array.type.kind, shape, [array])
    if style == "constant":
        memory.fill(code, result, memory.cast(code, constant_values or lift(0), array.type.kind))
        for axis, (before, _) in enumerate(widths):
            inside = views.stretch(code, inside, axis, before.ir, lengths[axis])
        memory.fill(code, inside, array)
        return result
    memory.require(code, memory.size_of(code, array), ">", lift(0), "np.pad() on an empty array")

    def visit(index: list[Value], target: Value) -> None:
        source = array
        for at, (before, _), length in zip(index, widths, lengths, strict=True):
            inner = arithmetic.calculate(code, SUBTRACT, at, before)
            source = views.narrowed(code, source, 0, _brought_inside(code, style, inner, length))
        memory.fill(code, target, source)

    memory.for_each_index(code, [result], visit)
    return result


def _brought_inside(code: Code, mode: str, offset: Value, length: Value) -> IR:
    if mode == "wrap":
        return arithmetic.calculate(code, MODULO, offset, length).ir
    last = code.builder.sub(length.ir, I64(1))
    return code.call("llvm.smin.i64", I64, code.call("llvm.smax.i64", I64, offset.ir, I64(0)), last)


def _widths(code: Code, given: Value, ndim: int) -> list[tuple[Value, Value]]:
    """Before and after each axis. One number, or one pair, stands for all."""
    rows = arguments.members(code, given)
    table = [rows] if all(map(is_number, rows)) else [arguments.members(code, row) for row in rows]
    is_even = len(set(map(is_number, rows))) == len(set(map(len, table))) == 1
    if not is_even or len(table) not in (1, ndim) or len(table[0]) > 2:
        raise Unsupported("these widths to pad by", "give one, a pair, or a pair for each axis")
    if not all(
        is_number(each) and np.dtype(dtype_of(each)).kind == "i" for row in table for each in row
    ):
        raise Unsupported("these widths to pad by", "give signed integers")
    pairs = [(memory.as_length(code, row[0]), memory.as_length(code, row[-1])) for row in table]
    return pairs * (ndim // len(pairs))
