"""Sets up ISMCTS and reads its result, as `bots/mcts/information_sets.py` does in Python."""

import ctypes
import math

from outplay.engine.core.table import EXACT, UPPER_BOUND
from outplay.engine.ismcts import dealer, simulation
from outplay.engine.ismcts.root import LARGEST_PAYOFF, RootMove, Tally
from outplay.engine.ismcts.search import NOISE_STREAM, Search, Thread
from outplay.engine.ismcts.selection import Decision
from outplay.engine.ismcts.simulation import Simulator
from outplay.engine.ismcts.tree import LEAST_BITS, Edge, Node, Tree
from outplay.engine.ismcts.worlds import Worlds
from outplay.engine.mcts.search import UNLIMITED
from outplay.engine.standalone import phrases
from outplay.engine.standalone.json.text import LIMIT
from outplay.engine.standalone.manifest import ISMCTS, MAX_PLY, RANKS, Sampling
from outplay.engine.standalone.memory import WORD, words_at
from outplay.engine.standalone.sampling import FEW, SPAN_BYTES
from outplay.engine.standalone.task import FIRST_REPORT, Task
from outplay.native.rules import MAX_REDEALS
from outplay.native.structs import Struct, copy_struct, native, pointer_to, struct

MOST_STATES = 2**16
NODE_SHARE = 5
"""Nodes get one part in so many of a tree's memory."""
MAX_INDEX = 2**30
REPORT_GROWTH = 1.25
SURVEY_KEYS = 2 * simulation.SURVEY_DEALS + simulation.SURVEY_MOVES
THREAD_BYTES, SEARCH_BYTES = ctypes.sizeof(Thread), ctypes.sizeof(Search)
SIMULATOR_BYTES, DECISION_BYTES = ctypes.sizeof(Simulator), ctypes.sizeof(Decision)
ROOT_MOVE_BYTES, TALLY_BYTES = ctypes.sizeof(RootMove), ctypes.sizeof(Tally)
DEALER_BYTES, GROUP_BYTES = ctypes.sizeof(dealer.Dealer), ctypes.sizeof(dealer.Group)
ITEM_BYTES, NODE_BYTES, EDGE_BYTES = map(ctypes.sizeof, (dealer.Item, Node, Edge))


def bytes_needed(most_moves: int, move_room: int, pools: int, most_slots: int) -> int:
    """At least what it takes, with a tree that has room for the root."""
    dealers = (pools + 1) * (MOST_STATES + 8 * most_slots + 256) * WORD
    moves = most_moves * (2 * ROOT_MOVE_BYTES + 3 * WORD + 8 * EDGE_BYTES) + 4 * move_room
    return dealers + moves + 8 * (MAX_PLY + 1) * DECISION_BYTES + (8 << LEAST_BITS)


@native
def secret_thread_at(address: int) -> Thread:
    return pointer_to(address)


