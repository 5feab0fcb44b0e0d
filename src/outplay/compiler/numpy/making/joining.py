"""New arrays from the pieces of others: joined, rolled, taken and deleted."""

import functools
from collections.abc import Callable

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import integer
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.making.shapes import expand_dims
from outplay.compiler.operations import arrays, comparison, looping, sequences, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import reshaping
from outplay.compiler.operations.arrays.building import (
    as_array,
    as_index_array,
    as_operand,
    is_array_like,
)
from outplay.compiler.operations.arrays.selection import Index
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import MODULO, SUBTRACT
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import NONE, Int, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import is_number, is_tuple, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

Prepare = Callable[[Value], Value]


def _join(code: Code, pieces: Value, prepare: Prepare, axis_of: Callable[[int], int]) -> Value:
    """Each piece is made an array by `prepare`. The axis may depend on their number of axes."""
    if sequences.kind_of(pieces) is None:
        raise Unsupported(f"joining the items of {pieces.type.noun}", "put them in a list")
    count = sequences.length_of(code, pieces)
    memory.require(code, count, ">", lift(0), "no arrays to join")
    if is_tuple(pieces):
        models = [prepare(piece) for piece in items_of(pieces)]
    else:
        models = [prepare(sequences.items(code, pieces).get(I64(0)))]

    def for_each_piece(body: looping.Body) -> None:
        if is_tuple(pieces):
            for model in models:
                body(model)
        else:
            looping.iterate(code, pieces, lambda piece: body(prepare(piece)))

    shape = views.shape_of(models[0])
    axis, end = axis_of(len(shape)), code.local(I64)
    if any(len(model.type.axes) != len(shape) for model in models):
        code.fail(memory.OTHER_SHAPE)

    def advance(piece: Value) -> None:
        code.write(code.builder.add(code.read(I64, end), views.axis_length(piece, axis).ir), end)

    code.write(I64(0), end)
    for_each_piece(advance)
    ranges, times = (
        [views.axis_length(model, axis).type for model in models],
        (lift(1) if is_tuple(pieces) else count).type,
    )
    total = Int(times.low * sum(n.low for n in ranges), times.high * sum(n.high for n in ranges))
    shape[axis] = memory.as_length(code, integer(code, code.read(I64, end), total))
    result = memory.new(
        code, np.result_type(*(each.type.kind for each in models)).type, shape, models
    )

    def put(piece: Value) -> None:
        target = views.stretch(
            code, result, axis, code.read(I64, end), views.axis_length(piece, axis)
        )
        for a, b in zip(views.shape_of(piece), views.shape_of(target), strict=True):
            memory.require(code, a, "==", b, memory.OTHER_SHAPE)
        memory.fill(code, target, piece)
        advance(piece)

    code.write(I64(0), end)
    for_each_piece(put)
    return result


@implements(np.concatenate)
def concatenate(code: Code, pieces: Value, /, axis: Value | None = None) -> Value:
    if axis and known(axis) is None:
        return _join(
            code,
            pieces,
            lambda each: memory.flattened(code, arguments.at_least_1d(code, each)),
            lambda _: 0,
        )
    return _join(
        code, pieces, functools.partial(as_array, code), functools.partial(arguments.axis, axis)
    )


@implements(np.stack)
def _stack(code: Code, pieces: Value, /, axis: Value | None = None) -> Value:
    return _join(
        code,
        pieces,
        lambda piece: expand_dims(code, piece, axis or lift(0)),
        functools.partial(arguments.axis, axis),
    )


@implements(np.hstack)
def _hstack(code: Code, pieces: Value, /) -> Value:
    return _join(
        code, pieces, functools.partial(arguments.at_least_1d, code), lambda ndim: min(ndim - 1, 1)
    )


def _stack_as_lines(axis: int, code: Code, pieces: Value, /) -> Value:
    def prepare(piece: Value) -> Value:
        array = arguments.at_least_1d(code, piece)
        return expand_dims(code, array, lift(axis)) if len(array.type.axes) == 1 else array

    return _join(code, pieces, prepare, lambda _: axis)


implements(np.vstack)(functools.partial(_stack_as_lines, 0))
implements(np.column_stack)(functools.partial(_stack_as_lines, 1))


@implements(np.append)
def _append(code: Code, array: Value, /, values: Value, axis: Value | None = None) -> Value:
    return concatenate(code, make_tuple([array, values]), axis or NONE)


def _on_axis(axis: int, index: Value) -> list[Index]:
    return [*[views.WHOLE] * axis, index]


@function_and_method(np.take)
def _take(code: Code, array: Value, /, indices: Value, axis: Value | None = None) -> Value:
    array, along = arguments.along(code, as_array(code, array), axis, None)
    indices = as_operand(code, indices)
    if not all(
        np.dtype(kind).kind in "iu" and np.can_cast(kind, np.intp)
        for kind in arrays.element_kinds(code, indices)
    ):
        raise Unsupported("np.take() with indexes of this dtype", "use signed integers")
    taken = arrays.get_item(code, array, _on_axis(along, indices))
    return taken if is_number(taken) else memory.copy(code, taken)


@implements(np.delete)
def _delete(code: Code, array: Value, /, obj: Value, axis: Value | None = None) -> Value:
    array, along = arguments.along(code, as_array(code, array), axis, None)
    stays = memory.new(code, np.bool_, [views.axis_length(array, along)])
    memory.fill(code, stays, lift(True))
    index = as_index_array(code, obj) if is_array_like(obj) else arguments.whole(code, obj)
    arrays.set_item(code, stays, [index], lift(False))
    rest = arrays.get_item(code, array, _on_axis(along, stays))
    return memory.loosened(rest) if len(rest.type.axes) > 1 else rest


@implements(np.roll)
def _roll(code: Code, array: Value, /, shift: Value, axis: Value | None = None) -> Value:
    array = as_array(code, array)
    shifts = [arguments.whole(code, each) for each in arguments.members(code, shift)]
    if not arguments.is_given(axis):
        line = functools.reduce(
            lambda a, by: _rolled(code, a, 0, by), shifts, memory.flattened(code, array)
        )
        return reshaping.reshape(code, line, views.shape_of(array))
    axes = arguments.axes(axis, len(array.type.axes))
    if len(shifts) == 1:
        shifts *= len(axes)
    if len(shifts) != len(axes) or not axes:
        raise Unsupported("np.roll() with these axes", "give one axis for each shift")
    for along, by in zip(axes, shifts, strict=True):
        array = _rolled(code, array, along, by)
    return array


def _rolled(code: Code, array: Value, axis: int, shift: Value) -> Value:
    length = views.axis_length(array, axis)
    period = arithmetic.select(code, comparison.truth(code, length), length, lift(1))
    moved = memory.as_length(code, arithmetic.calculate(code, MODULO, shift, period))
    rest = memory.as_length(code, arithmetic.calculate(code, SUBTRACT, length, moved))
    result = memory.new(code, array.type.kind, views.shape_of(array), [array])
    for to, origin, count in ((moved.ir, I64(0), rest), (I64(0), rest.ir, moved)):
        memory.fill(
            code,
            *(
                views.stretch(code, each, axis, at, count)
                for each, at in ((result, to), (array, origin))
            ),
        )
    return result
