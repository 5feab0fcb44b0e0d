"""A position on the line that expectimax or max-n is searching."""

import math

from outplay.engine.core.node import Node
from outplay.engine.core.proofs import HORIZON
from outplay.native.structs import struct


@struct
class ValueNode(Node):
    is_leaf: bool
    spare_depth: int
    """How much less depth would have done for all that has been searched below it."""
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

    def depth_needed(self) -> int:
        return max(self.depth if self.flags & HORIZON else self.depth - self.spare_depth, 0)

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
