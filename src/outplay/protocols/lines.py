"""The commands that a controller sends, as lines of text. Any bytes at all may come."""

from collections.abc import Iterator
from typing import BinaryIO

MAX_LINE = 2**20
_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"


def read_lines(stream: BinaryIO) -> Iterator[str]:
    """Of a line that is longer than MAX_LINE bytes, the rest is dropped."""
    while data := stream.readline(MAX_LINE):
        rest = data
        while len(rest) == MAX_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE)
        # A file's name that is not UTF-8 must still name its file.
        yield data.decode(errors="surrogateescape").lstrip(_MARK)
