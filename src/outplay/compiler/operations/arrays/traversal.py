"""The elements of arrays: each in turn, and new arrays worked out one element at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import comparison, looping, sequences, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import Flat, is_array
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import INTEGER_KINDS, Int, Kinds, Value, limits_of
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import is_number
from outplay.compiler.unsupported import Unsupported


def elements(code: Code, array: Value) -> Value:
    """`array.flat`: every element, in C order."""
    array = in_memory(code, array)
    size = memory.size_of(code, array)

    def iterate(body: looping.Body) -> None:
        memory.for_each(code, [array], lambda place: body(views.scalar_or_view(code, place)))

    access = sequences.Items(
        lambda: size, lambda at: views.scalar_or_view(code, place_at(code, array, at))
    )
    return Value(Flat("an array's elements", iterate=iterate, items=access, array=array))


def place_at(code: Code, array: Value, at: IR) -> Value:
    """The element at an offset in C order that is known to be in range, as a view."""
    if memory.is_contiguous(array):
        step = code.builder.mul(at, memory.item_size(array.type.kind).ir)
        return views.reshaped(array, code.at(array.ir, step), [])
    for offset in unravel(code, at, views.shape_of(array)):
        array = views.narrowed(code, array, 0, offset.ir)
    return array


def unravel(code: Code, at: IR, shape: Sequence[Value]) -> list[Value]:
    """The offset along each axis, for an offset in C order that is known to be in range."""
    words: list[IR] = []
    for length in shape[:0:-1]:
        words.insert(0, code.builder.urem(at, length.ir))
        at = code.builder.udiv(at, length.ir)
    return [
        integer(code, word, Int(0, max(length.type.high - 1, 0)))
        for word, length in zip([at, *words], shape, strict=True)
    ]


def element_kinds(code: Code, operand: Value) -> Kinds:
    if is_array(operand):
        if isinstance(kind := in_memory(code, operand).type.kind, dtypes.Stored):
            raise dtypes.refusal(kind)
        return kind.kinds if isinstance(kind, dtypes.Mixed) else frozenset({kind})
    if not is_number(operand):
        raise Unsupported(f"mixing an array with {operand.type.noun}", "make both NumPy arrays")
    return operand.type.kinds  # type: ignore[no-any-return]


def require_fit(code: Code, operands: Sequence[Value], kinds: Kinds) -> None:
    """NumPy refuses a Python int that the result cannot hold, even if the array is empty."""
    for operand in operands:
        if isinstance(operand.type, Int) and int in operand.type.kinds:
            for kind in sorted(kinds & INTEGER_KINDS, key=str):
                narrow(code, operand, limits_of(kind), arithmetic.OUT_OF_DTYPE)


def elementwise(
    code: Code, operands: Sequence[Value], kinds: Kinds, compute: Callable[..., Value]
) -> Value:
    """A new array of `compute(*elements)`, with NumPy's broadcasting."""
    operands = [in_memory(code, operand) for operand in operands]
    sources = [operand for operand in operands if is_array(operand)]
    shape = memory.common_shape(sources)
    stretched = [memory.broadcast(code, source, shape) for source in sources]
    result = memory.new(code, dtypes.either(kinds), shape, like=sources)

    def visit(target: Value, *places: Value) -> None:
        read = (views.scalar_or_view(code, place) for place in places)
        numbers = [next(read) if is_array(operand) else operand for operand in operands]
        memory.write(code, target, compute(*numbers))

    memory.for_each(code, [result, *stretched], visit)
    return result


def where_true(
    code: Code, mask: Value, count: int, numbers: Callable[[list[Value]], Sequence[IR]]
) -> Value:
    """A row of `count` integers for each true element, which `numbers` makes from its index."""
    builder, size, found = code.builder, memory.size_of(code, mask), code.local(I64)
    rows = memory.new(code, np.intp, [size, Value(Int(count, count), (I64(count),))])
    code.write(I64(0), found)

    def visit(index: list[Value], place: Value) -> None:
        # Write it in any case: a branch on the board is hard to predict.
        at = code.read(I64, found)
        for column, word in enumerate(numbers(index)):
            code.write(word, views.narrowed(code, rows, 0, at).ir, 8 * column)
        holds = comparison.truth(code, views.scalar_or_view(code, place))
        code.write(builder.add(at, bits_of(code, holds)), found)

    memory.for_each_index(code, [mask], visit)
    length = integer(code, code.read(I64, found), Int(0, size.type.high))
    return views.stretch(code, rows, 0, I64(0), length)


def weighted(code: Code, index: Sequence[Value], strides: Sequence[Value]) -> IR:
    total = I64(0)
    for offset, stride in zip(index, strides, strict=True):
        total = code.builder.add(total, code.builder.mul(offset.ir, stride.ir))
    return total
