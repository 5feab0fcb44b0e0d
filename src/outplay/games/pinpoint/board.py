"""The board, and the patterns that score on it.

A board is one flat list of colours. A rim surrounds the cells, so no walk has to test for an edge.
"""

from collections.abc import Iterator

SIDE = 10
STRIDE = SIDE + 1
SIZE = STRIDE * (SIDE + 2) + 1
EMPTY = 4
RIM = 5

STEPS = (1, STRIDE, STRIDE + 1, STRIDE - 1)
"""One way along each of the four directions."""
RAYS = (*STEPS, *(-step for step in STEPS))
CORNERS = ((1, STRIDE), (1, -STRIDE), (-1, STRIDE), (-1, -STRIDE))
ARMS = ((1, STRIDE), (-1, STRIDE), (STRIDE, 1), (-STRIDE, 1))
"""The step from each arm of a plus to its middle, and a step across that."""

LINE, SQUARE, PLUS = range(3)
LONG_LINE = 6
LONG_LINE_POINTS = 10
SQUARE_POINTS = 4
PLUS_POINTS = 5
LONE_POINTS = 1
MOST_POINTS = 127
"""More than any placement scores."""


def cell_at(column: int, row: int) -> int:
    """Both count from 0, at a1."""
    return STRIDE * (row + 1) + column + 1


def place_of(cell: int) -> tuple[int, int]:
    """The column and the row."""
    return cell % STRIDE - 1, cell // STRIDE - 1


CELLS = tuple(cell_at(column, row) for row in range(SIDE) for column in range(SIDE))
CENTRES = tuple(cell_at(column, row) for row in (2, 7) for column in (2, 7))
IS_NEAR_CENTRE = tuple(any(at - step in CENTRES for step in (0, *RAYS)) for at in range(SIZE))
IS_BESIDE_DIVIDE = tuple(not {4, 5}.isdisjoint(place_of(at)) for at in range(SIZE))
SQUARE_WORTH = tuple(
    SQUARE_POINTS * (1 + any(at + step in CENTRES for step in (0, 1, STRIDE, STRIDE + 1)))
    for at in range(SIZE)
)
"""By the square's lower left cell."""
PLUS_WORTH = tuple(PLUS_POINTS * (1 + is_beside) for is_beside in IS_BESIDE_DIVIDE)
"""By the plus's middle."""


def empty_board() -> list[int]:
    board = [RIM] * SIZE
    for cell in CELLS:
        board[cell] = EMPTY
    return board


def run_from(board: list[int], cell: int, colour: int, step: int) -> int:
    """How many pins of this colour follow the cell, one way."""
    count = 0
    while board[cell := cell + step] == colour:
        count += 1
    return count


def line_length(board: list[int], cell: int, colour: int, step: int) -> int:
    """Of the line through the cell, if that held this colour."""
    return 1 + run_from(board, cell, colour, step) + run_from(board, cell, colour, -step)


def patterns(board: list[int], cell: int, colour: int) -> Iterator[tuple[int, int]]:
    """The kind and the points of each pattern that this colour would complete on the cell."""
    for step in STEPS:
        length = line_length(board, cell, colour, step)
        if length > 1:
            yield LINE, length if length < LONG_LINE else LONG_LINE_POINTS
    for across, up in CORNERS:
        if colour == board[cell + across] == board[cell + up] == board[cell + across + up]:
            yield SQUARE, SQUARE_WORTH[cell + min(across, 0) + min(up, 0)]
    for step, side in ARMS:
        middle = cell + step
        is_stem = colour == board[middle] == board[middle + step]
        if is_stem and colour == board[middle + side] == board[middle - side]:
            yield PLUS, PLUS_WORTH[middle]
    if all(board[cell + step] == colour for step, _ in ARMS):
        yield PLUS, PLUS_WORTH[cell]


def points_for(board: list[int], cell: int, colour: int) -> int:
    points = sum(worth for _, worth in patterns(board, cell, colour))
    # The upper bound tells the compiler that a byte will hold the answer.
    return min(max(points, LONE_POINTS), MOST_POINTS)
