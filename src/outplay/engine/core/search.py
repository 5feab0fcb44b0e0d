"""Iterative deepening: the loop that every depth-first search runs, from its options to its move.

A search extends `Search`, gives the methods that are left open here, and calls `deepen` in `run`.
"""

import math

from outplay.engine.core.config import Config
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.core.limits import Limits
from outplay.engine.core.payoffs import Payoffs
from outplay.engine.core.proofs import HORIZON
from outplay.engine.core.root import NO_MOVE, Root
from outplay.engine.core.skill import Skill
from outplay.engine.core.table import EXACT
from outplay.native.rules import STOPPED, Rules
from outplay.native.structs import Array, Struct, struct

NODES_BETWEEN_CHECKS = 1024
UNLIMITED = 1 << 62

# Its state.
NEW = 0
PAUSED = 1
DONE = 2

# Why it has stopped itself.
LINE_TOO_LONG = 1
CHAIN_TOO_LONG = 2
OUT_OF_BOUNDS = 3


@struct
class Search(Struct):
    rules: Rules
    limits: Array[Limits]
    config: Config
    evaluator: Evaluator
    skill: Skill
    payoffs: Payoffs
    root: Root
    player: int
    """The root's player. Every leaf is valued for them, since an evaluator need not be fair."""
    max_depth: int
    max_nodes: int
    stride: int
    """By how much the next iteration is deeper than the last."""
    searches: int
    """How many others have used its memory. With none, the table and the history start empty."""
    pauses: bool
    """Whether `run` returns before each iteration, for its caller to read the result so far."""

    state: int
    trouble: int
    nodes: int
    node_limit: int
    next_check: int
    last_cost: int
    """The nodes of the last iteration."""
    draw: float
    """The value of a draw."""
    repetition_keys: Array[int]
    """For each ply of the line that is being searched."""

    def deepen(self) -> None:
        """Search deeper and deeper, until a limit or a proof. Called again, it goes on."""
        root, is_new = self.root, self.state == NEW
        self.state = PAUSED
        if is_new:
            self.start()
            if self.pauses:
                return
        while not (self.has_failed() or self.is_finished() or self.limits[0].is_up()):
            if not self.iterate():
                break
            self.limits[0].note_iteration(root.line.index, root.line.value, root.completed_depth)
            if self.pauses:
                return
        if self.skill.slack > 0:
            self.weaken()
        self.state = DONE

    def start(self) -> None:
        self.trouble = self.nodes = self.last_cost = 0
        self.draw = self.payoffs.draw(self.rules.num_players)
        self.root.begin()
        self.begin()
        self.report()

    def iterate(self) -> bool:
        """One iteration. Says whether there was one to do, and it was completed."""
        root, depth, before = self.root, self.next_depth(), self.nodes
        if not depth:
            return False
        # However many moves there are, a level gives each a look.
        self.limit_nodes(UNLIMITED if self.skill.is_used and depth == 1 else self.max_nodes)
        root.begin_iteration(depth)
        self.search_root()
        if self.has_failed() or not (root.is_complete or self.accepts_partial_iteration()):
            return False
        self.adopt()
        if not root.is_complete:
            return False
        cost = self.nodes - before
        self.stride = 1 if self.compares_all_moves() else self.next_stride(cost)
        self.last_cost = cost
        self.after_iteration()
        return True

    def deeper(self) -> int:
        """The next depth, or zero at the limit."""
        done = self.root.completed_depth
        return min(done + self.stride, self.max_depth) if done < self.max_depth else 0

    def accepts_partial_iteration(self) -> bool:
        if not self.root.completed_depth:
            return self.root.best != NO_MOVE and self.trusts_partial_iteration()
        is_better = self.root.has_new_best() and not self.compares_all_moves()
        return is_better and self.trusts_partial_iteration()

    def compares_all_moves(self) -> bool:
        """A level does, and only the values of one whole iteration can be compared."""
        return self.skill.is_used and not self.root.prunes

    def is_settled(self) -> bool:
        """Whether a deeper search would find nothing new."""
        return not self.root.line.flags & HORIZON

    def weaken(self) -> None:
        """Let a level settle for a move that looks nearly as good. It never throws away a win."""
        root, line = self.root, self.root.line
        if root.outcome or not self.evaluator.is_present or self.limits[0].is_up():
            return
        for index in range(root.count):
            move = root.moves[index]
            root.keys[index] = move.value if move.is_safe and move.bound == EXACT else -math.inf
        index = self.skill.pick(root.keys, root.order, root.count)
        if index != line.index and root.keys[index] > -math.inf:
            line.is_proven = line.is_proven and root.keys[index] == line.value
            line.index, line.value, line.length, line.plies_to_end = index, root.keys[index], 0, 0

    # Limits

    def count_node(self) -> bool:
        """Count one more position, if the limits allow it. If not, the search is halted."""
        if self.nodes >= self.next_check:
            if self.nodes >= self.node_limit or self.must_stop():
                self.rules.stop = 1
                return False
            self.next_check = min(self.nodes + NODES_BETWEEN_CHECKS, self.node_limit)
        self.nodes += 1
        return True

    def must_stop(self) -> bool:
        return self.limits[0].is_up()

    def limit_nodes(self, limit: int) -> None:
        self.node_limit, self.next_check = limit, self.nodes

    def give_up(self, trouble: int) -> None:
        if not self.rules.halted():
            self.trouble = trouble
        self.rules.stop = 1

    def has_failed(self) -> bool:
        return self.rules.fault > STOPPED

    def resume(self) -> None:
        """Go on after a halt that ended only a part of the search."""
        self.rules.stop = 0
        if self.rules.fault == STOPPED:
            self.rules.fault = 0

    def repeats(self, ply: int) -> bool:
        """Note the position at this ply, and say whether it has stood on the line before."""
        self.repetition_keys[ply] = key = self.rules.repetition_key(ply)
        earlier = ply - 1
        while earlier >= 0 and self.repetition_keys[earlier] != key:
            earlier -= 1
        return earlier >= 0

    # What each search gives

    def begin(self) -> None:
        """Get ready for a new position."""

    def next_depth(self) -> int:
        return self.deeper()

    def search_root(self) -> None:
        """Search to `root.depth`, record the moves' scores, and set `root.is_complete`."""
        raise NotImplementedError

    def trusts_partial_iteration(self) -> bool:
        raise NotImplementedError

    def adopt(self) -> None:
        """Take this iteration for the result, and `report` it."""
        raise NotImplementedError

    def report(self) -> None:
        """Work out the result's value, what is proven, and the candidates."""
        raise NotImplementedError

    def next_stride(self, cost: int) -> int:
        raise NotImplementedError

    def after_iteration(self) -> None:
        pass

    def is_finished(self) -> bool:
        raise NotImplementedError
