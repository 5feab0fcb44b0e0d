"""UCT (Kocsis and Szepesvari, 2006): Monte Carlo tree search that treats each node as a bandit."""

from outplay.contract.hooks import CHANCE
from outplay.engine.mcts.expansion import Expansion
from outplay.engine.mcts.hints import Rave
from outplay.engine.mcts.ledger import ACCOUNTS, BUSY, Ledger
from outplay.engine.mcts.proofs import NO_CHILD, Prover
from outplay.engine.mcts.scale import Scale
from outplay.engine.mcts.selection import Selection
from outplay.engine.mcts.tree import NO_ROOM, UNKNOWN, VISIT, Node, Tree
from outplay.native.rules import MAX_PLY, OVER, Rules
from outplay.native.structs import Array, Int32, Struct, fence, struct


@struct
class Step(Struct):
    node: Int32
    virtual_loss: Int32
    """1 if this thread has put one on the node."""
    stands_for: int
    """The proven sibling that was the mover's real choice, or NO_CHILD."""


@struct
class Uct(Struct):
    """One thread's search."""

    rules: Rules
    tree: Tree
    scale: Scale
    selection: Selection
    expansion: Expansion
    rave: Rave
    prover: Prover
    ledger: Ledger

    root: int
    root_moves: Array[int]
    root_move_count: int
    warm_up_games: int
    expand_after: int
    largest_family: int
    """A leaf with more moves stays a leaf. If a smaller family finds no room, the search pauses."""
    simulation_limit: int

    path: Array[Step]
    """For each ply of the simulation under way."""
    payoffs: Array[float]

    can_grow: bool
    is_full: bool
    simulations: int
    depth: int

    def run(self) -> None:
        """Simulate until the limit, a halt, a full tree or a proof."""
        self.path[0].node = self.root
        root = self.node_at(0)
        if not root.family:
            self.expand_root()
        while self.simulations < self.simulation_limit and root.family:
            if self.rules.halted() or self.is_full or root.is_proven:
                break
            self.simulate()
        for account in range(ACCOUNTS if self.tree.is_shared else 0):
            self.ledger.accounts[account].settle(self.tree)

    def simulate(self) -> None:
        """One iteration: select, expand, play out, back up."""
        ply = self.select(0)
        leaf = self.node_at(ply)
        is_open = leaf.turn >= CHANCE and not leaf.is_proven and ply < MAX_PLY
        if is_open and self.can_grow and leaf.visits() >= self.expand_after:
            self.expand(ply)
            ply = self.select(ply)
        self.play_out(ply)
        if self.rules.fault:
            self.withdraw(ply)
            return
        if self.node_at(ply).is_proven:
            self.back_up_proof(ply)
        self.back_up(ply)

    def node_at(self, ply: int) -> Node:
        return self.tree.nodes[self.path[ply].node]

    def select(self, ply: int) -> int:
        """Follow the best children down from this ply to a leaf or a proof, and return its ply."""
        tree, node = self.tree, self.node_at(ply)
        while node.family and not node.is_proven and ply < MAX_PLY and not self.rules.fault:
            step = self.path[ply + 1]
            step.stands_for = NO_CHILD
            if node.turn == CHANCE:
                step.node = self.selection.outcome(tree, node, self.rules, ply == 0)
            else:
                self.choose(step, node)
            node = tree.nodes[step.node]
            step.virtual_loss = tree.is_shared and node.visits() < BUSY
            if step.virtual_loss:
                node.add(0.0, 0, 1, True)
            self.rules.play_once(ply, node.move)
            ply += 1
        if node.turn == UNKNOWN:
            turn = self.rules.turn(ply)
            if not self.rules.fault:
                node.turn = turn
        return ply

    def choose(self, step: Step, parent: Node) -> None:
        """A proven child has nothing more to teach, so the best open one is explored in its stead.

        Otherwise the last moves that stand between a node and its proof would hardly be visited.
        """
        tree, span = self.tree, self.scale.span(parent.turn)
        step.node = self.selection.best_child(tree, parent, span, False)
        is_known = tree.nodes[step.node].is_proven
        # If the parent can be proven by now, going on to the proven child will see to that.
        if is_known and self.prover.deciding_child(tree, parent, self.scale) == NO_CHILD:
            tree.show_proof(step.node, parent.turn)  # a late result may have overwritten it
            step.stands_for = step.node
            step.node = self.selection.best_child(tree, parent, span, True)

    def expand_root(self) -> None:
        """It gets its children however little memory there is. No other thread may be running."""
        rules, count = self.rules, self.root_move_count
        # A prior is a share of the range of payoffs, so that must be known first.
        everyone = self.scale.spans[rules.num_players]
        while self.warm_up_games and everyone.lowest >= everyone.highest and not rules.halted():
            self.warm_up_games -= 1
            rules.play(0, self.root_moves[rules.random_below(count)])
            self.score(1, rules.turn(1) == OVER or rules.playout(1) == OVER)
            rules.playout_length = 0
        for place in range(count):
            rules.move_stack[place] = self.root_moves[place]
        self.tree.size[0] = self.root + 1 + count
        self.adopt(0, self.root + 1, count)

    def expand(self, ply: int) -> None:
        count = self.rules.moves(ply, 0)
        if count <= self.largest_family and not self.rules.fault:
            first = self.tree.allocate(count)
            if first == NO_ROOM:
                self.is_full = True
            else:
                self.adopt(ply, first, count)

    def adopt(self, ply: int, first: int, count: int) -> None:
        """Make the moves on the stack the children of the node at this ply."""
        tree, rules, parent = self.tree, self.rules, self.node_at(ply)
        self.expansion.begin(tree, rules, first, count)
        if parent.turn == CHANCE:
            self.expansion.give_odds(tree, rules, ply, first, count)
        else:
            if rules.has_priorities:
                self.expansion.prioritise(tree, rules, ply, first, count)
            if tree.has_hints:
                span = self.scale.span(parent.turn)
                self.expansion.give_hints(tree, rules, ply, first, count, span)
        if not rules.fault:
            parent.adopt(first, count)

    def play_out(self, ply: int) -> None:
        """Finish the game from a leaf. Each player's result is in `payoffs`, or in its proof."""
        tree, rules, leaf = self.tree, self.rules, self.node_at(ply)
        if not leaf.is_proven:
            self.score(ply, leaf.turn == OVER or rules.playout(ply) == OVER)
            if leaf.turn == OVER and not rules.fault:
                for player in range(tree.players):
                    tree.exact[self.path[ply].node * tree.players + player] = self.payoffs[player]
                fence()
                leaf.is_proven = True
        if self.expansion.uses_rave:
            self.rave.note_playout(rules, ply)
        rules.playout_length = 0

    def score(self, ply: int, is_over: bool) -> None:
        """A game that has not ended is a draw: the players share what the last one paid out."""
        players = self.tree.players
        for player in range(players):
            self.payoffs[player] = (
                self.rules.payoff(ply, player) if is_over else self.scale.total / players
            )
        if is_over and not self.rules.fault:
            self.scale.note(self.payoffs)

    def back_up_proof(self, ply: int) -> None:
        """Prove all that this proven leaf allows. The highest proof is the simulation's result."""
        tree = self.tree
        while ply > 0:
            self.take_exact(self.path[ply].node)
            tree.show_proof(self.path[ply].node, max(self.node_at(ply - 1).turn, 0))
            ply -= 1
            if not self.prover.prove(tree, self.path[ply].node, self.scale):
                return

    def take_exact(self, index: int) -> None:
        fence()
        for player in range(self.tree.players):
            self.payoffs[player] = self.tree.exact[index * self.tree.players + player]

    def back_up(self, leaf_ply: int) -> None:
        tree = self.tree
        for ply in range(leaf_ply, -1, -1):
            step = self.path[ply]
            mover = self.node_at(ply - 1).turn if ply else CHANCE
            payoff = self.payoffs[max(mover, 0)]
            if tree.is_shared and not step.virtual_loss:
                self.ledger.add(tree, step.node, payoff)
            else:
                tree.nodes[step.node].add(payoff, 1, VISIT - step.virtual_loss, tree.is_shared)
            if tree.has_hints and mover != CHANCE:
                self.back_up_hints(ply - 1, mover, payoff)
            if ply and step.stands_for != NO_CHILD:
                self.take_exact(step.stands_for)
        self.simulations += 1
        self.depth = max(self.depth, leaf_ply)

    def back_up_hints(self, ply: int, mover: int, payoff: float) -> None:
        """For the move made at this ply, and for those that could have been."""
        hints, parent = self.tree.hints, self.node_at(ply)
        hint = hints[self.path[ply + 1].node]
        if not self.node_at(ply + 1).is_proven:
            hint.add(payoff, self.scale.span(mover).spread())
        if self.expansion.uses_rave:
            self.rave.note(hint.index, ply, mover)
            self.rave.credit(hints, parent.first_child(), parent.children(), ply, mover, payoff)

    def withdraw(self, leaf_ply: int) -> None:
        """Take back the virtual losses of a simulation that was cut short."""
        for ply in range(1, leaf_ply + 1):
            if self.path[ply].virtual_loss:
                self.node_at(ply).add(0.0, 0, -1, True)
