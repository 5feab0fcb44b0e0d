"""GTP's names for colours and points, and a Go position as plain stones."""

from typing import Any

Point = tuple[int, int]
"""Row and column, from the bottom left."""

COLOURS = ("black", "white")
COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
PASS, RESIGN = "pass", "resign"


def vertex(point: Point | None) -> str:
    return PASS if point is None else f"{COLUMNS[point[1]]}{point[0] + 1}"


def points_of(game: Any) -> list[Point]:
    return [(row, column) for row in range(game.size) for column in range(game.size)]


def stones_of(game: Any) -> dict[Point, int]:
    """The owner of each stone."""
    found = ((point, game.stone_at(*point)) for point in points_of(game))
    return {point: owner for point, owner in found if owner is not None}


def neighbours(point: Point, size: int) -> list[Point]:
    row, column = point
    around = (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)
    return [(r, c) for r, c in around if 0 <= r < size and 0 <= c < size]
