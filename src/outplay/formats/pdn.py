"""Checkers in Portable Draughts Notation. The result 1-0 is a win for Black, who starts."""

import os
from collections.abc import Iterable, Iterator

from outplay.formats.movetext import DRAW, LOSS, RESULTS, WIN, Dialect
from outplay.formats.saved import SavedGame
from outplay.formats.transcript import (
    Transcript,
    Written,
    built_in_start,
    read_bytes,
    replay_all,
    text_of,
)

ENGLISH_DRAUGHTS = "21"

_PDN = Dialect(
    "checkers",
    ("Black", "White"),
    RESULTS | {"2-0": WIN, "0-2": LOSS, "1-1": DRAW, "0-0": None},
    # There may be spaces within a move, and a star after it says that no other would do.
    move_pattern=r"\d\d? (?: \s*[-x:X\u00d7\u2013]\s* \d\d? )+ (?!\d) (?: [!?]+ | \*(?=\s+\S) )?",
)
_SEPARATORS = str.maketrans(":X\N{MULTIPLICATION SIGN}", "xxx")


def read(path: str | os.PathLike[str]) -> list[SavedGame]:
    return replay_all(transcripts(read_bytes(path), os.fspath(path)))


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for game in _PDN.transcripts(text_of(data, source), source):
        kind = game.heading.tags.get("GameType", "").partition(",")[0].strip()
        if kind not in ("", ENGLISH_DRAUGHTS):
            game.flaw = f" has GameType {kind!r:.40}, but checkers is {ENGLISH_DRAUGHTS}."
        game.steps = [_plain(step) for step in game.steps if isinstance(step, Written)]
        yield game


def _plain(move: Written) -> Written:
    return move._replace(text="".join(move.text.translate(_SEPARATORS).split()))


def write(games: Iterable[SavedGame]) -> str:
    usual = built_in_start("checkers").to_text()
    return "".join(_game(saved, usual) for saved in games)


def _game(saved: SavedGame, usual: str) -> str:
    fen = str(saved.start.to_text())  # type: ignore[attr-defined]
    setup = {"GameType": ENGLISH_DRAUGHTS} | ({} if fen == usual else {"FEN": fen})
    return _PDN.write(saved, setup, saved.start.turn)
