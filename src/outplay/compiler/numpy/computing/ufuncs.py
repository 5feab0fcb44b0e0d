"""The operators under NumPy's names, with `.reduce()`, `.accumulate()`, `.outer()` and `.at()`."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.computing.reductions import folded, prepared, truth_test
from outplay.compiler.operations import arrays, operators, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import indexing, reshaping
from outplay.compiler.operations.arrays.building import (
    as_array,
    as_operand,
    dtype_of,
)
from outplay.compiler.operations.arrays.traversal import require_fit
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, MODULO, MULTIPLY, SUBTRACT
from outplay.compiler.syntax import registry
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types.catalog import FLOAT_KINDS, NONE, Value
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported

_BINARY = {
    np.add: ADD,
    np.subtract: SUBTRACT,
    np.multiply: MULTIPLY,
    np.divide: arithmetic.DIVIDE,
    np.floor_divide: arithmetic.FLOOR_DIVIDE,
    np.remainder: MODULO,
    np.left_shift: arithmetic.SHIFT_LEFT,
    np.right_shift: arithmetic.SHIFT_RIGHT,
    np.bitwise_and: arithmetic.AND,
    np.bitwise_or: arithmetic.OR,
    np.bitwise_xor: arithmetic.XOR,
}
_UNARY = {np.negative: operator.neg, np.invert: operator.invert}
_SIGNS = {
    np.equal: "==",
    np.not_equal: "!=",
    np.less: "<",
    np.less_equal: "<=",
    np.greater: ">",
    np.greater_equal: ">=",
}
_LOGICAL = {
    np.logical_and: arithmetic.AND,
    np.logical_or: arithmetic.OR,
    np.logical_xor: arithmetic.XOR,
}
_PYTHON_KINDS = frozenset({bool, int, float})


def _operands(code: Code, *values: Value) -> list[Value]:
    """If all are Python's numbers, they become NumPy's, so that the operator is NumPy's too."""
    operands = [as_operand(code, value) for value in values]
    given = [arrays.element_kinds(code, each) for each in operands]
    if any(kinds.isdisjoint(_PYTHON_KINDS) for kinds in given):
        return operands
    return [memory.cast(code, each, dtype_of(each)) for each in operands]


def _binary(op: arithmetic.Operator, code: Code, a: Value, b: Value, /) -> Value:
    return operators.binary(code, op, *_operands(code, a, b))


def _unary(function: Any, code: Code, value: Value, /) -> Value:
    return operators.unary(code, function, *_operands(code, value))


def _compare(sign: str, code: Code, a: Value, b: Value, /) -> Value:
    return operators.compare(code, sign, *_operands(code, a, b))


def _on_truths(code: Code, values: Sequence[Value], combine: Callable[..., Value]) -> Value:
    operands = [as_operand(code, value) for value in values]
    require_fit(code, operands, frozenset({np.int64}))

    def compute(*numbers: Value) -> Value:
        return combine(*(memory.cast(code, number, np.bool_) for number in numbers))

    if any(map(arrays.is_array, operands)):
        return arrays.elementwise(code, operands, frozenset({np.bool_}), compute)
    return compute(*operands)


def _logical(op: arithmetic.Operator, code: Code, a: Value, b: Value, /) -> Value:
    return _on_truths(code, (a, b), functools.partial(arithmetic.calculate, code, op))


@implements(np.logical_not)
def _logical_not(code: Code, value: Value, /) -> Value:
    return _on_truths(code, [value], functools.partial(arithmetic.invert, code))


def _register(table: dict[Any, Any], implementation: registry.Implementation) -> None:
    for ufunc, meaning in table.items():
        implements(ufunc)(functools.partial(implementation, meaning))


_register(_BINARY, _binary)
_register(_UNARY, _unary)
_register(_SIGNS, _compare)
_register(_LOGICAL, _logical)


_REDUCTIONS = {
    np.add: np.sum,
    np.multiply: np.prod,
    np.minimum: np.min,
    np.maximum: np.max,
    np.logical_or: np.any,
    np.logical_and: np.all,
}


