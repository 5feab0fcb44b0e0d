"""Telling apart the variants of a union, and the atoms of a symbol."""

from collections.abc import Callable, Iterable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.types.catalog import Symbol, Union, Value
from outplay.compiler.types.llvm import I1, I8, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import items_of


def symbol_number(code: Code, atom: Value) -> IR:
    if isinstance(atom.type, Symbol):
        return atom.ir
    return I64(code.inference.symbols.number(atom.type.value))


def alternatives(
    code: Code, value: Value, group: Callable[[Any], object] | None = None
) -> list[tuple[IR, Value]]:
    """Each form that a value can take, with the condition for it. Atoms part by their `group`."""
    builder, forms = code.builder, [(I1(1), value)]
    if isinstance(value.type, Union):
        variants = enumerate(items_of(value))
        forms = [(builder.icmp_unsigned("==", value.ir, I8(at)), form) for at, form in variants]
    parted = []
    for condition, form in forms:
        groups: dict[object, list[Any]] = {}
        for atom in atoms_of(form.type) if group else ():
            groups.setdefault(group(atom), []).append(atom)  # type: ignore[misc]
        if len(groups) < 2:
            parted.append((condition, form))
            continue
        for atoms in groups.values():
            type_ = code.inference.symbols.type_of(atoms)
            is_among = builder.and_(condition, is_one_of(code, form, atoms))
            parted.append((is_among, Value(type_, form.parts[: len(type_.parts)])))
    return parted


def is_one_of(code: Code, symbol: Value, atoms: Iterable[Any]) -> IR:
    builder, numbers = code.builder, set(map(code.inference.symbols.number, atoms))
    others = symbol.type.numbers - numbers
    if len(numbers) == 1 or len(others) == 1:
        sign, (number,) = ("==", numbers) if len(numbers) == 1 else ("!=", others)
        return builder.icmp_unsigned(sign, symbol.ir, I64(number))
    # A variant that is not in use may hold anything, so the index is kept in range.
    highest = max(symbol.type.numbers)
    flags = code.constant_data(bytes(number in numbers for number in range(highest + 1)))
    index = code.call("llvm.umin.i64", I64, symbol.ir, I64(highest))
    return builder.trunc(code.read(I8, flags, index), I1)
