"""The board as bits, and the moves on it.

Squares 1 to 32 take bits 1 to 35, with a spare bit after each two rows, as in Arthur Samuel's
program. Every step is then a shift by 4 or 5, and a step off the side lands on a spare bit. Black
starts on the low squares and moves *down*, toward the high ones.

A move is its route: the bit number of each square that the piece visits, six bits each, with the
last one lowest.
"""

from collections.abc import Iterator

from outplay.bits import lowest_bit

BLACK, WHITE = 0, 1
SQUARES = range(1, 33)
PIECES_EACH = 12
STEPS = (4, 5)
_LONGEST_ROUTE = 10
_ROUTE_BITS = (1 << 6 * _LONGEST_ROUTE) - 1


def place_of(square: int) -> int:
    return square + (square - 1) // 8


def square_at(place: int) -> int:
    return place - place // 9


def bits_of(*squares: int) -> int:
    return sum(1 << place_of(square) for square in squares)


BOARD = bits_of(*SQUARES)
ROWS = tuple(bits_of(*SQUARES[start : start + 4]) for start in range(0, 32, 4))
CROWNING_ROWS = (ROWS[7], ROWS[0])


def route_of(move: int) -> list[int]:
    """The squares that a move visits, in order."""
    return [square_at(move >> shift & 63) for shift in reversed(range(0, move.bit_length(), 6))]


def target_of(move: int) -> int:
    return 1 << (move & 63) & BOARD


def trace(move: int) -> tuple[int, int]:
    """The square that a move starts from, and those that it jumps over."""
    jumped = 0
    while move > 63:
        landing, start = move & 63, move >> 6 & 63
        if abs(landing - start) > 5:
            jumped |= 1 << (start + landing) // 2
        move >>= 6
    return target_of(move), jumped & BOARD


def headings(pieces: int, kings: int, player: int) -> tuple[int, int]:
    """Of a player's pieces, those that may go down, and those that may go up."""
    return (pieces, pieces & kings) if player == BLACK else (pieces & kings, pieces)


def steppers(down: int, up: int, targets: int) -> int:
    """The pieces that are one step from a target."""
    return down & (targets >> 4 | targets >> 5) | up & (targets << 4 | targets << 5)


def jumpers(down: int, up: int, enemies: int, empty: int) -> int:
    """The pieces that can capture."""
    below = enemies >> 4 & empty >> 8 | enemies >> 5 & empty >> 10
    above = enemies << 4 & empty << 8 | enemies << 5 & empty << 10
    return down & below | up & above


def steps(down: int, up: int, targets: int) -> Iterator[int]:
    for step in STEPS:
        for place in places_in(down & targets >> step):
            yield place << 6 | place + step
        for place in places_in(targets & up >> step):
            yield place + step << 6 | place


def jumps(down: int, up: int, enemies: int, empty: int) -> Iterator[int]:
    """Each route that captures until it can go no further. A man's ends where he is crowned."""
    for start in places_in(jumpers(down, up, enemies, empty)):
        piece = 1 << start
        vacant = empty | piece  # a king may come back to where it began
        routes = [(start, enemies)]
        while routes:
            route, left = routes.pop()
            place, waiting = route & 63, len(routes)
            for step in (4, 5, -4, -5):
                landing = place + 2 * step
                if piece & (down if step > 0 else up) and landing > 0 and vacant >> landing & 1:
                    victim = left & 1 << (place + step & 63)
                    if victim:
                        routes.append(((route << 6 | landing) & _ROUTE_BITS, left ^ victim))
            if len(routes) == waiting:
                yield route


def places_in(board: int) -> Iterator[int]:
    while board:
        yield lowest_bit(board)
        board &= board - 1


def without_spares(board: int) -> int:
    """A board in 32 bits."""
    return board >> 1 & 0xFF | board >> 2 & 0xFF00 | board >> 3 & 0xFF0000 | board >> 4 & 0xFF000000
