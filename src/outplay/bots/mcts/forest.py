"""UCT on this machine: the memory of its trees and threads, and the call of the engine."""

import ctypes
import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from outplay.bots.bot import Progress
from outplay.bots.mcts.results import result_of, summary_of
from outplay.bots.mcts.subtree import moves_since
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import hooks
from outplay.engine.mcts import backup, pruning
from outplay.engine.mcts.config import Config, Tunables, suited
from outplay.engine.mcts.final_move import MoveStats
from outplay.engine.mcts.payoffs import LARGEST_PAYOFF, SeenPayoffs, Span
from outplay.engine.mcts.rave import FirstPlay, RaveStats
from outplay.engine.mcts.reuse import UNRELATED, Reuse
from outplay.engine.mcts.search import MAX_LINE, NEW, RUNNING, UNLIMITED, Search, Thread
from outplay.engine.mcts.selection import ROOT_LOGS, UCB1_TUNED
from outplay.engine.mcts.simulation import Simulator, Step
from outplay.engine.mcts.tree import MAX_NODES, Node, Tree
from outplay.errors import LimitError
from outplay.native.binding import Binding
from outplay.native.memory import DENSE_BYTES, Memory, small_array
from outplay.native.random import first_state
from outplay.native.rules import MAX_PLY
from outplay.native.structs import Array
from outplay.result import Result

FINAL_MOVES = ("visits", "both", "mean", "lcb")
SELECTIONS = ("ucb1", "tuned")
LEAVES = ("playout", "evaluate", "auto")
"""Each is in the order of the engine's constants."""
PADDED = 32
"""Words for a small array that threads write to, so that two never share a cache line."""


class Shape(NamedTuple):
    """What a forest is built for. It cannot be reused for anything else."""

    threads: int
    trees: int
    rave: bool
    priors: bool
    selection: int
    leaf: int
    has_network: bool


def config_of(settings: Mapping[str, Any]) -> Config:
    """Numbers that are missing or None take their defaults."""
    given = {name: value for name, value in settings.items() if value is not None}
    return Config(**{each.name: given.get(each.name, each.default) for each in fields(Tunables)})


