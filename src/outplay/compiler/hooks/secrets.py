"""Writes the hooks for secrets. They walk the hidden places as `contract/hidden/places.py` does.

The hook `deal` writes to each place, so no hidden item is ever taken for a constant.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import integer
from outplay.compiler.hooks import answers, position_keys, salts, stand_ins
from outplay.compiler.operations import looping, operators, sequences
from outplay.compiler.operations.containers import lists, lookup
from outplay.compiler.operations.fields import graphs
from outplay.compiler.reading import data, key_hash, probes
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.calling.game_calls import SELF, call_hook
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import (
    GENERATOR,
    NONE,
    SIGNED,
    UNSIGNED,
    Deferred,
    Int,
    Record,
    Tuple,
    Value,
)
from outplay.compiler.types.llvm import I64, IR, POINTER
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import is_tuple, items_of, known, lift, make_tuple
from outplay.contract.hidden.declaration import MAX_ITEMS
from outplay.contract.hidden.places import Place
from outplay.native.rules import NO_VIEWER, POOL, TABLE

Visit = Callable[[Value], Value | None]
"""Gives what is to take the value's place. None if it stays, though perhaps with new contents."""

_SLOT = Int(0, MAX_ITEMS)


@contextmanager
def _within(code: Code, role: Hashable) -> Iterator[None]:
    """Each piece of the walk has types of its own, as each line of the rules does."""
    outer, code.path = code.path, (*code.path[:-1], (code.path[-1], role))
    try:
        yield
    finally:
        code.path = outer


def _by_form(code: Code, value: Value, visit: Visit) -> Value | None:
    """An empty place stays as it is."""
    replaced: list[Value] = []
    forms: list[Value] = []

    def one(form: Value) -> Value:
        forms.append(form)
        with _within(code, len(forms)):
            new = None if known(form) is None else visit(form)
        replaced.extend([new] if new else [])
        return new or form

    result = cases(code, value, one, lambda atom: atom is None)
    return result if replaced else None


def _is_row(value: Value) -> bool:
    kind = sequences.kind_of(value)
    is_named = kind is tuple and getattr(value.type, "kind", tuple) is not tuple
    return kind in (*data.LISTS, tuple, np.ndarray) and not is_named


def _through_row(
    code: Code,
    row: Value,
    visit: Callable[[Value, Value], Value | None],
    length: Value | None = None,
) -> Value | None:
    """`visit(index, item)` for each item."""
    if is_tuple(row):
        old, new = items_of(row), []
        for at, item in enumerate(old):
            with _within(code, at):
                new.append(visit(lift(at), item))
        return make_tuple(a or b for a, b in zip(new, old, strict=True)) if any(new) else None
    length, is_fixed = length or sequences.length_of(code, row), sequences.kind_of(row) is tuple
    rebuilt, replaced = lists.new(code, tuple, "rebuilt") if is_fixed else None, []

    def step(at: IR) -> None:
        index = integer(code, at, Int(0, length.type.high - 1))
        item = operators.get_item(code, row, [index])
        with _within(code, "item"):
            new = visit(index, item)
        replaced.append(new)
        if rebuilt:
            lists.push(code, rebuilt, new or item)
        elif new:
            operators.set_item(code, row, [index], new)

    if length.type.high:
        code.repeat(length.ir, step)
    return rebuilt if any(replaced) else None


def _entries(code: Code, place: Place, visit: Callable[[Value, Value], Value | None]) -> None:
    """`visit(holder, entry)`, where the holder is a player's number or TABLE."""
    players = lift(code.unit.assumptions.read(probes.players))

    def follow(path: tuple[str, ...], holder: Value | None, value: Value) -> Value | None:
        if place.is_owned and not holder and (_is_row(value) or lookup.kind_of(value)):
            return _through_row(code, value, partial(follow_any, path), players)
        if not path:
            return visit(holder or lift(TABLE), value)
        if _is_row(value):
            return _through_row(code, value, lambda _, item: follow_any(path, holder, item))
        with _within(code, path):
            if new := follow_any(path[1:], holder, attributes.get(code, value, path[0])):
                attributes.store(code, value, path[0], new)
        return None

    def follow_any(path: tuple[str, ...], holder: Value | None, value: Value) -> Value | None:
        return _by_form(code, value, partial(follow, path, holder))

    if len(place.path) == 1:
        code.unit.use.written.add(place.name)
    with _within(code, place.name):
        follow(place.path, None, SELF)


