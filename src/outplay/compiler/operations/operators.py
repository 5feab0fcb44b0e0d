"""Sends each operator to the code for its operands' types."""

import operator
from collections import Counter
from collections.abc import Callable
from enum import EnumType, Flag
from functools import partial
from types import NoneType, UnionType
from typing import Any

from outplay.compiler.codegen.accesses import RUNNING_TOTALS
from outplay.compiler.codegen.cases import by_cases, cases, without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import (
    arrays,
    atoms,
    comparison,
    overloading,
    sequences,
    special,
    views,
)
from outplay.compiler.operations.arrays import Index, is_array
from outplay.compiler.operations.containers import (
    buffers,
    dicts,
    lists,
    lookup,
    sets,
    slices,
    strings,
)
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, MODULO, MULTIPLY, Operator
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import bounded, data
from outplay.compiler.reading.buffer_kinds import BYTES, TYPECODES
from outplay.compiler.types.catalog import (
    INTEGER_KINDS,
    NONE,
    Int,
    Static,
    Symbol,
    Tuple,
    Union,
    Value,
    View,
)
from outplay.compiler.types.symbols import are_all, atoms_of, may_be_none
from outplay.compiler.types.traversal import holds
from outplay.compiler.types.values import is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import USE_NUMBERS, Unsupported

_IN_UNIONS = (type, UnionType, NoneType)
_UNARY: dict[Callable[[Any], Any], Callable[[Code, Value], Value]] = {
    operator.neg: arithmetic.negate,
    operator.pos: arithmetic.unchanged,
    operator.invert: arithmetic.invert,
    abs: arithmetic.absolute,
}


def name_of(op: Operator) -> str:
    return op.python.__name__.strip("_")


@by_cases(1, 2)
def binary(code: Code, op: Operator, a: Value, b: Value) -> Value:
    if is_number(a) and is_number(b):
        return arithmetic.calculate(code, op, a, b)
    return overloading.binary(code, name_of(op), a, b, partial(_built_in, code, op))


def _built_in(code: Code, op: Operator, a: Value, b: Value) -> Value:
    if op is arithmetic.OR and all(isinstance(known(each), _IN_UNIONS) for each in (a, b)):
        return atoms.tabulate(code, op.python, a, b)  # for isinstance
    if _may_be_flag(a) or _may_be_flag(b):
        return atoms.tabulate(code, op.python, a, b)
    if may_be_none(a.type) or may_be_none(b.type):
        return binary(code, op, *(without_none(code, each, "an operand") for each in (a, b)))
    a, b = atoms.as_number(code, a), atoms.as_number(code, b)
    if is_number(a) and is_number(b):
        return arithmetic.calculate(code, op, a, b)
    if is_array(a) or is_array(b):
        return arrays.calculate(code, op, a, b)
    first, second = comparison.family(code, a), comparison.family(code, b)
    if op is ADD and ((first == second and first in lists.SLICEABLE) or buffers.are_alike(a, b)):
        return lists.concatenate(code, a, b)
    if first == second == "set" and op in sets.OPERATORS:
        return sets.combine(code, op, a, b)
    if counted := dicts.on_counters(code, op.symbol, a, b):
        return counted
    if first == second == "dict" and op is arithmetic.OR:
        return dicts.merged(code, a, b)
    if first is str and op is MODULO:
        return strings.INTERPOLATE[0](code, a, b)
    for sequence, times in ((a, b), (b, a)):
        is_row = sequences.kind_of(sequence) in lists.SLICEABLE
        if op is MULTIPLY and is_row and is_number(times):
            return lists.repeated(code, sequence, times)
    raise Unsupported(f"`{op.symbol}` on {a.type.noun} and {b.type.noun}", USE_NUMBERS)


def _may_be_flag(value: Value) -> bool:
    return any(isinstance(atom, Flag) for atom in atoms_of(value.type))


