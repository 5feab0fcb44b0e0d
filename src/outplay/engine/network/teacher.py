"""Alpha-beta as the player of self-play, for a game whose hooks make that search far better.

It searches from any ply of the game's line, so its table and its histories last for the game.
"""

from outplay.engine.alphabeta.search import DEEPEN
from outplay.engine.alphabeta.selective import SelectiveAlphaBeta
from outplay.engine.core.scores import INFINITY, is_decisive, value_of
from outplay.engine.network.evaluator import NetworkEvaluator, squashed
from outplay.native.rules import FIRST_CHECK, NO_FAULT, NULL_MOVE, Rules
from outplay.native.structs import Array, Struct, address_of, struct

MAX_DEPTH = 24
OVERRUN = 10
"""An iteration is given up at so many times the nodes."""


@struct
class Teacher(Struct):
    searches: Array[SelectiveAlphaBeta]
    """One. Its table of rules is a copy of its owner's, so the two share all positions."""
    move: int
    value: float
    """For the first player, on the scale of the network's outputs."""

    def begin(self, evaluator: NetworkEvaluator, salt: int) -> None:
        """Forget all that was found with other weights."""
        search = self.searches[0]
        search.evaluator.context, search.eval_cache.salt = address_of(evaluator), salt
        search.table.store[0].clear()
        search.table.begin_search(0)
        search.draw = evaluator.centre
        search.set_purpose(DEEPEN)

    def note(self, ply: int) -> None:
        """Of each position on the line, so that the search sees repetitions."""
        if self.searches[0].draws_repetitions:
            self.searches[0].repeats(ply)

    def think(self, rules: Rules, ply: int, nodes: int, evaluator: NetworkEvaluator) -> bool:
        """Whether it has found a move. The ply is not zero."""
        search, has_move = self.searches[0], False
        node, search.nodes = search.path[ply], 0
        search.limit_nodes(OVERRUN * nodes)
        search.table.begin_search(ply)
        for depth in range(1, MAX_DEPTH):
            search.root.depth = ply // 2 + depth  # which limits the extensions
            node.begin(ply, 0, -INFINITY, INFINITY)
            node.player, node.depth, node.last_move = rules.turn(ply), depth, NULL_MOVE
            search.prepare(node, ply, depth)
            score = search.search(node)
            if search.rules.halted() or rules.halted():
                break
            has_move, self.move = True, rules.move_stack[node.best_place]
            self.value = value_of(-score if node.player else score)
            if evaluator.is_in_own_units and not is_decisive(score):
                self.value = squashed(self.value * evaluator.evaluate_gain)
            else:
                self.value = (self.value - evaluator.centre) / evaluator.scale
            if search.nodes >= nodes or is_decisive(score):
                break
        self.hand_over_fault(rules)
        return has_move

    def hand_over_fault(self, rules: Rules) -> None:
        """Only a failed check counts. Chance, or payoffs of another sum, just end one search."""
        search = self.searches[0]
        own = search.rules
        if own.fault >= FIRST_CHECK and not rules.fault:
            rules.fault, rules.fault_ply = own.fault, own.fault_ply
            rules.fault_hook, rules.fault_argument = own.fault_hook, own.fault_argument
        own.fault, own.stop, search.payoffs.seen.count = NO_FAULT, 0, 0

    def is_quiet(self, rules: Rules, ply: int) -> bool:
        """A search with quiescence takes no other position's value from the network."""
        for place in range(rules.noisy_moves(ply, 0) if rules.has_noisy_moves else 0):
            if rules.move_stack[place] == self.move:
                return False
        return not rules.must_respond(ply)
