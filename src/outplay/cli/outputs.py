"""The one way that a command writes a file: whole, and over nothing but its own earlier output.

    file = OutputFile(path, "bandit", overwrite)   # before the work, so that a bad name costs none
    file.write(data)

A picture or a page is sealed with the command's name and a checksum, so one that has since been
edited is no longer the command's own. A format with no room for a seal, such as CSV or JSON, is
recognised by its content: see `is_own`.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Callable, Iterable
from typing import Annotated

import typer

from outplay.errors import InputError
from outplay.text import read_limited, replace_file
from outplay.text.files import is_stream

OverwriteOption = Annotated[
    bool,
    typer.Option("--overwrite", help="Replace a file that is not this command's earlier output."),
]
ADVICE = "Choose another name, or add --overwrite."

_LARGEST_SEALED = 2**28
_PNG_END = 12
"""The bytes of a PNG's closing chunk."""
_SEAL_ROOM = 200
_COMMENTS = {
    b"<": (b"<!-- %s -->", b"</"),
    b"%PDF": (b"%% %s", b"startxref"),
    b"digraph": (b"// %s", b"}"),
}
"""By how a file starts: the form of a comment, and the closing words that the seal precedes."""


class OutputFile:
    def __init__(
        self,
        path: str,
        command: str,
        overwrite: bool = False,
        *,
        is_own: Callable[[str], bool] | None = None,
        advice: str = ADVICE,
    ) -> None:
        """`is_own(path)` says whether the file there may go. With it, nothing is sealed."""
        self.path, self._command, self._is_own, self._advice = path, command, is_own, advice
        self._overwrite = overwrite
        self._digests: set[bytes] = set()
        _require_writable(path)
        self._require_free()

    def write(self, content: str | bytes) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        data = data if self._is_own else sealed(data, self._command)
        self._require_free()  # again, since the work may have taken hours
        self._digests.add(hashlib.sha256(data).digest())  # first, or Ctrl-C could come between
        replace_file(self.path, data)

    def _require_free(self) -> None:
        if not self._overwrite and not self._is_free():
            raise InputError(
                f"{self.path} exists, and what is already there is not the output of this "
                f"`outplay {self._command}`. It has been left as it is. {self._advice}"
            )

    def _is_free(self) -> bool:
        if not os.path.exists(self.path) or is_stream(self.path):
            return True
        try:
            data = read_limited(self.path, _LARGEST_SEALED)
            if not data or hashlib.sha256(data).digest() in self._digests:
                return True
            return self._is_own(self.path) if self._is_own else _has_seal(data, self._command)
        except InputError:
            return False


def require_distinct(outputs: Iterable[str | None], inputs: Iterable[str | None] = ()) -> None:
    """Not even --overwrite lets a command write over its own input, or write one file twice."""
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in outputs:
        if path and not is_stream(path):
            if os.path.realpath(path) in taken:
                raise InputError(f"{path} is named twice, and would be overwritten.")
            taken.add(os.path.realpath(path))


def _require_writable(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if os.path.isdir(path) or not path:
        raise InputError(f"Cannot write {path!r}: it is a folder.")
    if not os.path.isdir(folder):
        raise InputError(f"Cannot write {path}: there is no folder {folder}.")
    needed = [path] if os.path.exists(path) else []
    needed += [] if is_stream(path) else [os.path.dirname(os.path.realpath(path))]
    if not all(os.access(each, os.W_OK) for each in needed):
        raise InputError(f"Cannot write {path}: permission denied.")


def sealed(data: bytes, command: str) -> bytes:
    """With a comment, in the format's own syntax, that says what wrote the rest."""
    seal = b"outplay %s %08x" % (command.encode(), zlib.crc32(data))
    if data.startswith(b"\x89PNG"):
        chunk = b"tEXtComment\0" + seal
        chunk = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        return data[:-_PNG_END] + chunk + data[-_PNG_END:]
    for start, (comment, closing) in _COMMENTS.items():
        if data.startswith(start):
            body, closing, end = data.rpartition(closing)
            return body + comment % seal + b"\n" + closing + end
    raise ValueError("This format has no room for a seal, so it needs `is_own`.")


def _has_seal(data: bytes, command: str) -> bool:
    seal = rb"(?s)(?:<!-- |% |// )outplay \w+ \w{8}(?: -->)?\n|.{4}tEXtComment\0outplay \w+ .{12}"
    rest = data[:-_SEAL_ROOM] + re.sub(seal, b"", data[-_SEAL_ROOM:])
    try:
        return sealed(rest, command) == data
    except ValueError:
        return False
