"""`reshape` and `ravel`, which give a view where NumPy does, and else a copy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.fields import storing
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import BOOL, NEVER, SIGNED, Int, Value
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.llvm import I1, I64, IR
from outplay.compiler.types.values import UNKNOWN, known, lift
from outplay.compiler.unsupported import Unsupported


def _loose_reshapes(code: Code, array: Value) -> Cell:
    return code.inference.cell(("a loose array is reshaped", array.type.kind))


def note_change(code: Code, array: Value, fits_all: bool = False) -> None:
    """Only a store could show whether NumPy's reshape of a loose array was a view or a copy."""
    if isinstance(array.type.kind, dtypes.Mixed) and not fits_all:
        raise dtypes.depends_on_path()
    if dtypes.holds_objects(array.type.kind):
        code.keep_heap()
    storing.note_change(code, array.type.owners)
    if array.type.is_loose and _loose_reshapes(code, array).type is not NEVER:
        raise Unsupported(
            "a change to an array that may not be in C order, when such an array is also reshaped",
            "use .flatten() for .ravel(), and .copy().reshape() for .reshape()",
        )


def ravel(code: Code, array: Value) -> Value:
    return reshape(code, array, [memory.size_of(code, array)], needs_no_gaps=True)


def reshape(
    code: Code, array: Value, lengths: Sequence[Value], needs_no_gaps: bool = False
) -> Value:
    """The lengths are known to hold all its elements."""
    if array.type.is_loose:
        _loose_reshapes(code, array).admit(BOOL)
    item = memory.item_size(array.type.kind)

    def spaced(source: Value, step: Value) -> Value:
        return views.reshaped(source, source.ir, memory.in_c_order(code, lengths, step))

    def copied() -> Value:
        result = spaced(memory.copy(code, array), item)
        return memory.loosened(result) if array.type.is_loose else result

    if memory.is_contiguous(array):
        return spaced(array, item)
    if (fixed := _ask_numpy(array, lengths, needs_no_gaps)) is not UNKNOWN:
        return copied() if fixed is None else views.reshaped(array, array.ir, fixed)
    if len(array.type.axes) == 1 and not needs_no_gaps:
        return spaced(array, views.dimensions(array)[0][1])
    step = item if needs_no_gaps else _least_step(code, array)
    is_even = _is_evenly_spaced(code, array, step)
    if len(lengths) > 1:
        code.check(is_even, "reshape() on part of an array, without .copy()")
        return spaced(array, step)
    return choose(code, is_even, lambda: spaced(array, step), copied)


def _ask_numpy(array: Value, lengths: Sequence[Value], needs_no_gaps: bool) -> Any:
    """The dimensions of the view, or None for a copy. UNKNOWN if that depends on the position."""
    shape, strides = ([*map(known, each)] for each in zip(*views.dimensions(array), strict=True))
    wanted = [*map(known, lengths)]
    if UNKNOWN in (*shape, *strides, *wanted) or 0 in shape:
        return UNKNOWN
    reach = sum(abs(stride) * (length - 1) for length, stride in zip(shape, strides, strict=True))
    room = np.zeros(2 * reach + 8, np.uint8)
    model: Any = np.ndarray(shape, array.type.kind, room, reach, strides)
    result = model.ravel() if needs_no_gaps else model.reshape(wanted)
    if not np.may_share_memory(result, room):
        return None
    return list(zip(lengths, map(lift, result.strides), strict=True))


def _least_step(code: Code, array: Value) -> Value:
    """The stride of the last axis that has more than one element."""
    step = memory.item_size(array.type.kind).ir
    for length, stride in views.dimensions(array):
        step = code.builder.select(
            code.builder.icmp_signed(">", length.ir, I64(1)), stride.ir, step
        )
    return Value(Int(*SIGNED), (step,))


def _is_evenly_spaced(code: Code, array: Value, step: Value) -> IR:
    builder, holds = code.builder, I1(1)
    even = memory.in_c_order(code, views.shape_of(array), step)
    for (length, stride), (_, wanted) in zip(views.dimensions(array), even, strict=True):
        is_single = builder.icmp_signed("==", length.ir, I64(1))
        fits = builder.icmp_signed("==", stride.ir, wanted.ir)
        holds = builder.and_(holds, builder.or_(is_single, fits))
    return builder.or_(holds, builder.icmp_signed("==", memory.size_of(code, array).ir, I64(0)))
