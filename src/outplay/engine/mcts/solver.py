"""MCTS-Solver: exact values, backed up from the ends of games (Winands and others, 2008).

A proof holds a payoff for each player, so it serves for chance and for any number of players.
"""

from outplay.contract.hooks import CHANCE
from outplay.engine.mcts.payoffs import SeenPayoffs
from outplay.engine.mcts.tree import NO_CHILD, Node, Tree
from outplay.native.structs import Struct, fence, struct

ENDINGS_TO_TRUST = 100
"""How many games must agree on the payoffs' sum before it is taken to be constant."""


@struct
class Solver(Struct):
    assumed_constant_sum: bool
    """Whether a proof rests on that. It is void if the sum then varies."""

    def prove(self, tree: Tree, index: int, seen: SeenPayoffs) -> bool:
        """Prove this node, if its children allow that."""
        node = tree.nodes[index]
        if node.turn == CHANCE:
            return self.prove_average(tree, index)
        best = self.deciding_child(tree, node, seen)
        if best == NO_CHILD:
            return False
        fence()
        for player in range(tree.players):
            tree.exact[index * tree.players + player] = tree.exact_value(best, player)
        node.plies = tree.nodes[best].plies + 1
        fence()
        node.is_proven = True
        return True

    def deciding_child(self, tree: Tree, parent: Node, seen: SeenPayoffs) -> int:
        """The mover's best child, if no open one could be chosen in its place.

        Of equal moves, max-n takes the first. Where the mover's payoff fixes all the others, any
        will do: then it is the quickest win or the slowest loss, and no earlier move is awaited.
        """
        is_duel = seen.is_duel()
        minds_length = tree.players == 1 or is_duel
        any_will_do = tree.players == 1 or (is_duel and seen.endings >= ENDINGS_TO_TRUST)
        best, highest, rank = NO_CHILD, 0.0, 0
        is_open, ceiling = False, seen.spans[parent.turn].ceiling
        for child in range(parent.first_child(), parent.first_child() + parent.child_count()):
            if not tree.nodes[child].is_proven:
                if not any_will_do:
                    return best if best != NO_CHILD and highest >= ceiling else NO_CHILD
                is_open = True
                continue
            fence()
            value = tree.exact_value(child, parent.turn)
            is_loss = is_duel and value < seen.total / 2
            urgency = (1 if is_loss else -1) * tree.nodes[child].plies if minds_length else 0
            if best == NO_CHILD or value > highest or (value == highest and urgency > rank):
                best, highest, rank = child, value, urgency
        if best == NO_CHILD or (is_open and highest < ceiling):
            return NO_CHILD
        self.assumed_constant_sum |= is_duel and is_open
        return best

    def prove_average(self, tree: Tree, index: int) -> bool:
        node = tree.nodes[index]
        first, end = node.first_child(), node.first_child() + node.child_count()
        plies = 0
        for child in range(first, end):
            if not tree.nodes[child].is_proven:
                return False
            plies = max(plies, tree.nodes[child].plies)
        fence()
        for player in range(tree.players):
            # Measured from one outcome, so that the mean of equal values is exactly that value.
            origin = tree.exact_value(first, player)
            total = 0.0
            for child in range(first + 1, end):
                weight = tree.cumulative_weights[child] - tree.cumulative_weights[child - 1]
                total += weight * (tree.exact_value(child, player) - origin)
            tree.exact[index * tree.players + player] = (
                origin + total / tree.cumulative_weights[end - 1]
            )
        node.plies = plies + 1
        fence()
        node.is_proven = True
        return True