@struct
class InformationSets(Struct):
    address: int

    def search(self) -> Search:
        return secret_thread_at(self.address).search[0]

    def start(self, task: Task, options: Sampling, slack: float) -> None:
        self.address = task.begin_phase(THREAD_BYTES)
        secret_thread_at(self.address).search = pointer_to(task.zeros(1, SEARCH_BYTES))
        search, count, simulators = self.search(), task.findings.chosen_count, task.zeros(1, WORD)
        words_at(simulators)[0] = task.zeros(1, SIMULATOR_BYTES)
        search.simulators, search.threads, search.limits = pointer_to(simulators), 1, task.limits
        search.skill.is_used, search.skill.slack = True, slack
        search.skill.random_state = task.first_state(task.seed, NOISE_STREAM)
        search.root.moves, search.root.count = pointer_to(task.zeros(count, ROOT_MOVE_BYTES)), count
        own = search.simulators[0][0]
        own.root.moves, own.root.count = pointer_to(task.zeros(count, ROOT_MOVE_BYTES)), count
        own.root_moves = pointer_to(task.zeros(count, WORD))
        for index in range(count):
            own.root_moves[index] = task.findings.candidate(index).move
        self.start_simulator(task, own, options)

    def start_simulator(self, task: Task, own: Simulator, options: Sampling) -> None:
        game, players = task.game[0], task.game[0].rules.num_players
        copy_struct(own.rules, game.rules)
        copy_struct(own.config, options.secret_config)
        copy_struct(own.selection.config, options.secret_config)
        copy_struct(own.evaluator.config, options.config)
        own.rules.random_state, own.rules.luck_state = task.first_state(task.seed, 0), 0
        own.root_turn, own.viewer, own.evaluator.kind = task.turn, task.player, options.leaf
        own.seen.spans, own.seen.players = pointer_to(task.zeros(FEW, SPAN_BYTES)), players
        for player in range(FEW):
            own.seen.spans[player].lowest, own.seen.spans[player].highest = math.inf, -math.inf
        own.tallies = pointer_to(task.zeros(FEW, TALLY_BYTES))
        own.luck = pointer_to(task.zeros(FEW, WORD))
        own.values = pointer_to(task.zeros(FEW, WORD))
        own.memories = pointer_to(task.zeros(FEW, WORD))
        own.keys = pointer_to(task.zeros(SURVEY_KEYS, WORD))
        own.decisions = pointer_to(task.array((MAX_PLY + 1) * players, DECISION_BYTES))
        own.selection.shares = pointer_to(task.array(game.program.most_moves, WORD))
        own.selection.values = pointer_to(task.array(game.program.most_moves, WORD))
        task.lend_network(own.evaluator.network, own.rules, False)
        if game.rules.has_secrets:
            self.add_worlds(task, own.worlds)
        self.add_tree(task, own.tree)

    def add_worlds(self, task: Task, worlds: Worlds) -> None:
        game = task.game[0]
        pools, slots = game.program.pools, game.program.most_slots
        worlds.viewer, worlds.pools = task.player, pools
        worlds.starts = pointer_to(task.zeros(pools + 1, WORD))
        worlds.dealers = pointer_to(task.zeros(pools + 1, DEALER_BYTES))
        worlds.viewers = pointer_to(task.zeros(MAX_REDEALS, WORD))
        worlds.ranks = pointer_to(task.array(slots, WORD))
        worlds.order = pointer_to(task.array(slots, WORD))
        for slot in range(game.call(RANKS, 0)):
            worlds.ranks[slot], game.rules.arrangement[slot] = game.rules.move_stack[slot], slot
        for pool in range(pools + 1):
            each = worlds.dealers[pool]
            each.groups = pointer_to(task.zeros(dealer.HOLDERS, GROUP_BYTES))
            each.group_of = pointer_to(task.zeros(dealer.HOLDERS, WORD))
            each.items = pointer_to(task.array(slots, ITEM_BYTES))
            each.slots = pointer_to(task.array(slots, WORD))
            each.free = pointer_to(task.array(slots, WORD))
            each.chances, each.most_states = pointer_to(task.array(MOST_STATES, WORD)), MOST_STATES

    def add_tree(self, task: Task, tree: Tree) -> None:
        """It takes all the memory that is left."""
        memory = task.memory[0]
        tree.legal = pointer_to(task.array(task.game[0].program.move_room, 4))
        tree.capacity = min((memory.end - memory.top) // NODE_SHARE // (NODE_BYTES + 8), MAX_INDEX)
        tree.nodes = pointer_to(task.array(tree.capacity, NODE_BYTES))
        tree.buckets = pointer_to(task.array(max(2 * tree.capacity, 1 << LEAST_BITS), 4))
        tree.edges = pointer_to(memory.top)
        tree.edge_capacity = min((memory.end - memory.top) // EDGE_BYTES, MAX_INDEX)

    def grow(self, task: Task, simulations: int) -> None:
        search, limits = self.search(), task.limits[0]
        own = search.simulators[0][0]
        search.simulation_limit = simulations if simulations else UNLIMITED
        task.fault = task.game[0].rules.fault
        while not task.fault:
            pause = FIRST_REPORT + REPORT_GROWTH * limits.elapsed()
            search.pause = pause if task.is_watched else math.inf
            task.call(ISMCTS, self.address, own.rules)
            span = own.seen.spans[own.seen.players]
            if max(span.highest, -span.lowest) > LARGEST_PAYOFF:
                task.writer[0].text[0].fail(LIMIT, phrases.PAYOFF_TOO_LARGE)
                return
            self.read(task)
            if task.fault or search.root.payoffs.count >= search.simulation_limit or limits.is_up():
                return
            task.report()

    def read(self, task: Task) -> None:
        search, found = self.search(), task.findings
        root = search.root
        for index in range(root.count):
            payoffs, candidate = root.moves[index].payoffs, found.candidate(index)
            if payoffs.count:
                candidate.set(payoffs.mean(), EXACT, payoffs.count)
            else:
                candidate.set(math.inf, UPPER_BOUND, 0)
            candidate.probability = root.moves[index].probability
        found.best, found.value = found.chosen[root.best], root.value
        found.depth, found.nodes, found.simulations = search.depth, search.nodes, root.payoffs.count
