"""`set`, `frozenset` and their methods."""

from functools import partial

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import comparison, sequences
from outplay.compiler.operations.containers import lookup, sets
from outplay.compiler.operations.numbers.arithmetic import AND, OR, SUBTRACT, XOR, Operator
from outplay.compiler.operations.ordering import set_order
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types.catalog import NONE, Value

_BOTH = (set, frozenset)


def _make(kind: type, code: Code, iterable: Value | None = None, /) -> Value:
    if iterable and kind is frozenset is lookup.kind_of(iterable):
        return iterable
    return sets.collect(code, iterable, kind) if iterable else sets.new(code, kind)


for _kind in _BOTH:
    implements(_kind)(partial(_make, _kind))
    method("copy", _kind)(partial(_make, _kind))


@method("add", set)
def _add(code: Code, target: Value, key: Value, /) -> Value:
    sets.add(code, target, key)
    return NONE


def _discard(must_be_there: bool, code: Code, target: Value, key: Value, /) -> Value:
    sets.discard(code, target, key, must_be_there)
    return NONE


method("discard", set)(partial(_discard, False))
method("remove", set)(partial(_discard, True))
method("pop", set)(lambda code, target, /: sets.pop(code, target))


def _combined(op: Operator, code: Code, first: Value, /, *others: Value) -> Value:
    result = first if others else sets.collect(code, first, lookup.kind_of(first) or set)
    for at, other in enumerate(others):
        is_set = lookup.kind_of(other) in _BOTH
        result = sets.combine(code, op, result, sets.as_set(code, other), at, is_set)
    if len(others) > 1:
        set_order.forget(code, result)
    return result


def _update(op: Operator, code: Code, target: Value, /, *others: Value) -> Value:
    for other in others:
        sets.update(code, op, target, other)
    return NONE


for _op, _name, _in_place in (
    (OR, "union", "update"),
    (AND, "intersection", "intersection_update"),
    (SUBTRACT, "difference", "difference_update"),
    (XOR, "symmetric_difference", "symmetric_difference_update"),
):
    method(_name, *_BOTH)(partial(_combined, _op))
    method(_in_place, set)(partial(_update, _op))


@method("issubset", *_BOTH)
def _issubset(code: Code, part: Value, other: Value, /) -> Value:
    return sets.compare(code, "<=", part, sets.as_set(code, other))


@method("issuperset", *_BOTH)
def _issuperset(code: Code, whole: Value, other: Value, /) -> Value:
    return comparison.negation(code, sets.shares(code, other, whole, inside=False))


@method("isdisjoint", *_BOTH, sequences.KEYS)
def _isdisjoint(code: Code, first: Value, other: Value, /) -> Value:
    return comparison.negation(code, sets.shares(code, other, first, inside=True))
