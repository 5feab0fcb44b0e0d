"""Sorting and counting the values in an array."""

from collections.abc import Callable

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import bits_of, integer
from outplay.compiler.numpy import arguments
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.computing.scalars import ordered
from outplay.compiler.operations import comparison, looping, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import reshaping, sums
from outplay.compiler.operations.arrays.building import (
    as_array,
)
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types.catalog import FLOAT_KINDS, NONE, Int, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_STABLE, _UNSTABLE = ("stable", "mergesort"), (None, "quicksort", "heapsort")
_TIES = 'equal items in an argsort() without kind="stable"'
_ZEROS = "a sort of 0.0 and -0.0 together"


def _is_stable(kind: Value | None, stable: Value | None) -> bool:
    name = arguments.constant(kind, "a kind of sort")
    if name not in _STABLE + _UNSTABLE or (name and stable):
        raise Unsupported("this kind of sort", 'give only kind="stable"')
    return name in _STABLE or arguments.flag(stable, "stable")


def _sort_line(code: Code, keys: Value, *companions: Value) -> None:
    """An insertion sort, in place. It is stable, and a board is small."""
    builder = code.builder

    def insert(start: IR) -> None:
        lines, gap = (keys, *companions), code.local(I64)
        held = [ordered(code, views.pick(code, line, 0, start)) for line in lines]
        code.write(start, gap)

        def goes_before(place: IR) -> IR:
            earlier = code.call("llvm.smax.i64", I64, builder.sub(place, I64(1)), I64(0))
            precedes = arithmetic.compare(code, "<", held[0], views.pick(code, keys, 0, earlier))
            return builder.and_(builder.icmp_signed(">", place, I64(0)), precedes.ir)

        def shift(place: IR) -> None:
            code.write(builder.sub(place, I64(1)), gap)
            for line in lines:
                memory.fill(
                    code,
                    *(views.narrowed(code, line, 0, at) for at in (place, code.read(I64, gap))),
                )

        code.check_stop()
        code.count(goes_before, shift, start, step=-1)
        for line, number in zip(lines, held, strict=True):
            views.write_scalar(code, views.narrowed(code, line, 0, code.read(I64, gap)), number)

    code.repeat(views.axis_length(keys, 0).ir, insert)


def _for_each_tie(code: Code, line: Value, body: Callable[[Value, Value], object]) -> None:
    def visit(later: Value, earlier: Value) -> None:
        pair = [views.scalar_or_view(code, each) for each in (later, earlier)]
        code.only_if(arithmetic.compare(code, "==", *pair).ir, lambda: body(*pair))

    memory.for_each(code, [views.sliced(code, line, 0, views.Slice(lift(1), None, 1)), line], visit)


def _sort_values(code: Code, array: Value, axis: int, is_stable: bool) -> None:
    def require_same_sign(a: Value, b: Value) -> None:
        code.check(
            code.builder.icmp_signed("==", *(code.builder.bitcast(x.ir, I64) for x in (a, b))),
            _ZEROS,
        )

    def sort(line: Value) -> None:
        _sort_line(code, line)
        if array.type.kind in FLOAT_KINDS and not is_stable:
            _for_each_tie(code, line, require_same_sign)

    arguments.for_each_line(code, [array], axis, sort)


@implements(np.sort)
def _sort(
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    kind: Value | None = None,
    *,
    stable: Value | None = None,
) -> Value:
    array, along = arguments.along(code, as_array(code, array), axis, -1)
    result = memory.copy(code, array, keeps_order=True)
    _sort_values(code, result, along, _is_stable(kind, stable))
    return result


@method("sort", np.ndarray)
def _sort_in_place(
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    kind: Value | None = None,
    *,
    stable: Value | None = None,
) -> Value:
    array = as_array(code, array)
    reshaping.note_change(code, array)
    _sort_values(
        code, array, arguments.axis(axis, len(array.type.axes), -1), _is_stable(kind, stable)
    )
    return NONE


