"""The iterations of expectimax and max-n: the root, the line of best play, and the proof rule."""

import math

from outplay.contract.hooks import CHANCE
from outplay.engine.core.hashing import mixed
from outplay.engine.core.proofs import HORIZON, PROVEN
from outplay.engine.core.root import NO_MOVE, MoveScore
from outplay.engine.core.scores import estimate, estimate_in
from outplay.engine.core.search import LINE_TOO_LONG
from outplay.engine.expectimax.chance import Outcome
from outplay.engine.expectimax.node import ValueNode
from outplay.engine.expectimax.walk import HUGE, Walk
from outplay.native.rules import MAX_PLY, OVER, SUM_VARIES
from outplay.native.structs import float_bits, struct

SLOW_GROWTH = 2
"""While an iteration costs less than this many times the last, the depth takes longer strides."""
SLOW_GROWTH_OF_PROOF = 8
"""A search with no estimates learns little from one iteration for the next."""
SINGLE_STEPS = 64
"""Without chance, depth grows by one this far, so that the quickest sure way is found first."""


@struct
class ValueSearch(Walk):
    settings: int
    """A hash of the options that change the value of a position."""
    is_rivalry: bool
    """Whether two players' payoffs are taken to have a constant sum."""
    is_choice: bool
    """False if the root is a chance node."""
    value: float
    """The root's, in this iteration."""
    likeliest: float
    """At a chance root: the probability of the outcome `root.best`."""
    floor: float
    ceiling: float
    """Bounds on the value of any root move."""
    line_ends_game: bool

    def open_root(self) -> None:
        self.table.begin_search(self.searches)
        self.is_choice = self.rules.turn(0) != CHANCE
        self.root.line.value, self.floor, self.ceiling = self.draw, -math.inf, math.inf
        self.line_ends_game = False

    def search_root(self) -> None:
        """A draw's value is a guess until some game has ended. If it was wrong, search again."""
        root, seen = self.root, self.payoffs.seen
        is_guess = not seen.count
        while True:
            self.salt = mixed(self.settings, float_bits(self.draw) if self.counts_draws() else 0)
            self.search_first_node(self.first_node())
            root.is_complete = not self.rules.halted()
            if self.is_rivalry and seen.sum_varies():
                self.rules.fail(SUM_VARIES)
            if not (is_guess and seen.count):
                return
            guess, is_guess = self.draw, False
            self.draw = self.payoffs.draw(self.rules.num_players)
            if self.draw == guess or not self.counts_draws():
                return
            root.discard()
            root.begin_iteration(root.depth)

    def first_node(self) -> ValueNode:
        node, self.likeliest = self.path[0], 0.0
        node.ply = node.start = node.chances = node.chain = node.waiting = 0
        node.last_move = node.second_last_move = 0
        node.depth, node.end, node.may_reply = self.root.depth, self.root.count, False
        self.arrive(node)
        self.root.push_moves(self.rules)
        return node

    def record(self, index: int, value: float, is_exact: bool, nodes_before: int) -> None:
        """Note the value of the root move that has just been searched."""
        self.root.record(index, estimate(value), self.path[1].flags, is_exact)
        self.root.moves[index].nodes += self.nodes - nodes_before

    def record_outcome(self, outcome: Outcome, value: float, nodes_before: int) -> None:
        """At a chance root the candidates are the outcomes, and the move is the likeliest."""
        self.record(outcome.place, value, True, nodes_before)
        if self.root.best == NO_MOVE or outcome.probability > self.likeliest:
            self.root.best, self.likeliest = outcome.place, outcome.probability

    def next_stride(self, cost: int) -> int:
        depth = self.root.completed_depth
        if not self.met_chance and depth < SINGLE_STEPS:
            return 1
        slow = SLOW_GROWTH if self.evaluator.is_present else SLOW_GROWTH_OF_PROOF
        if cost < slow * self.last_cost:
            return min(2 * self.stride, 1 + depth // 2)
        return max(self.stride // 2, 1)

    def after_iteration(self) -> None:
        if self.root.completed_depth == self.rules.max_ply and not self.is_finished():
            self.trouble = LINE_TOO_LONG

    # The result

    def iteration_flags(self) -> int:
        return self.path[0].flags if self.root.is_complete else HORIZON

    def keep_iteration(self) -> None:
        root, line, top = self.root, self.root.line, self.path[0]
        root.keep()
        line.value, line.flags, line.length = self.value, self.iteration_flags(), 0
        self.floor, self.ceiling, self.line_ends_game = top.lowest, top.highest, False
        if root.is_complete:
            self.read_line()
        self.report()

    def read_line(self) -> None:
        """The principal variation comes from the table, as far as the next chance node."""
        line, node, place = self.root.line, self.path[0], self.root.best
        if node.flags == PROVEN:
            node.depth = MAX_PLY
        while node.start <= place < node.end and node.ply < self.rules.max_ply:
            line.moves[node.ply], line.length = self.rules.move_stack[place], node.ply + 1
            self.play(node, place)
            node = self.path[node.ply + 1]
            if self.rules.halted() or node.is_leaf or node.player == CHANCE:
                self.line_ends_game = node.player == OVER and not self.rules.halted()
                return
            place = self.hash_move_place(node)

    def is_unbeatable(self, best: MoveScore, ceiling: float) -> bool:
        """Whether this move is sure to get the most that there is."""
        is_sure = self.is_choice and best.iteration > 0 and best.flags == PROVEN
        return is_sure and estimate_in(best.score) >= ceiling

    def report(self) -> None:
        root, line, sure = self.root, self.root.line, self.sure_value()
        is_unbeatable = self.is_unbeatable(root.moves[line.index].kept, self.ceiling)
        line.is_proven = is_unbeatable or (line.flags == PROVEN and self.models_opponents())
        is_hopeless = line.is_proven and line.value <= self.floor < self.ceiling
        root.outcome = 1 if is_unbeatable else -1 if is_hopeless else 0
        is_whole_game = line.is_proven and self.is_choice and self.line_ends_game
        line.plies_to_end = line.length if is_whole_game and self.line_is_best_play() else 0
        lowest = max(self.floor, sure) if self.is_choice else self.floor
        root.lowest = lowest if lowest > -HUGE else -math.inf
        root.highest = self.ceiling if self.ceiling < HUGE else math.inf
        if line.is_proven:
            root.lowest = root.highest = line.value
        for index in range(root.count):
            move = root.moves[index]
            root.report_candidate(index, estimate_in(move.kept.score))
            move.is_safe = self.is_safe(move.kept, sure)

    def sure_value(self) -> float:
        """Of the best move whose value is known."""
        best = -math.inf
        for index in range(self.root.count):
            kept = self.root.moves[index].kept
            if kept.iteration and kept.is_exact and kept.flags == PROVEN:
                best = max(best, estimate_in(kept.score))
        return best

    def is_safe(self, move: MoveScore, sure: float) -> bool:
        """Unless it ends at the very worst, or below another move's sure value."""
        if not (move.iteration and self.is_choice):
            return True
        worst, best, seen = self.floor, self.ceiling, self.payoffs.seen
        if self.skill.slack > 0 and seen.count and seen.lowest < seen.highest:
            worst, best = seen.lowest, seen.highest  # a level takes these for a loss and a win
        value = estimate_in(move.score)
        if move.flags != PROVEN:
            return sure < best and (value >= sure or not self.evaluator.is_present)
        return value >= sure and value > worst

    # What each search gives

    def search_first_node(self, node: ValueNode) -> None:
        """Record the root's moves, and set `root.best` and `value`."""
        raise NotImplementedError

    def models_opponents(self) -> bool:
        """Whether the others are taken to play for their own payoffs, which a proof needs."""
        return True

    def line_is_best_play(self) -> bool:
        return True
