"""Values that are equal, or in a tie, and can still be told apart.

Which of two such values a set keeps, or `max` gives, depends on which came first.
"""

import ast
from functools import partial
from typing import Any

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.variants import symbol_number
from outplay.compiler.operations import comparison, special
from outplay.compiler.operations.comparison import FALSE, TRUE
from outplay.compiler.operations.numbers.arithmetic import boolean
from outplay.compiler.reading import data, key_hash, source
from outplay.compiler.types.catalog import (
    Float,
    Instance,
    Int,
    Object,
    Record,
    Static,
    Symbol,
    Tuple,
    Value,
)
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within as types_within
from outplay.compiler.types.values import items_of


def _forms(code: Code, type_: Any) -> list[Any]:
    """All that its values can reach, with constants opened."""
    forms = []
    for each in types_within(type_):
        opened = code.inference.constants.opened(each) if isinstance(each, Static) else each
        forms += [each] if opened is each else _forms(code, opened)
    return forms


def _classes(form: Any) -> set[type]:
    if isinstance(form, Int | Float):
        return set(form.kinds)
    return {form.kind} if hasattr(form, "kind") else set(map(type, atoms_of(form)))


def classes_within(code: Code, type_: Any) -> set[type]:
    return set().union(*map(_classes, _forms(code, type_)))


def has_own(code: Code, type_: Any, *methods: str) -> bool:
    """Whether some class within it defines one of these methods."""
    kinds = sorted(classes_within(code, type_), key=repr)
    return any(special.own_method(code, kind, name) for kind in kinds for name in methods)


def equality_tells_all(code: Code, type_: Any) -> bool:
    """Whether two equal values of this type are as good as one, but for identity."""
    records = [form for form in _forms(code, type_) if isinstance(form, Record)]
    return not has_own(code, type_, "__eq__") and all(
        set(each.names) <= set(key_hash.compared_names(each.kind) or each.names) for each in records
    )


def hash_may_decide(code: Code, type_: Any) -> bool:
    """Whether a key of this type may be equal to another, and yet not be found as it."""
    return has_own(code, type_, "__hash__") or not equality_tells_all(code, type_)


def order_tells_all(code: Code, type_: Any) -> bool:
    """Whether two values of this type are as good as one, if neither is the less."""
    if isinstance(type_, Int | Float):
        return True
    is_fixed = not any(map(_can_change, _forms(code, type_)))
    return is_fixed and equality_tells_all(code, type_) and has_total_order(code, type_)


def has_total_order(code: Code, type_: Any) -> bool:
    has_sets = classes_within(code, type_) & set(data.SETS)
    return not has_sets and not has_own(code, type_, "__lt__", "__gt__")


def may_lack_an_order(code: Code, type_: Any) -> bool:
    """Whether `<` may be one of the rules' own that does more than compare a key of each side."""
    if not has_own(code, type_, "__lt__", "__gt__"):
        return False
    kinds = classes_within(code, type_)
    owners = [kind for kind in kinds if has_own_order(code, kind)]
    method = special.own_method(code, owners[0], "__lt__")
    is_alone = (
        len(owners) == 1
        and not kinds & set(data.SETS)
        and isinstance(type_, Record | Object | Symbol)
    )
    return not (is_alone and method and _compares_keys(source.definition_of(method)))


def has_own_order(code: Code, kind: type) -> bool:
    return any(special.own_method(code, kind, name) for name in ("__lt__", "__gt__"))


def _compares_keys(method: Any) -> bool:
    """Whether it is `return key(self) < key(other)`, where the key only picks attributes."""
    match method:
        case ast.FunctionDef(
            args=ast.arguments(args=[first, second]),
            body=[ast.Return(ast.Compare(left, [ast.Lt() | ast.Gt()], [right]))],
        ):
            key = _picked(left, first.arg)
            return bool(key) and key == _picked(right, second.arg)
    return False


def _picked(node: ast.expr, holder: str) -> object:
    match node:
        case ast.Name(name) if name == holder:
            return ()
        case ast.Attribute(inner, name) if (path := _picked(inner, holder)) is not None:
            return path, name
        case ast.Tuple(items) if None not in (paths := [_picked(x, holder) for x in items]):
            return paths
    return None


def _can_change(form: Any) -> bool:
    is_plain = isinstance(form, Tuple | Record) or getattr(form, "kind", str) in data.IMMUTABLE
    return not is_plain


@by_cases(0, 1)
def are_alike(code: Code, a: Value, b: Value) -> Value:
    """True only if nothing could tell them apart."""
    a, b = in_memory(code, a), in_memory(code, b)
    if atoms_of(a.type) and atoms_of(b.type):
        return boolean(code.builder.icmp_unsigned("==", *(symbol_number(code, x) for x in (a, b))))
    if any(type(atom) is not str for each in (a, b) for atom in atoms_of(each.type)):
        return FALSE  # an Enum may equal a number or a string
    if isinstance(a.type, Instance) and a.type == b.type:
        return boolean(code.builder.icmp_unsigned("==", a.ir, b.ir))
    if isinstance(a.type, Tuple | Record) and isinstance(b.type, Tuple | Record):
        is_one_form = a.type.having(()) == b.type.having(())
        is_one_form &= len(a.type.items) == len(b.type.items)
        exits = Exits(code)
        return exits.finish(partial(_in_each_item, code, exits, a, b)) if is_one_form else FALSE
    is_plain = all(
        equality_tells_all(code, x.type) and not any(map(_can_change, _forms(code, x.type)))
        for x in (a, b)
    )
    return comparison.items_equal(code, a, b) if is_plain else FALSE


def _in_each_item(code: Code, exits: Exits, a: Value, b: Value) -> Value:
    for pair in zip(items_of(a), items_of(b), strict=True):
        comparison.exit_if(code, exits, comparison.negation(code, are_alike(code, *pair)), FALSE)
    return TRUE
