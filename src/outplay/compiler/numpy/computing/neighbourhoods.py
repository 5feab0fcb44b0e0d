"""SciPy's convolutions and connected regions, with which rules find lines and groups.

Each works on three axes. A sum must be of whole numbers, since SciPy's order of adding is its own.
"""

from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import as_array
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements_by_name, stop_unless
from outplay.compiler.types.catalog import NONE, Value
from outplay.compiler.types.values import is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_AXES = 3
_ZERO = lift(0)


def _whole(array: Any) -> Any:
    stop_unless(((array == np.floor(array)) & (np.abs(array) < 2**15)).all())
    return array.astype(np.int64)


def _correlated(cells: Any, kernel: Any, shape: Any, before: Any, outside: int) -> Any:
    """The kernel begins so many cells before the place of each result."""
    deep, high, wide = kernel.shape
    padded = np.full((shape[0] + deep, shape[1] + high, shape[2] + wide), outside, np.int64)
    (z, y, x), (depth, height, width) = before, cells.shape
    padded[z : z + depth, y : y + height, x : x + width] = cells
    result = np.zeros(shape, np.int64)
    for i, j, k in np.ndindex(deep, high, wide):
        if weight := kernel[i, j, k]:
            for z, y, x in np.ndindex(shape):
                result[z, y, x] += weight * padded[z + i, y + j, x + k]
    return result


def _signal(cells: Any, kernel: Any, mode: str, flips: bool, kind: Any) -> Any:
    (_, height, width), (_, high, wide) = cells.shape, kernel.shape
    stop_unless(cells.size and kernel.size)
    if mode == "valid":
        stop_unless(high <= height and wide <= width)
        shape, before = (1, height - high + 1, width - wide + 1), (0, 0, 0)
    elif mode == "same":
        shape, before = cells.shape, (0, (high - 1 + flips) // 2, (wide - 1 + flips) // 2)
    else:
        shape, before = (1, height + high - 1, width + wide - 1), (0, high - 1, wide - 1)
    weights = _whole((kernel[:, ::-1, ::-1] if flips else kernel).astype(float))
    return _exactly(_correlated(_whole(cells.astype(float)), weights, shape, before, 0)[0], kind)


def _exactly(sums: Any, kind: Any) -> Any:
    result = sums.astype(kind)
    stop_unless((result == sums).all() and (np.abs(sums) < 2**24).all())
    return result


def _centred(cells: Any, kernel: Any, outside: int) -> Any:
    deep, high, wide = kernel.shape
    stop_unless(deep & high & wide & 1)
    before = deep // 2, high // 2, wide // 2
    return _correlated(cells, kernel[::-1, ::-1, ::-1], cells.shape, before, outside)


def _convolved(cells: Any, kernel: Any, outside: float) -> Any:
    stop_unless(outside == int(outside) and abs(outside) < 2**15)
    sums = _centred(_whole(cells.astype(float)), _whole(kernel.astype(float)), int(outside))
    return _exactly(sums, cells.dtype)


def _dilated(cells: Any, structure: Any) -> Any:
    return _centred(cells != 0, (structure != 0).astype(np.int64), 0) > 0


def _labelled(cells: Any, structure: Any) -> tuple[Any, int]:
    """The regions are numbered in the order of their first cells."""
    labels, count = np.zeros(cells.shape, np.int32), 0
    stop_unless(cells.size and ((structure != 0) == (structure[::-1, ::-1, ::-1] != 0)).all())
    (depth, height, width), (deep, high, wide) = cells.shape, structure.shape
    steps = [
        (i - deep // 2, j - high // 2, k - wide // 2)
        for i, j, k in np.ndindex(deep, high, wide)
        if structure[i, j, k]
    ]
    for first in np.ndindex(cells.shape):
        if cells[first] and not labels[first]:
            labels[first] = count = count + 1
            pending = [first]
            while pending:
                z, y, x = pending.pop()
                for i, j, k in steps:
                    near = z + i, y + j, x + k
                    is_inside = 0 <= z + i < depth and 0 <= y + j < height and 0 <= x + k < width
                    if is_inside and cells[near] and not labels[near]:
                        labels[near] = count
                        pending.append(near)
    return labels, count


def _solid(code: Code, cells: Value, kernel: Value) -> tuple[int, Value, Value]:
    """Their own number of axes, and each with three. No kernel means the nearest neighbours."""
    axes = len((cells := as_array(code, cells)).type.axes)
    if known(kernel) is None:
        kernel = lift(np.abs(np.indices([3] * min(axes, _AXES)) - 1).sum(axis=0) <= 1)
    if len((kernel := as_array(code, kernel)).type.axes) != axes or axes > _AXES:
        raise Unsupported("SciPy on arrays with these axes", "give both the same axes, up to three")
    padding = [views.NEW_AXIS] * (_AXES - axes)
    cells, kernel = (
        views.reshaped(each, each.ir, padding + views.dimensions(each)) for each in (cells, kernel)
    )
    return axes, cells, kernel


def _with_axes(array: Value, axes: int) -> Value:
    return views.permuted(array, range(_AXES - axes, _AXES))


def _two_axes(flips: bool, code: Code, in1: Value, in2: Value, mode: Value | None = None) -> Value:
    axes, cells, kernel = _solid(code, in1, as_array(code, in2))
    kind, name = np.result_type(cells.type.kind, kernel.type.kind).type, mode or lift("full")
    if axes != 2 or kind is np.bool_ or known(name) not in ("full", "same", "valid"):
        raise Unsupported("this convolution", "give two matrices of numbers, and a constant mode")
    return standing_in(_signal)(code, cells, kernel, name, lift(flips), lift(kind))


implements_by_name("scipy.signal", "convolve2d")(partial(_two_axes, True))
implements_by_name("scipy.signal", "correlate2d")(partial(_two_axes, False))


@implements_by_name("scipy.ndimage", "convolve")
def _convolve(
    code: Code, cells: Value, /, weights: Value, *, mode: Value, cval: Value = _ZERO
) -> Value:
    axes, cells, kernel = _solid(code, cells, as_array(code, weights))
    if arguments.constant(mode, "a mode") != "constant" or not is_number(cval):
        raise Unsupported("this convolution", 'use mode="constant"')
    return _with_axes(standing_in(_convolved)(code, cells, kernel, cval), axes)


@implements_by_name("scipy.ndimage", "binary_dilation")
def _binary_dilation(code: Code, cells: Value, /, structure: Value = NONE) -> Value:
    axes, cells, kernel = _solid(code, cells, structure)
    return _with_axes(standing_in(_dilated)(code, cells, kernel), axes)


@implements_by_name("scipy.ndimage", "label")
def _label(code: Code, cells: Value, /, structure: Value = NONE) -> Value:
    axes, cells, kernel = _solid(code, cells, structure)
    for length in views.shape_of(_with_axes(kernel, axes)):
        memory.require(code, length, "==", lift(3), memory.OTHER_SHAPE)
    labels, count = items_of(standing_in(_labelled)(code, cells, kernel))
    return make_tuple([_with_axes(labels, axes), count])
