"""Strings that the rules build. Each is a list of characters, which are symbols."""

import operator
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import by_cases, without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import atoms, comparison, identity, looping, sequences, special
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.types.catalog import (
    EXACT_IN_FLOAT,
    SIGNED,
    Dict,
    Float,
    Int,
    List,
    Tuple,
    Value,
)
from outplay.compiler.types.llvm import F64, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import UNKNOWN, is_number, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import Unsupported

_FEW_NUMBERS = 16
_BRACKETS: dict[Any, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")")}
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
    is_in_digits = convert in names or (convert is repr and getattr(type_, "kinds", ()) == {int})
    if is_integer and is_in_digits and type_.high - type_.low > _FEW_NUMBERS:
        return _in_digits(code, value)
    if sequences.kind_of(value) is str and not atoms_of(type_) and convert in names:
        return value
    if sequences.kind_of(value) is str and not atoms_of(type_) and convert is repr:
        return _quoted(code, value)
    is_plain = convert in (format, str, repr)
    if is_plain and isinstance(type_, Float) and known(value) is UNKNOWN:
        return _whole_float(code, value, convert)
    if is_plain and sequences.kind_of(value) in _BRACKETS and _is_bare(code, value):
        return _listed(code, value)
    if atoms_of(type_) or is_number(value):
        return atoms.tabulate(code, convert, value)
    raise Unsupported(f"{type_.noun} as text", "build the text from numbers and strings")


def _quoted(code: Code, text: Value) -> Value:
    """With a quote in it, Python may choose the other pair."""
    result = lists.new(code, str, role="quoted")

    def add(letter: Value) -> None:
        is_plain = comparison.compare(code, "!=", letter, lift("'"))
        code.check(is_plain.ir, "the repr() of a string with a quote in it")
        append(code, result, atoms.tabulate(code, lambda each: repr(each)[1:-1], letter))

    append(code, result, lift("'"))
    looping.iterate(code, text, add)
    return append(code, result, lift("'"))


def _whole_float(code: Code, number: Value, convert: Any) -> Value:
    """Such as a mark on a board of floats. The digits of a fraction are left to Python."""
    if not number.type.kinds <= ({float} if convert is repr else {float, np.float64}):
        raise Unsupported("this float as text", "put it in float()")
    what, builder = "a fraction or a huge float as text", code.builder
    whole = narrow(code, arithmetic.to_int(code, number), EXACT_IN_FLOAT, what)
    again = builder.bitcast(builder.sitofp(bits_of(code, whole), F64), I64)
    code.check(builder.icmp_unsigned("==", again, builder.bitcast(number.ir, I64)), what)
    return joined(code, [_in_digits(code, whole), lift(".0")])


def _is_bare(code: Code, row: Value) -> bool:
    """Whether it is no named tuple, and cannot hold itself."""
    forms = within(in_memory(code, row).type)
    cells = [each.cell.root for each in forms if isinstance(each, List)]
    return getattr(row.type, "kind", tuple) in _BRACKETS and len(set(cells)) == len(cells)


def _listed(code: Code, row: Value) -> Value:
    opening, closing = _BRACKETS[sequences.kind_of(row)]
    text, count = lists.new(code, str, role="listed"), code.local(I64)
    append(code, text, lift(opening))
    code.write(I64(0), count)

    def has(sign: str) -> IR:
        return code.builder.icmp_signed(sign, code.read(I64, count), I64(1))

    def add(item: Value) -> None:
        code.only_if(has(">="), lambda: append(code, text, lift(", ")))
        append(code, text, formatted(code, item, repr))
        code.write(code.builder.add(code.read(I64, count), I64(1)), count)

    for item in items_of(row) if isinstance(row.type, Tuple) else ():
        add(item)
    if not isinstance(row.type, Tuple):
        looping.iterate(code, row, add)
    if closing == ")":
        code.only_if(has("=="), lambda: append(code, text, lift(",")))
    return append(code, text, lift(closing))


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
    """`template % given`, with `%s`, `%d` and `%f`."""
    refusal = Unsupported("`%` on this string", "use an f-string")
    if type(known(template)) is not str or (sequences.kind_of(given) is tuple) != is_tuple(given):
        raise refusal
    first, *rest = re.split(r"%([-0]?(?:[1-9]\d*)?(?:\.\d+(?=f))?.?)", known(template))
    values, pieces = items_of(given) if is_tuple(given) else [given], [lift(first)]
    if len(values) != len(rest) // 2 or isinstance(given.type, Dict):
        raise refusal
    for value, form, text in zip(values, rest[::2], rest[1::2], strict=True):
        if form.endswith("s") and form[0] != "0":
            value = formatted(code, value, str)
        elif not (form.endswith("f") and is_number(value)) and not (
            form.endswith("d") and isinstance(value.type, Int)
        ):
            raise refusal
        side = "<" if form[0] == "-" else ">" * (form[0] in "123456789")
        plain = arithmetic.to_int(code, value) if form.endswith("d") else value
        spec = lift(side + form.removeprefix("-") if len(form) > 1 or form == "f" else "")
        pieces += [special.CALL[0](code, lift(format), [plain, spec]), lift(text)]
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
