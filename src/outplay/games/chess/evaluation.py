"""Who stands better."""

from outplay.bits import popcount
from outplay.games.chess.exchange import WORTH
from outplay.games.chess.pieces import KING, PAWN
from outplay.games.chess.position import Position


def evaluate(position: Position) -> float:
    """In pawns, for White."""
    lead = 0
    for kind in range(PAWN, KING):
        lead += WORTH[kind] * (
            popcount(position.pieces(0, kind)) - popcount(position.pieces(1, kind))
        )
    return float(lead)
