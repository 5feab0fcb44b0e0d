"""Static exchange evaluation: who comes out ahead if both sides keep capturing on one square."""

from outplay.games.chess.bitboards import bishop_attacks, rook_attacks
from outplay.games.chess.pieces import BLACK, KING, PAWN, WHITE, decode
from outplay.games.chess.position import Position

WORTH = (0, 1, 3, 3, 5, 9, 0)
"""By kind, in pawns. A king's legal capture risks nothing."""


def loses_material(position: Position, move: int) -> bool:
    """Each side captures with its least piece, and may stop. Pins are ignored."""
    origin, target, promotion = decode(move)
    at_stake = WORTH[position.kind_at[origin]]  # a new queen that is taken has cost only a pawn
    balance = WORTH[position.victim(move)]
    if balance >= at_stake:
        return False
    if promotion:
        balance, at_stake = balance + WORTH[promotion] - WORTH[PAWN], WORTH[promotion]
    us = side = position.turn
    occupied = position.occupied() ^ 1 << origin
    attackers = position.attackers(WHITE, target, occupied)
    attackers |= position.attackers(BLACK, target, occupied)
    while True:
        side = 1 - side
        attackers &= occupied
        ready = attackers & position.sides[side]
        is_content = (balance >= 0) == (side == us)
        if is_content or not ready:
            return balance < 0
        kind = PAWN
        while not ready & position.kinds[kind]:
            kind += 1
        if kind == KING and attackers != ready:
            return balance < 0
        balance += at_stake if side == us else -at_stake
        at_stake = WORTH[kind]
        capturers = ready & position.kinds[kind]
        occupied ^= capturers & -capturers
        attackers |= bishop_attacks(target, occupied) & position.slanted_sliders()
        attackers |= rook_attacks(target, occupied) & position.straight_sliders()
