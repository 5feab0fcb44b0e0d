"""`str` and `repr`."""

from collections import Counter
from collections.abc import Iterable
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import by_cases, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import bits_of, narrow
from outplay.compiler.library.text import format_stand_ins, formatting
from outplay.compiler.operations import atoms, comparison, looping, sequences, special
from outplay.compiler.operations.containers import lists, lookup, strings
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.reading import probes
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import SIGNED, Float, Int, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import Unsupported

_FEW_NUMBERS = 16
_DIGITS = tuple("0123456789")
_CONTAINERS = {
    list: format_stand_ins.of_list,
    tuple: format_stand_ins.of_tuple,
    dict: format_stand_ins.of_dict,
    Counter: format_stand_ins.of_counter,
}


@by_cases(0)
def as_text(code: Code, value: Value, convert: Any) -> Value:
    names = ("__str__", "__repr__") if convert is str else ("__repr__",)
    if any(special.defines(code, value, name) for name in names):
        return cases(code, value, partial(_by_method, code, convert), group=type)
    type_ = value.type
    if atoms_of(type_) or (is_number(value) and known(value) is not UNKNOWN):
        return atoms.tabulate(code, convert, value)
    if is_number(value):
        return _of_number(code, value, convert)
    if sequences.kind_of(value) is str and convert is not ascii:
        return value if convert is str else _quoted(code, value)
    if sequences.kind_of(value) is np.ndarray and convert is str:
        return _of_array(code, in_memory(code, value))
    if convert is not ascii and (text := _of_container(code, value)):
        return text
    raise _refusal(value)


implements(str)(lambda code, value=lift(""), /: as_text(code, value, str))  # noqa: B008
implements(repr)(lambda code, value, /: as_text(code, value, repr))
implements(ascii)(lambda code, value, /: as_text(code, value, ascii))


def _refusal(value: Value) -> Unsupported:
    is_set = lookup.kind_of(value) in (set, frozenset)
    advice = "put it in sorted()" if is_set else "build the text from numbers and strings"
    return Unsupported(f"{value.type.noun} as text", advice)


def _by_method(code: Code, convert: Any, value: Value) -> Value:
    (kind,) = special.classes_of(code, value)
    is_str = convert is str and special.member(code, kind, "__str__") is not object.__str__
    if convert is ascii:
        raise _refusal(value)
    if own := special.call(code, "__str__" if is_str else "__repr__", value):
        return strings.require_text(own)
    if not special.defines(code, value, "__repr__"):
        return as_text(code, value, convert)
    if special.member(code, kind, "__str__") is vars(Enum)["__str__"]:
        return atoms.tabulate(code, str, value)
    raise _refusal(value)


def _of_number(code: Code, number: Value, convert: Any) -> Value:
    type_ = number.type
    plain = {int, float} if convert is not str else {*type_.kinds} - {bool, np.bool_, np.float32}
    if (
        isinstance(type_, Int)
        and len(type_.kinds) == 1
        and (type_.high - type_.low <= _FEW_NUMBERS or not type_.kinds <= plain)
    ):
        return atoms.tabulate(code, convert, number)
    if not type_.kinds <= plain:
        if len(type_.kinds) > 1:
            code.need_one_class("a number of several classes, as text")
        raise Unsupported("this number as text", "put it in int() or float()")
    if isinstance(type_, Float):
        return strings.joined(code, formatting.of_float(code, number))
    return _in_digits(code, number)


def _of_array(code: Code, array: Value) -> Value:
    is_numeric = isinstance(array.type.kind, type) and issubclass(array.type.kind, np.generic)
    if not is_numeric or len(array.type.axes) > 2:
        raise _refusal(array)
    if not code.unit.assumptions.read(probes.prints_arrays_as_usual):
        raise Unsupported("an array as text, after np.set_printoptions()", "use its tolist()")
    return standing_in(format_stand_ins.of_array)(code, array)


def _of_container(code: Code, value: Value) -> Value | None:
    """Python writes `...` for one within itself. Here that stops, as data that is too deep."""
    classes, read = special.classes_of(code, value), code.unit.assumptions.read
    if classes and (shown := read(probes.shown_fields, classes[0])):
        title, *names = shown
        with code.opening(classes[0]):
            members = ((f"{name}=", attributes.get(code, value, name)) for name in names)
            return _enclosed(code, f"{title}(", members, ")")
    kind = classes[0] if classes else sequences.kind_of(value) or lookup.kind_of(value)
    if kind is tuple and is_tuple(value):
        members = (("", item) for item in items_of(value))
        return _enclosed(code, "(", members, ",)" if len(items_of(value)) == 1 else ")")
    if kind not in _CONTAINERS:
        return None
    rows = lookup.columns(code, value) if lookup.kind_of(value) else [in_memory(code, value)]
    with code.opening(*(row.type for row in rows)):
        return standing_in(_CONTAINERS[kind])(code, value)


def _enclosed(code: Code, start: str, members: Iterable[tuple[str, Value]], end: str) -> Value:
    pieces = [lift(start)]
    for at, (label, item) in enumerate(members):
        pieces += [lift(", " * bool(at) + label), as_text(code, item, repr)]
    return strings.joined(code, [*pieces, lift(end)])


def _quoted(code: Code, text: Value) -> Value:
    """With a quote in it, Python may choose the other pair."""
    result = lists.new(code, str, role="quoted")

    def add(letter: Value) -> None:
        is_plain = comparison.compare(code, "!=", letter, lift("'"))
        code.check(is_plain.ir, "the repr() of a string with a quote in it")
        strings.append(code, result, atoms.tabulate(code, lambda each: repr(each)[1:-1], letter))

    strings.append(code, result, lift("'"))
    looping.iterate(code, text, add)
    return strings.append(code, result, lift("'"))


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
