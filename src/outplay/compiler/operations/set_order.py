"""Following CPython's order of a set, once a check has shown that a result may depend on it.

A set on the heap then carries a model of CPython's table. Whatever the model does not cover empties
it, and the order is open again. So is that of a `set` in the position, which each copy may change.
"""

from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import special
from outplay.compiler.reading import set_tables
from outplay.compiler.types.catalog import SET_ORDER, UNSIGNED, Int, List, Set, Tuple, Union, Value
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.layout import LENGTH
from outplay.compiler.types.llvm import I1, I64, IR
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import items_of, lift

WORD = Int(*UNSIGNED)


def is_on(code: Code) -> bool:
    return SET_ORDER in code.unit.wide


def could_follow(code: Code, form: Any) -> bool:
    """Of a set whose order is needed."""
    is_new = isinstance(form.items[0], List) and _is_lasting(form)
    return is_new and is_steady(code, form.items[1].cell.type) and set_tables.is_faithful()


def is_steady(code: Code, key: Any) -> bool:
    """Whether its hash is the same in every process."""
    return all(
        isinstance(each, Int | Union)
        or (isinstance(each, Tuple) and not special.own_method(code, each.kind, "__hash__"))
        for each in within(key)
    )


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
