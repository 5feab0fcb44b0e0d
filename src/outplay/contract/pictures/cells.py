"""The cells of a picture, and the pieces on them."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from outplay.contract.pictures.spot import MAX_ITEMS, Place, Spot, as_place

SHAPES = (
    *("disc", "crowned", "joker", "ring", "cross", "block", "card"),
    *("pawn", "knight", "bishop", "rook", "queen", "king"),
)
COLOURS = ("black", "white", "red", "green", "blue", "yellow", "purple")
PIECE_KEYS = ("shape", "colour", "text")
BLANKS = ("", ".")

Json = dict[str, Any]


def read_cells(spot: Spot) -> dict[Place, Json]:
    cells: dict[Place, Json] = {}
    for place, cell in _placed(spot):
        if place in cells:
            raise cell.error("is in the same place as another cell")
        if len(cells) == MAX_ITEMS:
            raise spot.error(f"has more than {MAX_ITEMS:,} cells, the limit")
        cells[place] = {"row": place[0], "column": place[1], **_read_cell(cell)}
    return cells


def _placed(spot: Spot) -> Iterator[tuple[Place, Spot]]:
    if isinstance(spot.value, Mapping):
        for cell in spot.entries():
            if (place := as_place(cell.key)) is None:
                raise cell.error("has a key that is no place: write (row, column), two numbers")
            yield place, cell
        return
    form = "a list of rows, or a dict from (row, column) to a cell"
    if isinstance(spot.value, str):
        raise spot.must_be(form)
    for row in spot.items(form):
        for cell in row.items("a row: a list of cells, or a string with a character for each"):
            yield (row.key, cell.key), cell


def _read_cell(spot: Spot) -> Json:
    parts = _parts(spot, *PIECE_KEYS, "name", "mark", "dot")
    cell: Json = {"piece": piece} if (piece := _piece(parts)) else {}
    # `is_check and "in check"` is a natural way to write a mark.
    for key in ("name", "mark"):
        if key in parts and parts[key].value is not False and (text := parts[key].text()):
            cell[key] = text
    if "dot" in parts:
        if parts["dot"].value not in (True, False):
            raise parts["dot"].must_be("True or False")
        if parts["dot"].value:
            cell["dot"] = True
    return cell


def read_piece(spot: Spot) -> Json:
    if not (piece := _piece(_parts(spot, *PIECE_KEYS))):
        raise spot.must_be("a piece, with a shape, a colour or text")
    return piece


def _parts(spot: Spot, *keys: str) -> dict[str, Spot]:
    if spot.value is None:
        return {}
    if isinstance(spot.value, str | Real):
        return {"text": spot}
    if not isinstance(spot.value, Mapping):
        raise spot.must_be('text, a number, None or a dict such as {"colour": "red"}')
    return spot.fields(*keys)


def _piece(parts: dict[str, Spot]) -> Json:
    piece = {}
    if "colour" in parts:
        piece = {"shape": "disc", "colour": parts["colour"].one_of(COLOURS)}
    if "shape" in parts:
        piece["shape"] = parts["shape"].one_of(SHAPES)
    if "text" in parts and (text := parts["text"].text().strip()) not in BLANKS:
        piece["text"] = text
    return piece
