"""What alpha-beta knows about each position on the line that it is searching."""

from outplay.engine.core.node import Node
from outplay.engine.core.proofs import PROVEN
from outplay.engine.core.scores import INFINITY, Score
from outplay.native.structs import struct


@struct
class WindowNode(Node):
    key: int
    alpha: Score
    beta: Score
    best: Score
    must_respond: bool
    """As a check in chess."""
    is_cut_node: bool
    """Whether some move here will cut, if the moves above it were tried in the best order."""
    deferred: int
    """How many of its moves are left for last, since another thread was searching them."""

    # For selective search.
    has_static_eval: bool
    static_eval: float
    """The evaluator's value, as the player to move sees it."""
    adjusted_eval: float
    """The same, or what the table knows better."""
    is_improving: bool
    """Whether the static eval is higher than on this player's last turn."""
    has_met_quiet: bool
    singular_beta: Score

    def begin(self, ply: int, start: int, alpha: Score, beta: Score) -> None:
        self.ply = ply
        self.start = self.end = self.best_place = start
        self.alpha, self.beta, self.best = alpha, beta, -INFINITY
        self.flags = PROVEN
        self.move_count = self.deferred = 0
        self.has_static_eval = self.has_met_quiet = self.is_cut_node = False
        self.is_improving = True
        self.singular_beta = INFINITY

    def is_pv(self) -> bool:
        """Whether any score lies strictly inside the window."""
        return self.alpha + 1 < self.beta
