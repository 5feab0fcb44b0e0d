"""Sets up a depth-first search and reads its result, as `bots/searchers/` does in Python."""

import ctypes

from outplay.contract.hooks import MAX_PLAYERS
from outplay.engine.alphabeta.node import WindowNode
from outplay.engine.alphabeta.selective import SelectiveAlphaBeta
from outplay.engine.core import evaluator, ordering, table
from outplay.engine.core.root import RootMove
from outplay.engine.core.scores import Score
from outplay.engine.core.search import DONE, UNLIMITED, Search
from outplay.engine.expectimax.chance import Outcome
from outplay.engine.expectimax.expectimax import Expectimax
from outplay.engine.expectimax.maxn import MaxN
from outplay.engine.expectimax.node import ValueNode
from outplay.engine.expectimax.search import ValueSearch
from outplay.engine.solver.mtd import Bounds, Solver
from outplay.engine.standalone import manifest
from outplay.engine.standalone.manifest import MAX_PLY, Plan
from outplay.engine.standalone.memory import WORD
from outplay.engine.standalone.task import Task
from outplay.native.structs import (
    Struct,
    address_of,
    c_type,
    copy_struct,
    pointer_to,
    struct,
)

PLIES = MAX_PLY + 2
SEARCH_BYTES = max(map(ctypes.sizeof, (SelectiveAlphaBeta, Solver, Expectimax, MaxN)))
WINDOW_NODE_BYTES, VALUE_NODE_BYTES = ctypes.sizeof(WindowNode), ctypes.sizeof(ValueNode)
ROOT_MOVE_BYTES, BOUNDS_BYTES = ctypes.sizeof(RootMove), ctypes.sizeof(Bounds)
SCORE_BYTES, OUTCOME_BYTES = ctypes.sizeof(c_type(Score)), ctypes.sizeof(Outcome)
KILLERS_BYTES, CACHED_BYTES = ctypes.sizeof(ordering.Killers), ctypes.sizeof(evaluator.CachedValue)
STORE_BYTES, SLOT_BYTES = ctypes.sizeof(table.Store), ctypes.sizeof(table.Slot)


def bytes_needed(most_moves: int, move_room: int) -> int:
    """At least what any of these searches takes, apart from its table."""
    for_each_ply = PLIES * WORD + WINDOW_NODE_BYTES + VALUE_NODE_BYTES + 32 * WORD
    tables = 2 * ordering.HISTORY_SIZE + evaluator.CACHE_SLOTS * CACHED_BYTES
    for_each_move = ROOT_MOVE_BYTES + BOUNDS_BYTES + 16 * WORD
    moves = most_moves * for_each_move + move_room * (OUTCOME_BYTES + WORD)
    return SEARCH_BYTES + PLIES * for_each_ply + tables + moves


