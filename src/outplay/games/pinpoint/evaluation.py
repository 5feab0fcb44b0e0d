"""The evaluation: the real margin, and terms that each placement adds to as it is made."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

from outplay.games.pinpoint.board import (
    EMPTY,
    IS_BESIDE_DIVIDE,
    IS_NEAR_CENTRE,
    LONG_LINE,
    RAYS,
    STEPS,
    line_length,
    run_from,
)
from outplay.games.pinpoint.pins import (
    COLOURS,
    FIRST_DEAL,
    HAND_SIZE,
    cell_of,
    colour_of,
    uses_joker,
)
from outplay.games.pinpoint.rules import Rules, number

MAX_WEIGHT = 1_000_000
NOBODY = -1
LEAD_TO_FEAR = 15
"""An opponent is the leader when ahead of all the others by more than this."""
HELD_LINE = 3
DANGEROUS_LINE = 4
"""The shortest lines that medium blocks, and that hard and expert do."""


@dataclass(kw_only=True, eq=False)
class Weights:
    scale: float = 0.01
    """The points that one unit of the weights from `line2` to `block` is worth."""
    line2: float = 2
    line3: float = 8
    line4: float = 25
    line5: float = 75
    line6: float = 150
    centre: float = 15
    divide: float = 5
    block: float = 150
    fresh_hand: float = 1
    """On the points that a hand which is still to be dealt can expect from its first pin."""
    defence: float = 1
    """On the gains of all the opponents together."""
    leader_share: float = 0.75
    """Of `defence`, what goes to a leader."""


@dataclass(eq=False)
class Evaluation(Weights, Rules):
    def __post_init__(self) -> None:
        super().__post_init__()
        for weight in fields(Weights):
            limits = (0, 1) if weight.name == "leader_share" else (-MAX_WEIGHT, MAX_WEIGHT)
            setattr(self, weight.name, number(weight.name, getattr(self, weight.name), *limits))
        self.credit = [0.0] * self.players
        """The terms that each player has earned, before `scale`."""

    def place(self, move: int) -> None:
        self.credit[self.placer] += sum(self.terms(move))
        super().place(move)

    def terms(self, move: int) -> tuple[float, float, float, float]:
        """What a placement is credited with: for lines, a centre, a dividing line and a block."""
        cell, colour = cell_of(move), colour_of(move)
        by_length = (0.0, 0.0, self.line2, self.line3, self.line4, self.line5, self.line6)
        lines = 0.0
        for step in STEPS:
            lines += by_length[min(line_length(self.board, cell, colour, step), LONG_LINE)]
        return (
            lines,
            self.centre * IS_NEAR_CENTRE[cell],
            self.divide * IS_BESIDE_DIVIDE[cell],
            self.block * self.blocks(move, DANGEROUS_LINE),
        )

    def blocked_lines(self, move: int, shortest: int) -> Iterator[tuple[int, int, int]]:
        """The colour, direction and length of each held line whose end this placement closes."""
        cell = cell_of(move)
        for step in RAYS:
            colour = self.board[cell + step]
            if colour < EMPTY and colour != colour_of(move):
                length = run_from(self.board, cell, colour, step)
                if length >= shortest and self.is_held(colour, self.placer):
                    yield colour, step, length

    def blocks(self, move: int, shortest: int) -> bool:
        return any(True for _ in self.blocked_lines(move, shortest))

    def is_held(self, colour: int, player: int) -> bool:
        """Whether an opponent of this player can play the colour."""
        return any(self.can_play(other, colour) for other in self.opponents(player))

    def evaluate(self, player: int) -> float:
        leader, value = self.leader_against(player, self.scores), float(self.payoff(player))
        for other, hand in enumerate(self.hands):
            gain = self.scale * self.credit[other]
            if not any(hand):
                gain += self.fresh_hand * self.fresh_hand_points()
            value += self.stake(player, other, leader) * gain
        return value

    def leader_against(self, player: int, scores: list[int]) -> int:
        if self.num_players > 2:
            for other in self.opponents(player):
                if self.margin(other, scores) > LEAD_TO_FEAR:
                    return other
        return NOBODY

    def stake(self, player: int, other: int, leader: int) -> float:
        """What a point for `other` is worth to `player`."""
        if other == player:
            return 1.0
        if leader == NOBODY:
            return -self.defence / (self.num_players - 1)
        if other == leader:
            return -self.defence * self.leader_share
        return -self.defence * (1 - self.leader_share) / (self.num_players - 2)

    def fresh_hand_points(self) -> float:
        """The mean, over all deals, of the best placement that the hand holds.

        A hand falls short of the n best colours only if all its pins are among the other 4 - n.
        """
        bests = sorted([max(offers) for offers in self.offers])
        share, expected, below = (1 - self.jokers) / len(COLOURS), 0.0, 0
        for worse, best in enumerate(bests):
            expected += (best - below) * (1 - (worse * share) ** HAND_SIZE)
            below = best
        return expected

    def move_priority(self, move: int) -> int:
        """Its own points, then those that it takes from another colour; a Joker last."""
        if move >= FIRST_DEAL:
            return 0
        cell, colour, taken = cell_of(move), colour_of(move), 0
        for other, offers in enumerate(self.offers):
            if other != colour and offers[cell] > taken:
                taken = offers[cell]
        points = self.offers[colour][cell]
        return 8 * points + 4 * taken + 2 * IS_NEAR_CENTRE[cell] - uses_joker(move)
