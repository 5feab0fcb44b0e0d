"""Alpha-beta's iterations: the root, aspiration windows, and what the helper threads do."""

import math

from outplay.engine.alphabeta.multi_pv import MultiPV
from outplay.engine.alphabeta.node import WindowNode
from outplay.engine.alphabeta.pvs import PVS
from outplay.engine.core.proofs import PRUNED, REPETITION
from outplay.engine.core.scores import INFINITY, Score, distance_of, estimate, is_decisive, value_of
from outplay.engine.core.search import NEW, PAUSED
from outplay.native.rules import MAX_PLY
from outplay.native.structs import Struct, fence, struct

# What an iteration is for.
DEEPEN = 0
VERIFY = 1
"""Once as deep as a forced end: search exactly, to learn whether any is quicker."""
MATE_SEARCH = 2
"""Every line to a small depth, with no estimates, and so apart from the table."""


@struct
class Aspiration(Struct):
    """An aspiration window: the root's score is likely to be near that of the last iteration."""

    is_used: bool
    expected: float
    window: float
    """How far from `expected` the score is likely to be. It may be infinite."""
    latest: float
    second: float
    third: float
    """The last iterations' values. Each is infinite if there is none, or it was a forced end."""

    def note(self, value: float) -> None:
        self.latest, self.second, self.third = value, self.latest, self.second

    def centre(self, is_deep: bool, width: float) -> None:
        """With no `width`, it is the swing of the last values."""
        highest = max(self.latest, max(self.second, self.third))
        lowest = min(self.latest, min(self.second, self.third))
        self.expected, self.window = self.latest, width if width else highest - lowest
        if not (self.is_used and is_deep and math.isfinite(highest - lowest) and self.window > 0):
            self.window = math.inf

    def edge(self, offset: float) -> Score:
        if math.isinf(offset):
            return INFINITY if offset > 0 else -INFINITY
        return estimate(self.expected + offset) + (1 if offset > 0 else -1)


