"""Which clicks make each legal move. A step is `{"cells": [indexes]}` or `{"piece": a piece}`."""

from collections.abc import Mapping
from typing import Any

from outplay.contract import hooks
from outplay.contract.pictures.cells import Json, read_piece
from outplay.contract.pictures.spot import Place, Spot, as_place
from outplay.contract.values import contents, equality

_STEP = "a place, a list of places of which any will do, or a piece to choose"


def read_clicks(
    game: Any, spot: Spot | None, indexes: dict[Place, int], viewer: int | None
) -> dict[str, list[Json]]:
    """By the move's text. Only `moves()` says what is legal: other entries are passed over."""
    moves = hooks.legal_moves(game, viewer)
    given = None if spot is None else {_key(entry.key): entry for entry in spot.entries()}
    turn = hooks.turn_of(game) if moves else hooks.CHANCE
    if not (turn >= 0 if viewer is None else turn in (viewer, hooks.EVERYONE)):
        return {}
    clicks = {}
    for move in moves:
        if given is None:
            steps = _plain_steps(move, indexes)
        else:
            steps = _read_steps(given[key], indexes) if (key := _key(move)) in given else []
        if steps:
            clicks[str(game.format_move(move))] = steps
    return clicks


def _key(move: Any) -> Any:
    return move if equality.compares_by_value(move) else contents.freeze(move)


def _plain_steps(move: Any, indexes: dict[Place, int]) -> list[Json]:
    """For a move that is itself a place, or a tuple of places."""
    if not isinstance(move, tuple):
        return []
    places = [as_place(move)] if as_place(move) else list(map(as_place, move))
    steps = [{"cells": [indexes[place]]} for place in places if place in indexes]
    return steps if len(steps) == len(places) else []


def _read_steps(spot: Spot, indexes: dict[Place, int]) -> list[Json]:
    if spot.value is None:
        return []
    form = "a place, (row, column), or a list of steps"
    if isinstance(spot.value, str):
        raise spot.must_be(form)
    steps = [spot] if as_place(spot.value) else spot.items(form)
    return [_read_step(step, indexes) for step in steps]


def _read_step(spot: Spot, indexes: dict[Place, int]) -> Json:
    if isinstance(spot.value, Mapping | str):
        return {"piece": read_piece(spot)}
    places = [spot] if as_place(spot.value) else spot.items(_STEP)
    if not places:
        raise spot.must_be(_STEP)
    for place in places:
        if place.place() not in indexes:
            raise place.must_be("the (row, column) of one of the cells")
    return {"cells": [indexes[place.place()] for place in places]}
