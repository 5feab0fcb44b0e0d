"""ISMCTS on this machine: the memory of its trees and threads, and the call of the engine."""

import ctypes
import math
import random
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from outplay.bots.bot import Progress
from outplay.bots.mcts.forest import LEAVES, PADDED, config_of
from outplay.bots.task import Task
from outplay.compiler.reading.key_hash import key_hash, keys_of
from outplay.contract import chance, hooks
from outplay.contract.hidden.worlds import slots_of
from outplay.engine.core.skill import Skill
from outplay.engine.ismcts import dealer, simulation
from outplay.engine.ismcts.config import Config, Tunables
from outplay.engine.ismcts.root import LARGEST_PAYOFF, Root, RootMove, Tally
from outplay.engine.ismcts.search import NOISE_STREAM, Search, Thread
from outplay.engine.ismcts.selection import Decision
from outplay.engine.ismcts.simulation import Simulator
from outplay.engine.ismcts.tree import LEAST_BITS, Edge, Node, Tree
from outplay.engine.ismcts.worlds import Worlds
from outplay.engine.mcts.payoffs import SeenPayoffs, Span
from outplay.engine.mcts.search import UNLIMITED
from outplay.errors import LimitError, UnsupportedGameError
from outplay.native.binding import Binding
from outplay.native.memory import DENSE_BYTES, Memory, small_array
from outplay.native.random import first_state
from outplay.native.rules import MAX_PLY, MAX_REDEALS, MOVE_STACK
from outplay.native.structs import Array, Int32
from outplay.result import Candidate, Result

FIRST_REPORT, REPORT_SECONDS = 0.01, 0.1
NODE_SHARE = 0.2
"""Of a tree's memory. The rest is for edges."""
MAX_INDEX = 2**30


