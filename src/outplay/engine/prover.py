"""Answers one question: whether a position's true score is at least some `beta`.

A null window cuts most (Pearl, 1980), and with no horizon every entry of the table is a fact. What
ends a line early is the game's own bounds on who can still win, and how soon.
"""

from outplay.engine.judge import SURE, Judge
from outplay.engine.ordering import Ranking
from outplay.engine.scores import INFINITY, Score, delayed, loss, win
from outplay.engine.table import AT_LEAST, AT_MOST, EMPTY, Table
from outplay.native.rules import MAX_PLY, OVER
from outplay.native.structs import Array, Struct, struct

NEVER = 2 * MAX_PLY
"""More plies than any line has."""
WORTH_SAVING = 4
"""A search of fewer nodes is done again sooner than it is fetched from memory."""
WORTH_FORESIGHT = 100
"""Where searches take more nodes than this, it pays to look up all children before any search."""


@struct
class Prover(Struct):
    judge: Judge
    table: Table
    ranking: Ranking
    skips_unsafe: bool
    node_limit: int
    sizes: Array[int]
    """By ply: about how many nodes a search there has lately taken."""

    nodes: int
    cutting_index: int
    is_too_deep: bool

    def is_cut_short(self) -> bool:
        return self.nodes >= self.node_limit or self.judge.rules.halted()

    def try_move(self, ply: int, player: int, move: int, top: int, beta: Score) -> Score:
        rules = self.judge.rules
        if ply >= MAX_PLY:
            self.is_too_deep = True
            rules.stop = 1
        if self.is_cut_short():
            return 0
        self.nodes += 1
        rules.play(ply, move)
        mover = rules.player(ply + 1)
        if mover == OVER:
            return self.judge.ending(ply + 1, player)
        if mover == player:
            return self.test(ply + 1, mover, top, beta)
        return -self.test(ply + 1, mover, top, -beta + 1)

    def test(self, ply: int, player: int, top: int, beta: Score) -> Score:
        """A lower bound that is at least `beta`, or an upper bound that is below it."""
        rules = self.judge.rules
        key = self.key(ply, player)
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
            lost = -self.judge.best_possible(ply + 1, 1 - player)
            if self.skips_unsafe and lost < beta:
                return lost
            end = rules.moves(ply, top)
        if end == top + 1:
            return self.try_move(ply, player, rules.move_stack[top], end, beta)
        return self.test_with_table(ply, player, top, end, beta, key)

    def key(self, ply: int, player: int) -> int:
        rules = self.judge.rules
        return (rules.symmetry_key(ply) if rules.has_symmetry else rules.key(ply)) ^ player

    def ceiling(self, ply: int, player: int, beta: Score) -> Score:
        """A score that the player cannot beat. No work is spent on what cannot be below `beta`."""
        judge, rules = self.judge, self.judge.rules
        is_root_player = player == judge.root_player
        payoff = judge.highest_payoff if is_root_player else judge.lowest_payoff
        if rules.has_value_bounds:
            if is_root_player:
                payoff = min(payoff, rules.highest_value(ply, judge.root_player))
            else:
                payoff = max(payoff, rules.lowest_value(ply, judge.root_player))
            lead = judge.lead(payoff) if is_root_player else -judge.lead(payoff)
            if lead == 0:
                return 0
            if lead < 0:
                return loss(payoff, NEVER) if is_root_player else -win(payoff, NEVER)
        plies = rules.soonest_win(ply, player) if rules.has_soonest_win and beta > 0 else 1.0
        if plies >= NEVER:
            return 0
        end = ply + max(int(plies), 1)
        return win(payoff, end) if is_root_player else -loss(payoff, end)

    def test_with_table(
        self, ply: int, player: int, start: int, end: int, beta: Score, key: int
    ) -> Score:
        entry, before = self.table.find(key), self.nodes
        if entry.bound != EMPTY:
            score = delayed(entry.score, ply)
            if entry.bound & (AT_LEAST if score >= beta else AT_MOST):
                return score
        # A mirrored position has other moves, so there the table's index would mislead.
        first = -1 if self.judge.rules.has_symmetry else entry.move_index
        if self.sizes[ply] > WORTH_FORESIGHT:
            score = self.known_cut(ply, player, start, end, beta)
            if score >= beta:
                return score
        score = self.test_moves(ply, player, start, end, beta, first)
        self.sizes[ply] += (self.nodes - before - self.sizes[ply]) >> 3
        if self.nodes - before >= WORTH_SAVING and not self.is_cut_short():
            entry.score, entry.doubt = delayed(score, -ply), SURE
            entry.bound = AT_LEAST if score >= beta else AT_MOST
            entry.move_index = self.cutting_index if score >= beta else -1
            entry.depth = min(self.nodes - before, 0xFFFF)  # the dearest entries are kept
            self.table.save(key)
        return score

    def known_cut(self, ply: int, player: int, start: int, end: int, beta: Score) -> Score:
        """Enhanced transposition cutoff (Plaat and others, 1996): the table may know a cut."""
        rules = self.judge.rules
        for place in range(start, end if ply < MAX_PLY else start):
            rules.play(ply, rules.move_stack[place])
            mover = rules.player(ply + 1)
            if mover != OVER:
                entry = self.table.find(self.key(ply + 1, mover))
                score, bound = delayed(entry.score, ply + 1), AT_LEAST
                if mover != player:
                    score, bound = -score, AT_MOST
                if entry.bound & bound and score >= beta:
                    return score
        return -INFINITY

    def test_moves(
        self, ply: int, player: int, start: int, end: int, beta: Score, first: int
    ) -> Score:
        rules, best = self.judge.rules, -INFINITY
        self.ranking.begin(rules, ply, start, end)
        for turn in range(end - start):
            if turn == 0 and 0 <= first < end - start:
                place = start + first
                self.ranking.leave_out(place)
            else:
                place = self.ranking.take_best(start, end)
            score = self.try_move(ply, player, rules.move_stack[place], end, beta)
            if score >= beta or self.is_cut_short():
                self.cutting_index = place - start
                return score
            if score > best:
                best = score
        return best
