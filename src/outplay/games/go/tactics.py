"""What can be told about a move from the chains next to it, without playing it."""

from outplay.games.go.board import Board
from outplay.games.go.grid import EDGE


def is_eye(board: Board, point: int, colour: int) -> bool:
    """Whether this colour surrounds the point, and the enemy's diagonals do not make it false."""
    around = board.neighbours(point)
    edges = board.count(around, EDGE)
    if board.count(around, colour) + edges < 4:
        return False
    return board.count(board.diagonals(point), 1 - colour) + (edges > 0) < 2
