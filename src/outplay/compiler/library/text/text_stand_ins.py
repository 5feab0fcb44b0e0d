"""Padding, case, searching from the right, and reading numbers, in the Python that compiles."""

from typing import Any

from outplay.compiler.syntax.registry import raise_unless, stop_unless

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def _padding(text: str, width: int, fill: str) -> str:
    if len(fill) != 1:
        raise TypeError
    return fill * (width - len(text))


def ljust(text: str, width: int, fill: str = " ", /) -> str:
    return text + _padding(text, width, fill)


def rjust(text: str, width: int, fill: str = " ", /) -> str:
    return _padding(text, width, fill) + text


def center(text: str, width: int, fill: str = " ", /) -> str:
    padding = _padding(text, width, fill)
    left = (len(padding) + width % 2) // 2
    return padding[:left] + text + padding[left:]


def zfill(text: str, width: int, /) -> str:
    signs = 1 if text and text[0] in "+-" else 0
    return text[:signs] + _padding(text, width, "0") + text[signs:]


def rfind(text: str, part: str, start: int = 0, end: int | None = None, /) -> int:
    stop_unless(start >= 0)
    text = text if end is None else text[:end]
    place = text[::-1].find(part[::-1])
    found = len(text) - len(part) - place
    return -1 if place < 0 or found < start else found


def rindex(text: str, part: str, start: int = 0, end: int | None = None, /) -> int:
    place = text.rfind(part, start, end)
    raise_unless(place >= 0, ValueError)
    return place


def rsplit(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    backwards = text[::-1].split(None if sep is None else sep[::-1], maxsplit)
    return [piece[::-1] for piece in reversed(backwards)]


def rpartition(text: str, sep: str, /) -> tuple[str, str, str]:
    after, middle, before = text[::-1].partition(sep[::-1])
    return before[::-1], middle[::-1], after[::-1]


def capitalize(text: str) -> str:
    stop_unless("\N{GREEK CAPITAL LETTER SIGMA}" not in text)
    return text[0].capitalize() + text[1:].lower() if text else ""


def isupper(text: str) -> bool:
    return any(x.isupper() for x in text) and not any(
        x.istitle() > x.isupper() or x.islower() for x in text
    )


def islower(text: str) -> bool:
    return any(x.islower() for x in text) and not any(x.istitle() for x in text)


def isspace(text: str) -> bool:
    return bool(text) and all(letter.isspace() for letter in text)


def isalnum(text: str) -> bool:
    return bool(text) and all(letter.isalnum() for letter in text)


def swapcase(text: str) -> str:
    stop_unless("\N{GREEK CAPITAL LETTER SIGMA}" not in text)  # its small form depends on its place
    return "".join(letter.swapcase() for letter in text)


def removeprefix(text: str, prefix: str, /) -> str:
    return text[len(prefix) if text.startswith("" + prefix) else 0 :]


def removesuffix(text: str, suffix: str, /) -> str:
    return text[: len(text) - (len(suffix) if text.endswith("" + suffix) else 0)]


def translate(text: str, table: Any, /) -> str:
    letters = []
    for letter in text:
        new = table.get(ord(letter), letter)
        if isinstance(new, int):
            letters.append(chr(new))
        elif new is not None:
            letters.append(new)
    return "".join(letters)


def from_base(text: str, base: int) -> int:
    """It stops at what Python might yet read, such as spaces and underscores."""
    stop_unless(2 <= base <= len(DIGITS))
    start = signs = 1 if text.startswith("-") else 0
    if text[start : start + 2] == ("0b" if base == 2 else "0x") and base in (2, 16):
        start += 2
    stop_unless(start < len(text))
    number = 0
    for letter in text[start:]:
        digit = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ".find(letter)
        digit -= 26 * (digit >= len(DIGITS))
        stop_unless(0 <= digit < base)
        number = number * base + digit
    return -number if signs else number


def title(text: str) -> str:
    stop_unless("\N{GREEK CAPITAL LETTER SIGMA}" not in text)
    result, is_in_word = "", False
    for letter in text:
        result += letter.lower() if is_in_word else letter.title()
        is_in_word = letter.islower() or letter.istitle()
    return result


def splitlines(text: str, /) -> list[str]:
    stop_unless(not any(letter in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029" for letter in text))
    lines = text.split("\n")
    return lines if lines[-1] else lines[:-1]
