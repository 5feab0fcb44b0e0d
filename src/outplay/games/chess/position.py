"""A chess position, and how a move changes it."""

import random

from outplay.bits import lowest_bit
from outplay.games.chess.bitboards import (
    KING_ATTACKS,
    KNIGHT_ATTACKS,
    PAWN_ATTACKS,
    bishop_attacks,
    rook_attacks,
    squares,
)
from outplay.games.chess.pieces import BISHOP, EMPTY, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, decode

CASTLING = ((4, 7), (4, 0), (60, 63), (60, 56))
"""The squares of king and rook for each right, in FEN's order. Right n is bit n of a set."""
_RIGHTS_AT = tuple(
    sum(1 << right for right, homes in enumerate(CASTLING) if square in homes)
    for square in range(64)
)

_random = random.Random(1970)  # the year of Albert Zobrist's paper


def _keys(count: int) -> tuple[int, ...]:
    return tuple(_random.getrandbits(64) for _ in range(count))


_PIECE_KEYS = tuple(tuple(_keys(64) for _ in range(KING + 1)) for _ in range(2))
_TURN_KEYS, _CASTLING_KEYS, _EN_PASSANT_KEYS = _keys(2), _keys(16), _keys(64)


class Position:
    def __init__(self) -> None:
        """An empty board."""
        self.sides = [0, 0]
        self.kinds = [0] * (KING + 1)
        self.kind_at = [EMPTY] * 64
        self.placement_key = 0
        self.turn = WHITE
        self.lost_rights = 0  # of castling
        self.en_passant = 0  # the square, if a capture there is legal
        self.checkers = 0
        self.clock = 0  # plies since a capture or a pawn's move
        self.ply = 0

    def bare_copy(self) -> "Position":
        """With none of a game's history."""
        twin = Position()
        twin.sides, twin.kinds, twin.kind_at = self.sides[:], self.kinds[:], self.kind_at[:]
        twin.placement_key, twin.checkers = self.placement_key, self.checkers
        twin.lost_rights, twin.en_passant = self.lost_rights, self.en_passant
        twin.turn, twin.clock, twin.ply = self.turn, self.clock, self.ply
        return twin

    def key(self) -> int:
        """Equal for positions that the rule of repetition counts as the same."""
        rights = _CASTLING_KEYS[self.lost_rights] ^ _EN_PASSANT_KEYS[self.en_passant]
        return self.placement_key ^ _TURN_KEYS[self.turn] ^ rights

    def occupied(self) -> int:
        return self.sides[0] | self.sides[1]

    def pieces(self, side: int, kind: int) -> int:
        return self.sides[side] & self.kinds[kind]

    def king(self, side: int) -> int:
        return lowest_bit(self.sides[side] & self.kinds[KING])

    def officers(self, side: int) -> int:
        """All but the king and the pawns."""
        return self.sides[side] & ~(self.kinds[PAWN] | self.kinds[KING])

    def slanted_sliders(self) -> int:
        return self.kinds[BISHOP] | self.kinds[QUEEN]

    def straight_sliders(self) -> int:
        return self.kinds[ROOK] | self.kinds[QUEEN]

    def attackers(self, side: int, square: int, occupied: int) -> int:
        """That side's pieces that would attack the square, if just these squares were occupied."""
        return self.sides[side] & (
            PAWN_ATTACKS[1 - side][square] & self.kinds[PAWN]
            | KNIGHT_ATTACKS[square] & self.kinds[KNIGHT]
            | KING_ATTACKS[square] & self.kinds[KING]
            | bishop_attacks(square, occupied) & self.slanted_sliders()
            | rook_attacks(square, occupied) & self.straight_sliders()
        )

    def checks_on(self, side: int) -> int:
        return self.attackers(1 - side, self.king(side), self.occupied())

    def en_passant_capturers(self, target: int) -> int:
        """The mover's pawns that may legally capture a pawn which has just passed this square."""
        us, legal = self.turn, 0
        victim = 1 << (target ^ 8)
        for origin in squares(PAWN_ATTACKS[1 - us][target] & self.pieces(us, PAWN)):
            occupied = self.occupied() ^ 1 << origin ^ 1 << target ^ victim
            if not self.attackers(1 - us, self.king(us), occupied) & ~victim:
                legal |= 1 << origin
        return legal

    def victim(self, move: int) -> int:
        """The kind of piece that the move captures, or EMPTY."""
        origin, target, _ = decode(move)
        if self.en_passant and target == self.en_passant and self.kind_at[origin] == PAWN:
            return PAWN
        return self.kind_at[target]

    def put(self, side: int, kind: int, square: int) -> None:
        self._toggle(side, kind, square)
        self.kind_at[square] = kind

    def remove(self, side: int, square: int) -> None:
        self._toggle(side, self.kind_at[square], square)
        self.kind_at[square] = EMPTY

    def _toggle(self, side: int, kind: int, square: int) -> None:
        self.sides[side] ^= 1 << square
        self.kinds[kind] ^= 1 << square
        self.placement_key ^= _PIECE_KEYS[side][kind][square]

    def make(self, move: int) -> None:
        origin, target, promotion = decode(move)
        us, kind = self.turn, self.kind_at[origin]
        is_capture = self.kind_at[target] != EMPTY
        if is_capture:
            self.remove(1 - us, target)
        elif kind == PAWN and (origin ^ target) & 7:
            self.remove(1 - us, target ^ 8)
        elif kind == KING and abs(target - origin) == 2:
            self.remove(us, origin | 7 if target > origin else origin & 56)
            self.put(us, ROOK, (origin + target) // 2)
        self.remove(us, origin)
        self.put(us, promotion or kind, target)
        self.lost_rights |= _RIGHTS_AT[origin] | _RIGHTS_AT[target]
        self.hand_over()
        self.checkers = self.checks_on(1 - us)
        if is_capture or kind == PAWN:
            self.clock = 0
        if kind == PAWN and origin ^ target == 16 and self.en_passant_capturers(target ^ 8):
            self.en_passant = target ^ 8

    def hand_over(self) -> None:
        self.turn = 1 - self.turn
        self.en_passant = 0
        self.clock += 1
        self.ply += 1
