"""What an index picks out of an array: a view, or the scattered places that arrays name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import traversal
from outplay.compiler.operations.arrays.building import as_index_array, is_array_like
from outplay.compiler.types.catalog import BOOLEAN_KINDS, INTEGER_KINDS, SIGNED, Int, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import UNKNOWN, is_number, known, lift
from outplay.compiler.unsupported import Unsupported

Index = Value | views.Slice


@dataclass(frozen=True)
class Selection:
    """A copy of `view` at each sum of the `offsets`, which are arrays of bytes of one shape."""

    view: Value
    offsets: Sequence[Value] = ()
    place: int = 0
    """Where the axes of the offsets go among those of the view."""
    masks: Sequence[Value] = ()

    @property
    def shape(self) -> list[Value]:
        own = views.shape_of(self.view)
        return own[: self.place] + views.shape_of(self.offsets[0]) + own[self.place :]

    def pair_with(self, code: Code, other: Value, body: Callable[[Value, Value], None]) -> None:
        """Run the body on each copy of the view, and the part of `other` that matches it."""
        depth, axes = len(self.offsets[0].type.axes), range(len(other.type.axes))
        first = axes[self.place : self.place + depth]
        other = views.permuted(other, [*first, *(axis for axis in axes if axis not in first)])

        def visit(part: Value, *offsets: Value) -> None:
            address = self.view.ir
            for offset in offsets:
                address = code.at(address, code.read(I64, offset.ir))
            body(views.reshaped(self.view, address, views.dimensions(self.view)), part)

        memory.for_each(code, [other, *self.offsets], visit, depth)


def select(code: Code, array: Value, indexes: Sequence[Index]) -> Selection:
    """The view has no axis if it is a single element."""
    array, given = in_memory(code, array), [_classified(code, index) for index in indexes]
    spare = len(array.type.axes) - sum(axes for _, axes in given)
    if spare < 0 or sum(index is Ellipsis for index, _ in given) > 1:
        code.fail("too many indexes for an array")
    axis, offsets, masks, advanced = 0, [], [], {}
    is_basic = not any(isinstance(index, Value) and is_array_like(index) for index, _ in given)
    raises = IndexError if is_basic else None
    for at, (index, axes) in enumerate(given):
        shape = views.dimensions(array)
        if index is Ellipsis:
            axis += spare
        elif index is None:
            array = views.reshaped(array, array.ir, [*shape[:axis], views.NEW_AXIS, *shape[axis:]])
            axis += 1
        elif isinstance(index, views.Slice):
            array = views.sliced(code, array, axis, index)
            axis += 1
        elif is_number(index):
            advanced[at] = axis
            array = views.narrowed(
                code, array, axis, views.checked_index(code, index, shape[axis][0], raises)
            )
        else:
            advanced[at] = axis
            if in_memory(code, index).type.kind is np.bool_:
                masks.append(in_memory(code, index))
                offsets.append(_mask_offsets(code, masks[-1], shape[axis : axis + axes]))
            else:
                offsets.append(_offsets(code, index, *shape[axis]))
            array = views.reshaped(array, array.ir, shape[:axis] + shape[axis + axes :])
    if not offsets:
        return Selection(array)
    common = memory.common_shape(offsets)
    are_together = max(advanced) - min(advanced) < len(advanced)
    place = advanced[min(advanced)] if are_together else 0
    return Selection(
        array, [memory.broadcast(code, each, common) for each in offsets], place, masks
    )


def _classified(code: Code, index: Index) -> tuple[Any, int]:
    """The index, with a list made an array, and the number of axes that it stands for."""
    if isinstance(index, views.Slice):
        return index, 1
    if known(index) is None or known(index) is Ellipsis:
        return known(index), 0
    if isinstance(index.type, Int) and index.type.kinds.isdisjoint(BOOLEAN_KINDS):
        return index, 1
    if is_array_like(index):
        is_empty = type(known(index)) in (list, tuple) and not known(index)
        array = as_index_array(code, index, np.intp if is_empty else None)
        if array.type.kind is np.bool_:
            return array, len(array.type.axes)
        if array.type.kind in INTEGER_KINDS:
            is_table = known(index) is not UNKNOWN and not is_empty
            return (lift(np.asarray(known(index))) if is_table else array), 1
    noun = "a bool" if isinstance(index.type, Int) else index.type.noun
    raise Unsupported(f"indexing an array by {noun}", "index it by integers, slices or a mask")


def _offsets(code: Code, index: Value, length: Value, stride: Value) -> Value:
    table, count, step = known(index), known(length), known(stride)
    if table is not UNKNOWN and UNKNOWN not in (count, step) and table.size:
        if not -count <= int(table.min()) <= int(table.max()) < count:
            code.fail(views.OUT_OF_RANGE)
        return in_memory(code, lift(table.astype(np.intp) % count * step))

    def offset(number: Value) -> Value:
        word = code.builder.mul(views.checked_index(code, number, length), stride.ir)
        return Value(Int(*SIGNED), (word,))

    return traversal.elementwise(code, [index], frozenset({np.intp}), offset)


def _mask_offsets(code: Code, mask: Value, shape: Sequence[views.Dimension]) -> Value:
    for own, (length, _) in zip(views.shape_of(mask), shape, strict=True):
        memory.require(code, own, "==", length, "a mask of another shape than its array")
    strides = [stride for _, stride in shape]
    rows = traversal.where_true(code, mask, 1, lambda at: [traversal.weighted(code, at, strides)])
    return views.permuted(rows, [0])
