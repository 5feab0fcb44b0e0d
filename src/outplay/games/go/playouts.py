"""The moves of a playout."""

from typing import Protocol

from outplay.games.go import tactics
from outplay.games.go.grid import PASS
from outplay.games.go.rules import Rules

QUICK_DRAWS = 4


class Random(Protocol):
    def randrange(self, stop: int, /) -> int: ...


def light_move(game: Rules, rng: Random) -> int:
    """Any legal move that fills no eye, each as likely as the next. With none, a pass."""
    for _ in range(QUICK_DRAWS):
        point = game.empties[rng.randrange(game.empty_count)]
        if not tactics.is_eye(game, point, game.turn) and game.is_legal(point):
            return point
    untried = game.empties[: game.empty_count]
    for left in range(game.empty_count, 0, -1):
        index = rng.randrange(left)
        point, untried[index] = untried[index], untried[left - 1]
        if not tactics.is_eye(game, point, game.turn) and game.is_legal(point):
            return point
    return PASS
