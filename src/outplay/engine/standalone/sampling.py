"""Sets up UCT and reads its result, as `bots/mcts/` does in Python."""

import ctypes
import math

from outplay.contract.hooks import MOVE_INDEXES
from outplay.engine.core.table import EXACT, UPPER_BOUND
from outplay.engine.mcts import pruning
from outplay.engine.mcts.final_move import MoveStats
from outplay.engine.mcts.payoffs import LARGEST_PAYOFF, Span
from outplay.engine.mcts.rave import FirstPlay, RaveStats
from outplay.engine.mcts.reuse import UNRELATED
from outplay.engine.mcts.search import MAX_LINE, RUNNING, UNLIMITED, Search, Thread
from outplay.engine.mcts.selection import ROOT_LOGS, UCB1_TUNED
from outplay.engine.mcts.simulation import Simulator, Step
from outplay.engine.mcts.tree import MAX_NODES, Node, Tree
from outplay.engine.standalone import phrases
from outplay.engine.standalone.json.text import LIMIT
from outplay.engine.standalone.manifest import MAX_PLY, UCT, Sampling
from outplay.engine.standalone.memory import WORD, words_at
from outplay.engine.standalone.task import Task
from outplay.native.structs import Struct, copy_struct, native, pointer_to, struct

FEW = 32
"""Room for one item for each player, and to spare."""
THREAD_BYTES, SEARCH_BYTES = ctypes.sizeof(Thread), ctypes.sizeof(Search)
SIMULATOR_BYTES, STEP_BYTES = ctypes.sizeof(Simulator), ctypes.sizeof(Step)
STATS_BYTES, BRANCH_BYTES = ctypes.sizeof(MoveStats), ctypes.sizeof(pruning.Branch)
SPAN_BYTES, FIRST_PLAY_BYTES = ctypes.sizeof(Span), ctypes.sizeof(FirstPlay)
NODE_BYTES, RAVE_BYTES = ctypes.sizeof(Node), ctypes.sizeof(RaveStats)


@native
def thread_at(address: int) -> Thread:
    return pointer_to(address)


