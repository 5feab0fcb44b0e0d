"""Chess games in Portable Game Notation (Edwards, 1994)."""

import os
import re
from collections.abc import Iterable, Iterator

from outplay.formats import movetext_writer
from outplay.formats.movetext import RESULTS, Dialect
from outplay.formats.saved import SavedGame
from outplay.formats.transcript import OnFault, Transcript, replay_all
from outplay.text import decode, plain_typography, read_limited
from outplay.text.decoding import WORLDWIDE

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

_PGN = Dialect("chess", ("White", "Black"), RESULTS)
_WHOLE_FEN = re.compile(r"[\w/]+ [wb] [-\w]+ [-\w]+ \d+ \d+")
_STANDARD = (
    "",
    "standard",
    "chess",
    "normal",
    "classical",
    "from position",
    "fromposition",
    "illegal",
    *(f"wild/{number}" for number in (0, 1, 2, 3, 4, 5, 8, "8a")),  # FICS's other set-ups
)


def read(path: str | os.PathLike[str], on_fault: OnFault = None) -> list[SavedGame]:
    return replay_all(transcripts(read_limited(path), os.fspath(path)), on_fault)


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for game in _PGN.transcripts(decode(data, source, WORLDWIDE), source):
        variant = game.heading.tag("Variant")
        if plain_typography(variant).strip().lower() not in _STANDARD:
            game.flaw = f" is of the variant {variant!r:.40}, not of standard chess."
        yield game


def write(games: Iterable[SavedGame]) -> str:
    return "".join(map(_game, games))


def _game(saved: SavedGame) -> str:
    fen = str(saved.start.to_text())  # type: ignore[attr-defined]
    plies_before = 2 * (int(fen.split()[5]) - 1) + saved.start.turn
    is_whole = _WHOLE_FEN.fullmatch(saved.start_text or "")
    # A record's FEN stays as it was, with any rights that could not be used.
    stated = saved.start_text if is_whole else fen if fen != START else ""
    setup = {"SetUp": "1", "FEN": stated} if stated else {}
    return movetext_writer.write(saved, _PGN, setup, plies_before)
