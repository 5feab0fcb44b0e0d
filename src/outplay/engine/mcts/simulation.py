"""The four phases of MCTS: selection, expansion, evaluation and backup.

With UCB1 as the selection rule and a playout as the leaf evaluator, this is UCT (Kocsis and
Szepesvari, 2006).
"""

from outplay.contract.hooks import CHANCE
from outplay.engine.mcts.backup import BUSY, BatchedBackup
from outplay.engine.mcts.config import Config
from outplay.engine.mcts.expansion import Expansion
from outplay.engine.mcts.leaf import LeafEvaluator
from outplay.engine.mcts.payoffs import SeenPayoffs
from outplay.engine.mcts.rave import Rave
from outplay.engine.mcts.selection import Selection
from outplay.engine.mcts.solver import Solver
from outplay.engine.mcts.tree import DRAWN, NO_CHILD, NO_ROOM, UNKNOWN, VISIT, Node, Tree
from outplay.native.rules import OVER, Rules
from outplay.native.structs import Array, Int32, Struct, copy_struct, fence, struct

LARGEST_BATCH = 32


@struct
class Step(Struct):
    node: Int32
    virtual_loss: Int32
    """1 if this thread has put one on the node."""
    proven_sibling: int
    """The move that selection really chose, if that was proven already; else NO_CHILD."""