def in_place(code: Code, op: Operator, target: Value, operand: Value) -> Value | None:
    """`target += operand`. None if that changed the object itself, so nothing need be stored."""
    target = without_none(code, target, "an operand")
    if isinstance(target.type, Union) and any(map(_changes_in_place, items_of(target))):
        return _in_place_on_union(code, op, target, operand)
    if is_array(target):
        arrays.update(code, op, target, operand)
        if not arrays.element_kinds(code, target) <= INTEGER_KINDS:
            order.note_fixed_order(code, RUNNING_TOTALS)
    elif sequences.kind_of(target) in data.LISTS:
        if any(special.defines(code, x, f"__r{name_of(op)}__") for x in _forms(operand)):
            raise Unsupported(f"`{op.symbol}=` on a list and this object", "use .extend()")
        if op is MULTIPLY and is_number(operand) and sequences.kind_of(target) is list:
            lists.splice(code, target, views.WHOLE, lists.repeated(code, target, operand))
            return None
        if op is not ADD or is_array(operand) or bounded.limit_of(target.type) is not None:
            raise Unsupported(f"`{op.symbol}=` on this list", "make a new list, or use .extend()")
        buffers.require_addable(code, target, operand)
        lists.extend(code, target, operand)
    elif lookup.kind_of(target) is set and op in sets.OPERATORS and not holds(operand.type, View):
        cases(code, operand, partial(sets.update_by_operator, code, op, target))
    elif lookup.kind_of(target) in data.DICTS:
        cases(code, operand, partial(_update_dict, code, op, target))
    else:
        result = _updated(code, op, target, operand)
        are_whole = all(isinstance(each.type, Int) for each in (target, result))
        is_own = any(special.defines(code, x, f"__r{name_of(op)}__") for x in _forms(operand))
        if is_own or not (are_whole or lookup.kind_of(result)):
            order.note_fixed_order(code, RUNNING_TOTALS)
        return result
    return None


def _forms(value: Value) -> list[Value]:
    return items_of(value) if isinstance(value.type, Union) else [value]


@by_cases(1)
def _updated(code: Code, op: Operator, target: Value, operand: Value) -> Value:
    def anew(form: Value) -> Value:
        return binary(code, op, form, operand)

    own = special.call(code, f"__i{name_of(op)}__", target, operand, otherwise=anew)
    return overloading.answered(code, own, partial(anew, target))


def _update_dict(code: Code, op: Operator, target: Value, operand: Value) -> Value:
    if op is arithmetic.OR and lookup.kind_of(target) is not Counter:
        dicts.set_all(code, target, operand)
        order.note_fixed_order(code, lookup.columns(code, target)[2].type)
    elif not dicts.on_counters(code, f"{op.symbol}=", target, operand):
        raise Unsupported(f"`{op.symbol}=` on a dict", "use .update()")
    return NONE


def _in_place_on_union(code: Code, op: Operator, target: Value, operand: Value) -> Value | None:
    """The operand tells whether a container is meant. The rules stop at any other variant."""
    is_container = _changes_in_place(operand)

    def update(form: Value) -> Value:
        if _changes_in_place(form) != is_container:
            raise Unsupported(f"`{op.symbol}=` on {target.type.noun}", "call its method instead")
        return in_place(code, op, form, operand) or NONE

    def changed(form: Value) -> Value:
        if update(form) is not NONE:
            raise Unsupported(f"`{op.symbol}=` on {target.type.noun}", "call its method instead")
        return NONE

    result = cases(code, target, changed if is_container else update)
    return None if is_container else result


def _changes_in_place(value: Value) -> bool:
    kind = sequences.kind_of(value) or lookup.kind_of(value)
    return kind is not None and kind not in data.IMMUTABLE


@by_cases(1)
def unary(code: Code, function: Callable[[Any], Any], value: Value) -> Value:
    if is_number(value):
        return _UNARY[function](code, value)
    if own := special.call(
        code, f"__{function.__name__}__", value, otherwise=partial(unary, code, function)
    ):
        return own
    if atoms_of(value.type):
        return atoms.tabulate(code, function, value)
    if counted := dicts.on_counters(code, function.__name__, value):
        return counted
    if not is_array(value):
        raise Unsupported(f"`{function.__name__}` on {value.type.noun}", USE_NUMBERS)
    kinds = arithmetic.result_kinds(function, arrays.element_kinds(code, value))
    return arrays.elementwise(code, [value], kinds, lambda number: _UNARY[function](code, number))


@by_cases(1, 2)
def compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    if (is_array(a) or is_array(b)) and not overloading.is_compared_by_methods(code, sign, a, b):
        return arrays.compare(code, sign, a, b)
    return comparison.compare(code, sign, a, b)


@by_cases(0)
def contains(code: Code, container: Value, sought: Value) -> Value:
    container = without_none(code, container, "a container")
    if own := special.call(code, "__contains__", container, sought):
        return comparison.truth(code, own)
    if are_all(container.type, Flag) or isinstance(known(container), EnumType):
        return atoms.tabulate(code, operator.contains, container, sought)
    if sequences.kind_of(container) is str:
        return strings.contains(code, container, sought)
    if sequences.kind_of(container) in BYTES:
        return buffers.CONTAINS[0](code, container, sought)
    if lookup.kind_of(container):
        return lookup.contains(code, container, sought)
    if is_array(container):
        container = arrays.elements(code, container)
    return comparison.contains(code, container, sought)


