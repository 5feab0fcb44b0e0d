"""Following CPython's order of a set, once a check has shown that a result may depend on it.

A set on the heap then carries a model of CPython's table. Whatever the model does not cover empties
it, and the order is open again. So is that of a `set` in the position, which each copy may change.
"""

from dataclasses import fields
from enum import Enum
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import special
from outplay.compiler.reading import key_hash, set_tables
from outplay.compiler.types.catalog import (
    SET_ORDER,
    UNSIGNED,
    Int,
    List,
    Record,
    Set,
    Tuple,
    Union,
    Value,
)
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.layout import LENGTH
from outplay.compiler.types.llvm import I1, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import items_of, lift

WORD = Int(*UNSIGNED)


def is_on(code: Code) -> bool:
    return SET_ORDER in code.unit.wide


def could_follow(code: Code, form: Any) -> bool:
    """Of a set whose order is needed."""
    is_new = isinstance(form.items[0], List) and _is_lasting(form)
    return is_new and has_known_hash(code, form.items[1].cell.type) and set_tables.is_faithful()


def has_known_hash(code: Code, key: Any) -> bool:
    """Whether compiled rules can work out the hash that it has in this process."""

    def is_known(form: Any) -> bool:
        if isinstance(form, Tuple):
            return not special.own_method(code, form.kind, "__hash__")
        if isinstance(form, Record) and (own := special.own_method(code, form.kind, "__hash__")):
            return {"id", "__hash__", "str", "repr"}.isdisjoint(own.__code__.co_names)
        if isinstance(form, Record):
            names = key_hash.compared_names(form.kind, "__hash__")
            is_usual = names is not None and all(x.hash is None for x in fields(form.kind))
            return is_usual and set(names or ()) <= set(form.names)
        atoms = atoms_of(form)
        return all(map(is_plain, atoms)) if atoms else isinstance(form, Int | Union)

    def is_plain(atom: Any) -> bool:
        if isinstance(atom, Enum) and not special.own_method(code, type(atom), "__hash__"):
            return isinstance(atom, int | str) or type(atom).__hash__ is Enum.__hash__
        return atom is None or type(atom) is str

    return all(map(is_known, within(key)))


def _is_lasting(form: Set) -> bool:
    return form.kind is frozenset or not form.items[0].cell.has(Trait.IN_ARENA)  # type: ignore[attr-defined]


def table_of(code: Code, value: Value) -> Value | None:
    """All tables share one type here, so that each function of the model is compiled once."""
    if not isinstance(value.type, Set) or len(value.type.items) < 3 or not _is_lasting(value.type):
        return None
    cell = code.inference.cell("the tables of sets")
    cell.admit(WORD)
    return Value(List(list, cell), items_of(value)[2].parts)


def call(code: Code, function: Any, *arguments: Value) -> Value:
    """One of `set_tables`. The rules cannot see what it changes."""
    first, catchers, code.catchers = len(code.accesses), code.catchers, []
    result = special.CALL[0](code, lift(function), arguments)
    assert arguments[0].type.cell.type == WORD
    del code.accesses[first:]
    code.catchers = catchers
    return result


def is_known(code: Code, value: Value) -> IR:
    if (table := table_of(code, value)) is None:
        return I1(0)
    return code.builder.icmp_signed("!=", code.read(I64, table.ir, LENGTH), I64(0))


def forget(code: Code, value: Value) -> None:
    if table := table_of(code, value):
        code.write(I64(0), table.ir, LENGTH)
