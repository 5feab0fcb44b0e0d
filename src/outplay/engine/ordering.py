"""Move ordering: by the game's own priorities, and among equals by what has cut elsewhere.

First come the killers, the last two moves to cut at this ply (Akl and Newborn, 1977). The rest go
by their history (Schaeffer, 1989), in general, and after each of the two moves before.
"""

from outplay.engine.node import Node
from outplay.native.rules import NULL_MOVE, Rules
from outplay.native.structs import Array, Int16, Struct, float_bits, native, shift_unsigned, struct

SLOT_BITS = 15
BLOCK = 1 << SLOT_BITS
HISTORY_SIZE = 3 * BLOCK
"""A block each for moves in general, for replies, and for sequels."""
MAX_HISTORY = 2000
MAX_BONUS = 800
BONUS = 50

# A rank is one integer: from the top, the priority, the merit and the place.
MERIT_BITS = 14
KILLER = (1 << MERIT_BITS) - 1
FEW_MOVES_BITS = 8
MANY_MOVES_BITS = 17
TAKEN = -(1 << 63)
_MAGNITUDE = (1 << 63) - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15 - (1 << 64)


@native
def scatter(word: int, bits: int) -> int:
    """Fibonacci hashing."""
    return shift_unsigned(word * _GOLDEN_RATIO, 64 - bits)


@native
def place_bits(count: int) -> int:
    return FEW_MOVES_BITS if count <= 1 << FEW_MOVES_BITS else MANY_MOVES_BITS


@struct
class Ranking(Struct):
    """Gives moves best first, one at a time, since after a cut the rest need no sorting."""

    ranks: Array[int]
    """Parallel to the move stack."""

    def begin(self, rules: Rules, ply: int, start: int, end: int) -> None:
        """Rank these moves by priority, and equals in their order."""
        has_priorities = rules.has_priorities and end - start > 1
        if has_priorities:
            rules.prioritise(ply, start, end)
        bits = place_bits(end - start)
        priority_mask, last = -1 << (bits + MERIT_BITS), (1 << bits) - 1
        for place in range(start, end):
            priority = rules.priorities[place] if has_priorities else 0.0
            magnitude = float_bits(priority) & _MAGNITUDE & priority_mask
            self.ranks[place] = (-magnitude if priority < 0 else magnitude) + last - (place - start)

    def take_best(self, start: int, end: int) -> int:
        """The place of the best move that is left, or -1."""
        best = TAKEN
        for place in range(start, end):
            best = max(best, self.ranks[place])
        if best == TAKEN:
            return -1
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
    ranking: Ranking
    history: Array[Int16]
    """By a hash, so that it works for any game's moves."""
    killers: Array[Killers]

    def slot(self, node: Node, move: int) -> int:
        return scatter(move, SLOT_BITS) ^ node.player

    def reply_slot(self, node: Node, move: int) -> int:
        return BLOCK | self.slot(node, move) ^ scatter(~node.arrival * _GOLDEN_RATIO, SLOT_BITS)

    def sequel_slot(self, node: Node, move: int) -> int:
        return 2 * BLOCK | self.slot(node, move) ^ scatter(~node.earlier * _GOLDEN_RATIO, SLOT_BITS)

    def history_of(self, node: Node, move: int) -> int:
        history = self.history
        lately = history[self.reply_slot(node, move)] + history[self.sequel_slot(node, move)]
        return history[self.slot(node, move)] + lately

    def promise_of(self, node: Node, move: int) -> int:
        """Its history, with a bonus for a killer."""
        killers = self.killers[node.ply]
        is_killer = move == killers.latest or move == killers.earlier
        return self.history_of(node, move) + (MAX_HISTORY if is_killer else 0)

    def rank(self, rules: Rules, node: Node) -> None:
        self.ranking.begin(rules, node.ply, node.start, node.end)
        killers, bits = self.killers[node.ply], place_bits(node.end - node.start)
        for place in range(node.start, node.end):
            move = rules.move_stack[place]
            merit = 3 * MAX_HISTORY + self.history_of(node, move)
            if move == killers.latest:
                merit = KILLER
            elif move == killers.earlier:
                merit = KILLER - 1
            self.ranking.ranks[place] += merit << bits

    def forget_killers(self, ply: int) -> None:
        self.killers[ply].latest = self.killers[ply].earlier = NULL_MOVE

    def learn_from_cut(self, rules: Rules, node: Node) -> None:
        """Credit the move that cut, and debit those that were tried before it."""
        move = rules.move_stack[node.best_place]
        if rules.halted() or (rules.has_quiet_moves and not rules.is_quiet(node.ply, move)):
            return
        self.reward(node, move)
        for place in range(node.start, node.end if node.tried > 1 else node.start):
            if place != node.best_place and self.ranking.is_taken(place):
                self.learn(node, rules.move_stack[place], -1)

    def reward(self, node: Node, move: int) -> None:
        killers = self.killers[node.ply]
        if killers.latest != move:
            killers.earlier, killers.latest = killers.latest, move
        self.learn(node, move, 1)

    def learn(self, node: Node, move: int, sign: int) -> None:
        bonus = sign * min(BONUS * node.depth * (node.depth + 1), MAX_BONUS)
        self.nudge(self.slot(node, move), bonus)
        self.nudge(self.reply_slot(node, move), bonus)
        self.nudge(self.sequel_slot(node, move), bonus)

    def nudge(self, slot: int, bonus: int) -> None:
        """A count moves part of the way to its limit, so that old lessons fade."""
        count = self.history[slot]
        self.history[slot] = count + bonus - int(count * abs(bonus) / MAX_HISTORY)
