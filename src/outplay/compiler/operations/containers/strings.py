"""Strings that the rules build. Each is a list of characters, which are symbols."""

import operator
from collections.abc import Callable, Iterable

from outplay.compiler.codegen.cases import by_cases, without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.words import bits_of, integer
from outplay.compiler.operations import atoms, comparison, identity, looping, sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.types.catalog import (
    SIGNED,
    Int,
    Value,
)
from outplay.compiler.types.llvm import IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported

INTERPOLATE: list[Callable[[Code, Value, Value], Value]] = []
"""`%` on a string. The library, built on this module, supplies it."""


def require_text(value: Value) -> Value:
    if sequences.kind_of(value) is not str:
        raise Unsupported(f"{value.type.noun} in place of a string", "convert it with str()")
    return value


def is_letter(value: Value) -> bool:
    letters = atoms_of(value.type)
    return bool(letters) and all(type(each) is str and len(each) == 1 for each in letters)


@by_cases(1)
def append(code: Code, text: Value, more: Value) -> Value:
    more = require_text(without_none(code, more, "a string"))
    if is_letter(more):
        lists.push(code, text, more)
    else:
        looping.iterate(code, more, lambda letter: lists.push(code, text, letter))
    return text


def joined(code: Code, pieces: Iterable[Value]) -> Value:
    pieces = list(pieces)
    if len(pieces) == 1:
        return pieces[0]
    if all(type(known(piece)) is str for piece in pieces):
        return identity.new_string(code, "".join(map(known, pieces)))
    text = lists.new(code, str)
    for piece in pieces:
        append(code, text, piece)
    return text


def find(code: Code, text: Value, part: Value, start: Value | None = None) -> Value:
    """The first place from `start`, which is not negative, where the part begins. Else -1."""
    letters, sought = (sequences.items(code, require_text(each)) for each in (text, part))
    builder, exits, size = code.builder, Exits(code), sought.length().ir
    last = builder.sub(letters.length().ir, size)

    def try_at(place: IR) -> None:
        pairs = sequences.Items(sought.length, lambda at: Value(Int(*SIGNED), (at,)))

        def differs(at: Value) -> Value:
            here = letters.get(builder.add(place, at.ir))
            return comparison.compare(code, "!=", here, sought.get(at.ir))

        is_other = comparison.any_of(code, looping.deferred("a string", code, pairs), differs)
        found = integer(code, place, sequences.ANY_LENGTH)
        comparison.exit_if(code, exits, comparison.negation(code, is_other), found)

    def search() -> Value:
        first = bits_of(code, start) if start else None
        code.count(lambda place: builder.icmp_signed("<=", place, last), try_at, first)
        return lift(-1)

    return exits.finish(search)


@by_cases(1)
def contains(code: Code, text: Value, part: Value) -> Value:
    folds = atoms_of(text.type) and atoms_of(part.type)
    if folds and (folded := atoms.tabulate_few(code, operator.contains, text, part)):
        return folded
    place = find(code, text, without_none(code, part, "a string"))
    return arithmetic.compare(code, ">=", place, lift(0))
