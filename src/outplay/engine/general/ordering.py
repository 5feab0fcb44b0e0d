"""Which moves to try first: killers, the game's own priorities, and history (Schaeffer, 1989)."""

from outplay.engine.general.mixing import mixed
from outplay.engine.general.node import Node
from outplay.engine.general.ranking import Ranking
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, shift_unsigned, struct

HISTORY_BITS = 13
NOWHERE = -1


@struct
class Ordering(Struct):
    ranking: Ranking
    history: Array[int]
    killers: Array[int]
    """For each ply, the move that was last best there."""

    def slot(self, player: int, move: int) -> int:
        return shift_unsigned(mixed(move, player), 64 - HISTORY_BITS)

    def reward(self, node: Node, move: int) -> None:
        self.killers[node.ply] = move
        self.history[self.slot(node.turn, move)] += node.depth * node.depth

    def killer_place(self, rules: Rules, node: Node) -> int:
        killer = self.killers[node.ply]
        for place in range(node.start, node.end):
            if rules.move_stack[place] == killer:
                return place
        return NOWHERE

    def rank(self, rules: Rules, node: Node) -> None:
        if rules.has_priorities:
            rules.prioritise(node.ply, node.start, node.end)
        for place in range(node.start, node.end):
            priority = rules.priorities[place] if rules.has_priorities else 0.0
            history = self.history[self.slot(node.turn, rules.move_stack[place])]
            self.ranking.put(place, priority, history)
        self.ranking.arrange(node.start, node.end)