@method("reduce", np.ufunc)
def _reduce(
    code: Code,
    ufunc: Value,
    array: Value,
    /,
    axis: Value | None = None,
    *,
    keepdims: Value | None = None,
) -> Value:
    function, axis = known(ufunc), axis or lift(0)
    if function is np.logical_xor:
        return truth_test(False, arithmetic.XOR)(code, array, axis, keepdims=keepdims)
    if function in _REDUCTIONS and (same := registry.function_for(_REDUCTIONS[function])):
        return same(code, array, axis, keepdims=keepdims)
    array, axes = prepared(code, array, axis)
    if (
        function not in (np.bitwise_and, np.bitwise_or, np.bitwise_xor)
        or array.type.kind in FLOAT_KINDS
    ):
        raise Unsupported(f"np.{function.__name__}.reduce() on {array.type.noun}", "use a loop")
    identity = function.reduce(np.zeros(0, array.type.kind))
    return folded(code, array, axes, keepdims, identity, _BINARY[function])


_ACCUMULATORS = (*_REDUCTIONS, np.logical_xor, np.bitwise_and, np.bitwise_or, np.bitwise_xor)


def _running(function: Any, code: Code, array: Value, /, axis: Value | None = None) -> Value:
    array, along = arguments.along(code, as_array(code, array), axis, None)
    is_bitwise = function.__name__.startswith("bitwise")
    if function not in _ACCUMULATORS or (is_bitwise and array.type.kind in FLOAT_KINDS):
        raise Unsupported(f"np.{function.__name__}.accumulate() on {array.type.noun}", "use a loop")
    kind = function.accumulate(np.zeros(1, array.type.kind)).dtype.type
    result = memory.copy(code, array, kind, keeps_order=True)

    def combine(later: Value, earlier: Value) -> None:
        numbers = (views.scalar_or_view(code, each) for each in (earlier, later))
        memory.write(code, later, _implementation(function)(code, *numbers))

    all_but_first = views.sliced(code, result, along, views.Slice(lift(1), None, 1))
    memory.for_each(code, [all_but_first, result], combine)
    return result


def _implementation(function: Any) -> registry.Implementation:
    if function.nin != 2 or function.signature or not (found := registry.function_for(function)):
        raise Unsupported(f"this method of np.{function.__name__}", "use a loop")
    return found


function_and_method(np.cumsum)(functools.partial(_running, np.add))
function_and_method(np.cumprod)(functools.partial(_running, np.multiply))


@method("accumulate", np.ufunc)
def _accumulate(code: Code, ufunc: Value, array: Value, /, axis: Value | None = None) -> Value:
    along = arguments.axis(axis, len((array := as_array(code, array)).type.axes))
    return _running(known(ufunc), code, array, lift(along))


@method("outer", np.ufunc)
def _outer(code: Code, ufunc: Value, a: Value, b: Value, /) -> Value:
    a, b = as_array(code, a), as_array(code, b)
    shape = [*views.dimensions(a), *[views.NEW_AXIS] * len(b.type.axes)]
    return _implementation(known(ufunc))(code, views.reshaped(a, a.ir, shape), b)


@method("at", np.ufunc)
def _at(code: Code, ufunc: Value, array: Value, index: Value, amount: Value, /) -> Value:
    """Unlike `array[index] += amount`, this counts an index each time that it comes."""
    if known(ufunc) not in (np.add, np.subtract) or not arrays.is_array(array):
        raise Unsupported(f"this call to np.{known(ufunc).__name__}.at()", "use a loop")
    array, amount = as_array(code, array), as_operand(code, amount)
    chosen = indexing.selected(code, array, [index])
    if not chosen.offsets or (array.type.kind in FLOAT_KINDS and len(chosen.shape) > 1):
        raise Unsupported(f"np.{known(ufunc).__name__}.at() with this index", "use a loop")
    if arrays.is_array(amount):
        amount = memory.copy(code, amount)
    else:
        amount = memory.variable(code, memory.cast(code, amount, dtype_of(amount)))
    reshaping.note_change(code, array)

    def update(target: Value, source: Value) -> None:
        numbers = (views.scalar_or_view(code, each) for each in (target, source))
        memory.write(code, target, arithmetic.calculate(code, _BINARY[known(ufunc)], *numbers))

    amounts = memory.broadcast(code, amount, chosen.shape)
    chosen.pair_with(code, amounts, lambda *parts: memory.for_each(code, parts, update))
    return NONE
