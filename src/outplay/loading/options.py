"""The `key=value,...` part of a GAME or BOT string."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

from outplay.errors import InputError
from outplay.text import plain_typography, shown
from outplay.text.typography import ONE_FOR_ONE, unquoted, visible

MAX_LENGTH = 10_000
MAX_VALUE_DIGITS = 1000
LONGEST_RANGE = 1000
"""A longer one is cut, and is still more than `balance` or `serve` takes."""
_RANGE = re.compile(r"(-?[0-9]{1,18}) *\.{2,3} *(-?[0-9]{1,18})")
_WORDS = {"true": True, "false": False, "none": None}
_NOT_FINITE = re.compile(r"[-+]?(?:inf|infinity|nan)", re.IGNORECASE)
_KEY = re.compile(r"\s*+([^\W\d][\w-]*+)\s*+=")
_ANYTHING = re.compile("")
# An apostrophe within a word, as in a name, opens no quote.
_TOKEN = re.compile(r""""[^"]*+"|(?<!\w)'[^']*+'|.""", re.DOTALL)
_WINDOWS_PATH = re.compile(r"""[A-Za-z]:\\|\\[^ntrxu'"]|\\[^\\]*\.[A-Za-z]""")
_LONG_NUMBER = re.compile(rf"(?<!\w)\d\w{{{MAX_VALUE_DIGITS}}}")


def parse_options(text: str) -> dict[str, Any]:
    """`size=9,heaps=(3,4),name=x` as a dict. A value is a Python literal, or else text."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The options are longer than {MAX_LENGTH:,} characters, the limit.")
    options: dict[str, Any] = {}
    seen = set()
    for item in _items(visible(text)):
        match = _KEY.match(item.translate(ONE_FOR_ONE))
        if not match:
            raise InputError(f"Cannot read the option {shown(item)}: write it as key=value.")
        key, value = match[1], item[match.end() :].strip()
        if key.replace("-", "_") in seen:
            raise InputError(f"The option {shown(key)} is given twice.")
        if not value:
            raise InputError(f"The option {shown(key)} has no value.")
        seen.add(key.replace("-", "_"))
        options[key] = _value(key, value)
    return options


def parse_choices(text: str) -> tuple[str, list[Any]]:
    """`size=7,9`, `size=7..9` or `heaps=(1,2),(3,4)`: an option's name, and its values."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The options are longer than {MAX_LENGTH:,} characters, the limit.")
    text = visible(text)
    match = _KEY.match(text.translate(ONE_FOR_ONE))
    items = list(_items(text[match.end() :], _ANYTHING)) if match else []
    if not match or not items or any(_KEY.match(item) for item in items):
        raise InputError(f"Cannot read {shown(text)}: write one option and its values: size=7,9.")
    return match[1].replace("-", "_"), [x for item in items for x in _values(match[1], item)]


def _values(key: str, text: str) -> Iterable[Any]:
    """One, or all of a range such as `3..6`, with both its ends."""
    if not (span := _RANGE.fullmatch(plain_typography(text))):
        return [_value(key, text)]
    first, last = map(int, span.groups())
    if first > last:
        raise InputError(f"Cannot read {shown(text)}: a range runs from low to high.")
    return range(first, last + 1)[:LONGEST_RANGE]


def _items(text: str, start_of_item: re.Pattern[str] = _KEY) -> Iterator[str]:
    """Split at the commas that come before an item, outside brackets and quotes."""
    plain, depth, starts = text.translate(ONE_FOR_ONE), 0, [0]
    for token in _TOKEN.finditer(plain):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "," and depth <= 0 and start_of_item.match(plain, token.end()):
            starts.append(token.end())
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        if kept := len(plain[start:end].rstrip(", \t\r\n")):
            yield text[start : start + kept].strip()


def _is_windows_path(text: str) -> bool:
    """If so, its backslashes are no escapes. Doubled ones are, as in Python."""
    single = text.replace("\\\\", "/")
    return bool(_WINDOWS_PATH.search(single)) or (text.startswith("\\\\") and "\\" in single)


def _value(key: str, text: str) -> Any:
    """Text, such as a path, keeps its own characters."""
    plain = plain_typography(text)
    if plain.lower() in _WORDS:
        return _WORDS[plain.lower()]
    if _NOT_FINITE.fullmatch(plain):
        return float(plain)
    if (inside := unquoted(text)) != text and (text[0] not in "'\"" or _is_windows_path(inside)):
        return inside
    if _LONG_NUMBER.search(plain):
        raise InputError(f"{shown(key)} has more than {MAX_VALUE_DIGITS:,} digits, the limit.")
    for form in dict.fromkeys((text, plain)):
        try:
            if (value := ast.literal_eval(form)) is not ...:
                return value
        except (ValueError, SyntaxError, TypeError, OverflowError, MemoryError, RecursionError):
            if form == plain and form.startswith(("(", "[", "{")):
                cause = f"Cannot read the value of the option {shown(key)}: {shown(text)}."
                raise InputError(cause) from None
    return text
