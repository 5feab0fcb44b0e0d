"""Principal variation search, or PVS (Marsland and Campbell, 1982).

It is fail-soft alpha-beta (Knuth and Moore, 1975), in which moves after the first are tried with a
null window. It has a transposition table, mate distance pruning and quiescence search.

The recursion is `search`, `search_moves`, `cuts`, `try_move`, `descend`, and `search` again.
"""

from outplay.engine.alphabeta.lazy_smp import LazySMP
from outplay.engine.alphabeta.node import WindowNode
from outplay.engine.core.evaluator import EvalCache
from outplay.engine.core.negamax import Negamax
from outplay.engine.core.ordering import NO_PLACE, Ordering
from outplay.engine.core.proofs import HORIZON, PROVEN, PRUNED, REPETITION
from outplay.engine.core.scores import (
    DECISIVE,
    INFINITY,
    Score,
    delayed,
    distance_of,
    estimate,
    is_decisive,
)
from outplay.engine.core.table import EMPTY, EXACT, LOWER_BOUND, UPPER_BOUND, Entry, Table
from outplay.native.rules import OVER
from outplay.native.structs import Array, struct


@struct
class PVS(Negamax):
    table: Table
    ordering: Ordering
    eval_cache: EvalCache
    smp: LazySMP
    path: Array[WindowNode]
    strict_depth: bool
    """Whether the table must leave the value exactly what it is at this depth without one."""
    has_history: bool
    """Whether the game remembers its earlier positions, and so may end on account of them."""

    # These differ from one iteration to another.
    uses_table: bool
    uses_quiescence: bool
    draws_repetitions: bool
    refused_flags: int
    """An entry of the table with any of these proof flags is good only for its move."""

    def search(self, node: WindowNode) -> Score:
        """The score of an unfinished position for its player to move.

        A score at or below alpha is an upper bound, one at or above beta a lower bound, and one
        between them exact. If `flags` is then PROVEN, that holds for the whole game, and not only
        to this depth.
        """
        self.pv.clear(node.ply)
        if (node.alpha > DECISIVE or node.beta < -DECISIVE) and self.payoffs.has_range():
            # Mate distance pruning: once a quick win is known, a longer line cannot matter.
            self.flags = PROVEN
            ceiling = self.best_possible(node.ply, node.player)
            floor = -self.best_possible(node.ply, 1 - node.player)
            if ceiling <= node.alpha:
                return ceiling
            if floor >= node.beta:
                return floor
        if node.depth <= 0 or node.ply >= self.rules.max_ply:
            return self.quiesce(node)
        if self.uses_table:
            return self.search_with_table(node)
        return self.search_node(node, -1)

    def search_with_table(self, node: WindowNode) -> Score:
        alpha, entry = node.alpha, self.table.probe(node.key)
        # A cutoff in a PV node would leave the principal variation unfinished.
        if entry.bound != EMPTY and not node.is_pv() and self.stands_in(node, entry):
            score = delayed(entry.score, node.ply)
            if entry.bound & (LOWER_BOUND if score >= node.beta else UPPER_BOUND):
                self.flags = entry.flags
                return score
        score = self.search_node(node, entry.move_index)
        if node.move_count and not self.rules.halted():
            entry.score, entry.depth, entry.flags = (
                delayed(score, -node.ply),
                node.depth,
                node.flags,
            )
            is_exact = alpha < score < node.beta
            entry.bound = EXACT if is_exact else UPPER_BOUND if score <= alpha else LOWER_BOUND
            entry.move_index = node.best_place - node.start if score > alpha else -1
            self.table.save(node.key)
        return score

    def stands_in(self, node: WindowNode, entry: Entry) -> bool:
        """Whether an entry's score can take the place of a search. This may change its flags."""
        if is_decisive(entry.score):
            winner = node.player if entry.score > 0 else 1 - node.player
            if self.rules.is_past_key_horizon(node.ply, winner, distance_of(entry.score)):
                return False
        says_win = entry.bound == LOWER_BOUND and entry.score > DECISIVE
        if says_win or (entry.bound == UPPER_BOUND and entry.score < -DECISIVE):
            entry.flags = PROVEN  # no estimate can make up a forced end
        elif self.has_history and entry.age != self.table.age:
            entry.flags |= HORIZON | REPETITION  # other positions may have stood before that root
        if entry.flags & self.refused_flags:
            return False
        if entry.flags == PROVEN:
            return node.depth >= entry.depth or not self.strict_depth
        return node.depth == entry.depth or (node.depth < entry.depth and not self.strict_depth)

    def search_moves(self, node: WindowNode, hash_move: int) -> None:
        """Try the table's move, if any. The others are ranked only if that does not cut."""
        node.end = self.rules.moves(node.ply, node.start)
        self.ordering.forget_killers(node.ply + 1)
        first = node.start + hash_move
        if not node.start <= first < node.end:
            self.search_ranked(node, NO_PLACE)
        elif not self.hash_move_cuts(node, first):
            self.search_ranked(node, first)

    def search_ranked(self, node: WindowNode, done: int) -> None:
        """All the moves but the one at `done`, the likeliest first, until one cuts."""
        rules, picker = self.rules, self.ordering.picker
        self.rank_moves(node)
        if done != NO_PLACE:
            picker.leave_out(done)
        while not rules.halted():
            place = picker.pick(node.start, node.end)
            if place == NO_PLACE:
                break
            node.move_count += 1
            if self.prunes_late_moves(node, rules.move_stack[place]):
                break
            if not self.smp.defers(node, place, rules.move_stack[place]) and self.cuts(node, place):
                self.ordering.learn_from_cutoff(self.config, rules, node)
                return
        for index in range(node.start, node.start + node.deferred):
            note = self.smp.deferred[index]
            node.move_count, node.has_met_quiet = note.move_count, False
            if self.cuts(node, note.place):
                self.ordering.learn_from_cutoff(self.config, rules, node)
                return

    def first_cuts(self, node: WindowNode, place: int, extension: int) -> bool:
        node.move_count = 1
        node.depth += extension
        is_cutoff = self.cuts(node, place)
        node.depth -= extension
        if is_cutoff:
            self.ordering.learn_from_cutoff(self.config, self.rules, node)
        return is_cutoff

    def cuts(self, node: WindowNode, place: int) -> bool:
        """Search one move, and say whether the rest can be skipped: a beta cutoff."""
        move, is_shared = self.rules.move_stack[place], self.smp.shares_work(node.depth)
        if is_shared:
            self.smp.take(node.key, move)
        score = self.try_move(node, move)
        if is_shared:
            self.smp.release(node.key, move)
        if self.rules.halted():
            return True
        node.flags |= self.flags
        if score > node.best:
            node.best, node.best_place = score, place
        if score >= node.beta:
            node.flags = self.flags  # a lower bound rests on this move alone
            return True
        if score > node.alpha:
            node.alpha = score
            self.pv.update(node.ply, move)
        return False

    def try_move(self, node: WindowNode, move: int) -> Score:
        """What a move is worth to the player who makes it, within the node's window."""
        ply, depth = node.ply + 1, node.depth - 1
        if not self.enter(ply):
            return 0
        self.rules.play(node.ply, move)
        child = self.path[ply]
        child.player, child.last_move = self.rules.player(ply), move
        if child.player == OVER:
            return self.terminal_score(ply, node.player)
        if self.rules.is_threefold(ply):
            return self.threefold_score(node.player)
        self.prepare(child, ply, depth)
        if self.draws_repetitions and self.repeats(ply):
            return self.repetition_score(node.player)
        if depth < 0 or node.best == -INFINITY:
            return self.descend(node, depth, node.beta)
        return self.try_later_move(node, move, depth)

    def prepare(self, child: WindowNode, ply: int, depth: int) -> None:
        child.must_respond = self.rules.must_respond(ply)
        meets_table = self.uses_table and (depth > 0 or (depth == 0 and child.must_respond))
        if meets_table or self.eval_cache.is_used:
            # Scores are the root player's view, which need not mirror the other's.
            child.key = self.rules.key(ply) ^ (child.player + 2 * self.player)
        if meets_table:
            self.table.prefetch(child.key)
        if self.eval_cache.is_used:
            self.eval_cache.prefetch(child.key)

    def scout(self, node: WindowNode, depth: int) -> Score:
        """A later move is expected to be worse. A null window shows that, or it is re-searched."""
        if depth >= self.config.pvs_depth and node.is_pv():
            score = self.descend(node, depth, node.alpha + 1)
            if score <= node.alpha or score >= node.beta or self.rules.halted():
                return score
        return self.descend(node, depth, node.beta)

    def descend(self, parent: WindowNode, depth: int, beta: Score) -> Score:
        """Negamax's step: search the child that was just made, and give the parent's score."""
        node = self.path[parent.ply + 1]
        if node.player == parent.player:
            node.begin(parent.ply + 1, parent.end, parent.alpha, beta)
        else:
            node.begin(parent.ply + 1, parent.end, -beta, -parent.alpha)
        node.second_last_move = parent.last_move
        node.is_cut_node = not node.is_pv() and (parent.move_count > 1 or not parent.is_cut_node)
        node.depth = depth + 1 if depth >= 0 and self.extends(node) else depth
        score = self.search(node)
        return score if node.player == parent.player else -score

    def quiesce(self, node: WindowNode) -> Score:
        """Quiescence search: stand pat or make a noisy move. Under a threat, any move must do."""
        rules, picker = self.rules, self.ordering.picker
        has_room = node.depth > -self.config.quiescence_depth and node.ply < self.rules.max_ply
        goes_on = self.uses_quiescence and has_room
        if goes_on and node.must_respond:
            node.end = rules.moves(node.ply, node.start)
        else:
            node.best, self.flags = estimate(self.static_eval(node)), HORIZON
            if not (goes_on and rules.has_noisy_moves) or node.best >= node.beta:
                return node.best
            if node.best > node.alpha:
                node.alpha = node.best
            node.end = rules.noisy_moves(node.ply, node.start)
        picker.begin(rules, node.ply, node.start, node.end)
        for _ in range(node.start, node.end):
            place = picker.pick(node.start, node.end)
            if self.prunes_evasions(node, rules.move_stack[place]) or self.cuts(node, place):
                break
        self.flags = HORIZON | node.flags & PRUNED
        return node.best

    def static_eval(self, node: WindowNode) -> float:
        if not self.eval_cache.is_used:
            return self.evaluate(node.ply, node.player)
        slot, seal = self.eval_cache.slot(node.key), node.key ^ self.eval_cache.salt
        if slot.seal != seal:
            slot.value = self.evaluate(node.ply, node.player)
            slot.seal = 0 if self.rules.fault else seal
        return slot.value

    # Where selective search differs

    def search_node(self, node: WindowNode, hash_move: int) -> Score:
        self.search_moves(node, hash_move)
        self.flags = node.flags
        return node.best

    def rank_moves(self, node: WindowNode) -> None:
        self.ordering.rank(self.rules, node)

    def hash_move_cuts(self, node: WindowNode, place: int) -> bool:
        return self.first_cuts(node, place, 0)

    def try_later_move(self, node: WindowNode, move: int, depth: int) -> Score:
        return self.scout(node, depth)

    def extends(self, node: WindowNode) -> bool:
        return False

    def prunes_late_moves(self, node: WindowNode, move: int) -> bool:
        return False

    def prunes_evasions(self, node: WindowNode, move: int) -> bool:
        return False
