"""The board for the web page, with the hands, the scores and what the last pin scored."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from outplay.games.pinpoint.board import (
    CELLS,
    CENTRES,
    EMPTY,
    LONG_LINE,
    SIDE,
    STEPS,
    place_of,
    points_for,
    run_from,
)
from outplay.games.pinpoint.evaluation import Evaluation
from outplay.games.pinpoint.notation import COLUMNS, NAMES, cell_name
from outplay.games.pinpoint.pins import JOKER, OPPOSITE, cell_of, colour_of, uses_joker
from outplay.games.pinpoint.reasons import pattern_names

MIDDLE = (SIDE - 1) / 2
DIVIDING_LINES = (((-0.5, MIDDLE), (SIDE - 0.5, MIDDLE)), ((MIDDLE, -0.5), (MIDDLE, SIDE - 0.5)))


def drawing(game: Evaluation) -> dict[str, Any]:
    scored, note = _last_placement(game)
    return {
        "board": "holes",
        "cells": {_place(cell): _cell(game, cell, cell in scored) for cell in CELLS},
        "clicks": {
            move: [_pin(colour_of(move), uses_joker(move)), _place(cell_of(move))]
            for move in game.placements()
        },
        "rows": range(SIDE, 0, -1),
        "columns": COLUMNS,
        "lines": DIVIDING_LINES,
        "players": [
            {"score": score, "hand": [_pin(pin) for pin, n in enumerate(hand) for _ in range(n)]}
            for score, hand in zip(game.scores, game.hands, strict=True)
        ],
        "note": note,
    }


def _place(cell: int) -> tuple[int, int]:
    column, row = place_of(cell)
    return SIDE - 1 - row, column


def _pin(pin: int, is_joker: bool = False) -> dict[str, str]:
    if pin == JOKER:
        return {"shape": "joker"}
    return {"shape": "joker" if is_joker else "disc", "colour": NAMES[pin]}


def _cell(game: Evaluation, cell: int, has_scored: bool) -> dict[str, Any]:
    pin = {} if game.board[cell] == EMPTY else _pin(game.board[cell], game.is_joker[cell])
    return {**pin, "dot": cell in CENTRES, "mark": "scored" if has_scored else None}


def _last_placement(game: Evaluation) -> tuple[set[int], str]:
    """The pins of the patterns that it completed, and a sentence on them."""
    if not game.last_placement:
        return set(), ""
    move, points = game.last_placement
    cell, colour = cell_of(move), colour_of(move)
    opening = f"Player {(game.placer - 1) % game.num_players + 1} scored {points}"
    opening += f" on {cell_name(cell)}"
    pins = _pins_in_patterns(game.board, cell, colour)
    if game.board[cell] == colour and points_for(game.board, cell, colour) == points:
        return pins, f"{opening}: {pattern_names(game.board, cell, colour)}."
    names = {
        pattern_names(before, cell, colour)
        for before in _unreversed(game, cell, colour)
        if points_for(before, cell, colour) == points
    }
    scored = f"{opening}: {names.pop()}." if len(names) == 1 else f"{opening}."
    return pins | {cell}, f"{scored} {NAMES[colour].title()} reversed to {NAMES[OPPOSITE[colour]]}."


def _unreversed(game: Evaluation, cell: int, colour: int) -> Iterator[list[int]]:
    """How the board may have stood before a reversal. A position keeps no history."""
    first, second, third, fourth = [_reversed_lines(game, cell, colour, step) for step in STEPS]
    for lines in product(first, second, third, fourth):
        before = list(game.board)
        for line in lines:
            for each in line:
                before[each] = colour
        yield before


def _reversed_lines(game: Evaluation, cell: int, colour: int, step: int) -> list[list[int]]:
    """The other pins of each line that may have been reversed in this direction, or none."""

    def arms(way: int) -> list[list[int]]:
        arm, at = [], cell + way
        while game.board[at] == (colour if game.is_joker[at] else OPPOSITE[colour]):
            arm.append(at)
            at += way
        # No square or plus reaches further than two pins, so all longer arms score alike.
        return [[], arm[:1], arm]

    lines = (behind + ahead for behind, ahead in product(arms(-step), arms(step)))
    return [[], *(line for line in lines if len(line) + 1 >= LONG_LINE)]


def _pins_in_patterns(board: list[int], cell: int, colour: int) -> set[int]:
    """Each pin of a square or a plus is also in an unbroken line through the cell."""
    found = set()
    for step in STEPS:
        behind, ahead = (run_from(board, cell, colour, way) for way in (-step, step))
        if behind or ahead:
            found |= {cell + count * step for count in range(-behind, ahead + 1)}
    return found
