"""Where things are in an array: indexes of true elements, and indexes in other forms."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.words import integer, narrow
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.operations import arrays, comparison, looping, sequences, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import sums
from outplay.compiler.operations.arrays.building import (
    any_array,
    any_operand,
    as_array,
    as_operand,
)
from outplay.compiler.operations.arrays.traversal import require_fit, unravel, weighted, where_true
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import INTEGER_KINDS, Int, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import is_number, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported


def _indexes_of_true(code: Code, array: Value) -> Value:
    array = as_array(code, array, any_kind=True)
    ndim = len(array.type.axes)
    rows = where_true(code, array, ndim, lambda index: [offset.ir for offset in index])
    return memory.loosened(rows) if ndim > 1 else rows


implements(np.argwhere)(lambda code, array, /: _indexes_of_true(code, array))


@function_and_method(np.nonzero)
def _nonzero(code: Code, array: Value, /) -> Value:
    rows = _indexes_of_true(code, array)
    return make_tuple(
        views.narrowed(code, rows, 1, I64(at)) for at in range(rows.type.axes[1].length)
    )


@implements(np.flatnonzero)
def _flatnonzero(code: Code, array: Value, /) -> Value:
    array = as_array(code, array, any_kind=True)
    steps = _steps(code, views.shape_of(array))
    return views.permuted(where_true(code, array, 1, lambda at: [weighted(code, at, steps)]), [0])


def _steps(code: Code, shape: Sequence[Value]) -> list[Value]:
    return [step for _, step in memory.in_c_order(code, shape, lift(1))]


@implements(np.where)
def _where(code: Code, condition: Value, /, *choices: Value) -> Value:
    if not choices:
        return _nonzero(code, condition)
    operands = [any_operand(code, each) for each in (condition, *choices)]
    if len(choices) != 2 or not any(map(arrays.is_array, operands)):
        raise Unsupported("np.where() with these arguments", "for numbers, use `x if test else y`")
    _, *given = (arrays.element_kinds(code, each) for each in operands)
    kinds = arithmetic.result_kinds(_chosen, *given)
    require_fit(code, operands[1:], kinds)

    def pick(test: Value, *numbers: Value) -> Value:
        yes, no = (memory.cast(code, number, dtypes.either(kinds)) for number in numbers)
        return arithmetic.select(code, comparison.truth(code, test), yes, no)

    return arrays.elementwise(code, operands, kinds, pick)


def _chosen(yes: Any, no: Any) -> Any:
    return np.where([True], yes, no)[0]


@implements(np.isin)
def _isin(code: Code, array: Value, members: Value, /, *, invert: Value | None = None) -> Value:
    array, members = as_array(code, array), arguments.at_least_1d(code, members, any_kind=True)
    kinds = {array.type.kind, members.type.kind}
    if kinds <= INTEGER_KINDS and np.result_type(*kinds).kind == "f":
        raise Unsupported("np.isin() on uint64 and signed integers", "give both one dtype")

    def test(number: Value) -> Value:
        def note(found: Value, member: Value) -> Value:
            return arithmetic.calculate(
                code, arithmetic.OR, found, arithmetic.compare(code, "==", number, member)
            )

        found = sums.fold(code, [members], lift(np.False_), note)
        return arithmetic.invert(code, found) if arguments.flag(invert, "invert") else found

    return arrays.elementwise(code, [array], frozenset({np.bool_}), test)


@implements(np.array_equal)
def _array_equal(code: Code, a: Value, b: Value, /) -> Value:
    if (known(a) is None and arrays.is_array(b)) or (known(b) is None and arrays.is_array(a)):
        return lift(False)
    a, b = (any_array(code, each, any_kind=True) for each in (a, b))
    are_alike = comparison.compare(
        code, "==", *(make_tuple(views.shape_of(each)) for each in (a, b))
    )

    def note(so_far: Value, x: Value, y: Value) -> Value:
        return arithmetic.calculate(
            code, arithmetic.AND, so_far, arithmetic.compare(code, "==", x, y)
        )

    both = functools.partial(arithmetic.calculate, code, arithmetic.AND)

    def are_equal() -> Value:
        if any(isinstance(each.type.kind, dtypes.Elements) for each in (a, b)):
            same = arrays.compare(code, "==", a, b)
            return comparison.truth(code, sums.fold(code, [same], lift(np.True_), both))
        return comparison.truth(code, sums.fold(code, [a, b], lift(np.True_), note))

    if known(are_alike) is False:
        return are_alike
    return choose(code, are_alike.ir, are_equal, lambda: lift(False))


@implements(np.ndindex)
def _ndindex(code: Code, first: Value, /, *others: Value) -> Value:
    if not others and not is_number(first) and sequences.kind_of(first) is not tuple:
        raise Unsupported(f"np.ndindex() on {first.type.noun}", "give it a tuple")
    shape = arguments.shape(code, make_tuple([first, *others]) if others else first)
    memory.product(code, shape)  # a check that the loop is not endless
    grid = views.reshaped(
        memory.variable(code, lift(np.False_)), code.heap, [(n, lift(0)) for n in shape]
    )

    def run(body: looping.Body) -> None:
        memory.for_each_index(code, [grid], lambda index, _: body(make_tuple(index)))

    return looping.generator("np.ndindex()", run)


@implements(np.ndenumerate)
def _ndenumerate(code: Code, array: Value, /) -> Value:
    array = any_array(code, array, any_kind=True)

    def run(body: looping.Body) -> None:
        def visit(index: list[Value], place: Value) -> None:
            body(make_tuple([make_tuple(index), views.scalar_or_view(code, place)]))

        memory.for_each_index(code, [array], visit)

    return looping.generator("np.ndenumerate()", run)


def _below(code: Code, index: Value, length: Value) -> Value:
    index = narrow(
        code, arguments.whole(code, index), (0, length.type.high - 1), views.OUT_OF_RANGE
    )
    memory.require(code, index, "<", length, views.OUT_OF_RANGE)
    return index


def _mapped(code: Code, operands: Sequence[Value], compute: Callable[..., Value]) -> Value:
    """An index, or an array of them if an operand is one."""
    if any(map(arrays.is_array, operands)):
        return memory.loosened(arrays.elementwise(code, operands, frozenset({np.intp}), compute))
    return memory.cast(code, compute(*operands), np.intp)


@implements(np.unravel_index)
def _unravel_index(code: Code, indices: Value, shape: Value) -> Value:
    lengths, indices = arguments.shape(code, shape), as_operand(code, indices)
    size = memory.product(code, lengths)

    def along(axis: int, index: Value) -> Value:
        return unravel(code, _below(code, index, size).ir, lengths)[axis]

    return make_tuple(
        [_mapped(code, [indices], functools.partial(along, at)) for at in range(len(lengths))]
    )


@implements(np.ravel_multi_index)
def _ravel_multi_index(code: Code, multi_index: Value, dims: Value) -> Value:
    lengths = arguments.shape(code, dims)
    operands = [
        as_operand(code, each) for each in sequences.unpack(code, multi_index, len(lengths))
    ]
    size = memory.product(code, lengths)
    memory.require(code, size, ">", lift(0), views.OUT_OF_RANGE)

    def ravel(*index: Value) -> Value:
        offsets = [_below(code, *pair) for pair in zip(index, lengths, strict=True)]
        return integer(
            code, weighted(code, offsets, _steps(code, lengths)), Int(0, size.type.high - 1)
        )

    return _mapped(code, operands, ravel)
