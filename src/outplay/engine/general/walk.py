"""What the searches share: stepping down a line, knowing its leaves, and naming its positions."""

from outplay.contract.hooks import CHANCE
from outplay.engine.general.dice import Dice, Outcome
from outplay.engine.general.endings import Endings
from outplay.engine.general.mixing import mixed
from outplay.engine.general.node import HORIZON, REPETITION, SURE, Node
from outplay.engine.general.root import Root
from outplay.engine.general.table import MISS, Table
from outplay.native.rules import MAX_PLY, OVER, Rules
from outplay.native.structs import Array, Struct, struct

MAX_CHAIN = 200
"""The most chance nodes in a row. They cost no depth, so nothing else would end a loop of them."""
HUGE = 1e300
"""Stands for an infinite estimate or bound, which could not be averaged."""
SLACK = 1e-9
"""How far rounding may take a value past its bounds, as a share of their size."""

# Why a search has stopped itself.
NO_TROUBLE = 0
LINE_TOO_LONG = 1
CHAIN_TOO_LONG = 2
OUT_OF_BOUNDS = 3


@struct
class Breach(Struct):
    """A value that lay outside the bounds which the game had stated."""

    player: int
    value: float
    lowest: float
    highest: float


@struct
class Walk(Struct):
    rules: Rules
    root: Root
    path: Array[Node]
    table: Table
    dice: Dice
    endings: Endings

    player: int
    """The root's player."""
    opponents: int
    """In best-reply search, one bit for each. Otherwise zero."""
    uses_evaluate: bool
    draw: float
    """The value of a repetition, and of the horizon if there are no estimates."""
    lowest: float
    highest: float
    """Bounds on any player's value anywhere."""
    strict_depth: bool
    """Whether the table must leave the value exactly what it is at this depth without one."""
    salt: int
    """Keeps apart the table entries of searches that value positions differently."""

    nodes: int
    node_limit: int
    met_chance: bool
    trouble: int
    breach: Breach

    def begin(self) -> Node:
        root, node = self.root, self.path[0]
        root.best, root.is_complete, root.line_length, root.line_ends_game = -1, False, 0, False
        node.ply = node.start = node.chances = node.chain = node.waiting = 0
        node.depth, node.end, node.may_reply = root.depth, root.count, False
        self.arrive(node)
        for index in range(root.count):
            self.rules.move_stack[index] = root.moves[index].move
        return node

    def step(self, parent: Node, place: int) -> Node:
        """Play a move. If the search has then halted, the node that is returned means nothing."""
        node = self.path[parent.ply + 1]
        if self.nodes >= self.node_limit:
            self.rules.stop = 1
        elif parent.ply == MAX_PLY:
            self.give_up(LINE_TOO_LONG)
        elif parent.chain == MAX_CHAIN and parent.turn == CHANCE:
            self.give_up(CHAIN_TOO_LONG)
        else:
            self.nodes += 1
            self.rules.play(parent.ply, self.rules.move_stack[place])
            node.ply, node.start, node.end = parent.ply + 1, parent.end, parent.end
            self.count_move(parent, place, node)
            self.arrive(node)
        return node

    def count_move(self, parent: Node, place: int, node: Node) -> None:
        """Chance costs no depth, and a whole round of best-reply search costs one."""
        if parent.turn == CHANCE:
            node.depth, node.chances, node.chain = (
                parent.depth,
                parent.chances + 1,
                parent.chain + 1,
            )
            node.waiting, node.may_reply = parent.waiting, parent.may_reply
            return
        node.depth, node.chances, node.chain = parent.depth - 1, parent.chances, 0
        node.waiting, node.may_reply = 0, False
        mover = 1 << parent.turn
        if self.opponents & mover and not parent.is_leaf:
            if parent.waiting:
                node.depth = parent.depth
            node.waiting = (parent.waiting or self.opponents) & ~mover
            is_unspent = parent.may_reply or not parent.waiting
            node.may_reply = is_unspent and node.waiting != 0 and place == parent.default_place

    def arrive(self, node: Node) -> None:
        node.turn = turn = self.rules.turn(node.ply)
        node.is_leaf, node.doubt, node.spare_depth = True, SURE, node.depth - 1
        if turn == OVER:
            return
        if turn == CHANCE:
            self.met_chance = True
        elif not node.waiting >> turn & 1:
            node.waiting, node.may_reply = 0, False
        if self.rules.has_repetition and self.repeats(node):
            node.doubt = REPETITION
        elif node.depth <= 0 and not node.may_reply:
            node.doubt = HORIZON
        else:
            node.is_leaf = False

    def repeats(self, node: Node) -> bool:
        node.repetition_key = self.rules.repetition_key(node.ply)
        earlier = node.ply - 1
        while earlier >= 0 and self.path[earlier].repetition_key != node.repetition_key:
            earlier -= 1
        return earlier >= 0

    def list_moves(self, node: Node) -> None:
        node.end = self.rules.moves(node.ply, node.start)

    def look_at(self, leaf: Node) -> None:
        """This comes before `value_of`."""
        if leaf.turn == OVER:
            self.endings.read(self.rules, leaf.ply)

    def value_of(self, leaf: Node, player: int) -> float:
        if leaf.turn == OVER:
            value = self.endings.payoffs[player]
        elif self.uses_evaluate and leaf.doubt == HORIZON:
            value = self.rules.evaluate(leaf.ply, player)
        else:
            value = self.draw
        return min(max(value, -HUGE), HUGE)

    def find_bounds(self, node: Node, player: int, lowest: float, highest: float) -> None:
        """Narrow what is already known by what the game says of this position."""
        if self.rules.has_value_bounds:
            low = self.rules.lowest_value(node.ply, player)
            high = self.rules.highest_value(node.ply, player)
            if not self.uses_evaluate or self.rules.has_repetition:
                low, high = min(low, self.draw), max(high, self.draw)
            lowest, highest = max(lowest, low), min(highest, high)
        node.lowest, node.highest = lowest, highest

    def within_bounds(self, value: float, player: int, above: Node) -> float:
        """Pruning rests on the bounds, so a value outside them ends the search."""
        nearest = min(max(value, above.lowest), above.highest)
        if value != nearest and abs(value - nearest) > SLACK * max(abs(nearest), 1.0):
            breach = self.breach
            breach.player, breach.value = player, value
            breach.lowest, breach.highest = above.lowest, above.highest
            self.give_up(OUT_OF_BOUNDS)
        return nearest

    def give_up(self, trouble: int) -> None:
        if not self.rules.halted():
            self.trouble = trouble
        self.rules.stop = 1

    def key_of(self, node: Node) -> int:
        """The position, with all else that its value depends on."""
        samples = node.chances if self.dice.samples else 0
        context = ((samples << 8 | node.waiting) << 1 | node.may_reply) << 4 | node.turn + 1
        key = mixed(self.rules.key(node.ply) ^ self.salt, context)
        slot = self.table.find(key) if self.strict_depth else MISS
        # Visits at different depths cannot then stand in for each other, so each needs an entry.
        is_taken = slot != MISS and self.table.entries[slot].depth > node.depth
        return mixed(key, node.depth) if is_taken else key

    def rely_on(self, node: Node, slot: int) -> None:
        """Take an entry in place of a search."""
        entry = self.table.entries[slot]
        node.doubt, node.spare_depth = entry.doubt, max(node.depth - entry.depth, 0)

    def remember(self, node: Node, key: int) -> int:
        """Store all but the values, and return the slot."""
        slot = self.table.claim(key, node.depth_needed())
        entry = self.table.entries[slot]
        entry.key, entry.depth, entry.doubt = key, node.depth_needed(), node.doubt
        entry.move_index = node.best_place - node.start
        return slot

    def note_outcome(self, outcome: Outcome, value: float, nodes_before: int) -> None:
        """At a chance root the candidates are the outcomes, and the move is the likeliest."""
        root, index = self.root, outcome.place
        root.record(index, value, self.path[1].doubt, True)
        root.moves[index].probability = outcome.probability
        root.moves[index].nodes += self.nodes - nodes_before
        if root.best < 0 or outcome.probability > root.moves[root.best].probability:
            root.best = index

    def finish(self) -> None:
        """End an iteration, and read its line from the table, as far as the next chance node."""
        root, node, place = self.root, self.path[0], self.root.best
        root.is_complete = True
        nodes, self.nodes = self.nodes, -MAX_PLY  # looking back is no work, and has no limit
        if node.doubt == SURE:
            node.depth = MAX_PLY
        while node.start <= place < node.end and node.ply < MAX_PLY:
            root.line[node.ply], root.line_length = self.rules.move_stack[place], node.ply + 1
            node = self.step(node, place)
            if self.rules.halted() or node.is_leaf or node.turn == CHANCE:
                root.line_ends_game = node.turn == OVER and not self.rules.halted()
                break
            place = self.recall_move(node)
        self.nodes = nodes

    def recall_move(self, node: Node) -> int:
        slot = self.table.find(self.key_of(node))
        if slot == MISS:
            return MISS
        self.list_moves(node)
        self.find_default(node)
        return node.start + self.table.entries[slot].move_index

    def find_default(self, node: Node) -> None:
        """What an opponent plays who does not reply: the first move of the highest priority."""
        rules, mover = self.rules, 1 << node.turn
        node.default_place = node.start
        is_last_to_reply = node.may_reply and node.waiting == mover
        has_choice = node.end - node.start > 1 and rules.has_priorities
        if self.opponents & mover and has_choice and not is_last_to_reply:
            rules.prioritise(node.ply, node.start, node.end)
            for place in range(node.start + 1, node.end):
                if rules.priorities[place] > rules.priorities[node.default_place]:
                    node.default_place = place
