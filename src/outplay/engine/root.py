"""The root of a depth-first search: its moves, and the line of best play."""

import math

from outplay.engine.judge import SURE
from outplay.engine.scores import INFINITY, Score, estimate, is_decisive
from outplay.native.rules import MAX_PLY, Rules
from outplay.native.structs import Array, Struct, struct

WIDENING = 3
WIDEST = 30
"""An aspiration window that has grown by more than this factor is opened all the way."""


@struct
class RootMove(Struct):
    move: int
    score: Score
    is_exact: bool
    """If not, the score is an upper bound."""
    is_searched: bool
    doubt: int
    nodes: int
    line_length: int


@struct
class Lines(Struct):
    """The best line found from each ply, in a square array with a row for each."""

    moves: Array[int]
    ends: Array[int]

    def clear(self, ply: int) -> None:
        self.ends[ply] = ply

    def extend(self, ply: int, move: int) -> None:
        """The line from `ply` is now this move, and then the line from the next ply."""
        row = ply * MAX_PLY
        self.moves[row + ply] = move
        self.ends[ply] = end = self.ends[ply + 1]
        for later in range(ply + 1, end):
            self.moves[row + later] = self.moves[row + MAX_PLY + later]


@struct
class Root(Struct):
    """One iteration: what Python asks for, and what it reads afterwards."""

    moves: Array[RootMove]
    count: int
    order: Array[int]
    """Indexes into `moves`, in the order to search them."""
    depth: int
    last_depth: int
    node_limit: int
    exact_count: int
    """How many of the best moves get their exact score."""
    expected: float
    window: float
    """How far from `expected` the score is likely to be. It may be infinite."""

    nodes: int
    searched: int
    best: int
    """An index into `moves`, or -1 while none has been searched to the end."""
    doubt: int
    lines: Lines
    leaders: Array[Score]
    """The best `exact_count` scores so far, in falling order."""
    kept_lines: Array[int]
    kept_length: int
    """`kept_lines` has a row this long for each move. Zero if only the best line is wanted."""

    def begin(self) -> None:
        self.searched, self.best, self.doubt = 0, -1, SURE

    def visit(self, rules: Rules, ply: int) -> bool:
        """Count a position, if the limit allows one more."""
        if self.nodes >= self.node_limit:
            rules.stop = 1
            return False
        self.nodes += 1
        self.lines.clear(ply)
        return True

    def edge(self, offset: float) -> Score:
        """One side of an aspiration window."""
        if math.isinf(offset):
            return INFINITY if offset > 0 else -INFINITY
        return estimate(self.expected + offset) + (1 if offset > 0 else -1)

    def widened(self, offset: float, score: Score) -> float:
        is_far = is_decisive(score) or offset * WIDENING > self.window * WIDEST
        return math.inf if is_far else offset * WIDENING

    def threshold(self) -> Score:
        """The score that the next move must beat to be of interest."""
        if self.exact_count >= self.count or self.searched < self.exact_count:
            return -INFINITY
        return self.leaders[self.exact_count - 1]

    def record(self, index: int, score: Score, doubt: int, is_exact: bool) -> None:
        """Note a move's score. Of equal moves the first stays the best."""
        is_best = self.best < 0 or score > self.moves[self.best].score
        candidate = self.moves[index]
        candidate.score = score
        candidate.is_exact = is_exact
        candidate.is_searched = True
        candidate.doubt = doubt
        if is_exact and self.exact_count < self.count:
            self.note_leader(score)
        if is_exact and self.kept_length:
            self.keep_line(index)
        self.searched += 1
        self.doubt |= doubt
        if is_best:
            self.best = index
            self.lines.extend(0, candidate.move)

    def note_leader(self, score: Score) -> None:
        place = min(self.searched, self.exact_count - 1)
        while place > 0 and self.leaders[place - 1] < score:
            self.leaders[place] = self.leaders[place - 1]
            place -= 1
        self.leaders[place] = score

    def keep_line(self, index: int) -> None:
        candidate, row = self.moves[index], index * self.kept_length
        candidate.line_length = min(self.lines.ends[1], self.kept_length)
        self.kept_lines[row] = candidate.move
        for ply in range(1, candidate.line_length):
            self.kept_lines[row + ply] = self.lines.moves[MAX_PLY + ply]
