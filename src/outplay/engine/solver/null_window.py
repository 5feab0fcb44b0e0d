"""A null-window search to the end of the game: is a position's true score at least `beta`?

A null window cuts most (Pearl, 1980), and with no horizon every entry of the table is a fact. What
ends a line early is the game's own bounds on who can still win, and how soon.
"""

import math

from outplay.engine.core.negamax import Negamax
from outplay.engine.core.ordering import MovePicker
from outplay.engine.core.payoffs import differ
from outplay.engine.core.proofs import PROVEN
from outplay.engine.core.scores import INFINITY, Score, delayed, loss, win
from outplay.engine.core.search import LINE_TOO_LONG
from outplay.engine.core.table import EMPTY, LOWER_BOUND, UPPER_BOUND, Table
from outplay.native.rules import MAX_PLY, OVER
from outplay.native.structs import Array, struct

NEVER = 2 * MAX_PLY
"""More plies than any line has."""
WORTH_SAVING = 4
"""A search of fewer nodes is done again sooner than it is fetched from memory."""
WORTH_ETC = 100
"""Where searches take more nodes than this, enhanced transposition cutoffs pay."""


@struct
class NullWindowSearch(Negamax):
    table: Table
    picker: MovePicker
    skips_unsafe: bool
    sizes: Array[int]
    """By ply: about how many nodes a search there has lately taken."""
    slice_end: int
    """The count of nodes at which the present question is given up."""
    cutoff_index: int

    def is_cut_short(self) -> bool:
        return self.nodes >= self.slice_end or self.rules.halted()

    def try_move(self, ply: int, player: int, move: int, top: int, beta: Score) -> Score:
        if ply >= self.rules.max_ply:
            self.give_up(LINE_TOO_LONG)
        if self.is_cut_short() or not self.count_node():
            return 0
        self.rules.play(ply, move)
        mover = self.rules.player(ply + 1)
        if mover == OVER:
            return self.terminal_score(ply + 1, player)
        if mover == player:
            return self.test(ply + 1, mover, top, beta)
        return -self.test(ply + 1, mover, top, -beta + 1)

    def test(self, ply: int, player: int, top: int, beta: Score) -> Score:
        """A lower bound that is at least `beta`, or an upper bound that is below it."""
        rules, key = self.rules, self.key(ply, player)
        self.table.prefetch(key)
        if beta > 0 or rules.has_value_bounds:
            ceiling = self.ceiling(ply, player, beta)
            if ceiling < beta:
                return ceiling
        if beta <= 0 or rules.has_value_bounds:
            floor = -self.ceiling(ply, 1 - player, -beta + 1)
            if floor >= beta:
                return floor
        end = rules.safe_moves(ply, top) if self.skips_unsafe else top
        if end == top:
            lost = -self.best_possible(ply + 1, 1 - player)
            if self.skips_unsafe and lost < beta:
                return lost
            end = rules.moves(ply, top)
        if end == top + 1:
            return self.try_move(ply, player, rules.move_stack[top], end, beta)
        return self.test_with_table(ply, player, top, end, beta, key)

    def key(self, ply: int, player: int) -> int:
        rules = self.rules
        return (rules.symmetry_key(ply) if rules.has_symmetry else rules.key(ply)) ^ player

    def ceiling(self, ply: int, player: int, beta: Score) -> Score:
        """A score that the player cannot beat. No work is spent on what cannot be below `beta`."""
        rules, is_root_player = self.rules, player == self.player
        payoff = self.payoffs.highest if is_root_player else self.payoffs.lowest
        if rules.has_value_bounds:
            if is_root_player:
                payoff = min(payoff, rules.highest_value(ply, self.player))
            else:
                payoff = max(payoff, rules.lowest_value(ply, self.player))
            if math.isfinite(payoff) and not differ(2 * payoff, 2 * self.draw, abs(payoff)):
                return 0
            if (payoff < self.draw) == is_root_player:
                return loss(payoff, NEVER) if is_root_player else -win(payoff, NEVER)
        plies = rules.soonest_win(ply, player) if rules.has_soonest_win and beta > 0 else 1.0
        if plies >= NEVER:
            return 0
        end = ply + max(int(plies), 1)
        return win(payoff, end) if is_root_player else -loss(payoff, end)

    def test_with_table(
        self, ply: int, player: int, start: int, end: int, beta: Score, key: int
    ) -> Score:
        self.picker.begin(self.rules, ply, start, end)  # while the entry comes from memory
        entry, before = self.table.probe(key), self.nodes
        if entry.bound != EMPTY:
            score = delayed(entry.score, ply)
            if entry.bound & (LOWER_BOUND if score >= beta else UPPER_BOUND):
                return score
        # A mirrored position has other moves, so there the hash move would mislead.
        hash_move = -1 if self.rules.has_symmetry else entry.move_index
        if self.sizes[ply] > WORTH_ETC:
            score = self.enhanced_cutoff(ply, player, start, end, beta)
            if score >= beta:
                return score
        score = self.test_moves(ply, player, start, end, beta, hash_move)
        self.sizes[ply] += (self.nodes - before - self.sizes[ply]) >> 3
        if self.nodes - before >= WORTH_SAVING and not self.is_cut_short():
            entry.score, entry.flags = delayed(score, -ply), PROVEN
            entry.bound = LOWER_BOUND if score >= beta else UPPER_BOUND
            entry.move_index = self.cutoff_index if score >= beta else -1
            entry.depth = min(self.nodes - before, 0xFFFF)  # the dearest entries are kept
            self.table.save(key)
        return score

    def enhanced_cutoff(self, ply: int, player: int, start: int, end: int, beta: Score) -> Score:
        """Enhanced transposition cutoffs, or ETC (Plaat and others, 1996): probe each child."""
        rules = self.rules
        for place in range(start, end if ply < self.rules.max_ply else start):
            rules.play(ply, rules.move_stack[place])
            mover = rules.player(ply + 1)
            if mover != OVER:
                entry = self.table.probe(self.key(ply + 1, mover))
                score, bound = delayed(entry.score, ply + 1), LOWER_BOUND
                if mover != player:
                    score, bound = -score, UPPER_BOUND
                if entry.bound & bound and score >= beta:
                    return score
        return -INFINITY

    def test_moves(
        self, ply: int, player: int, start: int, end: int, beta: Score, hash_move: int
    ) -> Score:
        """The picker has begun on these moves."""
        rules, best = self.rules, -INFINITY
        for tried in range(end - start):
            if tried == 0 and 0 <= hash_move < end - start:
                place = start + hash_move
                self.picker.leave_out(place)
            else:
                place = self.picker.pick(start, end)
            score = self.try_move(ply, player, rules.move_stack[place], end, beta)
            if score >= beta or self.is_cut_short():
                self.cutoff_index = place - start
                return score
            if score > best:
                best = score
        return best
