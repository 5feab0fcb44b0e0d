"""Reading any sequence: its length, and its items by index."""

import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import EnumType
from functools import partial, reduce
from operator import getitem
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import by_cases, cases, without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.memory import in_memory, load, store, table
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import atoms, history, special, views
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import meddling, order, set_order
from outplay.compiler.reading import bounded, data, set_tables
from outplay.compiler.reading.buffer_kinds import class_of
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    NEVER,
    SIGNED,
    Array,
    Deferred,
    Dict,
    Float,
    History,
    Int,
    List,
    Range,
    Set,
    Span,
    Static,
    Symbol,
    Tuple,
    Union,
    Value,
    View,
)
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.layout import DATA, LENGTH
from outplay.compiler.types.llvm import I32, I64, IR, POINTER
from outplay.compiler.types.symbols import are_all, atoms_of
from outplay.compiler.types.traversal import holds_iterator, within
from outplay.compiler.types.values import UNKNOWN, is_tuple, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import USE_PLAIN_DATA, Unsupported

KEYS: type = type({}.keys())
VALUES: type = type({}.values())
ITEMS: type = type({}.items())
ANY_LENGTH = Int(0, 2**31 - 1)


@dataclass(frozen=True)
class Items:
    """Random access. The length is read anew each time, since a list can change in a loop."""

    length: Callable[[], Value]
    get: Callable[[IR], Value]


def kind_of(value: Value) -> type | None:
    """One of `data.ROWS`, `range` or `np.ndarray`. None if it is no sequence."""
    type_ = value.type
    if isinstance(type_, Span | List):
        return bounded.plain_kind(type_)
    if are_all(type_, str):
        return str
    forms: dict[type, type] = {Tuple: tuple, Range: range, Array: np.ndarray, History: list}
    kind = forms.get(type(type_)) or class_of(known(value))
    return kind if kind in (*data.ROWS, range, np.ndarray) else None


def opened(code: Code, value: Value) -> Value:
    """As a list in memory, where there is one that stands for it."""
    if isinstance(value.type, Tuple) and (constant := known(value)) is not UNKNOWN:
        value = lift(tuple(constant))
    elif isinstance(constant := known(value), EnumType):
        value = lift(tuple(special.members_of(code, constant)))
    elif isinstance(constant, str):
        return table(code, Static(sys.intern(str.__str__(constant))))
    elif isinstance(value.type, Symbol) and are_all(value.type, str):
        return atoms.spelled_out(code, value)
    return in_memory(code, value)


def items(code: Code, value: Value) -> Items:
    """Where their order is a set's, the rules stop unless there is only one."""
    value = opened(code, without_none(code, value, "a sequence"))
    if isinstance(value.type, Union):
        if holds_iterator(value.type):
            raise Unsupported(f"{value.type.noun} where a sequence is needed", "use list(...)")
        return Items(
            lambda: length_of(code, value),
            lambda at: cases(code, value, lambda form: items(code, form).get(at)),
        )
    if (disorder := disorder_of(code, value)) is not None:
        order.require_order(code, disorder)
    access = stored_items(code, value)
    return Items(guarded_length(code, value) or access.length, access.get)


def guarded_length(code: Code, value: Value) -> Callable[[], Value] | None:
    """From now on, a set, a dict or a deque must not change. None for anything else."""
    if isinstance(value.type, Set | Dict | View):
        row = columns_of(code, value)[0]
        return meddling.guarded(code, row.type, partial(length_of, code, row))
    if isinstance(value.type, Span | List) and kind_of(value) is deque:
        return meddling.guarded(code, value.type, partial(length_of, code, value))
    return None


def stored_items(code: Code, value: Value) -> Items:
    """In the order in which they lie."""
    type_ = value.type
    if isinstance(type_, Tuple):
        return _tuple_items(code, value)
    if isinstance(type_, Span | List):
        owners = type_.owners if isinstance(type_, Span) else frozenset()
        return Items(
            lambda: length_of(code, value),
            lambda index: load(code, type_.cell.type, item_address(code, value, index), owners),
        )
    if isinstance(type_, Set | Dict | View):
        return _hashed_items(code, value)
    if isinstance(type_, History):
        return Items(lambda: history.length(code, type_), lambda at: history.item(code, at))
    if isinstance(type_, Array):
        return Items(lambda: views.axis_length(value, 0), lambda at: views.pick(code, value, 0, at))
    if isinstance(type_, Range):
        return _range_items(code, value)
    if isinstance(type_, Deferred) and type_.items:
        progress = getattr(type_, "progress", None)
        return progress.hand_over() if progress else type_.items  # type: ignore[no-any-return]
    if isinstance(type_, Deferred):
        raise Unsupported(f"{type_.noun} where a sequence is needed", "put it in list(...)")
    raise Unsupported(f"the items of {type_.noun}", USE_PLAIN_DATA)


