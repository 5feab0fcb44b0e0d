"""The numbers that stand for sides, pieces and moves."""

WHITE, BLACK = 0, 1
SIDE_NAMES = ("White", "Black")

EMPTY, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING = range(7)
LETTERS = ".PNBRQK"


def encode(origin: int, target: int, promotion: int = EMPTY) -> int:
    """A move. Castling is the king's move, and en passant the pawn's."""
    return origin | target << 6 | promotion << 12


def decode(move: int) -> tuple[int, int, int]:
    """The origin, the target, and the piece promoted to or else EMPTY."""
    return move & 63, move >> 6 & 63, move >> 12 & 7
