"""Chess positions in Extended Position Description: on each line a FEN, and then operations."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from outplay.errors import InputError
from outplay.formats.saved import Heading, Note
from outplay.formats.transcript import Transcript
from outplay.text import decode, plain_typography, read_limited
from outplay.text.decoding import numbered_lines
from outplay.text.typography import DOUBLE_QUOTES, ONE_FOR_ONE, visible

MAX_LINE = 2**16

POSITION = re.compile(
    r"\s*((?:\w++/){7}\w++)\s+([wbWB])\s+([-\w]+)\s+([-\w]+)(?:\s+(\d+)(?:\s+(\d+))?(?![^\s;]))?"
)
_TOKEN = re.compile(
    rf"""(?: " (?P<plain> (?:[^"\\]|\\.)*+ ) "?
           | [{DOUBLE_QUOTES}] (?P<curly> (?:[^{DOUBLE_QUOTES}]|.(?![\s;]|$))*+ ) .? )
    | (?P<end> ; ) | (?P<word> [^\s;]+ )""",
    re.VERBOSE,
)
_CONTENT = re.compile(r"^[^\S\n]*+(?![#%;]|//).+", re.MULTILINE)


class Entry(NamedTuple):
    fen: str
    """With all six fields."""
    operations: dict[str, tuple[str, ...]]
    """Such as `{"bm": ("Qg6",), "id": ("WAC.001",)}`, or `{"D1": ("20",)}`."""
    line: int


def read(path: str | os.PathLike[str]) -> list[Entry]:
    """Only the syntax is checked: `Chess.from_text` says whether a position is possible."""
    source, entries = os.fspath(path), []
    for number, line in _lines(read_limited(path), source):
        try:
            entries.append(_entry(line, number))
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    return entries


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for number, line in _lines(data, source):
        place = f"{source}, line {number}"
        try:
            entry = _entry(line, number)
        except InputError as error:
            yield Transcript(place, "chess", flaw=f": {error}")
        else:
            name = " ".join(entry.operations.get("id", ()))
            heading = Heading(tags={"Event": name} if name else {})
            said = "; ".join(" ".join([key, *words]) for key, words in entry.operations.items())
            notes = {0: [Note(f"{{{said.replace('}', ')')}}}")]} if said else {}
            yield Transcript(place, "chess", entry.fen, heading=heading, notes=notes)


def _lines(data: bytes, source: str) -> Iterator[tuple[int, str]]:
    return numbered_lines(visible(decode(data, source)), _CONTENT)


def _entry(line: str, number: int) -> Entry:
    if len(line) > MAX_LINE:
        raise InputError(f"the line is longer than {MAX_LINE:,} characters, the limit.")
    if not (position := POSITION.match(line.translate(ONE_FOR_ONE))):
        raise InputError(
            "the line does not begin with a position, such as 4k3/8/8/8/8/8/8/4K2R w K -."
        )
    operations = _operations(line[position.end() :])
    clock = position[5] or "".join(operations.get("hmvc", ())) or "0"
    move_number = position[6] or "".join(operations.get("fmvn", ())) or "1"
    return Entry(" ".join([*position.groups()[:4], clock, move_number]), operations, number)


def _operations(text: str) -> dict[str, tuple[str, ...]]:
    operations: list[list[str]] = [[]]
    for plain, curly, end, word in _TOKEN.findall(text):
        if end:
            operations.append([])
        else:
            string = re.sub(r'\\(["\\])', r"\1", plain or curly)
            operations[-1].append(plain_typography(word) or string)
    return {words[0]: tuple(words[1:]) for words in operations if words}
