"""Strings that the rules build. Each is a list of characters, which are symbols."""

import operator
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import by_cases, without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import (
    arithmetic,
    atoms,
    comparison,
    identity,
    lists,
    sequences,
    special,
)
from outplay.compiler.types.catalog import SIGNED, Int, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import Unsupported

_FEW_NUMBERS = 16
_DIGITS = tuple("0123456789")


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
        sequences.iterate(code, more, lambda letter: lists.push(code, text, letter))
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


@by_cases(0)
def formatted(code: Code, value: Value, convert: Any = format) -> Value:
    """`convert` is `format`, `str` or `repr`, or formats a constant in another way."""
    names = {format: ("__format__", "__str__", "__repr__"), str: ("__str__", "__repr__")}
    if any(
        special.defines(code, value, name)
        for name in names.get(convert, ("__format__", "__repr__"))
    ):
        is_simple = convert in names and not special.defines(code, value, "__format__")
        if is_simple and (
            own := special.call(
                code, "__str__", value, otherwise=lambda x: formatted(code, x, convert)
            )
        ):
            return require_text(own)
        raise Unsupported(
            f"{value.type.noun} as text in this way", "give it a __str__, and use str()"
        )
    type_ = value.type
    is_integer = isinstance(type_, Int) and not type_.kinds & {bool, np.bool_}
    if is_integer and convert in names and type_.high - type_.low > _FEW_NUMBERS:
        return _in_digits(code, value)
    if sequences.kind_of(value) is str and not atoms_of(type_) and convert in names:
        return value
    if atoms_of(type_) or is_number(value):
        return atoms.tabulate(code, convert, value)
    raise Unsupported(f"{type_.noun} as text", "build the text from numbers and strings")


def _in_digits(code: Code, number: Value) -> Value:
    builder, text = code.builder, lists.new(code, str, role="digits")
    number = narrow(code, number, (-SIGNED[1], SIGNED[1]), "a huge number as text")
    if number.type.low < 0:
        is_negative = arithmetic.compare(code, "<", number, lift(0))
        code.only_if(is_negative.ir, lambda: lists.push(code, text, lift("-")))
    size, unit = (
        code.call("llvm.abs.i64", I64, bits_of(code, number), lift(False).ir),
        code.local(I64),
    )

    def scale(factor: str) -> None:
        code.write(getattr(builder, factor)(code.read(I64, unit), I64(10)), unit)

    def write_digit(_: IR) -> None:
        digit = builder.urem(builder.udiv(size, code.read(I64, unit)), I64(10))
        lists.push(code, text, atoms.look_up(code, _DIGITS, digit))
        scale("udiv")

    code.write(I64(1), unit)
    tens = builder.udiv(size, I64(10))
    code.count(
        lambda _: builder.icmp_unsigned("<=", code.read(I64, unit), tens), lambda _: scale("mul")
    )
    code.count(lambda _: builder.icmp_unsigned("!=", code.read(I64, unit), I64(0)), write_digit)
    return text


def interpolated(code: Code, template: Value, given: Value) -> Value:
    """`template % given`, with `%s` and `%d`."""
    first, *rest = re.split("%(.?)", known(template)) if known(template) is not UNKNOWN else [None]
    values = items_of(given) if is_tuple(given) else [given]
    forms, texts = rest[::2], rest[1::2]
    is_plain = (
        first is not None
        and len(forms) == len(values)
        and all(
            form == "s" or (form == "d" and getattr(value.type, "kinds", None) == {int})
            for form, value in zip(forms, values, strict=True)
        )
    )
    if not is_plain:
        raise Unsupported("`%` on this string", "use an f-string")
    pieces = [lift(first)]
    for value, text in zip(values, texts, strict=True):
        pieces += [formatted(code, value, str), lift(text)]
    return joined(code, pieces)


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

        is_other = comparison.any_of(code, sequences.deferred("a string", code, pairs), differs)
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
