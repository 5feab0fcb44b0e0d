"""Storing a value: in place in the position, or in a list, an object or a field on the heap."""

from dataclasses import replace
from typing import Any

from outplay.compiler.codegen.accesses import NEW_ARRAYS, How
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.memory import store
from outplay.compiler.operations import sequences
from outplay.compiler.types.catalog import (
    SIGNED,
    UNSIGNED,
    Array,
    Closure,
    Deferred,
    Inline,
    InlineArray,
    Instance,
    Int,
    List,
    Object,
    Owners,
    Record,
    Span,
    Tuple,
    Value,
)
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.inferring.widening import paired
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.position import boxing, field_use
from outplay.compiler.types.traversal import holds, refers, variants_of, within
from outplay.compiler.types.values import assemble, items_of
from outplay.compiler.unsupported import Unsupported


def note_change(code: Code, owners: Owners) -> bool:
    """Record a store into data in place. False if it is in a field that is not yet laid out."""
    for owner in sorted(owners, key=lambda owner: owner.name):
        if not owner.is_field:
            raise Unsupported(
                f"a change to {owner.name}, which all positions share",
                "keep what changes in an attribute that __init__ sets, to a copy of the constant",
            )
    for place in [owner.name for owner in owners] or [NEW_ARRAYS]:
        code.note(place, How.WRITE)
    names = {owner.field for owner in owners}
    code.unit.use.written |= names
    code.writes_state |= bool(names)
    return names <= code.unit.layout.offsets.keys()


def box(code: Code, owners: Owners) -> None:
    """These fields cannot lie in place. The pass is void, though it has more to teach."""
    note_change(code, owners)
    code.unit.use.box(owner.field for owner in owners)


def put(code: Code, cell: Cell, owners: Owners, address: IR, value: Value) -> None:
    """Store a value in place. The type of its place widens if it must."""
    if not note_change(code, owners):
        if is_container(value.type):
            box(code, owners)
        return  # this pass is void: the next will know that the field changes
    boxing.require_data(require(value.type))
    value = _in_shape_of(code, require(cell.type), value, owners)
    if not _is_flat(cell.type, value.type) or not _is_flat(
        code.inference.join(cell.type, value.type)
    ):
        box(code, owners)
        return
    names = {owner.name for owner in owners}
    cell.grow(
        lambda place: require(code.inference.join(place, value.type)),
        None if names & code.unit.wide else _in_one_word,
    )
    store(code, convert(code, value, cell.type, names), address)


def is_container(type_: Any) -> bool:
    """Whether no field could hold it in place."""
    return any(
        isinstance(form, List | Span | Array | Instance) and form.kind is not tuple
        for form in variants_of(type_)
    )


def _is_flat(*types: Any) -> bool:
    return not any(
        holds(each, List, Span, Array, Object, Inline, InlineArray, Closure) for each in types
    )


def _in_shape_of(code: Code, place: Any, value: Value, owners: Owners) -> Value:
    """A tuple of unknown length is taken to be as long as its place, until a check fails."""
    type_ = value.type
    if isinstance(place, Tuple) and isinstance(type_, List | Span) and type_.kind is place.kind:
        if not place.items or not _is_flat(place):
            return value
        length = sequences.length_of(code, value).ir
        is_as_long = code.builder.icmp_signed("==", length, I64(len(place.items)))
        code.check(is_as_long, "a tuple of another length", field_use.boxing(owners))
        type_ = (value := assemble(place, sequences.unpack(code, value, len(place.items)))).type
    is_alike = isinstance(place, Tuple | Record) and type(type_) is type(place)
    if is_alike and len(type_.items) == len(place.items) and refers(type_):
        pairs = zip(place.items, items_of(value), strict=True)
        return assemble(type_, [_in_shape_of(code, *pair, owners) for pair in pairs])
    return value


def _in_one_word(old: Any, new: Any) -> Any:
    """A range too wide for 64 bits is most likely a bitboard's. Each store checks the guess."""

    def guess(old: Int, new: Int) -> Int:
        for low, high in () if new.within(SIGNED) or new.within(UNSIGNED) else (UNSIGNED, SIGNED):
            if old.within((low, high)):
                return replace(new, low=max(new.low, low), high=min(new.high, high))
        return new

    return paired(old, new, guess)


def fitted(code: Code, cell: Cell, value: Value) -> Value:
    """The value as a list, an object or a boxed field with this cell is to hold it."""
    require_storable(code, value)
    if cell.has(Trait.IN_ARENA):
        boxing.require_data(require(value.type))
    cell.admit(value.type)
    value = convert(code, value, cell.type)
    if cell.has(Trait.IN_ARENA) and refers(cell.type):
        code.keep_heap()
    return value


def require_storable(code: Code, value: Value) -> None:
    for each in within(value.type) if holds(value.type, Instance) else ():
        if isinstance(each, Instance):
            code.inference.objects.change(each.kind)  # or it would be copied once it is made
    if holds(value.type, Deferred):
        raise Unsupported("keeping a function or an iterator for later", "use it where it is made")
