"""The leaf evaluator: a playout to the end, a short one and then `evaluate`, or a network.

The second is early playout termination (Lorentz, 2016). Its values only guide the search: the
solver takes nothing but the payoffs of finished games in the tree.
"""

import math

from outplay.engine.core.evaluator import SAME_POSITION, Evaluator
from outplay.engine.mcts.config import Config
from outplay.engine.mcts.payoffs import LARGEST_PAYOFF, SeenPayoffs
from outplay.native.rules import MAX_PLAYOUT, OVER, Rules
from outplay.native.structs import Array, Struct, struct

PLAYOUT, EVALUATE, SUITED = range(3)
MAX_SAMPLES = 2**18
"""A running median never gets slower to move than it is after this many samples."""


@struct
class Normalizer(Struct):
    """Puts `evaluate`, which may have any scale, between -1 and 1.

    It tracks the median value, and the median distance from it, by stochastic approximation.
    Medians are not upset by the huge or infinite values that games give for a certain win.
    """

    centre: float
    scale: float
    samples: int

    def clear(self) -> None:
        self.centre, self.scale, self.samples = 0.0, 0.0, 0

    def learn(self, values: Array[float], count: int) -> None:
        if not self.scale:
            self.begin(values, count)
            return
        self.samples = min(self.samples + 1, MAX_SAMPLES)
        above = beyond = 0
        for place in range(count):
            lead = values[place] - self.centre
            above += (lead > 0) - (lead < 0)
            beyond += 1 if abs(lead) > self.scale else -1 if lead else 0
        step = 1.0 / (count * math.sqrt(self.samples + 1.0))
        self.centre += above * step * self.scale
        self.scale *= 1.0 + step * beyond if beyond > 0 else 1.0 / (1.0 - step * beyond)

    def begin(self, values: Array[float], count: int) -> None:
        """The first difference between two values gives the first scale."""
        total = 0.0
        for place in range(count):
            total += values[place]
            if abs(values[place]) == LARGEST_PAYOFF:
                return
        if not self.samples:
            self.centre, self.samples = total / count, 1
        for place in range(count):
            self.scale = max(self.scale, abs(values[place] - self.centre))

    def squashed(self, value: float, halfway: float) -> float:
        lead = value - self.centre
        return lead / (abs(lead) + halfway * self.scale) if lead else 0.0


@struct
class LeafEvaluator(Struct):
    config: Config
    kind: int
    uses_evaluate: bool
    normalizer: Normalizer
    network: Evaluator

    def suit(self, rules: Rules, root_moves: Array[int], count: int, ply: int) -> None:
        """SUITED uses `evaluate` if playouts are long, and it tells their positions apart.

        The trial has random numbers of its own, so only the position decides.
        """
        self.uses_evaluate = self.kind == EVALUATE or self.network.is_present
        if self.uses_evaluate or self.kind != SUITED or not rules.has_evaluate:
            return
        state, games = rules.random_state, self.config.warm_up_games
        rules.random_state, long, short, first, varies = 1, 0, 0, 0.0, False
        for _ in range(games):
            if self.uses_evaluate or 2 * short >= games or rules.halted():
                break
            rules.play(ply, root_moves[rules.random_below(count)])
            if (
                rules.turn(ply + 1) == OVER
                or rules.short_playout(ply + 1, self.config.long_playout) == OVER
            ):
                short += 1
            else:
                value = rules.evaluate(ply + 1, 0)
                first = first if long else value
                long, varies = long + 1, varies or value != first
            rules.playout_length = 0
            self.uses_evaluate = varies and 2 * long > games
        rules.random_state = state

    def value(self, rules: Rules, ply: int, seen: SeenPayoffs, values: Array[float]) -> bool:
        """Write each player's value of the unfinished position at `ply`, which is used up.

        False if the playout was cut off, and the values are only those of a draw.
        """
        if self.network.is_present:
            turn = rules.turn(ply)
            for player in range(seen.players):
                values[player] = self.network.value(
                    rules, SAME_POSITION if player else ply, player, turn
                )
            return True
        moves = self.config.playout_moves if self.uses_evaluate else MAX_PLAYOUT
        if moves and rules.short_playout(ply, moves) == OVER:
            self.read_payoffs(rules, ply, seen, values)
        elif self.uses_evaluate:
            self.estimate(rules, ply, seen, values)
        else:
            for player in range(seen.players):
                values[player] = seen.draw(player)
            return False
        return True

    def read_payoffs(self, rules: Rules, ply: int, seen: SeenPayoffs, values: Array[float]) -> None:
        for player in range(seen.players):
            values[player] = rules.payoff(ply, player)
        if not rules.fault:
            seen.note(values)

    def estimate(self, rules: Rules, ply: int, seen: SeenPayoffs, values: Array[float]) -> None:
        """An estimate lies between the worst payoff and the best, so a real win outranks it."""
        for player in range(seen.players):
            values[player] = min(max(rules.evaluate(ply, player), -LARGEST_PAYOFF), LARGEST_PAYOFF)
        if rules.fault:
            return
        self.normalizer.learn(values, seen.players)
        for player in range(seen.players):
            share = self.normalizer.squashed(values[player], self.config.evaluate_scale)
            draw, span = seen.draw(player), seen.span(player)
            room = span.highest - draw if share > 0 else draw - span.lowest
            values[player] = draw + share * (room if room > 0 else span.spread() / 2)