class InformationSets:
    """One search. The options are those of the bot `ISMCTS`, and a level's `slack`."""

    def __init__(
        self,
        task: Task,
        budget: float,
        seed: int | None,
        threads: int = 1,
        leaf: str = "auto",
        slack: float = 0.0,
        **numbers: float,
    ) -> None:
        if leaf == "evaluate" and not hooks.defines(task.game, "evaluate"):
            name = type(task.game).__name__
            raise UnsupportedGameError(f"leaf=evaluate needs evaluate(), which {name} lacks.")
        self._task, self._budget, self._threads = task, budget, threads
        self._seed = first_state(None) if seed is None else seed
        self._leaf, self._slack = LEAVES.index(leaf), slack
        self._config = Config(**{x.name: numbers.get(x.name, x.default) for x in fields(Tunables)})

    def run(self, simulations: Callable[[], int | None], on_progress: Progress | None) -> Result:
        """The limit is asked for once it is known whether the rules are compiled."""
        return self._task.carry_out(lambda: self._run(simulations(), on_progress))

    def _run(self, simulations: int | None, on_progress: Progress | None) -> Result:
        task, memory = self._task, Memory()
        threads = self._threads if task.is_compiled else 1  # Python runs one at a time
        bindings = [task.bind(Thread) for _ in range(threads)]
        simulators = [self._simulator(*each, memory, threads) for each in enumerate(bindings)]
        search: Any = Search(
            limits=task.deadline.pointer,
            simulators=small_array(Array[Simulator], [*map(ctypes.pointer, simulators)]),
            threads=threads,
            simulation_limit=UNLIMITED if simulations is None else simulations,
            pause=FIRST_REPORT if on_progress else math.inf,
            skill=Skill(True, 0, self._slack, first_state(self._seed, NOISE_STREAM)),
            root=self._root(),
        )
        search.memory = memory  # an interrupted thread may outlive this call
        jobs = [(each, Thread(ctypes.pointer(search), rank)) for rank, each in enumerate(bindings)]
        while True:
            task.run(jobs)
            self._check_payoffs(simulators)
            result = self._result(search)
            if on_progress and result.simulations:
                on_progress(result)
            if result.simulations >= search.simulation_limit or task.deadline.is_up():
                break
            search.pause = task.deadline.elapsed + REPORT_SECONDS
        memory.used = sum(each.tree.edges_used for each in simulators) * ctypes.sizeof(Edge)
        memory.release()
        for binding in bindings:
            binding.close()
        return result

    def _root(self) -> Root:
        count = len(self._task.moves)
        return Root(moves=small_array(RootMove, count=count), count=count)

    def _simulator(self, rank: int, binding: Binding, memory: Memory, threads: int) -> Any:
        task, players = self._task, self._task.game.num_players
        simulator: Any = Simulator(
            config=self._config,
            tree=self._tree(memory, self._budget / threads),
            seen=SeenPayoffs(small_array(Span, [(math.inf, -math.inf)] * PADDED), players),
            tallies=small_array(Tally, count=PADDED),
            values=small_array(float, count=PADDED),
            luck=small_array(float, count=PADDED),
            memories=small_array(int, count=PADDED),
            keys=small_array(int, count=2 * simulation.SURVEY_DEALS + simulation.SURVEY_MOVES),
            decisions=memory.array(Decision, (MAX_PLY + 1) * players),
            root=self._root(),
            root_moves=small_array(int, task.codes(binding, task.moves)),
            root_turn=task.turn,
            viewer=task.player,
        )
        simulator.selection.config = self._config
        simulator.selection.shares = memory.array(float, hooks.MAX_MOVES)
        simulator.selection.values = memory.array(float, hooks.MAX_MOVES)
        simulator.evaluator.config, simulator.evaluator.kind = config_of({}), self._leaf
        binding.embed_in(simulator)
        simulator.evaluator.network = task.network_evaluator(binding)
        if task.secrets:
            binding.hide(task.game, task.secrets)
            simulator.worlds = self._worlds(memory, binding)
        binding.set_root(task.game)
        simulator.rules.random_state = first_state(self._seed, rank)
        return simulator

    def _tree(self, memory: Memory, budget: float) -> Tree:
        """It always has room for the root."""
        is_dense, node_bytes = budget > DENSE_BYTES, ctypes.sizeof(Node) + 2 * 4
        nodes = min(int(budget * NODE_SHARE) // node_bytes + 1, MAX_INDEX)
        edges = min(int(budget * (1 - NODE_SHARE)) // ctypes.sizeof(Edge), MAX_INDEX)
        edges = max(edges, 4 * len(self._task.moves))
        return Tree(
            nodes=memory.array(Node, nodes, dense=is_dense),
            capacity=nodes,
            buckets=memory.array(Int32, max(2 * nodes, 1 << LEAST_BITS)),
            edges=memory.array(Edge, edges, dense=is_dense),
            edge_capacity=edges,
            legal=memory.array(Int32, MOVE_STACK),
        )

    def _worlds(self, memory: Memory, binding: Binding) -> Worlds:
        pools, slots = len(self._task.secrets.pools), binding.hidden_slots + 1
        dealers = small_array(dealer.Dealer, count=pools + 1)
        for each in dealers:
            each.most_states = dealer.MAX_STATES
            each.groups = small_array(dealer.Group, count=dealer.HOLDERS)
            each.group_of = small_array(int, count=dealer.HOLDERS)
            each.items = small_array(dealer.Item, count=slots)
            each.slots, each.free = (small_array(int, count=slots) for _ in range(2))
            if binding.rules.has_could_hold:
                each.chances = memory.array(float, dealer.MAX_STATES)
        hidden = (slots_of(self._task.game, pool, keys_of) for pool in self._task.secrets.pools)
        ranks = [key_hash(slot.item) for pool in hidden for slot in pool]
        return Worlds(
            ranks=small_array(int, ranks, count=slots),
            order=small_array(int, count=slots),
            viewer=self._task.player,
            pools=pools,
            starts=small_array(int, count=pools + 1),
            dealers=dealers,
            viewers=small_array(int, count=MAX_REDEALS),
        )

    def _check_payoffs(self, simulators: list[Any]) -> None:
        spans = [each.seen.spans[each.seen.players] for each in simulators]
        if (size := max(max(span.highest, -span.lowest) for span in spans)) > LARGEST_PAYOFF:
            raise LimitError(
                f"payoff() gave a number as large as {size:.3g}, and ISMCTS can average none past "
                f"{LARGEST_PAYOFF:g}. Any smaller scale will play the same."
            )

    def _result(self, search: Any) -> Result:
        task, root = self._task, search.root
        moves, stats = task.moves, root.moves[: root.count]
        if task.turn == hooks.CHANCE:
            # Which outcomes there are may depend on the secrets.
            moves = hooks.legal_moves(task.truth)
            move = chance.outcome_at(task.truth, moves, random.Random(self._seed).random())
            stats = [RootMove()] * len(moves)
        else:
            move = moves[root.best]
        return Result(
            move=move,
            value=root.value,
            line=(move,),
            candidates=tuple(map(_candidate, moves, stats)),
            depth=search.depth,
            nodes=search.nodes,
            simulations=root.payoffs.count,
            seconds=task.deadline.elapsed,
            compiled=task.is_compiled,
        )


def _candidate(move: Any, stats: RootMove) -> Candidate:
    if not (visits := stats.payoffs.count):
        return Candidate(move, math.inf, "at_most", 0, stats.probability)
    return Candidate(move, stats.payoffs.total / visits, "exact", visits, stats.probability)
