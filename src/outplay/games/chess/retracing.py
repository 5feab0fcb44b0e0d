"""The latest moves of a game, found again from the keys of its earlier positions.

So `play` need not keep them. Only moves after which a repetition is possible can be found: those
that capture nothing, move no pawn and give up no right to castle.
"""

import copy
from collections.abc import Sequence

from outplay.games.chess.bitboards import SQUARE_NAMES, piece_attacks, squares
from outplay.games.chess.pieces import PAWN
from outplay.games.chess.position import Position


def retrace(position: Position, keys: Sequence[int]) -> tuple[Position, list[str]]:
    """The earliest position that can be reached backwards, and the moves from it, as `g1f3`."""
    earlier, moves = copy.deepcopy(position), []
    for key in reversed(keys):
        if not (move := _take_back(earlier, key)):
            break
        moves.append(move)
    return earlier, moves[::-1]


def _take_back(position: Position, key: int) -> str | None:
    side = position.turn = 1 - position.turn
    for target in squares(position.sides[side] & ~position.kinds[PAWN]):
        kind, occupied = position.kind_at[target], position.occupied()
        position.remove(side, target)
        for origin in squares(piece_attacks(kind, target, occupied) & ~occupied):
            position.put(side, kind, origin)
            if position.key() == key:
                position.clock, position.ply = position.clock - 1, position.ply - 1
                return SQUARE_NAMES[origin] + SQUARE_NAMES[target]
            position.remove(side, origin)
        position.put(side, kind, target)
    position.turn = 1 - side
    return None
