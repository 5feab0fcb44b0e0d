"""Fail-soft alpha-beta (Knuth and Moore, 1975), with a transposition table and quiescence.

Moves after the first are tried with a null window, as in principal-variation search (Marsland and
Campbell, 1982). Scores belong to the player to move, and change sign only when the player does.
"""

from outplay.abi.rules import MAX_PLY, NULL_MOVE, OVER
from outplay.abi.structs import Array, Struct, Wide, struct
from outplay.engine.judge import HORIZON, PRUNED, REPETITION, SURE, Judge
from outplay.engine.node import Node
from outplay.engine.ordering import Ordering
from outplay.engine.root import Root
from outplay.engine.scores import (
    DECISIVE,
    INFINITY,
    Score,
    delayed,
    estimate,
    estimate_in,
    is_decisive,
    rounded,
)
from outplay.engine.selection import Selection
from outplay.engine.table import AT_LEAST, AT_MOST, EMPTY, EXACT, Entry, Table
from outplay.engine.team import Team

MAX_QUIESCENCE = 64
NULL_WINDOW_DEPTH = 1
"""Nearer the horizon than this, searching twice costs more than a null window saves."""
GUESSED = HORIZON | PRUNED
SKIPPED = Wide(-INFINITY)
"""In place of the score of a move that was not searched."""


@struct
class Postponed(Struct):
    place: int
    tried: int


