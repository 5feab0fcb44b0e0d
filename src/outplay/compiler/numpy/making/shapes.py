"""An array's shape, and the views that show it in another."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import narrow
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.operations import arrays, sequences, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import reshaping
from outplay.compiler.operations.arrays.building import (
    any_array,
)
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, MODULO, SUBTRACT
from outplay.compiler.syntax.registry import attribute, implements, method
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import SIGNED, Int, Value
from outplay.compiler.types.values import UNKNOWN, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

DIAGONAL = "a read-only diagonal"


def _describes(name: str, describe: Callable[[Code, Value], Value]) -> None:
    def implementation(code: Code, array: Value, /) -> Value:
        return describe(code, any_array(code, array))

    attribute(name, np.ndarray)(implementation)
    if name in ("shape", "ndim", "size"):
        implements(getattr(np, name))(implementation)


def _dtype(code: Code, array: Value) -> Value:
    if isinstance(kind := array.type.kind, dtypes.Mixed):
        raise dtypes.depends_on_path()
    return lift(kind.real if isinstance(kind, dtypes.Stored) else np.dtype(kind))


_describes("shape", lambda code, array: make_tuple(views.shape_of(array)))
_describes("ndim", lambda code, array: lift(len(array.type.axes)))
_describes("size", memory.size_of)
_describes("dtype", _dtype)
_describes("flat", arrays.elements)


@attribute("T", np.ndarray)
@implements(np.transpose)
def _transpose(code: Code, array: Value, /, axes: Value | None = None) -> Value:
    array = any_array(code, array)
    ndim = len(array.type.axes)
    order = arguments.axes(axes, ndim)
    if len(order) != ndim:
        raise Unsupported("a transpose that leaves out an axis", "name each axis")
    return views.permuted(array, order if arguments.is_given(axes) else order[::-1])


@method("transpose", np.ndarray)
def _transpose_method(code: Code, array: Value, /, *axes: Value) -> Value:
    return _transpose(code, array, make_tuple(axes) if len(axes) > 1 else (*axes, None)[0])


def _swapped(array: Value, first: int, second: int) -> Value:
    order = list(range(len(array.type.axes)))
    order[first], order[second] = second, first
    return views.permuted(array, order)


@function_and_method(np.swapaxes)
def _swapaxes(code: Code, array: Value, first: Value, second: Value, /) -> Value:
    array = any_array(code, array)
    return _swapped(
        array, *(arguments.axis(each, len(array.type.axes)) for each in (first, second))
    )


def _flipped(code: Code, array: Value, *axes: int) -> Value:
    for axis in axes:
        array = views.sliced(code, array, axis, views.BACKWARDS)
    return array


@implements(np.flip)
def _flip(code: Code, array: Value, /, axis: Value | None = None) -> Value:
    array = any_array(code, array)
    return _flipped(code, array, *arguments.axes(axis, len(array.type.axes)))


implements(np.flipud)(lambda code, array, /: _flip(code, array, lift(0)))
implements(np.fliplr)(lambda code, array, /: _flip(code, array, lift(1)))


@implements(np.rot90)
def _rot90(code: Code, array: Value, /, k: Value | None = None, axes: Value | None = None) -> Value:
    array = any_array(code, array)
    plane = arguments.axes(axes, len(array.type.axes), default=(0, 1))
    if len(plane) != 2 or (axes and known(axes) is None):
        raise Unsupported("np.rot90() with these axes", "give two")
    first, second = plane
    turns = arithmetic.calculate(code, MODULO, arguments.whole(code, k or lift(1)), lift(4))
    turned = [
        _swapped(_flipped(code, array, second), first, second),
        _flipped(code, array, first, second),
        _swapped(_flipped(code, array, first), first, second),
    ]
    for count, view in enumerate(turned, 1):
        array = arithmetic.select(
            code, arithmetic.compare(code, "==", turns, lift(count)), view, array
        )
    return array


def diagonal(
    code: Code,
    array: Value,
    offset: Value | None,
    axis1: Value | None = None,
    axis2: Value | None = None,
) -> Value:
    shift, ndim = sequences.as_index(code, offset or lift(0)), len(array.type.axes)
    shift = narrow(code, shift, (1 - 2**31, 2**31 - 1), "an offset too large for NumPy")
    plane = make_tuple([axis1 or lift(0), axis2 or lift(1)])
    array = arguments.with_last(array, arguments.axes(plane, ndim))
    for axis, start in enumerate((arithmetic.negate(code, shift), shift), ndim - 2):
        is_positive = arithmetic.compare(code, ">", start, lift(0))
        cut = views.Slice(arithmetic.select(code, is_positive, start, lift(0)), None, 1)
        array = views.sliced(code, array, axis, cut)
    *others, (rows, down), (columns, across) = views.dimensions(array)
    length = arithmetic.select(code, arithmetic.compare(code, "<", rows, columns), rows, columns)
    if UNKNOWN in (known(down), known(across)):
        step = Value(Int(*SIGNED), (code.builder.add(down.ir, across.ir),))
    else:
        step = lift(known(down) + known(across))
    return views.reshaped(array, array.ir, [*others, (length, step)])


@function_and_method(np.diagonal)
def _diagonal(
    code: Code,
    array: Value,
    /,
    offset: Value | None = None,
    axis1: Value | None = None,
    axis2: Value | None = None,
) -> Value:
    return views.read_only(diagonal(code, any_array(code, array), offset, axis1, axis2), DIAGONAL)


method("flatten", np.ndarray)(lambda code, array, /: memory.flattened(code, any_array(code, array)))
function_and_method(np.ravel)(lambda code, array, /: reshaping.ravel(code, any_array(code, array)))


@implements(np.reshape)
def _reshape(code: Code, array: Value, shape: Value, /) -> Value:
    array, what = any_array(code, array), "a reshape to another size"
    given = [arguments.whole(code, each) for each in arguments.members(code, shape)]
    free = next((at for at, length in enumerate(given) if known(length) == -1), None)
    lengths = [memory.as_length(code, length) for at, length in enumerate(given) if at != free]
    size = memory.size_of(code, array)
    if free is not None:
        rest = arithmetic.calculate(
            code, arithmetic.FLOOR_DIVIDE, size, memory.product(code, lengths)
        )
        lengths.insert(free, rest)
    memory.require(code, memory.product(code, lengths), "==", size, what)
    return reshaping.reshape(code, array, lengths)


@method("reshape", np.ndarray)
def _reshape_method(code: Code, array: Value, first: Value, /, *others: Value) -> Value:
    return _reshape(code, array, make_tuple([first, *others]) if others else first)


@implements(np.expand_dims)
def expand_dims(code: Code, array: Value, /, axis: Value) -> Value:
    array = any_array(code, array)
    shape = views.dimensions(array)
    shape.insert(arguments.axis(axis, len(shape) + 1), views.NEW_AXIS)
    return views.reshaped(array, array.ir, shape)


@function_and_method(np.squeeze)
def _squeeze(code: Code, array: Value, /, axis: Value | None = None) -> Value:
    array = any_array(code, array)
    shape = views.dimensions(array)
    dropped = arguments.axes(axis, len(shape))
    if not arguments.is_given(axis):
        dropped = [at for at in dropped if known(shape[at][0]) == 1]
    if len(dropped) == len(shape):
        raise Unsupported("squeezing out every axis", "use .item()")
    for at, (length, _) in enumerate(shape):
        if at in dropped or not arguments.is_given(axis):
            sign = "==" if at in dropped else "!="
            memory.require(code, length, sign, lift(1), "a squeeze of an axis whose length varies")
    return views.reshaped(array, array.ir, [x for at, x in enumerate(shape) if at not in dropped])


@implements(np.moveaxis)
def _moveaxis(code: Code, array: Value, /, source: Value, destination: Value) -> Value:
    array = any_array(code, array)
    order = list(range(len(array.type.axes)))
    start, end = (arguments.axis(each, len(order)) for each in (source, destination))
    order.insert(end, order.pop(start))
    return views.permuted(array, order)


@implements(np.broadcast_to)
def _broadcast_to(code: Code, array: Value, /, shape: Value) -> Value:
    view = memory.broadcast(code, arguments.at_least_1d(code, array), arguments.shape(code, shape))
    return views.read_only(view, "a read-only broadcast")


@implements(sliding_window_view)
def sliding_windows(
    code: Code, array: Value, /, window_shape: Value, axis: Value | None = None
) -> Value:
    array, sizes = any_array(code, array), arguments.shape(code, window_shape)
    shape = views.dimensions(array)
    axes = arguments.axes(axis, len(shape))
    if len(axes) != len(sizes):
        raise Unsupported("a window of this shape", "give it one length for each axis")
    for at, size in zip(axes, sizes, strict=True):
        length, stride = shape[at]
        memory.require(code, size, "<=", length, "a window larger than its array")
        spare = arithmetic.calculate(code, SUBTRACT, length, size)
        shape[at] = memory.as_length(code, arithmetic.calculate(code, ADD, spare, lift(1))), stride
        shape.append((size, stride))
    return views.read_only(views.reshaped(array, array.ir, shape), "a read-only window")
