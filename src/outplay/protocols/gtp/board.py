"""GTP's names for colours and points, and a Go position as plain stones."""

from collections.abc import Callable, Iterator
from typing import Any

from outplay.games.go import grid

Point = grid.Place
Stones = dict[Point, int]
"""The owner of each."""

COLOURS = ("black", "white")
PASS, RESIGN = "pass", "resign"
HANDICAP_LINE = 2
"""Free handicap stones keep this far from the edge, where the board has room."""


def vertex(point: Point | None) -> str:
    return PASS if point is None else grid.name_of(point)


def points_of(size: int) -> list[Point]:
    return [(row, column) for row in range(size) for column in range(size)]


def stones_of(game: Any) -> Stones:
    found = ((point, game.stone_at(*point)) for point in points_of(game.size))
    return {point: owner for point, owner in found if owner is not None}


def neighbours(point: Point, size: int) -> list[Point]:
    row, column = point
    around = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    return [(r, c) for r, c in around if 0 <= r < size and 0 <= c < size]


def chain_at(start: Point, stones: Stones, size: int) -> set[Point]:
    chain, frontier = {start}, [start]
    while frontier:
        for point in neighbours(frontier.pop(), size):
            if point not in chain and stones.get(point) == stones[start]:
                chain.add(point)
                frontier.append(point)
    return chain


def chains_of(stones: Stones, size: int) -> Iterator[set[Point]]:
    left = set(stones)
    while left:
        yield (chain := chain_at(min(left), stones, size))
        left -= chain


def liberties_of(chain: set[Point], stones: Stones, size: int) -> set[Point]:
    return {point for stone in chain for point in neighbours(stone, size) if point not in stones}


def is_in_seki(chain: set[Point], living: Stones, size: int) -> bool:
    """Whether it shares a liberty that neither side can fill without putting itself in atari."""

    def is_deadlocked(point: Point, player: int) -> bool:
        stones = living | {point: player}
        is_touching = any(living.get(each) == player for each in neighbours(point, size))
        return is_touching and len(liberties_of(chain_at(point, stones, size), stones, size)) < 2

    shared = liberties_of(chain, living, size)
    return any(is_deadlocked(point, 0) and is_deadlocked(point, 1) for point in shared)


def free_handicap(size: int, count: int) -> list[Point]:
    """The fixed points, and then each stone as far as can be from the others. There may be fewer
    than were asked for, as the protocol allows."""
    placed = grid.handicap_places(size, min(count, grid.most_handicap(size)))
    margin = min(HANDICAP_LINE, (size - 1) // 3)
    inner = [
        point for point in points_of(size) if margin <= min(point) <= max(point) < size - margin
    ]
    room = {point: min((_distance(point, p) for p in placed), default=size**2) for point in inner}
    while len(placed) < count and any(room.values()):
        placed.append(latest := max(room, key=lambda point: room[point]))
        room = {point: min(gap, _distance(point, latest)) for point, gap in room.items()}
    return placed


def _distance(a: Point, b: Point) -> int:
    """Squared."""
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def rows(size: int, text_at: Callable[[Point], str]) -> str:
    """A word for each point, from the top left, as GoGui reads them."""
    lines = range(size)
    return "\n".join(" ".join(text_at((row, column)) for column in lines) for row in lines[::-1])
