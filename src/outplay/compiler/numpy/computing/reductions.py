"""Sums, tests and extremes, over a whole array or along some of its axes."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import integer
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.making.shapes import diagonal
from outplay.compiler.operations import comparison, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import reshaping, sums
from outplay.compiler.operations.arrays.building import (
    as_array,
    maybe_empty,
)
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, MULTIPLY
from outplay.compiler.syntax import registry
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import FLOAT_KINDS, INTEGER_KINDS, SIGNED, Int, Value, limits_of
from outplay.compiler.types.values import is_number, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

Reduction = Callable[[Value], Value]
"""Gives one number for the part of an array that lies along the chosen axes."""


def reduce(
    code: Code,
    array: Value,
    axes: Sequence[int],
    keepdims: Value | None,
    kind: type,
    each: Reduction,
) -> Value:
    keeps, lengths = arguments.flag(keepdims, "keepdims"), views.shape_of(array)
    kept = [at for at in range(len(lengths)) if at not in axes]
    if not axes:
        raise Unsupported("a reduction along no axis", "leave it out")
    if not kept and not keeps:
        return each(array)
    shape = [lift(1) if at in axes else length for at, length in enumerate(lengths)]
    result = memory.new(code, kind, shape, like=[array])
    targets = views.permuted(result, kept)
    parts = arguments.with_last(array, sorted(axes))
    memory.for_each(code, [targets, parts], lambda to, part: memory.write(code, to, each(part)))
    return result if keeps else targets


def size_along(code: Code, array: Value, axes: Sequence[int]) -> Value:
    return memory.size_of(code, views.permuted(array, axes))


def prepared(
    code: Code, array: Value, axis: Value | None, any_kind: bool = False
) -> tuple[Value, list[int]]:
    array = as_array(code, array, any_kind=any_kind)
    return array, arguments.axes(axis, len(array.type.axes))


def of_any_dtype(function: Any) -> Callable[[registry.F], registry.F]:
    """For a reduction whose value is the same whichever dtype a mixed array has."""

    def decorate(implementation: Any) -> Any:
        @functools.wraps(implementation)
        def general(code: Code, array: Value, /, *others: Value, **keywords: Value) -> Value:
            array = _as_line(array, others, keywords)
            return cases(code, maybe_empty(code, array), lambda x: apply(code, x, others, keywords))

        def apply(code: Code, array: Value, others: Any, keywords: Any) -> Value:
            if not isinstance(mixed := array.type.kind, dtypes.Mixed):
                return implementation(code, array, *others, **keywords)  # type: ignore[no-any-return]
            if len(others) > 1 or keywords.keys() - {"axis", "keepdims"}:
                raise dtypes.depends_on_path()
            widest = as_array(code, array, any_kind=True)
            if mixed.widest is np.float64:  # so that a sum of integers is exact
                memory.for_each(code, [widest], functools.partial(_require_modest, code))
            result = implementation(code, widest, *others, **keywords)
            kind = dtypes.either(type(function(np.ones(1, each))) for each in mixed.kinds)
            return (memory.cast if is_number(result) else memory.copy)(code, result, kind)

        return general

    return decorate


def _as_line(array: Value, *options: object) -> Value:
    return make_tuple([array]) if is_number(array) and not any(options) else array


def _require_modest(code: Code, place: Value) -> None:
    size = arithmetic.absolute(code, views.scalar_or_view(code, place))
    memory.require(code, size, "<", lift(2.0**32), "a huge number in an array of no certain dtype")


def _total_kind(array: Value, dtype: Value | None) -> type:
    kind: type = arguments.dtype(dtype) or np.zeros(1, array.type.kind).sum().dtype.type
    return kind


def _summer(code: Code, array: Value, axes: Sequence[int], kind: type) -> Reduction:
    """Floats are summed in NumPy's own order where that is certain, and else checked."""
    order = _order_of_sum(array, axes) if kind is array.type.kind in FLOAT_KINDS else None

    def total(part: Value) -> Value:
        if order == "pairwise":
            line = part if len(axes) == 1 else reshaping.ravel(code, part)
            return sums.pairwise_sum(code, line)
        found = sums.running_sum(code, part, kind, in_any_order=order is None)
        if kind is np.int64 and array.type.kind in INTEGER_KINDS:
            count = memory.size_of(code, part).type.high
            low, high = limits_of(array.type.kind)
            bounds = Int(count * low, count * high, found.type.kinds)
            return integer(code, found.ir, bounds) if bounds.within(SIGNED) else found
        return found

    return total


