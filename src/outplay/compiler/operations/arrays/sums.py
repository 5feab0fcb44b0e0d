"""Sums and products of matrices. A sum of floats must round as NumPy's does."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code, define_function, write_function
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.numbers import arithmetic, floats
from outplay.compiler.types.catalog import FLOAT_KINDS, Array, Axis, Float, Value
from outplay.compiler.types.llvm import F64, I64, IR, POINTER
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import Unsupported

# NumPy sums floats pairwise: blocks of up to this many, each in eight lanes.
_BLOCK, _LANES = 128, 8
_BUFFER = 8192
_IN_ANY_ORDER = "a sum of floats whose rounding depends on NumPy's order"


def fold(code: Code, arrays: list[Value], first: Value, step: Callable[..., Value]) -> Value:
    """`total = step(total, *elements)` in C order. The total keeps the NumPy type of `first`."""
    total = memory.variable(code, first)

    def visit(*places: Value) -> None:
        numbers = [views.scalar_or_view(code, place) for place in (total, *places)]
        memory.write(code, total, step(*numbers))

    memory.for_each(code, arrays, visit)
    return views.scalar_or_view(code, total)


def running_sum(code: Code, array: Value, kind: type, in_any_order: bool = False) -> Value:
    count = memory.size_of(code, array)

    def add(total: Value, number: Value) -> Value:
        number = memory.cast(code, number, kind)
        if in_any_order and kind in FLOAT_KINDS:
            _require_any_order(code, number.ir, count, kind)
        return arithmetic.calculate(code, arithmetic.ADD, total, number)

    return fold(code, [array], lift(kind(0)), add)


def _require_any_order(code: Code, term: IR, count: Value, kind: type) -> None:
    """Small whole numbers, halves and so on, as on a board, have the same sum in any order."""
    builder, (bits, fraction) = code.builder, (24, 2) if kind is np.float32 else (53, 10)
    size = builder.fmul(floats.intrinsic(code, "fabs", term), F64(2.0**fraction))
    is_whole = builder.fcmp_ordered("==", floats.intrinsic(code, "floor", size), size)
    most = builder.fmul(size, builder.sitofp(count.ir, F64))
    code.check(
        builder.and_(is_whole, builder.fcmp_ordered("<", most, F64(2.0**bits))), _IN_ANY_ORDER
    )


def pairwise_sum(code: Code, line: Value) -> Value:
    """NumPy's sum along one axis of floats."""
    kind, ((length, stride),) = line.type.kind, views.dimensions(line)
    memory.require(code, length, "<=", lift(_BUFFER), _IN_ANY_ORDER)
    if length.type.high < _LANES:
        return running_sum(code, line, kind)
    total = _call(code, _pairwise_function(code, kind), line.ir, length.ir, stride.ir)
    return Value(Float(frozenset({kind})), (code.builder.fadd(F64(0.0), total),))


def _call(code: Code, function: Any, *line: IR) -> IR:
    out = code.local(F64)
    code.builder.call(function, [code.table, code.state, code.heap, out, *line])
    return code.read(F64, out)


def _pairwise_function(code: Code, kind: type) -> Any:
    unit, name = code.unit, f"pairwise.{kind.__name__}"
    if name not in unit.module.globals:
        function = define_function(unit, name, [POINTER, POINTER, I64, I64])
        write_function(unit, function, name, functools.partial(_write_pairwise, kind))
    return unit.module.globals[name]


def _write_pairwise(kind: type, code: Code) -> None:
    builder, (out, start, count, stride) = code.builder, code.function.args[3:]
    line = Value(Array(kind, (Axis(_BUFFER, None, is_fixed=False),)), (start, count, stride))

    def add(a: IR, b: IR) -> IR:
        return (
            floats.to_single(code, builder.fadd(a, b)) if kind is np.float32 else builder.fadd(a, b)
        )

    def add_to(total: IR, at: IR) -> None:
        code.write(add(code.read(F64, total), views.pick(code, line, 0, at).ir), total)

    def add_to_lanes(at: IR) -> None:
        for offset, lane in enumerate(lanes):
            add_to(lane, builder.add(at, I64(offset)))

    with builder.if_else(builder.icmp_signed(">", count, I64(_BLOCK))) as (long, short):
        with long:
            half = builder.and_(builder.lshr(count, I64(1)), I64(-_LANES))
            rest = views.narrowed(code, line, 0, half).ir, builder.sub(count, half)
            halves = [_call(code, code.function, *each, stride) for each in ((start, half), rest)]
            code.write(add(*halves), out)
        with short:
            lanes, whole = (
                [code.local(F64) for _ in range(_LANES)],
                builder.and_(count, I64(-_LANES)),
            )
            for lane in lanes:
                code.write(F64(-0.0), lane)
            code.count(lambda at: builder.icmp_signed("<", at, whole), add_to_lanes, step=_LANES)
            totals = [code.read(F64, lane) for lane in lanes]
            while len(totals) > 1:
                totals = list(map(add, totals[::2], totals[1::2]))
            code.write(totals[0], out)
            code.count(
                lambda at: builder.icmp_signed("<", at, count),
                functools.partial(add_to, out),
                whole,
            )


def matrix_product(code: Code, a: Value, b: Value) -> Value:
    """`a @ b`, which is also `np.dot(a, b)` while `b` has at most two axes."""
    if len(b.type.axes) > 2:
        raise Unsupported("a product with a stack of matrices", "multiply each in a loop")
    kind = np.result_type(a.type.kind, b.type.kind).type
    (*rows, across), (down, *columns) = views.dimensions(a), views.dimensions(b)
    memory.require(code, across[0], "==", down[0], memory.OTHER_SHAPE)
    shape = [length for length, _ in (*rows, *columns)]
    left = views.reshaped(a, a.ir, [*rows, *[(n, lift(0)) for n, _ in columns], across])
    right = views.reshaped(b, b.ir, [*[(n, lift(0)) for n, _ in rows], *columns, down])

    def add(total: Value, x: Value, y: Value) -> Value:
        x, y = memory.cast(code, x, kind), memory.cast(code, y, kind)
        if kind in FLOAT_KINDS:
            # The library that NumPy calls may not round each product, so none may need it.
            for factor in (x.ir, y.ir):
                is_short = code.builder.fcmp_ordered("==", floats.to_single(code, factor), factor)
                code.check(is_short, _IN_ANY_ORDER)
            _require_any_order(code, code.builder.fmul(x.ir, y.ir), down[0], kind)
        term = arithmetic.calculate(code, arithmetic.MULTIPLY, x, y)
        return arithmetic.calculate(code, arithmetic.ADD, total, term)

    if not shape:
        return fold(code, [left, right], lift(kind(0)), add)
    result = memory.new(code, kind, shape, like=[a, b])

    def visit(target: Value, *lines: Value) -> None:
        memory.write(code, target, fold(code, list(lines), lift(kind(0)), add))

    memory.for_each(code, [result, left, right], visit)
    return result
