"""When to pass and when to resign, in a game whose dead stones are agreed at its end.

A search alone takes every stone to be alive after two passes, and never gives up.
"""

import dataclasses
from collections.abc import Callable

from outplay.games.go import tactics
from outplay.games.go.grid import PASS
from outplay.games.go.position import Position
from outplay.games.go.territory import SETTLED, SIGNS, dead_by, ownership
from outplay.result import Result

PLAYOUTS = 128
SAMPLER_MB = 16
OPENING = 0.75
"""While more of the board than this is empty, it is too early to judge the game."""
SECURE = 0.8
HOPE = 0.1
"""A search that expects less than this above a payoff has given up on doing better."""


def choose(game: Position, moves: list[int], search: Callable[[list[int]], Result]) -> Result:
    """Pass, resign, or play what the search finds among the sensible moves."""
    if not game.passes and game.empty_count > OPENING * len(game.points):
        return search(moves)
    estimate = _Estimate(game)
    if PASS in moves and estimate.wins_by_passing():
        return Result(move=PASS, value=1.0, line=(PASS,))

    result = search(estimate.sensible(moves))
    if result.depth and not result.simulations and not result.proven:
        # Go has no `evaluate`, so a look ahead alone, as at a forced move, says 0 whoever leads.
        from outplay.bots.built_in.uct import UCT  # the rules alone need no engine

        sampler = UCT(simulations=PLAYOUTS, seed=0, memory_mb=SAMPLER_MB)
        sampled = sampler.search(game, root_moves=[result.move])
        result = dataclasses.replace(result, value=sampled.value)
    has_given_up = estimate.payoff <= 0 and result.value < estimate.payoff + HOPE
    if has_given_up and estimate.is_settled and PASS in moves:
        result = dataclasses.replace(result, move=PASS, line=(PASS,))
    is_counting = game.passes and result.move == PASS
    resigns = has_given_up and estimate.is_hopeless() and not is_counting
    return dataclasses.replace(result, resigns=resigns)


class _Estimate:
    """A position as playouts judge it, for the player to move."""

    def __init__(self, game: Position) -> None:
        self._game, sign = game, SIGNS[game.turn]
        owners = ownership(game, PLAYOUTS)
        self._shares = [sign * owner for owner in owners.values()]
        self._komi = -sign * game.white_bonus
        self._dead = dead_by(game, owners)
        lead = sign * game.score(self._dead)
        self.payoff = (lead > 0) - (lead < 0)
        """If the game ended now, with the dead stones taken off."""

        area, legal = game.owners(self._dead), set(game.moves())
        self.is_settled = not any(
            (abs(owner) < SETTLED or place not in area) and self._is_safe(move)
            for place, owner in owners.items()
            if (move := game.move_at(*place)) in legal
        )
        """The points still in doubt, if any, cannot be played, as in a seki."""

    def _is_safe(self, point: int) -> bool:
        game = self._game
        is_eye = tactics.is_eye(game, point, game.turn)
        return not is_eye and not tactics.self_atari(game, point, game.turn)

    def wins_by_passing(self) -> bool:
        """It must win whether or not the opponent agrees on the dead stones."""
        game = self._game
        if self.payoff <= 0 or game.payoff(game.turn) <= 0:
            return False
        worst_lead = self._komi + sum(1 if share > SECURE else -1 for share in self._shares)
        return bool(game.passes) or (self.is_settled and worst_lead > 0)

    def is_hopeless(self) -> bool:
        """Whether it is behind even if half of all that is in doubt goes its way."""
        doubt = sum(1 - abs(share) for share in self._shares)
        return self.payoff < 0 and self._komi + sum(self._shares) + doubt / 2 < 0

    def sensible(self, moves: list[int]) -> list[int]:
        """Those of these moves that a search should choose among."""
        game = self._game
        plays = [m for m in moves if m != PASS and not tactics.is_eye(game, m, game.turn)]
        if game.passes and self.is_settled and self.payoff > 0:
            # All that is left is to take the dead stones off, and a search sees no hurry in that.
            dead = [place for place in self._dead if game.stone_at(*place) != game.turn]
            prey = {game.chain[game.move_at(*place)] for place in dead}
            attacks = [m for m in plays if prey & set(game.chains_around(m)) and self._is_safe(m)]
            plays = attacks or plays
        # A search would be wrong about a pass that ends the game while there are dead stones.
        misleads = game.passes and game.payoff(game.turn) != self.payoff
        return [*plays, PASS] if PASS in moves and not misleads else plays or moves
