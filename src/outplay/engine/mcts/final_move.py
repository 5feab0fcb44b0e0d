"""Final move selection: what the trees know of a node's moves, and which of them to play.

These methods also run as Python, to add up the trees of a cluster.
"""

import math

from outplay.contract.hooks import CHANCE
from outplay.engine.mcts.config import Config
from outplay.engine.mcts.payoffs import SeenPayoffs
from outplay.engine.mcts.tree import CUT_OFF, Tree
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, struct

MOST_VISITS, BOTH, BEST_MEAN, LOWER_BOUND = range(4)
"""Robust child, robust-max child, max child and secure child (Chaslot and others, 2008)."""
NO_MOVE = -1


@struct
class MoveStats(Struct):
    move: int
    visits: int
    mean: float
    is_proven: bool
    is_guess: bool
    """Whether its mean includes a playout that was cut off."""
    wins_at_once: bool
    urgency: int
    """Among proven moves of one value, the higher the better: a quick win, or a slow loss."""
    node: int
    weight: float
    """Of an outcome of chance."""

    def clear(self) -> None:
        self.visits, self.mean, self.urgency = 0, 0.0, 0
        self.is_proven = self.is_guess = self.wins_at_once = False

    def is_surely_better(self, other: "MoveStats") -> bool:
        return self.mean > other.mean or (self.mean == other.mean and self.urgency > other.urgency)

    def add(self, other: "MoveStats") -> None:
        """Take in what another tree knows of the same move."""
        self.visits += other.visits
        if other.is_proven and (not self.is_proven or other.urgency > self.urgency):
            self.mean, self.urgency = other.mean, other.urgency
            self.is_proven, self.is_guess, self.wins_at_once = True, False, other.wins_at_once
        elif other.visits and not self.is_proven:
            self.mean += (other.mean - self.mean) * (other.visits / self.visits)
            self.is_guess |= other.is_guess


