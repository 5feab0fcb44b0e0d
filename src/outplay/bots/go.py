"""Who owns what in Go, as functions of a position."""

from typing import Any, Literal

Place = tuple[int, int]


def ownership(
    game: Any, playouts: int = 400, seed: int | None = 0, compile: bool | Literal["auto"] = "auto"
) -> dict[Place, float]:
    """For each row and column: from 1 if Black owns it after every playout, to -1 for White."""
    return dict(game.ownership(playouts, seed, compile))


def dead_stones(game: Any) -> list[Place]:
    """The row and the column of each stone whose chain most playouts give to the enemy."""
    return list(game.dead_stones())
