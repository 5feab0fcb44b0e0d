"""What the other end of a protocol sends, as lines of text. Any bytes at all may come."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from outplay.text.decoding import BYTE_ORDER_MARK, UNICODE, encoding_of

MAX_LINE = 2**20
TOO_LONG = f"the line is longer than {MAX_LINE:,} characters, the limit"

_CHUNK = 2**16
_PIECE = re.compile(r"[^\r\n]*+[\r\n]|[^\r\n]+")


def read_lines(stream: Any) -> Iterator[str]:
    """Each line of a buffered binary stream, with its end, as soon as that has come.

    A CR ends one too, as in UCI. One that is too long is cut, but so that `is_too_long` sees it.
    """
    line = ""
    for text in _texts(stream):
        for piece in _PIECE.findall(text):
            line = line[: MAX_LINE + 1] + piece
            if line[-1] in "\r\n":
                yield line
                line = ""
    if line:
        yield line


def without_returns(lines: Iterator[str]) -> Iterator[str]:
    """In GTP a CR ends no line, and is discarded."""
    whole = ""
    for line in lines:
        whole = whole[: MAX_LINE + 1] + line.removesuffix("\r")
        if not line.endswith("\r"):
            yield whole
            whole = ""
    if whole:
        yield whole


def is_too_long(line: str) -> bool:
    return len(line.rstrip("\r\n")) > MAX_LINE


def _texts(stream: Any) -> Iterator[str]:
    """A script may have been saved in UTF-16. A file's name that is not UTF-8 still names it."""
    data = stream.read1(_CHUNK)
    encoding = encoding_of(data, UNICODE) or "utf-8"
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    while data:
        yield decoder.decode(data).replace(BYTE_ORDER_MARK, "")
        data = stream.read1(_CHUNK)
    yield decoder.decode(b"", final=True)