def _order_of_sum(array: Value, axes: Sequence[int]) -> str | None:
    """NumPy sums pairwise along its innermost loop, and else item by item."""
    described = array.type.axes
    if array.type.is_loose or any(axis.stride is None for axis in described):
        return None
    if memory.is_contiguous(array) and min(axes) + len(axes) == len(described):
        return "pairwise"
    if len(axes) > 1:
        return None
    stride = described[axes[0]].stride
    others = [each for at, each in enumerate(described) if at not in axes and each.length > 1]
    if all(0 < stride < abs(other.stride) for other in others) and stride > 0:
        return "pairwise"
    is_outer = any(0 < abs(other.stride) < abs(stride) and other.is_fixed for other in others)
    return "running" if is_outer else None


@function_and_method(np.sum)
@of_any_dtype(np.sum)
def _sum(
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    dtype: Value | None = None,
    *,
    keepdims: Value | None = None,
) -> Value:
    array, axes = prepared(code, array, axis)
    kind = _total_kind(array, dtype)
    return reduce(code, array, axes, keepdims, kind, _summer(code, array, axes, kind))


@function_and_method(np.trace)
def _trace(
    code: Code,
    array: Value,
    /,
    offset: Value | None = None,
    axis1: Value | None = None,
    axis2: Value | None = None,
) -> Value:
    return _sum(code, diagonal(code, as_array(code, array), offset, axis1, axis2), lift(-1))


@function_and_method(np.mean)
def _mean(
    code: Code, array: Value, /, axis: Value | None = None, *, keepdims: Value | None = None
) -> Value:
    array, axes = prepared(code, array, axis)
    kind = np.float32 if array.type.kind is np.float32 else np.float64
    total, count = _summer(code, array, axes, kind), size_along(code, array, axes)

    def mean(part: Value) -> Value:
        quotient = arithmetic.calculate(
            code, arithmetic.DIVIDE, memory.cast(code, total(part), np.float64), count
        )
        return memory.cast(code, quotient, kind)

    return reduce(code, array, axes, keepdims, kind, mean)


def folded(
    code: Code,
    array: Value,
    axes: Sequence[int],
    keepdims: Value | None,
    first: Any,
    op: arithmetic.Operator,
) -> Value:
    """`first` is a NumPy scalar, whose type each element is given."""
    kind = type(first)

    def each(part: Value) -> Value:
        return sums.fold(
            code,
            [part],
            lift(first),
            lambda a, b: arithmetic.calculate(code, op, a, memory.cast(code, b, kind)),
        )

    return reduce(code, array, axes, keepdims, kind, each)


@function_and_method(np.prod)
def _prod(
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    dtype: Value | None = None,
    *,
    keepdims: Value | None = None,
) -> Value:
    array, axes = prepared(code, array, axis)
    kind = _total_kind(array, dtype)
    is_in_order = memory.is_contiguous(array) and not array.type.is_loose
    if kind in FLOAT_KINDS and not is_in_order and len(axes) > 1:
        raise Unsupported("a product of floats that may not be in C order", "use .copy() first")
    return folded(code, array, axes, keepdims, kind(1), MULTIPLY)


def truth_test(first: bool, op: arithmetic.Operator) -> registry.Implementation:
    def implementation(
        code: Code, array: Value, /, axis: Value | None = None, *, keepdims: Value | None = None
    ) -> Value:
        array, axes = prepared(code, _as_line(array, axis, keepdims), axis, any_kind=True)
        return folded(code, array, axes, keepdims, np.bool_(first), op)

    return implementation


function_and_method(np.any)(truth_test(False, arithmetic.OR))
function_and_method(np.all)(truth_test(True, arithmetic.AND))


@implements(np.count_nonzero)
def _count_nonzero(
    code: Code, array: Value, /, axis: Value | None = None, *, keepdims: Value | None = None
) -> Value:
    array, axes = prepared(code, array, axis, any_kind=True)
    is_whole = not arguments.is_given(axis) and not arguments.flag(keepdims, "keepdims")
    # The count of a whole array is an int or a NumPy integer, by NumPy's version.
    kind = type(np.count_nonzero(np.zeros(1))) if is_whole else np.intp

    def tally(total: Value, number: Value) -> Value:
        return arithmetic.calculate(code, ADD, total, comparison.truth(code, number))

    def count(part: Value) -> Value:
        found = sums.fold(code, [part], lift(np.intp(0)), tally)
        return integer(
            code, found.ir, Int(0, memory.size_of(code, part).type.high, frozenset({kind}))
        )

    return reduce(code, array, axes, keepdims, np.intp, count)
