"""New arrays: from items, from other arrays, and filled in."""

import functools

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import narrow
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.shapes import DIAGONAL, diagonal
from outplay.compiler.operations import (
    arithmetic,
    arrays,
    lists,
    views,
)
from outplay.compiler.operations import array_memory as memory
from outplay.compiler.operations.arithmetic import ADD
from outplay.compiler.operations.arrays import storing
from outplay.compiler.operations.arrays.building import (
    Flat,
    as_array,
    dtype_of,
    is_array_like,
)
from outplay.compiler.syntax import registry
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types.catalog import INTEGER_KINDS, NONE, Value, limits_of
from outplay.compiler.types.values import lift, make_tuple
from outplay.compiler.unsupported import Unsupported


@implements(np.asarray)
def _asarray(code: Code, items: Value, /, dtype: Value | None = None) -> Value:
    is_same = arrays.is_array(items) and arguments.dtype(dtype) in (
        None,
        as_array(code, items).type.kind,
    )
    return items if is_same else _array(code, items, dtype)


@implements(np.array)
def _array(
    code: Code, items: Value, /, dtype: Value | None = None, *, copy: Value | None = None
) -> Value:
    _require_copy(copy)
    if isinstance(items.type, Flat):
        # Some versions of NumPy give a view here, even when they are asked for a copy.
        raise Unsupported("an array made from `.flat`", "use .flatten()")
    kind = arguments.dtype(dtype)
    array = as_array(code, items, kind)
    is_new = not arrays.is_array(items) and not array.type.owners
    return array if is_new else memory.copy(code, array, kind, keeps_order=True)


def _require_copy(copy: Value | None) -> None:
    if not arguments.flag(copy, "copy", default=True):
        raise Unsupported("`copy=False`", "use np.asarray()")


@implements(np.fromiter)
def _fromiter(code: Code, items: Value, /, dtype: Value) -> Value:
    line = _array(code, lists.collect(code, items), lift(arguments.dtype(dtype) or float))
    if len(line.type.axes) != 1:
        raise Unsupported("np.fromiter() on sequences", "use np.array()")
    return line


implements(np.copy)(lambda code, items, /: _array(code, items))
method("copy", np.ndarray)(lambda code, array, /: memory.copy(code, as_array(code, array)))


@method("astype", np.ndarray)
def _astype(code: Code, array: Value, /, dtype: Value, *, copy: Value | None = None) -> Value:
    _require_copy(copy)
    return memory.copy(
        code, as_array(code, array), arguments.dtype(dtype) or np.float64, keeps_order=True
    )


def _filled(code: Code, result: Value, filling: Value) -> Value:
    if is_array_like(filling):
        filling = memory.broadcast(code, as_array(code, filling), views.shape_of(result))
    memory.fill(code, result, filling)
    return result


@implements(np.full)
def _full(code: Code, shape: Value, fill_value: Value, dtype: Value | None = None) -> Value:
    kind = arguments.dtype(dtype) or dtype_of(arguments.at_least_1d(code, fill_value))
    return _filled(code, memory.new(code, kind, arguments.shape(code, shape)), fill_value)


@implements(np.full_like)
def _full_like(code: Code, model: Value, /, fill_value: Value, dtype: Value | None = None) -> Value:
    model = as_array(code, model)
    kind = arguments.dtype(dtype) or model.type.kind
    return _filled(code, memory.new(code, kind, views.shape_of(model), [model]), fill_value)


def _uniform(number: int, code: Code, shape: Value, dtype: Value | None = None) -> Value:
    return _full(code, shape, lift(number), lift(arguments.dtype(dtype) or float))


def _uniform_like(number: int, code: Code, model: Value, /, dtype: Value | None = None) -> Value:
    return _full_like(code, model, lift(number), dtype)


implements(np.zeros, np.empty)(functools.partial(_uniform, 0))
implements(np.ones)(functools.partial(_uniform, 1))
implements(np.zeros_like, np.empty_like)(functools.partial(_uniform_like, 0))
implements(np.ones_like)(functools.partial(_uniform_like, 1))


@method("fill", np.ndarray)
def _fill(code: Code, array: Value, number: Value, /) -> Value:
    array = as_array(code, array)
    storing.assign(code, array, memory.cast(code, number, array.type.kind))
    return NONE


@implements(np.arange)
def _arange(code: Code, /, *bounds: Value, dtype: Value | None = None) -> Value:
    kind, make_range = arguments.dtype(dtype) or np.intp, registry.function_for(range)
    assert make_range
    given = {each for bound in bounds for each in arrays.element_kinds(code, bound)}
    if kind is np.bool_ or not given <= INTEGER_KINDS - {np.uint64, np.ulonglong}:
        raise Unsupported(
            "np.arange() on these numbers", "give it signed integers, and scale the result"
        )
    # NumPy works out the length in the bounds' own types, and by way of floats.
    most = min([2**31, *(limits_of(each)[1] // 2 for each in given)])
    least = 0 if any(limits_of(each)[0] == 0 for each in given) else -most
    numbers = [
        narrow(code, arguments.whole(code, each), (least, most), _HUGE_RANGE) for each in bounds
    ]
    if least == 0 and len(numbers) > 1:
        memory.require(code, numbers[0], "<=", numbers[1], _HUGE_RANGE)
    return as_array(code, registry.apply(code, make_range, "np.arange", numbers, {}), kind)


_HUGE_RANGE = "bounds of np.arange() too far apart for their type"


@implements(np.eye)
def _eye(
    code: Code, N: Value, M: Value | None = None, k: Value | None = None, dtype: Value | None = None
) -> Value:
    result = _uniform(0, code, make_tuple([N, M if M and arguments.is_given(M) else N]), dtype)
    memory.fill(code, diagonal(code, result, k), lift(1))
    return result


implements(np.identity)(lambda code, n, dtype=None: _eye(code, n, dtype=dtype))


@implements(np.fill_diagonal)
def _fill_diagonal(code: Code, array: Value, /, val: Value) -> Value:
    if not arrays.is_array(array) or len((array := as_array(code, array)).type.axes) != 2:
        raise Unsupported(f"np.fill_diagonal() on {array.type.noun}", "give it a matrix")
    return _fill(code, diagonal(code, array, None), val)


@implements(np.diag)
def _diag(code: Code, array: Value, /, k: Value | None = None) -> Value:
    array = as_array(code, array)
    if len(array.type.axes) > 2:
        raise Unsupported("np.diag() on more than two axes", "use np.diagonal()")
    if len(array.type.axes) == 2:
        return views.read_only(diagonal(code, array, k), DIAGONAL)
    spare = arithmetic.absolute(code, arguments.whole(code, k or lift(0)))
    side = arithmetic.calculate(code, ADD, views.axis_length(array, 0), spare)
    result = _uniform(0, code, make_tuple([side, side]), lift(array.type.kind))
    line = diagonal(code, result, k)
    memory.for_each(code, [array, line], lambda source, target: memory.fill(code, target, source))
    return result
