"""Games of Go in the Smart Game Format, FF[4]."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from outplay.errors import InputError
from outplay.formats.saved import SavedGame
from outplay.formats.sgf.reader import MainLine
from outplay.formats.sgf.syntax import trees
from outplay.formats.sgf.writer import write_game
from outplay.formats.transcript import OnFault, Transcript, built_in_start, replay_all
from outplay.games.go import rulesets
from outplay.text import decode, read_limited
from outplay.text.decoding import UNICODE, WORLDWIDE

_DECLARATION = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})\s*\]")
_DECLARING_ROOT = re.compile(rb"(?<=\))(?=\s{0,9}\(\s{0,9};[^;]{0,400}?CA\s*\[)")
# Files that claim the first are often written in the second, which extends it.
_SUPERSETS = {"shift_jis_2004": "cp932", "euc_kr": "cp949", "iso8859-1": "cp1252"}


def read(path: str | os.PathLike[str], on_fault: OnFault = None) -> list[SavedGame]:
    return replay_all(transcripts(read_limited(path), os.fspath(path)), on_fault, replayed)


def replayed(
    transcript: Transcript, plies: int | None = None, rules: str = rulesets.DEFAULT
) -> SavedGame:
    """On the board that the file names, with its komi, and with these rules if it names none."""
    transcript.require_sound()
    size, komi, rules, *_ = *re.findall("=([^,]+)", transcript.game), rules
    try:
        start = built_in_start("go", size=int(size), komi=float(komi), rules=rules)
    except InputError as error:
        raise InputError(f"{transcript.place}: {error}") from None
    return transcript.replay(start, plies)


def with_rules_of(game: Any, options: dict[str, Any]) -> dict[str, Any]:
    """A record's options, with the game's own rules if it names none. The default is left out."""
    options = {"rules": game.rules} | options
    return {key: v for key, v in options.items() if (key, v) != ("rules", rulesets.DEFAULT)}


def start_text(options: dict[str, Any]) -> str:
    """The empty board of a record with these options."""
    return str(built_in_start("go", **options).to_text())


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    number = 0
    for number, tree in enumerate(trees(_text_in(data, source)), 1):
        place = f"{source}, game {number}"
        if isinstance(tree, str):
            yield Transcript(place, "go", flaw=tree)
            continue
        try:
            yield MainLine(tree.nodes).transcript(place, tree.variations)
        except InputError as error:
            yield Transcript(place, "go", flaw=f": {error}")
    if not number:
        raise InputError(f"{source} holds no SGF game: one begins with (; and ends with ).")


def _text_in(data: bytes, source: str) -> str:
    """It is decoded first: in Shift-JIS, GBK and Big5 a character may end in the byte of `]`."""
    is_mixed = len({name.upper() for name in _DECLARATION.findall(data)}) > 1
    games = _DECLARING_ROOT.split(data) if is_mixed else [data]
    return "".join(decode(each, source, _encodings_of(each)) for each in games if each)


def _encodings_of(data: bytes) -> tuple[str, ...]:
    from chardet.registry import lookup_encoding

    declared = _DECLARATION.search(data)
    name = declared and lookup_encoding(declared[1].decode())
    if not name or name == "ascii":
        return WORLDWIDE
    # An editor may have saved the file again, in its own way, without changing what it declares.
    return (*UNICODE, "cp1252") if name in UNICODE else (_SUPERSETS.get(name, name), *UNICODE)


def write(games: Iterable[SavedGame]) -> str:
    return "".join(map(write_game, games))
