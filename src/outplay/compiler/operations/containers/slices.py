"""Slices as values: what `slice()` and `np.s_` give, and what a class's `__getitem__` is given."""

from collections.abc import Callable, Sequence
from typing import Any

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences, views
from outplay.compiler.operations.arrays import Index
from outplay.compiler.reading import data
from outplay.compiler.types.catalog import Cut, Static, Symbol, Tuple, Union, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, assemble, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import Unsupported


def make(start: Value, stop: Value, step: Value) -> Value:
    """A constant keeps the shape of what it cuts out known, wherever it is kept."""
    constant = slice(*map(known, (start, stop, step)))
    return lift(constant) if data.is_atom(constant) else assemble(Cut(()), [start, stop, step])


def bounds_of(cut: Value) -> list[Value]:
    is_made = isinstance(cut.type, Cut)
    return items_of(cut) if is_made else list(map(lift, data.bounds_of(known(cut))))


def is_stride(step: Value) -> bool:
    return known(step) is not UNKNOWN and 0 < abs(known(step)) < 2**31


def as_index(start: Value | None, stop: Value | None, step: Value) -> views.Slice:
    if not is_stride(step):
        raise Unsupported("a slice here whose step is not a constant", "index the items in a loop")
    return views.Slice(start, stop, known(step))


def are_among(indexes: Sequence[Index]) -> bool:
    return any(isinstance(each, Value) and _may_hold(each.type) for each in indexes)


def _may_hold(type_: Any) -> bool:
    if isinstance(type_, Tuple | Union):
        return any(map(_may_hold, type_.items if isinstance(type_, Tuple) else type_.variants))
    if isinstance(type_, Static) and type(type_.value) is tuple:
        return slice in map(type, type_.value)
    return isinstance(type_, Cut) or slice in map(type, atoms_of(type_))


def opened(code: Code, indexes: list[Index], use: Callable[[list[Index]], Value]) -> Value:
    """With each slice as if it were written between the brackets."""
    if not are_among(indexes):
        return use(indexes)
    at = next(at for at, each in enumerate(indexes) if are_among([each]))
    index: Any = indexes[at]

    def instead(*forms: Index) -> Value:
        return opened(code, [*indexes[:at], *forms, *indexes[at + 1 :]], use)

    if isinstance(index.type, Union | Symbol):
        return cases(code, index, instead, lambda atom: type(atom) is slice and id(atom))
    if not is_tuple(index):
        return _with_plain_bounds(code, bounds_of(index), [], instead)
    if len(indexes) > 1:
        raise Unsupported("a tuple of slices among other indexes", "write each index out")
    return instead(*items_of(index), *[lift(...)] * (len(items_of(index)) == 1))


def _with_plain_bounds(
    code: Code, rest: list[Value], done: list[Value | None], use: Callable[[Index], Value]
) -> Value:
    if not rest:
        start, stop, step = done
        return use(as_index(start, stop, step or lift(1)))

    def given(bound: Value) -> Value:
        plain = None if known(bound) is None else sequences.as_index(code, bound)
        return _with_plain_bounds(code, rest[1:], [*done, plain], use)

    return cases(code, rest[0], given)
