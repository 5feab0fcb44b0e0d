"""What a sum of weights cannot say: that a lead will not win, and how to corner a lone king."""

from outplay.bits import popcount
from outplay.games.chess.bitboards import DARK_SQUARES, FILE_A, FILE_H, distance
from outplay.games.chess.exchange import WORTH
from outplay.games.chess.pieces import BISHOP, KING, KNIGHT, PAWN, ROOK
from outplay.games.chess.position import Position

_FROM_CENTRE = tuple((abs(2 * (at & 7) - 7) + abs(2 * (at >> 3) - 7)) // 2 - 1 for at in range(64))


def force(position: Position, side: int) -> int:
    """The worth of a side's officers."""
    worth = 0
    for kind in range(KNIGHT, KING):
        worth += WORTH[kind] * popcount(position.pieces(side, kind))
    return worth


def winnability(position: Position, leader: int) -> float:
    """The share of its lead, from 0 to 1, that this side can expect to count."""
    if popcount(position.occupied() & ~position.kinds[PAWN]) > 8:
        return 1.0
    pawns, officers = position.pieces(leader, PAWN), position.officers(leader)
    ours, theirs = force(position, leader), force(position, 1 - leader)
    if not pawns:
        if ours < WORTH[ROOK] or (officers == position.pieces(leader, KNIGHT) and ours < 9):
            return 0.05
        return 0.2 if ours - theirs <= WORTH[BISHOP] else 1.0
    if _has_wrong_corner(position, leader):
        return 0.05
    bishops = position.kinds[BISHOP]
    if ours == theirs == WORTH[BISHOP] and bishops & DARK_SQUARES and bishops & ~DARK_SQUARES:
        return 0.5
    return min(0.7 + 0.1 * popcount(pawns), 1.0) if theirs and ours <= theirs + 2 else 1.0


def _has_wrong_corner(position: Position, leader: int) -> bool:
    """Only rook's pawns, whose corner the enemy king holds, and no piece that can drive it out."""
    pawns = position.pieces(leader, PAWN)
    if pawns & ~FILE_A and pawns & ~FILE_H:
        return False
    corner = (0 if pawns & FILE_A else 7) + 56 * (1 - leader)
    other_colour = ~DARK_SQUARES if DARK_SQUARES >> corner & 1 else DARK_SQUARES
    is_helpless = not position.officers(leader) & ~(position.kinds[BISHOP] & other_colour)
    return is_helpless and distance(position.king(1 - leader), corner) <= 1


def is_mopping_up(position: Position, leader: int) -> bool:
    has_lone_king = popcount(position.sides[1 - leader]) == 1
    return has_lone_king and force(position, leader) >= WORTH[ROOK]


def mop_up(position: Position, leader: int) -> float:
    """In pawns: the lone king belongs in a corner, with the other king close to it."""
    king, prey = position.king(leader), position.king(1 - leader)
    cornered = _FROM_CENTRE[prey]
    bishops = position.pieces(leader, BISHOP)
    if popcount(bishops) == 1 and not position.straight_sliders():
        # With a bishop and a knight, mate is forced only in a corner of the bishop's colour.
        file = prey & 7 if bishops & DARK_SQUARES else 7 - (prey & 7)
        cornered += 3 * abs(7 - file - (prey >> 3))
    apart = abs((king & 7) - (prey & 7)) + abs((king >> 3) - (prey >> 3))
    return 0.3 * cornered + 0.15 * (14 - apart)
