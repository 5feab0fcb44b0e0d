"""What UCT needs of the thing that it searches, for a game and for a typed tree."""

import math
import random
from typing import Any, NamedTuple, Protocol

from outplay.contract import hooks
from outplay.contract.chance import weights_of
from outplay.errors import InputError
from outplay.explain.algorithms.steps import seat_of
from outplay.explain.trees.drafts import CHANCE, MAX, MIN
from outplay.explain.trees.games import ROOT_LABEL, move_label
from outplay.explain.trees.nodes import Naming, Node, Tree
from outplay.explain.trees.survey import Survey, play_out
from outplay.explain.values import Value

MAX_PLAYOUT_PLIES = 10_000
PLAYOUT_MOVES_KEPT = 12


class Option(NamedTuple):
    move: Any
    label: str
    probability: float | None


class Playout(NamedTuple):
    result: Value
    """MAX's payoff, or a payoff for each player."""
    plies: int
    first_moves: list[str]
    has_ended: bool = True


class World(Protocol):
    root_label: str

    def start(self) -> Any:
        """A position of the caller's own."""

    def player(self, position: Any) -> str | None:
        """Who moves, or None if the game is over."""

    def options(self, position: Any) -> list[Option]: ...

    def naming(self, move: Any) -> Naming:
        """How the node that this move leads to is named."""

    def play(self, position: Any, move: Any) -> Any: ...

    def play_out(self, position: Any, rng: random.Random) -> Playout: ...

    def payoff_range(self) -> tuple[float, float]:
        """The lowest payoff and the highest."""


def share_of(node: Node, value: Value) -> float:
    """The part of a value that the player at this node cares about."""
    if not isinstance(value, tuple):
        return float(value)
    return float(value[0 if node.player in (CHANCE, None) else seat_of(node)])


class TreeWorld:
    """A position is a node."""

    def __init__(self, tree: Tree) -> None:
        self.root = tree.root
        self.root_label = tree.root.label
        values = [leaf.value for leaf in tree.root.leaves()]
        numbers = [n for value in values for n in (value if tree.has_tuples else [value])]
        self.range: tuple[float, float] = min(numbers), max(numbers)
        if not math.isfinite(max(numbers) - min(numbers)):
            raise InputError("UCT averages the leaves, so none of them can be infinite.")

    def start(self) -> Node:
        return self.root

    def player(self, position: Node) -> str | None:
        return position.player

    def options(self, position: Node) -> list[Option]:
        return [Option(child, child.label, child.probability) for child in position.children]

    def naming(self, move: Node) -> Naming:
        return move.naming

    def play(self, position: Node, move: Node) -> Node:
        return move

    def play_out(self, position: Node, rng: random.Random) -> Playout:
        labels = []
        while position.children:
            if position.player == CHANCE:
                weights = [child.probability or 0 for child in position.children]
                position = rng.choices(position.children, weights)[0]
            else:
                position = rng.choice(position.children)
            labels.append(position.label)
        return Playout(position.value, len(labels), labels[:PLAYOUT_MOVES_KEPT])

    def payoff_range(self) -> tuple[float, float]:
        return self.range


class GameWorld:
    """A position is a copy of the game. In a duel, the player to move at the start is MAX."""

    root_label = ROOT_LABEL

    def __init__(self, game: Any) -> None:
        self.game = game
        self.survey = Survey(game)
        self.me = max(hooks.turn_of(game), 0)
        self.has_tuples = self.survey.players > 1 and not self.survey.is_duel

    @property
    def was_misjudged(self) -> bool:
        """Whether play has shown that this is no duel after all."""
        return self.survey.players == 2 and not self.has_tuples and not self.survey.is_duel

    def start(self) -> Any:
        return hooks.copy_of(self.game)

    def player(self, position: Any) -> str | None:
        if not hooks.legal_moves(position):
            return None
        turn = hooks.turn_of(position)
        if turn == hooks.CHANCE:
            return CHANCE
        return f"P{turn + 1}" if self.has_tuples else MAX if turn == self.me else MIN

    def options(self, position: Any) -> list[Option]:
        moves = hooks.legal_moves(position)
        shares: list[float | None] = [None] * len(moves)
        if hooks.turn_of(position) == hooks.CHANCE:
            weights = weights_of(position, moves)
            total = sum(weights)
            shares = [weight / total for weight in weights]
        return [Option(m, move_label(position, m), p) for m, p in zip(moves, shares, strict=True)]

    def naming(self, move: Any) -> Naming:
        return "moves"

    def play(self, position: Any, move: Any) -> Any:
        position.play(move)
        return position

    def play_out(self, position: Any, rng: random.Random) -> Playout:
        labels: list[str] = []

        def note(position: Any, move: Any) -> None:
            if len(labels) < PLAYOUT_MOVES_KEPT:
                labels.append(move_label(position, move))

        plies, has_ended = play_out(position, rng, MAX_PLAYOUT_PLIES, played=note)
        survey = self.survey
        payoffs = survey.payoffs_of(position) if has_ended else [survey.draw] * survey.players
        result = tuple(payoffs) if self.has_tuples else payoffs[self.me]
        return Playout(result, plies, labels, has_ended)

    def payoff_range(self) -> tuple[float, float]:
        low, high = self.survey.low, self.survey.high
        return (low, high) if low <= high else (0, 0)
