"""Selective search: pruning, reductions and extensions, each as far as the game's hooks allow.

None of it can make up a win or a loss. A move is pruned only once another is known not to lose,
and a position is cut off only with an estimate. Margins are in units of the game's own.
"""

import math

from outplay.engine.alphabeta.node import WindowNode
from outplay.engine.alphabeta.search import DEEPEN, MATE_SEARCH, AlphaBeta
from outplay.engine.core.proofs import HEURISTIC, PROVEN, PRUNED
from outplay.engine.core.scores import (
    DECISIVE,
    INFINITY,
    SKIPPED,
    Score,
    estimate,
    estimate_in,
    is_decisive,
    rounded,
)
from outplay.engine.core.table import EMPTY, LOWER_BOUND, UPPER_BOUND, Entry
from outplay.native.rules import NULL_MOVE, OVER
from outplay.native.structs import Array, Struct, struct

LOGARITHMS = 64
FIRST_MATE_DEPTH = 3


@struct
class Techniques(Struct):
    null_move: bool
    reductions: bool
    futility: bool
    extensions: bool


@struct
class SelectiveAlphaBeta(AlphaBeta):
    wants: Techniques
    uses: Techniques
    """In this iteration."""
    is_guided: bool
    """Whether a network orders the moves, and so says which may be reduced."""
    logarithms: Array[float]
    mate_depth: int
    """Of the next mate search."""
    likely_mate_cost: int
    last_mate_cost: int

    def select_techniques(self) -> None:
        wants, uses, rules = self.wants, self.uses, self.rules
        is_usual = self.purpose == DEEPEN and self.evaluator.is_present
        uses.null_move = is_usual and wants.null_move and rules.has_null_move
        uses.reductions = is_usual and wants.reductions and rules.has_quiet_moves
        uses.futility = is_usual and wants.futility and self.margin > 0
        uses.extensions = is_usual and wants.extensions and rules.has_must_respond
        can_guide = self.evaluator.is_learned and not rules.has_quiet_moves
        self.is_guided = is_usual and wants.reductions and can_guide
        uses.reductions |= self.is_guided
        self.eval_cache.is_used = self.uses_table and self.needs_static_eval()

    def prunes(self) -> bool:
        return self.needs_static_eval() or self.uses.reductions

    def needs_static_eval(self) -> bool:
        return self.uses.null_move or self.uses.futility

    def search_node(self, node: WindowNode, hash_move: int) -> Score:
        is_reduced = self.uses_table and self.reduces_unknown_node(node, self.table.entry)
        node.depth -= is_reduced
        if self.uses_table:
            node.singular_beta = self.singular_beta(node, self.table.entry)
        if self.needs_static_eval() and not node.must_respond and self.prunes_node(node):
            self.flags = HEURISTIC
            return node.best
        self.search_moves(node, hash_move)
        self.reward_unrefuted_move(node)
        self.flags = node.flags | HEURISTIC if is_reduced and node.flags != PROVEN else node.flags
        return node.best

    def reduces_unknown_node(self, node: WindowNode, entry: Entry) -> bool:
        """Internal iterative reduction: with no hash move the order is poor, and a search dear."""
        is_unordered = entry.bound == EMPTY and not self.is_guided
        return is_unordered and self.uses.reductions and node.depth >= self.config.iir_depth

    # Pruning a position before any of its moves is searched

    def prunes_node(self, node: WindowNode) -> bool:
        self.assess(node)
        if node.is_pv() or is_decisive(node.beta) or estimate(node.adjusted_eval) < node.beta:
            return False
        if self.reverse_futility_prunes(node):
            # No move has shown the lead to be real, so only half of it is claimed.
            halfway = estimate(node.adjusted_eval / 2 + estimate_in(rounded(node.beta)) / 2)
            is_between = node.beta < halfway <= estimate(node.adjusted_eval)
            node.best = halfway if is_between else node.beta
        elif self.uses.null_move and node.depth >= self.config.null_move_depth:
            score = self.try_null_move(node)
            if score >= node.beta:
                node.best = score if score < DECISIVE else node.beta
        return node.best >= node.beta

    def assess(self, node: WindowNode) -> None:
        node.adjusted_eval = node.static_eval = self.static_eval(node)
        node.has_static_eval = True
        self.reward_gain(node)
        if node.ply >= 2:
            before = self.path[node.ply - 2]
            is_comparable = before.has_static_eval and before.player == node.player
            node.is_improving = not is_comparable or node.static_eval > before.static_eval
        entry = self.table.entry
        if self.uses_table and entry.bound != EMPTY and not is_decisive(entry.score):
            # Even a search that was too shallow to cut knows better than the evaluator.
            value = estimate_in(rounded(entry.score))
            if entry.bound & (LOWER_BOUND if value > node.static_eval else UPPER_BOUND):
                node.adjusted_eval = value

    def reverse_futility_prunes(self, node: WindowNode) -> bool:
        """Reverse futility pruning: the eval beats beta by more than the depth left can lose."""
        if not self.uses.futility or node.depth > self.config.futility_depth:
            return False
        plies = node.depth - (0.5 if node.is_improving else 0.0)
        risk = self.config.reverse_futility_margin * self.margin * plies
        return estimate(node.adjusted_eval - risk) >= node.beta

    def try_null_move(self, node: WindowNode) -> Score:
        """Null move pruning (Donninger, 1993): if even a pass holds beta, so will a move."""
        config, child, ply = self.config, self.path[node.ply + 1], node.ply + 1
        if node.last_move == NULL_MOVE or not self.rules.null_move(node.ply) or not self.enter(ply):
            return SKIPPED
        child.player, child.last_move = self.rules.player(ply), NULL_MOVE
        if child.player == OVER:
            return SKIPPED
        depth = node.depth - 1 - config.null_move_reduction - node.depth // config.null_move_divisor
        lead = config.null_move_margin * self.margin
        if self.margin > 0 and estimate(node.adjusted_eval - lead) >= node.beta:
            depth -= 1
        self.prepare(child, ply, max(depth, 0))
        if self.draws_repetitions:
            self.repeats(ply)
        return self.descend(node, max(depth, 0), node.beta)

    # Pruning and reducing moves

    def rank_moves(self, node: WindowNode) -> None:
        """Near the horizon, to evaluate every child would cost more than it saves."""
        rules = self.rules
        if not self.is_guided or node.depth < self.config.guidance_depth:
            self.ordering.rank(rules, node)
            return
        for place in range(node.start, node.end):
            if rules.fault or not self.count_node():
                break
            rules.play(node.ply, rules.move_stack[place])
            turn = rules.player(node.ply + 1)
            if turn == OVER:
                value = rules.payoff(node.ply + 1, node.player)
            else:
                value = self.evaluator.value(rules, node.ply + 1, node.player, turn)
            rules.priorities[place] = value
        self.ordering.picker.rank_by_priority(rules, node.start, node.end, True)

    def may_prune_moves(self, node: WindowNode) -> bool:
        is_safe = node.has_static_eval and node.best > -DECISIVE
        return self.uses.futility and is_safe and node.depth <= self.config.futility_depth

    def prunes_late_moves(self, node: WindowNode, move: int) -> bool:
        """Late move pruning: near the horizon, a quiet move ranked this low is seldom the best."""
        if not (self.uses.reductions or self.uses.futility):
            return False
        node.has_met_quiet = node.has_met_quiet or self.rules.is_quiet(node.ply, move)
        if not node.has_met_quiet or not self.may_prune_moves(node) or node.is_pv():
            return False
        enough = self.config.lmp_moves + int(self.config.lmp_growth * (node.depth * node.depth))
        if node.move_count <= (enough if node.is_improving else enough >> 1):
            return False
        node.flags |= HEURISTIC
        return True

    def try_later_move(self, node: WindowNode, move: int, depth: int) -> Score:
        if self.is_quiet(node, move):
            reduction = self.late_move_reduction(node, move)
            if self.may_prune_moves(node) and self.is_futile(node, depth - reduction):
                self.flags = HEURISTIC
                return SKIPPED
            if reduction:
                score = self.descend(node, depth - reduction, node.alpha + 1)
                if score <= node.alpha or self.rules.halted():
                    self.flags = PROVEN if self.flags == PROVEN else self.flags | HEURISTIC
                    return score
        return self.scout(node, depth)

    def is_quiet(self, node: WindowNode, move: int) -> bool:
        """Whether the move just played changes little, and neither meets a threat nor makes one."""
        if not (self.uses.reductions or self.uses.futility):
            return False
        if node.must_respond or self.path[node.ply + 1].must_respond:
            return False
        return self.is_guided or node.has_met_quiet or self.rules.is_quiet(node.ply, move)

    def is_futile(self, node: WindowNode, depth: int) -> bool:
        """Futility pruning (Heinz, 1998): no quiet move can make up this much by that depth."""
        hope = self.config.futility_margin * self.margin * (1 + depth)
        return estimate(node.adjusted_eval + hope) <= node.alpha

    def late_move_reduction(self, node: WindowNode, move: int) -> int:
        """Late move reductions, or LMR: more plies if a move comes late, or has seldom cut."""
        config = self.config
        if not self.uses.reductions or node.depth < config.lmr_depth or node.move_count < 2:
            return 0
        lateness = self.logarithms[min(node.move_count, LOGARITHMS - 1)]
        depth = self.logarithms[min(node.depth, LOGARITHMS - 1)]
        plies = config.lmr_base + config.lmr_growth * depth * lateness
        plies -= self.ordering.merit_of(node, move) / config.lmr_history
        if node.is_pv():
            plies -= config.lmr_pv
        elif not node.is_improving:
            plies += config.lmr_worsening
        return max(0, min(int(plies), max(node.depth - 2, 1)))

    def prunes_evasions(self, node: WindowNode, move: int) -> bool:
        """In quiescence search, one answer to a threat is enough, unless another is noisy."""
        is_answered = self.uses.futility and node.must_respond and node.best > -DECISIVE
        if is_answered and self.rules.is_quiet(node.ply, move):
            node.flags |= PRUNED
            return True
        return False

    # Extensions

    def may_extend(self, node: WindowNode) -> bool:
        """The cap ends a line that is forced for ever."""
        return self.uses.extensions and node.ply < 2 * self.root.depth

    def extends(self, node: WindowNode) -> bool:
        """The check extension: a forced reply costs no depth."""
        return node.must_respond and self.may_extend(node)

    def singular_beta(self, node: WindowNode, entry: Entry) -> Score:
        """If no other move reaches this, the hash move is singular. Infinity: not worth a test."""
        config = self.config
        if node.depth < config.singular_depth or not (self.may_extend(node) and self.margin > 0):
            return INFINITY
        is_deep = entry.depth >= node.depth - config.singular_shortfall
        if not (is_deep and entry.bound & LOWER_BOUND) or is_decisive(entry.score):
            return INFINITY
        gap = config.singular_margin * self.margin * node.depth
        return estimate(estimate_in(rounded(entry.score)) - gap)

    def hash_move_cuts(self, node: WindowNode, place: int) -> bool:
        """Singular extensions (Anantharaman and others, 1990): an only move gets one ply more."""
        extension = 0
        if node.singular_beta < INFINITY:
            if not self.has_rival(node, place):
                extension = 1
            elif node.singular_beta >= node.beta:  # multi-cut: two moves look good enough
                node.best, node.flags, node.move_count = node.singular_beta, HEURISTIC, 0
                return True
        return self.first_cuts(node, place, extension)

    def has_rival(self, node: WindowNode, place: int) -> bool:
        """Whether another move reaches `singular_beta` at half depth. The node is left as is."""
        alpha, beta, depth = node.alpha, node.beta, node.depth
        node.alpha, node.beta = node.singular_beta - 1, node.singular_beta
        node.depth, node.move_count = (depth - 1) >> 1, 1
        self.search_ranked(node, place)
        is_reached = node.best >= node.beta
        node.alpha, node.beta, node.depth = alpha, beta, depth
        node.best, node.flags, node.deferred, node.has_met_quiet = -INFINITY, PROVEN, 0, False
        return is_reached

    # History from what a move has led to. Cutoffs alone fill it in too slowly for reductions.

    def reward_gain(self, node: WindowNode) -> None:
        """Credit a quiet move that has raised the static eval, and debit one that lowered it."""
        parent, config = self.path[node.ply - 1], self.config
        if parent.has_static_eval and self.margin > 0 and self.follows_quiet_move(node):
            gain = config.eval_history_tempo - (node.static_eval + parent.static_eval) / self.margin
            if math.isfinite(gain):
                bonus = int(config.eval_history_bonus * max(-1.0, min(gain, 1.0)))
                self.ordering.update(self.ordering.slot(parent, node.last_move), bonus)

    def reward_unrefuted_move(self, node: WindowNode) -> None:
        """An expected cut node has failed low, so the move that led to it is a good one."""
        if node.is_cut_node and node.best < node.beta and self.follows_quiet_move(node):
            self.ordering.update_histories(self.config, self.path[node.ply - 1], node.last_move, 1)

    def follows_quiet_move(self, node: WindowNode) -> bool:
        parent = self.path[node.ply - 1]
        is_reply = parent.player != node.player and node.last_move != NULL_MOVE
        return self.uses.reductions and is_reply and self.rules.is_quiet(parent.ply, node.last_move)

    # Mate search. Pruning can hide a short win for long, so a little work goes to finding those.

    def after_iteration(self) -> None:
        root = self.root
        if root.completed_depth == 1:
            self.mate_depth, self.likely_mate_cost = FIRST_MATE_DEPTH, 0
            self.last_mate_cost = root.count
        may_hide_win = self.prunes() and not root.outcome and self.multi_pv.count == 1
        is_due = self.nodes > self.config.mate_search_share * self.likely_mate_cost
        if may_hide_win and is_due and self.mate_depth <= root.completed_depth:
            self.search_for_mate()

    def search_for_mate(self) -> None:
        root, before = self.root, self.nodes
        self.set_purpose(MATE_SEARCH)
        self.limit_nodes(min(self.max_nodes, 2 * before))
        self.aspiration.window = math.inf
        root.begin_iteration(self.mate_depth)
        self.search_root()
        self.resume()
        self.set_purpose(DEEPEN)
        if root.is_complete and self.plies_to_end(root.moves[root.best].found.score, root.flags):
            self.keep_best_line()
            self.report()
        root.discard()
        if root.is_complete:
            # Alpha-beta's tree grows by the number of moves with every two plies.
            self.likely_mate_cost = self.last_mate_cost * root.count
            self.last_mate_cost = self.nodes - before
            self.mate_depth += 1
        else:
            self.likely_mate_cost = self.nodes - before
