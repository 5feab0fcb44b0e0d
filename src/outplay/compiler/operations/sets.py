"""Making sets, changing them, and comparing them."""

from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import arithmetic, comparison, likeness, lookup, order, sequences
from outplay.compiler.operations.arithmetic import AND, OR, SUBTRACT, XOR, Operator
from outplay.compiler.operations.comparison import FALSE
from outplay.compiler.reading import data
from outplay.compiler.types.catalog import NONE, Deferred, Set, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import Unsupported

OPERATORS = (OR, AND, SUBTRACT, XOR)


def new(code: Code, kind: type = set, role: Any = None) -> Value:
    return lookup.new(code, Set((), kind), role)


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
    sequences.iterate(code, iterable, order.commuting(code, "add", partial(add, code, target)))


def collect(code: Code, iterable: Value, kind: type = set, role: Any = None) -> Value:
    if lookup.kind_of(iterable) in data.SETS:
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
    is_frozen = lookup.kind_of(a) is frozenset and lookup.kind_of(b) is not sequences.KEYS
    kind = frozenset if is_frozen else set
    result = collect(code, a, kind, role) if op is OR else new(code, kind, role)
    if op is AND and not _have_like_keys(code, a, b):
        _add_common(code, result, a, b, is_set)
    elif op is not OR:
        _add_those(code, result, a, b, inside=op is AND)
    if op in (OR, XOR):
        _add_those(code, result, b, a, inside=False)
    return result


def update(code: Code, op: Operator, target: Value, iterable: Value) -> None:
    if op is OR:
        add_all(code, target, iterable)
        return
    # Into a new set first, since the other may be this very one.
    is_lazy = op is SUBTRACT and isinstance(iterable.type, Deferred)
    other = iterable if is_lazy else collect(code, iterable, role="other")
    if op is SUBTRACT:
        drop = order.commuting(code, "discard", partial(discard, code, target))
        sequences.iterate(code, other, drop)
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
        iterable = sequences.deferred("a set", code, keys)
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
    key = access.get(I64(0))
    lookup.remove(code, target, I64(0))
    order.note_fixed_order(code, lookup.columns(code, target)[1].type)
    return key


comparison.COMPARERS["set"] = compare
