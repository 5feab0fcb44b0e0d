"""New arrays: from items, from other arrays, and filled in."""

import functools
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.words import narrow
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.making.shapes import DIAGONAL, diagonal
from outplay.compiler.operations import arrays, comparison, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import casting, storing
from outplay.compiler.operations.arrays.building import (
    Flat,
    any_array,
    as_array,
    is_array_like,
    maybe_empty,
)
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD
from outplay.compiler.syntax import registry
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import (
    INTEGER_KINDS,
    NONE,
    Inline,
    List,
    Span,
    Tuple,
    Union,
    Value,
    limits_of,
)
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import lift, make_tuple
from outplay.compiler.unsupported import Unsupported


@implements(np.asarray)
def _asarray(code: Code, items: Value, /, dtype: Value | None = None) -> Value:
    if not arrays.is_array(items):
        return _array(code, items, dtype)
    kind, own = arguments.any_dtype(code, dtype), any_array(code, items).type.kind
    if isinstance(own, dtypes.Mixed) and kind in own.kinds:
        raise dtypes.depends_on_path()
    return items if kind in (None, own) else _array(code, items, dtype)


@implements(np.array)
def _array(
    code: Code, items: Value, /, dtype: Value | None = None, *, copy: Value | None = None
) -> Value:
    _require_copy(copy)
    if isinstance(items.type, Flat):
        # Some versions of NumPy give a view here, even when they are asked for a copy.
        raise Unsupported("an array made from `.flat`", "use .flatten()")
    kind = arguments.any_dtype(code, dtype)

    def own(array: Value) -> Value:
        is_new = not arrays.is_array(items) and not array.type.owners
        return array if is_new else memory.copy(code, array, kind, keeps_order=True)

    if kind is None and _has_numbers_and_none(items):
        return _objects_or_numbers(code, items)
    return cases(code, maybe_empty(code, items, kind), own)


def _has_numbers_and_none(items: Value) -> bool:
    """Whether the items decide between a numeric dtype and `object`."""
    forms = [] if arrays.is_array(items) else list(within(items.type))
    unions = (each for each in forms if isinstance(each, Union))
    leaves = [x for x in forms if not isinstance(x, Union | List | Span | Inline | Tuple)]
    is_plain = all(x == NONE.type or getattr(x, "kinds", None) == {int} for x in leaves)
    return is_plain and any(NONE.type in each.variants for each in unions)


def _objects_or_numbers(code: Code, items: Value) -> Value:
    objects = any_array(code, items, dtypes.kind_for(code.inference, dtypes.OBJECT))
    memory.require(code, memory.size_of(code, objects), ">", lift(0), "an empty array")
    is_none = functools.partial(comparison.is_same, code, NONE)
    has_none = comparison.any_of(code, arrays.elements(code, objects), is_none)
    return choose(code, has_none.ir, lambda: objects, lambda: any_array(code, items, np.int64))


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
method("copy", np.ndarray)(lambda code, array, /: memory.copy(code, any_array(code, array)))


@method("astype", np.ndarray)
def _astype(code: Code, array: Value, /, dtype: Value, *, copy: Value | None = None) -> Value:
    _require_copy(copy)
    return memory.copy(
        code,
        any_array(code, array),
        arguments.any_dtype(code, dtype) or np.float64,
        keeps_order=True,
    )


def _filled(code: Code, result: Value, filling: Value) -> Value:
    if is_array_like(filling):
        filling = memory.broadcast(code, as_array(code, filling), views.shape_of(result))
    memory.fill(code, result, filling)
    return result


@implements(np.full)
def _full(code: Code, shape: Value, fill_value: Value, dtype: Value | None = None) -> Value:
    given = fill_value if is_array_like(fill_value) else make_tuple([fill_value])
    kind = arguments.any_dtype(code, dtype, width=1) or any_array(code, given).type.kind
    return _filled(code, memory.new(code, kind, arguments.shape(code, shape)), fill_value)


@implements(np.full_like)
def _full_like(code: Code, model: Value, /, fill_value: Value, dtype: Value | None = None) -> Value:
    model = any_array(code, model)
    kind = arguments.any_dtype(code, dtype, width=1) or model.type.kind
    if isinstance(kind, dtypes.Mixed):
        fill_value = casting.fit_for_all(code, fill_value, kind)
    return _filled(code, memory.new(code, kind, views.shape_of(model), [model]), fill_value)


def _first_value(number: int | None, kind: Any) -> Value:
    """That of `zeros` or `ones`, or for None that of `empty`."""
    if dtypes.holds_objects(kind):
        return lift(number)
    return lift("" if isinstance(kind, dtypes.Stored) and not number else number or 0)


def _uniform(number: int | None, code: Code, shape: Value, dtype: Value | None = None) -> Value:
    kind = arguments.any_dtype(code, dtype, width=1) or np.float64
    result = memory.new(code, kind, arguments.shape(code, shape))
    return _filled(code, result, _first_value(number, kind))


def _uniform_like(
    number: int | None, code: Code, model: Value, /, dtype: Value | None = None
) -> Value:
    kind = arguments.any_dtype(code, dtype, width=1) or any_array(code, model).type.kind
    return _full_like(code, model, _first_value(number, kind), dtype)


implements(np.empty)(functools.partial(_uniform, None))
implements(np.zeros)(functools.partial(_uniform, 0))
implements(np.ones)(functools.partial(_uniform, 1))
implements(np.empty_like)(functools.partial(_uniform_like, None))
implements(np.zeros_like)(functools.partial(_uniform_like, 0))
implements(np.ones_like)(functools.partial(_uniform_like, 1))


@method("fill", np.ndarray)
def _fill(code: Code, array: Value, number: Value, /) -> Value:
    array = any_array(code, array)
    is_plain = not isinstance(array.type.kind, dtypes.Elements) or is_array_like(number)
    storing.assign(
        code,
        array,
        memory.cast(code, number, as_array(code, array).type.kind) if is_plain else number,
    )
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
    array = any_array(code, array)
    if len(array.type.axes) > 2:
        raise Unsupported("np.diag() on more than two axes", "use np.diagonal()")
    if len(array.type.axes) == 2:
        return views.read_only(diagonal(code, array, k), DIAGONAL)
    spare = arithmetic.absolute(code, arguments.whole(code, k or lift(0)))
    side = arithmetic.calculate(code, ADD, views.axis_length(array, 0), spare)
    result = _uniform(0, code, make_tuple([side, side]), lift(as_array(code, array).type.kind))
    line = diagonal(code, result, k)
    memory.for_each(code, [array, line], lambda source, target: memory.fill(code, target, source))
    return result
