"""A whole MCTS search, from the last search's tree to the chosen move.

It goes in rounds of simulations. Between two rounds one thread alone does what needs the trees to
stand still: it collects garbage, sums up, and decides whether to go on. No thread ever waits for
another. So one thread that nobody watches needs one call, and otherwise each round takes one.
"""

from outplay.contract.hooks import CHANCE
from outplay.engine.core.limits import Limits
from outplay.engine.mcts.config import Config
from outplay.engine.mcts.final_move import BOTH, MOST_VISITS, Summary
from outplay.engine.mcts.pruning import Pruner
from outplay.engine.mcts.reuse import Reuse
from outplay.engine.mcts.simulation import Simulator
from outplay.native.rules import Rules
from outplay.native.structs import Array, Flag, Struct, atomic_add, struct, words_of

NEW, PAUSED, RUNNING = range(3)
"""A search that has ended is PAUSED: with higher limits, it would go on."""
UNLIMITED = 2**62
MAX_LINE = 32
PATIENCE_STEPS = 10
POLL_SECONDS = 2e-4
"""About how long a thread simulates before it looks at the clock."""
REPORT_SECONDS = 0.0625
"""Each round is four times as long as the last, until one takes this long."""
LEAST_TO_PRUNE = 1000
"""A tree with less room than this just stops growing."""
PRUNING_SECONDS = 30e-9
"""About what pruning takes for each node."""

_RUNNING_THREADS = 0


