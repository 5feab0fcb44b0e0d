"""Methods of strings, deques and dicts, written in the Python that compiles.

Each is written out at its call. As in the rules themselves, an exception only stops the code.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from outplay.compiler.syntax.registry import raise_unless


def most_common(counter: Any, n: int | None = None) -> list[Any]:
    ranked = sorted(counter.items(), key=lambda pair: -pair[1])
    return ranked if n is None else ranked[: max(n, 0)]


def total(counter: Any) -> Any:
    return sum(counter.values())


def elements(counter: Any) -> Iterator[Any]:
    for key, count in counter.items():
        for _ in range(count):
            yield key


def popitem(mapping: Any) -> tuple[Any, Any]:
    if not mapping:
        raise KeyError
    key = list(mapping)[-1]
    return key, mapping.pop(key)


def pop_either_end(mapping: Any, last: bool = True) -> tuple[Any, Any]:
    if not mapping:
        raise KeyError
    key = list(mapping)[-1 if last else 0]
    return key, mapping.pop(key)


def move_to_end(mapping: Any, key: Any) -> None:
    kept = next(each for each in mapping if each == key)
    mapping[kept] = mapping.pop(kept)


def rotate(queue: Any, steps: int = 1) -> None:
    if queue:
        for _ in range(-steps % len(queue)):
            queue.append(queue.popleft())


def extendleft(queue: Any, items: Iterable[Any]) -> None:
    for item in list(items):
        queue.appendleft(item)


def index_between(items: Any, sought: Any, start: int, stop: int = 2**31) -> int:
    skipped = start if start >= 0 else max(len(items) + start, 0)
    return int(skipped + items[start + 0 : stop + 0].index(sought))


def startswith(text: str, prefix: Any, start: int | None = None) -> bool:
    if start is not None:
        if start > len(text):
            return False
        text = text[start:]
    if isinstance(prefix, tuple):
        return any(text[: len(each)] == each for each in prefix)
    return bool(text[: len(prefix)] == prefix)


def endswith(text: str, suffix: Any) -> bool:
    if isinstance(suffix, tuple):
        return any(text[max(len(text) - len(each), 0) :] == each for each in suffix)
    return bool(text[max(len(text) - len(suffix), 0) :] == suffix)


def index(text: str, part: str, start: int = 0, end: int | None = None) -> int:
    place = text.find(part, start) if end is None else text.find(part, start, end)
    raise_unless(place >= 0, ValueError)
    return place


def count(text: str, part: str, start: int = 0, end: int | None = None) -> int:
    text = text if end is None else text[:end]
    found, place = 0, text.find(part, start)
    while place >= 0:
        found, place = found + 1, text.find(part, place + max(len(part), 1))
    return found


def replace(text: str, old: str, new: str, count: int = -1) -> str:
    return new.join(text.split(old, count))


def split(text: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    if sep is None:
        if maxsplit >= 0:
            raise ValueError
        spaced = "".join(" " if letter.isspace() else letter for letter in text)
        return [word for word in _cut(spaced, " ", -1) if word]
    return _cut(text, sep, maxsplit)


def _cut(text: str, sep: str, most: int) -> list[str]:
    if not sep:
        raise ValueError
    pieces: list[str] = []
    start, place = 0, text.find(sep)
    while place >= 0 and len(pieces) != most:
        pieces.append(text[start:place])
        start = place + len(sep)
        place = text.find(sep, start)
    pieces.append(text[start:])
    return pieces


def partition(text: str, sep: str) -> tuple[str, str, str]:
    pieces = _cut(text, sep, 1)
    return (pieces[0], sep, pieces[1]) if len(pieces) == 2 else (text, "", "")


def lstrip(text: str, chars: str | None = None) -> str:
    start = 0
    while start < len(text) and (text[start].isspace() if chars is None else text[start] in chars):
        start += 1
    return text[start:]


def rstrip(text: str, chars: str | None = None) -> str:
    return text[::-1].lstrip(chars)[::-1]


def strip(text: str, chars: str | None = None) -> str:
    return text.lstrip(chars).rstrip(chars)


def upper(text: str) -> str:
    return "".join(letter.upper() for letter in text)


def lower(text: str) -> str:
    if "\N{GREEK CAPITAL LETTER SIGMA}" in text:  # its small form depends on its place
        raise ValueError
    return "".join(letter.lower() for letter in text)


def isdigit(text: str) -> bool:
    return bool(text) and all(letter.isdigit() for letter in text)


def isalpha(text: str) -> bool:
    return bool(text) and all(letter.isalpha() for letter in text)


def whole_number(text: str) -> int:
    """`int(text)`, where that is digits and perhaps a minus sign."""
    is_negative = text[0] == "-"
    if len(text) == is_negative:
        raise ValueError
    number = 0
    for place in range(is_negative, len(text)):
        number = number * 10 + int(text[place])
    return -number if is_negative else number
