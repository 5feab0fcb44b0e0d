"""Copying a value into its place in the position."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from outplay.compiler.codegen.accesses import NEW_ARRAYS, How
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.memory import in_memory, item_places, store, view_of_row
from outplay.compiler.codegen.replacement import Replacement, field_name
from outplay.compiler.codegen.variants import alternatives
from outplay.compiler.operations import array_memory, history, resizing, sequences
from outplay.compiler.reading import data
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    NEVER,
    SIGNED,
    UNSIGNED,
    Array,
    Deferred,
    History,
    Inline,
    InlineArray,
    Instance,
    Int,
    List,
    Owner,
    Owners,
    Product,
    Record,
    Set,
    Span,
    Tuple,
    Union,
    Value,
)
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.joining import require
from outplay.compiler.types.llvm import I8, I64, IR
from outplay.compiler.types.placing import Placer
from outplay.compiler.types.traversal import holds, variants_of, within
from outplay.compiler.types.values import items_of
from outplay.compiler.types.widening import paired
from outplay.compiler.unsupported import Unsupported

ADOPT: list[Callable[[Code, Value], Value]] = []
"""From an `Instance` to a `Member`. The module of objects, built on this one, supplies it."""


def owner_of(name: str) -> Owner:
    return Owner(f"self.{name}", is_field=True)


def note_change(code: Code, owners: Owners) -> bool:
    """Record a store into data in place. False if it is in a field that is not yet laid out."""
    for owner in sorted(owners, key=lambda owner: owner.name):
        if not owner.is_field:
            raise Unsupported(
                f"a change to {owner.name}, which all positions share",
                "keep what changes in an attribute that __init__ sets",
            )
    for place in [owner.name for owner in owners] or [NEW_ARRAYS]:
        code.note(place, How.WRITE)
    names = {field_name(owner) for owner in owners}
    code.unit.use.written |= names
    code.writes_state |= bool(names)
    return names <= code.unit.layout.offsets.keys()


def put(
    code: Code, cell: Cell, owners: Owners, address: IR, value: Value, is_new: bool = False
) -> None:
    """Store a value in the position. The type of its place widens if it must.

    A new place is all zeros, and nothing refers to it yet.
    """
    if not note_change(code, owners):
        return  # this pass is void: the next will know that the field changes
    is_wide = {owner.name for owner in owners} & code.unit.wide
    lengths_vary = bool(resizing.outgrown(owners, 0) & code.unit.wide)
    placer = Placer(code.inference, lengths_vary)
    cell.grow(
        lambda place: placer.fit(require(place), require(value.type)),
        None if is_wide else _in_one_word,
    )
    _Writer(code, placer, owners, is_new).write(cell.type, address, value)


class _Writer:
    def __init__(self, code: Code, placer: Placer, owners: Owners, is_new: bool) -> None:
        self.code, self.placer, self.owners, self.is_new = code, placer, owners, is_new
        self._is_in_set = False
        self._guesses: list[str] = []

    def write(self, place: Any, address: IR, value: Value) -> None:
        code = self.code
        has_text = any(getattr(each, "kind", None) is str for each in variants_of(place))
        forms = alternatives(code, value, (lambda atom: type(atom) is str) if has_text else None)
        if len(forms) == 1:
            self._write_form(place, address, value)
            return
        for condition, form in forms:
            code.only_if(condition, partial(self._write_form, place, address, form))

    def _write_form(self, place: Any, address: IR, value: Value) -> None:
        code = self.code
        if isinstance(place, Union):
            at = self.placer.index_among(place.variants, value.type)
            self._give_up(place)
            code.clear_bytes(address, I64(layout.size_of(place)))
            code.write(I8(at), address)
            place, address = place.variants[at], code.at(address, 1)
        if isinstance(place, InlineArray):
            _replace_array(code, place, self.owners, address, value)
        elif isinstance(place, Inline):
            self._write_row(place, address, value)
        elif isinstance(place, Product):
            self._guess_unshared(place)
            members, self._is_in_set = self._members(place, value), isinstance(place, Set)
            for (item, item_address), member in zip(
                item_places(code, place, address), members, strict=True
            ):
                self.write(item, item_address, member)
        else:
            value = ADOPT[0](code, value) if isinstance(value.type, Instance) else value
            names = {owner.name for owner in self.owners}
            store(code, convert(code, value, place, names), address)

    def _guess_unshared(self, place: Product) -> None:
        """A record is copied with its lists, until a check finds it in two places."""
        if isinstance(place, Record):
            self._guesses.append(guess := f"{place.noun} in two places")
            if guess in self.code.unit.wide:
                self.code.inference.objects.change(place.kind)
                self.code.fail(VOID)

    def _members(self, place: Product, value: Value) -> list[Value]:
        code = self.code
        if not isinstance(place, Tuple):
            return items_of(in_memory(code, value))
        length = sequences.length_of(code, value).ir
        is_as_long = code.builder.icmp_signed("==", length, I64(len(place.items)))
        code.check(is_as_long, "a tuple of another length", resizing.outgrown(self.owners, 0))
        return sequences.unpack(code, value, len(place.items))

    def _give_up(self, place: Any) -> None:
        """What lay here is gone, though other names may still refer to it."""
        for row in () if self.is_new else within(place):
            if isinstance(row, Inline) and row.kind in data.IMMUTABLE:
                row.cell.mark(Trait.REPLACED)
            elif isinstance(row, Inline | InlineArray):
                self.code.replacements.append(Replacement(self.owners, NEVER))

    def _write_row(self, place: Inline, address: IR, value: Value) -> None:
        """Copy a sequence over the one that was here."""
        code, is_mutable = self.code, place.kind not in data.IMMUTABLE
        replacement = Replacement(self.owners, value.type, self.is_new)
        if is_mutable and not isinstance(value.type, List):
            refusal = replacement.refusal("by one that is not new")
            if not refusal.fields <= code.unit.borrowed:
                raise refusal
            code.fail(refusal.construct, advice=refusal.advice)
        if not is_mutable:
            self._give_up(place)
        if self._is_in_set or (self.is_new and place.has_length):
            resizing.let_grow(code, place.cell, self.owners)
        target = view_of_row(code, place, address, self.owners)
        source = sequences.items(code, value)
        is_unused = code.builder.icmp_signed(">=", source.length().ir, I64(0))
        code.check(is_unused, "one list in two places of the position", self._guesses)
        _copy_items(code, target, source, self.is_new)
        if is_mutable:
            code.write(I64(-1), value.ir, sequences.LENGTH)  # so that a second copy of it fails
            code.replacements.append(replacement)


def _replace_array(code: Code, place: Any, owners: Owners, address: IR, value: Value) -> None:
    """Copy a new array over an old one of the same shape."""
    source, replacement = value.type, Replacement(owners, value.type)
    cells = [code.unit.layout.cells[field_name(owner)] for owner in owners]
    is_field = all(place in variants_of(cell.type) for cell in cells)
    # A field of several forms has been cleared by now, so no view of it can be the source.
    allowed = owners if all(cell.type == place for cell in cells) else frozenset()
    if not is_field or not isinstance(source, Array) or not source.owners <= allowed:
        raise replacement.refusal("by one that is not new")
    overwritten = array_memory.overwrite(code, place, address, value)
    for cell in cells:
        cell.admit(overwritten)
    is_unnamed = array_memory.is_unnamed(code, value)
    code.replacements.append(Replacement(owners, NEVER) if is_unnamed else replacement)


def _copy_items(code: Code, target: Value, source: sequences.Items, is_new: bool) -> None:
    builder, cell, owners = code.builder, target.type.cell, target.type.owners
    old, new = sequences.length_of(code, target).ir, source.length().ir
    if resizing.outgrown(owners, 0) & code.unit.wide or not cell.longest or cell.room:
        resizing.let_grow(code, cell, owners)
    if cell.room and is_new:
        resizing.reserve(code, target, new)
        resizing.set_length(code, target, new)
    elif cell.room:
        resizing.resize(code, target, I64(0), old, new)
    else:
        is_as_long = builder.icmp_signed("==", old, new)
        code.check(is_as_long, "a new list of another length", resizing.outgrown(owners, 0))

    def copy_item(index: IR) -> None:
        address = sequences.item_address(code, target, index)
        put(code, cell, owners, address, source.get(index), is_new)

    code.repeat(new, copy_item)


def swap(code: Code, a: Value, b: Value) -> None:
    """Exchange two lists or arrays of the position, by exchanging their contents."""
    a, b = in_memory(code, a), in_memory(code, b)
    if isinstance(a.type, History) or isinstance(b.type, History):
        raise history.refusal()
    owners = a.type.owners | b.type.owners
    replacement = Replacement(owners, None)
    if not note_change(code, owners):
        return
    joined = require(code.inference.join(a.type, b.type))
    if isinstance(joined, Array) and replace(a.type, owners=b.type.owners) == b.type:
        shape = tuple(axis.length for axis in joined.axes)
        start, size = 0, layout.size_of(InlineArray(joined.kind, shape))
    elif isinstance(joined, Span) and (joined.length is not None or joined.cell.room):
        inline = Inline(joined.kind, joined.cell, joined.length or 0, is_ragged=False)
        start, size = -layout.LENGTH_BYTES * inline.has_length, layout.size_of(inline)
    else:
        raise replacement.refusal("by one of another shape")
    first, second, spare = code.at(a.ir, start), code.at(b.ir, start), code.allocate(I64(size))
    for target, source in ((spare, first), (first, second), (second, spare)):
        code.copy_bytes(target, source, I64(size))
    code.replacements.append(replacement)


def _in_one_word(old: Any, new: Any) -> Any:
    """A range too wide for 64 bits is most likely a bitboard's. Each store checks the guess."""

    def guess(old: Int, new: Int) -> Int:
        for low, high in () if new.within(SIGNED) or new.within(UNSIGNED) else (UNSIGNED, SIGNED):
            if old.within((low, high)):
                return replace(new, low=max(new.low, low), high=min(new.high, high))
        return new

    return paired(old, new, guess)


def require_storable(code: Code, value: Value) -> None:
    for each in within(value.type) if holds(value.type, Instance) else ():
        if isinstance(each, Instance):
            code.inference.objects.change(each.kind)  # or it would be copied once it is made
    if holds(value.type, Deferred):
        raise Unsupported("keeping a function or an iterator for later", "use it where it is made")
