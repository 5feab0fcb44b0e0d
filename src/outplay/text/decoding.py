"""Bytes as text. chardet says which encoding they are in."""

import re
from collections.abc import Iterator, Sequence

from outplay.errors import InputError

BYTE_ORDER_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"

UNICODE = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
WESTERN = ("cp1252", *UNICODE)
"""For notation, which has too few letters to tell one language from another."""
WORLDWIDE = (*WESTERN, "cp1250", "cp1251", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949")
"""For records of games, with their players' names and their comments."""

_END_OF_FILE = "\x1a"
"""As DOS programs mark it."""


def decode(data: bytes, source: str, candidates: Sequence[str] = WESTERN) -> str:
    """Bytes as text, with `\\n` between lines. `source` names them in an error."""
    encoding = encoding_of(data.removesuffix(_END_OF_FILE.encode()), candidates)
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise InputError(f"{source} is not text.")
    return unix_lines(text.lstrip(BYTE_ORDER_MARK).rstrip(_END_OF_FILE))


def encoding_of(data: bytes, candidates: Sequence[str]) -> str | None:
    """The likeliest of these, or the first if none fits. None for what is not text."""
    import chardet

    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=candidates,
        no_match_encoding=candidates[0],
        compat_names=False,
    )["encoding"]


def numbered_lines(text: str, content: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """The lines that the pattern finds, each with its number. The others cost next to nothing."""
    number, counted = 1, 0
    for line in content.finditer(text):
        number, counted = number + text.count("\n", counted, line.start()), line.start()
        yield number, line[0]


def unix_lines(text: str) -> str:
    """Windows ends a line with CR CR LF when it converts one that already had CR LF."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
