"""Who stands better: a weighted sum of features, which tapers from middlegame to endgame."""

from outplay.bits import popcount
from outplay.games.chess import terms
from outplay.games.chess.endings import is_mopping_up, mop_up, winnability
from outplay.games.chess.features import new_reach, prospects, standing
from outplay.games.chess.pieces import BISHOP, BLACK, KNIGHT, QUEEN, ROOK, WHITE
from outplay.games.chess.position import Position
from outplay.games.chess.weights import WEIGHTS

FULL_PHASE = 24
CENTIPAWNS = 100

# A term's two weights share one integer, so that one addition serves both.
_HALF = 24
_PACKED = tuple(
    (middlegame << _HALF) + endgame
    for name, block in terms.BLOCKS.items()
    for middlegame, endgame in WEIGHTS.get(name, [(0, 0)] * len(block))
)


def phase(position: Position) -> int:
    """From `FULL_PHASE` with all the pieces, down to 0 with kings and pawns."""
    kinds = position.kinds
    minors = popcount(kinds[KNIGHT] | kinds[BISHOP])
    return min(minors + 2 * popcount(kinds[ROOK]) + 4 * popcount(kinds[QUEEN]), FULL_PHASE)


def evaluate(position: Position) -> float:
    """In pawns, for White."""
    packed = _weighted_sum(position)
    middlegame = (packed + (1 << _HALF - 1)) >> _HALF
    endgame = packed - middlegame * (1 << _HALF)
    stage = phase(position)
    lead = middlegame * stage + endgame * (FULL_PHASE - stage)
    if not lead:
        return 0.0
    leader, margin = WHITE if lead > 0 else BLACK, abs(lead) * (1 / (FULL_PHASE * CENTIPAWNS))
    if is_mopping_up(position, leader):
        margin += mop_up(position, leader)
    margin *= winnability(position, leader)
    return margin if leader == WHITE else -margin


def _weighted_sum(position: Position) -> int:
    white, black = new_reach(), new_reach()
    lead = _standing(position, WHITE, white) - _standing(position, BLACK, black)
    return (
        lead + _prospects(position, WHITE, white, black) - _prospects(position, BLACK, black, white)
    )


def _standing(position: Position, side: int, reach: list[int]) -> int:
    return sum(_PACKED[term] * count for term, count in standing(position, side, reach))


def _prospects(position: Position, side: int, ours: list[int], theirs: list[int]) -> int:
    return sum(_PACKED[term] * count for term, count in prospects(position, side, ours, theirs))