@struct
class AlphaBeta(Struct):
    judge: Judge
    root: Root
    table: Table
    ordering: Ordering
    selection: Selection
    team: Team
    path: Array[Node]
    postponed: Array[Postponed]
    """Parallel to the move stack."""
    uses_table: bool
    uses_quiescence: bool
    strict_depth: bool
    """Whether the table must leave the value exactly what it is at this depth without one."""
    distrusted: int
    """The doubts for which an entry of the table is good only for its move."""

    def run(self) -> None:
        """One iteration. A helper goes on with deeper ones, until the leader has done."""
        root = self.root
        self.search_root()
        while self.team.rank and root.depth < root.last_depth and not self.judge.rules.halted():
            root.depth += 1
            self.search_root()
        if self.team.rank == 0:
            self.team.dismiss()

    def search_root(self) -> None:
        root, node, rules = self.root, self.path[0], self.judge.rules
        root.begin()
        self.judge.repeats(0)
        node.begin(0, self.judge.root_player, 0, -INFINITY, INFINITY)
        node.depth, node.must_respond = root.depth, rules.must_respond(0)
        node.arrival = node.earlier = 0
        for turn in range(root.count):
            # Helpers start the later moves from the other end.
            place = root.count - turn if turn and self.team.rank & 1 else turn
            candidate, before = root.moves[root.order[place]], root.nodes
            node.tried = place + 1
            if turn == 0:
                score = self.aspire(node, candidate.move)
            else:
                score = self.try_move(node, candidate.move)
            candidate.nodes += root.nodes - before
            if rules.halted():
                return
            root.record(root.order[place], score, self.judge.doubt, score > node.alpha)
            node.alpha = node.best = root.threshold()

    def aspire(self, node: Node, move: int) -> Score:
        """Search the likely best move in a window around the last score, widened till it holds."""
        root = self.root
        below = above = root.window
        while True:
            node.alpha, node.beta = root.edge(-below), root.edge(above)
            score = self.try_move(node, move)
            if node.alpha < score < node.beta or self.judge.rules.halted():
                node.alpha, node.beta = -INFINITY, INFINITY
                return score
            if score <= node.alpha:
                below = root.widened(below, score)
            else:
                above = root.widened(above, score)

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
        if self.uses_table and (depth > 0 or (depth == 0 and child.must_respond)):
            # Scores are the root player's view, which need not mirror the other's.
            child.key = rules.key(ply) ^ (child.player + 2 * self.judge.root_player)
            self.table.prefetch(child.key)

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
        node = self.path[parent.ply + 1]
        if node.player == parent.player:
            node.begin(parent.ply + 1, node.player, parent.end, parent.alpha, beta)
        else:
            node.begin(parent.ply + 1, node.player, parent.end, -beta, -parent.alpha)
        node.earlier = parent.arrival
        is_extended = depth >= 0 and self.selection.extends(node, self.root.depth)
        node.depth = depth + 1 if is_extended else depth
        score = self.search(node)
        return score if node.player == parent.player else -score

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
            return self.quiesce(node)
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
        return not entry.doubt & self.distrusted and entry.holds_at(node.depth, self.strict_depth)

    def search_moves(self, node: Node, first_index: int) -> Score:
        """Try the table's move, if any. The others are ranked only if that does not cut."""
        if self.selection.needs_outlook() and not node.must_respond and self.stands_well(node):
            self.judge.doubt = GUESSED
            return node.best
        node.end = self.judge.rules.moves(node.ply, node.start)
        self.ordering.forget_killers(node.ply + 1)
        first = node.start + first_index
        if node.start <= first < node.end:
            if not self.first_cuts(node, first):
                self.search_ranked(node, first)
        else:
            self.search_ranked(node, -1)
        self.judge.doubt = node.doubt
        return node.best

    def first_cuts(self, node: Node, first: int) -> bool:
        """The table's move gets one ply more if no other comes near it."""
        extension = 0
        if node.singular_bar < INFINITY:
            if not self.has_rival(node, first):
                extension = 1
            elif node.singular_bar >= node.beta:  # two moves look good enough to cut
                node.best, node.doubt, node.tried = node.singular_bar, GUESSED, 0
                return True
        node.tried = 1
        node.depth += extension
        is_cut = self.cuts(node, first)
        node.depth -= extension
        if is_cut:
            self.learn_from_cut(node)
        return is_cut

    def has_rival(self, node: Node, first: int) -> bool:
        """Whether another move reaches the bar at half the depth. The node is left as it was."""
        alpha, beta, depth = node.alpha, node.beta, node.depth
        node.alpha, node.beta = node.singular_bar - 1, node.singular_bar
        node.depth, node.tried = (depth - 1) >> 1, 1
        self.search_ranked(node, first)
        is_reached = node.best >= node.beta
        node.alpha, node.beta, node.depth = alpha, beta, depth
        node.best, node.doubt, node.postponed, node.has_met_quiet = -INFINITY, SURE, 0, False
        return is_reached

    def stands_well(self, node: Node) -> bool:
        """Whether the position may be taken to hold beta, without a move being searched."""
        selection = self.selection
        node.outlook = node.evaluation = self.judge.outlook(node.ply, node.player)
        node.has_outlook = True
        if node.ply >= 2:
            before = self.path[node.ply - 2]
            is_comparable = before.has_outlook and before.player == node.player
            node.is_improving = not is_comparable or node.evaluation > before.evaluation
        if self.uses_table:
            self.correct_outlook(node, self.table.entry)
        if not selection.may_stand(node):
            return False
        if selection.is_far_ahead(node):
            node.best = estimate(node.outlook)
        elif selection.tries_null_move(node):
            score = self.try_null_move(node)
            if score >= node.beta:
                node.best = score if score < DECISIVE else node.beta
        return node.best >= node.beta

    def correct_outlook(self, node: Node, entry: Entry) -> None:
        """Even a search that was too shallow to cut knows better than `evaluate`."""
        if entry.bound != EMPTY and not is_decisive(entry.score):
            value = estimate_in(rounded(entry.score))
            if entry.bound & (AT_LEAST if value > node.outlook else AT_MOST):
                node.outlook = value

    def try_null_move(self, node: Node) -> Score:
        rules, child, ply = self.judge.rules, self.path[node.ply + 1], node.ply + 1
        if not rules.null_move(node.ply) or not self.root.visit(rules, ply):
            return SKIPPED
        child.player, child.arrival = rules.player(ply), NULL_MOVE
        if child.player == OVER:
            return SKIPPED
        depth = max(self.selection.null_move_depth(node), 0)
        self.prepare(child, ply, depth)
        self.judge.repeats(ply)
        return self.descend(node, depth, node.beta)

    def search_ranked(self, node: Node, done: int) -> None:
        rules, ranking = self.judge.rules, self.ordering.ranking
        self.ordering.rank(rules, node)
        if done >= 0:
            ranking.leave_out(done)
        while not rules.halted():
            place = ranking.take_best(node.start, node.end)
            if place < 0 or self.gives_up(node, rules.move_stack[place]):
                break
            if not self.postpones(node, place) and self.cuts(node, place):
                self.learn_from_cut(node)
                return
        for index in range(node.start, node.start + node.postponed):
            node.tried, node.has_met_quiet = self.postponed[index].tried, False
            if self.cuts(node, self.postponed[index].place):
                self.learn_from_cut(node)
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

    def postpones(self, node: Node, place: int) -> bool:
        if node.tried == 1 or not self.team.shares_work(node.depth):
            return False
        if not self.team.is_taken(node.key, self.judge.rules.move_stack[place]):
            return False
        note = self.postponed[node.start + node.postponed]
        note.place, note.tried = place, node.tried
        node.postponed += 1
        return True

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

    def learn_from_cut(self, node: Node) -> None:
        """Credit the move that cut, and debit those that were tried before it."""
        rules = self.judge.rules
        move = rules.move_stack[node.best_place]
        if rules.halted() or (rules.has_quiet_moves and not rules.is_quiet(node.ply, move)):
            return
        self.ordering.reward(node, move)
        for place in range(node.start, node.end if node.tried > 1 else node.start):
            if place != node.best_place and self.ordering.ranking.is_taken(place):
                self.ordering.learn(node, rules.move_stack[place], -1)

    def quiesce(self, node: Node) -> Score:
        """At the horizon a player may stand on the estimate, or make a noisy move."""
        judge, rules, ranking = self.judge, self.judge.rules, self.ordering.ranking
        goes_on = self.uses_quiescence and node.depth > -MAX_QUIESCENCE and node.ply < MAX_PLY
        if goes_on and node.must_respond:
            node.end = rules.moves(node.ply, node.start)
        else:
            node.best = judge.horizon(node.ply, node.player)
            if not (goes_on and rules.has_noisy_moves) or node.best >= node.beta:
                return node.best
            if node.best > node.alpha:
                node.alpha = node.best
            node.end = rules.noisy_moves(node.ply, node.start)
        ranking.begin(rules, node.ply, node.start, node.end)
        for _ in range(node.start, node.end):
            place = ranking.take_best(node.start, node.end)
            if self.is_needless_reply(node, rules.move_stack[place]) or self.cuts(node, place):
                break
        judge.doubt = HORIZON | node.doubt & PRUNED
        return node.best

    def is_needless_reply(self, node: Node, move: int) -> bool:
        """Past the horizon, one answer to a threat is enough, unless another is noisy."""
        is_answered = self.selection.uses_futility and node.must_respond and node.best > -DECISIVE
        if is_answered and self.judge.rules.is_quiet(node.ply, move):
            node.doubt |= PRUNED
            return True
        return False