@function_and_method(np.argsort)
def _argsort(
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    kind: Value | None = None,
    *,
    stable: Value | None = None,
) -> Value:
    """The order of equal items in NumPy's default sort depends on the processor."""
    array, along = arguments.along(code, as_array(code, array), axis, -1)
    result = memory.new(code, np.intp, views.shape_of(array), like=[array])

    def sort(keys: Value, places: Value) -> None:
        memory.for_each_index(code, [places], lambda index, to: memory.write(code, to, index[0]))
        _sort_line(code, keys, places)
        if not _is_stable(kind, stable):
            _for_each_tie(code, keys, lambda *_: code.fail(_TIES))

    arguments.for_each_line(code, [memory.copy(code, array), result], along, sort)
    return result


@implements(np.unique)
def _unique(code: Code, array: Value, /, *, return_counts: Value | None = None) -> Value:
    builder, values = code.builder, memory.flattened(code, as_array(code, array))
    _sort_values(code, values, 0, is_stable=False)
    length, found = views.axis_length(values, 0), code.local(I64)
    counts = memory.new(code, np.intp, [length])
    memory.fill(code, counts, lift(0))
    code.write(I64(0), found)

    def visit(place: Value) -> None:
        number, count = views.scalar_or_view(code, place), code.read(I64, found)
        last = code.call("llvm.smax.i64", I64, builder.sub(count, I64(1)), I64(0))
        differs = arithmetic.compare(code, "!=", number, views.pick(code, values, 0, last))
        last = builder.add(last, bits_of(code, differs))
        views.write_scalar(code, views.narrowed(code, values, 0, last), number)
        _add_to(code, counts, last, lift(1))
        code.write(builder.add(last, I64(1)), found)

    memory.for_each(code, [values], visit)
    length = integer(code, code.read(I64, found), Int(0, length.type.high))
    pair = [views.stretch(code, each, 0, I64(0), length) for each in (values, counts)]
    return make_tuple(pair) if arguments.flag(return_counts, "return_counts") else pair[0]


def _add_to(code: Code, totals: Value, at: IR, amount: Value) -> None:
    total = arithmetic.calculate(code, ADD, views.pick(code, totals, 0, at), amount)
    memory.write(code, views.narrowed(code, totals, 0, at), total)


@implements(np.bincount)
def _bincount(
    code: Code, array: Value, /, weights: Value | None = None, minlength: Value | None = None
) -> Value:
    array = as_array(code, array)
    if len(array.type.axes) != 1 or not np.can_cast(array.type.kind, np.intp):
        raise Unsupported(
            f"np.bincount() on {array.type.noun}", "give it one axis of signed integers"
        )
    least = memory.as_length(code, arguments.whole(code, minlength or lift(0)))

    def longer(length: Value, number: Value) -> Value:
        needed = code.builder.add(
            memory.as_length(code, arithmetic.to_int(code, number)).ir, I64(1)
        )
        return Value(length.type, (code.call("llvm.smax.i64", I64, length.ir, needed),))

    length = sums.fold(code, [array], memory.cast(code, least, np.intp), longer)
    if weights and arguments.is_given(weights):
        return _weighted_counts(code, array, as_array(code, weights), length)
    counts = memory.new(code, np.intp, [memory.as_length(code, length)])
    memory.fill(code, counts, lift(0))
    looping.iterate(
        code, array, lambda number: _add_to(code, counts, bits_of(code, number), lift(1))
    )
    return counts


def _weighted_counts(code: Code, bins: Value, weights: Value, length: Value) -> Value:
    shapes = (make_tuple(views.shape_of(each)) for each in (bins, weights))
    memory.require(
        code, comparison.compare(code, "==", *shapes), "==", lift(True), memory.OTHER_SHAPE
    )
    # With no items, NumPy gives integers.
    memory.require(code, views.axis_length(bins, 0), ">", lift(0), "no weights to count")
    totals = memory.new(code, np.float64, [memory.as_length(code, length)])
    memory.fill(code, totals, lift(0))

    def add(*places: Value) -> None:
        number, weight = (views.scalar_or_view(code, each) for each in places)
        _add_to(code, totals, bits_of(code, number), memory.cast(code, weight, np.float64))

    memory.for_each(code, [bins, weights], add)
    return totals
