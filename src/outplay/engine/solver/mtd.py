"""MTD (Plaat, Schaeffer, Pijls and de Bruin, 1996): null-window searches close in on the score.

Their questions come in the order of a score's parts: who wins, by what payoff, and how soon.
"""

from outplay.engine.core.scores import (
    DISTANCE_BITS,
    INFINITY,
    Score,
    distance_of,
    loss,
    rounded,
    win,
)
from outplay.engine.core.table import EXACT, LOWER_BOUND, UPPER_BOUND
from outplay.engine.solver.null_window import NEVER, NullWindowSearch
from outplay.native.rules import OVER
from outplay.native.structs import Array, Struct, low_word, struct

FIRST_SLICE = 1000
MATE_SEARCH_SHARE = 8
"""Looking for a quick end gets one node in this many, until the winner is known."""
HALF_A_PAYOFF = 1 << DISTANCE_BITS - 1


@struct
class Bounds(Struct):
    lower: Score
    upper: Score

    def open(self) -> None:
        self.lower, self.upper = -INFINITY, INFINITY


@struct
class Solver(NullWindowSearch):
    bounds: Bounds
    move_bounds: Array[Bounds]
    """For each root move."""
    slice_nodes: int
    mate_depth: int
    """No end can be forced within this many plies."""

    def run(self) -> None:
        self.deepen()

    def begin(self) -> None:
        root = self.root
        self.table.begin_search(self.searches)
        self.table.growth_mask = 1 << 40  # half of the keys
        root.sort_by_priority(self.rules)
        root.best, self.slice_nodes, self.mate_depth = root.order[0], FIRST_SLICE, 0
        self.limit_nodes(self.max_nodes)
        self.bounds.open()
        for index in range(root.count):
            self.move_bounds[index].open()
        sizes = self.sizes
        for ply in range(self.rules.max_ply + 1):
            sizes[ply] = 0

    def is_finished(self) -> bool:
        return self.bounds.lower == self.bounds.upper

    def iterate(self) -> bool:
        is_open = self.is_outcome_open()
        if is_open:
            self.look_for_outcome()
        self.slice_end = self.max_nodes
        if not is_open:
            self.ask(self.next_beta())
        if self.is_finished():
            self.follow_line()
        self.report()
        return not self.is_cut_short()

    def is_outcome_open(self) -> bool:
        return self.bounds.lower <= 0 <= self.bounds.upper and not self.is_finished()

    def look_for_outcome(self) -> None:
        """A search with no horizon may wander far from a quick win, so the two take turns."""
        self.slice_end = min(self.nodes + self.slice_nodes, self.max_nodes)
        self.look_for_quick_end()
        self.slice_end = min(
            self.nodes + self.slice_nodes * (MATE_SEARCH_SHARE - 1), self.max_nodes
        )
        while self.is_outcome_open() and not self.is_cut_short():
            self.ask(1 if self.bounds.upper > 0 else 0)
        self.slice_nodes *= 2

    def look_for_quick_end(self) -> None:
        while self.payoffs.has_range() and self.is_outcome_open():
            depth = self.mate_depth + 2 + (self.mate_depth >> 2)
            self.ask(win(self.payoffs.highest, min(depth, NEVER)))
            self.ask(loss(self.payoffs.lowest, min(depth, NEVER)) + 1)
            if self.is_cut_short() or depth >= NEVER:
                return
            self.mate_depth = depth

    def next_beta(self) -> Score:
        bounds = self.bounds
        payoff = rounded(bounds.lower)
        if payoff != rounded(bounds.upper):
            return payoff + HALF_A_PAYOFF  # is there any better payoff?
        return bounds.lower + ((low_word(bounds.upper - bounds.lower) + 1) >> 1)

    def ask(self, beta: Score) -> None:
        """Search the root moves until one reaches `beta`, or none can."""
        root, upper = self.root, self.bounds.lower
        if not self.bounds.lower < beta <= self.bounds.upper:
            return
        for place in range(root.count):
            index, before = root.order[place], self.nodes
            known = self.move_bounds[index]
            if known.upper >= beta:
                score = self.try_move(0, self.player, root.codes[index], 0, beta)
                root.moves[index].nodes += self.nodes - before
                if self.is_cut_short():
                    return
                if score >= beta:
                    root.best, self.bounds.lower, known.lower = index, score, score
                    return
                known.upper = score
            if known.upper > upper:
                upper = known.upper
        self.bounds.upper = upper

    def follow_line(self) -> None:
        """Play the best move, and then each time one that keeps the score."""
        rules, line = self.rules, self.root.line
        line.moves[0], line.length = self.root.codes[self.root.best], 1
        rules.play(0, line.moves[0])
        while not self.is_cut_short():
            ply = line.length
            player = rules.player(ply)
            if player == OVER:
                return
            end, score = rules.moves(ply, 0), self.for_player(player, self.bounds.lower)
            self.picker.begin(rules, ply, 0, end)
            if self.test_moves(ply, player, 0, end, score, -1) < score or self.is_cut_short():
                return
            line.moves[ply] = rules.move_stack[self.cutoff_index]
            line.length += 1

    def payoff_for(self, score: Score) -> float:
        if score >= INFINITY or score <= -INFINITY:
            return self.payoffs.highest if score > 0 else self.payoffs.lowest
        return self.value_for(score)

    def report(self) -> None:
        root, line, bounds = self.root, self.root.line, self.bounds
        root.lowest, root.highest = self.payoff_for(bounds.lower), self.payoff_for(bounds.upper)
        root.completed_depth = max(self.mate_depth, line.length)
        line.value = min(max(root.lowest, self.draw), root.highest)
        line.is_proven = root.lowest == root.highest
        line.plies_to_end = distance_of(bounds.lower) if self.is_finished() else 0
        line.index = self.most_hopeful() if bounds.lower < 0 and not line.is_proven else root.best
        for index in range(root.count):
            move, known = root.moves[index], self.move_bounds[index]
            lowest = self.payoff_for(known.lower)
            highest = min(self.payoff_for(known.upper), root.highest)
            if lowest >= highest:
                move.report(lowest, EXACT)
            elif known.lower == bounds.lower and bounds.lower > -INFINITY:
                move.report(lowest, LOWER_BOUND)
            else:
                move.report(highest, UPPER_BOUND)

    def most_hopeful(self) -> int:
        best = self.root.order[0]
        for place in range(self.root.count):
            index = self.root.order[place]
            hope = self.payoff_for(self.move_bounds[index].upper)
            if hope > self.payoff_for(self.move_bounds[best].upper):
                best = index
        return best