@struct
class Sampler(Struct):
    address: int

    def search(self) -> Search:
        return thread_at(self.address).search[0]

    def start(self, task: Task, options: Sampling, seed: int) -> None:
        self.address = task.begin_phase(THREAD_BYTES)
        thread_at(self.address).search = pointer_to(task.zeros(1, SEARCH_BYTES))
        search, program, found = self.search(), task.game[0].program, task.findings
        simulators = task.zeros(1, WORD)
        words_at(simulators)[0] = task.zeros(1, SIMULATOR_BYTES)
        search.simulators, search.threads, search.trees = pointer_to(simulators), 1, 1
        search.line = pointer_to(task.zeros(MAX_LINE, WORD))
        search.scratch.moves = pointer_to(task.array(program.most_moves, STATS_BYTES))
        search.pruner.branches = pointer_to(task.zeros(MAX_PLY + 2, BRANCH_BYTES))
        search.pruner.children_by_grade = pointer_to(task.zeros(pruning.GRADES, WORD))
        copy_struct(search.config, options.config)
        search.limits, search.final_move = task.limits, options.final_move
        search.is_watched, search.reuse.plies = task.is_watched, UNRELATED
        search.reuse.lowest, search.reuse.highest = program.lowest, program.highest

        root, simulator = search.root, search.simulator(0)
        root.count = simulator.root_move_count = found.chosen_count
        root.moves, root.turn = pointer_to(task.zeros(root.count, STATS_BYTES)), task.turn
        simulator.root_moves = pointer_to(task.zeros(root.count, WORD))
        for index in range(root.count):
            root.moves[index].move = simulator.root_moves[index] = found.candidate(index).move
        root.clear()
        self.start_simulator(task, simulator, options, seed)

    def start_simulator(self, task: Task, own: Simulator, options: Sampling, seed: int) -> None:
        copy_struct(own.rules, task.game[0].rules)
        own.rules.random_state = task.first_state(seed, 0)
        own.seen.spans, own.seen.players = (
            pointer_to(task.zeros(FEW, SPAN_BYTES)),
            own.rules.num_players,
        )
        own.path = pointer_to(task.zeros(MAX_PLY + 2, STEP_BYTES))
        own.values = pointer_to(task.zeros(FEW, WORD))
        own.selection.root_logs = pointer_to(task.zeros(ROOT_LOGS, WORD))
        own.selection.rule, own.evaluator.kind = options.selection, options.leaf
        own.expansion.uses_rave, own.expansion.uses_priors = options.rave, options.priors
        if options.rave:
            own.rave.first_plays = pointer_to(task.zeros(MOVE_INDEXES + 1, FIRST_PLAY_BYTES))
        copy_struct(own.config, options.config)
        copy_struct(own.selection.config, options.config)
        copy_struct(own.expansion.config, options.config)
        copy_struct(own.evaluator.config, options.config)
        task.lend_network(own.evaluator.network, own.rules, False)
        has_priors = options.priors or task.has_network
        own.tree.has_rave_stats = options.rave or has_priors or options.selection == UCB1_TUNED
        self.add_tree(task, own.tree)

    def add_tree(self, task: Task, tree: Tree) -> None:
        """It takes all the memory that is left."""
        memory, players = task.memory[0], task.game[0].rules.num_players
        tree.size, tree.budget = (
            pointer_to(task.zeros(FEW, WORD)),
            pointer_to(task.zeros(FEW, WORD)),
        )
        rave_bytes, tree.players = RAVE_BYTES if tree.has_rave_stats else 0, players
        memory.align()
        each = NODE_BYTES + (1 + players) * WORD + rave_bytes
        tree.capacity = min((memory.end - memory.top - FEW * WORD) // each, MAX_NODES)
        tree.nodes = pointer_to(task.array(tree.capacity, NODE_BYTES))
        tree.cumulative_weights = pointer_to(task.array(tree.capacity, WORD))
        tree.exact = pointer_to(task.array(tree.capacity, players * WORD))
        tree.rave_stats = pointer_to(task.array(tree.capacity, rave_bytes))

    def grow(self, task: Task, simulations: int, slack: float) -> None:
        search = self.search()
        simulator = search.simulator(0)
        search.simulation_limit, search.slack = simulations if simulations else UNLIMITED, slack
        task.findings.earlier_nodes = task.findings.nodes
        while True:
            task.call(UCT, self.address, simulator.rules)
            span = simulator.seen.spans[simulator.seen.players]
            if max(span.highest, -span.lowest) > LARGEST_PAYOFF:
                task.writer[0].text[0].fail(LIMIT, phrases.PAYOFF_TOO_LARGE)
                return
            if task.fault:
                return
            if search.root.simulations or not task.findings.nodes:
                self.read(task)
            if search.state != RUNNING:
                return
            task.report()

    def read(self, task: Task) -> None:
        search, found = self.search(), task.findings
        root = search.root
        for index in range(root.count):
            stats, candidate = root.moves[index], found.candidate(index)
            if root.is_solved and not stats.is_proven:
                candidate.set(root.exact_value, UPPER_BOUND, stats.visits)
            elif stats.is_guess:
                candidate.set(root.ceiling, UPPER_BOUND, stats.visits)
            elif stats.visits or stats.is_proven:
                candidate.set(stats.mean, EXACT, stats.visits)
            else:
                candidate.set(math.inf, UPPER_BOUND, 0)
        for ply in range(search.line_length):
            found.line[ply] = search.line[ply]
        found.best, found.value = found.chosen[root.best], root.value
        found.is_proven, found.line_length = search.is_proven, search.line_length
        found.plies_to_end = search.is_proven and root.moves[root.best].wins_at_once
        found.depth, found.nodes = root.depth, found.earlier_nodes + root.nodes
        found.simulations = root.simulations
