"""Functions that are short in terms of others, written in the NumPy that compiles."""

from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.operations import arrays
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import as_array, as_operand, dtype_of
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import INTEGER_KINDS, Value
from outplay.compiler.types.values import is_number, lift
from outplay.compiler.unsupported import Unsupported


def _upper(array: Any, k: int) -> Any:
    offsets = np.arange(array.shape[-1]) - np.arange(array.shape[-2])[:, None]
    return np.where(offsets >= k, array, np.zeros(1, array.dtype))


def _lower(array: Any, k: int) -> Any:
    offsets = np.arange(array.shape[-1]) - np.arange(array.shape[-2])[:, None]
    return np.where(offsets <= k, array, np.zeros(1, array.dtype))


def _triangle(stand_in: Any, code: Code, array: Value, /, k: Value | None = None) -> Value:
    array, k = as_array(code, array), k or lift(0)
    if len(array.type.axes) < 2 or not arrays.element_kinds(code, k) <= {int, np.intp}:
        raise Unsupported("this triangle", "give a matrix, and an int for `k`")
    return standing_in(stand_in)(code, array, arguments.whole(code, k))


implements(np.triu)(partial(_triangle, _upper))
implements(np.tril)(partial(_triangle, _lower))


def _is_sorted(line: Any, sought: Any) -> Any:
    has_nan = np.isnan(line).any() or np.isnan(np.array([sought])).any()
    return not has_nan and bool((line[:-1] <= line[1:]).all())


def _rank(line: Any, sought: Any, is_left: bool, is_one: bool) -> Any:
    column = sought if is_one else sought[..., None]
    return (line < column if is_left else line <= column).sum(axis=-1)


@function_and_method(np.searchsorted)
def _searchsorted(code: Code, line: Value, /, v: Value, side: Value | None = None) -> Value:
    line, v = as_array(code, line), as_operand(code, v)
    end = arguments.constant(side, "a side", "left")
    if len(line.type.axes) != 1 or end not in ("left", "right"):
        raise Unsupported("this call to searchsorted()", 'give one axis, and "left" or "right"')
    kind = np.result_type(line.type.kind, dtype_of(v)).type
    line = memory.copy(code, line, kind)
    v = memory.cast(code, v, kind) if is_number(v) else memory.copy(code, v, kind)
    # Otherwise the answer would depend on which items NumPy's search happens to look at.
    is_sorted = standing_in(_is_sorted)(code, line, v)
    memory.require(code, is_sorted, "==", lift(True), "searchsorted() on items out of order")
    return standing_in(_rank)(code, line, v, lift(end == "left"), lift(is_number(v)))


def _union(ar1: Any, ar2: Any) -> Any:
    return np.unique(np.append(ar1, ar2))


def _difference(ar1: Any, ar2: Any) -> Any:
    members = np.unique(ar1)
    return members[np.isin(members, ar2, invert=True)]


def _common(first: Any, second: Any) -> Any:
    members = np.unique(first)
    return members[np.isin(members, second)]


@implements(np.intersect1d)
def _intersect1d(code: Code, ar1: Value, ar2: Value) -> Value:
    first, second = as_array(code, ar1), as_array(code, ar2)
    common = np.result_type(first.type.kind, second.type.kind)
    if common.kind == "f":
        raise Unsupported("np.intersect1d() on floats", "use np.isin()")
    return standing_in(_common)(code, memory.copy(code, first, common.type), second)


implements(np.union1d)(standing_in(_union))
implements(np.setdiff1d)(standing_in(_difference))


def _are_close(a: Any, b: Any, rtol: float, atol: float) -> Any:
    return (np.abs(a - b) <= atol + rtol * np.abs(b)) & np.isfinite(b) | (a == b)


@implements(np.isclose)
def _isclose(
    code: Code, a: Value, b: Value, rtol: Value | None = None, atol: Value | None = None
) -> Value:
    operands = [as_operand(code, each) for each in (a, b, rtol or lift(1e-5), atol or lift(1e-8))]
    if any(np.float32 in arrays.element_kinds(code, each) for each in operands):
        raise Unsupported("np.isclose() in float32", "use .astype(float) first")
    return standing_in(_are_close)(code, *(_as_kind(code, each, np.float64) for each in operands))


@implements(np.allclose)
def _allclose(
    code: Code, a: Value, b: Value, rtol: Value | None = None, atol: Value | None = None
) -> Value:
    return standing_in(_all)(code, arguments.at_least_1d(code, _isclose(code, a, b, rtol, atol)))


def _all(truths: Any) -> bool:
    return bool(truths.all())


def _as_kind(code: Code, operand: Value, kind: type) -> Value:
    if is_number(operand):
        return memory.cast(code, operand, kind)
    return memory.copy(code, operand, kind, keeps_order=True)


def _grids(x: Any, y: Any, is_matrix: bool) -> Any:
    if is_matrix:
        return np.repeat(x[:, None], len(y), 1), np.tile(y, (len(x), 1))
    return np.tile(x, (len(y), 1)), np.repeat(y[:, None], len(x), 1)


@implements(np.meshgrid)
def _meshgrid(code: Code, x: Value, y: Value, /, *, indexing: Value | None = None) -> Value:
    style = arguments.constant(indexing, "an `indexing`", "xy")
    if style not in ("xy", "ij"):
        raise Unsupported("this `indexing`", 'give "xy" or "ij"')
    lines = (memory.flattened(code, as_array(code, each)) for each in (x, y))
    return standing_in(_grids)(code, *lines, lift(style == "ij"))


def _on_each_line(function: Any, lines: Any) -> Any:
    return np.array([function(line) for line in lines])


@implements(np.apply_along_axis)
def _apply_along_axis(code: Code, func1d: Value, axis: Value, arr: Value) -> Value:
    array = as_array(code, arr)
    if len(array.type.axes) == 2:
        lines = arguments.with_last(array, [arguments.axis(axis, 2)])
        results = standing_in(_on_each_line)(code, func1d, lines)
        if len(results.type.axes) == 1:
            return results
    raise Unsupported("this call to np.apply_along_axis()", "use a comprehension")


def _packed(bits: Any) -> Any:
    result = np.zeros((bits.size + 7) // 8, np.uint8)
    for at, bit in enumerate(bits.flat):
        if bit:
            result[at >> 3] |= 128 >> (at & 7)
    return result


def _unpacked(packed: Any) -> Any:
    result = np.zeros(8 * packed.size, np.uint8)
    for at, byte in enumerate(packed.flat):
        for place in range(8):
            result[8 * at + place] = byte >> (7 - place) & 1
    return result


def _on_bits(stand_in: Any, kinds: Any, code: Code, array: Value, /) -> Value:
    if (array := as_array(code, array)).type.kind not in kinds:
        code.fail("an array of the wrong dtype")
    return standing_in(stand_in)(code, array)


implements(np.packbits)(partial(_on_bits, _packed, INTEGER_KINDS))
implements(np.unpackbits)(partial(_on_bits, _unpacked, {np.uint8}))
