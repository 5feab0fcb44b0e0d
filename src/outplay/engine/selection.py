"""Selective search: where to look further than the depth, and where not so far.

None of it can make up a win or a loss. A move is pruned only once another is known not to lose,
and a position is cut off only with an estimate. The margins are in units of the game's own.
"""

from outplay.engine.node import Node
from outplay.engine.scores import (
    DECISIVE,
    INFINITY,
    Score,
    estimate,
    estimate_in,
    is_decisive,
    rounded,
)
from outplay.engine.table import AT_LEAST, Entry
from outplay.native.rules import NULL_MOVE
from outplay.native.structs import Array, Struct, struct

LOGARITHMS = 64

NULL_MOVE_DEPTH = 2
NULL_MOVE_REDUCTION = 2
REDUCTION_DEPTH = 2
REDUCTION_BASE = 0.8
REDUCTION_GROWTH = 0.45
HISTORY_A_PLY = 1100
UNKNOWN_POSITION_DEPTH = 7
FUTILITY_DEPTH = 6
LEAD_MARGIN = 0.8
"""For each ply of depth: how far above beta a position must stand to be cut off unsearched."""
EARLY_MOVES = 5
SINGULAR_DEPTH = 7
SINGULAR_SHORTFALL = 3
SINGULAR_MARGIN = 0.02


@struct
class Selection(Struct):
    uses_null_move: bool
    uses_reductions: bool
    uses_futility: bool
    uses_extensions: bool
    margin: float
    """The game's `outplay_futility_margin`, or zero."""
    logarithms: Array[float]

    def needs_outlook(self) -> bool:
        return self.uses_null_move or self.uses_futility

    def extends(self, node: Node, root_depth: int) -> bool:
        """A forced reply costs no depth. The cap ends a line that is forced for ever."""
        return self.uses_extensions and node.must_respond and node.ply < 2 * root_depth

    def singular_bar(self, node: Node, entry: Entry, root_depth: int) -> Score:
        """If no other move reaches this, the table's is singular (Anantharaman and others, 1990).

        Infinity where that is not worth testing.
        """
        is_deep = node.depth >= SINGULAR_DEPTH and entry.depth >= node.depth - SINGULAR_SHORTFALL
        has_room = self.uses_extensions and self.margin > 0 and node.ply < 2 * root_depth
        if not (is_deep and has_room and entry.bound & AT_LEAST) or is_decisive(entry.score):
            return INFINITY
        gap = SINGULAR_MARGIN * self.margin * node.depth
        return estimate(estimate_in(rounded(entry.score)) - gap)

    def may_stand(self, node: Node) -> bool:
        """Whether the estimate says that some move is likely to cut."""
        is_plain = node.has_outlook and not node.is_open() and not is_decisive(node.beta)
        return is_plain and estimate(node.outlook) >= node.beta

    def is_far_ahead(self, node: Node) -> bool:
        """Reverse futility: too far above beta to fall below it in the plies that are left."""
        if not self.uses_futility or node.depth > FUTILITY_DEPTH:
            return False
        plies = node.depth - (0.5 if node.is_improving else 0.0)
        return estimate(node.outlook - LEAD_MARGIN * self.margin * plies) >= node.beta

    def tries_null_move(self, node: Node) -> bool:
        """If even a pass holds beta, so will a move (Donninger, 1993)."""
        return self.uses_null_move and node.depth >= NULL_MOVE_DEPTH and node.arrival != NULL_MOVE

    def null_move_depth(self, node: Node) -> int:
        depth = node.depth - 1 - NULL_MOVE_REDUCTION - node.depth // 4
        is_well_ahead = self.margin > 0 and estimate(node.outlook - 2 * self.margin) >= node.beta
        return depth - 1 if is_well_ahead else depth

    def shortens_unknown(self, node: Node) -> bool:
        """Where the table has no move, the order is poor, and a full search too dear."""
        return self.uses_reductions and node.depth >= UNKNOWN_POSITION_DEPTH

    def may_prune(self, node: Node) -> bool:
        is_safe = node.has_outlook and node.best > -DECISIVE
        return self.uses_futility and is_safe and node.depth <= FUTILITY_DEPTH

    def has_tried_enough(self, node: Node) -> bool:
        """Near the horizon, a quiet move that is ranked this low is seldom the best."""
        enough = EARLY_MOVES + 3 * node.depth * node.depth // 2
        return not node.is_open() and node.tried > (enough if node.is_improving else enough >> 1)

    def is_futile(self, node: Node, depth: int) -> bool:
        """Futility pruning (Heinz, 1998): no quiet move can make up this much by that depth."""
        return estimate(node.outlook + self.margin * (1 + depth)) <= node.alpha

    def reduction(self, node: Node, history: int) -> int:
        """How many plies less a quiet move gets: more if it comes late, or has seldom cut."""
        if not self.uses_reductions or node.depth < REDUCTION_DEPTH or node.tried < 2:
            return 0
        lateness = self.logarithms[min(node.tried, LOGARITHMS - 1)]
        depth = self.logarithms[min(node.depth, LOGARITHMS - 1)]
        plies = REDUCTION_BASE + REDUCTION_GROWTH * depth * lateness - history / HISTORY_A_PLY
        if node.is_open():
            plies -= 1.0
        elif not node.is_improving:
            plies += 0.6
        return max(0, min(int(plies), max(node.depth - 2, 1)))
