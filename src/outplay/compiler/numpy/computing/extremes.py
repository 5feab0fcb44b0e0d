"""The least and the greatest elements of an array, and where they are."""

import functools

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import integer
from outplay.compiler.numpy.arguments import function_and_method
from outplay.compiler.numpy.computing.reductions import of_any_dtype, prepared, reduce, size_along
from outplay.compiler.numpy.computing.scalars import ordered
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import sums
from outplay.compiler.operations.arrays.traversal import weighted
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax import registry
from outplay.compiler.types.catalog import Int, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import is_tuple, lift

_NO_ITEMS = "the least or greatest of no items"


def _first(code: Code, part: Value) -> Value:
    return ordered(code, views.scalar_or_view(code, views.permuted(part, [])))


def _extreme(sign: str) -> registry.Implementation:
    def implementation(
        code: Code,
        array: Value,
        /,
        axis: Value | None = None,
        *,
        keepdims: Value | None = None,
        initial: Value | None = None,
    ) -> Value:
        array, axes = prepared(code, array, axis)
        if initial is None:
            memory.require(code, size_along(code, array, axes), ">", lift(0), _NO_ITEMS)
        start = initial and ordered(code, memory.cast(code, initial, array.type.kind))

        def better(best: Value, number: Value) -> Value:
            return arithmetic.select(
                code, arithmetic.compare(code, sign, ordered(code, number), best), number, best
            )

        def each(part: Value) -> Value:
            return sums.fold(code, [part], start or _first(code, part), better)

        return reduce(code, array, axes, keepdims, array.type.kind, each)

    return implementation


function_and_method(np.min, np.amin)(of_any_dtype(np.min)(_extreme("<")))
function_and_method(np.max, np.amax)(of_any_dtype(np.max)(_extreme(">")))


def _place_of_extreme(
    sign: str,
    code: Code,
    array: Value,
    /,
    axis: Value | None = None,
    *,
    keepdims: Value | None = None,
) -> Value:
    array, axes = prepared(code, array, axis, any_kind=True)
    if axis and is_tuple(axis):
        code.fail("several axes for argmin() or argmax()")
    count = size_along(code, array, axes)
    memory.require(code, count, ">", lift(0), _NO_ITEMS)

    def each(part: Value) -> Value:
        best, place = memory.variable(code, _first(code, part)), code.local(I64)
        steps = [step for _, step in memory.in_c_order(code, views.shape_of(part), lift(1))]
        code.write(I64(0), place)

        def visit(index: list[Value], element: Value) -> None:
            number, held = (views.scalar_or_view(code, each) for each in (element, best))
            with code.builder.if_then(
                arithmetic.compare(code, sign, ordered(code, number), held).ir
            ):
                views.write_scalar(code, best, number)
                code.write(weighted(code, index, steps), place)

        memory.for_each_index(code, [part], visit)
        return integer(
            code, code.read(I64, place), Int(0, count.type.high - 1, frozenset({np.intp}))
        )

    return reduce(code, array, axes, keepdims, np.intp, each)


function_and_method(np.argmin)(functools.partial(_place_of_extreme, "<"))
function_and_method(np.argmax)(functools.partial(_place_of_extreme, ">"))
