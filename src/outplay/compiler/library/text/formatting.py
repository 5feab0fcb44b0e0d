"""`format` and its mini-language, and the built-ins that write an integer in another base."""

import re
from collections.abc import Sequence
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import by_cases, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import as_float, narrow
from outplay.compiler.library.text import decimals, format_stand_ins
from outplay.compiler.operations import atoms, sequences, special
from outplay.compiler.operations.containers import strings
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import FLOAT, INTEGER_KINDS, Float, Int, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, known, lift
from outplay.compiler.unsupported import Unsupported

_FEW_NUMBERS = 64
_SIZES = 0, 9999
_VARIES = "\0"
"""In a spec, it stands for a width or a precision that only the running rules know."""
_SPEC = re.compile(
    r"(?:(?P<fill>[^\0])?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<alternate>#?)(?P<zero>0?)"
    r"(?P<width>[0-9]{1,4}|\0)?(?P<group>[,_]?)(?:\.(?P<precision>[0-9]{1,4}|\0))?"
    r"(?P<letter>[bodxXeEfFgG%s]?)"
)
_BASES = {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}
_NOTATIONS = {
    "e": decimals.scientific,
    "f": decimals.fixed,
    "%": decimals.fixed,
    "g": decimals.general,
    "": decimals.with_a_point,
}


def _call(code: Code, stand_in: Any, *arguments: Any) -> Value:
    given = (each if isinstance(each, Value) else lift(each) for each in arguments)
    return standing_in(stand_in)(code, *given)


def _with_prefix(letter: str, code: Code, number: Value, /) -> Value:
    whole = sequences.as_index(code, number)
    sign, digits = _of_integer(code, whole, letter, "", f"0{letter}")
    return _call(code, format_stand_ins.aligned, sign, digits, "", " ", 0)


for _function, _letter in ((bin, "b"), (oct, "o"), (hex, "x")):
    implements(_function)(partial(_with_prefix, _letter))


@implements(format)
def _format(code: Code, value: Value, spec: Value | None = None, /) -> Value:
    if spec and type(known(spec)) is not str:
        raise Unsupported("a format that is not a constant", 'write it as f"{value:>{width}}"')
    return in_format(code, value, [spec] if spec else [])


@by_cases(0)
def in_format(code: Code, value: Value, pieces: Sequence[Value]) -> Value:
    """The spec is made of these: constants, and integers that vary."""
    numbers = [each for each in pieces if type(known(each)) not in (str, int)]
    spec = "".join(str(known(x)) if type(known(x)) in (str, int) else _VARIES for x in pieces)
    if any(not isinstance(each.type, Int) or each.type.kinds != {int} for each in numbers):
        raise Unsupported("a format that is not a constant", "let only a width or a precision vary")
    if len(special.classes_of(code, value)) > 1 and (numbers or not _is_plain(code, value)):
        return cases(code, value, lambda form: in_format(code, form, pieces), group=type)
    if numbers and special.defines(code, value, "__format__"):
        raise _refusal(value, spec)
    if own := special.call(code, "__format__", value, lift(spec)):
        return strings.require_text(own)
    parts = _parsed(value, spec) if spec.count(_VARIES) == len(numbers) else None
    if not numbers and _is_plain(code, value, _FEW_NUMBERS if parts else atoms.MAX_TABLE):
        return atoms.tabulate(code, lambda constant: format(constant, spec), value)
    if not spec and not (isinstance(value.type, Float) and np.float32 in value.type.kinds):
        return _as_text(code, value)
    if any(_formats_its_text(code, kind) for kind in special.classes_of(code, value)):
        value = _as_text(code, value)
    if not parts:
        raise _refusal(value, spec)
    return _by_parts(code, atoms.as_number(code, value), parts, numbers)


def _parsed(value: Value, spec: str) -> re.Match[str] | None:
    """None also for `#` on a float, and for zeros that would need separators."""
    if not (parts := _SPEC.fullmatch(spec)):
        return None
    is_whole = parts["letter"].lower() in _BASES and not isinstance(value.type, Float)
    has_zeros = (parts["fill"] or parts["zero"]) == "0" and parts["align"] in ("=", None)
    return (
        None if (parts["alternate"] and not is_whole) or (parts["group"] and has_zeros) else parts
    )


