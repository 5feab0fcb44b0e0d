"""Making sets, changing them, and comparing them."""

from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.words import bits_of
from outplay.compiler.operations import comparison, likeness, looping, sequences
from outplay.compiler.operations.comparison import FALSE
from outplay.compiler.operations.containers import lists, lookup
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import AND, OR, SUBTRACT, XOR, Operator
from outplay.compiler.operations.ordering import order, set_order
from outplay.compiler.reading import data, set_tables
from outplay.compiler.types.catalog import NONE, Deferred, Set, Union, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import Unsupported

OPERATORS = (OR, AND, SUBTRACT, XOR)


def new(code: Code, kind: type = set, role: Any = None) -> Value:
    result = lookup.new(code, Set((), kind), role)
    if table := set_order.table_of(code, result):
        set_order.call(code, set_tables.start, table)
    return result


def add(code: Code, target: Value, key: Value) -> None:
    tag = lookup.tag_of(code, key)
    place = lookup.find(code, target, key, tag)
    lookup.require_alike(code, target, place, key)
    is_there = lookup.is_found(code, place)
    code.only_if(code.builder.not_(is_there), lambda: lookup.append(code, target, tag, key))


def discard(code: Code, target: Value, key: Value, must_be_there: bool = False) -> None:
    place = lookup.find(code, target, key)
    if must_be_there:
        code.throw_unless(lookup.is_found(code, place), KeyError, "an item that is not in the set")
    code.only_if(lookup.is_found(code, place), lambda: lookup.remove(code, target, place))


def add_all(code: Code, target: Value, iterable: Value) -> None:
    table, keeps_slots = set_order.table_of(code, target), None
    if table and lookup.kind_of(iterable) in data.SETS:
        other = set_order.table_of(code, iterable) or _no_table(code, table)
        _forget_if_same(code, target, iterable)
        sizes = [sequences.length_of(code, each) for each in (target, iterable)]
        keeps_slots = set_order.call(
            code, set_tables.before_merge, table, sizes[0], other, sizes[1]
        )
    elif lookup.kind_of(iterable) in data.DICTS or isinstance(iterable.type, Union):
        set_order.forget(code, target)
    looping.iterate(code, iterable, order.commuting(code, "add", partial(add, code, target)))
    if table and keeps_slots:
        code.only_if(
            keeps_slots.ir, lambda: set_order.call(code, set_tables.take_slots, table, other)
        )


def _no_table(code: Code, model: Value) -> Value:
    first, table = len(code.accesses), lists.empty(code, model.type)
    del code.accesses[first:]
    return table


def _forget_if_same(code: Code, result: Value, *operands: Value) -> None:
    """CPython takes a short cut where both are one set. The result may be the first of them."""
    tables = [set_order.table_of(code, each) for each in (result, *operands)[-2:]]
    if tables[0] and tables[1]:
        are_one = code.builder.icmp_unsigned("==", tables[0].ir, tables[1].ir)
        code.only_if(are_one, lambda: set_order.forget(code, result))


def collect(code: Code, iterable: Value, kind: type = set, role: Any = None) -> Value:
    if lookup.kind_of(iterable) in data.SETS and not set_order.is_on(code):
        with code.births():
            return lookup.copy(code, iterable, Set((), kind), role)
    result = new(code, kind, role)
    add_all(code, result, iterable)
    return result


def as_set(code: Code, iterable: Value) -> Value:
    return (
        iterable
        if lookup.kind_of(iterable) in data.SETS
        else collect(code, iterable, role="operand")
    )


def _add_those(code: Code, result: Value, source: Value, other: Value, inside: bool) -> None:
    """Those of the source that are inside the other set, or else those that are not."""
    tags, keys = (sequences.stored_items(code, each) for each in lookup.columns(code, source)[:2])

    def consider(at: Any) -> None:
        tag, key = tags.get(at), keys.get(at)
        is_there = lookup.is_found(code, lookup.find(code, other, key, tag))
        is_wanted = is_there if inside else code.builder.not_(is_there)
        code.only_if(is_wanted, lambda: lookup.append(code, result, tag, key))

    code.repeat(tags.length().ir, consider)


def _have_like_keys(code: Code, *operands: Value) -> bool:
    """Whether a key that both hold is the same in each: 1 is not 1.0, nor a tuple a named one."""
    a, b = (lookup.columns(code, each)[1].type.cell.type for each in operands)
    kinds = [likeness.classes_within(code, each) for each in (a, b)]
    return not all(kinds) or (kinds[0] == kinds[1] and likeness.equality_tells_all(code, a))


def _add_common(code: Code, result: Value, a: Value, b: Value, is_set: bool) -> None:
    """Python takes each key from the smaller set, or else from the second operand."""
    kinds = lookup.kind_of(a), lookup.kind_of(b)
    sizes = sequences.length_of(code, a), sequences.length_of(code, b)
    sign = "<=" if kinds[0] is sequences.KEYS and kinds[1] is set else "<"
    takes_first = arithmetic.compare(code, sign, *sizes).ir if is_set else FALSE.ir
    if frozenset in kinds and sequences.KEYS in kinds:
        takes_first = lift(kinds[0] is frozenset).ir
    code.only_if(takes_first, lambda: _add_those(code, result, a, b, inside=True))
    code.only_if(code.builder.not_(takes_first), lambda: _add_those(code, result, b, a, True))


def combine(
    code: Code, op: Operator, a: Value, b: Value, role: Any = None, is_set: bool = True
) -> Value:
    """`is_set` says that the second was given as one."""
    with code.births():
        return _combine(code, op, a, b, role, is_set)


