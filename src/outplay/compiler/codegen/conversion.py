"""A value as a wider type, or as a narrower one with a check."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.memory import array_of, axis_words, in_memory
from outplay.compiler.codegen.variants import alternatives, symbol_number
from outplay.compiler.codegen.words import as_float, bits_of, narrow
from outplay.compiler.types.catalog import (
    UNBOUND,
    Array,
    Float,
    Instance,
    Int,
    List,
    Maybe,
    Part,
    Product,
    Range,
    Span,
    Static,
    Symbol,
    Tuple,
    Type,
    Union,
    Value,
)
from outplay.compiler.types.inferring.joining import exact_sort_of, sort_of
from outplay.compiler.types.llvm import I8, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import variants_of
from outplay.compiler.types.values import items_of, make_tuple

COPY_INTO_LIST: list[Callable[[Code, Value, List], Value]] = []
"""The one conversion that needs a loop. The module of lists, built on this one, supplies it."""


def convert(code: Code, value: Value, target: Any, widens: Iterable[str] = ()) -> Value:
    """The value as a type that was joined from its own. A field's type may be narrower."""
    source = value.type
    if source == target:
        return value
    if not target.parts:
        return Value(target)
    if isinstance(target, Maybe):
        return _to_maybe(code, value, target)
    if isinstance(source, Union) or isinstance(target, Union):
        return _between_unions(code, value, target, widens)
    if isinstance(target, Int):
        interval = target.low, target.high
        value = narrow(code, value, interval, "an integer too large for its field", widens)
        return Value(target, (bits_of(code, value, target.parts[0].width),))
    if isinstance(target, Float):
        return Value(target, (as_float(code, value, exactly=True),))
    if isinstance(target, Symbol):
        return Value(target, (symbol_number(code, value),))
    if isinstance(source, Part):
        code.fail(VOID)  # its class has just been boxed
    if isinstance(target, Product | Range):
        types = (target.bounds if isinstance(target, Range) else target).items
        opened = value if isinstance(target, Tuple) else in_memory(code, value)
        pairs = zip(items_of(opened), types, strict=True)
        return Value(target, make_tuple(convert(code, *pair, widens) for pair in pairs).parts)
    if isinstance(target, List) and not isinstance(source, List):
        return COPY_INTO_LIST[0](code, value, target)
    value = in_memory(code, value)
    if isinstance(target, Span) and target.length is None and value.type.length is not None:
        return Value(target, (value.ir, I64(value.type.length)))
    if isinstance(target, Array):
        return array_of(target, value.ir, axis_words(value))
    return Value(target, value.parts)


def _between_unions(code: Code, value: Value, target: Any, widens: Iterable[str]) -> Value:
    variants = variants_of(target)
    has_text = any(getattr(variant, "kind", None) is str for variant in variants)

    def placed(form: Value) -> tuple[IR, ...]:
        at = _place_among(code, form.type, variants)
        converted = convert(code, form, variants[at], widens)
        if len(variants) == 1:
            return converted.parts
        blanks = [tuple(part(None) for part in variant.parts) for variant in variants]
        return I8(at), *sum(blanks[:at], ()), *converted.parts, *sum(blanks[at + 1 :], ())

    forms = alternatives(code, value, (lambda atom: type(atom) is str) if has_text else None)
    if len(forms) == 1:
        return Value(target, placed(forms[0][1]))
    slots = [code.local(part) for part in target.parts]

    def save(form: Value) -> None:
        for part, slot in zip(placed(form), slots, strict=True):
            code.builder.store(part, slot)

    for condition, form in forms:
        code.only_if(condition, partial(save, form))
    pairs = zip(slots, target.parts, strict=True)
    return Value(target, tuple(code.builder.load(slot, typ=part) for slot, part in pairs))


def _place_among(code: Code, type_: Any, variants: tuple[Type, ...]) -> int:
    """Which variant of a joined type took this one in."""
    atoms, sorts = atoms_of(type_), [sort_of(variant) for variant in variants]
    if sorts.count("number") > 1 and isinstance(type_, Int | Float):
        return [exact_sort_of(variant) for variant in variants].index(type_.kinds)
    if atoms and type(atoms[0]) is str and (str, False) in sorts:
        return sorts.index((str, False))
    if isinstance(type_, Static) and type(type_.value) is tuple:
        wanted = [(Tuple(()), len(type_.value)), (tuple, False)]
    elif isinstance(type_, Part):
        wanted = [Instance(type_.kind, {})]  # type: ignore[list-item]
    else:
        opened = code.inference.constants.opened(type_) if isinstance(type_, Static) else type_
        wanted = [sort_of(opened), (tuple, False)]  # type: ignore[list-item]
    return next(sorts.index(sort) for sort in wanted if sort in sorts)


def _to_maybe(code: Code, value: Value, target: Maybe) -> Value:
    if value.type is UNBOUND:
        return Value(target, tuple(part(None) for part in target.parts))
    if not isinstance(value.type, Maybe):
        return Value(target, (target.parts[0](1), *convert(code, value, target.inner).parts))
    inner = Value(value.type.inner, value.parts[1:])
    return Value(target, (value.ir, *convert(code, inner, target.inner).parts))
