"""`format`, and the built-ins that write an integer in another base."""

import re
from functools import partial

import numpy as np

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.library.text import text_stand_ins
from outplay.compiler.operations import sequences
from outplay.compiler.operations.containers import strings
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import Float, Int, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported

_FEW_NUMBERS = 64
_SPEC = re.compile(r"(?:(.)?([<>])|(0))?([1-9][0-9]{0,2})?([bodxs]?)")
_BASES = {"b": 2, "o": 8, "x": 16}
_in_base = standing_in(text_stand_ins.in_base)


def _with_prefix(letter: str, code: Code, number: Value, /) -> Value:
    whole = sequences.as_index(code, number)
    return _in_base(code, whole, lift(_BASES[letter]), lift(f"0{letter}"))


for _function, _letter in ((bin, "b"), (oct, "o"), (hex, "x")):
    implements(_function)(partial(_with_prefix, _letter))


@implements(format)
@by_cases(0)
def in_format(code: Code, value: Value, form: Value | None = None, /) -> Value:
    spec, type_ = known(form) if form else "", value.type
    if type(spec) is not str:
        raise Unsupported("a format that is not a constant", "write the width as a number")
    if not spec:
        return strings.formatted(code, value)
    is_double = isinstance(type_, Float) and type_.kinds <= {int, float, np.float64}
    if is_double and (fixed := re.fullmatch(r"(?:\.([1-9]))?f", spec)):
        return standing_in(text_stand_ins.fixed_point)(code, value, lift(int(fixed[1] or 6)))
    is_text = sequences.kind_of(value) is str and not atoms_of(type_)
    is_number = isinstance(type_, Int) and not type_.is_boolean and bool not in type_.kinds
    is_number = is_number and type_.high - type_.low > _FEW_NUMBERS
    fill, side, zero, width, letter = ((m := _SPEC.fullmatch(spec)) and m.groups()) or [None] * 5
    if is_number and letter in _BASES:
        text = _in_base(code, sequences.as_index(code, value), lift(_BASES[letter]), lift(""))
    elif (is_number and letter in ("", "d")) or (is_text and letter in ("", "s") and not zero):
        text = strings.formatted(code, value)
    else:
        return strings.formatted(code, value, lambda constant: format(constant, spec))
    if zero:
        return standing_in(text_stand_ins.zfill)(code, text, lift(int(width or 0)))
    is_left = side == "<" if side else is_text
    pad = standing_in(text_stand_ins.ljust if is_left else text_stand_ins.rjust)
    return pad(code, text, lift(int(width)), lift(fill or " ")) if width else text
