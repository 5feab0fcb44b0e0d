"""One way in and one way out for all game files."""

import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice
from pathlib import Path

from outplay.errors import InputError
from outplay.formats import epd
from outplay.formats.saved import SavedGame, file_format_of
from outplay.formats.transcript import Transcript
from outplay.game import Game
from outplay.text import plain_typography, read_limited, read_text
from outplay.text.decoding import UNICODE, encoding_of

GAMES_COUNTED = 1000

OWN = "own"
GAME_OF = {"pgn": "chess", "epd": "chess", "pdn": "checkers", "sgf": "go"}
"""Each format that belongs to one game. A format's name is its module's, and its suffix."""

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_GLANCE = 4096
_OWN_MARK = re.compile(r'"outplay\.(?:games|match)"')
_TAG = re.compile(r'^\s*\[\s*\w+\s*"', re.MULTILINE)
_SGF_START = re.compile(r"\(\s*;\s*[A-Za-z]+\s*\[")
_FIRST_MOVE = re.compile(r"\s*1\s*\.\s*[a-hN\d]")
_SQUARE_NUMBERS = re.compile(r"\d\.\s*[1-9]\d?[-x][1-9]|\[\s*GameType|\[\s*FEN\s*\"[BW]:")


def format_of(path: str, game: Game, guesses: bool = True) -> str | None:
    """By its suffix, or else by its content. None if it is no file of games.

    `guesses` says whether bare moves count as PGN or PDN, and a bare FEN as EPD.
    """
    if (suffix := _suffix(path)) in GAME_OF:
        return suffix
    text = read_text(path).strip()
    start, usual = plain_typography(text[:_GLANCE]), file_format_of(game) if guesses else None
    if _OWN_MARK.search(start + plain_typography(text[-_GLANCE:])):
        return OWN
    if _TAG.search(start) or (usual in ("pgn", "pdn") and _FIRST_MOVE.match(start)):
        return "pdn" if _SQUARE_NUMBERS.search(start) else "pgn"
    if _SGF_START.search(start):
        return "sgf"
    return "epd" if usual == "pgn" and epd.POSITION.match(start) else None


def transcripts(path: str, file_format: str) -> Iterator[Transcript]:
    """The games of a file, read only as far as they are asked for."""
    reader = import_module(f"outplay.formats.{file_format}")
    games: Iterator[Transcript] = reader.transcripts(read_limited(path), path)
    if (first := next(games, None)) is None:
        raise InputError(f"{path} holds no game.")
    yield first
    yield from games


def chosen(path: str, file_format: str, number: int | None, advice: str) -> Transcript:
    """The game of this number. With none it is the first, and if there are more a notice ends
    with the advice."""
    games = transcripts(path, file_format)
    skipped = sum(1 for _ in islice(games, min(number or 1, sys.maxsize) - 1))
    if (transcript := next(games, None)) is None:
        raise InputError(f"{path} has no game {number}, only {skipped:,}.")
    if number is None and (more := sum(1 for _ in islice(games, GAMES_COUNTED))):
        total = f"over {GAMES_COUNTED:,}" if more == GAMES_COUNTED else more + 1
        logging.getLogger("outplay").warning(
            f"outplay: taking the first of {total} games. {advice}"
        )
    return transcript


def format_to_write(path: str, game: Game) -> str:
    suffix = _suffix(path)
    if suffix == "epd":
        raise InputError(f"Cannot save {path}: EPD holds positions, not games. Use .pgn or .json.")
    if suffix in GAME_OF and suffix != file_format_of(game):
        raise InputError(
            f"Cannot save {path}: {suffix.upper()} is for {GAME_OF[suffix]}. "
            "A name that ends in .json suits any game."
        )
    return suffix if suffix in GAME_OF else OWN


def written(path: str, game: Game, games: Iterable[SavedGame]) -> str:
    """The text of a file of this name that holds these games."""
    writer = import_module(f"outplay.formats.{format_to_write(path, game)}")
    text = str(writer.write(games))
    # With too many control characters in its comments and names, it would not open again.
    if _CONTROL.search(text) and not encoding_of(text.encode(errors="replace"), UNICODE):
        return _CONTROL.sub(" ", text)
    return text


def holds_only(path: str, text: str) -> bool:
    """Whether each line of this file is in the text, so that replacing it would lose nothing."""

    def lines(content: str) -> set[str]:
        return {line.strip().rstrip(",") for line in content.split("\n")} | {""}

    try:
        return os.path.isfile(path) and lines(read_text(path)) <= lines(text)
    except InputError:
        return False


def _suffix(path: str) -> str:
    return Path(path).suffix.lower().lstrip(".")
