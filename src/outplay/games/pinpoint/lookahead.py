"""Pinpoint as hard and expert see it: a game without chance, and with fewer moves past the root."""

from collections.abc import Iterator

from outplay.games.pinpoint.evaluation import Evaluation
from outplay.games.pinpoint.pins import FIRST_DEAL

WIDTH = 16
"""How many placements are tried in each position past the root."""
FRESH_PIN = FIRST_DEAL
"""The only move of a player with an empty hand. It stands for a deal and the placement after it."""


class Lookahead(Evaluation):
    """What differs from one root to the next is in fields that play changes.

    So one compiled program serves every position, and both levels.
    """

    has_chance = False
    chance_weight = None  # type: ignore[assignment]

    def __init__(self, root: Evaluation) -> None:
        vars(self).update(vars(root.copy()))
        self.credit = [0.0] * self.num_players
        self.gained = [0] * self.num_players
        """The points scored since the root."""
        self.expected = [0.0] * self.num_players
        """The points that fresh hands stand to score."""
        self.plies = 0

    @property
    def turn(self) -> int:
        return self.placer

    def moves(self) -> Iterator[int]:
        if not any(self.hands[self.placer]):
            yield FRESH_PIN
        elif self.plies == 0:
            yield from self.placements()
        else:
            yield from sorted(self.placements(), key=self.move_priority, reverse=True)[:WIDTH]

    def play(self, move: int) -> None:
        self.plies += 1
        if move == FRESH_PIN:
            self.expected[self.placer] += self.fresh_hand * self.fresh_hand_points()
            self.pass_turn()
        else:
            self.gained[self.placer] += self.points(move)
            self.place(move)

    def evaluate(self, player: int) -> float:
        """The margin at the root, and each player's gains since, with the root's leader."""
        at_root = [score - self.gained[other] for other, score in enumerate(self.scores)]
        leader, value = self.leader_against(player, at_root), float(self.margin(player, at_root))
        for other, points in enumerate(self.gained):
            gain = points + self.expected[other] + self.scale * self.credit[other]
            value += self.stake(player, other, leader) * gain
        return value
