"""What a position is worth, in hundredths of a man."""

from outplay.bits import popcount
from outplay.games.checkers.board import BLACK, BOARD, ROWS, bits_of, headings

MAN = 100
KING = 135
GUARD = 9
"""A man at home on one of the three squares that keep kings out the longest."""
CENTRAL = 4
KING_OFF_EDGE = 8
FREE_STEP = 2
RUNAWAY = 18
"""A man who is about to be crowned."""
ROW_GAINED = 2
"""In an ending only. Before it, moves held in reserve are worth as much as ground."""
CLOSENESS = 2
"""For each step nearer to the enemy that the leader's kings are, in an ending."""
ENDING_PIECES = 12
TRADING = 4
"""A lead in material grows by TRADING / pieces of itself, so the leader seeks exchanges."""

CENTRE = bits_of(10, 11, 14, 15, 18, 19, 22, 23)
EDGE = ROWS[0] | ROWS[7] | bits_of(5, 12, 13, 20, 21, 28)
GUARD_POSTS = (bits_of(1, 2, 3), bits_of(30, 31, 32))
# Each binary digit of a row's number, as the squares that have it.
_ROW_DIGITS = tuple(sum(ROWS[row] for row in range(8) if row >> digit & 1) for digit in range(3))
_FAR = 7


def lead(mine: int, theirs: int, kings: int, player: int) -> int:
    """How far ahead the player who owns `mine` is."""
    pieces = popcount(mine | theirs)
    material = _material(mine, kings) - _material(theirs, kings)
    exchanges = abs(material) * TRADING // pieces
    score = material + (exchanges if material > 0 else -exchanges)
    score += _placement(mine, theirs, kings, player) - _placement(theirs, mine, kings, 1 - player)
    if pieces <= ENDING_PIECES:
        score += ROW_GAINED * (
            _rows_gained(mine & ~kings, player) - _rows_gained(theirs & ~kings, 1 - player)
        )
        if material > 0:
            score += CLOSENESS * _closeness(mine & kings, theirs)
        elif material < 0:
            score -= CLOSENESS * _closeness(theirs & kings, mine)
    return score


def _material(pieces: int, kings: int) -> int:
    return MAN * popcount(pieces) + (KING - MAN) * popcount(pieces & kings)


def _placement(mine: int, theirs: int, kings: int, player: int) -> int:
    men, enemy_men, empty = mine & ~kings, theirs & ~kings, BOARD & ~(mine | theirs)
    down, up = headings(mine, kings, player)
    free_steps = popcount(down & empty >> 4) + popcount(down & empty >> 5)
    free_steps += popcount(up & empty << 4) + popcount(up & empty << 5)
    score = FREE_STEP * free_steps + CENTRAL * popcount(mine & CENTRE)
    score += KING_OFF_EDGE * popcount(mine & kings & ~EDGE)
    if enemy_men:
        score += GUARD * popcount(men & GUARD_POSTS[player])
    return score + RUNAWAY * popcount(_runaways(men, theirs, player))


def _runaways(men: int, enemies: int, player: int) -> int:
    """The men within two steps of a crown, whose way there no enemy stands on or beside."""
    clear = BOARD & ~(enemies | enemies << 4 | enemies << 5 | enemies >> 4 | enemies >> 5)
    if player == BLACK:
        last = ROWS[7] & ~enemies
        near = (last >> 4 | last >> 5) & ROWS[6]
        return men & (near | (near & clear) >> 4 | (near & clear) >> 5)
    last = ROWS[0] & ~enemies
    near = (last << 4 | last << 5) & ROWS[1]
    return men & (near | (near & clear) << 4 | (near & clear) << 5)


def _rows_gained(men: int, player: int) -> int:
    ones, twos, fours = _ROW_DIGITS
    rows = popcount(men & ones) + 2 * popcount(men & twos) + 4 * popcount(men & fours)
    return rows if player == BLACK else 7 * popcount(men) - rows


def _closeness(hunters: int, prey: int) -> int:
    """For each hunter, the steps by which it is nearer to some prey than across the board."""
    total = 0
    for _ in range(_FAR - 1):
        prey |= (prey << 4 | prey << 5 | prey >> 4 | prey >> 5) & BOARD
        total += popcount(hunters & prey)
    return total