def _only(container: Value, indexes: list[Index]) -> Index:
    if sequences.kind_of(container) is None:
        raise Unsupported(f"an item of {container.type.noun}", USE_NUMBERS)
    if len(indexes) != 1:
        raise Unsupported(f"several indexes on {container.type.noun}", "write it as board[r][c]")
    return indexes[0]


def _key(indexes: list[Index]) -> Value:
    if len(indexes) != 1 or not isinstance(indexes[0], Value):
        raise Unsupported("a slice as a key", "slice a list")
    return indexes[0]


def _takes_slices(container: Value, indexes: list[Index]) -> bool:
    return slices.are_among(indexes) and bool(
        sequences.kind_of(container) or arrays.is_indexable(container)
    )


def _on_array(code: Code, indexes: list[Index], use: Callable[[list[Index]], Value]) -> Value:
    """With each index in the plain form that arrays take."""
    if len(indexes) == 1 and isinstance(indexes[0], Value) and isinstance(indexes[0].type, Tuple):
        indexes = (
            list(items_of(indexes[0])) if holds(indexes[0].type, Union, Symbol, Static) else indexes
        )
    for at, index in enumerate(indexes):
        if isinstance(index, Value) and isinstance(index.type, Union):
            before, after = indexes[:at], indexes[at + 1 :]
            whole = without_none(code, index, "an index")
            return cases(code, whole, lambda form: _on_array(code, [*before, form, *after], use))  # noqa: B023
    return use([atoms.as_number(code, i) if isinstance(i, Value) else i for i in indexes])


@by_cases(0)
def get_item(code: Code, container: Value, indexes: list[Index]) -> Value:
    container = without_none(code, container, "a container", TypeError)
    if _takes_slices(container, indexes):
        return slices.opened(code, indexes, partial(get_item, code, container))
    if arrays.is_indexable(container):
        return _on_array(code, indexes, partial(arrays.get_item, code, container))
    if special.defines(code, container, "__getitem__"):
        return special.call(code, "__getitem__", container, _key(indexes)) or lift(None)
    if isinstance(enumeration := known(container), EnumType):
        return dicts.get_item(code, lift(special.members_by_name(code, enumeration)), _key(indexes))
    if lookup.kind_of(container) in data.DICTS:
        return dicts.get_item(code, container, _key(indexes))
    index = _only(container, indexes)
    if isinstance(index, views.Slice):
        return lists.slice_of(code, container, index)
    return sequences.item(code, container, index)


@by_cases(0)
def set_item(code: Code, container: Value, indexes: list[Index], value: Value) -> Value:
    if _takes_slices(container, indexes):
        order.note_fixed_order(code, RUNNING_TOTALS)  # slices may overlap
        slices.opened(code, indexes, lambda plain: set_item(code, container, plain, value))
    elif arrays.is_indexable(container):
        _on_array(code, indexes, lambda plain: _set_in_array(code, container, plain, value))
    elif special.defines(code, container, "__setitem__"):
        special.call(code, "__setitem__", container, _key(indexes), value)
    elif lookup.kind_of(container) in data.DICTS:
        dicts.set_item(code, container, _key(indexes), value)
    elif isinstance(index := _only(container, indexes), views.Slice):
        _set_slice(code, container, index, value)
    else:
        lists.set_item(code, container, index, value)
    return NONE


def _set_slice(code: Code, row: Value, cut: views.Slice, items: Value) -> None:
    if sequences.kind_of(row) in TYPECODES:
        items = buffers.for_slice(code, row, items)
    lists.set_slice(code, row, cut, items)


@by_cases(2)
def _set_in_array(code: Code, array: Value, indexes: list[Index], value: Value) -> Value:
    arrays.set_item(code, array, indexes, value)
    return NONE


@by_cases(0)
def delete_item(code: Code, container: Value, indexes: list[Index]) -> Value:
    if _takes_slices(container, indexes):
        order.note_fixed_order(code, RUNNING_TOTALS)
        slices.opened(code, indexes, partial(delete_item, code, container))
    elif special.defines(code, container, "__delitem__"):
        special.call(code, "__delitem__", container, _key(indexes))
    elif lookup.kind_of(container) in data.DICTS:
        dicts.delete(code, container, _key(indexes))
    elif isinstance(index := _only(container, indexes), Value):
        lists.take_out(code, container, index)
    elif index.step == 1:
        lists.splice(code, container, index, make_tuple(()))
    else:
        raise Unsupported("`del` on a slice with a step", "make a new list of the rest")
    return NONE
