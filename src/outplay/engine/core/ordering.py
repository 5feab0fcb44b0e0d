"""Move ordering: by the game's own priorities, and among equals by what has cut elsewhere.

First come the killer moves, the last two to cut at this ply (Akl and Newborn, 1977). The rest go by
the history heuristic (Schaeffer, 1989), and by continuation history: how they have done after each
of the last two moves.
"""

from outplay.engine.core.config import MAX_HISTORY, Config
from outplay.engine.core.hashing import GOLDEN_RATIO, fibonacci_hash
from outplay.engine.core.node import Node
from outplay.native.rules import NULL_MOVE, Rules
from outplay.native.structs import Array, Int16, Struct, float_bits, native, struct

SLOT_BITS = 15
BLOCK = 1 << SLOT_BITS
HISTORY_SIZE = 3 * BLOCK
"""A block each for the main history, and for the two continuation histories."""
NO_PLACE = -1

# A rank is one integer: from the top, the priority, the merit and the place.
MERIT_BITS = 14
KILLER = (1 << MERIT_BITS) - 1
FEW_MOVES_BITS = 8
MANY_MOVES_BITS = 17
TAKEN = -(1 << 63)
_MAGNITUDE = (1 << 63) - 1


@native
def place_bits(count: int) -> int:
    return FEW_MOVES_BITS if count <= 1 << FEW_MOVES_BITS else MANY_MOVES_BITS


@struct
class MovePicker(Struct):
    """Gives moves best first, one at a time, since after a cut the rest need no sorting."""

    ranks: Array[int]
    """Parallel to the move stack."""

    def begin(self, rules: Rules, ply: int, start: int, end: int) -> None:
        """Rank these moves by priority, and equals in their order."""
        has_priorities = rules.has_priorities and end - start > 1
        if has_priorities:
            rules.prioritise(ply, start, end)
        self.rank_by_priority(rules, start, end, has_priorities)

    def rank_by_priority(self, rules: Rules, start: int, end: int, has_priorities: bool) -> None:
        bits = place_bits(end - start)
        priority_mask, last = -1 << (bits + MERIT_BITS), (1 << bits) - 1
        for place in range(start, end):
            priority = rules.priorities[place] if has_priorities else 0.0
            magnitude = float_bits(priority) & _MAGNITUDE & priority_mask
            self.ranks[place] = (-magnitude if priority < 0 else magnitude) + last - (place - start)

    def pick(self, start: int, end: int) -> int:
        """The place of the best move that is left, or NO_PLACE."""
        best = TAKEN
        for place in range(start, end):
            best = max(best, self.ranks[place])
        if best == TAKEN:
            return NO_PLACE
        place = start + (~best & ((1 << place_bits(end - start)) - 1))
        self.ranks[place] = TAKEN
        return place

    def leave_out(self, place: int) -> None:
        self.ranks[place] = TAKEN

    def is_taken(self, place: int) -> bool:
        return self.ranks[place] == TAKEN


@struct
class Killers(Struct):
    latest: int
    earlier: int


@struct
class Ordering(Struct):
    picker: MovePicker
    history: Array[Int16]
    """By a hash of the move, so that it works for any game."""
    killers: Array[Killers]

    def clear(self, max_ply: int) -> None:
        history, killers = self.history, self.killers
        for slot in range(HISTORY_SIZE):
            history[slot] = 0
        for ply in range(max_ply + 2):
            killers[ply].latest = killers[ply].earlier = 0

    def slot(self, node: Node, move: int) -> int:
        return fibonacci_hash(move, SLOT_BITS) ^ node.player

    def continuation_slot(self, node: Node, move: int, plies_back: int) -> int:
        before = node.last_move if plies_back == 1 else node.second_last_move
        context = fibonacci_hash(~before * GOLDEN_RATIO, SLOT_BITS)
        return plies_back * BLOCK | self.slot(node, move) ^ context

    def history_of(self, node: Node, move: int) -> int:
        history = self.history
        counter = history[self.continuation_slot(node, move, 1)]
        follow_up = history[self.continuation_slot(node, move, 2)]
        return history[self.slot(node, move)] + counter + follow_up

    def merit_of(self, node: Node, move: int) -> int:
        """Its history, with a bonus for a killer."""
        killers = self.killers[node.ply]
        is_killer = move == killers.latest or move == killers.earlier
        return self.history_of(node, move) + (MAX_HISTORY if is_killer else 0)

    def rank(self, rules: Rules, node: Node) -> None:
        """Make the picker ready to give this node's moves."""
        self.picker.begin(rules, node.ply, node.start, node.end)
        killers, bits = self.killers[node.ply], place_bits(node.end - node.start)
        for place in range(node.start, node.end):
            move = rules.move_stack[place]
            merit = 3 * MAX_HISTORY + self.history_of(node, move)
            if move == killers.latest:
                merit = KILLER
            elif move == killers.earlier:
                merit = KILLER - 1
            self.picker.ranks[place] += merit << bits

    def killer_place(self, rules: Rules, node: Node) -> int:
        killer = self.killers[node.ply].latest
        for place in range(node.start, node.end):
            if rules.move_stack[place] == killer:
                return place
        return NO_PLACE

    def forget_killers(self, ply: int) -> None:
        self.killers[ply].latest = self.killers[ply].earlier = NULL_MOVE

    def learn_from_cutoff(self, config: Config, rules: Rules, node: Node) -> None:
        """A bonus for the quiet move that cut, and a malus for those that were tried before it."""
        move = rules.move_stack[node.best_place]
        if rules.halted() or (rules.has_quiet_moves and not rules.is_quiet(node.ply, move)):
            return
        self.reward(config, node, move)
        for place in range(node.start, node.end if node.move_count > 1 else node.start):
            if place != node.best_place and self.picker.is_taken(place):
                self.update_histories(config, node, rules.move_stack[place], -1)

    def reward(self, config: Config, node: Node, move: int) -> None:
        killers = self.killers[node.ply]
        if killers.latest != move:
            killers.earlier, killers.latest = killers.latest, move
        self.update_histories(config, node, move, 1)

    def update_histories(self, config: Config, node: Node, move: int, sign: int) -> None:
        size = min(config.history_bonus * node.depth * (node.depth + 1), config.history_bonus_limit)
        self.update(self.slot(node, move), sign * size)
        self.update(self.continuation_slot(node, move, 1), sign * size)
        self.update(self.continuation_slot(node, move, 2), sign * size)

    def update(self, slot: int, bonus: int) -> None:
        """History gravity: a count moves part of the way to its limit, so old lessons fade."""
        count = self.history[slot]
        self.history[slot] = count + bonus - int(count * abs(bonus) / MAX_HISTORY)
