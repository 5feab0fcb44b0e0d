"""One of UCT's trees, with the threads that grow it: its memory, its pruning and its reuse."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

from outplay.bots.mcts.subtree import find_subtree, run_aside
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import hooks
from outplay.engine.mcts import backup, pruning
from outplay.engine.mcts.leaf import Normalizer
from outplay.engine.mcts.payoffs import LARGEST_PAYOFF, SeenPayoffs, Span
from outplay.engine.mcts.rave import FirstPlay, RaveStats
from outplay.engine.mcts.simulation import Simulator, Step
from outplay.engine.mcts.tree import CHILDREN_SHIFT, Node, Tree
from outplay.errors import LimitError
from outplay.native.binding import Binding
from outplay.native.memory import DENSE_BYTES, Memory, small_array
from outplay.native.rules import MAX_PLY

MAX_NODES = 2**31 - 1
LEAST_TO_PRUNE = 1000
"""A tree with less room than this just stops growing."""
PRUNING_SECONDS = 30e-9
"""About what pruning takes for each node."""


@dataclass(frozen=True)
class Shape:
    """What a tree is built for. It cannot be reused for anything else."""

    threads: int
    rave: bool
    priors: bool
    is_tuned: bool
    evaluates: bool

    @property
    def has_rave_stats(self) -> bool:
        return self.rave or self.priors or self.is_tuned


class SearchTree:
    def __init__(self, task: Task, budget: float, shape: Shape) -> None:
        self._memory = Memory()
        self._players = players = task.game.num_players
        self._columns = {
            "nodes": Node,
            "cumulative_weights": ctypes.c_double,
            "exact": ctypes.c_double * players,
        }
        if shape.has_rave_stats:
            self._columns["rave_stats"] = RaveStats
        self._node_bytes = sum(map(ctypes.sizeof, self._columns.values()))
        self.view = view = Tree(
            size=small_array(int, count=1),
            capacity=min(int(budget) // self._node_bytes, MAX_NODES),
            players=players,
            has_rave_stats=shape.has_rave_stats,
            is_shared=shape.threads > 1,
        )
        room = max(view.capacity, 1 + hooks.MAX_MOVES)
        for name, item in self._columns.items():
            array = self._memory.array(item, room, dense=budget > DENSE_BYTES)
            setattr(view, name, ctypes.cast(array, type(getattr(view, name))))
        self._spans = small_array(Span, count=players + 1)
        self.jobs = [self._new_job(task, shape) for _ in range(shape.threads)]
        self.binding, self._lead = self.jobs[0]
        self._game: Any = None

    def _new_job(self, task: Task, shape: Shape) -> tuple[Binding, Any]:
        search: Any = Simulator(
            tree=self.view,
            path=small_array(Step, count=MAX_PLY + 1),
            values=small_array(float, count=32),
            most_children=self.view.capacity // 4,
        )
        search.memory = self._memory  # an interrupted thread may outlive this object
        search.selection.is_tuned = shape.is_tuned
        search.expansion.uses_rave, search.expansion.uses_priors = shape.rave, shape.priors
        search.evaluator.uses_evaluate = shape.evaluates
        if shape.rave:
            search.rave.first_plays = small_array(FirstPlay, count=hooks.MOVE_INDEXES + 1)
        if shape.threads > 1:
            search.backup.slots = small_array(backup.Pending, count=backup.SLOTS)
        binding = task.bind(Simulator)
        binding.embed_in(search)
        return binding, search

    @property
    def root_index(self) -> int:
        return int(self._lead.root)

    @property
    def root(self) -> Node:
        return self.view.nodes[self.root_index]

    @property
    def size(self) -> int:
        return self.view.size[0]

    @property
    def is_duel(self) -> bool:
        """Whether two players have had payoffs with a constant sum."""
        return self._players == 2 and not any(search.seen.sum_varies for _, search in self.jobs)

    def payoffs_seen(self, player: int) -> Span:
        return self._lead.seen.span(player)  # type: ignore[no-any-return]

    def check_payoffs(self) -> None:
        span = self._spans[self._players]
        if (size := max(span.highest, -span.lowest)) > LARGEST_PAYOFF:
            raise LimitError(
                f"payoff() gave a number as large as {size:.3g}, and UCT can average none past "
                f"{LARGEST_PAYOFF:g}. Any smaller scale will play the same."
            )

    def exact(self, index: int, player: int) -> float:
        return float(self.view.exact[index * self._players + player])

    def children(self, node: Node) -> range:
        return range(node.first_child(), node.first_child() + node.child_count())

    def start(self, task: Task, moves: list[Any]) -> None:
        """Go on from this position's node if the tree has one, and otherwise start afresh."""
        found = None
        if self._game is not None:
            found = find_subtree(task, self.binding, self._lead, self._game)
        self._game = task.game
        for binding, _ in self.jobs:
            binding.set_root(task.game)
        self.codes = task.codes(self.binding, moves)
        root_moves = small_array(int, self.codes)
        for _, search in self.jobs:
            search.root = found or 0
            search.root_moves, search.root_move_count = root_moves, len(self.codes)
            search.simulations = search.depth = 0
        if found is None or not self._narrow_root():
            self._forget_payoffs(task.game)
            self._clear(task.turn)

    def _clear(self, turn: int) -> None:
        self.view.nodes[0], self.view.size[0] = Node(turn=turn), 1
        for _, search in self.jobs:
            search.root, search.solver.assumed_constant_sum = 0, False
            search.is_full, search.can_grow = False, True

    def _forget_payoffs(self, game: Any) -> None:
        known = payoff_range(game)
        for player in range(self._players + 1):
            ceiling = known.highest if known else math.inf
            if player < self._players and hooks.defines(game, "outplay_value_bounds"):
                ceiling = min(ceiling, hooks.value_bounds(game, player)[1])
            ends = (
                known[:2] if known and self._lead.evaluator.uses_evaluate else (math.inf, -math.inf)
            )
            self._spans[player] = Span(*ends, ceiling)
        total = self._players * (known.lowest + known.highest) / 2 if known else 0.0
        for _, search in self.jobs:
            search.seen = SeenPayoffs(spans=self._spans, players=self._players, total=total)
            search.evaluator.normalizer = Normalizer()

    def _narrow_root(self) -> bool:
        """Leave an old node only the children that are to be searched, if it has them all."""
        root, wanted = self.root, set(self.codes)
        kept = [child for child in self.children(root) if self.view.nodes[child].move in wanted]
        if len(kept) == len(self.codes) == root.child_count():
            return True
        if len(kept) != len(self.codes) or root.turn == hooks.CHANCE:
            return False
        for name, item in self._columns.items():
            column = ctypes.cast(getattr(self.view, name), ctypes.POINTER(item))
            for target, source in enumerate(kept, root.first_child()):
                column[target] = column[source]
        root.children, root.is_proven = root.first_child() << CHILDREN_SHIFT | len(kept), False
        return True

    def plant(self, task: Task) -> None:
        """Before threads share a new tree, one alone gives the root its children."""
        if self.view.is_shared and not self.root.children:
            self._lead.simulation_limit = 0
            task.run(self.jobs[:1])

    def check_proofs(self, task: Task) -> None:
        """Start again if proofs took the payoffs' sum for constant, and it has varied since."""
        searches = [search for _, search in self.jobs]
        if not self.is_duel and any(search.solver.assumed_constant_sum for search in searches):
            for search in searches:
                search.seen.sum_varies = True
            self._clear(task.turn)

    def make_room(self, task: Task) -> None:
        """Prune a full tree to half its size. If that cannot be done in time, it stops growing."""
        if all(search.can_grow and not search.is_full for _, search in self.jobs):
            return
        capacity, watch = self.view.capacity, task.watch
        has_time = watch.limit - watch.elapsed > 2 * PRUNING_SECONDS * self.size
        if capacity >= LEAST_TO_PRUNE and has_time:
            self._prune(task, capacity // 2 - self.root.child_count())
        for _, search in self.jobs:
            search.is_full, search.can_grow = False, self.size + search.most_children <= capacity

    def _prune(self, task: Task, keep: int) -> None:
        self._memory.used = max(self._memory.used, self.size * self._node_bytes)
        pruner: Any = pruning.Pruner(
            tree=self.view,
            root=self.root_index,
            keep=keep,
            branches=small_array(pruning.Branch, count=MAX_PLY + 2),
            children_by_grade=small_array(int, count=pruning.GRADES),
        )
        pruner.memory = self._memory
        run_aside(task, self.binding, pruner)
        for _, search in self.jobs if pruner.is_done else ():
            search.root = 0

    def close(self) -> None:
        self._memory.used = max(self._memory.used, self.size * self._node_bytes)
        self._memory.release()
        for binding, _ in self.jobs:
            binding.close()
