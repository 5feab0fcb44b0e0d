"""Which 3x3 neighbourhoods make a point urgent, by a few principles of contact play.

The idea of answering locally by 3x3 shapes is MoGo's (Gelly, Wang, Munos and Teytaud, 2006). Each
principle is stated for one orientation and one colour. The table holds all sixteen images, since
the enemy's good point is ours too.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from outplay.games.go.grid import BLACK, EDGE, EMPTY, WHITE

US, THEM = BLACK, WHITE


class Ring(NamedTuple):
    """What surrounds a point, clockwise from the north."""

    n: int
    ne: int
    e: int
    se: int
    s: int
    sw: int
    w: int
    nw: int


def bends(ring: Ring) -> bool:
    """Where two stones stand side by side, ours reaches round theirs into open space."""
    if (ring.nw, ring.n, ring.e) != (US, THEM, EMPTY) or ring.s == EDGE:
        return False
    if ring.w == EMPTY:
        return ring.ne != THEM or ring.s == EMPTY
    return ring.w == US and ring.s == EMPTY


def cuts(ring: Ring) -> bool:
    """It parts two diagonal stones, unless that puts a lone stone in a tiger's mouth."""
    is_mouth = {ring.e, ring.s} == {THEM, EMPTY}
    return (ring.w, ring.nw, ring.n) == (THEM, US, THEM) and not is_mouth


def pushes_through(ring: Ring) -> bool:
    """It pushes from our stone into a one-point gap, with no enemy waiting behind."""
    is_clear = THEM not in (ring.sw, ring.s, ring.se)
    return (ring.w, ring.n, ring.e) == (THEM, US, THEM) and is_clear


def holds_the_edge(ring: Ring) -> bool:
    """On the first line, it stops the enemy from passing under our stone."""
    if ring.s != EDGE or EDGE in (ring.w, ring.e):
        return False
    if ring.n == US:
        return (ring.e == THEM and ring.w != US) or (ring.ne == THEM and ring.e != US)
    return (ring.n, ring.ne, ring.e) == (EMPTY, US, THEM)


PRINCIPLES = (bends, cuts, pushes_through, holds_the_edge)


def _rings() -> Iterator[Ring]:
    """Those of the open board and of the lower edge. No principle speaks of the very corner."""
    inside, outside = [(US, THEM, EMPTY)], [(EDGE,)]
    for cells in (inside * 8, inside * 3 + outside * 3 + inside * 2):
        yield from map(Ring._make, itertools.product(*cells))


def _images(ring: Ring) -> Iterator[int]:
    """The `surroundings` of each rotation, reflection and exchange of colours."""
    for cells in (ring, (ring.n, *ring[:0:-1])):
        ordered = cells[::2] + cells[1::2]
        black = sum((cell in (BLACK, EDGE)) << place for place, cell in enumerate(ordered))
        white = sum((cell in (WHITE, EDGE)) << place for place, cell in enumerate(ordered))
        for code in (black | white << 8, white | black << 8):
            for _ in range(4):
                yield (code := code << 1 & 0xEEEE | code >> 3 & 0x1111)


def _table() -> tuple[bool, ...]:
    table = [False] * 4**8
    for ring in _rings():
        if any(principle(ring) for principle in PRINCIPLES):
            for code in _images(ring):
                table[code] = True
    return tuple(table)


URGENT = _table()
"""By a point's `surroundings`."""
