"""Chess games in Portable Game Notation (Edwards, 1994)."""

import os
from collections.abc import Iterable, Iterator

from outplay.formats.movetext import RESULTS, Dialect
from outplay.formats.saved import SavedGame
from outplay.formats.transcript import Transcript, Written, replay_all
from outplay.text import decode, plain_typography, read_limited
from outplay.text.decoding import WORLDWIDE

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

_PGN = Dialect("chess", ("White", "Black"), RESULTS)
_STANDARD = ("", "standard", "chess", "normal", "classical", "from position")
_VERDICTS = "-+=/±∓∞⩲⩱!?"


def read(path: str | os.PathLike[str]) -> list[SavedGame]:
    return replay_all(transcripts(read_limited(path), os.fspath(path)))


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for game in _PGN.transcripts(decode(data, source, WORLDWIDE), source):
        variant = game.heading.tag("Variant")
        if plain_typography(variant).strip().lower() not in _STANDARD:
            game.flaw = f" is of the variant {variant!r:.40}, not of standard chess."
        game.steps = [_plain(step) for step in game.steps if isinstance(step, Written)]
        yield game


def _plain(move: Written) -> Written:
    return move._replace(text=move.text.rstrip(_VERDICTS) or move.text)


def write(games: Iterable[SavedGame]) -> str:
    return "".join(map(_game, games))


def _game(saved: SavedGame) -> str:
    fen = str(saved.start.to_text())  # type: ignore[attr-defined]
    plies_before = 2 * (int(fen.split()[5]) - 1) + saved.start.turn
    return _PGN.write(saved, {} if fen == START else {"SetUp": "1", "FEN": fen}, plies_before)