@struct
class DepthFirst(Struct):
    kind: int
    address: int

    def search(self) -> Search:
        return pointer_to(self.address)

    def as_alphabeta(self) -> SelectiveAlphaBeta:
        """Minimax and plain alpha-beta have only the first of its fields."""
        return pointer_to(self.address)

    def as_solver(self) -> Solver:
        return pointer_to(self.address)

    def as_value_search(self) -> ValueSearch:
        return pointer_to(self.address)

    def as_expectimax(self) -> Expectimax:
        return pointer_to(self.address)

    def as_max_n(self) -> MaxN:
        return pointer_to(self.address)

    def start(self, task: Task, kind: int, plan: Plan) -> None:
        is_of_values = kind >= manifest.EXPECTIMAX
        seed = task.state_for_position() if is_of_values and plan.samples else 0
        self.kind, self.address = kind, task.begin_phase(SEARCH_BYTES)
        self.start_root(task, plan)
        if is_of_values:
            self.start_values(task, plan, seed)
        elif kind == manifest.SOLVER:
            self.start_solver(task)
        else:
            self.start_alphabeta(task, plan)

    def start_root(self, task: Task, plan: Plan) -> None:
        search, game, count = self.search(), task.game[0], task.findings.chosen_count
        root, payoffs = search.root, search.payoffs
        copy_struct(search.rules, game.rules)
        copy_struct(search.config, plan.config)
        copy_struct(search.skill, plan.skill)
        copy_struct(payoffs.seen, task.endings)
        payoffs.lowest, payoffs.highest = game.program.lowest, game.program.highest
        root.line.moves = pointer_to(task.zeros(PLIES, WORD))
        search.repetition_keys = pointer_to(task.zeros(PLIES, WORD))
        root.moves = pointer_to(task.zeros(count, ROOT_MOVE_BYTES))
        root.codes = pointer_to(task.zeros(count, WORD))
        root.order = pointer_to(task.zeros(count, WORD))
        root.keys = pointer_to(task.zeros(count, WORD))
        root.count, root.prunes = count, plan.prunes_root
        for index in range(count):
            root.codes[index] = task.findings.candidate(index).move
        search.evaluator.is_present = plan.evaluates and game.rules.has_evaluate
        search.evaluator.function = game.rules.evaluate_hook
        search.evaluator.context = address_of(search.rules)
        if plan.evaluates and plan.uses_network:
            task.lend_network(search.evaluator, search.rules, self.kind < manifest.EXPECTIMAX)
        search.limits, search.player = task.limits, max(task.turn, 0)
        search.max_depth = min(plan.depth, MAX_PLY) if plan.depth else MAX_PLY
        search.max_nodes = plan.nodes if plan.nodes else UNLIMITED
        search.stride, search.pauses = search.max_depth if plan.leaps else 1, task.is_watched
        task.findings.has_bounds = plan.has_bounds

    def add_ordering(self, task: Task, own: ordering.Ordering) -> None:
        own.picker.ranks = pointer_to(task.array(task.game[0].program.move_room, WORD))
        own.history = pointer_to(task.array(ordering.HISTORY_SIZE, 2))
        own.killers = pointer_to(task.array(PLIES, KILLERS_BYTES))

    def add_table(self, task: Task, own: table.Table, values: int) -> None:
        """It takes all the memory that is left."""
        own.store, own.growth = pointer_to(task.zeros(1, STORE_BYTES)), 1
        store, memory = own.store[0], task.memory[0]
        memory.align()
        store.slots, store.width = pointer_to(memory.top), table.slots_for(values)
        store.capacity = (memory.end - memory.top) // (2 * store.width * SLOT_BYTES)
        store.clear()

    def start_alphabeta(self, task: Task, plan: Plan) -> None:
        search, rules, program = self.as_alphabeta(), task.game[0].rules, task.game[0].program
        search.pv.moves = pointer_to(task.array(PLIES * MAX_PLY, WORD))
        search.pv.width, search.pv.ends = MAX_PLY, pointer_to(task.zeros(PLIES, WORD))
        if self.kind == manifest.MINIMAX:
            return
        search.path = pointer_to(task.array(PLIES, WINDOW_NODE_BYTES))
        search.multi_pv.top_scores = pointer_to(task.zeros(search.root.count, SCORE_BYTES))
        search.multi_pv.count = search.smp.threads = 1
        search.wants_table, search.strict_depth = plan.table, plan.strict_depth
        search.wants_quiescence = plan.quiescence and (
            rules.has_noisy_moves or rules.has_must_respond
        )
        search.aspiration.is_used = plan.aspiration
        search.margin = program.learned_margin if search.evaluator.is_learned else program.margin
        search.has_history = program.has_history
        if self.kind == manifest.SELECTIVE:
            search.eval_cache.slots = pointer_to(task.zeros(evaluator.CACHE_SLOTS, CACHED_BYTES))
            search.eval_cache.salt = task.manifest.probe_state
            search.logarithms = pointer_to(task.game[0].data + task.manifest.logarithms)
            if plan.prunes_root and not plan.strict_depth:
                copy_struct(search.wants, plan.techniques)
        self.add_ordering(task, search.ordering)
        self.add_table(task, search.table, 0)

    def start_solver(self, task: Task) -> None:
        search, program = self.as_solver(), task.game[0].program
        search.sizes = pointer_to(task.zeros(PLIES, WORD))
        search.picker.ranks = pointer_to(task.array(program.move_room, WORD))
        search.move_bounds = pointer_to(task.zeros(search.root.count, BOUNDS_BYTES))
        search.skips_unsafe = search.rules.has_safe_moves and program.has_plain_payoffs
        self.add_table(task, search.table, 0)

    def start_values(self, task: Task, plan: Plan, seed: int) -> None:
        search, players = self.as_value_search(), task.game[0].rules.num_players
        search.path = pointer_to(task.array(PLIES, VALUE_NODE_BYTES))
        search.chance.outcomes = pointer_to(
            task.array(task.game[0].program.move_room, OUTCOME_BYTES)
        )
        search.terminal_payoffs = pointer_to(task.zeros(MAX_PLAYERS, WORD))
        search.met_chance, search.is_rivalry = task.has_chance, task.is_rivalry()
        search.strict_depth, search.chance.samples = plan.strict_depth, plan.samples
        search.chance.seed, widest = seed, 0
        if self.kind == manifest.EXPECTIMAX:
            own = self.as_expectimax()
            everyone = (1 << players) - 1 if plan.best_reply else 0
            own.opponents, own.star = everyone & ~(1 << search.player), plan.star
            has_noise = search.rules.has_noisy_moves and search.evaluator.is_present
            own.uses_quiescence, own.settings = plan.quiescence and has_noise, seed + search.player
            self.add_ordering(task, own.ordering)
        else:
            max_n, widest = self.as_max_n(), max(players, 3)
            max_n.values = pointer_to(task.array(widest * PLIES, WORD))
            max_n.ranks_wins = task.is_duel() and search.evaluator.is_present
            max_n.width = max_n.table.values = players + max_n.ranks_wins
            max_n.wants_first_of_ties, max_n.settings = plan.first_of_ties, seed + max_n.ranks_wins
        self.add_table(task, search.table, widest)

    def go_on(self, task: Task) -> None:
        """Until a limit or a proof."""
        search = self.search()
        while True:
            task.call(self.kind, self.address, search.rules)
            if task.fault:
                return
            self.read(task)
            if search.state == DONE:
                return
            task.report()

    def read(self, task: Task) -> None:
        root, found = self.search().root, task.findings
        line = root.line
        for index in range(root.count):
            move = root.moves[index]
            found.candidate(index).set(move.value, move.bound, move.nodes)
        for ply in range(line.length):
            found.line[ply] = line.moves[ply]
        found.best, found.value, found.line_length = (
            found.chosen[line.index],
            line.value,
            line.length,
        )
        found.is_proven, found.plies_to_end = line.is_proven, line.plies_to_end
        found.lowest, found.highest = root.lowest, root.highest
        found.depth, found.nodes = root.completed_depth, self.search().nodes

    def keep_safe_moves(self, task: Task) -> int:
        """Leave in the choice only those that are not known to lose, and count them."""
        root, found = self.search().root, task.findings
        found.chosen_count = 0
        for index in range(root.count):
            if root.moves[index].is_safe:
                found.chosen[found.chosen_count] = found.chosen[index]
                found.chosen_count += 1
        return found.chosen_count
