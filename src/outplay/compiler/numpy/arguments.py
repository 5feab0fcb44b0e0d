"""The arguments that many of NumPy's functions share: axes, shapes, dtypes and flags."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import narrow
from outplay.compiler.operations import sequences, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import as_array, is_array_like
from outplay.compiler.syntax import registry
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import (
    BOOLEAN_KINDS,
    FLOAT_KINDS,
    INTEGER_KINDS,
    SIGNED,
    Int,
    Value,
)
from outplay.compiler.types.values import UNKNOWN, is_number, known, make_tuple
from outplay.compiler.unsupported import Unsupported


def function_and_method(*functions: Any) -> Callable[[registry.F], registry.F]:
    """For `np.sum(a, ...)`, which is also `a.sum(...)`."""
    as_method = method(functions[0].__name__, np.ndarray)
    return lambda implementation: as_method(implements(*functions)(implementation))


def is_given(value: Value | None) -> bool:
    return value is not None and known(value) is not None


def constant(value: Value | None, what: str, default: Any = None) -> Any:
    if value is None:
        return default
    if known(value) is UNKNOWN:
        raise Unsupported(f"{what} that is not a constant", "make it a constant")
    return known(value)


def flag(value: Value | None, name: str, default: bool = False) -> bool:
    setting = constant(value, f"a `{name}`", default)
    if type(setting) is not bool:
        raise Unsupported(f"this `{name}`", "give True or False")
    return setting


def axis(value: Value | None, ndim: int, default: int = 0) -> int:
    return _one_axis(constant(value, "an axis", default), ndim)


def axes(value: Value | None, ndim: int, default: Any = None) -> list[int]:
    """One axis, a tuple of them, or None for all."""
    given = constant(value, "an axis", default)
    if given is None:
        return list(range(ndim))
    found = [_one_axis(each, ndim) for each in (given if type(given) is tuple else [given])]
    if len(set(found)) < len(found):
        raise Unsupported("an axis that is given twice", "give it once")
    return found


def _one_axis(given: Any, ndim: int) -> int:
    if type(given) is not int or not -ndim <= given < ndim:
        raise Unsupported("this axis", "give an axis of the array, as an integer")
    return given % ndim


def whole(code: Code, value: Value) -> Value:
    if isinstance(value.type, Int) and value.type.kinds & BOOLEAN_KINDS:
        raise Unsupported("a bool in place of an integer", "convert it with int()")
    return narrow(code, sequences.as_index(code, value), SIGNED, "a huge integer")


def members(code: Code, value: Value) -> list[Value]:
    """The items of a sequence whose length is fixed, or else a number alone."""
    if is_number(value):
        return [value]
    if not is_array_like(value):
        raise Unsupported(f"{value.type.noun} as a shape or an index", "use a tuple of integers")
    count = known(sequences.length_of(code, value))
    if count is UNKNOWN or not 0 < count <= _MOST_AXES:
        raise Unsupported("a shape or an index of this length", "write it as a tuple")
    return sequences.unpack(code, value, count)


_MOST_AXES = 16


def shape(code: Code, value: Value) -> list[Value]:
    return [memory.as_length(code, whole(code, each)) for each in members(code, value)]


def dtype(value: Value | None) -> type | None:
    given = constant(value, "a dtype")
    if given is None:
        return None
    try:
        found = np.dtype(given)
    except (TypeError, ValueError):
        found = np.dtype(object)
    if found.type not in INTEGER_KINDS | FLOAT_KINDS or not found.isnative:
        raise Unsupported("an array of this dtype", "use an integer, bool or float dtype")
    kind: type = found.type
    return kind


def any_dtype(code: Code, value: Value | None, width: int = 0) -> Any:
    """Strings and objects too. `width` is that of `str` itself, if it does not go by the items."""
    with suppress(TypeError, ValueError):
        found = np.dtype(given := constant(value, "a dtype"))
        found = np.dtype(f"U{width}") if found.kind == "U" and not found.itemsize else found
        if given is not None and dtypes.is_stored(found) and found.itemsize:
            return dtypes.kind_for(code.inference, found)
    return dtype(value)


def at_least_1d(code: Code, value: Value, any_kind: bool = False) -> Value:
    return as_array(code, make_tuple([value]) if is_number(value) else value, any_kind=any_kind)


def along(code: Code, array: Value, given: Value | None, default: int | None) -> tuple[Value, int]:
    """An array and one of its axes. For an axis of None, the array is flattened."""
    if constant(given, "an axis", default) is None:
        return memory.flattened(code, array), 0
    return array, axis(given, len(array.type.axes), default or 0)


def with_last(array: Value, last: Sequence[int]) -> Value:
    """The view in which these axes come last."""
    others = [each for each in range(len(array.type.axes)) if each not in last]
    return views.permuted(array, [*others, *last])


def for_each_line(
    code: Code, given: Sequence[Value], axis: int, body: Callable[..., object]
) -> None:
    """Run the body on the lines along an axis, of arrays that agree in their other axes."""
    memory.for_each(
        code, [with_last(each, [axis]) for each in given], body, len(given[0].type.axes) - 1
    )
