"""The root of a depth-first search: its moves, the iteration under way, and the result so far."""

import math

from outplay.engine.core.proofs import HORIZON, PROVEN
from outplay.engine.core.scores import Score
from outplay.engine.core.sorting import sort_indexes
from outplay.engine.core.table import EXACT, UPPER_BOUND
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, copy_struct, struct

NO_MOVE = -1


@struct
class MoveScore(Struct):
    iteration: int
    """The latest in which the move was searched to the end. Zero if none."""
    score: Score
    is_exact: bool
    """If not, the score is an upper bound."""
    flags: int


@struct
class RootMove(Struct):
    move: int
    nodes: int
    found: MoveScore
    kept: MoveScore
    """As it was when the result was last renewed."""

    # As a candidate in the result.
    value: float
    bound: int
    is_safe: bool
    """Whether it is not known to lose."""

    def report(self, value: float, bound: int) -> None:
        self.value, self.bound = value, bound


@struct
class Line(Struct):
    """A root move with its principal variation. The fields mean what they do in a `Result`."""

    index: int
    value: float
    flags: int
    is_proven: bool
    plies_to_end: int
    """Zero if it is not known."""
    moves: Array[int]
    length: int


@struct
class Root(Struct):
    codes: Array[int]
    count: int
    prunes: bool
    """If not, every move gets its exact score."""
    moves: Array[RootMove]
    order: Array[int]
    """Indexes into `moves`, in the order to search them."""
    keys: Array[float]
    """What they are sorted by."""

    # The iteration under way.
    iteration: int
    depth: int
    best: int
    """An index into `moves`, or NO_MOVE while none has been searched to the end."""
    flags: int
    is_complete: bool

    # The result so far.
    line: Line
    completed_depth: int
    outcome: int
    """1 if a win is certain, -1 if a loss is, otherwise 0."""
    lowest: float
    highest: float
    """Between which the game's value lies."""

    def begin(self) -> None:
        for index in range(self.count):
            move = self.moves[index]
            move.move, move.nodes, self.order[index] = self.codes[index], 0, index
            move.found.iteration = move.kept.iteration = 0
            move.found.score = move.kept.score = 0
        self.iteration = self.depth = self.completed_depth = self.outcome = 0
        line = self.line
        line.index = line.length = line.plies_to_end = 0
        line.flags, line.is_proven = HORIZON, False

    def push_moves(self, rules: Rules) -> None:
        for index in range(self.count):
            rules.move_stack[index] = self.codes[index]

    def sort_by_priority(self, rules: Rules) -> None:
        if rules.has_priorities:
            self.push_moves(rules)
            rules.prioritise(0, 0, self.count)
            if not rules.fault:
                sort_indexes(self.order, rules.priorities, self.count)

    def move_to_front(self, index: int) -> None:
        carried = index
        for place in range(self.count):
            self.order[place], carried = carried, self.order[place]
            if carried == index:
                return

    def begin_iteration(self, depth: int) -> None:
        self.iteration += 1
        self.depth, self.best, self.flags, self.is_complete = depth, NO_MOVE, PROVEN, False

    def record(self, index: int, score: Score, flags: int, is_exact: bool) -> None:
        found = self.moves[index].found
        found.iteration, found.score = self.iteration, score
        found.flags, found.is_exact = flags, is_exact

    def has_new_best(self) -> bool:
        """Whether, in this iteration, some move has beaten the result's."""
        was_searched = self.moves[self.line.index].found.iteration == self.iteration
        return was_searched and self.best != NO_MOVE and self.best != self.line.index

    def keep(self) -> None:
        """Take this iteration's scores and its best move for the result."""
        for index in range(self.count):
            copy_struct(self.moves[index].kept, self.moves[index].found)
        self.line.index = self.best
        if self.is_complete:
            self.completed_depth = max(self.completed_depth, self.depth)

    def discard(self) -> None:
        for index in range(self.count):
            copy_struct(self.moves[index].found, self.moves[index].kept)

    def report_candidate(self, index: int, value: float) -> None:
        """`value` is that of its kept score."""
        move, line = self.moves[index], self.line
        is_estimate = not move.kept.iteration or move.kept.flags != PROVEN
        if line.is_proven and index != line.index and is_estimate:
            # Beside a proven value, an estimate would be taken for a fact.
            move.report(line.value, UPPER_BOUND)
        elif not move.kept.iteration:
            move.report(math.inf, UPPER_BOUND)
        else:
            move.report(value, EXACT if move.kept.is_exact else UPPER_BOUND)
