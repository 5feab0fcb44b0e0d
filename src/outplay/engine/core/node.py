"""A position on the line that is being searched. Each search adds what it needs."""

from outplay.native.structs import Struct, struct


@struct
class Node(Struct):
    ply: int
    player: int
    """Who moves. It may be CHANCE or OVER."""
    depth: int
    """The plies that are left to the horizon. It is negative in quiescence search."""
    last_move: int
    second_last_move: int
    start: int
    end: int
    """Its moves lie from `start` to `end` in the move stack."""
    move_count: int
    """How many of them have come up so far."""
    best_place: int
    flags: int
    """The proof flags of its best score."""
