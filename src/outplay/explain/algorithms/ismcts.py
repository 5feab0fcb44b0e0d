"""Information Set MCTS (Cowling, Powley and Whitehouse, 2012), with a tree for each observer.

It is the plain twin of `engine/ismcts/`. What is drawn is the searching player's own tree.
"""

import math
import random
from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

from outplay.contract import hooks, notation
from outplay.contract.chance import weights_of
from outplay.contract.hidden import declaration, places
from outplay.contract.hidden.observations import Observer
from outplay.contract.hidden.witnessing import seen_text
from outplay.contract.hidden.worlds import Worlds, redealt
from outplay.contract.move_text import usual
from outplay.contract.values import contents
from outplay.explain.algorithms.ismcts_steps import Credit, Deal, Option, Pick
from outplay.explain.algorithms.steps import Step
from outplay.explain.algorithms.uct_steps import PlayOut
from outplay.explain.algorithms.worlds import MAX_PLAYOUT_PLIES, PLAYOUT_MOVES_KEPT, Playout
from outplay.explain.trees.drafts import CHANCE, MAX_DEPTH
from outplay.explain.trees.games import ROOT_LABEL, move_label
from outplay.explain.trees.nodes import Node
from outplay.explain.trees.survey import play_out
from outplay.explain.values import whole

EVERYONE = "ALL"
ROUNDS = 3
"""Of redealing for one player after another, which leads to what an onlooker might suppose."""
SMOOTHING = 0.1


@dataclass(slots=True)
class Edge:
    available: int = 0
    visits: int = 0
    total: float = 0.0
    regret: float = 0.0
    weight: float = 0.0
    """In the average strategy."""

    @property
    def mean(self) -> float | None:
        return self.total / self.visits if self.visits else None


@dataclass(slots=True)
class InformationSet:
    """All that one player has seen. Its edges go by the text of their moves."""

    edges: dict[str, Edge] = field(default_factory=lambda: defaultdict(Edge))
    visits: int = 0


@dataclass(slots=True)
class Decision:
    player: int
    at: InformationSet
    legal: list[str]
    chosen: str
    shares: list[float] | None = None
    """The strategy of regret matching. None for UCB."""
    chance: float = 1.0


