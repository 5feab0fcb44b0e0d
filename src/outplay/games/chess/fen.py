"""Forsyth-Edwards Notation (section 16.1 of the PGN standard), and the board as a diagram."""

import re

from outplay.bits import popcount
from outplay.errors import InputError
from outplay.games.chess.bitboards import BACK_RANKS, SQUARE_NAMES
from outplay.games.chess.pieces import BLACK, KING, LETTERS, PAWN, ROOK, SIDE_NAMES, WHITE
from outplay.games.chess.position import CASTLING, Position

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_RIGHTS = "KQkq"
_BY_FILE = str.maketrans("HAha", _RIGHTS)
"""Shredder's form names the rooks' files."""
_TAG = re.compile(r'\[\s*FEN\s*"([^"]*)"\s*\]', re.IGNORECASE)
_COUNTER_DIGITS = 6
_SHOWN = 20


def write(position: Position) -> str:
    """The en passant square is given only where a capture on it is legal."""
    rows = "/".join(_row(position, rank) for rank in reversed(range(8)))
    rights = [name for right, name in enumerate(_RIGHTS) if not position.lost_rights >> right & 1]
    fields = (
        re.sub(r"\.+", lambda gap: str(len(gap[0])), rows),
        "wb"[position.turn],
        "".join(rights) or "-",
        SQUARE_NAMES[position.en_passant] if position.en_passant else "-",
        position.clock,
        position.ply // 2 + 1,
    )
    return " ".join(map(str, fields))


def diagram(position: Position) -> str:
    rows = [f"{rank + 1}  {' '.join(_row(position, rank))}" for rank in reversed(range(8))]
    return "\n".join([*rows, "   a b c d e f g h"])


def _row(position: Position, rank: int) -> str:
    return "".join(_letter(position, square) for square in range(8 * rank, 8 * rank + 8))


def _letter(position: Position, square: int) -> str:
    letter = LETTERS[position.kind_at[square]]
    return letter.lower() if position.sides[BLACK] >> square & 1 else letter


def read(text: str, position: Position) -> None:
    """Set up an empty position. The fields after the turn may be left out, and a PGN tag will do.

    A right to castle or to take en passant that the pieces rule out is dropped: editors leave them.
    """
    placement, turn, rights, en_passant, clock, number = _fields(text)
    _place(position, placement)
    if turn.lower() not in ("w", "b"):
        raise InputError(f"the side to move is w or b, not {turn[:_SHOWN]!r}")
    position.turn = "wb".index(turn.lower())
    position.clock = _counter(clock, "halfmove clock")
    # Some programs number the first move 0.
    position.ply = 2 * max(_counter(number, "move number") - 1, 0) + position.turn
    _require_possible_armies(position)
    _find_checks(position)
    _grant_castling(position, rights)
    _grant_en_passant(position, en_passant.lower())


def _fields(text: str) -> list[str]:
    text = tag[1] if (tag := _TAG.fullmatch(text.strip())) else text
    fields = (START if text.strip().lower() == "startpos" else text).split()
    if not 2 <= len(fields) <= 6:
        raise InputError(f"a FEN has 4 to 6 fields, not {len(fields)}; the start is {START}")
    fields += ["-", "-", "0", "1"][len(fields) - 2 :]
    fields[2] = fields[2].translate(_BY_FILE)
    return fields


def assumptions(text: str, position: Position) -> list[str]:
    """What this FEN claims that its position cannot have."""
    (_, _, rights, square, *_), kept = _fields(text), write(position).split()[2]
    notes = []
    if dropped := "".join(right for right in _RIGHTS if right in rights and right not in kept):
        notes.append(f"the castling rights {dropped} are dropped, as the pieces have moved.")
    if square != "-" and not _was_just_passed(position, square.lower()):
        notes.append(f"the en passant square {square} is dropped, as no pawn has just passed it.")
    return notes


def _was_just_passed(position: Position, name: str) -> bool:
    """Most programs give the square after every double step, whether or not it can be used."""
    passed, landed = ("65", "34")[position.turn]
    pawns = position.pieces(1 - position.turn, PAWN)
    return name[1] == passed and bool(pawns >> SQUARE_NAMES.index(name[0] + landed) & 1)


def _place(position: Position, placement: str) -> None:
    rows = placement.split("/")
    if len(rows) != 8:
        raise InputError(f"a FEN has 8 ranks with / between them, not {len(rows)}")
    for rank, row in zip(reversed(range(8)), rows, strict=True):
        if odd := re.search(r"[^1-8PNBRQKpnbrqk]", row):
            raise InputError(f"rank {rank + 1} holds {odd[0]!r}, which is no piece and no gap")
        cells = re.sub(r"\d", lambda gap: "." * int(gap[0]), row)
        if len(cells) != 8:
            raise InputError(f"rank {rank + 1} has {len(cells)} squares, not 8")
        for file, letter in enumerate(cells):
            if letter != ".":
                side = WHITE if letter.isupper() else BLACK
                position.put(side, LETTERS.index(letter.upper()), 8 * rank + file)


def _counter(text: str, name: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) <= _COUNTER_DIGITS):
        raise InputError(
            f"the {name} is a number from 0 to {'9' * _COUNTER_DIGITS}, not {text[:_SHOWN]!r}"
        )
    return int(text)


def _require_possible_armies(position: Position) -> None:
    for side, name in enumerate(SIDE_NAMES):
        if (kings := popcount(position.pieces(side, KING))) != 1:
            raise InputError(f"{name} needs one king, and has {kings}")
        if popcount(position.pieces(side, PAWN)) > 8:
            raise InputError(f"{name} has more than 8 pawns")
        if popcount(position.sides[side]) > 16:
            raise InputError(f"{name} has more than 16 pieces")
    if stranded := position.kinds[PAWN] & BACK_RANKS:
        raise InputError(f"a pawn cannot stand on {SQUARE_NAMES[stranded.bit_length() - 1]}")


def _find_checks(position: Position) -> None:
    mover, waiter = SIDE_NAMES[position.turn], SIDE_NAMES[1 - position.turn]
    if position.checks_on(1 - position.turn):
        raise InputError(f"{waiter} is in check, but it is {mover}'s turn")
    position.checkers = position.checks_on(position.turn)
    if popcount(position.checkers) > 2:
        raise InputError(f"{mover} is in check from more than two pieces")


def _grant_castling(position: Position, text: str) -> None:
    if text != "-" and (not set(text) <= set(_RIGHTS) or len(set(text)) < len(text)):
        raise InputError(f"the castling rights are - or some of KQkq, not {text[:_SHOWN]!r}")
    for right, (king, rook) in enumerate(CASTLING):
        side = right // 2
        are_home = position.king(side) == king and position.pieces(side, ROOK) >> rook & 1
        if _RIGHTS[right] not in text or not are_home:
            position.lost_rights |= 1 << right


def _grant_en_passant(position: Position, text: str) -> None:
    if text == "-":
        return
    rank, step = ("6", 8) if position.turn == WHITE else ("3", -8)
    if text not in SQUARE_NAMES:
        raise InputError(f"the en passant square is - or one on rank {rank}, not {text[:_SHOWN]!r}")
    if text[1] != rank:
        return
    passed = SQUARE_NAMES.index(text)
    has_arrived = position.pieces(1 - position.turn, PAWN) >> (passed - step) & 1
    is_clear = not position.kind_at[passed] and not position.kind_at[passed + step]
    if has_arrived and is_clear and position.en_passant_capturers(passed):
        position.en_passant = passed
