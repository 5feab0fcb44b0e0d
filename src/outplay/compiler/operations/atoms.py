"""Operations on symbols. Python works out the answer for each atom, and the code looks it up."""

import itertools
import math
import sys
from collections.abc import Callable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import load, table
from outplay.compiler.codegen.words import bits_of
from outplay.compiler.types import layout, packing
from outplay.compiler.types.catalog import Int, Owner, Static, Symbol, Value
from outplay.compiler.types.llvm import I1, I8, I64, IR
from outplay.compiler.types.symbols import are_all, atoms_of
from outplay.compiler.types.values import UNKNOWN, known, lift
from outplay.compiler.unsupported import Unsupported

MAX_TABLE = 4096
_HOLE: Any = object()
_REFUSED = "a value that this operation does not take"


def _domain(code: Code, value: Value) -> tuple[list[Any], Callable[[], IR]] | None:
    """All that a value can be, and what gives its index among those."""
    type_, builder = value.type, code.builder
    if (constant := known(value)) is not UNKNOWN:
        return [constant], lambda: I64(0)
    if isinstance(type_, Int) and len(type_.kinds) == 1 and type_.high - type_.low < MAX_TABLE:
        (kind,) = type_.kinds
        numbers = [kind(number) for number in range(type_.low, type_.high + 1)]
        return numbers, lambda: builder.sub(bits_of(code, value), I64(type_.low))
    if not isinstance(type_, Symbol):
        return None
    low, high = min(type_.numbers), max(type_.numbers)
    if high - low < 2 * len(type_.numbers):
        spread = [type_.atoms.get(number, _HOLE) for number in range(low, high + 1)]
        return spread, lambda: builder.sub(value.ir, I64(low))
    return list(type_.atoms.values()), lambda: rank(code, value)


def rank(code: Code, symbol: Value) -> IR:
    """Its place among the atoms of its type."""
    places = {number: at for at, number in enumerate(symbol.type.atoms)}
    ranks = tuple(places.get(number, 0) for number in range(max(places) + 1))
    return bits_of(code, look_up(code, ranks, symbol.ir))


def look_up(code: Code, results: tuple[Any, ...], index: IR, owner: Owner = Static.owner) -> Value:
    rows = table(code, Static(results, owner))
    item = rows.type.cell.type
    address = code.at(rows.ir, code.builder.mul(index, I64(layout.size_of(item))))
    return load(code, item, address, rows.type.owners)


def tabulate_few(
    code: Code, function: Callable[..., Any], *values: Value, owner: Owner = Static.owner
) -> Value | None:
    """`function(*values)`, which must be pure. None if they can be too many things."""
    found = [_domain(code, value) for value in values]
    domains = [domain for domain in found if domain]
    if len(domains) < len(found) or math.prod(len(each) for each, _ in domains) > MAX_TABLE:
        return None
    rows = itertools.product(*(possible for possible, _ in domains))
    results = [_HOLE if any(x is _HOLE for x in row) else _tried(function, row) for row in rows]
    answers = [each for each in results if each is not _HOLE and each is not UNKNOWN]
    # int() of a string either works or raises this.
    raises = ValueError if function is int and are_all(values[0].type, str) else None
    if not answers:
        code.throw(raises, _REFUSED) if raises else code.fail(_REFUSED)
    code.inference.note_copies(x for x in _strings(answers) if sys.intern(x) is not x)
    builder, index = code.builder, I64(0)
    for possible, index_of in domains:
        if len(possible) > 1:
            index = builder.add(builder.mul(index, I64(len(possible))), index_of())
    if any(each is UNKNOWN for each in results):
        flags = code.constant_data(bytes(each is not UNKNOWN for each in results))
        code.throw_unless(builder.trunc(code.read(I8, flags, index), I1), raises, _REFUSED)
    if all(lift(each).type == lift(answers[0]).type for each in answers):
        return lift(answers[0], owner)
    filled = tuple(answers[0] if x is _HOLE or x is UNKNOWN else x for x in results)
    return look_up(code, filled, index, owner)


def _strings(answers: list[Any]) -> list[str]:
    rows = (each if type(each) in (list, tuple) else [each] for each in answers)
    return [item for row in rows for item in row if type(item) is str]


def _tried(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        return function(*arguments)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return UNKNOWN


def tabulate(
    code: Code, function: Callable[..., Any], *values: Value, owner: Owner = Static.owner
) -> Value:
    if result := tabulate_few(code, function, *values, owner=owner):
        return result
    nouns = " and ".join(value.type.noun for value in values)
    raise Unsupported(f"this operation on {nouns}", "make a table of its results at module level")


def as_number(code: Code, value: Value) -> Value:
    """A member of an `IntEnum` as its integer. Any other value as it is."""
    if any(isinstance(atom, int) for atom in atoms_of(value.type)):
        return tabulate(code, int.__index__, value)
    return value


def spelled_out(code: Code, symbol: Value) -> Value:
    """One of several strings, as a row of characters."""
    texts = tuple(str.__str__(atom) for atom in symbol.type.atoms.values())
    row = code.inference.constants.text_layout(texts)
    rows = code.constant_data(b"".join(packing.pack(row, text) for text in texts))
    address = code.at(rows, code.builder.mul(rank(code, symbol), I64(layout.size_of(row))))
    return load(code, row, address, frozenset({Static.owner}))
