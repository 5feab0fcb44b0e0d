"""Checkers in Portable Draughts Notation.

The result 1-0 is a win for Black, who starts: see 6.1.1.2.6 of Murray Cash's PDN 2.0 (2003). The
grammar that is read is that of Wieger Wesselink's PDN 3.0, with the moves of Adrian Millett's 1.0.
"""

import os
import re
from collections.abc import Iterable, Iterator

from outplay.formats import movetext_writer
from outplay.formats.movetext import DRAW, LOSS, RESULTS, WIN, Dialect, Steps
from outplay.formats.saved import Edit, Note, SavedGame
from outplay.formats.transcript import OnFault, Transcript, Written, built_in_start, replay_all
from outplay.text import decode, read_limited
from outplay.text.decoding import WORLDWIDE
from outplay.text.typography import DASHES

ENGLISH_DRAUGHTS = "21"

_SEPARATORS = str.maketrans(":X\N{MULTIPLICATION SIGN}", "xxx")
_SQUARE_NUMBERS = {
    f"{'abcdefgh'[2 * (at % 4) + 1 - at // 4 % 2]}{8 - at // 4}": str(at + 1) for at in range(32)
}


def _whole_moves(steps: Steps) -> Steps:
    """`1115` is 11-15, and `11x18 18x25` is one move: no reply can start where a move has ended."""
    tidied: list[Written | Edit | Note] = []
    last: tuple[int, Written] | None = None
    for step in steps:
        if not isinstance(step, Written):
            tidied.append(step)
            last = last if isinstance(step, Note) else None
            continue
        text = "".join(step.text.translate(_SEPARATORS).split())
        text = re.sub("[a-h][1-8]", lambda name: _SQUARE_NUMBERS.get(name[0], name[0]), text)
        text = re.sub(r"^(\d\d)(\d\d)$", r"\1-\2", text)
        origin, is_jump, rest = text.partition("x")
        if is_jump and last and last[1].text.endswith(f"x{origin}"):
            last = last[0], last[1]._replace(text=f"{last[1].text}x{rest}")
            tidied[last[0]] = last[1]
        else:
            last = len(tidied), step._replace(text=text)
            tidied.append(last[1])
    return tidied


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
    tidy=_whole_moves,
)


def read(path: str | os.PathLike[str], on_fault: OnFault = None) -> list[SavedGame]:
    return replay_all(transcripts(read_limited(path), os.fspath(path)), on_fault)


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for game in _PDN.transcripts(decode(data, source, WORLDWIDE), source):
        kind = game.heading.tag("GameType").partition(",")[0].strip()
        if kind not in ("", ENGLISH_DRAUGHTS):
            game.flaw = f" has GameType {kind!r:.40}, but checkers is {ENGLISH_DRAUGHTS}."
        yield game


def write(games: Iterable[SavedGame]) -> str:
    usual = built_in_start("checkers").to_text()
    return "".join(_game(saved, usual) for saved in games)


def _game(saved: SavedGame, usual: str) -> str:
    fen = str(saved.start.to_text())  # type: ignore[attr-defined]
    setup = {} if saved.heading.tag("GameType") else {"GameType": ENGLISH_DRAUGHTS}
    if saved.start_text and re.fullmatch(r"[BW]:[-\w,:. ]+", saved.start_text):
        setup["FEN"] = saved.start_text  # as the record had it
    elif fen != usual:
        setup["FEN"] = fen
    return movetext_writer.write(saved, _PDN, setup, saved.start.turn)
