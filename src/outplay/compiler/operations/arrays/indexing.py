"""Reading and assigning `array[...]` and `array.flat[...]`."""

from collections.abc import Sequence

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import atoms, sequences, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import reshaping, storing, traversal
from outplay.compiler.operations.arrays.building import (
    Flat,
    any_array,
    as_array,
    as_index_array,
    is_array,
    is_array_like,
)
from outplay.compiler.operations.arrays.selection import Index, Selection, select
from outplay.compiler.types.catalog import Int, Value
from outplay.compiler.types.dtypes import Elements, Stored
from outplay.compiler.types.values import is_tuple, items_of, known
from outplay.compiler.unsupported import Unsupported


def is_indexable(value: Value) -> bool:
    return is_array(value) or isinstance(value.type, Flat)


def selects_a_copy(container: Value, indexes: Sequence[Index]) -> bool:
    """If so, `container[indexes] += 1` must store its result."""
    if not is_array(container):
        return is_indexable(container)
    return any(isinstance(each, Value) and is_array_like(each) for each in _opened(indexes))


def _opened(indexes: Sequence[Index]) -> Sequence[Index]:
    """`board[move]`, where the move is a tuple, means `board[row, column]`."""
    if len(indexes) == 1 and isinstance(indexes[0], Value) and is_tuple(indexes[0]):
        return items_of(indexes[0])
    return indexes


def selected(code: Code, array: Value, indexes: Sequence[Index]) -> Selection:
    array, first = in_memory(code, array), indexes[0]
    if len(indexes) == 1 and isinstance(first, Value) and not is_tuple(first):
        if sequences.kind_of(first) is tuple:
            return select(code, array, sequences.unpack(code, first, len(array.type.axes)))
        if sequences.kind_of(first) is Sequence:
            raise Unsupported("an index that is a list or else a tuple", "make it one of the two")
    return select(code, array, _opened(indexes))


def get_item(code: Code, container: Value, indexes: Sequence[Index]) -> Value:
    if isinstance(container.type, Flat):
        array, index = container.type.array, _flat_index(code, indexes)
        if isinstance(index, Value) and not is_array_like(index):
            return views.scalar_or_view(code, _element(code, array, index))
        part = get_item(code, _line(code, array), indexes)
        return memory.copy(code, part) if isinstance(index, views.Slice) else part
    chosen = selected(code, container, indexes)
    if not chosen.offsets:
        has_dots = any(isinstance(i, Value) and known(i) is Ellipsis for i in _opened(indexes))
        if has_dots and not chosen.view.type.axes:
            raise Unsupported("`...` that leaves an array no axis", "leave it out")
        return views.scalar_or_view(code, chosen.view)
    result = memory.new(code, chosen.view.type.kind, chosen.shape, [chosen.view, *chosen.offsets])
    chosen.pair_with(code, result, lambda source, part: memory.fill(code, part, source))
    return memory.loosened(result) if chosen.place else result


def set_item(code: Code, container: Value, indexes: Sequence[Index], value: Value) -> None:
    whole = container.type.array if isinstance(container.type, Flat) else in_memory(code, container)
    value = value if isinstance(whole.type.kind, Stored) else atoms.as_number(code, value)
    if isinstance(container.type, Flat):
        _set_flat(code, container.type.array, _flat_index(code, indexes), value)
        return
    array = in_memory(code, container)
    chosen = selected(code, array, indexes)
    if not chosen.offsets:
        storing.assign(code, chosen.view, value)
        return
    reshaping.note_change(code, array)
    for mask in chosen.masks:
        storing.require_apart(code, array, mask)
    if is_array_like(value):
        source = any_array(code, value, array.type.kind)
        storing.require_apart(code, array, source)
    elif isinstance(array.type.kind, Elements):
        memory.fill(code, source := memory.new(code, array.type.kind, []), value)
    else:
        source = memory.variable(code, memory.cast(code, value, array.type.kind))
    source = memory.broadcast(code, source, chosen.shape)
    is_in_order = all(map(memory.is_c_like, [source, *chosen.offsets]))
    if is_array_like(value) and len(chosen.offsets[0].type.axes) > 1 and not is_in_order:
        # If an index comes twice, the order of NumPy's loop decides which value stays.
        raise Unsupported("a store by arrays that may not be in C order", "use .copy() on them")
    chosen.pair_with(code, source, lambda target, part: memory.fill(code, target, part))


def _flat_index(code: Code, indexes: Sequence[Index]) -> Index:
    index = indexes[0]
    if len(indexes) == 1 and isinstance(index, views.Slice):
        return index
    if len(indexes) == 1 and isinstance(index, Value):
        if isinstance(index.type, Int) and not index.type.is_boolean:
            return sequences.as_index(code, index)
        if is_array(index):
            return index
        is_list = sequences.kind_of(index) is list
        if is_list and as_index_array(code, index).type.kind is not np.bool_:
            return index
    raise Unsupported("this index on `.flat`", "use an integer, a slice or an array")


def _element(code: Code, array: Value, index: Value) -> Value:
    offset = views.checked_index(code, index, memory.size_of(code, array))
    return traversal.place_at(code, array, offset)


def _line(code: Code, array: Value) -> Value:
    """Its elements along one axis: a view if it is contiguous, and else a copy."""
    if not memory.is_contiguous(array):
        return memory.flattened(code, array)
    shape = [(memory.size_of(code, array), memory.item_size(array.type.kind))]
    return views.reshaped(array, array.ir, shape)


def _set_flat(code: Code, array: Value, index: Index, value: Value) -> None:
    if isinstance(index, Value) and not is_array_like(index):
        storing.assign(code, _element(code, array, index), value)
        return
    if is_array_like(value):
        value = as_array(code, value, array.type.kind)
    for each in (index, value):
        if isinstance(each, Value) and is_array(each):
            storing.require_apart(code, array, in_memory(code, each))
    line = _line(code, array)
    if is_array(value) and len(value.type.axes) > 1:
        # `.flat` repeats its values where an array would broadcast them.
        wanted = memory.size_of(code, get_item(code, line, [index]))
        memory.require(code, memory.size_of(code, value), "==", wanted, memory.OTHER_SHAPE)
    set_item(code, line, [index], value)
    if not memory.is_contiguous(array):
        shape = memory.in_c_order(code, views.shape_of(array), memory.item_size(array.type.kind))
        reshaping.note_change(code, array)
        memory.fill(code, array, views.reshaped(line, line.ir, shape))
