"""Making lists and changing them. A new list lives on the scratch heap."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import COPY_INTO_LIST
from outplay.compiler.codegen.memory import in_memory, store
from outplay.compiler.codegen.words import bits_of, narrow
from outplay.compiler.operations import atoms, history, identity, looping, sequences, views
from outplay.compiler.operations.containers import buffers, resizing
from outplay.compiler.operations.fields import storing
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.sequences import ANY_LENGTH
from outplay.compiler.reading import data
from outplay.compiler.reading.buffer_kinds import TYPECODES
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import History, List, Span, Tuple, Value
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.layout import CAPACITY, DATA, HEADER_BYTES, LENGTH
from outplay.compiler.types.llvm import I32, I64, IR
from outplay.compiler.types.position import field_use
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_tuple, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

SLICEABLE = (list, tuple, str, *TYPECODES)
_FIRST_CAPACITY = 16
_LONGEST_RUN = 4096


def _type_here(code: Code, kind: type, role: Hashable) -> List:
    """The type of a new list's items belongs to this place in the source, and is inferred."""
    role = role if kind in (list, tuple) else (role, kind)  # the others hold only one sort
    return List(kind, code.inference.cell((*code.path[1:], role)))


def new(code: Code, kind: type = list, role: Hashable = None) -> Value:
    return empty(code, _type_here(code, kind, role))


def empty(code: Code, type_: List) -> Value:
    return _unset(code, type_, I64(0), I64(_FIRST_CAPACITY))


def _unset(code: Code, type_: List, length: IR, capacity: IR) -> Value:
    room = code.builder.mul(capacity, I64(layout.size_of(type_.cell.type)))
    header = code.allocate(code.builder.add(room, I64(HEADER_BYTES)))
    code.note(type_)
    order.unscramble(code, Value(type_, (header,)))
    code.write(length, header, LENGTH)
    code.write(capacity, header, CAPACITY)
    code.write(code.at(header, HEADER_BYTES), header, DATA)
    return Value(type_, (header,))


def _tabulated(code: Code, kind: type, length: IR, item_at: Callable[[IR], Value]) -> Value:
    """A new list whose length is known at the start, so that filling it is a plain loop."""
    builder, type_ = code.builder, _type_here(code, kind, None)
    code.check(builder.icmp_unsigned("<", length, I64(code.unit.room.heap)), "a huge list")
    result = _unset(code, type_, length, length)
    first = code.at(result.ir, HEADER_BYTES)

    def fill(at: IR) -> None:
        item = _fitted(code, result, item_at(at))
        store(code, item, code.at(first, builder.mul(at, I64(layout.size_of(item.type)))))

    code.repeat(length, fill)
    return result


def _copy_as(code: Code, source: Value, type_: List) -> Value:
    result = empty(code, type_)
    looping.iterate(code, source, filler(code, result))
    return result


COPY_INTO_LIST.append(_copy_as)


def collect(code: Code, iterable: Value, kind: type = list, role: Hashable = None) -> Value:
    return _copy_as(code, iterable, _type_here(code, kind, role))


@by_cases()
def as_tuple(code: Code, iterable: Value) -> Value:
    """A short one whose length is known stays in registers."""
    kind = sequences.kind_of(iterable)
    if kind is tuple:
        return make_tuple(items_of(iterable)) if isinstance(iterable.type, Tuple) else iterable
    length = known(sequences.length_of(code, iterable)) if kind else UNKNOWN
    if length is not UNKNOWN and length <= layout.MAX_SHORT_TUPLE:
        return make_tuple(sequences.unpack(code, iterable, length))
    return collect(code, iterable, tuple)


def _fitted(code: Code, target: Value, item: Value) -> Value:
    item = in_memory(code, item) if sequences.kind_of(item) in (*data.LISTS, np.ndarray) else item
    return storing.fitted(code, target.type.cell, item)


def push(code: Code, target: Value, item: Value) -> None:
    """Add an item at the end of a list on the heap."""
    length = sequences.length_of(code, target).ir
    longer = code.builder.add(length, I64(1))
    resizing.reserve(code, target, longer)
    resizing.set_length(code, target, longer)
    put(code, target, length, item)
    code.note(target.type, How.APPEND)
    order.note_append(code, target)


def resizable(code: Code, target: Value) -> Value:
    target = writable(code, target)
    if isinstance(target.type, Span):
        storing.box(code, target.type.owners)
        return collect(code, target, target.type.kind, role="until it is boxed")
    return target


def appender(code: Code, target: Value) -> looping.Body:
    """What writes the code to add one item at the end of this list."""
    if isinstance(target.type, History):
        return partial(history.append, code, target.type)
    target = target if isinstance(target.type, List) else resizable(code, target)
    return order.commuting(code, "append", partial(push, code, target))


def filler(code: Code, target: Value) -> looping.Body:
    """As `appender`, for a list that is still being made."""
    append = appender(code, target)

    def fill(item: Value) -> None:
        with code.births():
            append(item)

    return order.passing_to(append, fill)


def extend(code: Code, target: Value, iterable: Value) -> None:
    append = appender(code, target)
    may_be_scrambled = isinstance(iterable.type, List) and iterable.type.cell.has(Trait.UNORDERED)
    if may_be_scrambled:
        iterable = collect(code, iterable, role="extension")
    elif isinstance(iterable.type, List | Span | History):
        # Take the length first: a list may be extended with itself.
        length = sequences.length_of(code, iterable)
        access = sequences.Items(lambda: length, sequences.items(code, iterable).get)
        iterable = looping.deferred("a list", code, access)
    looping.iterate(code, iterable, append)


