"""What there is to count in a position. The evaluation weighs these counts; the tuner fits them.

Compiled, a generator is written out around the loop that uses it, so all this costs no calls.
"""

from collections.abc import Iterator

from outplay.bits import FULL, popcount
from outplay.games.chess import terms
from outplay.games.chess.bitboards import (
    DARK_SQUARES,
    FILE_A,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    RANKS_FROM_HOME,
    beside,
    bishop_attacks,
    distance,
    east,
    forward,
    front_span,
    pawn_attacks,
    piece_attacks,
    rank_from_home,
    rook_attacks,
    squares,
    west,
)
from outplay.games.chess.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from outplay.games.chess.position import Position

Counts = Iterator[tuple[int, int]]
"""Each a term, and how often it applies."""
Reach = list[int]
"""For one side, by kind, the squares that those pieces attack. Three more items follow."""
_ANY = 0  # the squares that any piece but the king attacks
_BESIEGERS = KING + 1  # how many pieces bear on the zone of the enemy king
_TWICE = KING + 2  # the squares that two pieces attack, the king aside

_MOST_BESIEGERS = 4
_MOST_MOBILITY = 15
_FOLDED = tuple(
    tuple(4 * rank_from_home(side, at) + min(at & 7, 7 - (at & 7)) for at in range(64))
    for side in range(2)
)
_ADVANCED = tuple(tuple(sum(ranks[rank:]) for rank in range(8)) for ranks in RANKS_FROM_HOME)
_OUTPOST_RANKS = tuple(sum(ranks[3:6]) for ranks in RANKS_FROM_HOME)
_KING_ZONE = tuple(tuple(near | forward(side, near) for near in KING_ATTACKS) for side in range(2))
_CENTRE = 0x0000001818000000
_CENTRE_FILES = FILE_A * 0b00111100
_FLANKS = tuple(FILE_A * (0b1111 << edge) for edge in (0, 0, 0, 2, 2, 4, 4, 4))
_CHECK_DANGER = (0, 0, 5, 3, 6, 4)
"""By kind."""
_HARMLESS_DANGER = (11, 3)
"""For an attacker without a queen, and with one: so many signs mean nothing yet."""


def new_reach() -> Reach:
    return [0, 0, 0, 0, 0, 0, 0, 0, 0]


def standing(position: Position, side: int, reach: Reach) -> Counts:
    """What can be said of one side before the other's attacks are known. Fills in `reach`."""
    yield terms.TEMPO, position.turn == side
    yield from _army(position, side, reach)
    yield from _posts(position, side)
    yield from _pawn_structure(position, side)
    yield from _shelter(position, side)


def prospects(position: Position, side: int, ours: Reach, theirs: Reach) -> Counts:
    """The rest, given what `standing` found for both sides."""
    yield from _passed_pawns(position, side, ours, theirs)
    yield from _siege(position, side, ours, theirs)
    yield from _threats(position, side, ours, theirs)


def _army(position: Position, side: int, reach: Reach) -> Counts:
    occupied, pawns, king = position.occupied(), position.pieces(side, PAWN), position.king(side)
    stuck = pawns & forward(1 - side, occupied) | 1 << king
    safe = FULL ^ (stuck | pawn_attacks(1 - side, position.pieces(1 - side, PAWN)))
    zone = _KING_ZONE[1 - side][position.king(1 - side)]
    yield terms.MATERIAL, popcount(pawns)
    for square in squares(pawns):
        yield terms.PLACEMENT + _FOLDED[side][square], 1
    yield terms.PLACEMENT + 32 * (KING - PAWN) + _FOLDED[side][king], 1
    reach[PAWN] = reach[_ANY] = pawn_attacks(side, pawns)
    reach[_TWICE] = forward(side, west(pawns) & east(pawns))
    reach[KING] = KING_ATTACKS[king]
    # Not a loop, so that each kind compiles to code of its own.
    yield from _officers(position, side, KNIGHT, safe, zone, reach)
    yield from _officers(position, side, BISHOP, safe, zone, reach)
    yield from _officers(position, side, ROOK, safe, zone, reach)
    yield from _officers(position, side, QUEEN, safe, zone, reach)


