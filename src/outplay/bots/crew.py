"""The threads of an alpha-beta search: the memory of each, and the table that they share."""

import ctypes
import math
import os
from typing import Any

from outplay.bots.deepening import equip, release
from outplay.bots.task import Task
from outplay.engine import evaluations, ordering, selection, table, team
from outplay.engine.alphabeta import AlphaBeta
from outplay.engine.extent import Extent
from outplay.engine.node import Node
from outplay.engine.root import RootMove
from outplay.engine.scores import Score
from outplay.native.binding import Binding
from outplay.native.memory import DENSE_BYTES, Memory, small_array
from outplay.native.rules import MAX_PLY, MOVE_STACK, Rules
from outplay.native.structs import Array, Flag, Int16

_LOGARITHMS = small_array(float, [math.log(max(n, 1)) for n in range(selection.LOGARITHMS)])
# What a helper takes over from the leader before each iteration.
_SETTINGS = {
    "": ("selection", "uses_table", "uses_quiescence", "strict_depth", "refused_doubts"),
    "root": ("order", "depth", "exact_count", "expected", "window"),
    "evaluations": ("is_used",),
    "table": ("store", "age"),
    "judge": (
        *("root_player", "payoff_sum", "uses_evaluate", "has_history", "draws_repetitions"),
        *("has_payoff_range", "lowest_payoff", "highest_payoff"),
    ),
}


def new_store(memory: Memory, budget: float) -> Any:
    """An `Array[Store]` of one empty table."""
    capacity = max(int(budget) // ctypes.sizeof(table.Bucket), 1)
    buckets = memory.array(table.Bucket, capacity, dense=budget > DENSE_BYTES)
    buckets[0] = table.Bucket()
    return small_array(table.Store, [table.Store(buckets, Extent(capacity, size=1))])


def bytes_in(store: Any) -> int:
    return int(store[0].extent.size) * ctypes.sizeof(table.Bucket)


def furnish(binding: Binding, search: Any) -> None:
    """The memory that alpha-beta needs beyond that of any depth-first search."""
    array = binding.memory.array
    search.path = array(Node, MAX_PLY + 2)
    search.evaluations.slots = array(evaluations.Evaluation, evaluations.SLOTS)
    search.evaluations.salt = int.from_bytes(os.urandom(8), signed=True)
    search.team.postponed = array(team.Postponed, MOVE_STACK)
    search.ordering.history = small_array(Int16, count=ordering.HISTORY_SIZE)
    search.ordering.killers = small_array(ordering.Killers, count=MAX_PLY + 2)
    search.ordering.ranking.ranks = array(int, MOVE_STACK)
    search.selection.logarithms = _LOGARITHMS


class Crew:
    """The helpers of one leader."""

    def __init__(self, leader: Any) -> None:
        self._leader = leader
        self._helpers: list[tuple[Binding, Any]] = []

    def __len__(self) -> int:
        return len(self._helpers)

    @property
    def nodes(self) -> int:
        return sum(search.root.nodes for _, search in self._helpers)

    def close(self) -> None:
        while self._helpers:
            release(*self._helpers.pop())

    def start(self, task: Task, count: int) -> None:
        """After the leader has been started."""
        if len(self._helpers) != count:
            self.close()
            self._hire(task, count)
        moves = len(task.moves)
        for binding, search in self._helpers:
            binding.set_root(task.game)
            codes = task.codes(binding, task.moves)
            search.root.moves = small_array(RootMove, [(code,) for code in codes])
            search.root.leaders = small_array(Score, count=moves)
            search.root.count, search.root.nodes = moves, 0

    def _hire(self, task: Task, count: int) -> None:
        for _ in range(count):
            search = AlphaBeta()
            self._helpers.append((binding := equip(task, search), search))
            furnish(binding, search)
        searches = [self._leader, *(search for _, search in self._helpers)]
        members = small_array(Array[Rules], [ctypes.pointer(s.judge.rules) for s in searches])
        self._members = members
        signs = small_array(Flag, count=team.SIGNS)
        for rank, search in enumerate(searches):
            # By address, or each search would keep itself alive.
            search.team.members = ctypes.cast(ctypes.addressof(members), type(search.team.members))
            search.team.rank, search.team.signs = rank, signs

    def jobs(self, is_wanted: bool, nodes_left: int) -> list[tuple[Binding, Any]]:
        """The helpers for the next iteration, if any. The nodes that are left are shared out."""
        leader, helpers = self._leader, self._helpers if is_wanted else []
        size = leader.team.size = leader.table.growth = 1 + len(helpers)
        leader.root.node_limit = leader.root.nodes + nodes_left // size
        for _, search in helpers:
            for part, names in _SETTINGS.items():
                ours, theirs = (getattr(each, part) if part else each for each in (search, leader))
                for name in names:
                    setattr(ours, name, getattr(theirs, name))
            search.team.size = size
            search.root.node_limit = search.root.nodes + nodes_left // size
            search.root.last_depth = leader.root.depth if leader.strict_depth else MAX_PLY
        return helpers
