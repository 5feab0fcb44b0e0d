"""Fail-soft alpha-beta (Knuth and Moore, 1975), with a transposition table.

Moves after the first are tried with a null window, as in principal-variation search (Marsland and
Campbell, 1982). Scores belong to the player to move, and change sign only when the player does.

The recursion is `search`, `search_moves`, `cuts`, `try_move`, `descend`, and `search` again. The
root is in `aspiration`, and the horizon in `quiescence`. `standing`, `singular`, `hindsight` and
whatever asks `selection` belong to selective search, and a first reading can pass over them.
"""

from outplay.engine.aspiration import search_root
from outplay.engine.evaluations import Evaluations
from outplay.engine.hindsight import learn_from_surprise
from outplay.engine.judge import GUESSED, HORIZON, REPETITION, SURE, Judge
from outplay.engine.node import Node
from outplay.engine.ordering import Ordering
from outplay.engine.quiescence import quiesce
from outplay.engine.root import Root
from outplay.engine.scores import DECISIVE, INFINITY, SKIPPED, Score, delayed
from outplay.engine.selection import Selection
from outplay.engine.singular import first_cuts
from outplay.engine.standing import stands_well
from outplay.engine.table import AT_LEAST, AT_MOST, EMPTY, EXACT, Entry, Table
from outplay.engine.team import Team
from outplay.native.rules import MAX_PLY, OVER
from outplay.native.structs import Array, Struct, struct

NULL_WINDOW_DEPTH = 1
"""Nearer the horizon than this, searching twice costs more than a null window saves."""


