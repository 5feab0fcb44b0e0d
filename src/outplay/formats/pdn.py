"""Checkers in Portable Draughts Notation.

The result 1-0 is a win for Black, who starts: see 6.1.1.2.6 of Murray Cash's PDN 2.0 (2003). The
grammar that is read is that of Wieger Wesselink's PDN 3.0, with the moves of Adrian Millett's 1.0.
"""

import os
import re
from collections.abc import Iterable, Iterator

from outplay.formats.movetext import DRAW, LOSS, RESULTS, WIN, Dialect
from outplay.formats.saved import SavedGame
from outplay.formats.transcript import Transcript, Written, built_in_start, replay_all
from outplay.text import decode, read_limited
from outplay.text.decoding import WORLDWIDE
from outplay.text.typography import DASHES

ENGLISH_DRAUGHTS = "21"

_PDN = Dialect(
    "checkers",
    ("Black", "White"),
    RESULTS | {"2-0": WIN, "0-2": LOSS, "1-1": DRAW, "0-0": None},
    # There may be spaces within a move. A star after it says that no other would do, unless the
    # next game begins there.
    move_pattern=rf"""\d\d? (?: \s*+[-x:X\u00d7{DASHES}]\s*+ \d\d?(?!\d) )++
        (?: [!?]+ | \*(?=\s+\S)(?!\s+1\.[^.]) )?""",
    comment_pattern=r"%[^\n]*",
    longest_move_number=2,
)
_SEPARATORS = str.maketrans(":X\N{MULTIPLICATION SIGN}", "xxx")


def read(path: str | os.PathLike[str]) -> list[SavedGame]:
    return replay_all(transcripts(read_limited(path), os.fspath(path)))


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for game in _PDN.transcripts(decode(data, source, WORLDWIDE), source):
        kind = game.heading.tag("GameType").partition(",")[0].strip()
        if kind not in ("", ENGLISH_DRAUGHTS):
            game.flaw = f" has GameType {kind!r:.40}, but checkers is {ENGLISH_DRAUGHTS}."
        game.steps = [*_whole_moves(step for step in game.steps if isinstance(step, Written))]
        yield game


def _whole_moves(steps: Iterable[Written]) -> list[Written]:
    """`1115` is 11-15, and `11x18 18x25` is one move: no reply can start where a move has ended."""
    moves: list[Written] = []
    for step in steps:
        text = "".join(step.text.translate(_SEPARATORS).split())
        text = re.sub(r"^(\d\d)(\d\d)$", r"\1-\2", text)
        origin, is_jump, rest = text.partition("x")
        if is_jump and moves and moves[-1].text.endswith(f"x{origin}"):
            moves[-1] = moves[-1]._replace(text=f"{moves[-1].text}x{rest}")
        else:
            moves.append(step._replace(text=text))
    return moves


def write(games: Iterable[SavedGame]) -> str:
    usual = built_in_start("checkers").to_text()
    return "".join(_game(saved, usual) for saved in games)


def _game(saved: SavedGame, usual: str) -> str:
    fen = str(saved.start.to_text())  # type: ignore[attr-defined]
    setup = {"GameType": ENGLISH_DRAUGHTS} | ({} if fen == usual else {"FEN": fen})
    return _PDN.write(saved, setup, saved.start.turn)
