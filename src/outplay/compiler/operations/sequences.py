"""Reading any sequence: its length, an item, and each item in turn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from outplay.compiler.model import layout
from outplay.compiler.model.code import Code
from outplay.compiler.model.conversion import (
    bits_of,
    convert,
    in_memory,
    integer,
    load,
    narrow,
    store,
)
from outplay.compiler.model.inference import require
from outplay.compiler.model.llvm import I1, I32, I64, IR, POINTER
from outplay.compiler.model.types import (
    NEVER,
    SIGNED,
    Array,
    Deferred,
    History,
    Int,
    List,
    Range,
    Span,
    Static,
    Tuple,
    Value,
)
from outplay.compiler.model.values import UNKNOWN, is_tuple, items_of, known, lift
from outplay.compiler.operations import arithmetic, history, integers, views
from outplay.compiler.unsupported import USE_NUMBERS, Unsupported

Body = Callable[[Value], None]

# A list that the rules made begins with these three words.
LENGTH, CAPACITY, DATA = 0, 8, 16
ANY_LENGTH = Int(0, 2**31 - 1)
_SHORT_LOOP = 2**20


@dataclass(frozen=True)
class Items:
    """Random access. The length is read anew each time, since a list can change in a loop."""

    length: Callable[[], Value]
    get: Callable[[IR], Value]


def kind_of(value: Value) -> type | None:
    """`list`, `tuple`, `range` or `np.ndarray`. None if it is no sequence."""
    type_ = value.type
    if isinstance(type_, Span | List):
        return type_.kind
    forms: dict[type, type] = {Tuple: tuple, Range: range, Array: np.ndarray, History: list}
    kind = forms.get(type(type_)) or type(known(value))
    return kind if kind in (list, tuple, range, np.ndarray) else None


def items(code: Code, value: Value) -> Items:
    if isinstance(value.type, Tuple):
        constant = known(value)
        if constant is UNKNOWN:
            return _spilled(code, value)
        value = lift(constant)
    value = in_memory(code, value)
    type_ = value.type
    if isinstance(type_, Span | List):
        owners = type_.owners if isinstance(type_, Span) else frozenset()
        return Items(
            lambda: length_of(code, value),
            lambda index: load(code, type_.cell.type, item_address(code, value, index), owners),
        )
    if isinstance(type_, History):
        return Items(lambda: history.length(code, type_), lambda at: history.item(code, at))
    if isinstance(type_, Array):
        return Items(lambda: views.axis_length(value, 0), lambda at: views.pick(code, value, 0, at))
    if isinstance(type_, Range):
        return _range_items(code, value)
    if isinstance(type_, Deferred) and type_.items:
        return type_.items  # type: ignore[no-any-return]
    if isinstance(type_, Deferred):
        raise Unsupported(f"{type_.noun} where a sequence is needed", "put it in list(...)")
    raise Unsupported(f"the items of {type_.noun}", USE_NUMBERS)


def length_of(code: Code, value: Value) -> Value:
    type_ = value.type
    if isinstance(type_, Tuple):
        return lift(len(type_.items))
    if isinstance(type_, Span) and type_.cell.room:
        length = code.builder.zext(code.read(I32, value.ir, -layout.LENGTH_BYTES), I64)
        return Value(Int(0, type_.cell.room), (length,))
    if isinstance(type_, Span):
        return Value(ANY_LENGTH, value.parts[1:]) if type_.length is None else lift(type_.length)
    if isinstance(type_, List):
        return Value(ANY_LENGTH, (code.read(I64, value.ir, LENGTH),))
    if kind_of(value) is None:
        raise Unsupported(f"the length of {type_.noun}", USE_NUMBERS)
    constant = known(value)
    return lift(len(constant)) if type(constant) in (list, tuple) else items(code, value).length()


def item_address(code: Code, sequence: Value, index: IR) -> IR:
    data = code.read(POINTER, sequence.ir, DATA) if isinstance(sequence.type, List) else sequence.ir
    size = layout.size_of(sequence.type.cell.type)
    return code.at(data, code.builder.mul(index, I64(size), flags=["nsw"]))


def _spilled(code: Code, value: Value) -> Items:
    """Registers cannot be indexed, so copy the tuple to the stack."""
    members = items_of(value)
    type_ = require(reduce(code.inference.join, [NEVER, *(member.type for member in members)]))
    size = layout.size_of(type_)
    data = code.local(I64, size * len(members) // 8 + 1)
    for place, member in enumerate(members):
        store(code, convert(code, member, type_), code.at(data, place * size))
    return Items(
        lambda: lift(len(members)),
        lambda index: load(code, type_, code.at(data, code.builder.mul(index, I64(size)))),
    )


def _range_members(start: Int, stop: Int, step: Int) -> Int:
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
    members = _range_members(start.type, stop.type, step.type)

    def get(index: IR) -> Value:
        offset = code.builder.mul(index, bits_of(code, step))
        return integer(code, code.builder.add(bits_of(code, start), offset), members)

    return Items(lambda: count, get)


def as_index(code: Code, value: Value) -> Value:
    """A value where Python calls `__index__`."""
    if not isinstance(value.type, Int) or np.bool_ in value.type.kinds:
        raise Unsupported(f"{value.type.noun} in place of an index", "convert it with int()")
    return arithmetic.to_int(code, value)


def item(code: Code, sequence: Value, index: Value) -> Value:
    index = as_index(code, index)
    place: int = known(index)
    constant = known(sequence)
    if place is not UNKNOWN and (is_tuple(sequence) or type(constant) is list):
        if not -known(length_of(code, sequence)) <= place < known(length_of(code, sequence)):
            code.fail(views.OUT_OF_RANGE)
        if isinstance(sequence.type, Tuple):
            return items_of(sequence)[place]
        return lift(constant[place], sequence.type.owner)
    access = items(code, sequence)
    return access.get(views.checked_index(code, index, access.length()))


def iterate(code: Code, value: Value, body: Body) -> None:
    """Write a loop that runs the body on each item. A generator writes it at each `yield`."""
    type_ = value.type
    if isinstance(type_, Deferred) and type_.iterate:
        type_.iterate(body)
    elif isinstance(type_, Tuple) and _are_unlike(type_):
        for member in items_of(value):
            code.only_if(I1(1), partial(body, member))
    elif isinstance(type_, Range) and known(items_of(value)[2]) in (1, -1):
        _count_through(code, value, body)
    else:
        each(code, items(code, value), body)


def _are_unlike(type_: Tuple) -> bool:
    """Arrays of several shapes have no common type, so the loop is written out for each."""
    return len(set(type_.items)) > 1 and np.ndarray in (
        kind_of(Value(item)) for item in type_.items if isinstance(item, Array | Static)
    )


def each(code: Code, access: Items, body: Body) -> None:
    first_length = access.length().type

    def visit(index: IR) -> None:
        if first_length.high > ANY_LENGTH.high:
            code.check_stop()
        body(access.get(index))

    if first_length.high:
        code.count(lambda at: code.builder.icmp_signed("<", at, access.length().ir), visit)


def _count_through(code: Code, value: Value, body: Body) -> None:
    """The common range, in the form that lets LLVM drop the most index checks."""
    start, stop, step = items_of(value)
    sign = "<" if known(step) > 0 else ">"
    if integers.compare(code, sign, start, stop) is False:
        return
    members = _range_members(start.type, stop.type, step.type)

    def visit(counter: IR) -> None:
        if members.high - members.low > _SHORT_LOOP:
            code.check_stop()
        body(integer(code, counter, members))

    code.count(lambda at: code.builder.icmp_signed(sign, at, stop.ir), visit, start.ir, known(step))


def unpack(code: Code, value: Value, count: int) -> list[Value]:
    """Exactly this many items."""
    what = "a sequence of the wrong length to unpack"
    if is_tuple(value) or type(known(value)) is list:
        if known(length_of(code, value)) != count:
            code.fail(what)
        return items_of(value)
    access = items(code, value)
    narrow(code, access.length(), (count, count), what)
    return [access.get(I64(place)) for place in range(count)]


def deferred(noun: str, code: Code, access: Items) -> Value:
    """An iterator over these items."""
    return Value(Deferred(noun, iterate=lambda body: each(code, access, body), items=access))


def generator(noun: str, run: Callable[[Body], Any]) -> Value:
    return Value(Deferred(noun, iterate=run))
