"""Numbers, containers and arrays as text, in the Python that compiles."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from outplay.compiler.library.text.text_stand_ins import DIGITS
from outplay.compiler.syntax.registry import stop_unless

_LINE = 75
_MOST_ELEMENTS = 1000
"""NumPy leaves out the middle of a larger array."""
_WIDEST_RATIO = 1000
"""It writes floats that are further apart with exponents."""


def of_integer(number: int, base: int, plus: str, prefix: str) -> tuple[str, str]:
    size = abs(number)
    digits: list[str] = []
    while size or not digits:
        digits.append(DIGITS[size % base])
        size //= base
    return ("-" if number < 0 else plus) + prefix, "".join(reversed(digits))


def of_float(
    number: float, notation: Callable[..., str], precision: int, plus: str, is_percent: bool
) -> tuple[str, str]:
    size = abs(number) * (100 if is_percent else 1)
    text = notation(size, precision) if math.isfinite(size) else "inf" if size > 0 else "nan"
    is_negative = not math.isnan(number) and math.copysign(1, number) < 0
    return "-" if is_negative else plus, text + "%" * is_percent


def cut(text: str, most: int | None) -> str:
    return text if most is None else text[:most]


def grouped(text: str, separator: str, size: int) -> str:
    """In the digits before any point or exponent."""
    count = len(text) if size == 4 else len(text) - len(text.lstrip(DIGITS[:10]))
    return "".join(
        separator * (0 < at < count and (count - at) % size == 0) + letter
        for at, letter in enumerate(text)
    )


def in_capitals(text: str) -> str:
    return text.upper()


def aligned(sign: str, text: str, align: str | None, fill: str, width: int) -> str:
    spare = width - len(sign) - len(text)
    if align == "=":
        return sign + fill * spare + text
    before = spare if align == ">" else spare // 2 if align == "^" else 0
    return fill * before + sign + text + fill * (spare - before) if align else sign + text


def of_list(row: Any) -> str:
    return "[" + ", ".join(map(repr, row)) + "]"


def of_tuple(row: Any) -> str:
    return "(" + ", ".join(map(repr, row)) + "," * (len(row) == 1) + ")"


def of_dict(mapping: Any) -> str:
    return "{" + ", ".join([f"{key!r}: {value!r}" for key, value in mapping.items()]) + "}"


def of_counter(counter: Any) -> str:
    return f"Counter({dict(counter.most_common())})" if counter else "Counter()"


def of_array(array: Any) -> str:
    """Of whole numbers, with one axis or two."""
    stop_unless(0 < array.size <= _MOST_ELEMENTS)
    words = [_element(each) for each in array.flat]
    width, columns, depth = max(map(len, words)), array.shape[-1], array.ndim
    in_a_line = (_LINE - 2 * depth + 1) // (width + 1)
    text: str = "[" * depth
    for at, word in enumerate(words):
        if at % columns:
            text += " " if at % columns % in_a_line else "\n" + " " * depth
        elif at:
            text += "]\n ["
        text += word.rjust(width)
    return text + "]" * int(depth)


def _element(number: Any) -> str:
    if isinstance(number, np.bool_):
        return " True" if number else "False"
    if isinstance(number, np.integer):
        return str(number)
    stop_unless(abs(number) <= _WIDEST_RATIO and number == int(number))
    return "-" * (math.copysign(1, number) < 0) + f"{abs(int(number))}."