def take_out(code: Code, target: Value, index: Value) -> Value:
    target = resizable(code, target)
    access = sequences.items(code, target)
    offset = views.checked_index(code, sequences.as_index(code, index), access.length(), IndexError)
    taken = access.get(offset)
    resizing.resize(code, target, offset, I64(1), I64(0))
    order.note_fixed_order(code, target.type)
    return taken


def splice(code: Code, target: Value, cut: views.Slice, items: Value) -> None:
    """Replace a slice, whose step is 1, by any number of items."""
    source = sequences.items(code, collect(code, items, role="splice"))
    target = resizable(code, target)
    start, count = views.resolve_slice(code, cut, sequences.items(code, target).length())
    resizing.resize(code, target, start, count.ir, source.length().ir)
    order.note_fixed_order(code, target.type)
    code.repeat(
        source.length().ir, lambda at: put(code, target, _nth(code, start, at, cut), source.get(at))
    )


def put(code: Code, target: Value, offset: IR, item: Value) -> None:
    """Set the item at an offset that is known to be in range."""
    item = buffers.as_item(code, target.type.kind, item)
    address = sequences.item_address(code, target, offset)
    if isinstance(target.type, Span):
        storing.put(code, target.type.cell, target.type.owners, address, item)
    else:
        code.note(target.type, How.WRITE)
        store(code, _fitted(code, target, item), address)


def writable(code: Code, target: Value) -> Value:
    if sequences.kind_of(target) not in data.LISTS:
        raise Unsupported(f"a change to {target.type.noun}", "make it a list in all cases")
    if isinstance(target.type, History):
        raise history.refusal()
    return in_memory(code, target)


def set_item(code: Code, target: Value, index: Value, item: Value) -> None:
    target = writable(code, target)
    length = sequences.items(code, target).length()
    put(
        code,
        target,
        views.checked_index(code, sequences.as_index(code, index), length, IndexError),
        item,
    )


def slice_of(code: Code, sequence: Value, cut: views.Slice) -> Value:
    kind, constant = sequences.kind_of(sequence), cut.constant()
    if kind is None or kind not in SLICEABLE:
        raise Unsupported(f"a slice of {sequence.type.noun}", "slice a list, a tuple or a string")
    if constant and atoms_of(sequence.type):
        return atoms.tabulate(code, lambda text: text[constant], sequence)
    if constant and is_tuple(sequence):
        if isinstance(sequence.type, Tuple):
            return make_tuple(items_of(sequence)[constant])
        return lift(known(sequence)[constant], sequence.type.owner)
    access = sequences.items(code, sequence)
    start, count = views.resolve_slice(code, cut, access.length())
    return _tabulated(code, kind, count.ir, lambda at: access.get(_nth(code, start, at, cut)))


def _nth(code: Code, start: IR, index: IR, cut: views.Slice) -> IR:
    return code.builder.add(start, code.builder.mul(index, I64(cut.step)))


def set_slice(code: Code, target: Value, cut: views.Slice, items: Value) -> None:
    """A list in place keeps its length, until a check shows that it does not."""
    target = writable(code, target)
    misfit = field_use.boxing(target.type.owners) if isinstance(target.type, Span) else ()
    if cut.step == 1 and not misfit:
        splice(code, target, cut, items)
        return
    source = sequences.items(code, collect(code, items, role="slice"))
    start, count = views.resolve_slice(code, cut, sequences.items(code, target).length())
    is_as_long = code.builder.icmp_signed("==", count.ir, source.length().ir)
    code.check(is_as_long, "a slice assignment of another length", misfit if cut.step == 1 else ())
    code.repeat(count.ir, lambda at: put(code, target, _nth(code, start, at, cut), source.get(at)))


def refill(code: Code, target: Value, items: Value) -> None:
    """Replace all its items by as many others, from a new list. It takes their disorder too."""
    target = writable(code, target)
    if not isinstance(target.type, List):
        set_slice(code, target, views.WHOLE, items)
        return
    order.unscramble(code, target)
    source = sequences.stored_items(code, items)
    code.repeat(source.length().ir, lambda at: put(code, target, at, source.get(at)))
    order.note_fixed_order(code, target.type)
    if items.type.cell.has(Trait.UNORDERED):
        order.scramble(code, target, code.read(I32, items.ir, layout.DISORDER))


def concatenate(code: Code, a: Value, b: Value) -> Value:
    if type(known(a)) is type(known(b)) is str:
        return identity.new_string(code, known(a) + known(b))
    if is_tuple(a) and is_tuple(b):
        return make_tuple([*items_of(a), *items_of(b)])
    result = collect(code, a, sequences.kind_of(a) or list)
    looping.iterate(code, b, filler(code, result))
    return result


def repeated(code: Code, sequence: Value, times: Value) -> Value:
    times = sequences.as_index(code, times)
    count = known(times)
    if is_tuple(sequence) and count is not UNKNOWN and count <= layout.MAX_SHORT_TUPLE:
        return make_tuple(items_of(sequence) * count)
    if type(text := known(sequence)) is str and count is not UNKNOWN and count <= _LONGEST_RUN:
        return identity.new_string(code, text * count)
    times = narrow(code, times, (-ANY_LENGTH.high, ANY_LENGTH.high), "a huge list")
    builder, access = code.builder, sequences.items(code, sequence)
    period = access.length().ir
    length = builder.mul(code.call("llvm.smax.i64", I64, bits_of(code, times), I64(0)), period)
    kind = sequences.kind_of(sequence) or list
    return _tabulated(code, kind, length, lambda at: access.get(builder.urem(at, period)))
