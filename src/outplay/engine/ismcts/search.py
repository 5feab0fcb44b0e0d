"""A whole ISMCTS search. Each thread grows a tree of its own, and the last one adds them up."""

from outplay.contract.hooks import CHANCE, EVERYONE
from outplay.engine.core.hashing import mixed
from outplay.engine.core.limits import Limits
from outplay.engine.core.skill import Skill
from outplay.engine.ismcts.root import Root
from outplay.engine.ismcts.simulation import Simulator
from outplay.native.structs import Array, Struct, atomic_add, struct, words_of

POLL_SECONDS = 2e-4
"""About how long a thread simulates before it looks at the clock."""
NOISE_STREAM = -1
"""Of the seed, for `skill`. The threads' streams count from zero."""
_FINISHED = 0


@struct
class Search(Struct):
    finished: int
    limits: Array[Limits]
    simulators: Array[Array[Simulator]]
    threads: int
    simulation_limit: int
    pause: float
    """When to return with the result so far. Another call goes on from there."""
    skill: Skill
    root: Root
    depth: int
    nodes: int

    def simulate(self, simulator: Simulator, goal: int) -> None:
        limits, batch, done = self.limits[0], 1, simulator.root.payoffs
        now = limits.elapsed()
        while done.count < goal and now < self.pause and not limits.is_up():
            for _ in range(batch):
                if done.count == goal or simulator.rules.halted():
                    return
                simulator.simulate()
            before, now = now, limits.elapsed()
            batch = batch * 2 if now - before < POLL_SECONDS / 2 else max(batch * 3 // 4, 1)

    def conclude(self) -> None:
        root, lead = self.root, self.simulators[0][0]
        root.clear()
        self.depth = self.nodes = self.finished = 0
        for rank in range(self.threads):
            simulator = self.simulators[rank][0]
            root.add(simulator.root.moves, simulator.root.payoffs)
            self.depth = max(self.depth, simulator.depth)
            self.nodes += simulator.tree.size
        state = self.skill.random_state  # a report must not change the final draw
        # How the search went is part of it, or one seed would draw alike on every move.
        self.skill.random_state = mixed(state, lead.rules.random_state)
        if lead.root_turn == CHANCE:
            root.value = root.payoffs.mean()
        elif lead.root_turn == EVERYONE or lead.is_mixed:
            root.draw_mixed(self.skill, lead.root_turn != EVERYONE)
        else:
            root.choose_best(self.skill, lead.rules.priorities, lead.rules.move_stack)
        self.skill.random_state = state


@struct
class Thread(Struct):
    search: Array[Search]
    rank: int
    is_prepared: bool

    def run(self) -> None:
        """Call it on all threads at once."""
        search = self.search[0]
        simulator = search.simulators[self.rank][0]
        if not self.is_prepared:
            simulator.prepare()
            self.is_prepared = True
        search.simulate(simulator, (search.simulation_limit + self.rank) // search.threads)
        if atomic_add(words_of(search), _FINISHED, 1) == search.threads - 1:
            search.conclude()