@struct
class AlphaBeta(PVS):
    aspiration: Aspiration
    multi_pv: MultiPV
    wants_table: bool
    wants_quiescence: bool
    margin: float
    """The game's `outplay_futility_margin`, or zero."""
    purpose: int

    def run(self) -> None:
        if self.smp.rank:
            self.help()
            return
        self.deepen()
        if self.smp.threads > 1:
            self.smp.shared[0].is_over = 1
            self.smp.interrupt_helpers()

    def begin(self) -> None:
        root, multi_pv, aspiration = self.root, self.multi_pv, self.aspiration
        if not self.searches:
            self.ordering.clear(self.rules.max_ply)
        self.table.begin_search(self.searches)
        root.sort_by_priority(self.rules)
        multi_pv.exact_count = multi_pv.count if root.prunes else root.count
        multi_pv.other_count = 0
        aspiration.latest = aspiration.second = aspiration.third = aspiration.window = math.inf
        self.set_purpose(DEEPEN)

    def set_purpose(self, purpose: int) -> None:
        """Set all the switches that differ from one iteration to another."""
        self.purpose, is_mate_search = purpose, purpose == MATE_SEARCH
        self.uses_table = self.wants_table and not is_mate_search
        self.uses_quiescence = self.wants_quiescence and not is_mate_search
        self.uses_evaluator = self.evaluator.is_present and not is_mate_search
        # No quickest win repeats a position, so a search for one need not rest on the path.
        self.draws_repetitions = self.rules.has_repetition and purpose == DEEPEN
        self.select_techniques()
        self.refused_flags = 0 if self.prunes() else PRUNED
        if purpose == VERIFY:
            self.refused_flags |= REPETITION

    def next_depth(self) -> int:
        root = self.root
        distance = distance_of(root.moves[root.line.index].kept.score)
        is_unsure = root.outcome != 0 and root.line.is_proven and not root.line.plies_to_end
        verifies = is_unsure and distance <= root.completed_depth and self.purpose != VERIFY
        self.set_purpose(VERIFY if verifies else DEEPEN)
        depth = distance if verifies else self.deeper()
        is_deep = self.uses_evaluator and root.completed_depth >= self.config.aspiration_depth
        self.aspiration.centre(is_deep, self.config.aspiration_margin * self.margin)
        if self.smp.threads > 1 and depth:
            self.brief_helpers(depth)
        return depth

    def search_root(self) -> None:
        root, node, rules = self.root, self.path[0], self.rules
        if self.draws_repetitions:
            self.repeats(0)
        node.begin(0, 0, -INFINITY, INFINITY)
        node.player, node.depth, node.must_respond = self.player, root.depth, rules.must_respond(0)
        node.last_move = node.second_last_move = 0
        for searched in range(root.count):
            # Every other helper takes the later moves from the other end.
            place = root.count - searched if searched and self.smp.rank & 1 else searched
            index, before = root.order[place], self.nodes
            node.move_count, move = place + 1, root.codes[index]
            score = self.try_move(node, move) if searched else self.aspire(node, move)
            root.moves[index].nodes += self.nodes - before
            if rules.halted():
                return
            self.record(index, score, score > node.alpha)
            if score > node.alpha:
                self.multi_pv.note(root, self.pv, index, searched)
            node.alpha = node.best = self.multi_pv.alpha(root, searched + 1)
        root.is_complete = True

    def aspire(self, node: WindowNode, move: int) -> Score:
        """Search the likely best move in the aspiration window, widened until it holds."""
        below = above = self.aspiration.window
        while True:
            node.alpha, node.beta = self.aspiration.edge(-below), self.aspiration.edge(above)
            score = self.try_move(node, move)
            if node.alpha < score < node.beta or self.rules.halted():
                node.alpha, node.beta = -INFINITY, INFINITY
                return score
            if score <= node.alpha:
                below = self.widened(below, score)
            else:
                above = self.widened(above, score)

    def widened(self, offset: float, score: Score) -> float:
        wider = offset * self.config.aspiration_growth
        is_far = is_decisive(score) or wider > self.aspiration.window * self.config.aspiration_limit
        return math.inf if is_far else wider

    def trusts_partial_iteration(self) -> bool:
        """Several lines must come from one iteration."""
        return not self.is_losing() and (self.multi_pv.count == 1 or not self.root.completed_depth)

    def adopt(self) -> None:
        root, multi_pv = self.root, self.multi_pv
        self.keep_best_line()
        self.report()
        if multi_pv.count > 1:
            multi_pv.keep(root)
        for rank in range(multi_pv.other_count - 1, -1, -1):
            self.judge(multi_pv.others[rank])
            root.move_to_front(multi_pv.others[rank].index)
        root.move_to_front(root.line.index)
        value = value_of(root.moves[root.line.index].kept.score)
        self.aspiration.note(math.inf if root.outcome else value)
        if root.outcome > 0:  # nothing more need be known of the other moves
            multi_pv.exact_count = multi_pv.count

    def next_stride(self, cost: int) -> int:
        """A pruned tree widens by fits and starts, and needs each iteration for its move order."""
        return 1 if self.prunes() else self.stride_for(cost)

    def is_finished(self) -> bool:
        knows_ends = self.root.line.plies_to_end > 0
        for rank in range(self.multi_pv.other_count):
            knows_ends = knows_ends and self.multi_pv.others[rank].plies_to_end > 0
        return knows_ends or self.is_settled()

    # Helper threads

    def brief_helpers(self, depth: int) -> None:
        shared = self.smp.shared[0]
        shared.depth, shared.purpose, shared.best = depth, self.purpose, self.root.order[0]
        shared.expected, shared.window = self.aspiration.expected, self.aspiration.window
        fence()
        shared.iteration += 1
        self.smp.interrupt_helpers()

    def help(self) -> None:
        """Follow the main thread's iterations. One that ends sooner goes on with a deeper one."""
        if self.state == NEW:
            self.start()
        self.state, shared, root = PAUSED, self.smp.shared[0], self.root
        self.limit_nodes(self.max_nodes)
        followed = depth = 0
        while not (self.has_failed() or self.nodes >= self.max_nodes):
            self.resume()
            fence()
            if self.must_stop():
                return
            if followed != shared.iteration:
                followed, depth = shared.iteration, shared.depth
                self.aspiration.expected, self.aspiration.window = shared.expected, shared.window
                self.set_purpose(shared.purpose)
                root.move_to_front(shared.best)
            if 0 < depth <= (shared.depth if self.strict_depth else MAX_PLY):
                root.begin_iteration(depth)
                self.search_root()
                depth += root.is_complete

    def must_stop(self) -> bool:
        is_dismissed = self.smp.rank > 0 and self.smp.shared[0].is_over != 0
        return is_dismissed or self.limits[0].is_up()

    # Where selective search differs

    def select_techniques(self) -> None:
        pass

    def prunes(self) -> bool:
        """Whether this iteration may leave out a line that could change the value."""
        return False
