"""Legal moves. Checks and pins are worked out first, so no move has to be tried and taken back."""

from collections.abc import Iterator

from outplay.bits import FULL, lowest_bit
from outplay.games.chess.bitboards import (
    ANTIDIAGONAL,
    BACK_RANKS,
    BEAM,
    BETWEEN,
    BISHOP_RAYS,
    DIAGONAL,
    FILE,
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    RANKS_FROM_HOME,
    ROOK_RAYS,
    bishop_attacks,
    east,
    forward,
    piece_attacks,
    rook_attacks,
    squares,
    west,
)
from outplay.games.chess.pieces import KING, KNIGHT, PAWN, QUEEN, WHITE, encode
from outplay.games.chess.position import Position


def legal_moves(position: Position, noisy_only: bool = False) -> Iterator[int]:
    """All the legal moves, or only the captures and promotions."""
    us, occupied = position.turn, position.occupied()
    own, king = position.sides[us], position.king(us)
    wanted = position.sides[1 - us] if noisy_only else FULL ^ own
    answers, pinned = _answers_to_check(position), _pinned(position)

    step = 8 if us == WHITE else -8
    single, double, westward, eastward = _pawn_targets(position, pinned)
    if noisy_only:
        single, double = single & BACK_RANKS, 0
    for reached, shift in (
        (westward, step - 1),
        (eastward, step + 1),
        (single, step),
        (double, 2 * step),
    ):
        for target in squares(reached & answers & ~BACK_RANKS):
            yield encode(target - shift, target)
        for target in squares(reached & answers & BACK_RANKS):
            for promotion in range(QUEEN, PAWN, -1):
                yield encode(target - shift, target, promotion)
    if position.en_passant:
        for origin in squares(position.en_passant_capturers(position.en_passant)):
            yield encode(origin, position.en_passant)

    allowed = wanted & answers
    for origin in squares(own & position.kinds[KNIGHT] & ~pinned):
        for target in squares(KNIGHT_ATTACKS[origin] & allowed):
            yield encode(origin, target)
    for origin in squares(own & position.slanted_sliders()):
        free = BEAM[king][origin] if pinned >> origin & 1 else FULL
        for target in squares(bishop_attacks(origin, occupied) & allowed & free):
            yield encode(origin, target)
    for origin in squares(own & position.straight_sliders()):
        free = BEAM[king][origin] if pinned >> origin & 1 else FULL
        for target in squares(rook_attacks(origin, occupied) & allowed & free):
            yield encode(origin, target)

    steps = _safe_steps(position, KING_ATTACKS[king] & wanted)
    for target in squares(steps if noisy_only else steps | _castling_targets(position, steps)):
        yield encode(king, target)


def has_move(position: Position) -> bool:
    """Much quicker than listing them. Castling needs no test: the king could step aside too."""
    us, occupied = position.turn, position.occupied()
    own, king = position.sides[us], position.king(us)
    surely_unpinned = position.pieces(us, PAWN) & ~(ROOK_RAYS[king] | BISHOP_RAYS[king])
    if not position.checkers and forward(us, surely_unpinned) & ~occupied:
        return True
    if _safe_steps(position, KING_ATTACKS[king] & ~own) or position.en_passant:
        return True
    allowed, pinned = _answers_to_check(position) & ~own, _pinned(position)
    for origin in squares(own & ~(position.kinds[PAWN] | position.kinds[KING])):
        free = BEAM[king][origin] if pinned >> origin & 1 else FULL
        if piece_attacks(position.kind_at[origin], origin, occupied) & allowed & free:
            return True
    single, double, westward, eastward = _pawn_targets(position, pinned)
    return (single | double | westward | eastward) & allowed != 0


def _answers_to_check(position: Position) -> int:
    """Where a piece other than the king may land."""
    checkers = position.checkers
    if not checkers:
        return FULL
    if checkers & (checkers - 1):
        return 0
    return checkers | BETWEEN[position.king(position.turn)][lowest_bit(checkers)]


def _pinned(position: Position) -> int:
    us, pinned = position.turn, 0
    king = position.king(us)
    aimed = ROOK_RAYS[king] & position.straight_sliders()
    aimed |= BISHOP_RAYS[king] & position.slanted_sliders()
    for slider in squares(aimed & position.sides[1 - us]):
        shield = BETWEEN[king][slider] & position.occupied()
        if not shield & (shield - 1):
            pinned |= shield
    return pinned & position.sides[us]


def _pawn_targets(position: Position, pinned: int) -> tuple[int, int, int, int]:
    """Of single steps, double steps, and captures to each side. Checks are not considered."""
    us = position.turn
    pawns, king = position.pieces(us, PAWN), position.king(us)
    empty, enemies = FULL ^ position.occupied(), position.sides[1 - us]
    # A pinned pawn may still move along the line of its pin.
    free = pawns & ~pinned
    rising, falling = free | pawns & DIAGONAL[king], free | pawns & ANTIDIAGONAL[king]
    single = forward(us, free | pawns & FILE[king]) & empty
    return (
        single,
        forward(us, single & RANKS_FROM_HOME[us][2]) & empty,
        forward(us, west(falling if us == WHITE else rising)) & enemies,
        forward(us, east(rising if us == WHITE else falling)) & enemies,
    )


def _safe_steps(position: Position, targets: int) -> int:
    """Those of these squares on which the mover's king would not be in check."""
    us, safe = position.turn, 0
    without_king = position.occupied() ^ position.pieces(us, KING)
    for target in squares(targets):
        safe |= 0 if position.attackers(1 - us, target, without_king) else 1 << target
    return safe


def _castling_targets(position: Position, safe_steps: int) -> int:
    home = 56 * position.turn
    rights = ~position.lost_rights >> 2 * position.turn & 3
    if not rights or position.checkers:
        return 0
    occupied, crossable, targets = position.occupied() >> home, safe_steps >> home, 0
    if rights & 1 and not occupied & 0b01100000 and crossable & 0b00100000:
        targets |= 0b01000000
    if rights & 2 and not occupied & 0b00001110 and crossable & 0b00001000:
        targets |= 0b00000100
    return _safe_steps(position, targets << home)
