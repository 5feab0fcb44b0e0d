"""The selection rules: UCB with availability counts for one mover, and regret matching for all."""

import math

from outplay.engine.core.hashing import mixed
from outplay.engine.ismcts.config import Config
from outplay.engine.ismcts.tree import MISSING, Tree
from outplay.engine.mcts.selection import rough_log
from outplay.native.rules import Rules
from outplay.native.structs import Array, Struct, struct


@struct
class Decision(Struct):
    """One player's choice at one node of a simulation."""

    node: int
    player: int
    start: int
    end: int
    """The edges of the legal moves lie in `Tree.legal` between these."""
    chosen: int
    """A place there."""
    chance: float
    """With which regret matching made this choice. Zero for UCB."""
    others: int
    """A key for what the other players chose at the same time."""


@struct
class Selection(Struct):
    config: Config
    shares: Array[float]
    """The latest strategy of regret matching, by move."""
    values: Array[float]

    def by_ucb(self, tree: Tree, rules: Rules, at: Decision, scale: float, is_smooth: bool) -> int:
        """A move that is seldom legal is not taken for one that has been neglected."""
        if is_smooth and rules.random_fraction() < self.config.smoothing:
            place = self.by_average(tree, rules, at)
            if place != MISSING:
                return place
        best, highest, untried = at.start, -math.inf, 0
        for place in range(at.start, at.end):
            edge = tree.edge(place)
            if not edge.visits:
                untried += 1
                if rules.random_below(untried) == 0:
                    best = place
            elif not untried:
                doubt = math.sqrt(rough_log(edge.available) / edge.visits)
                score = edge.total / edge.visits + self.config.exploration * scale * doubt
                if score > highest:
                    best, highest = place, score
        return best

    def by_average(self, tree: Tree, rules: Rules, at: Decision) -> int:
        """Smooth UCT (Heinrich and Silver, 2015). As in fictitious play, it damps the cycles."""
        total = 0
        for place in range(at.start, at.end):
            total += tree.edge(place).visits
        left = int(rules.random_fraction() * total)
        for place in range(at.start, at.end):
            left -= tree.edge(place).visits
            if left < 0:
                return place
        return MISSING

    def match_regrets(self, tree: Tree, at: Decision) -> None:
        """Each move's share is that of its positive regret (Hart and Mas-Colell, 2000)."""
        count, total = at.end - at.start, 0.0
        for number in range(count):
            self.shares[number] = max(tree.edge(at.start + number).regret, 0.0)
            total += self.shares[number]
        for number in range(count):
            self.shares[number] = self.shares[number] / total if total > 0 else 1.0 / count

    def by_regret(self, tree: Tree, rules: Rules, at: Decision) -> int:
        """Exploration must fade, or the strategies would converge to a reply to it."""
        self.match_regrets(tree, at)
        count, visits = at.end - at.start, tree.nodes[at.node].visits
        stray = min(self.config.regret_exploration * math.sqrt(count / (visits + 1.0)), 1.0)
        left, chosen = rules.random_fraction(), 0
        for number in range(count):
            chance = (1.0 - stray) * self.shares[number] + stray / count
            if left >= 0 and chance > 0:
                left, chosen, at.chance = left - chance, number, chance
        return at.start + chosen

    def update_regrets(self, tree: Tree, at: Decision, value: float) -> None:
        """A move is valued by its mean against these very choices (Lanctot and others, 2013).

        That mean is only a baseline (Schmid and others, 2019): the move that was made also gets its
        surprise, weighted by importance. So stale means fade, and a plain matrix has no noise.
        """
        self.match_regrets(tree, at)
        count, expected = at.end - at.start, 0.0
        for number in range(count):
            edge = tree.edge(at.start + number)
            key = mixed(mixed(tree.nodes[at.node].key, edge.move), at.others)
            cell = tree.find(key)
            estimate = edge.total / edge.visits if edge.visits else value
            if cell != MISSING:
                estimate = tree.nodes[cell].total / tree.nodes[cell].visits
            if at.start + number == at.chosen:
                estimate += (value - estimate) * min(1.0 / at.chance, self.config.most_weight)
                cell = tree.add(key) if cell == MISSING else cell
                if cell != MISSING:
                    tree.nodes[cell].visits += 1
                    tree.nodes[cell].total += value
            self.values[number] = estimate
            expected += self.shares[number] * estimate
        for number in range(count):
            tree.edge(at.start + number).regret += self.values[number] - expected
