"""Making dicts, reading them and changing them."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import atoms, comparison, looping, sequences, special
from outplay.compiler.operations.comparison import TRUE
from outplay.compiler.operations.containers import lists, lookup
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.types.catalog import NONE, Dict, Int, List, Static, Value, View
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import assemble, items_of, known, lift
from outplay.compiler.unsupported import Unsupported

_MISSING_KEY = "a key that is not in the dict"

ON_COUNTERS: dict[str, Callable[..., Value]] = {}
"""Their operators by sign. The library, built on this module, supplies them."""


def on_counters(code: Code, sign: str, *operands: Value) -> Value | None:
    applies = sign in ON_COUNTERS and all(lookup.kind_of(each) is Counter for each in operands)
    return ON_COUNTERS[sign](code, *operands) if applies else None


def new(code: Code, kind: type = dict, factory: Any = None, role: Any = None) -> Value:
    return lookup.new(code, Dict((), kind, factory), role)


def view(container: Value, kind: type) -> Value:
    return assemble(View((), kind), [container])


def value_at(code: Code, container: Value, place: IR) -> Value:
    return sequences.stored_items(code, lookup.columns(code, container)[2]).get(place)


def get(code: Code, container: Value, key: Value, otherwise: Callable[[], Value]) -> Value:
    constant = container.type
    if isinstance(constant, Static) and lookup.is_plain_key(code, key):
        is_there = lookup.contains(code, container, key)
        if known(is_there) is False:
            return otherwise()

        def folded() -> Value:
            plain = lift(dict(constant.value))  # so that a defaultdict does not grow
            return atoms.tabulate(code, operator.getitem, plain, key, owner=constant.owner)

        return folded() if known(is_there) is True else choose(code, is_there.ir, folded, otherwise)
    place = lookup.find(code, container, key)
    is_found = lookup.is_found(code, place)
    return choose(code, is_found, lambda: value_at(code, container, place), otherwise)


def get_or(code: Code, container: Value, key: Value, default: Value) -> Value:
    """Counts are read with no branch, since whether a key is there is seldom predictable."""
    values = None if isinstance(container.type, Static) else lookup.columns(code, container)[2].type
    type_ = isinstance(values, List) and isinstance(default.type, Int) and values.cell.type
    if not isinstance(type_, Int) or type_.kinds != default.type.kinds:
        return get(code, container, key, lambda: default)
    place, type_ = lookup.find(code, container, key), code.inference.join(type_, default.type)
    is_found = lookup.is_found(code, place)
    value = value_at(code, container, code.toss_up(is_found, place, I64(0)))  # see OVERREAD
    yes, no = (convert(code, each, type_).parts for each in (value, default))
    return Value(type_, tuple(code.toss_up(is_found, *pair) for pair in zip(yes, no, strict=True)))


def get_item(code: Code, container: Value, key: Value) -> Value:
    if (kind := lookup.kind_of(container)) is Counter:
        return get_or(code, container, key, lift(0))
    factory = kind is defaultdict and in_memory(code, container).type.factory

    def when_missing() -> Value:
        if factory:
            made = special.CALL[0](code, Value(factory), ())
            return insert(code, container, key, made)
        return code.throw(KeyError, _MISSING_KEY)

    return get(code, container, key, when_missing)


def fills_itself(value: Value) -> bool:
    """Whether it is a defaultdict that the rules made."""
    type_ = value.type
    return isinstance(type_, Dict) and bool(type_.factory) and isinstance(type_.items[0], List)


def get_or_make(code: Code, container: Value, key: Value) -> Value:
    """`container[key]`. Keys that are added so commute, if nothing else asks which are there."""
    first, own = len(code.accesses), {column.cell.root for column in container.type.items}
    value = get_item(code, container, key)
    tags, keys, values = container.type.items
    code.accesses[first:] = [
        each
        for each in code.accesses[first:]
        if not (isinstance(each.thing, List) and each.thing.cell.root in own)
    ]
    order.note_commuting(code, tags, "default")
    code.note(values)
    if code.disorder is not None:
        keys.cell.mark(Trait.UNORDERED)
        values.cell.mark(Trait.UNORDERED)
    return value


def insert(code: Code, container: Value, key: Value, value: Value) -> Value:
    """Add a key that is not there, and give its value as the dict holds it."""
    place = sequences.length_of(code, container).ir
    lookup.append(code, container, lookup.tag_of(code, key), key, value)
    is_boxed = isinstance(lookup.columns(code, container)[0].type, List)
    return value_at(code, container, place) if is_boxed else value


def set_item(code: Code, container: Value, key: Value, value: Value) -> None:
    place = lookup.find(code, container, key)
    lookup.require_alike(code, container, place, key)

    def overwrite() -> Value:
        lists.put(code, lists.writable(code, lookup.columns(code, container)[2]), place, value)
        return NONE

    def add() -> Value:
        insert(code, container, key, value)
        return NONE

    choose(code, lookup.is_found(code, place), overwrite, add)


def pop(code: Code, container: Value, key: Value, otherwise: Callable[[], Value] | None) -> Value:
    place = lookup.find(code, container, key)

    def take() -> Value:
        value = value_at(code, container, place)
        lookup.remove(code, container, place)
        return value

    is_found = lookup.is_found(code, place)
    return choose(code, is_found, take, otherwise or (lambda: code.throw(KeyError, _MISSING_KEY)))


def delete(code: Code, container: Value, key: Value) -> None:
    place = lookup.find(code, container, key)
    if lookup.kind_of(container) is not Counter:
        code.throw_unless(lookup.is_found(code, place), KeyError, _MISSING_KEY)
    code.only_if(lookup.is_found(code, place), lambda: lookup.remove(code, container, place))


def set_all(code: Code, container: Value, source: Value, are_keys_distinct: bool = False) -> None:
    """From a dict, or from pairs."""
    if comparison.family(code, source) == "dict":
        source, are_keys_distinct = view(source, sequences.ITEMS), True

    def visit(pair: Value) -> None:
        set_item(code, container, *sequences.unpack(code, pair, 2))

    body = order.commuting(code, "set", visit) if are_keys_distinct else visit
    looping.iterate(code, source, body)


def copy(code: Code, container: Value) -> Value:
    return lookup.copy(code, container, in_memory(code, container).type)


def merged(code: Code, a: Value, b: Value) -> Value:
    if lookup.kind_of(a) is not dict or lookup.kind_of(b) is not dict:
        raise Unsupported(f"`|` on {a.type.noun} and {b.type.noun}", "use .update() on a copy")
    result = copy(code, a)
    set_all(code, result, b)
    return result


def _compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    if own := on_counters(code, sign, a, b):
        return own
    kinds = {lookup.kind_of(a), lookup.kind_of(b)}
    if sign not in ("==", "!=") or not (dict in kinds or kinds == {defaultdict}):
        raise Unsupported(
            f"`{sign}` between {a.type.noun} and {b.type.noun}", "compare plain dicts"
        )

    def differs(pair: Value) -> Value:
        key, value = items_of(pair)
        place = lookup.find(code, b, key)

        def is_unequal() -> Value:
            is_equal = comparison.items_equal(code, value, value_at(code, b, place))
            return comparison.negation(code, is_equal)

        return choose(code, lookup.is_found(code, place), is_unequal, lambda: TRUE)

    sizes = sequences.length_of(code, a), sequences.length_of(code, b)
    is_different = choose(
        code,
        arithmetic.compare(code, "==", *sizes).ir,
        lambda: comparison.any_of(code, view(a, sequences.ITEMS), differs),
        lambda: TRUE,
    )
    return is_different if sign == "!=" else comparison.negation(code, is_different)


comparison.COMPARERS["dict"] = _compare