def columns_of(code: Code, value: Value) -> list[Value]:
    """The tags, the keys and any values of a set, a dict or a view of one."""
    return items_of(in_memory(code, items_of(value)[0]) if isinstance(value.type, View) else value)


def _hashed_items(code: Code, value: Value) -> Items:
    _, *columns = (stored_items(code, column) for column in columns_of(code, value))
    length = columns[0].length()

    def same_length() -> Value:
        now = columns[0].length()
        if now.ir is not length.ir:
            is_same = code.builder.icmp_signed("==", now.ir, length.ir)
            code.check(is_same, "a set or a dict that changed its size in a loop over it")
        return length

    if table := set_order.table_of(code, value):
        places = stored_items(code, set_order.call(code, set_tables.places, table, length))
        return Items(same_length, lambda at: columns[0].get(bits_of(code, places.get(at))))
    if value.type.kind is ITEMS:
        return Items(same_length, lambda at: make_tuple(column.get(at) for column in columns))
    return Items(same_length, columns[value.type.kind is VALUES].get)


def disorder_of(code: Code, value: Value) -> IR | None:
    """None if its items always lie in Python's order."""
    type_, builder = value.type, code.builder
    if isinstance(type_, Dict | View):
        return disorder_of(code, columns_of(code, value)[1])
    if isinstance(type_, Set) and not _is_steady(code, type_.items[1]):
        disorder = I32(order.fault(code, could_follow=set_order.could_follow(code, type_)))
        if set_order.table_of(code, value):
            disorder = order.given(code, builder.not_(set_order.is_known(code, value)), disorder)
    elif isinstance(type_, List) and type_.cell.has(Trait.UNORDERED):
        disorder = code.read(I32, value.ir, layout.DISORDER)
    else:
        return None
    return order.given(code, builder.icmp_signed(">", length_of(code, value).ir, I64(1)), disorder)


def _is_steady(code: Code, keys: Any) -> bool:
    """A constant set of numbers lies in Python's own order, unless copying it changes that."""
    if not isinstance(keys, Span):
        return False
    unit, names = code.unit, [owner.field for owner in keys.owners if owner.is_field]
    return all(isinstance(each, Int | Tuple) for each in within(keys.cell.type)) and all(
        name not in unit.use.written and unit.keeps_set_order(name) for name in sorted(names)
    )


@by_cases()
def length_of(code: Code, value: Value) -> Value:
    type_ = value.type
    if isinstance(type_, Tuple):
        return lift(len(type_.items))
    if isinstance(type_, Span):
        return Value(ANY_LENGTH, value.parts[1:]) if type_.length is None else lift(type_.length)
    if isinstance(type_, List):
        return Value(ANY_LENGTH, (code.read(I64, value.ir, LENGTH),))
    if isinstance(type_, Set | Dict | View):
        return length_of(code, columns_of(code, value)[0])
    if own := special.call(code, "__len__", value, otherwise=partial(length_of, code)):
        return narrow(code, as_index(code, own), (0, SIGNED[1]), "a negative length")
    if isinstance(known(value), EnumType):
        return length_of(code, opened(code, value))
    if atoms_of(type_) or class_of(known(value)) in (*data.ROWS, *data.SETS, *data.DICTS):
        return atoms.tabulate(code, len, value)
    if kind_of(value) is None:
        raise Unsupported(f"the length of {type_.noun}", USE_PLAIN_DATA)
    return items(code, value).length()


def item_address(code: Code, sequence: Value, index: IR) -> IR:
    start = (
        code.read(POINTER, sequence.ir, DATA) if isinstance(sequence.type, List) else sequence.ir
    )
    size = layout.size_of(sequence.type.cell.type)
    return code.at(start, code.builder.mul(index, I64(size), flags=["nsw"]))


