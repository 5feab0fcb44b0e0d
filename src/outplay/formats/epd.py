"""Chess positions in Extended Position Description: on each line a FEN, and then operations."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from outplay.errors import InputError
from outplay.formats.saved import Heading
from outplay.formats.transcript import Transcript, read_bytes, text_of
from outplay.text import plain_typography

POSITION = re.compile(
    r"\s*((?:\w+/){7}\w+)\s+([wb])\s+([-\w]+)\s+([-\w]+)(?:\s+(\d+)(?:\s+(\d+))?(?![^\s;]))?"
)
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"?|(;)|([^\s;]+)')


class Entry(NamedTuple):
    fen: str
    """With all six fields."""
    operations: dict[str, tuple[str, ...]]
    """Such as `{"bm": ("Qg6",), "id": ("WAC.001",)}`, or `{"D1": ("20",)}`."""
    line: int


def read(path: str | os.PathLike[str]) -> list[Entry]:
    """Only the syntax is checked: `Chess.from_text` says whether a position is possible."""
    source, entries = os.fspath(path), []
    for line, entry in _entries(read_bytes(path), source):
        if entry is None:
            raise InputError(f"{source}, line {line}{_NO_FEN}")
        entries.append(entry)
    return entries


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for line, entry in _entries(data, source):
        place = f"{source}, line {line}"
        if entry is None:
            yield Transcript(place, "chess", flaw=_NO_FEN)
        else:
            name = " ".join(entry.operations.get("id", ()))
            heading = Heading(tags={"Event": name} if name else {})
            yield Transcript(place, "chess", entry.fen, heading=heading)


_NO_FEN = ": the line does not begin with a position, such as 4k3/8/8/8/8/8/8/4K2R w K -."


def _entries(data: bytes, source: str) -> Iterator[tuple[int, Entry | None]]:
    lines = plain_typography(text_of(data, source)).split("\n")
    for number, line in enumerate(lines, 1):
        if line.strip("\x1a \t") and not line.lstrip().startswith(("#", "%", ";", "//")):
            yield number, _entry(line, number)


def _entry(line: str, number: int) -> Entry | None:
    if not (position := POSITION.match(line)):
        return None
    operations = _operations(line[position.end() :])
    clock = position[5] or "".join(operations.get("hmvc", ())) or "0"
    move_number = position[6] or "".join(operations.get("fmvn", ())) or "1"
    return Entry(" ".join([*position.groups()[:4], clock, move_number]), operations, number)


def _operations(text: str) -> dict[str, tuple[str, ...]]:
    operations: list[list[str]] = [[]]
    for quoted, end, word in _TOKEN.findall(text):
        if end:
            operations.append([])
        else:
            operations[-1].append(word or re.sub(r'\\(["\\])', r"\1", quoted))
    return {words[0]: tuple(words[1:]) for words in operations if words}
