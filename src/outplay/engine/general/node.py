"""A position on the line being searched."""

import math

from outplay.native.structs import Struct, struct

# Doubts: reasons why a value may not be the game's own.
SURE = 0
HORIZON = 1
REPETITION = 2
SAMPLED = 4
SKIPPED = 8
"""Best-reply search left out some moves."""


@struct
class Node(Struct):
    ply: int
    turn: int
    """A player, CHANCE or OVER."""
    depth: int
    """The players' moves that are left. It is negative in quiescence."""
    start: int
    end: int
    """Its moves lie from `start` to `end` in the move stack."""
    is_leaf: bool
    doubt: int
    """What its value rests on."""
    spare_depth: int
    """How much less depth would have done for all that has been searched below it."""
    repetition_key: int
    chances: int
    """How many chance nodes lie above it."""
    chain: int
    """How many of those have come since a player last moved."""

    # Best-reply search takes the opponents' moves in rounds.
    waiting: int
    """One bit for each opponent who may still move in the round under way."""
    may_reply: bool
    """Whether all moves of that round have been default ones."""
    default_place: int

    # A search for one value, the root player's.
    maximises: bool
    alpha: float
    beta: float
    lowest: float
    highest: float
    """No value here or below lies outside these two."""
    best: float
    best_place: int

    def depth_needed(self) -> int:
        return self.depth if self.doubt & HORIZON else self.depth - self.spare_depth

    def open(self, maximises: bool) -> None:
        self.maximises = maximises
        self.best = -math.inf if maximises else math.inf
        self.best_place = self.start

    def take(self, value: float, place: int) -> bool:
        """Note a move's value, and say whether the other moves no longer matter."""
        if self.maximises:
            if value > self.best:
                self.best, self.best_place, self.alpha = value, place, max(self.alpha, value)
            return value >= min(self.beta, self.highest)
        if value < self.best:
            self.best, self.best_place, self.beta = value, place, min(self.beta, value)
        return value <= max(self.alpha, self.lowest)

    def can_fail(self, high: bool) -> bool:
        """Whether the window is any tighter than the bounds, on this side."""
        return self.beta < self.highest if high else self.alpha > self.lowest