@struct
class Search(Struct):
    """What the threads share. They grow one tree together, or one each."""

    running_threads: int
    is_interrupted: Flag

    limits: Array[Limits]
    config: Config
    simulators: Array[Array[Simulator]]
    threads: int
    trees: int
    simulation_limit: int
    final_move: int
    slack: float
    """A level's noise."""
    is_watched: bool
    """Whether to return to the caller now and then, with `root` and `line` up to date."""
    reuse: Reuse
    pruner: Pruner

    state: int
    root: Summary
    line: Array[int]
    line_length: int
    is_proven: bool
    most_nodes: int

    scratch: Summary
    patience_step: int
    share: float
    """Of the limits: how far the search may go before it asks again whether to stop."""
    report_at: int
    report_every: int
    reported: float
    started: float

    def simulator(self, rank: int) -> Simulator:
        """The first `trees` of them each have a tree of their own."""
        return self.simulators[rank][0]

    def begin(self) -> None:
        lead = self.simulator(0)
        if self.state == NEW:
            self.weigh_root(lead.rules)
            lead.evaluator.suit(lead.rules, lead.root_moves, lead.root_move_count, 0)
            for rank in range(self.threads):
                simulator = self.simulator(rank)
                simulator.simulations = simulator.depth = 0
                simulator.evaluator.uses_evaluate = lead.evaluator.uses_evaluate
                if rank < self.trees:
                    self.reuse.move_root(simulator, self.root)
                else:
                    simulator.join(lead, not self.reuse.has_kept)
        self.state, self.patience_step = RUNNING, 0
        self.report_at, self.report_every = self.root.simulations, self.threads
        self.started = self.reported = self.limits[0].elapsed()

    def weigh_root(self, rules: Rules) -> None:
        root = self.root
        if root.turn == CHANCE:
            for place in range(root.count):
                rules.move_stack[place] = root.moves[place].move
            rules.weigh_chance(0, 0, root.count)
            for place in range(root.count):
                root.moves[place].weight = rules.priorities[place]

    # A round

    def simulate(self, simulator: Simulator) -> None:
        """One thread's part. It claims simulations from its tree's budget, a few at a time."""
        limits, budget, claim = self.limits[0], simulator.tree.budget, 1
        simulator.begin_round()
        now = limits.elapsed()
        while simulator.can_go_on() and not self.is_interrupted and not self.is_up(now):
            left = atomic_add(budget, 0, -claim)
            if left <= 0:
                break
            simulator.simulate_some(min(claim, left))
            before, now = now, limits.elapsed()
            claim = claim * 2 if now - before < POLL_SECONDS / 2 else max(claim * 3 // 4, 1)
        simulator.end_round()
        # With a limit on simulations each tree gets its share, so that the result is repeatable.
        if not simulator.can_go_on() and self.simulation_limit == UNLIMITED:
            self.is_interrupted = 1

    def is_up(self, elapsed: float) -> bool:
        limits = self.limits[0]
        return limits.target.stop != 0 or elapsed >= self.share * limits.deadline()

    # Between rounds

    def advance(self, rules: Rules) -> bool:
        """Prepare the next round, or end the search. Says whether a report is due."""
        self.check_proofs()
        self.sum_up()
        is_due = self.root.simulations >= self.report_at
        if is_due:
            self.keep_time()
        if self.has_ended():
            self.state = PAUSED
            if self.slack and not self.is_halted():
                self.root.add_noise(self.slack, self.simulator(0).rules)
        else:
            self.prepare_round(rules)
        self.read_line()
        return is_due and self.root.simulations > 0

    def check_proofs(self) -> None:
        """Start again if proofs took the payoffs' sum for constant, and it has varied since."""
        has_varied = has_assumed = False
        for rank in range(self.threads):
            has_varied |= self.simulator(rank).seen.sum_varies
            has_assumed |= self.simulator(rank).solver.assumed_constant_sum
        for rank in range(self.threads if has_varied else 0):
            self.simulator(rank).seen.sum_varies = True
            if has_assumed:
                self.simulator(rank).clear_tree(self.root.turn)

    def sum_up(self) -> None:
        root = self.root
        root.clear()
        for rank in range(self.threads):
            simulator = self.simulator(rank)
            if rank < self.trees:
                self.scratch.read(simulator.tree, simulator.root, simulator.seen)
                root.add(self.scratch)
            root.depth = max(root.depth, simulator.depth)
            root.simulations += simulator.simulations
        root.conclude(self.final_move, self.config)
        self.most_nodes = max(self.most_nodes, root.nodes)
        # Where a repetition is a draw, only an outright win or loss is sure to be free of one.
        is_outright = root.value == self.reuse.lowest or root.value == self.reuse.highest
        self.is_proven = root.is_solved and (
            is_outright or not self.simulator(0).rules.has_repetition
        )

    def keep_time(self) -> None:
        """Tell the time manager how the search stands, and plan the next report."""
        limits, root = self.limits[0], self.root
        now = limits.elapsed()
        if root.simulations:
            lead = root.lead() * (now - self.started) / root.simulations
            limits.note_simulations(root.best, root.value, lead)
            self.report_every *= 4 if now - self.reported < REPORT_SECONDS else 1
        is_wanted = self.is_watched or limits.has_clock
        self.report_at = root.simulations + self.report_every if is_wanted else UNLIMITED
        self.reported = now

    def has_ended(self) -> bool:
        """BOTH ends early once the most visited move has the best mean too (Coulom, 2006)."""
        if self.root.is_solved or self.is_halted():
            return True
        patience = self.config.patience if self.final_move == BOTH else 0.0
        while True:
            self.share = max(1 - patience * (1 - self.patience_step / PATIENCE_STEPS), 1e-9)
            if self.root.simulations < self.goal() and not self.is_up(self.limits[0].elapsed()):
                return False
            if self.share == 1 or self.root.leader_has_best_mean(self.config):
                return True
            self.patience_step += 1

    def is_halted(self) -> bool:
        is_halted = False
        for rank in range(self.threads):
            is_halted |= self.simulator(rank).rules.halted()
        return is_halted

    def goal(self) -> int:
        if self.share == 1 or self.simulation_limit == UNLIMITED:
            return self.simulation_limit
        return max(int(self.share * self.simulation_limit + 0.5), 1)

    def prepare_round(self, rules: Rules) -> None:
        goal = min(self.goal(), self.report_at)
        for rank in range(self.trees):
            simulator = self.simulator(rank)
            self.make_room(simulator, rules)
            done = self.root.simulations if self.trees == 1 else simulator.simulations
            simulator.tree.budget[0] = (goal + rank) // self.trees - done
        lead = self.simulator(0)
        for rank in range(self.trees, self.threads):
            self.simulator(rank).join(lead, False)
        if self.trees == 1:
            lead.plant()
        self.running_threads, self.is_interrupted = self.threads, 0

    def make_room(self, simulator: Simulator, rules: Rules) -> None:
        """Prune a full tree to half its size. If that cannot be done in time, it stops growing."""
        tree, limits = simulator.tree, self.limits[0]
        is_full = simulator.is_full or not simulator.can_grow
        for rank in range(self.trees, self.threads):
            is_full |= self.simulator(rank).is_full
        if not is_full:
            return
        has_time = limits.deadline() - limits.elapsed() > 2 * PRUNING_SECONDS * tree.size[0]
        if tree.capacity >= LEAST_TO_PRUNE and has_time:
            keep = tree.capacity // 2 - self.root.count
            simulator.root = self.pruner.prune(tree, simulator.root, keep, rules)
        simulator.is_full = False
        simulator.can_grow = tree.size[0] + tree.most_children() <= tree.capacity

    def read_line(self) -> None:
        """The principal variation: the chosen move, and then the one to play at each node."""
        simulator, here = self.simulator(0), self.scratch
        for rank in range(self.trees - 1, -1, -1):
            if self.simulator(rank).root_node().is_proven:
                simulator = self.simulator(rank)
        self.line[0], self.line_length = self.root.moves[self.root.best].move, 1
        index = simulator.tree.child_by_move(simulator.root, self.line[0])
        while index >= 0 and self.line_length < MAX_LINE:
            here.read(simulator.tree, index, simulator.seen)
            if not here.count:
                return
            for place in range(here.count):
                here.moves[place].weight = here.moves[place].visits
            here.conclude(MOST_VISITS, self.config)
            best = here.moves[here.best]
            if best.visits <= 1 and not best.is_proven:
                return
            self.line[self.line_length], index = best.move, best.node
            self.line_length += 1


@struct
class Thread(Struct):
    search: Array[Search]
    rank: int

    def run(self) -> None:
        """Call it on the first thread alone, and then on all while the state is RUNNING."""
        search = self.search[0]
        simulator = search.simulator(self.rank)
        is_alone = search.threads == 1
        if search.state != RUNNING:
            search.begin()
            search.advance(simulator.rules)
            if not is_alone:
                return
        while search.state == RUNNING:
            search.simulate(simulator)
            if atomic_add(words_of(search), _RUNNING_THREADS, -1) > 1:
                return
            is_due = search.advance(simulator.rules)
            if not is_alone or (is_due and search.is_watched):
                return