def _combine(code: Code, op: Operator, a: Value, b: Value, role: Any, is_set: bool) -> Value:
    is_frozen = lookup.kind_of(a) is frozenset and lookup.kind_of(b) is not sequences.KEYS
    kind = frozenset if is_frozen else set
    are_sets = is_set and all(lookup.kind_of(each) in data.SETS for each in (a, b))
    if set_order.is_on(code) and are_sets and op is not XOR:
        return _combine_in_order(code, op, a, b, new(code, kind, role))
    result = collect(code, a, kind, role) if op is OR else new(code, kind, role)
    set_order.forget(code, result)
    if op is AND and not _have_like_keys(code, a, b):
        _add_common(code, result, a, b, is_set)
    elif op is not OR:
        _add_those(code, result, a, b, inside=op is AND)
    if op in (OR, XOR):
        _add_those(code, result, b, a, inside=False)
    return result


def _combine_in_order(code: Code, op: Operator, a: Value, b: Value, result: Value) -> Value:
    """Step by step as CPython does."""

    def add_those(source: Value, other: Value) -> None:
        def consider(key: Value) -> None:
            is_there = lookup.contains(code, other, key).ir
            is_wanted = is_there if op is AND else code.builder.not_(is_there)
            code.only_if(is_wanted, lambda: add(code, result, key))

        if not set_order.table_of(code, source):
            is_several = arithmetic.compare(code, ">", sequences.length_of(code, source), lift(1))
            code.only_if(is_several.ir, lambda: set_order.forget(code, result))
        looping.iterate(code, source, order.commuting(code, "add", consider))

    def copy_and_update() -> None:
        add_all(code, result, a)
        (add_all if op is OR else _discard_all)(code, result, b)

    sizes = [sequences.length_of(code, each) for each in (a, b)]
    if op is OR:
        copy_and_update()
    elif op is AND:
        is_smaller = arithmetic.compare(code, "<", *sizes).ir
        code.only_if(is_smaller, partial(add_those, a, b))
        code.only_if(code.builder.not_(is_smaller), partial(add_those, b, a))
    else:
        quarter = arithmetic.calculate(code, arithmetic.SHIFT_RIGHT, sizes[0], lift(2))
        is_far_larger = arithmetic.compare(code, ">", quarter, sizes[1]).ir
        code.only_if(is_far_larger, copy_and_update)
        code.only_if(code.builder.not_(is_far_larger), partial(add_those, a, b))
    _forget_if_same(code, result, a, b)
    return result


def _discard_all(code: Code, target: Value, iterable: Value) -> None:
    drop = order.commuting(code, "discard", partial(discard, code, target))
    looping.iterate(code, iterable, drop)
    if table := set_order.table_of(code, target):
        set_order.call(code, set_tables.after_difference, table, sequences.length_of(code, target))


def update(code: Code, op: Operator, target: Value, iterable: Value) -> None:
    if op is OR:
        add_all(code, target, iterable)
        return
    # Into a new set first, since the other may be this very one.
    is_lazy = op is SUBTRACT and isinstance(iterable.type, Deferred)
    other = iterable if is_lazy else collect(code, iterable, role="other")
    if op is SUBTRACT:
        _forget_if_same(code, target, iterable)
        if code.disorder is not None:
            code.only_if(order.holds(code, code.disorder), lambda: set_order.forget(code, target))
        _discard_all(code, target, other)
        return
    result = combine(code, op, target, other, "updated", lookup.kind_of(iterable) in data.SETS)
    lookup.clear(code, target)
    _add_those(code, target, result, new(code, role="nothing"), inside=False)


def update_by_operator(code: Code, op: Operator, target: Value, other: Value) -> Value:
    if comparison.family(code, other) != "set":
        raise Unsupported(f"`{op.symbol}=` on a set and {other.type.noun}", "put it in set(...)")
    update(code, op, target, other)
    return NONE


def shares(code: Code, iterable: Value, other: Value, inside: bool) -> Value:
    """Whether some item is inside the other set, or else whether some item is not."""

    def test(key: Value) -> Value:
        is_there = lookup.contains(code, other, key)
        return is_there if inside else comparison.negation(code, is_there)

    is_set = comparison.family(code, iterable) == "set"
    if is_set:
        keys = sequences.stored_items(code, lookup.columns(code, iterable)[1])
        iterable = looping.deferred("a set", code, keys)
    return comparison.any_of(code, iterable, test)


def compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    if sign == "!=":
        return comparison.negation(code, compare(code, "==", a, b))
    sizes = sequences.length_of(code, a), sequences.length_of(code, b)
    part, whole = (b, a) if ">" in sign else (a, b)
    return choose(
        code,
        arithmetic.compare(code, sign, *sizes).ir,
        lambda: comparison.negation(code, shares(code, part, whole, inside=False)),
        lambda: FALSE,
    )


def pop(code: Code, target: Value) -> Value:
    access = sequences.items(code, target)
    code.check(comparison.truth(code, access.length()).ir, "an item of an empty set")
    table = set_order.table_of(code, target)
    place = bits_of(code, set_order.call(code, set_tables.pop, table)) if table else I64(0)
    key = sequences.stored_items(code, lookup.columns(code, target)[1]).get(place)
    lookup.remove(code, target, place)
    order.note_fixed_order(code, lookup.columns(code, target)[1].type)
    return key


comparison.COMPARERS["set"] = compare