@struct
class AlphaBeta(Struct):
    judge: Judge
    root: Root
    table: Table
    evaluations: Evaluations
    ordering: Ordering
    selection: Selection
    team: Team
    path: Array[Node]
    uses_table: bool
    uses_quiescence: bool
    strict_depth: bool
    """Whether the table must leave the value exactly what it is at this depth without one."""
    refused_doubts: int
    """An entry of the table with any of these doubts is good only for its move."""

    def run(self) -> None:
        """One iteration. A helper goes on with deeper ones, until the leader has done."""
        root = self.root
        search_root(self)
        while self.team.rank and root.depth < root.last_depth and not self.judge.rules.halted():
            root.depth += 1
            search_root(self)
        if self.team.rank == 0:
            self.team.dismiss()

    def search(self, node: Node) -> Score:
        """The score of an unfinished position for its player to move.

        A score at or below alpha is an upper bound, one at or above beta a lower bound, and one
        between them exact. If `judge.doubt` is then SURE, that holds for the whole game, and not
        only to this depth.
        """
        judge = self.judge
        self.root.lines.clear(node.ply)
        if judge.has_payoff_range and (node.alpha > DECISIVE or node.beta < -DECISIVE):
            # Once a quick win is known, a line that is already longer cannot matter.
            judge.doubt = SURE
            ceiling = judge.best_possible(node.ply, node.player)
            floor = -judge.best_possible(node.ply, 1 - node.player)
            if ceiling <= node.alpha:
                return ceiling
            if floor >= node.beta:
                return floor
        if node.depth <= 0 or node.ply >= MAX_PLY:
            return quiesce(self, node)
        if self.uses_table:
            return self.search_with_table(node)
        return self.search_moves(node, -1)

    def search_with_table(self, node: Node) -> Score:
        alpha, entry = node.alpha, self.table.find(node.key)
        if self.may_cut_with(node, entry):
            score = delayed(entry.score, node.ply)
            if entry.bound & (AT_LEAST if score >= node.beta else AT_MOST):
                self.judge.doubt = entry.doubt
                return score
        is_shortened = entry.bound == EMPTY and self.selection.shortens_unknown(node)
        node.depth -= 1 if is_shortened else 0
        node.singular_bar = self.selection.singular_bar(node, entry, self.root.depth)

        score = self.search_moves(node, entry.move_index)
        if node.tried and not self.judge.rules.halted():
            entry.score = delayed(score, -node.ply)
            entry.depth, entry.doubt = node.depth, node.doubt
            entry.bound = AT_MOST if score <= alpha else AT_LEAST if score >= node.beta else EXACT
            entry.move_index = node.best_place - node.start if score > alpha else -1
            self.table.save(node.key)
        if is_shortened and self.judge.doubt != SURE:
            self.judge.doubt |= GUESSED
        return score

    def may_cut_with(self, node: Node, entry: Entry) -> bool:
        # An open window is on the line of best play, which a cut would leave unfinished.
        if entry.bound == EMPTY or node.is_open():
            return False
        if entry.is_forced():
            entry.doubt = SURE
        elif self.judge.has_history and entry.age != self.table.age:
            entry.doubt |= HORIZON | REPETITION  # other positions may have stood before that root
        is_trusted = not entry.doubt & self.refused_doubts
        return is_trusted and entry.holds_at(node.depth, self.strict_depth)

    def search_moves(self, node: Node, first_index: int) -> Score:
        """Try the table's move, if any. The others are ranked only if that does not cut."""
        if self.selection.needs_outlook() and not node.must_respond and stands_well(self, node):
            self.judge.doubt = GUESSED
            return node.best
        node.end = self.judge.rules.moves(node.ply, node.start)
        self.ordering.forget_killers(node.ply + 1)
        first = node.start + first_index
        if node.start <= first < node.end:
            if not first_cuts(self, node, first):
                self.search_ranked(node, first)
        else:
            self.search_ranked(node, -1)
        learn_from_surprise(self, node)
        self.judge.doubt = node.doubt
        return node.best

    def search_ranked(self, node: Node, done: int) -> None:
        """All the moves but the one at `done`, the likeliest first, until one cuts."""
        rules, ranking = self.judge.rules, self.ordering.ranking
        self.ordering.rank(rules, node)
        if done >= 0:
            ranking.leave_out(done)
        while not rules.halted():
            place = ranking.take_best(node.start, node.end)
            if place < 0 or self.gives_up(node, rules.move_stack[place]):
                break
            if not self.team.postpones(rules, node, place) and self.cuts(node, place):
                self.ordering.learn_from_cut(rules, node)
                return
        for index in range(node.start, node.start + node.postponed):
            note = self.team.postponed[index]
            node.tried, node.has_met_quiet = note.tried, False
            if self.cuts(node, note.place):
                self.ordering.learn_from_cut(rules, node)
                return

    def gives_up(self, node: Node, move: int) -> bool:
        """Count the next move, and say whether it is pruned with all that are ranked below it."""
        node.tried += 1
        if not (self.selection.uses_reductions or self.selection.uses_futility):
            return False
        node.has_met_quiet = node.has_met_quiet or self.judge.rules.is_quiet(node.ply, move)
        is_tame = node.has_met_quiet and self.selection.may_prune(node)
        if is_tame and self.selection.has_tried_enough(node):
            node.doubt |= GUESSED
            return True
        return False

    def cuts(self, node: Node, place: int) -> bool:
        """Search one move, and say whether the rest can be skipped."""
        move, is_shared = self.judge.rules.move_stack[place], self.team.shares_work(node.depth)
        if is_shared:
            self.team.take(node.key, move)
        score = self.try_move(node, move)
        if is_shared:
            self.team.release(node.key, move)
        if self.judge.rules.halted():
            return True
        node.doubt |= self.judge.doubt
        if score > node.best:
            node.best = score
            node.best_place = place
        if score >= node.beta:
            node.doubt = self.judge.doubt  # a lower bound rests on this move alone
            return True
        if score > node.alpha:
            node.alpha = score
            self.root.lines.extend(node.ply, move)
        return False

    def try_move(self, node: Node, move: int) -> Score:
        """What a move is worth to the player who makes it, within the node's window."""
        judge, rules, child = self.judge, self.judge.rules, self.path[node.ply + 1]
        if not self.root.visit(rules, node.ply + 1):
            return 0
        rules.play(node.ply, move)
        child.player, child.arrival = rules.player(node.ply + 1), move
        if child.player == OVER:
            return judge.ending(node.ply + 1, node.player)
        self.prepare(child, node.ply + 1, node.depth - 1)
        if judge.repeats(node.ply + 1):
            return judge.repetition(node.player)
        depth, is_first = node.depth - 1, node.best == -INFINITY
        if depth < 0 or is_first:
            return self.descend(node, depth, node.beta)
        return self.try_later_move(node, move, depth)

    def prepare(self, child: Node, ply: int, depth: int) -> None:
        rules = self.judge.rules
        child.must_respond = rules.must_respond(ply)
        meets_table = self.uses_table and (depth > 0 or (depth == 0 and child.must_respond))
        if meets_table or self.evaluations.is_used:
            # Scores are the root player's view, which need not mirror the other's.
            child.key = rules.key(ply) ^ (child.player + 2 * self.judge.root_player)
        if meets_table:
            self.table.prefetch(child.key)
        if self.evaluations.is_used:
            self.evaluations.prefetch(child.key)

    def try_later_move(self, node: Node, move: int, depth: int) -> Score:
        """Such a move is expected to be worse, so it is first tried as cheaply as can be."""
        judge, selection = self.judge, self.selection
        if self.is_tame(node, move):
            reduction = selection.reduction(node, self.ordering.promise_of(node, move))
            if selection.may_prune(node) and selection.is_futile(node, depth - reduction):
                judge.doubt = GUESSED
                return SKIPPED
            if reduction:
                score = self.descend(node, depth - reduction, node.alpha + 1)
                if score <= node.alpha or judge.rules.halted():
                    judge.doubt = SURE if judge.doubt == SURE else judge.doubt | GUESSED
                    return score
        if depth >= NULL_WINDOW_DEPTH and node.is_open():
            score = self.descend(node, depth, node.alpha + 1)
            if score <= node.alpha or score >= node.beta or judge.rules.halted():
                return score
        return self.descend(node, depth, node.beta)

    def is_tame(self, node: Node, move: int) -> bool:
        """Whether the move just played neither answers a threat nor makes one, and is quiet."""
        if not (self.selection.uses_reductions or self.selection.uses_futility):
            return False
        if node.must_respond or self.path[node.ply + 1].must_respond:
            return False
        return node.has_met_quiet or self.judge.rules.is_quiet(node.ply, move)

    def descend(self, parent: Node, depth: int, beta: Score) -> Score:
        """Negamax's step: search the child that was just made, and give the parent's score."""
        node = self.path[parent.ply + 1]
        if node.player == parent.player:
            node.begin(parent.ply + 1, node.player, parent.end, parent.alpha, beta)
        else:
            node.begin(parent.ply + 1, node.player, parent.end, -beta, -parent.alpha)
        node.earlier = parent.arrival
        node.expects_cut = not node.is_open() and (parent.tried > 1 or not parent.expects_cut)
        is_extended = depth >= 0 and self.selection.extends(node, self.root.depth)
        node.depth = depth + 1 if is_extended else depth
        score = self.search(node)
        return score if node.player == parent.player else -score