class Ismcts:
    def __init__(self, game: Any, viewer: int, exploration: float, bluffs: bool, seed: int) -> None:
        self.viewer, self.exploration, self.rng = viewer, exploration, random.Random(seed)
        self.secrets = declaration.validate(game)
        self.worlds, self.observer = Worlds(game, viewer), Observer(self.secrets)
        self.start = self.worlds.first()
        self.bluffs = bluffs and game.num_players > 1 and bool(self.secrets.places)
        self.sets: dict[Any, InformationSet] = {}
        self.root_set = self.sets[viewer, self.views(self.start)[viewer]] = InformationSet()
        self.nodes = [Node(0, ROOT_LABEL, None, 0, self.mover(game))]
        self.children: dict[Any, Node] = {}
        self.low, self.high, self.iteration = math.inf, -math.inf, 0

    def mover(self, game: Any) -> str | None:
        if not hooks.legal_moves(game):
            return None
        turn = hooks.turn_of(game)
        return {hooks.CHANCE: CHANCE, hooks.EVERYONE: EVERYONE}.get(turn, f"P{turn + 1}")

    def views(self, game: Any) -> list[Any]:
        return [self.observer.whole(game, player) for player in range(game.num_players)]

    def simulate(self) -> Iterator[Step]:
        """One iteration. Where bluffs matter, a second deal then teaches the opponents."""
        self.iteration += 1
        yield from self.simulate_in(self.worlds.draw(self.rng), is_own=True)
        if self.bluffs:
            world = self.worlds.draw(self.rng)
            for step in range(1, 2 * ROUNDS):
                shift = self.rng.randrange(1, world.num_players) if step % 2 else 0
                world = redealt(world, (self.viewer + shift) % world.num_players, self.rng)
            yield from self.simulate_in(world, is_own=False)

    def simulate_in(self, game: Any, is_own: bool) -> Iterator[Step]:
        node, decisions, seen = self.nodes[0], [], self.views(game)
        yield Deal(node, iteration=self.iteration, hidden=self.describe(game), is_own=is_own)
        is_at_leaf = False
        for _ in range(MAX_DEPTH - 1):
            if is_at_leaf or not (moves := hooks.legal_moves(game)):
                break
            choices = []
            for player in hooks.movers_of(game):
                learns = not (is_own and self.bluffs) or player == self.viewer
                is_at_leaf |= learns and (player, seen[player]) not in self.sets
                at = self.sets.get((player, seen[player])) or InformationSet()
                choice, decision = yield from self.select(game, node, player, at)
                choices.append(choice)
                if learns:
                    self.sets[player, seen[player]] = at
                    decisions.append(decision)
            if choices:
                move = tuple(choices) if hooks.is_simultaneous(game) else choices[0]
            else:
                move = self.rng.choices(moves, weights_of(game, moves))[0]
            before, own = hooks.copy_of(game), self.own_parts(game, move)
            notation.play(game, move)
            seen = [contents.digest(each) for each in zip(seen, own, self.views(game), strict=True)]
            if is_own:
                node = self.child(node, seen[self.viewer], before, move, game)
        playout = self.play_out(game)
        if is_own:
            yield PlayOut(node, value=playout.result, iteration=self.iteration, playout=playout)
        for decision in decisions:
            self.back_up(decision, playout.result[decision.player])
        learners = sorted({decision.player for decision in decisions})
        yield Credit(
            node, value=playout.result, iteration=self.iteration, learners=learners, is_own=is_own
        )

    def own_parts(self, game: Any, move: Any) -> list[str]:
        """What each player remembers of a move. With no secrets, that is all of it."""
        seats, text = range(game.num_players), notation.text_of(game, move)
        if hooks.is_simultaneous(game) and self.secrets:
            return [str(game.format_move(choice)) for choice in move]
        return [text if not self.secrets or seat == hooks.turn_of(game) else "" for seat in seats]

    def child(self, parent: Node, seen: Any, before: Any, move: Any, after: Any) -> Node:
        if seen not in self.children:
            label = seen_text(before, move, self.viewer)
            twins = sum(each.label.partition("#")[0] == label for each in parent.children)
            label += f"#{twins + 1}" if twins else ""  # the same move has shown something else
            node = Node(len(self.nodes), label, parent, parent.level + 1, self.mover(after))
            node.naming = "moves"
            self.nodes.append(self.children.setdefault(seen, node))
            parent.children.append(node)
        return self.children[seen]

    def describe(self, game: Any) -> dict[str, str]:
        found = {}
        for place in self.secrets.places:
            for holder, entry in places.entries_of(game, place):
                items = places.items_in(entry, lambda members: sorted(members, key=repr))
                name = place.name if holder is None else f"{place.name} of P{holder + 1}"
                found[name] = " ".join(map(usual, items)) or "nothing"
        return found

    def select(
        self, game: Any, node: Node, player: int, at: InformationSet
    ) -> Generator[Step, None, tuple[Any, Decision]]:
        moves = {str(game.format_move(move)): move for move in hooks.legal_moves(game, player)}
        edges = [at.edges[text] for text in moves]
        if hooks.is_simultaneous(game):
            rule, figures = "regret", self.match_regrets(edges)
            stray = min(math.sqrt(len(edges) / (at.visits + 1)), 1)
            chances = [(1 - stray) * share + stray / len(edges) for share in figures]
            (chosen,) = self.rng.choices(range(len(edges)), chances)
            decision = Decision(player, at, [*moves], [*moves][chosen], figures, chances[chosen])
        else:
            rule, figures = "ucb", list(map(self.index, edges))
            best = [place for place, figure in enumerate(figures) if figure == max(figures)]
            chosen = self.rng.choice(best)
            if self.bluffs and any(e.visits for e in edges) and self.rng.random() < SMOOTHING:
                rule = "average"
                (chosen,) = self.rng.choices(range(len(edges)), [edge.visits for edge in edges])
            decision = Decision(player, at, [*moves], [*moves][chosen])
        options = [
            Option(move_label(game, move, is_choice=True), e.available, e.visits, e.mean, figure)
            for move, e, figure in zip(moves.values(), edges, figures, strict=True)
        ]
        yield Pick(
            node, iteration=self.iteration, seat=player, options=options, chosen=chosen, rule=rule
        )
        return moves[decision.chosen], decision

    def index(self, edge: Edge) -> float:
        """UCB1, with the times that the move was legal in place of the node's visits."""
        if edge.mean is None:
            return math.inf
        spread = self.high - self.low or 1
        return edge.mean + self.exploration * spread * math.sqrt(
            math.log(edge.available) / edge.visits
        )

    def match_regrets(self, edges: list[Edge]) -> list[float]:
        total = sum(max(edge.regret, 0) for edge in edges)
        return [max(edge.regret, 0) / total if total else 1 / len(edges) for edge in edges]

    def play_out(self, game: Any) -> Playout:
        labels: list[str] = []
        plies, has_ended = play_out(
            game,
            self.rng,
            MAX_PLAYOUT_PLIES,
            played=lambda at, move: labels.append(move_label(at, move)),
        )
        payoffs = hooks.payoffs_of(game) if has_ended else [0] * game.num_players
        self.low, self.high = min(self.low, *payoffs), max(self.high, *payoffs)
        return Playout(tuple(map(whole, payoffs)), plies, labels[:PLAYOUT_MOVES_KEPT], has_ended)

    def back_up(self, decision: Decision, payoff: float) -> None:
        at, chosen = decision.at, decision.at.edges[decision.chosen]
        edges = [at.edges[text] for text in decision.legal]
        at.visits += 1
        if decision.shares is None:
            chosen.weight += at.visits
        else:
            # Each move's mean stands in for it, and the chosen one also gets its surprise.
            values = [edge.mean or 0.0 for edge in edges]
            values[decision.legal.index(decision.chosen)] += (
                payoff - (chosen.mean or 0)
            ) / decision.chance
            expected = sum(map(float.__mul__, decision.shares, values))
            for edge, value, share in zip(edges, values, decision.shares, strict=True):
                edge.regret += value - expected
                edge.weight += at.visits * share
        for edge in edges:
            edge.available += 1
        chosen.visits += 1
        chosen.total += payoff