class Forest:
    def __init__(self, task: Task, budget: float) -> None:
        self._budget = budget
        self._shape: Shape | None = None
        self._task: Task
        self.simulators: list[Any] = []
        self.jobs: list[tuple[Binding, Any]] = []

    def close(self) -> None:
        if self.jobs:
            self._memory.used = self.search.most_nodes * self._node_bytes
            self._memory.release()
        while self.jobs:
            self.jobs.pop()[0].close()

    def start(
        self,
        task: Task,
        moves: list[Any],
        seed: int | None,
        threads: int = 1,
        *,
        shared_tree: bool = True,
        selection: str = "ucb1",
        leaf: str = "auto",
        final_move: str = "visits",
        rave: bool = True,
        priors: bool = True,
        slack: float = 0.0,
        **numbers: float | None,
    ) -> None:
        """The options are those of the bot `UCT`, and a level's `slack`."""
        game, threads = task.game, threads if task.is_compiled else 1  # Python runs one at a time
        shape = Shape(
            threads=threads,
            trees=1 if shared_tree else threads,
            rave=rave and not task.network and hooks.defines(game, "outplay_move_index"),
            priors=priors and not task.network and hooks.defines(game, "outplay_prior"),
            selection=SELECTIONS.index(selection),
            leaf=LEAVES.index(leaf),
            has_network=task.network is not None,
        )
        played = None
        if shape == self._shape:
            played = moves_since(task, self.jobs[0][0], self.simulators[0], self._task.game)
        else:
            self.close()
            self._build(task, shape)
        self._task, self._moves = task, moves
        self._followed: list[tuple[int, Any, Any]] = []

        given = {name: value for name, value in numbers.items() if value is not None}
        usual = suited(shape.rave, shape.priors, shape.selection == UCB1_TUNED, shape.has_network)
        config = config_of(usual | given)
        for rank, simulator in enumerate(self.simulators):
            binding = self.jobs[rank][0]
            binding.set_root(game)
            binding.rules.stop = binding.rules.fault = 0
            codes = task.codes(binding, moves)
            simulator.evaluator.network = task.network_evaluator(binding)
            simulator.root_moves, simulator.root_move_count = small_array(int, codes), len(codes)
            simulator.rules.random_state = first_state(seed, rank)
            for part in (simulator, simulator.selection, simulator.expansion, simulator.evaluator):
                part.config = config

        search, known = self.search, payoff_range(game)
        search.state, search.root, search.config = NEW, summary_of(task, codes), config
        search.limits, search.slack = task.deadline.pointer, slack
        search.final_move = FINAL_MOVES.index(final_move)
        search.reuse = Reuse(
            small_array(int, played or ()),
            UNRELATED if played is None else len(played),
            *(known[:2] if known else (-math.inf, math.inf)),
        )

    def _build(self, task: Task, shape: Shape) -> None:
        self._shape, self._memory, self.simulators = shape, Memory(), []
        search: Any = Search(
            threads=shape.threads, trees=shape.trees, line=small_array(int, count=MAX_LINE)
        )
        search.memory = self._memory  # an interrupted thread may outlive this object
        search.scratch.moves = self._memory.array(MoveStats, hooks.MAX_MOVES)
        search.pruner.branches = small_array(pruning.Branch, count=MAX_PLY + 2)
        search.pruner.children_by_grade = small_array(int, count=pruning.GRADES)
        self.search, players = search, task.game.num_players
        for rank in range(shape.threads):
            if rank < shape.trees:
                tree = self._new_tree(shape, players)
                seen = SeenPayoffs(small_array(Span, count=PADDED), players)
            self.simulators.append(simulator := self._new_simulator(shape, tree, seen))
            binding = task.bind(Thread)
            binding.embed_in(simulator)
            self.jobs.append((binding, Thread(ctypes.pointer(search), rank)))
        search.simulators = small_array(Array[Simulator], [*map(ctypes.pointer, self.simulators)])

    def _new_tree(self, shape: Shape, players: int) -> Tree:
        columns = {"nodes": Node, "cumulative_weights": ctypes.c_double}
        columns["exact"] = ctypes.c_double * players
        if shape.rave or shape.priors or shape.has_network or shape.selection == UCB1_TUNED:
            columns["rave_stats"] = RaveStats
        self._node_bytes = sum(map(ctypes.sizeof, columns.values()))
        budget = self._budget / shape.trees
        tree = Tree(
            size=small_array(int, count=PADDED),
            budget=small_array(int, count=PADDED),
            capacity=min(int(budget) // self._node_bytes, MAX_NODES),
            players=players,
            has_rave_stats="rave_stats" in columns,
            is_shared=shape.threads > shape.trees,
        )
        room = max(tree.capacity, 1 + hooks.MAX_MOVES)
        for name, item in columns.items():
            array = self._memory.array(item, room, dense=budget > DENSE_BYTES)
            setattr(tree, name, ctypes.cast(array, type(getattr(tree, name))))
        return tree

    def _new_simulator(self, shape: Shape, tree: Tree, seen: SeenPayoffs) -> Any:
        simulator: Any = Simulator(
            tree=tree,
            seen=seen,
            path=small_array(Step, count=MAX_PLY + 1),
            values=small_array(float, count=PADDED),
        )
        simulator.memory = self._memory
        simulator.selection.rule = shape.selection
        simulator.selection.root_logs = small_array(float, count=ROOT_LOGS)
        simulator.expansion.uses_rave, simulator.expansion.uses_priors = shape.rave, shape.priors
        simulator.evaluator.kind = shape.leaf
        if shape.rave:
            simulator.rave.first_plays = small_array(FirstPlay, count=hooks.MOVE_INDEXES + 1)
        if tree.is_shared:
            simulator.backup.slots = small_array(backup.Pending, count=backup.SLOTS)
        return simulator

    def grow(self, simulations: int | None, on_progress: Progress | None = None) -> Result:
        """Search until there are this many simulations in all, the time is up, or all is proven."""
        task, search = self._task, self.search
        search.simulation_limit = UNLIMITED if simulations is None else simulations
        search.is_watched = on_progress is not None
        for binding, _ in self.jobs:
            binding.rules.stop = 0
        while True:
            task.deadline.is_up()  # passes on a stop that was asked for before now
            task.run(self.jobs if search.state == RUNNING else self.jobs[:1])
            self._check_payoffs()
            if search.state != RUNNING:
                break
            if on_progress and search.root.simulations:
                on_progress(self._result())
        result = self._result()
        if on_progress and result.simulations:
            on_progress(result)
        return result

    def _check_payoffs(self) -> None:
        spans = [each.seen.spans[each.seen.players] for each in self.simulators]
        if (size := max(max(span.highest, -span.lowest) for span in spans)) > LARGEST_PAYOFF:
            raise LimitError(
                f"payoff() gave a number as large as {size:.3g}, and UCT can average none past "
                f"{LARGEST_PAYOFF:g}. Any smaller scale will play the same."
            )

    def _result(self) -> Result:
        task, search = self._task, self.search
        line = self._moves_of(search.line[: search.line_length])
        return result_of(task, self._moves, search.root, line, search.is_proven, task.is_compiled)

    def _moves_of(self, codes: list[int]) -> list[Any]:
        """The last line is kept, since Python is slow to play it again."""
        followed, position = self._followed, self._task.game
        for ply, code in enumerate(codes):
            if ply == len(followed) or followed[ply][0] != code:
                moves, after = self.jobs[0][0].follow(position, [code])
                followed[ply:] = [(code, move, after) for move in moves]
                if not moves:
                    break
            position = followed[ply][2]
        return [move for _, move, _ in followed[: len(codes)]]
