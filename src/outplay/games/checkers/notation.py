"""Moves, positions and the board as text, in the forms of Portable Draughts Notation."""

import re
from collections.abc import Callable
from typing import NamedTuple

from outplay.bits import popcount
from outplay.errors import AmbiguousMoveError, IllegalMoveError, InputError, UnreadableMoveError
from outplay.games.checkers.board import (
    BLACK,
    CROWNING_ROWS,
    PIECES_EACH,
    SQUARES,
    WHITE,
    bits_of,
    route_of,
    trace,
)

_LETTERS = "BW"
_NAMES = ("Black", "White")
_MOVE = re.compile(r"[0-9]{1,2}(?:\s*[-x:\N{MULTIPLICATION SIGN}]\s*[0-9]{1,2})+[!?*]*", re.I)
_TAG = re.compile(r'\[\s*FEN\s*"(.*)"\s*\]', re.I | re.S)
_PIECES = re.compile(r"(K?)([0-9]{1,2})(?:-K?([0-9]{1,2}))?")
_COUNTER = re.compile(r"([HF])([0-9]{1,6})")
_FEN_FORM = "a checkers position is the mover and each side's squares, as in B:W18,24,K27:B1-4,K12"
_SHOWN = 40


class Setup(NamedTuple):
    turn: int
    black: int
    white: int
    kings: int
    clock: int = 0


def write_move(move: int) -> str:
    return ("x" if trace(move)[1] else "-").join(map(str, route_of(move)))


def read_move(text: str, legal: list[int]) -> int:
    """Records mix up `x` and `-`, and leave out squares between the ends of a jump."""
    choices = f"Legal moves: {' '.join(map(write_move, legal))}" if legal else "The game is over."
    if not _MOVE.fullmatch(text.strip()):
        raise UnreadableMoveError(
            f"Cannot read {text[:_SHOWN]!r} as a move, such as 11-15 or 22x15x6. {choices}"
        )
    squares = [int(number) for number in re.findall("[0-9]+", text)]
    fits = [move for move in legal if route_of(move) == squares]
    fits = fits or [move for move in legal if _abbreviates(squares, route_of(move))]
    if not fits:
        is_forced = bool(legal and trace(legal[0])[1])
        reason = ": a capture must be made, and to its end" if is_forced else ""
        raise IllegalMoveError(f"{text[:_SHOWN]!r} is not legal here{reason}. {choices}")
    # A king's ring of captures comes to the same in either direction.
    if len(set(map(trace, fits))) > 1:
        raise AmbiguousMoveError(
            f"{text[:_SHOWN]!r} fits more than one move: {' and '.join(map(write_move, fits))}."
        )
    return fits[0]


def _abbreviates(squares: list[int], route: list[int]) -> bool:
    between = iter(route[1:-1])
    has_same_ends = (squares[0], squares[-1]) == (route[0], route[-1])
    return has_same_ends and all(square in between for square in squares[1:-1])


def write_fen(setup: Setup) -> str:
    def listed(pieces: int) -> str:
        squares = [square for square in SQUARES if pieces & bits_of(square)]
        return ",".join(f"{'K' if setup.kings & bits_of(each) else ''}{each}" for each in squares)

    return f"{_LETTERS[setup.turn]}:W{listed(setup.white)}:B{listed(setup.black)}"


def read_fen(text: str, assume: Callable[[str], object] = str) -> Setup:
    tag = _TAG.fullmatch(text.strip())
    text = (tag[1] if tag else text).upper().strip().strip('"').strip().rstrip(".")
    mover, *parts = (part.strip() for part in text.split(":"))
    counters = [counter for part in parts if (counter := _COUNTER.fullmatch(part))]
    lists = sorted(part for part in parts if not _COUNTER.fullmatch(part))
    if mover == "?":
        mover = "B"
        assume("the side to move is not given, and is taken to be Black.")
    if mover not in ("B", "W") or [part[:1] for part in lists] != ["B", "W"]:
        raise InputError(_FEN_FORM)
    sides, kings = [0, 0], 0
    for player in (BLACK, WHITE):
        for square, is_king in _read_squares(lists[player][1:]):
            bit = bits_of(square)
            if bit & (sides[BLACK] | sides[WHITE]):
                raise InputError(f"square {square} is given twice")
            if bit & CROWNING_ROWS[player] and not is_king:
                assume(f"{_NAMES[player]}'s man on {square} is taken to be a king.")
                is_king = True
            sides[player] |= bit
            kings |= bit if is_king else 0
        if popcount(sides[player]) > PIECES_EACH:
            raise InputError(f"{_NAMES[player]} has more than {PIECES_EACH} pieces")
    turn = _LETTERS.index(mover)
    if not sides[1 - turn]:
        raise InputError(f"{_NAMES[1 - turn]} has no piece, so cannot have just moved")
    clock = max((int(counter[2]) for counter in counters if counter[1] == "H"), default=0)
    return Setup(turn, sides[BLACK], sides[WHITE], kings, clock)


def _read_squares(text: str) -> list[tuple[int, bool]]:
    """Each square, and whether it holds a king."""
    joined = " ".join(text.split()).replace("K ", "K").replace(" -", "-").replace("- ", "-")
    found = []
    for item in joined.replace(",", " ").split():
        match = _PIECES.fullmatch(item)
        if not match:
            raise InputError(f"{item[:_SHOWN]!r} is no square: {_FEN_FORM}")
        first, last = int(match[2]), int(match[3] or match[2])
        if not SQUARES[0] <= first <= last <= SQUARES[-1]:
            raise InputError(f"{item} is not on the board, whose squares run from 1 up to 32")
        found += [(square, bool(match[1])) for square in range(first, last + 1)]
    return found


def diagram(setup: Setup) -> str:
    """The pieces, with the numbers of the squares beside them."""
    lines = []
    for row in range(8):
        squares = SQUARES[4 * row : 4 * row + 4]
        indent = "" if row % 2 else "  "
        pieces = indent + "   ".join(_mark(setup, bits_of(square)) for square in squares)
        numbers = indent + "  ".join(f"{square:2}" for square in squares)
        lines.append(f"{pieces:20}{numbers}")
    return "\n".join([*lines, f"{_NAMES[setup.turn]} to move. Capitals are kings."])


def _mark(setup: Setup, bit: int) -> str:
    letter = "b" if bit & setup.black else "w" if bit & setup.white else "."
    return letter.upper() if bit & setup.kings else letter