def _officers(
    position: Position, side: int, kind: int, safe: int, zone: int, reach: Reach
) -> Counts:
    pieces, reached, besiegers = position.pieces(side, kind), 0, 0
    # A rook or a bishop supports the queen that stands in front of it, and a rook another.
    see_through = position.pieces(side, QUEEN) | pieces if kind != QUEEN else 0
    spare_pawns = popcount(position.pieces(side, PAWN)) - 5
    yield terms.MATERIAL + kind - PAWN, popcount(pieces)
    yield terms.WITH_PAWNS + kind - KNIGHT, popcount(pieces) * spare_pawns
    for square in squares(pieces):
        attacks = piece_attacks(kind, square, position.occupied() ^ see_through)
        reach[_TWICE] |= attacks & (reached | reach[_ANY])
        reached |= attacks
        besiegers += attacks & zone != 0
        mobility = min(popcount(attacks & safe), _MOST_MOBILITY)
        yield terms.MOBILITY + 16 * (kind - KNIGHT) + mobility, 1
        yield terms.PLACEMENT + 32 * (kind - PAWN) + _FOLDED[side][square], 1
    reach[kind] = reached
    reach[_ANY] |= reached
    reach[_BESIEGERS] += besiegers


def _posts(position: Position, side: int) -> Counts:
    pawns, enemy_pawns = position.pieces(side, PAWN), position.pieces(1 - side, PAWN)
    knights, bishops = position.pieces(side, KNIGHT), position.pieces(side, BISHOP)
    dark, light = popcount(bishops & DARK_SQUARES), popcount(bishops & ~DARK_SQUARES)
    yield terms.BISHOP_PAIR, dark * light > 0
    on_dark, on_light = popcount(pawns & DARK_SQUARES), popcount(pawns & ~DARK_SQUARES)
    yield terms.BISHOP_PAWNS, dark * on_dark + light * on_light
    opposed = front_span(1 - side, enemy_pawns)
    outposts = _OUTPOST_RANKS[side] & pawn_attacks(side, pawns) & ~beside(opposed)
    yield terms.OUTPOST, popcount(knights & outposts)
    yield terms.OUTPOST + 1, popcount(bishops & outposts)
    sheltered = forward(1 - side, position.kinds[PAWN])
    yield terms.MINOR_BEHIND_PAWN, popcount((knights | bishops) & sheltered)
    for square in squares(bishops):
        seen = bishop_attacks(square, position.kinds[PAWN]) & _CENTRE
        yield terms.LONG_DIAGONAL, seen & (seen - 1) != 0
    room = front_span(1 - side, pawns) & _CENTRE_FILES & _ADVANCED[side][1]
    room &= ~pawn_attacks(1 - side, enemy_pawns)
    yield terms.SPACE, popcount(room) * popcount(position.officers(side)) >> 2
    unblocked = position.pieces(side, ROOK) & ~front_span(1 - side, pawns)
    yield terms.ROOK_ON_FILE, popcount(unblocked & opposed)
    yield terms.ROOK_ON_FILE + 1, popcount(unblocked & ~opposed)


def _pawn_structure(position: Position, side: int) -> Counts:
    pawns, enemy_pawns = position.pieces(side, PAWN), position.pieces(1 - side, PAWN)
    ahead, behind = front_span(side, pawns), front_span(1 - side, pawns)
    isolated = pawns & ~beside(ahead | behind)
    halted = forward(1 - side, enemy_pawns | pawn_attacks(1 - side, enemy_pawns))
    backward = pawns & halted & ~beside(pawns | ahead) & ~isolated
    unopposed = ~front_span(1 - side, enemy_pawns)
    yield terms.DOUBLED, popcount(pawns & behind)
    yield terms.ISOLATED, popcount(isolated)
    yield terms.BACKWARD, popcount(backward)
    yield terms.WEAK_ON_OPEN_FILE, popcount((isolated | backward) & unopposed)
    yield terms.SUPPORTED, popcount(pawns & pawn_attacks(side, pawns))
    abreast = pawns & beside(pawns)
    yield terms.ABREAST, popcount(abreast)
    yield terms.ABREAST + 1, popcount(abreast & _ADVANCED[side][3])
    yield terms.ABREAST + 2, popcount(abreast & _ADVANCED[side][4])
    yield terms.ABREAST + 3, popcount(abreast & _ADVANCED[side][5])


def _shelter(position: Position, side: int) -> Counts:
    pawns, enemy_pawns = position.pieces(side, PAWN), position.pieces(1 - side, PAWN)
    king = position.king(side)
    centre = 1 << (king & 56 | min(max(king & 7, 1), 6))
    level = centre | beside(centre)
    first = forward(side, level)
    second = forward(side, first)
    third = forward(side, second)
    file = FILE_A << (king & 7)
    yield terms.CASTLING_RIGHT, position.lost_rights >> 2 * side & 3 != 3
    yield terms.SHIELD, popcount(pawns & (level | first))
    yield terms.SHIELD + 1, popcount(pawns & second)
    yield terms.BARE_FILES + (popcount(level & ~(pawns | front_span(1 - side, pawns))) & 3), 1
    advancing = enemy_pawns & ~forward(side, pawns)
    yield terms.STORM, popcount(advancing & (first | second))
    yield terms.STORM + 1, popcount(advancing & (third | forward(side, third)))
    yield terms.KING_TO_PAWNS, not position.kinds[PAWN] & (file | beside(file))


