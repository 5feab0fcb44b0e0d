"""Scores the leaves of a depth-first search, and keeps track of what the scores rest on."""

import math

from outplay.engine.scores import Score, estimate, loss, win
from outplay.native.rules import SUM_VARIES, Rules
from outplay.native.structs import Array, Struct, native, struct

# Doubts: reasons why a score may not be the game's true value.
SURE = 0
HORIZON = 1
REPETITION = 2
PRUNED = 4
"""Some line was not searched to the full depth."""
GUESSED = HORIZON | PRUNED

SUM_TOLERANCE = 1e-9


@struct
class PayoffSum(Struct):
    """Watches whether the two players' payoffs always add up to the same."""

    known: bool
    total: float
    other_total: float

    def agrees(self, first: float, second: float) -> bool:
        total = first + second
        if not self.known:
            self.known = True
            self.total = total
        elif total != self.total and differ(total, self.total, abs(first) + abs(second)):
            self.other_total = total
            return False
        return True


@native
def differ(a: float, b: float, scale: float) -> bool:
    return abs(a - b) > SUM_TOLERANCE * (scale + abs(b))


@struct
class Judge(Struct):
    """Every leaf is valued for the root's player, since `evaluate` need not be symmetric."""

    rules: Rules
    root_player: int
    payoff_sum: PayoffSum
    uses_evaluate: bool
    """If not, all that is neither won nor lost scores zero."""
    has_payoff_range: bool
    lowest_payoff: float
    highest_payoff: float
    has_history: bool
    """Whether the game remembers its earlier positions, and so may end on account of them."""
    draws_repetitions: bool
    repetition_keys: Array[int]
    doubt: int
    """What the latest score rests on."""

    def for_player(self, player: int, score: Score) -> Score:
        return score if player == self.root_player else -score

    def ending(self, ply: int, player: int) -> Score:
        """The score of a finished game."""
        mine = self.rules.payoff(ply, self.root_player)
        theirs = self.rules.payoff(ply, 1 - self.root_player)
        if not self.rules.fault and not self.payoff_sum.agrees(mine, theirs):
            self.rules.fail(SUM_VARIES)
        self.doubt = SURE
        if mine > theirs:
            return self.for_player(player, win(mine, ply))
        if mine < theirs:
            return self.for_player(player, loss(mine, ply))
        return self.for_player(player, estimate(mine if self.uses_evaluate else 0.0))

    def horizon(self, ply: int, player: int) -> Score:
        self.doubt = HORIZON
        return estimate(self.outlook(ply, player))

    def outlook(self, ply: int, player: int) -> float:
        if not self.uses_evaluate:
            return 0.0
        value = self.rules.evaluate(ply, self.root_player)
        return value if player == self.root_player else -value

    def lead(self, payoff: float) -> float:
        """By how much a payoff is above the opponent's. Needs the sum to be known."""
        total = self.payoff_sum.total
        is_level = math.isfinite(payoff) and not differ(2 * payoff, total, abs(payoff))
        return 0.0 if is_level else 2 * payoff - total

    def repeats(self, ply: int) -> bool:
        """Whether this position has stood before on the line from the root."""
        if not self.draws_repetitions:
            return False
        self.repetition_keys[ply] = key = self.rules.repetition_key(ply)
        earlier = ply - 1
        while earlier >= 0 and self.repetition_keys[earlier] != key:
            earlier -= 1
        return earlier >= 0

    def repetition(self, player: int) -> Score:
        self.doubt = REPETITION
        draw = self.payoff_sum.total / 2 if self.uses_evaluate else 0.0
        return self.for_player(player, estimate(draw))

    def best_possible(self, ply: int, player: int) -> Score:
        """No line from an unfinished position scores more. Needs `has_payoff_range`."""
        if player == self.root_player:
            return win(self.highest_payoff, ply + 1)
        return -loss(self.lowest_payoff, ply + 1)
