"""Arrays made by repeating, inserting into or splitting another, and grids of indexes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.operations import arrays, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import as_array, as_index_array
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers.arithmetic import ADD, MODULO, calculate
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import is_number, items_of, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_MOST_PARTS = 64
_STILL = lift(0)
"""The stride of an axis along which the same items come again."""


def _merged(
    code: Code, array: Value, groups: Sequence[Sequence[views.Dimension]], like: Sequence[Value]
) -> Value:
    """A copy of the view with these dimensions, in which each group becomes one axis."""
    view = views.reshaped(array, array.ir, [each for group in groups for each in group])
    lengths = [memory.product(code, [length for length, _ in group]) for group in groups]
    result = memory.new(code, array.type.kind, lengths, like)
    shape = memory.in_c_order(code, views.shape_of(view), memory.item_size(array.type.kind))
    memory.fill(code, views.reshaped(result, result.ir, shape), view)
    return result


@implements(np.tile)
def _tile(code: Code, array: Value, /, reps: Value) -> Value:
    array, counts = arguments.at_least_1d(code, array), arguments.shape(code, reps)
    own = views.dimensions(array)
    own = [views.NEW_AXIS] * (len(counts) - len(own)) + own
    counts = [lift(1)] * (len(own) - len(counts)) + counts
    groups = [[(count, _STILL), each] for count, each in zip(counts, own, strict=True)]
    return _merged(code, array, groups, [array])


def _repeat_each(array: Any, counts: Any, axis: int) -> Any:
    places = [place for place, count in enumerate(counts) for _ in range(count)]
    return np.take(array, np.array(places, np.intp), axis)


@function_and_method(np.repeat)
def _repeat(code: Code, array: Value, /, repeats: Value, axis: Value | None = None) -> Value:
    array, along = arguments.along(code, arguments.at_least_1d(code, array), axis, None)
    if is_number(repeats):
        groups = [[each] for each in views.dimensions(array)]
        groups[along].append((arguments.shape(code, repeats)[0], _STILL))
        return _merged(code, array, groups, [])
    counts = _indexes(code, repeats, "np.repeat", ndim=1)
    lengths = views.axis_length(counts, 0), views.axis_length(array, along)
    memory.require(code, lengths[0], "==", lengths[1], memory.OTHER_SHAPE)
    memory.for_each(code, [counts], lambda n: memory.as_length(code, views.scalar_or_view(code, n)))
    return standing_in(_repeat_each)(code, array, counts, lift(along))


def _indexes(code: Code, given: Value, name: str, ndim: int) -> Value:
    array = as_index_array(code, given)
    kind = np.dtype(array.type.kind)
    if kind.kind not in "iu" or not np.can_cast(kind, np.intp) or len(array.type.axes) != ndim:
        raise Unsupported(f"{name}() with {array.type.noun}", f"give it {ndim}-D signed integers")
    return array


@implements(np.insert)
def _insert(
    code: Code, array: Value, /, obj: Value, values: Value, axis: Value | None = None
) -> Value:
    array, along = arguments.along(code, as_array(code, array), axis, None)
    kind, shape = array.type.kind, views.shape_of(array)
    if not is_number(values):
        values = as_array(code, values, kind)
    is_line = not is_number(values) and len(values.type.axes) == 1 and len(shape) <= 2
    if not is_number(obj) or not (is_line or is_number(values)):
        raise Unsupported("this call to np.insert()", "insert a number or a line, at one index")
    place, length = arguments.whole(code, obj), shape[along]
    memory.require(code, place, "<=", length, views.OUT_OF_RANGE)
    memory.require(code, calculate(code, ADD, place, length), ">=", lift(0), views.OUT_OF_RANGE)
    head = views.sliced(code, array, along, views.Slice(None, place, 1))
    tail = views.sliced(code, array, along, views.Slice(place, None, 1))
    added = views.axis_length(values, 0) if is_line and len(shape) == 1 else lift(1)
    shape[along] = memory.as_length(code, calculate(code, ADD, length, added))
    result, start = memory.new(code, kind, shape, [array]), views.axis_length(head, along)
    gap = views.stretch(code, result, along, start.ir, added)
    if is_line:
        gap = views.permuted(gap, [along, 1 - along]) if len(shape) == 2 else gap
        values = memory.broadcast(code, values, views.shape_of(gap))
    memory.fill(code, gap, values)
    for part, first in ((head, I64(0)), (tail, code.builder.add(start.ir, added.ir))):
        target = views.stretch(code, result, along, first, views.axis_length(part, along))
        memory.fill(code, target, part)
    return result


def _bounds_of_part(length: int, count: int, part: int) -> tuple[int, int]:
    """The first parts take one each of what is left over."""
    size, extra = length // count, length % count
    return part * size + min(part, extra), (part + 1) * size + min(part + 1, extra)


def _split(
    is_even: bool,
    code: Code,
    array: Value,
    /,
    indices_or_sections: Value,
    axis: Value | None = None,
) -> Value:
    array = as_array(code, array)
    count = arguments.constant(indices_or_sections, "a number of parts")
    if type(count) is not int or not 0 < count <= _MOST_PARTS:
        raise Unsupported("a split at these places", "give a small number of parts, or use slices")
    along, parts = arguments.axis(axis, len(array.type.axes)), lists.new(code)
    length = views.axis_length(array, along)
    if is_even:
        rest = calculate(code, MODULO, length, lift(count))
        memory.require(code, rest, "==", lift(0), "a split into unequal parts")
    for part in range(count):
        start, stop = items_of(standing_in(_bounds_of_part)(code, length, lift(count), lift(part)))
        lists.push(code, parts, views.sliced(code, array, along, views.Slice(start, stop, 1)))
    return parts


implements(np.split)(partial(_split, True))
implements(np.array_split)(partial(_split, False))


@implements(np.hsplit)
def _hsplit(code: Code, array: Value, count: Value, /) -> Value:
    array = as_array(code, array)
    return _split(True, code, array, count, lift(min(len(array.type.axes) - 1, 1)))


@implements(np.vsplit)
def _vsplit(code: Code, array: Value, count: Value, /) -> Value:
    array = as_array(code, array)
    if len(array.type.axes) < 2:
        raise Unsupported("np.vsplit() on one axis", "use np.split()")
    return _split(True, code, array, count)


@implements(np.indices)
def _indices(code: Code, dimensions: Value, dtype: Value | None = None) -> Value:
    if is_number(dimensions):
        raise Unsupported("np.indices() on a number", "give it a shape")
    shape = arguments.shape(code, dimensions)
    result = memory.new(code, arguments.dtype(dtype) or np.intp, [lift(len(shape)), *shape])
    grids = [views.narrowed(code, result, 0, I64(at)) for at in range(len(shape))]

    def visit(index: list[Value], *places: Value) -> None:
        for place, offset in zip(places, index, strict=True):
            memory.write(code, place, offset)

    memory.for_each_index(code, grids, visit)
    return result


def _on_one_axis(line: Value, axis: int, ndim: int) -> Value:
    shape = [views.NEW_AXIS] * ndim
    (shape[axis],) = views.dimensions(line)
    return views.reshaped(line, line.ir, shape)


@implements(np.ix_)
def _ix(code: Code, first: Value, /, *others: Value) -> Value:
    lines = [_indexes(code, each, "np.ix_", ndim=1) for each in (first, *others)]
    return make_tuple(_on_one_axis(line, at, len(lines)) for at, line in enumerate(lines))


def _counting(length: int) -> Any:
    return np.arange(length)


@implements(np.take_along_axis)
def _take_along_axis(code: Code, array: Value, /, indices: Value, axis: Value) -> Value:
    if not arrays.is_array(array) or not arrays.is_array(indices):
        raise Unsupported("np.take_along_axis() on a list", "give it arrays")
    array, along = arguments.along(code, as_array(code, array), axis, None)
    shape = views.shape_of(array)
    indexes: list[arrays.Index] = [
        _indexes(code, indices, "np.take_along_axis", len(shape))
        if at == along
        else _on_one_axis(standing_in(_counting)(code, length), at, len(shape))
        for at, length in enumerate(shape)
    ]
    return arrays.get_item(code, array, indexes)
