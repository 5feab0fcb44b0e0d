"""A whole picture."""

import inspect
from typing import Any

from outplay.contract.pictures.cells import COLOURS, Json, read_cells, read_piece
from outplay.contract.pictures.clicks import read_clicks
from outplay.contract.pictures.spot import Spot
from outplay.errors import RulesError

HOOK = "outplay_picture"
BOARDS = ("squares", "chequered", "lines", "holes", "hexagons", "plain")


def picture_of(game: Any, viewer: int | None = None, is_own: bool = False) -> Json | None:
    """None for a game that has no picture. A malformed one is a `RulesError`.

    It has clicks only for the moves of a `viewer`, and `is_own` asks the game for their picture.
    """
    if is_own:
        name = f"{type(game).__name__}.outplay_view_picture()"
        whole = Spot(game.outplay_view_picture(viewer), None, name)
    else:
        whole = _ask(game)
    if whole.value is None:
        return None
    parts = whole.fields("cells", "clicks", "board", "rows", "columns", "lines", "players", "note")
    if "cells" not in parts:
        raise whole.error("needs the key 'cells'")
    if not (cells := read_cells(parts["cells"])):
        return None  # as when the last stone of Nim has gone

    def items(key: str) -> list[Spot]:
        return parts[key].items() if key in parts else []

    players = items("players")
    if "players" in parts and len(players) != game.num_players:
        raise parts["players"].error(f"must have one entry for each of {game.num_players} players")
    return {
        "board": parts["board"].one_of(BOARDS) if "board" in parts else BOARDS[0],
        "cells": list(cells.values()),
        "clicks": read_clicks(
            game, parts.get("clicks"), {at: n for n, at in enumerate(cells)}, viewer
        ),
        "rows": [label.text() for label in items("rows")],
        "columns": [label.text() for label in items("columns")],
        "lines": list(map(_read_line, items("lines"))),
        "players": list(map(_read_player, players)),
        "note": parts["note"].text() if "note" in parts else "",
    }


def _ask(game: Any) -> Spot:
    name, method = f"{type(game).__name__}.{HOOK}", getattr(game, HOOK, None)
    if method is None:
        return Spot(None, None, name)
    try:
        inspect.signature(method).bind()
    except TypeError:
        raise RulesError(f"{name} must be a method with no arguments: {HOOK}(self).") from None
    return Spot(method(), None, f"{name}()")


def _read_line(spot: Spot) -> Json:
    form = "(place, place) or (place, place, colour)"
    parts = spot.items(form)
    if len(parts) not in (2, 3):
        raise spot.must_be(form)
    line: Json = {"from": list(parts[0].place()), "to": list(parts[1].place())}
    return line | {"colour": parts[2].one_of(COLOURS)} if parts[2:] else line


def _read_player(spot: Spot) -> Json:
    parts = spot.fields("name", "piece", "score", "hand")
    player: Json = {key: parts[key].text() for key in ("name", "score") if key in parts}
    if "piece" in parts:
        player["piece"] = read_piece(parts["piece"])
    if "hand" in parts:
        player["hand"] = list(map(read_piece, parts["hand"].items()))
    return player
