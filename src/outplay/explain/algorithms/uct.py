"""UCT (Kocsis and Szepesvári, 2006): UCB1 at each node of a tree that grows as it is used."""

import random
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

from outplay.explain.algorithms.steps import Step
from outplay.explain.algorithms.ucb1 import confidence_bonus
from outplay.explain.algorithms.uct_steps import Arm, BackUp, Choose, Expand, PlayOut, Select, added
from outplay.explain.algorithms.worlds import World, share_of
from outplay.explain.trees.drafts import CHANCE, MAX_DEPTH, MIN
from outplay.explain.trees.nodes import Node
from outplay.explain.values import Value


@dataclass(slots=True)
class Record:
    """What is known of one node."""

    move: Any = None
    visits: int = 0
    total: Value = None


class Uct:
    def __init__(self, world: World, exploration: float, expand_after: int, seed: int) -> None:
        self.world = world
        self.exploration = exploration
        self.expand_after = expand_after
        self.rng = random.Random(seed)
        self.root = Node(0, world.root_label, None, 0, world.player(world.start()))
        self.nodes = [self.root]
        self.records = [Record()]
        self.iteration = 0

    def simulate(self) -> Iterator[Step]:
        """One iteration: select, expand, play out, back up."""
        self.iteration += 1
        node, position = self.root, self.world.start()
        while node.children:
            node, position = yield from self.select(node, position)
        if self.is_mature(node):
            yield self.expand(node, position)
            node, position = yield from self.select(node, position)
        playout = self.world.play_out(position, self.rng)
        yield PlayOut(node, value=playout.result, iteration=self.iteration, playout=playout)
        yield self.back_up(node, playout.result)

    def select(self, node: Node, position: Any) -> Generator[Step, None, tuple[Node, Any]]:
        """Go down one level: to an untried child, else to the one with the best index."""
        arms = self.arms(node)
        if node.player == CHANCE:
            chosen = self.rng.choices(arms, [arm.node.probability or 0 for arm in arms])[0]
        else:
            chosen = (min if node.player == MIN else max)(arms, key=lambda arm: arm.index)
        child = chosen.node
        position = self.world.play(position, self.records[child.id].move)
        if not chosen.visits:
            child.player = self.world.player(position)
        payoffs = self.world.payoff_range()
        yield Select(node, iteration=self.iteration, arms=arms, chosen=chosen, payoff_range=payoffs)
        return child, position

    def arms(self, node: Node) -> list[Arm]:
        """MIN's bonus is taken off the mean, since to be hopeful for MIN is to expect less."""
        low, high = self.world.payoff_range()
        exploration = self.exploration * (high - low)
        parent_visits, sign = self.records[node.id].visits, -1 if node.player == MIN else 1
        arms = []
        for child in node.children:
            record = self.records[child.id]
            mean = share_of(node, record.total) / record.visits if record.visits else None
            bonus = confidence_bonus(record.visits, parent_visits, exploration)
            arms.append(Arm(child, record.visits, mean, (mean or 0) + sign * bonus))
        return arms

    def is_mature(self, node: Node) -> bool:
        is_ripe = node is self.root or self.records[node.id].visits >= self.expand_after
        return is_ripe and node.player is not None and node.level < MAX_DEPTH

    def expand(self, node: Node, position: Any) -> Step:
        for move, label, probability in self.world.options(position):
            child = Node(len(self.nodes), label, node, node.level + 1, probability=probability)
            child.naming = self.world.naming(move)
            node.children.append(child)
            self.nodes.append(child)
            self.records.append(Record(move))
        return Expand(node, iteration=self.iteration, visits=self.records[node.id].visits)

    def back_up(self, leaf: Node, result: Value) -> Step:
        node: Node | None = leaf
        path = []
        while node:
            record = self.records[node.id]
            record.visits += 1
            record.total = added(record.total, result)
            path.append((node, record.visits, record.total))
            node = node.parent
        return BackUp(leaf, value=result, iteration=self.iteration, path=path)

    def choose(self, by_mean: bool) -> Choose:
        """The move to play: the most visited, or the one with the best mean."""
        arms, sign = self.arms(self.root), -1 if self.root.player == MIN else 1
        if self.root.player == CHANCE:
            mean = share_of(self.root, self.records[0].total) / self.iteration
            return Choose(self.root, value=mean, iteration=self.iteration, arms=arms)

        def merit(arm: Arm) -> tuple[float, float]:
            mean = sign * (arm.mean or 0)
            return (mean, arm.visits) if by_mean else (arm.visits, mean)

        best = max((arm for arm in arms if arm.visits), key=merit)
        return Choose(
            self.root,
            value=best.mean,
            iteration=self.iteration,
            arms=arms,
            chosen=best,
            by_mean=by_mean,
        )
