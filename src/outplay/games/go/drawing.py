"""The board for the web page."""

from typing import Any

from outplay.games.go import grid
from outplay.games.go.grid import COLOUR_NAMES, EMPTY
from outplay.games.go.rules import Rules


def drawing(game: Rules, komi: float) -> dict[str, Any]:
    size, stars = game.size, grid.star_places(game.size)
    places, cells = {}, {}
    for point in game.points:
        row, column = grid.place_of(size, point)
        places[point] = size - 1 - row, column
        stone = game.stones[point]
        cells[places[point]] = {
            "colour": None if stone == EMPTY else COLOUR_NAMES[stone].lower(),
            "dot": (row, column) in stars,
        }
    players = [{"name": name, "piece": {"colour": name.lower()}} for name in COLOUR_NAMES]
    has_passed = f"{COLOUR_NAMES[1 - game.turn]} passed. Another pass ends the game."
    return {
        "board": "lines",
        "cells": cells,
        "clicks": places,
        "rows": range(size, 0, -1),
        "columns": grid.COLUMNS[:size],
        "players": players,
        "note": has_passed if game.passes == 1 else f"Komi {komi:g}.",
    }