def _as_text(code: Code, value: Value) -> Value:
    return special.CALL[0](code, lift(str), [value])


def _is_plain(code: Code, value: Value, most: int = 0) -> bool:
    """Whether Python can format all that it may be beforehand, with none of the rules' code."""
    type_ = value.type
    if isinstance(type_, Int):
        return len(type_.kinds) == 1 and type_.high - type_.low < most
    is_own = any(special.defines(code, value, x) for x in ("__format__", "__str__", "__repr__"))
    is_known = is_number(value) and known(value) is not UNKNOWN
    return (is_known or bool(atoms_of(type_))) and not is_own


def _formats_its_text(code: Code, kind: type) -> bool:
    return special.member(code, kind, "__format__") is vars(Enum)["__format__"]


def _refusal(value: Value, spec: str) -> Unsupported:
    what = f"{value.type.noun} in the format `{spec.replace(_VARIES, '{}')}`"
    return Unsupported(what, "use str(), and then a method such as rjust()")


def _by_parts(code: Code, value: Value, parts: re.Match[str], numbers: list[Value]) -> Value:
    varying = iter(narrow(code, each, _SIZES, "a negative or huge width") for each in numbers)
    width, precision = (
        next(varying) if size == _VARIES else lift(int(size)) if size else None
        for size in parts.group("width", "precision")
    )
    letter, kind = parts["letter"].lower(), _formatted_as(code, value, parts)
    fill = parts["fill"] or parts["zero"] or " "
    align = parts["align"] or ("<" if kind is str else "=" if parts["zero"] else ">")
    try:
        format(kind(), parts.string.replace(_VARIES, "1"))
    except ValueError:
        code.throw(ValueError, "a format that this value does not take")

    if kind is str:
        sign, text = lift(""), _call(code, format_stand_ins.cut, value, precision)
    elif kind is int:
        prefix = f"0{parts['letter']}" if parts["alternate"] and _BASES[letter] != 10 else ""
        sign, text = _of_integer(
            code, arithmetic.to_int(code, value), letter, parts["sign"], prefix
        )
    else:
        sign, text = of_float(code, value, letter, parts["sign"], precision)
    if parts["group"]:
        size = 4 if _BASES.get(letter, 10) != 10 else 3
        text = _call(code, format_stand_ins.grouped, text, parts["group"], size)
    if parts["letter"].isupper():
        text = _call(code, format_stand_ins.in_capitals, text)
    return _call(code, format_stand_ins.aligned, sign, text, width and align, fill, width or 0)


def _formatted_as(code: Code, value: Value, parts: re.Match[str]) -> type:
    if sequences.kind_of(value) is str:
        return str
    if not is_number(value) or (np.float32 in value.type.kinds and not parts["letter"]):
        raise _refusal(value, parts.string)
    return int if isinstance(value.type, Int) and parts["letter"].lower() in _BASES else float


def _of_integer(code: Code, number: Value, letter: str, plus: str, prefix: str) -> Sequence[Value]:
    given = number, _BASES[letter], plus.strip("-"), prefix
    return sequences.unpack(code, _call(code, format_stand_ins.of_integer, *given), 2)


def of_float(
    code: Code, number: Value, letter: str = "", plus: str = "", precision: Value | None = None
) -> Sequence[Value]:
    """Its sign, and the rest."""
    if isinstance(number.type, Float) and number.type.kinds & INTEGER_KINDS:
        code.need_one_class("a number that may be an integer or a float, as text")
    notation = _NOTATIONS[letter] if letter or precision else decimals.shortest
    double = Value(FLOAT, (as_float(code, number),))
    given = double, notation, precision or 6, plus.strip("-"), letter == "%"
    return sequences.unpack(code, _call(code, format_stand_ins.of_float, *given), 2)