def _tuple_items(code: Code, value: Value) -> Items:
    """Registers cannot be indexed, so copy the tuple to the stack, unless it is a table's rows."""
    if holds_iterator(value.type):
        raise Unsupported("iterators in a tuple that is indexed", "make them lists")
    type_ = require(reduce(code.inference.join, [NEVER, *(each.type for each in items_of(value))]))
    members = [convert(code, member, type_) for member in items_of(value)]
    length = partial(lift, len(members))
    if stride := _stride_of(code, members):
        first = members[0].ir
        return Items(
            length, lambda at: Value(type_, (code.at(first, code.builder.mul(at, I64(stride))),))
        )
    size = layout.size_of(type_)
    spill = code.local(I64, size * len(members) // 8 + 1)
    for place, member in enumerate(members):
        store(code, member, code.at(spill, place * size))
    return Items(
        length, lambda at: load(code, type_, code.at(spill, code.builder.mul(at, I64(size))))
    )


def _stride_of(code: Code, rows: list[Value]) -> int | None:
    """The bytes from each row to the next, if they are of one length and evenly spaced."""
    if len(rows) < 2 or not isinstance(rows[0].type, Span) or rows[0].type.length is None:
        return None
    offsets = [code.offset_of(row.ir, rows[0].ir) for row in rows]
    stride = offsets[1]
    return stride if stride and offsets == list(range(0, stride * len(rows), stride)) else None


def range_members(start: Int, stop: Int, step: Int) -> Int:
    low = start.low if step.low > 0 else min(start.low, stop.low + 1)
    high = start.high if step.high < 0 else max(start.high, stop.high - 1)
    if step.low > 0:
        high = max(low, stop.high - 1)
    elif step.high < 0:
        low = min(high, stop.low + 1)
    return Int(low, high)


def _range_items(code: Code, value: Value) -> Items:
    start, stop, step = items_of(value)
    shortfall = arithmetic.calculate(code, arithmetic.SUBTRACT, start, stop)
    steps = arithmetic.negate(
        code, arithmetic.calculate(code, arithmetic.FLOOR_DIVIDE, shortfall, step)
    )
    count = arithmetic.select(code, arithmetic.compare(code, ">", steps, lift(0)), steps, lift(0))
    count = narrow(code, count, SIGNED, "a range that is too long")
    count = integer(code, count.ir, Int(max(count.type.low, 0), count.type.high))
    members = range_members(start.type, stop.type, step.type)

    def get(index: IR) -> Value:
        offset = code.builder.mul(index, bits_of(code, step))
        return integer(code, code.builder.add(bits_of(code, start), offset), members)

    return Items(lambda: count, get)


@by_cases()
def as_index(code: Code, value: Value) -> Value:
    """A value where Python calls `__index__`."""
    value = atoms.as_number(code, value)
    if own := special.call(code, "__index__", value):
        return special.require_kind(code, own, int, "__index__")
    if isinstance(value.type, Float) and int in value.type.kinds:
        code.need_one_class("a number that may be a float, in place of an index")
    if not isinstance(value.type, Int) or np.bool_ in value.type.kinds:
        raise Unsupported(f"{value.type.noun} in place of an index", "convert it with int()")
    return arithmetic.to_int(code, value)


def item(code: Code, sequence: Value, index: Value) -> Value:
    index = as_index(code, index)
    place: int = known(index)
    constant = known(sequence)
    if kind_of(sequence) is str and (found := atoms.tabulate_few(code, getitem, sequence, index)):
        return found
    if place is not UNKNOWN and (is_tuple(sequence) or type(constant) is list):
        if not -known(length_of(code, sequence)) <= place < known(length_of(code, sequence)):
            code.throw(IndexError, views.OUT_OF_RANGE)
        if isinstance(sequence.type, Tuple):
            return items_of(sequence)[place]
        return lift(constant[place], sequence.type.owner)
    access = items(code, sequence)
    return access.get(views.checked_index(code, index, access.length(), IndexError))


def unpack(code: Code, value: Value, count: int) -> list[Value]:
    """Exactly this many items."""
    what = "a sequence of the wrong length to unpack"
    if isinstance(value.type, Union):
        return items_of(cases(code, value, lambda form: make_tuple(unpack(code, form, count))))
    if atoms_of(value.type) and not isinstance(known(value), EnumType):
        return items_of(atoms.tabulate(code, lambda atom: _exactly(atom, count), value))
    if is_tuple(value) or type(known(value)) is list:
        if known(length_of(code, value)) != count:
            code.fail(what)
        return items_of(value)
    access = items(code, value)
    narrow(code, access.length(), (count, count), what)
    return [access.get(I64(place)) for place in range(count)]


def _exactly(atom: Any, count: int) -> tuple[str, ...]:
    if not isinstance(atom, str) or len(atom) != count:
        raise ValueError
    return tuple(atom)