def _passed_pawns(position: Position, side: int, ours: Reach, theirs: Reach) -> Counts:
    pawns, enemies = position.pieces(side, PAWN), position.sides[1 - side]
    watched = front_span(1 - side, enemies & position.kinds[PAWN])
    king, enemy_king = position.king(side), position.king(1 - side)
    for square in squares(pawns & ~(watched | beside(watched) | front_span(1 - side, pawns))):
        rank, path = rank_from_home(side, square), front_span(side, 1 << square)
        stop = (square + 8 - 16 * side) & 63
        yield terms.PASSED + rank, 1
        yield terms.PASSED_BLOCKED + rank, position.occupied() >> stop & 1
        yield terms.PASSED_FREE + rank, not path & (enemies | theirs[_ANY] | theirs[KING])
        yield terms.PASSED_GUARDED + rank, (ours[_ANY] | ours[KING]) >> stop & 1
        yield terms.PASSED_OWN_KING + rank, distance(king, stop) - 3
        yield terms.PASSED_ENEMY_KING + rank, distance(enemy_king, stop) - 3
        if not position.officers(1 - side) and not path & position.occupied():
            chase = distance(enemy_king, square & 7 | 56 * (1 - side)) - (position.turn != side)
            yield terms.UNSTOPPABLE, min(7 - rank, 5) < chase


def _siege(position: Position, side: int, ours: Reach, theirs: Reach) -> Counts:
    king, occupied = position.king(1 - side), position.occupied()
    zone, besiegers = _KING_ZONE[1 - side][king], min(ours[_BESIEGERS], _MOST_BESIEGERS)
    has_queen = position.pieces(side, QUEEN) != 0
    yield (
        terms.KING_HOLES + has_queen,
        besiegers * popcount(theirs[KING] & ours[_ANY] & ~theirs[_ANY]),
    )
    sturdy = theirs[_TWICE] | theirs[PAWN] | theirs[KNIGHT] | theirs[BISHOP] | theirs[ROOK]
    weak = ours[_ANY] & ~(sturdy | theirs[KING] & theirs[QUEEN])
    safe = ~position.sides[side] & (weak & ours[_TWICE] | FULL ^ (theirs[_ANY] | theirs[KING]))
    slanted, straight = bishop_attacks(king, occupied), rook_attacks(king, occupied)
    flank = _FLANKS[king & 7] & ~_ADVANCED[1 - side][5]
    invaded = popcount(flank & ours[_ANY]) + popcount(flank & ours[_TWICE])
    yield terms.KING_FLANK, invaded

    danger = 2 * besiegers + 2 * popcount(weak & zone) + popcount(ours[_ANY] & theirs[KING])
    danger += (invaded >> 2) - popcount(position.pieces(1 - side, PAWN) & zone)
    for kind, checks in (
        (KNIGHT, KNIGHT_ATTACKS[king]),
        (BISHOP, slanted),
        (ROOK, straight),
        (QUEEN, slanted | straight),
    ):
        place, can_check = 4 * has_queen + kind - KNIGHT, ours[kind] & checks & safe != 0
        yield terms.KING_PRESSURE + place, besiegers * popcount(ours[kind] & zone)
        yield terms.SAFE_CHECK + place, can_check
        danger += _CHECK_DANGER[kind] * can_check
    yield terms.KING_DANGER + min(max(danger - _HARMLESS_DANGER[has_queen], 0) >> 1, 15), 1


def _threats(position: Position, side: int, ours: Reach, theirs: Reach) -> Counts:
    to_move = position.turn == side
    officers, queens = position.officers(1 - side), position.pieces(1 - side, QUEEN)
    majors = officers & position.straight_sliders()
    by_minors = ours[KNIGHT] | ours[BISHOP]
    pushed = forward(side, position.pieces(side, PAWN)) & ~(position.occupied() | theirs[PAWN])
    pressed = officers & ~majors & (by_minors | ours[ROOK]) & ~theirs[PAWN]
    hanging = (ours[_ANY] | ours[KING]) & ~(theirs[_ANY] | theirs[KING])
    yield terms.PAWN_THREAT + to_move, popcount(ours[PAWN] & officers)
    yield terms.PUSH_THREAT + to_move, popcount(pawn_attacks(side, pushed) & officers)
    yield terms.MINOR_THREAT + to_move, popcount(by_minors & majors)
    yield terms.ROOK_THREAT + to_move, popcount(ours[ROOK] & queens)
    yield terms.PIECE_PRESSED + to_move, popcount(pressed)
    yield terms.HANGING_PIECE + to_move, popcount(hanging & officers)
    yield terms.HANGING_PAWN + to_move, popcount(hanging & position.pieces(1 - side, PAWN))
