"""Walks over all that a value on the heap can reach, which meet each list and object just once.

They copy a graph, for `deepcopy` and to compact an arena, and they make a position's key. What a
walk has met is a sparse set (Briggs and Torczon, 1993), which needs no clearing.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.compiler.codegen import heap
from outplay.compiler.codegen.code import Code, define_function, write_function
from outplay.compiler.codegen.memory import item_places, load, store
from outplay.compiler.operations import sequences, views
from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.catalog import Array, Instance, List, Product, Set, Span, Union, Value
from outplay.compiler.types.layout import CAPACITY, DATA, HEADER_BYTES, LENGTH
from outplay.compiler.types.llvm import I8, I32, I64, IR, POINTER
from outplay.compiler.types.position import aliases
from outplay.compiler.types.traversal import refers


def begin(code: Code, bias: IR = None) -> None:
    """`bias` is added to each new address, for a copy that is then moved."""
    code.write(I64(0), code.heap, heap.VISITED)
    code.write(I64(0), code.heap, heap.VISITED_ARRAYS)
    code.write(I64(0) if bias is None else bias, code.heap, heap.BIAS)


def meet(code: Code, address: IR) -> tuple[IR, IR]:
    """Whether this list or object has been met before, and its number. It is from now on."""
    builder, offset = code.builder, code.distance(code.scratch(), address)
    entry = code.scratch(builder.add(builder.lshr(offset, I64(1)), I64(code.unit.room.sparse)))
    count = code.read(I64, code.heap, heap.VISITED)
    number = builder.zext(code.read(I32, entry), I64)
    number = builder.select(builder.icmp_unsigned("<", number, count), number, count)
    mark = builder.trunc(offset, I32)
    is_there = builder.icmp_unsigned("==", code.read(I32, _dense(code, number)), mark)
    is_met = builder.and_(is_there, builder.icmp_unsigned("<", number, count))
    with builder.if_then(builder.not_(is_met)):
        code.write(builder.trunc(count, I32), entry)
        code.write(mark, _dense(code, count))
        code.write(builder.add(count, I64(1)), code.heap, heap.VISITED)
    return is_met, builder.select(is_met, number, count)


def _dense(code: Code, number: IR) -> IR:
    """Two offsets in the heap: of what was met, and of its copy."""
    return code.word_at(code.scratch(code.unit.room.dense), number)


def meet_array(code: Code, low: IR, end: IR) -> tuple[IR, IR]:
    """As `meet`, for an array that lies from `low` to `end`."""
    builder, count = code.builder, code.read(I64, code.heap, heap.VISITED_ARRAYS)
    code.write(count, number := code.local(I64))

    def compare(at: IR) -> None:
        other_low, other_end = (code.read(POINTER, _extent(code, at), word) for word in (0, 8))
        overlap = (
            builder.icmp_unsigned("<", *pair) for pair in ((low, other_end), (other_low, end))
        )
        with builder.if_then(builder.and_(*overlap), likely=False):
            same = (
                builder.icmp_unsigned("==", *pair) for pair in ((low, other_low), (end, other_end))
            )
            code.check(builder.and_(*same), aliases.VIEWS, advice=aliases.COPY_A_VIEW)
            code.write(at, number)

    code.repeat(count, compare)
    is_met = builder.icmp_unsigned("<", code.read(I64, number), count)
    with builder.if_then(builder.not_(is_met)):
        has_room = builder.icmp_unsigned("<", count, I64(heap.MAX_ARRAYS))
        code.check(has_room, "so many arrays in a position", advice="stack them in one array")
        code.write(low, _extent(code, count))
        code.write(end, _extent(code, count), 8)
        code.write(builder.add(count, I64(1)), code.heap, heap.VISITED_ARRAYS)
    return is_met, code.read(I64, number)


def _extent(code: Code, number: IR) -> IR:
    """Three addresses: where an array begins and ends, and where its copy begins."""
    return code.at(code.scratch(code.unit.room.extents), code.builder.mul(number, I64(24)))


def extent_of(code: Code, array: Value) -> tuple[IR, IR]:
    builder, (low, high) = code.builder, views.ends(code, array)
    end = code.at(high, dtypes.size_of(array.type.kind))
    for length in views.shape_of(array):
        is_empty = builder.icmp_signed("==", length.ir, I64(0))
        low, end = (builder.select(is_empty, array.ir, each) for each in (low, end))
    return low, end


def is_on_heap(code: Code, address: IR) -> IR:
    offset = code.distance(code.scratch(), address)
    return code.builder.icmp_unsigned("<=", offset, I64(code.unit.room.heap))


def through_function(code: Code, walk: str, value: Value, body: Callable[[Code, Value], IR]) -> IR:
    """`body(code, value)`, written once for each type, since types can hold themselves."""
    unit, type_ = code.unit, value.type
    key = walk, type_.kind, type_.cell.root if isinstance(type_, List) else None

    def write(inner: Code) -> None:
        *_, out, address = inner.function.args
        inner.place = code.place
        inner.check(inner.has_stack_left(), "a chain of so many objects", advice="use a list")
        inner.write(body(inner, Value(type_, (address,))), out)

    if key not in unit.functions:
        unit.functions[key] = function = define_function(unit, walk, [POINTER, POINTER])
        for pointer in function.args[2:4]:
            pointer.add_attribute("noalias")
        write_function(unit, function, key, write)
    given = [code.table, code.state, code.heap, out := code.local(I64), value.ir]
    code.pass_on_fault(code.builder.call(unit.functions[key], given))
    return code.read(I64, out)


def copy_of(code: Code, value: Value) -> Value:
    """With new lists, arrays and objects. Those that it shares, the copy shares."""
    place = code.local(I64, layout.size_of(value.type) // 8 + 1)
    store(code, value, place)
    replace_by_copy(code, value.type, place)
    return load(code, value.type, place)


def replace_by_copy(code: Code, type_: Any, address: IR) -> None:
    if not refers(type_):
        return
    code.allocates = True
    if isinstance(type_, Product):
        for item, place in item_places(code, type_, address):
            replace_by_copy(code, item, place)
        if isinstance(type_, Set) and len(type_.items) == 3:  # a deep copy has another order
            is_copy = code.builder.icmp_signed("==", code.read(I64, code.heap, heap.BIAS), I64(0))
            code.only_if(is_copy, lambda: code.write(I64(0), code.read(POINTER, place), LENGTH))
    elif isinstance(type_, Union):
        for at, variant in enumerate(type_.variants):
            is_it = code.builder.icmp_unsigned("==", code.read(I8, address), I8(at))
            code.only_if(is_it, partial(replace_by_copy, code, variant, code.at(address, 1)))
    elif isinstance(type_, List | Instance):
        offset = through_function(code, "copy", load(code, type_, address), _copy_once)
        code.write(code.scratch(offset), address)
    else:
        value = load(code, type_, address)
        copy = _copy_array if isinstance(type_, Array) else _copy_span
        code.only_if(is_on_heap(code, value.ir), lambda: code.write(copy(code, value), address))


def _biased(code: Code, address: IR) -> IR:
    return code.at(address, code.read(I64, code.heap, heap.BIAS))


def _copy_once(code: Code, original: Value) -> IR:
    """Gives the offset of the copy in the heap."""
    builder, (is_met, number) = code.builder, meet(code, original.ir)
    entry = code.at(_dense(code, number), 4)
    with builder.if_then(builder.not_(is_met)):
        code.write(
            builder.trunc(code.distance(code.scratch(), _biased(code, code.top())), I32), entry
        )
        (_copy_list if isinstance(original.type, List) else _copy_instance)(code, original)
    return builder.zext(code.read(I32, entry), I64)


def _copy_list(code: Code, original: Value) -> None:
    builder, length = code.builder, code.read(I64, original.ir, LENGTH)
    item = original.type.cell.type
    size = I64(layout.size_of(item))
    wanted = builder.add(length, I64(layout.spare_room(original.type)))
    capacity = code.call("llvm.smin.i64", I64, wanted, code.read(I64, original.ir, CAPACITY))
    header = code.allocate(builder.add(builder.mul(capacity, size), I64(HEADER_BYTES)))
    items = code.at(header, HEADER_BYTES)
    code.copy_bytes(header, original.ir, I64(HEADER_BYTES))
    code.copy_bytes(items, code.read(POINTER, original.ir, DATA), builder.mul(length, size))
    code.write(capacity, header, CAPACITY)
    if refers(item):
        code.repeat(
            length, lambda at: replace_by_copy(code, item, code.at(items, builder.mul(at, size)))
        )
    code.write(_biased(code, items), header, DATA)


def _copy_instance(code: Code, original: Value) -> None:
    size = I64(layout.instance_size(original.type))
    code.copy_bytes(copy := code.allocate(size), original.ir, size)
    builder, flags = code.builder, code.read(I64, copy)
    for slot in layout.slots_of(original.type).values():
        is_set = builder.icmp_unsigned("!=", builder.and_(flags, I64(slot.flag)), I64(0))
        place = code.at(copy, slot.offset)
        code.only_if(is_set, partial(replace_by_copy, code, slot.cell.type, place))


def _copy_span(code: Code, span: Value) -> IR:
    assert isinstance(span.type, Span)
    item_size = I64(layout.size_of(span.type.cell.type))
    size = code.builder.mul(sequences.length_of(code, span).ir, item_size)
    code.copy_bytes(copy := code.allocate(size), span.ir, size)
    return _biased(code, copy)


def _copy_array(code: Code, array: Value) -> IR:
    builder, (low, end) = code.builder, extent_of(code, array)
    is_met, number = meet_array(code, low, end)
    # Python would copy one array once, and two views of it twice.
    is_compacted = builder.icmp_signed("!=", code.read(I64, code.heap, heap.BIAS), I64(0))
    is_clear = builder.or_(builder.not_(is_met), is_compacted)
    code.check(is_clear, "a copy of data with one array in two places", advice="store a `.copy()`")
    with builder.if_then(builder.not_(is_met)):
        size = code.distance(low, end)
        code.copy_bytes(copy := code.allocate(size), low, size)
        code.write(_biased(code, copy), _extent(code, number), 16)
        if dtypes.holds_objects(kind := array.type.kind):
            layout.require_slot(kind)
            code.count(
                lambda at: builder.icmp_signed("<", at, size),
                lambda at: replace_by_copy(code, kind.item, code.at(copy, at)),
                step=kind.size,
            )
    return code.at(code.read(POINTER, _extent(code, number), 16), code.distance(low, array.ir))