def _items(
    code: Code, entry: Value, visit: Visit, writes: bool, is_entry: bool = True
) -> Value | None:
    def inner(_: Value, item: Value) -> Value | None:
        return _by_form(code, item, lambda form: _items(code, form, visit, writes, False))

    kind = lookup.kind_of(entry)
    if _is_row(entry) and (is_entry or sequences.kind_of(entry) is not tuple):
        return _through_row(code, entry, inner)
    if kind is not set and not (kind is frozenset and is_entry):
        return visit(entry)
    if not writes:
        looping.each(code, sequences.stored_items(code, in_memory(code, entry)), visit)  # type: ignore[arg-type]
        return None
    take = Value(Deferred(call=lambda *_: visit(NONE)))  # type: ignore[arg-type]
    if kind is frozenset:
        return standing_in(stand_ins.new_frozenset)(code, entry, take)
    standing_in(stand_ins.refill_set)(code, entry, take)
    return None


def _array(code: Code, name: str, index: IR) -> IR:
    return code.word_at(code.read(POINTER, code.rules_field(name)), index)


class _Pool:
    """Its slots begin at `first`."""

    def __init__(self, code: Code, number: int, places: tuple[Place, ...], first: IR) -> None:
        self._code, self._number, self._places, self._first = code, number, places, first
        self._items = lists.new(code, list, ("pool", number))
        self._present = code.local(I64)
        code.write(I64(0), self._present)

    def _walk(self, role: str, visit: Callable[[Value, Value], Value | None]) -> None:
        code = self._code
        for place in self._places:
            with _within(code, role):
                _entries(
                    code,
                    place,
                    lambda who, entry: _items(code, entry, partial(visit, who), role == "fill"),
                )

    def end(self) -> IR:
        code = self._code
        return code.builder.add(self._first, sequences.length_of(code, self._items).ir)

    def gather(self) -> None:
        code, builder = self._code, self._code.builder

        def add(holder: Value, item: Value) -> None:
            entry = builder.add(holder.ir, I64(self._number * POOL))
            code.write(entry, _array(code, "holders", self.end()))
            present = builder.or_(code.read(I64, self._present), builder.shl(I64(1), holder.ir))
            code.write(present, self._present)
            lists.push(code, self._items, item)

        self._walk("gather", add)

    def each_item(self, visit: Callable[[IR, Value], None]) -> None:
        """`visit(slot, item)`, as they were gathered."""
        code, end = self._code, self.end()

        def step(slot: IR) -> None:
            place = integer(code, code.builder.sub(slot, self._first), _SLOT)
            visit(slot, sequences.item(code, self._items, place))

        code.count(lambda slot: code.builder.icmp_signed("<", slot, end), step, self._first)

    def _item_for(self, slot: IR) -> Value:
        code = self._code
        source = code.builder.sub(code.read(I64, _array(code, "arrangement", slot)), self._first)
        return sequences.item(code, self._items, integer(code, source, _SLOT))

    def fill(self) -> None:
        code = self._code
        code.write(self._first, cursor := code.local(I64))

        def take(*_: Value) -> Value:
            slot = code.read(I64, cursor)
            code.write(code.builder.add(slot, I64(1)), cursor)
            return self._item_for(slot)

        self._walk("fill", take)

    def ask(self, asker: Value) -> None:
        code, builder = self._code, self._code.builder
        bit = builder.shl(I64(1), asker.ir)
        others, end = builder.and_(code.read(I64, self._present), builder.not_(bit)), self.end()

        def about(slot: IR) -> None:
            item, allowed = self._item_for(slot), _array(code, "allowed", slot)
            code.write(I64(0), allowed)

            def of_holder(number: IR, holder: Value) -> None:
                def answer() -> None:
                    top = code.top()
                    could = answers.truth(code, "outplay_could_hold", asker, holder, item)
                    code.release(top)
                    mask = builder.or_(code.read(I64, allowed), builder.shl(could, number))
                    code.write(mask, allowed)

                is_other = builder.and_(builder.lshr(others, number), I64(1))
                with _within(code, ("ask", self._number, holder is NONE)):
                    code.only_if(builder.icmp_unsigned("!=", is_other, I64(0)), answer)

            if any(place.is_owned for place in self._places):
                players = I64(asker.type.high + 1)
                code.repeat(players, lambda at: of_holder(at, integer(code, at, asker.type)))
            if not all(place.is_owned for place in self._places):
                of_holder(I64(TABLE), NONE)

        def unless_seen(slot: IR) -> None:
            holder = builder.and_(code.read(I64, _array(code, "holders", slot)), I64(POOL - 1))
            code.only_if(builder.icmp_signed("!=", holder, asker.ir), lambda: about(slot))

        code.count(lambda slot: builder.icmp_signed("<", slot, end), unless_seen, self._first)


def _player(code: Code, number: IR) -> Value:
    return integer(code, number, Int(0, code.unit.assumptions.read(probes.players) - 1))


