"""Moves as text: Standard Algebraic Notation (section 8.2.3 of the PGN standard), and `e7e8q`."""

import re
import unicodedata

from outplay.errors import AmbiguousMoveError, IllegalMoveError, UnreadableMoveError
from outplay.games.chess.bitboards import SQUARE_NAMES
from outplay.games.chess.movegen import has_move, legal_moves
from outplay.games.chess.pieces import KING, LETTERS, PAWN, SIDE_NAMES, decode
from outplay.games.chess.position import Position

_SHOWN = 40
_PLAIN = str.maketrans(
    "♙♘♗♖♕♔♟♞♝♜♛♚\N{MULTIPLICATION SIGN}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}\N{HYPHEN}",
    "PNBRQKPNBRQKx----",
    " \N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}",
)
_REMARKS = r"(?:[+#!?†‡]|e\.?p\.?)*"
_CASTLING = re.compile(rf"[O0]-?[O0](?P<long>-?[O0])?{_REMARKS}", re.IGNORECASE)
_PARTS = (
    r"(?P<piece>[PNBRQK])?(?P<file>[a-h])?(?P<rank>[1-8])?[-x:]?(?P<target>[a-h][1-8])"
    rf"(?:[=/(]?(?P<promotion>[NBRQKnbrqk])\)?)?{_REMARKS}"
)
_MOVE = re.compile(_PARTS)
# Case is ignored only where the text cannot be read as it stands, since `bc4` is not `Bc4`.
_CASELESS_MOVES = (
    re.compile(_PARTS.replace("[PNBRQK])?", "[PNBRQK])??"), re.IGNORECASE),
    re.compile(_PARTS, re.IGNORECASE),
)


def coordinates(move: int) -> str:
    origin, target, promotion = decode(move)
    suffix = LETTERS[promotion].lower() if promotion else ""
    return SQUARE_NAMES[origin] + SQUARE_NAMES[target] + suffix


def write(position: Position, move: int) -> str:
    after = position.bare_copy()
    after.make(move)
    mark = "" if not after.checkers else "+" if has_move(after) else "#"
    return _without_mark(position, move) + mark


def _without_mark(position: Position, move: int) -> str:
    origin, target, promotion = decode(move)
    kind, capture = position.kind_at[origin], "x" if position.victim(move) else ""
    if _is_castling(position, move):
        return "O-O" if target > origin else "O-O-O"
    if kind != PAWN:
        return LETTERS[kind] + _distinction(position, move) + capture + SQUARE_NAMES[target]
    file = SQUARE_NAMES[origin][0] if capture else ""
    return file + capture + SQUARE_NAMES[target] + (f"={LETTERS[promotion]}" if promotion else "")


def _is_castling(position: Position, move: int) -> bool:
    origin, target, _ = decode(move)
    return position.kind_at[origin] == KING and abs(target - origin) == 2


def _distinction(position: Position, move: int) -> str:
    """As little of the origin as tells this piece from others that can go to the same square."""
    origin, target, _ = decode(move)
    name = SQUARE_NAMES[origin]
    rivals = [
        SQUARE_NAMES[start]
        for start, end, _ in map(decode, legal_moves(position))
        if end == target and start != origin and position.kind_at[start] == position.kind_at[origin]
    ]
    return next(part for part in ("", *name, name) if not any(part in rival for rival in rivals))


def read(position: Position, text: str) -> int:
    shown = repr(text if len(text) <= _SHOWN else text[:_SHOWN] + "...")
    fits = _fitting_moves(position, unicodedata.normalize("NFKC", text.strip()).translate(_PLAIN))
    if fits is None:
        raise UnreadableMoveError(
            f"Cannot read {shown} as a chess move. Write it like e4, Nf3, exd5, O-O, e8=Q or g1f3."
        )
    if not fits:
        check = ", who is in check" if position.checkers else ""
        legal = " ".join(sorted(write(position, move) for move in legal_moves(position)))
        raise IllegalMoveError(
            f"{shown} is not legal for {SIDE_NAMES[position.turn]}{check}. "
            + (f"Legal moves: {legal}" if legal else "The game is over.")
        )
    if len(fits) > 1:
        choices = " or ".join(write(position, move) for move in fits)
        raise AmbiguousMoveError(f"{shown} fits more than one move. Write {choices}.")
    return fits[0]


def _fitting_moves(position: Position, text: str) -> list[int] | None:
    """None if the text is not shaped like a move."""
    moves = list(legal_moves(position))
    if castling := _CASTLING.fullmatch(text):
        wanted = "O-O-O" if castling["long"] else "O-O"
        castles = [move for move in moves if _is_castling(position, move)]
        return [move for move in castles if _without_mark(position, move) == wanted]
    exact = _MOVE.fullmatch(text)
    readings = [exact] if exact else [pattern.fullmatch(text) for pattern in _CASELESS_MOVES]
    if not any(readings):
        return None
    return [move for move in moves if any(r and _fits(position, move, r) for r in readings)]


def _fits(position: Position, move: int, parts: re.Match[str]) -> bool:
    origin, target, promotion = decode(move)
    if parts["target"].lower() != SQUARE_NAMES[target]:
        return False
    piece, file, rank, promoted = (
        (parts[name] or "").lower() for name in ("piece", "file", "rank", "promotion")
    )
    if not piece and not (file and rank):
        piece, file = "p", file or SQUARE_NAMES[target][0]
    return (
        piece in ("", LETTERS[position.kind_at[origin]].lower())
        and file in ("", SQUARE_NAMES[origin][0])
        and rank in ("", SQUARE_NAMES[origin][1])
        and promoted in ("", LETTERS[promotion].lower())
    )
