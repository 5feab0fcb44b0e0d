"""The board's geometry. Square 0 is a1, 7 is h1 and 63 is h8; a set of squares is 64 bits.

Sliding pieces use Gerd Isenberg's kindergarten bitboards: one multiplication gathers the six inner
squares of a line into an index. The tables take 8 KB, so they are quick to build and stay in cache.
"""

from collections.abc import Iterable, Iterator

from outplay.bits import FULL, lowest_bit
from outplay.games.chess.pieces import BISHOP, KING, KNIGHT, QUEEN, ROOK, WHITE

Step = tuple[int, int]
"""So many files and so many ranks."""

SQUARE_NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")
FILE_A = 0x0101010101010101
FILE_B = FILE_A << 1
FILE_H = FILE_A << 7
RANK_1 = 0xFF
BACK_RANKS = RANK_1 | RANK_1 << 56
DARK_SQUARES = 0xAA55AA55AA55AA55
RANKS_FROM_HOME = (
    tuple(RANK_1 << 8 * rank for rank in range(8)),
    tuple(RANK_1 << 8 * (7 - rank) for rank in range(8)),
)
"""For each side, the ranks as that side counts them, from 0."""

_STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
_SLANTED = ((1, 1), (-1, -1), (1, -1), (-1, 1))
_JUMPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def _ray(square: int, step: Step) -> Iterator[int]:
    file, rank = square % 8 + step[0], square // 8 + step[1]
    while 0 <= file < 8 and 0 <= rank < 8:
        yield 8 * rank + file
        file, rank = file + step[0], rank + step[1]


def _slide(square: int, steps: Iterable[Step], occupied: int = 0) -> int:
    reached = 0
    for step in steps:
        for target in _ray(square, step):
            reached |= 1 << target
            if occupied >> target & 1:
                break
    return reached


def _reach(steps: tuple[Step, ...], occupied: int = 0) -> tuple[int, ...]:
    return tuple(_slide(square, steps, occupied) for square in range(64))


KNIGHT_ATTACKS = _reach(_JUMPS, FULL)
KING_ATTACKS = _reach(_STRAIGHT + _SLANTED, FULL)
PAWN_ATTACKS = (_reach(((-1, 1), (1, 1)), FULL), _reach(((-1, -1), (1, -1)), FULL))
ROOK_RAYS = _reach(_STRAIGHT)
BISHOP_RAYS = _reach(_SLANTED)
# The four lines through each square, without that square.
RANK = _reach(_STRAIGHT[:2])
FILE = _reach(_STRAIGHT[2:])
DIAGONAL = _reach(_SLANTED[:2])
ANTIDIAGONAL = _reach(_SLANTED[2:])


def _between(origin: int) -> tuple[int, ...]:
    row = [0] * 64
    for step in _STRAIGHT + _SLANTED:
        passed = 0
        for target in _ray(origin, step):
            row[target] = passed
            passed |= 1 << target
    return tuple(row)


def _beam(origin: int) -> tuple[int, ...]:
    row = [0] * 64
    for step in _STRAIGHT + _SLANTED:
        ray = _slide(origin, [step])
        for target in _ray(origin, step):
            row[target] = ray
    return tuple(row)


BETWEEN = tuple(map(_between, range(64)))
"""The squares strictly between two that share a line; else none."""
BEAM = tuple(map(_beam, range(64)))
"""The squares from the first of two, through the second, to the edge."""

_GATHER_FILE = 0x0080402010080400


def _file_index(on_file_a: int) -> int:
    return (on_file_a * _GATHER_FILE & FULL) >> 58


def _along_file_a(rank: int) -> tuple[int, ...]:
    row = [0] * 64
    for inner in range(64):
        occupied = sum(1 << 8 * (bit + 1) for bit in range(6) if inner >> bit & 1)
        row[_file_index(occupied)] = _slide(8 * rank, _STRAIGHT[2:], occupied)
    return tuple(row)


_ALONG_FILE_A = tuple(map(_along_file_a, range(8)))
_FILES_REACHED = tuple(
    tuple(_slide(file, _STRAIGHT[:2], inner << 1) * FILE_A for inner in range(64))
    for file in range(8)
)


def _along(line: int, square: int, occupied: int) -> int:
    """Attacks on a line that has at most one square on each file."""
    return line & _FILES_REACHED[square & 7][((occupied & line) * FILE_B & FULL) >> 58]


def bishop_attacks(square: int, occupied: int) -> int:
    rising = _along(DIAGONAL[square], square, occupied)
    return rising | _along(ANTIDIAGONAL[square], square, occupied)


def rook_attacks(square: int, occupied: int) -> int:
    file = square & 7
    upright = _ALONG_FILE_A[square >> 3][_file_index(occupied >> file & FILE_A)]
    return (upright << file & FULL) | _along(RANK[square], square, occupied)


def piece_attacks(kind: int, square: int, occupied: int) -> int:
    """For any piece but a pawn."""
    if kind == KNIGHT:
        return KNIGHT_ATTACKS[square]
    if kind == KING:
        return KING_ATTACKS[square]
    slanted = bishop_attacks(square, occupied) if kind in (BISHOP, QUEEN) else 0
    return slanted | (rook_attacks(square, occupied) if kind in (ROOK, QUEEN) else 0)


def forward(side: int, board: int) -> int:
    return board << 8 & FULL if side == WHITE else board >> 8


def west(board: int) -> int:
    return (board & ~FILE_A) >> 1


def east(board: int) -> int:
    return (board & ~FILE_H) << 1 & FULL


def squares(board: int) -> Iterator[int]:
    while board:
        yield lowest_bit(board)
        board &= board - 1


def beside(board: int) -> int:
    return west(board) | east(board)


def pawn_attacks(side: int, pawns: int) -> int:
    return forward(side, beside(pawns))


def front_span(side: int, board: int) -> int:
    """All the squares straight ahead of these."""
    span = forward(side, board)
    for shift in (8, 16, 32):
        span |= span << shift & FULL if side == WHITE else span >> shift
    return span


def rank_from_home(side: int, square: int) -> int:
    return (square ^ 56 * side) >> 3


def distance(a: int, b: int) -> int:
    """In king's moves."""
    return max(abs((a & 7) - (b & 7)), abs((a >> 3) - (b >> 3)))
