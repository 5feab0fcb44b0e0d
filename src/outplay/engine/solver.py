"""The solver: it narrows the bounds on the true score by one null-window question after another.

The idea is that of MTD (Plaat, Schaeffer, Pijls and de Bruin, 1996). The questions come in the
order of a score's parts: who wins, by what payoff, and how soon.
"""

from outplay.engine.prover import NEVER, Prover
from outplay.engine.scores import DISTANCE_BITS, Score, loss, rounded, win
from outplay.native.rules import OVER
from outplay.native.structs import Array, Struct, low_word, struct

FIRST_SLICE = 1000
SHORT_LINES_SHARE = 8
"""Looking for a quick end gets one node in this many, until the winner is known."""
HALF_A_PAYOFF = 1 << DISTANCE_BITS - 1


@struct
class Option(Struct):
    """A root move, and between which scores it is known to lie."""

    move: int
    lowest: Score
    highest: Score
    nodes: int


@struct
class Solver(Struct):
    prover: Prover
    options: Array[Option]
    count: int
    node_limit: int

    lowest: Score
    highest: Score
    best: int
    """The option that is sure of `lowest`."""
    depth: int
    """No end can be forced within this many plies."""
    line: Array[int]
    line_length: int

    def run(self) -> None:
        self.find_outcome()
        self.prover.node_limit = self.node_limit
        while self.lowest < self.highest and not self.prover.is_cut_short():
            self.ask(self.next_question())
        if self.lowest == self.highest:
            self.follow_line()

    def find_outcome(self) -> None:
        """A search with no horizon may wander far from a quick win, so the two take turns."""
        nodes = FIRST_SLICE
        while self.is_outcome_open() and self.allow(nodes):
            self.look_for_quick_end()
            self.allow(nodes * (SHORT_LINES_SHARE - 1))
            while self.is_outcome_open() and not self.prover.is_cut_short():
                self.ask(1 if self.highest > 0 else 0)
            nodes *= 2

    def is_outcome_open(self) -> bool:
        return self.lowest <= 0 <= self.highest and self.lowest < self.highest

    def allow(self, nodes: int) -> bool:
        self.prover.node_limit = min(self.prover.nodes + nodes, self.node_limit)
        return not self.prover.is_cut_short()

    def look_for_quick_end(self) -> None:
        judge = self.prover.judge
        while judge.has_payoff_range and self.is_outcome_open():
            depth = self.depth + 2 + (self.depth >> 2)
            self.ask(win(judge.highest_payoff, min(depth, NEVER)))
            self.ask(loss(judge.lowest_payoff, min(depth, NEVER)) + 1)
            if self.prover.is_cut_short() or depth >= NEVER:
                return
            self.depth = depth

    def next_question(self) -> Score:
        payoff = rounded(self.lowest)
        if payoff != rounded(self.highest):
            return payoff + HALF_A_PAYOFF  # is there any better payoff?
        return self.lowest + ((low_word(self.highest - self.lowest) + 1) >> 1)

    def ask(self, beta: Score) -> None:
        """Search the root moves until one reaches `beta`, or none can."""
        prover = self.prover
        if not self.lowest < beta <= self.highest:
            return
        highest = self.lowest
        for index in range(self.count):
            option, before = self.options[index], prover.nodes
            if option.highest >= beta:
                score = prover.try_move(0, prover.judge.root_player, option.move, 0, beta)
                option.nodes += prover.nodes - before
                if prover.is_cut_short():
                    return
                if score >= beta:
                    self.best, self.lowest, option.lowest = index, score, score
                    return
                option.highest = score
            if option.highest > highest:
                highest = option.highest
        self.highest = highest

    def follow_line(self) -> None:
        """Play the best move, and then each time one that keeps the score."""
        prover, rules = self.prover, self.prover.judge.rules
        self.line[0], self.line_length = self.options[self.best].move, 1
        rules.play(0, self.line[0])
        while not prover.is_cut_short():
            ply = self.line_length
            player = rules.player(ply)
            if player == OVER:
                return
            end, score = rules.moves(ply, 0), prover.judge.for_player(player, self.lowest)
            if prover.test_moves(ply, player, 0, end, score, -1) < score or prover.is_cut_short():
                return
            self.line[ply] = rules.move_stack[prover.cutting_index]
            self.line_length += 1
