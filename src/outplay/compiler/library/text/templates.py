"""`str.format`, which f-strings use too, and `%` on a string."""

import itertools
import operator
import re
import string
from collections.abc import Iterator

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.library.text.conversions import as_text
from outplay.compiler.library.text.formatting import in_format
from outplay.compiler.operations import atoms, sequences, special
from outplay.compiler.operations.containers import lookup, strings
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax import attributes
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.values import is_number, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import Unsupported

_CONVERSIONS = {"s": str, "r": repr, "a": ascii}
_FIELD = re.compile(r"([^.[]*)((?:\.\w+|\[[^]]+\])*)")
_STEP = re.compile(r"\.(\w+)|\[([^]]+)\]")
_DIRECTIVE = re.compile(
    r"%(?:\((?P<key>\w+)\))?(?P<flags>[-+ 0]*)(?P<width>[0-9]*)(?P<precision>\.[0-9]+)?"
    r"(?P<letter>.?)"
)


def formatted(code: Code, template: Value, /, *values: Value, **named: Value) -> Value:
    refusal = Unsupported("format() on this string", "use an f-string")
    given = {str(at): each for at, each in enumerate(values)} | named
    unnamed, styles = itertools.count(), set[bool]()

    def field(name: str) -> Value:
        if not (parts := _FIELD.fullmatch(name)):
            raise refusal
        styles.update([] if parts[1].isidentifier() else [bool(parts[1])])
        if (value := given.get(parts[1] or str(next(unnamed)))) is None or len(styles) > 1:
            raise refusal
        for attribute, key in _STEP.findall(parts[2]):
            value = attributes.get(code, value, attribute) if attribute else _item(code, value, key)
        return value

    def spec_of(text: str) -> Iterator[Value]:
        for literal, name, spec, conversion in _parsed(text, refusal):
            if spec or conversion:
                raise refusal
            yield from [lift(literal), *([] if name is None else [field(name)])]

    def piece(name: str, spec: str, conversion: str | None) -> Value:
        value, pieces = field(name), list(spec_of(spec))
        if conversion and conversion not in _CONVERSIONS:
            raise refusal
        value = as_text(code, value, _CONVERSIONS[conversion]) if conversion else value
        return in_format(code, value, pieces)

    pieces = []
    for literal, name, spec, conversion in _parsed(known(template), refusal):
        pieces += [lift(literal)] * bool(literal)
        pieces += [] if name is None else [piece(name, spec, conversion)]
    return strings.joined(code, pieces)


def _parsed(
    template: object, refusal: Unsupported
) -> list[tuple[str, str | None, str, str | None]]:
    try:
        if type(template) is str:
            return list(string.Formatter().parse(template))  # type: ignore[arg-type]
    except ValueError:
        pass
    raise refusal


def _item(code: Code, holder: Value, key: str, is_name: bool = False) -> Value:
    index = lift(int(key) if key.isdecimal() and not is_name else key)
    return special.CALL[0](code, lift(operator.getitem), [holder, index])


def _interpolated(code: Code, template: Value, given: Value) -> Value:
    refusal = Unsupported("`%` on this string", "use an f-string")
    text = known(template)
    if type(text) is not str or (sequences.kind_of(given) is tuple) != is_tuple(given):
        raise refusal
    fields = [each for each in _DIRECTIVE.finditer(text) if each[0] != "%%"]
    if lookup.kind_of(given) is dict and all(each["key"] for each in fields):
        values = [_item(code, given, each["key"], is_name=True) for each in fields]
    else:
        values = list(items_of(given)) if is_tuple(given) else [given]
        if len(values) != len(fields) or any(each["key"] for each in fields):
            raise refusal
    pieces, done = [], 0
    for value, field in zip(values, fields, strict=True):
        pieces.append(lift(text[done : field.start()] % ()))
        pieces.append(cases(code, value, lambda form, x=field: _directed(code, form, x, refusal)))  # type: ignore[misc]
        done = field.end()
    return strings.joined(code, [*pieces, lift(text[done:] % ())])


def _directed(code: Code, value: Value, field: re.Match[str], refusal: Unsupported) -> Value:
    """By the spec of `format` that means the same."""
    flags, width, letter = field.group("flags", "width", "letter")
    side, precision = "<" if "-" in flags else ">", field["precision"] or ""
    if letter in _CONVERSIONS or (letter == "c" and not precision):
        text = (
            _character(code, value) if letter == "c" else as_text(code, value, _CONVERSIONS[letter])
        )
        return in_format(code, text, [lift((side + width if width else "") + precision)])
    if not is_number(value := atoms.as_number(code, value)):
        raise refusal
    if letter in ("d", "i") and not precision:
        value, letter = arithmetic.to_int(code, value), "d"
    elif letter in ("o", "x", "X") and not precision:
        value = sequences.as_index(code, value)
    elif letter not in ("e", "E", "f", "F", "g", "G"):
        raise refusal
    sign = "+" if "+" in flags else " " * (" " in flags)
    start = f"{sign}0" if "0" in flags and side == ">" else side + sign
    return in_format(code, value, [lift(start + width + precision + letter)])


def _character(code: Code, value: Value) -> Value:
    if sequences.kind_of(value) is str:
        return sequences.unpack(code, value, 1)[0]
    return special.CALL[0](code, lift(chr), [value])


strings.INTERPOLATE.append(_interpolated)
