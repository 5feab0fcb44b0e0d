"""`Game.after`, written in the Python that compiles. An exception only stops the code."""

from typing import Any

from outplay.contract.hooks import CHANCE


def after(game: Any, moves: tuple[Any, ...], has_end: bool, has_weights: bool) -> Any:
    position = game.copy()
    for move in moves:
        if has_end and position.is_over():
            raise ValueError
        equal = [legal for legal in position.moves() if legal == move]
        if len(equal) != 1:  # Python would read a move's text, or choose among equals by class
            raise ValueError
        if has_weights and position.turn == CHANCE and not position.chance_weight(equal[0]) > 0:
            raise ValueError
        position.play(equal[0])
    return position