@struct
class Summary(Struct):
    """A node's moves, in one tree or in several together."""

    moves: Array[MoveStats]
    count: int
    turn: int
    lowest: float
    highest: float
    """The range of the mover's payoffs that were seen."""
    ceiling: float
    is_solved: bool
    exact_value: float
    depth: int
    nodes: int
    simulations: int

    best: int
    """The place of the move to play."""
    value: float

    def clear(self) -> None:
        for place in range(self.count):
            self.moves[place].clear()
        self.lowest, self.highest, self.ceiling = math.inf, -math.inf, math.inf
        self.is_solved, self.depth, self.nodes, self.simulations = False, 0, 0, 0

    def read(self, tree: Tree, index: int, seen: SeenPayoffs) -> None:
        """Become the summary of the moves that have been tried at this node."""
        parent = tree.nodes[index]
        mover, is_duel = max(parent.turn, 0), seen.is_duel()
        span = seen.span(mover)
        self.lowest, self.highest = span.lowest, span.highest
        self.ceiling = seen.spans[mover].ceiling
        self.count, self.turn, self.is_solved = 0, parent.turn, parent.is_proven
        self.exact_value = tree.exact_value(index, mover) if parent.is_proven else 0.0
        self.nodes = tree.size[0]
        for child in range(parent.first_child(), parent.first_child() + parent.child_count()):
            node = tree.nodes[child]
            if not node.visits() and not node.is_proven:
                continue
            stats = self.moves[self.count]
            self.count += 1
            stats.clear()
            stats.move, stats.node, stats.visits = node.move, child, node.visits()
            stats.mean, stats.is_proven = node.mean, node.is_proven
            stats.is_guess = node.plies == CUT_OFF and not node.is_proven
            if node.is_proven:
                stats.mean = tree.exact_value(child, mover)
                lead = stats.mean - tree.exact_value(child, 1 - mover) if tree.players == 2 else 0.0
                stats.wins_at_once = lead > 0 and not node.plies and parent.turn != CHANCE
                if is_duel or tree.players == 1:
                    stats.urgency = node.plies if lead < 0 else -node.plies

    def add(self, other: "Summary") -> None:
        """Root parallelisation: take in another tree, whose moves are among these."""
        place = NO_MOVE
        for theirs in range(other.count):
            place = self.place_of(other.moves[theirs].move, place + 1)
            self.moves[place].add(other.moves[theirs])
        self.lowest, self.highest = min(self.lowest, other.lowest), max(self.highest, other.highest)
        self.ceiling = min(self.ceiling, other.ceiling)
        if other.is_solved and not self.is_solved:
            self.is_solved, self.exact_value = True, other.exact_value
        self.depth = max(self.depth, other.depth)
        self.nodes += other.nodes
        self.simulations += other.simulations

    def place_of(self, move: int, likely: int) -> int:
        for place in range(likely, likely + self.count):
            if self.moves[place % self.count].move == move:
                return place % self.count
        return NO_MOVE

    def conclude(self, rule: int, config: Config) -> None:
        """Set `best` and `value`. At a chance node, the move is the likeliest outcome."""
        if self.turn != CHANCE:
            self.best = self.choice(rule, config)
            self.value = self.moves[self.best].mean
            return
        self.best = 0
        for place in range(self.count):
            if self.moves[place].weight > self.moves[self.best].weight:
                self.best = place
        self.value = self.exact_value if self.is_solved else self.expectation()

    def expectation(self) -> float:
        """Until every outcome has come up, each counts as often as it has."""
        weights = visits = 0.0
        has_all = True
        for place in range(self.count):
            weights += self.moves[place].weight
            visits += self.moves[place].visits
            has_all &= self.moves[place].visits > 0
        value = 0.0
        for place in range(self.count if visits else 0):
            stats = self.moves[place]
            value += (stats.weight / weights if has_all else stats.visits / visits) * stats.mean
        return value

    def choice(self, rule: int, config: Config) -> int:
        """The rule picks among the unproven moves. A proven move is taken if it is no worse."""
        sure = likely = NO_MOVE
        for place in range(self.count):
            stats = self.moves[place]
            if not stats.is_proven:
                if likely == NO_MOVE or self.outranks(stats, self.moves[likely], rule, config):
                    likely = place
            elif sure == NO_MOVE or stats.is_surely_better(self.moves[sure]):
                sure = place
        if sure == NO_MOVE:
            return likely
        if self.is_solved or likely == NO_MOVE:
            return sure
        value, rival = self.moves[sure].mean, self.moves[likely]
        return likely if value <= self.lowest or (rival.visits and rival.mean > value) else sure

    def outranks(self, stats: MoveStats, other: MoveStats, rule: int, config: Config) -> bool:
        if rule <= BOTH or not stats.visits or not other.visits:
            has_more = stats.visits > other.visits
            return has_more or (stats.visits == other.visits and stats.mean > other.mean)
        # No payoffs in a range have a standard deviation above half of it.
        deviation = max(self.highest - self.lowest, 0.0) / 2
        margin = config.confidence * deviation if rule == LOWER_BOUND else 0.0
        ours = stats.mean - margin / math.sqrt(stats.visits)
        theirs = other.mean - margin / math.sqrt(other.visits)
        return ours > theirs or (ours == theirs and stats.visits > other.visits)

    def leader_has_best_mean(self, config: Config) -> bool:
        """Whether the most visited move is also the best, among its serious rivals."""
        leader = self.moves[self.choice(MOST_VISITS, config)]
        for place in range(self.count):
            rival = self.moves[place]
            if rival.visits >= config.contender_share * leader.visits and rival.mean > leader.mean:
                return False
        return leader.visits > 0 and self.turn != CHANCE

    def lead(self) -> int:
        """By how many visits the most visited move is ahead."""
        first = second = 0
        for place in range(self.count):
            visits = self.moves[place].visits
            first, second = max(first, visits), max(second, min(first, visits))
        return first - second

    def add_noise(self, slack: float, rules: Rules) -> None:
        """A level's choice: the most visited move, after each count has been misjudged a little.

        The error is at most `slack` times the gap between the best move and the median one.
        """
        most = self.moves[self.best].visits
        if self.turn == CHANCE or self.is_solved or not most or self.with_visits(most + 1):
            return  # a proof has decided, and visits say nothing of merit
        median, above, tried = 1, most + 1, self.with_visits(1)
        while median + 1 < above:
            middle = (median + above) >> 1
            if 2 * self.with_visits(middle) >= tried:
                median = middle
            else:
                above = middle
        highest = 0.0
        for place in range(self.count):
            stats = self.moves[place]
            merit = stats.visits + slack * (most - median) * rules.random_fraction()
            is_lost = stats.is_proven and stats.mean <= self.lowest
            if stats.visits and merit > highest and not is_lost:
                self.best, self.value, highest = place, stats.mean, merit

    def with_visits(self, least: int) -> int:
        count = 0
        for place in range(self.count):
            count += self.moves[place].visits >= least
        return count
