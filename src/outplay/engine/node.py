"""What alpha-beta knows about each position on the line that it is searching."""

from outplay.engine.judge import SURE
from outplay.engine.scores import INFINITY, Score
from outplay.native.structs import Struct, struct


@struct
class Node(Struct):
    ply: int
    player: int
    depth: int
    arrival: int
    """The move that led here."""
    earlier: int
    """The move before that."""
    key: int
    start: int
    end: int
    """Its moves lie from `start` to `end` in the move stack."""
    alpha: Score
    beta: Score
    best: Score
    best_place: int
    doubt: int
    tried: int
    """How many of its moves have come up so far."""
    postponed: int
    """How many of those are left for last, since another thread was searching them."""

    must_respond: bool
    has_outlook: bool
    evaluation: float
    """`evaluate`, as the player to move sees it."""
    outlook: float
    """The same, or what the table knows better."""
    is_improving: bool
    """Whether the evaluation is more than on this player's last turn."""
    has_met_quiet: bool
    expects_cut: bool
    """Whether some move here will cut, if the moves above it were tried in the best order."""
    singular_bar: Score

    def begin(self, ply: int, player: int, start: int, alpha: Score, beta: Score) -> None:
        self.ply = ply
        self.player = player
        self.start = self.end = self.best_place = start
        self.alpha = alpha
        self.beta = beta
        self.best = -INFINITY
        self.doubt = SURE
        self.tried = self.postponed = 0
        self.has_outlook = self.has_met_quiet = self.expects_cut = False
        self.is_improving = True
        self.singular_bar = INFINITY

    def is_open(self) -> bool:
        """Whether any score lies strictly inside the window."""
        return self.alpha + 1 < self.beta