@struct
class Simulator(Struct):
    """One thread's simulations."""

    rules: Rules
    config: Config
    tree: Tree
    seen: SeenPayoffs
    selection: Selection
    expansion: Expansion
    evaluator: LeafEvaluator
    rave: Rave
    solver: Solver
    backup: BatchedBackup

    root: int
    root_moves: Array[int]
    root_move_count: int

    path: Array[Step]
    """For each ply of the simulation under way."""
    values: Array[float]
    """That simulation's result, for each player."""

    can_grow: bool
    is_full: bool
    simulations: int
    depth: int
    simulation_limit: int

    def clear_tree(self, turn: int) -> None:
        self.tree.clear(turn)
        self.root, self.solver.assumed_constant_sum = 0, False
        self.is_full, self.can_grow = False, True

    def join(self, lead: "Simulator", is_new: bool) -> None:
        """Work on another thread's tree."""
        self.root, self.is_full, self.can_grow = lead.root, False, lead.can_grow
        if is_new:
            copy_struct(self.seen, lead.seen)
            self.evaluator.normalizer.clear()
            self.solver.assumed_constant_sum = False

    def begin_round(self) -> None:
        self.tree.free = self.tree.free_end = 0
        if not self.tree.is_shared:
            self.plant()

    def end_round(self) -> None:
        if self.tree.is_shared:
            self.backup.flush(self.tree)

    def can_go_on(self) -> bool:
        root = self.root_node()
        return root.children != 0 and not (root.is_proven or self.is_full or self.rules.halted())

    def simulate_some(self, count: int) -> None:
        self.path[0].node, self.simulation_limit = self.root, self.simulations + count
        while self.simulations < self.simulation_limit and self.can_go_on():
            if self.tree.is_shared:
                self.simulate_batch()
            else:
                self.simulate(0)

    def simulate(self, ply: int) -> None:
        """One iteration, whose path has been selected as far as `ply`."""
        ply = self.select(ply)
        if self.is_mature(self.node_at(ply)) and ply < self.rules.max_ply:
            self.expand(ply)
            ply = self.select(ply)
        self.evaluate(ply)
        if self.rules.fault:
            self.remove_virtual_losses(ply)
            return
        if self.node_at(ply).is_proven:
            self.back_up_proof(ply)
        self.back_up(ply)

    def simulate_batch(self) -> None:
        """Select a small subtree, and run several simulations in it (after Yoshizoe, 2011).

        A quick game's simulation takes less time than fetching its nodes from another processor's
        cache. In a batch they are fetched once, and a virtual loss keeps other threads away. A
        batch adds only a few percent to the subtree's visits, so selection above it loses little.
        It never starts below a chance node, whose outcomes must keep their odds.
        """
        ply, node = 0, self.node_at(0)
        while node.visits() >= self.config.batch_visits and node.turn != CHANCE:
            if not self.can_descend(node, ply):
                break
            node, ply = self.descend(node, ply), ply + 1
        more = 0
        if node.children and ply < self.rules.max_ply:
            more = min(node.visits() * LARGEST_BATCH // self.config.batch_visits, LARGEST_BATCH)
        node.add(0.0, 0, more, True)
        self.simulate(ply)
        for _ in range(more):
            if self.simulations < self.simulation_limit and self.can_go_on() and not node.is_proven:
                self.simulate(ply)
        node.add(0.0, 0, -more, True)

    def root_node(self) -> Node:
        return self.tree.nodes[self.root]

    def node_at(self, ply: int) -> Node:
        return self.tree.nodes[self.path[ply].node]

    # Selection

    def select(self, ply: int) -> int:
        """Follow the selection rule down from this ply to a leaf or a proof, and return its ply."""
        node = self.node_at(ply)
        while self.can_descend(node, ply):
            node, ply = self.descend(node, ply), ply + 1
        if node.turn == UNKNOWN:
            turn = self.rules.turn(ply)
            if turn != OVER and ply > 0 and self.rules.is_threefold(ply):
                turn = DRAWN
            if not self.rules.fault:
                node.turn = turn
        return ply

    def can_descend(self, node: Node, ply: int) -> bool:
        return (
            node.children != 0
            and not node.is_proven
            and ply < self.rules.max_ply
            and not self.rules.fault
        )

    def descend(self, parent: Node, ply: int) -> Node:
        tree, step = self.tree, self.path[ply + 1]
        step.proven_sibling = NO_CHILD
        if parent.turn == CHANCE:
            step.node = self.selection.outcome(tree, parent, self.rules, ply == 0)
        else:
            self.choose(step, parent)
        child = tree.nodes[step.node]
        step.virtual_loss = tree.is_shared and child.visits() < BUSY
        if step.virtual_loss:
            child.add(0.0, 0, 1, True)
        if tree.is_shared:  # a batch comes back to positions on the path
            self.rules.play(ply, child.move)
        else:
            self.rules.play_once(ply, child.move)
        return child

    def choose(self, step: Step, parent: Node) -> None:
        """If the best child is proven, explore the best unproven one, but back up the proven value.

        Otherwise the last moves that stand between a node and its proof would hardly be visited.
        """
        tree, span = self.tree, self.seen.span(parent.turn)
        step.node = self.selection.best_child(tree, parent, span, False)
        is_proven = tree.nodes[step.node].is_proven
        # If the parent can be proven by now, going on to the proven child will see to that.
        if is_proven and self.solver.deciding_child(tree, parent, self.seen) == NO_CHILD:
            tree.show_proof(step.node, parent.turn)  # a late result may have overwritten it
            step.proven_sibling = step.node
            step.node = self.selection.best_child(tree, parent, span, True)

    # Expansion

    def is_mature(self, leaf: Node) -> bool:
        is_open = leaf.turn >= CHANCE and not leaf.is_proven
        return is_open and self.can_grow and leaf.visits() >= self.config.expand_after

    def expand(self, ply: int) -> None:
        count = self.rules.moves(ply, 0)
        if count <= self.tree.most_children() and not self.rules.fault:
            first = self.tree.allocate(count, self.path[ply].node)
            if first == NO_ROOM:
                self.is_full = True
            else:
                self.add_children(ply, first, count)

    def plant(self) -> None:
        """The root gets its children however little memory there is, before threads share it."""
        if self.root_node().children:
            return
        self.path[0].node = self.root
        self.warm_up()
        count = self.root_move_count
        for place in range(count):
            self.rules.move_stack[place] = self.root_moves[place]
        self.tree.size[0] = self.root + 1 + count
        self.add_children(0, self.root + 1, count)

    def warm_up(self) -> None:
        """Priors, estimates and draws are shares of the payoffs' range, so that comes first."""
        rules, everyone = self.rules, self.seen.spans[self.seen.players]
        is_needed = self.expansion.uses_priors or self.evaluator.uses_evaluate
        if everyone.lowest < everyone.highest or not (is_needed or rules.repeated_count):
            return
        for _ in range(self.config.warm_up_games):
            if rules.halted():
                return
            rules.play(0, self.root_moves[rules.random_below(self.root_move_count)])
            if rules.turn(1) == OVER or rules.playout(1) == OVER:
                self.evaluator.read_payoffs(rules, 1, self.seen, self.values)
            rules.playout_length = 0
            if everyone.lowest < everyone.highest and not self.evaluator.uses_evaluate:
                return

    def add_children(self, ply: int, first: int, count: int) -> None:
        """Make the moves on the stack the children of the node at this ply."""
        tree, rules, parent = self.tree, self.rules, self.node_at(ply)
        self.expansion.initialise(tree, rules, first, count)
        if parent.turn == CHANCE:
            self.expansion.weigh_outcomes(tree, rules, ply, first, count)
        else:
            if rules.has_priorities:
                self.expansion.prioritise(tree, rules, ply, first, count)
            if tree.has_rave_stats:
                span = self.seen.span(parent.turn)
                self.expansion.set_priors(tree, rules, ply, first, count, span)
            if self.evaluator.network.is_present:
                self.expansion.set_values(tree, rules, ply, first, count, self.evaluator.network)
        if not rules.fault:
            parent.link(first, count)

    # Evaluation

    def evaluate(self, ply: int) -> None:
        """Put each player's result in `values`, unless the leaf is proven. A finished game is."""
        tree, rules, leaf = self.tree, self.rules, self.node_at(ply)
        if leaf.turn == DRAWN:
            for player in range(tree.players):
                self.values[player] = self.seen.draw(player)
        elif not leaf.is_proven and leaf.turn != OVER:
            if not self.evaluator.value(rules, ply, self.seen, self.values):
                for above in range(ply + 1):
                    self.node_at(above).note_cut_off()
        elif not leaf.is_proven:
            self.evaluator.read_payoffs(rules, ply, self.seen, self.values)
            if not rules.fault:
                for player in range(tree.players):
                    tree.exact[self.path[ply].node * tree.players + player] = self.values[player]
                fence()
                leaf.is_proven = True
        if self.expansion.uses_rave:
            self.rave.note_playout(rules, ply)
        rules.playout_length = 0

    # Backup

    def back_up_proof(self, ply: int) -> None:
        """Prove all that this proven leaf allows. The highest proof is the simulation's result."""
        tree = self.tree
        while ply > 0:
            self.take_exact(self.path[ply].node)
            tree.show_proof(self.path[ply].node, max(self.node_at(ply - 1).turn, 0))
            ply -= 1
            if not self.solver.prove(tree, self.path[ply].node, self.seen):
                return

    def take_exact(self, index: int) -> None:
        fence()
        for player in range(self.tree.players):
            self.values[player] = self.tree.exact_value(index, player)

    def back_up(self, leaf_ply: int) -> None:
        tree = self.tree
        for ply in range(leaf_ply, -1, -1):
            step = self.path[ply]
            mover = self.node_at(ply - 1).turn if ply else CHANCE
            payoff = self.values[max(mover, 0)]
            if tree.is_shared and not step.virtual_loss:
                self.backup.add(tree, step.node, payoff)
            else:
                tree.nodes[step.node].add(payoff, 1, VISIT - step.virtual_loss, tree.is_shared)
                step.virtual_loss = 0
            if tree.has_rave_stats and mover != CHANCE:
                self.back_up_rave(ply - 1, mover, payoff)
            if ply and step.proven_sibling != NO_CHILD:
                self.take_exact(step.proven_sibling)
        self.simulations += 1
        self.depth = max(self.depth, leaf_ply)

    def back_up_rave(self, ply: int, mover: int, payoff: float) -> None:
        """For the move made at this ply, and for its siblings that were played later."""
        stats, parent = self.tree.rave_stats, self.node_at(ply)
        played = stats[self.path[ply + 1].node]
        if not self.node_at(ply + 1).is_proven:
            played.add(payoff, self.seen.span(mover).spread())
        if self.expansion.uses_rave:
            self.rave.note(played.index, ply, mover)
            self.rave.credit(stats, parent.first_child(), parent.child_count(), ply, mover, payoff)

    def remove_virtual_losses(self, leaf_ply: int) -> None:
        """Of a simulation that was cut short."""
        for ply in range(1, leaf_ply + 1):
            if self.path[ply].virtual_loss:
                self.node_at(ply).add(0.0, 0, -1, True)