def write_deal(code: Code, _: IR, asker: IR, __: IR) -> IR:
    pools, first = [], I64(0)
    for number, places in enumerate(code.unit.secrets.pools):
        pools.append(pool := _Pool(code, number, places, first))
        pool.gather()
        pool.fill()
        first = pool.end()
    for pool in pools if code.unit.assumptions.read(probes.defines, "outplay_could_hold") else ():
        asks = code.builder.icmp_signed("!=", asker, I64(NO_VIEWER))
        code.only_if(asks, partial(pool.ask, _player(code, asker)))
    return first


def write_ranks(code: Code, stack: IR, *_: IR) -> IR:
    """For an export: `Worlds.ranks`, in the move stack. Plain items get Python's `key_hash`."""

    def rank(item: Value) -> Value:
        if all(map(_is_hashed_whole, within(item.type))):
            return lookup.hash_of(code, item)
        if code.unit.layout.boxed:
            graphs.begin(code)
        return Value(Int(*UNSIGNED), (position_keys.hash_of(code, item),))

    first = I64(0)
    for number, places in enumerate(code.unit.secrets.pools):
        (pool := _Pool(code, number, places, first)).gather()
        with _within(code, ("rank", number)):
            pool.each_item(
                lambda at, x: code.write(cases(code, x, rank).ir, code.word_at(stack, at))
            )
        first = pool.end()
    return first


def _is_hashed_whole(type_: Any) -> bool:
    if isinstance(type_, Record):
        is_whole = set(key_hash.compared_names(type_.kind) or ()) == set(type_.names)
        return is_whole and type_.kind.__hash__ is not None
    return (
        isinstance(type_, Int | Tuple) or bool(atoms_of(type_)) or getattr(type_, "kind", 0) is str
    )


def write_redeal(code: Code, _: IR, viewer: IR, __: IR) -> None:
    call_hook(code, "outplay_redeal", _player(code, viewer), Value(GENERATOR), use=Use.NOTHING)


def write_view(code: Code, _: IR, viewer: IR, __: IR) -> IR:
    is_public = code.builder.icmp_signed("==", viewer, I64(NO_VIEWER))
    return choose(code, is_public, lambda: _public(code), lambda: _private(code, viewer)).ir


class _Digest:
    def __init__(self, code: Code, first: IR) -> None:
        self._code, self._total = code, code.local(I64)
        code.write(first, self._total)

    def add(self, word: IR) -> None:
        code = self._code
        code.write(salts.mixed(code, code.read(I64, self._total), word), self._total)

    def result(self) -> Value:
        self.add(I64(1))
        return Value(Int(*SIGNED), (self._code.read(I64, self._total),))


def _public(code: Code) -> Value:
    """The other fields, and which of the hidden places hold an item."""
    unit, places = code.unit, code.unit.secrets.places
    unit.concealed = frozenset(place.path[-1] for place in places if len(place.path) > 1)
    try:
        digest = _Digest(code, position_keys.default_key(code, {place.name for place in places}))
    finally:
        unit.concealed = frozenset()

    def add_shape(entry: Value, is_entry: bool = True) -> None:
        if lookup.kind_of(entry) in data.SETS:
            digest.add(sequences.length_of(code, entry).ir)
        elif _is_row(entry) and (is_entry or sequences.kind_of(entry) is not tuple):
            digest.add(sequences.length_of(code, entry).ir)
            if not _holds_only_items(entry):
                _through_row(code, entry, add_item)
        else:
            digest.add(I64(-1))

    def add_item(index: Value, item: Value) -> None:
        digest.add(index.ir)
        _by_form(code, item, lambda form: add_shape(form, False))

    def add_entry(holder: Value, entry: Value) -> None:
        digest.add(holder.ir)
        add_shape(entry)

    for number, place in enumerate(places):
        digest.add(I64(number))
        with _within(code, "public"):
            _entries(code, place, add_entry)
    return digest.result()


def _holds_only_items(row: Value) -> bool:
    """Then its length is all of its shape."""
    cell: Any = getattr(row.type, "cell", None)
    return cell is not None and isinstance(cell.type, Int)


def _private(code: Code, viewer: IR) -> Value:
    digest = _Digest(code, I64(0))
    if code.unit.layout.boxed:
        graphs.begin(code)

    def add(holder: Value, entry: Value) -> None:
        is_own = code.builder.icmp_signed("==", holder.ir, viewer)
        code.only_if(is_own, lambda: digest.add(position_keys.hash_of(code, entry)))

    for number, place in enumerate(code.unit.secrets.places):
        if place.is_owned:
            digest.add(I64(number))
            with _within(code, "private"):
                _entries(code, place, add)
    return digest.result()
