"""What the searches for two players without chance share: their leaves, and the proof rule.

Scores belong to the player to move, and change sign only when the player does.
"""

from outplay.engine.core.proofs import HEURISTIC, PROVEN, PRUNED, REPETITION
from outplay.engine.core.root import NO_MOVE, Line
from outplay.engine.core.scores import (
    Score,
    distance_of,
    estimate,
    is_decisive,
    loss,
    outcome_of,
    value_of,
    win,
)
from outplay.engine.core.search import Search
from outplay.native.rules import SUM_VARIES
from outplay.native.structs import Array, Struct, struct

NARROW_GROWTH = 1.15
"""A tree that grows less than this with each ply has stopped widening, as on a forced line."""


@struct
class PVTable(Struct):
    """The triangular table of principal variations: the best line found from each ply."""

    moves: Array[int]
    width: int
    ends: Array[int]

    def clear(self, ply: int) -> None:
        self.ends[ply] = ply

    def update(self, ply: int, move: int) -> None:
        """The line from `ply` is now this move, and then the line from the next ply."""
        row = ply * self.width
        self.moves[row + ply] = move
        self.ends[ply] = end = self.ends[ply + 1]
        for later in range(ply + 1, end):
            self.moves[row + later] = self.moves[row + self.width + later]


@struct
class Negamax(Search):
    pv: PVTable
    uses_evaluator: bool
    """If not, all that is neither won nor lost scores zero."""
    flags: int
    """The proof flags of the latest score."""

    def enter(self, ply: int) -> bool:
        """Count the position at this ply, if the limits allow it."""
        self.pv.clear(ply)
        return self.count_node()

    # Leaves

    def for_player(self, player: int, score: Score) -> Score:
        return score if player == self.player else -score

    def terminal_score(self, ply: int, player: int) -> Score:
        mine, theirs = self.rules.payoff(ply, self.player), self.rules.payoff(ply, 1 - self.player)
        if mine + theirs != self.payoffs.seen.lowest_sum or not self.payoffs.seen.count:
            self.note_sum(mine, theirs)
        self.flags = PROVEN
        if mine > theirs:
            return self.for_player(player, win(mine, ply))
        if mine < theirs:
            return self.for_player(player, loss(mine, ply))
        return self.for_player(player, estimate(mine if self.uses_evaluator else 0.0))

    def note_sum(self, mine: float, theirs: float) -> None:
        """Negamax holds only while the two payoffs always add up to the same."""
        seen = self.payoffs.seen
        if self.rules.fault:
            return
        seen.note(min(mine, theirs), max(mine, theirs), mine + theirs)
        if seen.count == 1:
            self.draw = self.payoffs.draw(2)
        elif seen.sum_varies():
            self.rules.fail(SUM_VARIES)

    def evaluate(self, ply: int, player: int) -> float:
        if not self.uses_evaluator:
            return 0.0
        value = self.evaluator.value(self.rules, ply, self.player, player)
        return value if player == self.player else -value

    def repetition_score(self, player: int) -> Score:
        self.flags = REPETITION
        return self.for_player(player, estimate(self.draw if self.uses_evaluator else 0.0))

    def threefold_score(self, player: int) -> Score:
        """Unlike a repetition on the line, this is a draw whatever the path from the root."""
        score = self.repetition_score(player)
        if self.payoffs.seen.count or self.payoffs.has_range():  # then a draw's worth is known
            self.flags = PROVEN
        return score

    def best_possible(self, ply: int, player: int) -> Score:
        """No line from an unfinished position scores more. The payoffs' range must be known."""
        if player == self.player:
            return win(self.payoffs.highest, ply + 1)
        return -loss(self.payoffs.lowest, ply + 1)

    # The root

    def record(self, index: int, score: Score, is_exact: bool) -> None:
        """Note a root move's score. Of equal moves the first stays the best."""
        root = self.root
        if root.best == NO_MOVE or score > root.moves[root.best].found.score:
            root.best = index
            self.pv.update(0, root.moves[index].move)
        root.record(index, score, self.flags, is_exact)
        root.flags |= self.flags

    def trusts_partial_iteration(self) -> bool:
        return not self.is_losing()

    def is_losing(self) -> bool:
        """Then a move that an unfinished iteration has not reached may well be better."""
        return outcome_of(self.root.moves[self.root.best].found.score) < 0

    def adopt(self) -> None:
        self.keep_best_line()
        self.report()

    def keep_best_line(self) -> None:
        root, line = self.root, self.root.line
        root.keep()
        line.flags, line.length = root.flags if root.is_complete else HEURISTIC, self.pv.ends[0]
        for ply in range(line.length):
            line.moves[ply] = self.pv.moves[ply]

    def next_stride(self, cost: int) -> int:
        return self.stride_for(cost)

    def stride_for(self, cost: int) -> int:
        is_narrow = cost < self.last_cost * min(NARROW_GROWTH ** min(self.stride, 5), 2.0)
        return 1 + self.root.completed_depth // 4 if is_narrow else 1

    def is_finished(self) -> bool:
        return self.is_settled() or self.root.line.plies_to_end > 0

    # The proof rule

    def is_proof(self, score: Score, flags: int) -> bool:
        """A win with the highest payoff there is needs no more proof, nor does the worst loss."""
        extreme = self.payoffs.highest if score > 0 else self.payoffs.lowest
        return flags == PROVEN or (is_decisive(score) and value_of(score) == extreme)

    def plies_to_end(self, score: Score, flags: int) -> int:
        """Zero unless no end is quicker. One would have been seen, had all lines gone as deep."""
        if not (is_decisive(score) and self.is_proof(score, flags)):
            return 0
        is_deep_enough = distance_of(score) <= self.root.completed_depth
        is_exhaustive = is_deep_enough and not flags & (REPETITION | PRUNED)
        return distance_of(score) if flags == PROVEN or is_exhaustive else 0

    def value_for(self, score: Score) -> float:
        return value_of(score) if self.evaluator.is_present or is_decisive(score) else self.draw

    def judge(self, line: Line) -> None:
        score = self.root.moves[line.index].kept.score
        line.value, line.is_proven = self.value_for(score), self.is_proof(score, line.flags)
        line.plies_to_end = self.plies_to_end(score, line.flags)

    def report(self) -> None:
        root, line = self.root, self.root.line
        self.judge(line)
        root.outcome = outcome_of(root.moves[line.index].kept.score)
        # A win that has been found is a fact, though a larger one may still be. So is a loss.
        root.lowest = line.value if line.is_proven or root.outcome > 0 else self.payoffs.lowest
        root.highest = line.value if line.is_proven or root.outcome < 0 else self.payoffs.highest
        for index in range(root.count):
            move = root.moves[index]
            root.report_candidate(index, self.value_for(move.kept.score))
            move.is_safe = outcome_of(move.kept.score) >= 0
