"""`is` between two integers or two strings, where CPython keeps one object for each value.

Unequal values are never the same object. Equal ones are if they are small integers, or strings that
are interned wherever the rules meet them. For any others the rules stop.
"""

import sys
from collections.abc import Iterable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.codegen.variants import is_one_of
from outplay.compiler.codegen.words import narrow
from outplay.compiler.reading import data, probes
from outplay.compiler.types.catalog import Symbol, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import lift

SMALL = (-5, 256)
_WHAT = "`is` between equal values that may be two objects"
_ADVICE = "compare with == instead"


def require_one_integer(code: Code, number: Value) -> None:
    narrow(code, number, SMALL, _WHAT)


def require_one_string(code: Code, a: Value, b: Value) -> None:
    """Of two that are equal."""
    symbols, others = code.inference.symbols, list(map(data.atom_key, atoms_of(b.type)))
    single = [x for x in atoms_of(a.type) if data.atom_key(x) in others and _is_single(code, x)]
    if any(
        isinstance(x, str) and type(x) is not str for x in [*atoms_of(a.type), *atoms_of(b.type)]
    ):
        single = []
    symbols.compared.update(each for each in single if type(each) is str)
    if not single:
        code.fail(_WHAT, advice=_ADVICE)
    if isinstance(a.type, Symbol) and len(single) < len(a.type.atoms):
        code.check(is_one_of(code, a, single), _WHAT, advice=_ADVICE)


def _is_single(code: Code, atom: Any) -> bool:
    if type(atom) is not str:
        return True
    is_literal = (len(atom) < 2 or atom.replace("_", "a").isalnum()) and atom.isascii()
    if not is_literal or atom in code.inference.symbols.copied:
        return False
    return not code.unit.assumptions.read(probes.holds_copy_of, atom)


def new_string(code: Code, text: str) -> Value:
    """A constant that Python makes anew each time."""
    code.inference.note_copies([text])
    return lift(text)


def review(unit: Unit) -> None:
    """After a hook is written: a constant may be a copy too."""
    if unit.inference.symbols.compared:
        values: Iterable[Any] = data.reachable(value for *_, value in unit.assumptions)
        unit.inference.note_copies(x for x in values if type(x) is str and sys.intern(x) is not x)
