"""Spreads, medians, weighted means and norms, by the steps that round as NumPy's do."""

from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.computing.reductions import prepared, size_along
from outplay.compiler.operations import comparison, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import as_array
from outplay.compiler.operations.numbers.arithmetic import SUBTRACT, calculate
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import NONE, Value
from outplay.compiler.types.values import lift, make_tuple
from outplay.compiler.unsupported import Unsupported


def _spread(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.subtract(np.max(a, axis, keepdims=keepdims), np.min(a, axis, keepdims=keepdims))


def _greatest_number(a: Any) -> Any:
    return np.asarray(a)[~np.isnan(a)].max()


def _least_number(a: Any) -> Any:
    return np.asarray(a)[~np.isnan(a)].min()


implements(np.ptp)(standing_in(_spread))
implements(np.nanmax)(lambda code, array, /: standing_in(_greatest_number)(code, array))
implements(np.nanmin)(lambda code, array, /: standing_in(_least_number)(code, array))


def _require_double(array: Value, name: str) -> None:
    if array.type.kind is np.float32:
        raise Unsupported(f"{name} in float32", "use .astype(float) first")


def _variance(array: Any, axis: Any, freedom: int, keepdims: bool, takes_root: bool) -> Any:
    gaps = array - array.mean(axis, keepdims=True)
    variance = (gaps * gaps).sum(axis, keepdims=keepdims) / freedom
    return np.sqrt(variance) if takes_root else variance


def _scatter(
    takes_root: bool,
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    *,
    ddof: Value | None = None,
    keepdims: Value | None = None,
) -> Value:
    array, axes = prepared(code, array, axis)
    _require_double(array, "a variance")
    count = size_along(code, array, axes)
    lost = memory.as_length(code, ddof or lift(0))
    memory.require(code, count, ">", lost, "the variance of too few items")
    freedom = calculate(code, SUBTRACT, count, lost)
    settings = axis or NONE, freedom, keepdims or lift(False), lift(takes_root)
    return standing_in(_variance)(code, array, *settings)


function_and_method(np.var)(partial(_scatter, False))
function_and_method(np.std)(partial(_scatter, True))


def _middle(line: Any) -> Any:
    return np.sort(line)[(len(line) - 1) // 2 : len(line) // 2 + 1].mean()


@implements(np.median)
def _median(code: Code, array: Value, /) -> Value:
    line = memory.flattened(code, as_array(code, array))
    memory.require(code, views.axis_length(line, 0), ">", lift(0), "the median of no items")
    return standing_in(_middle)(code, line)


def _mean(array: Any) -> Any:
    return array.mean()


def _weighted_mean(array: Any, weights: Any) -> Any:
    return (array.astype(float) * weights).sum() / weights.sum(dtype=float)


def _has_weight(weights: Any) -> bool:
    return bool(weights.sum(dtype=float))


@implements(np.average)
def _average(code: Code, array: Value, /, *, weights: Value | None = None) -> Value:
    array = as_array(code, array)
    memory.require(code, memory.size_of(code, array), ">", lift(0), "the mean of no items")
    if weights is None or not arguments.is_given(weights):
        return standing_in(_mean)(code, array)
    weights = as_array(code, weights)
    for each in (array, weights):
        _require_double(each, "a weighted mean")
    shapes = (make_tuple(views.shape_of(each)) for each in (array, weights))
    are_alike = comparison.compare(code, "==", *shapes)
    for holds in (are_alike, standing_in(_has_weight)(code, weights)):
        memory.require(code, holds, "==", lift(True), "weights of another shape, or of no sum")
    return standing_in(_weighted_mean)(code, array, weights)


def _length(array: Any, order: Any, axis: Any) -> Any:
    if order == 1:
        return np.abs(array).sum(axis)
    if order == np.inf:
        return np.abs(array).max(axis)
    if axis is None:
        return np.sqrt(np.dot(array.flatten(), array.flatten()))
    return np.sqrt((array * array).sum(axis))


@implements(np.linalg.norm)
def _norm(code: Code, x: Value, ord: Value | None = None, axis: Value | None = None) -> Value:
    array, axes = prepared(code, x, axis)
    _require_double(array, "a norm")
    order = arguments.constant(ord, "an `ord`")
    is_plain = order is None and not arguments.is_given(axis)
    if not is_plain and (len(axes) > 1 or order not in (None, 1, 2, np.inf)):
        raise Unsupported("this norm", "take it along one axis, with an `ord` of 1, 2 or np.inf")
    if array.type.kind is not np.float64:
        array = memory.copy(code, array, np.float64, keeps_order=True)
    return standing_in(_length)(code, array, ord or NONE, axis or NONE)
