"""When to pass and when to resign, in a game whose dead stones are agreed at its end.

A search alone takes every stone to be alive after two passes, and never gives up.
"""

import dataclasses
from typing import Any

from outplay.bots.bot import Bot
from outplay.bots.go.territory import SETTLED, SIGNS, dead_by, ownership
from outplay.bots.uct import UCT
from outplay.contract import notation
from outplay.games.go import Go, tactics
from outplay.games.go.grid import PASS
from outplay.result import Result

PLAYOUTS = 128
OPENING = 0.75
"""While more of the board than this is empty, it is too early to judge the game."""
SECURE = 0.8
HOPE = 0.1
"""A search that expects less than this above a payoff has given up on doing better."""


def choose(game: Go, bot: Bot, may_resign: bool = True, **search_arguments: Any) -> Result | None:
    """The bot's move, or None to resign. The other arguments go to its `search`."""
    allowed = search_arguments.pop("root_moves", None)
    if game.is_over() or (not game.passes and game.empty_count > OPENING * len(game.points)):
        return bot.search(game, root_moves=allowed, **search_arguments)
    moves = list(game.moves())
    if allowed is not None:
        moves = [notation.checked_move(game, move) for move in allowed]
    outlook = _Outlook(game)
    if PASS in moves and outlook.wins_by_passing():
        return Result(move=PASS, value=1.0, line=(PASS,))

    result = bot.search(game, root_moves=outlook.sensible(moves), **search_arguments)
    if result.depth and not result.simulations and not result.proven:
        # Go has no `evaluate`, so a look ahead alone, as at a forced move, says 0 whoever leads.
        sampler = UCT(simulations=PLAYOUTS, seed=0, memory_mb=bot.memory_mb, compile=bot.compile)
        sampled = sampler.search(game, root_moves=[result.move])
        result = dataclasses.replace(result, value=sampled.value)
    has_given_up = outlook.payoff <= 0 and result.value < outlook.payoff + HOPE
    if has_given_up and outlook.is_settled and PASS in moves:
        result = dataclasses.replace(result, move=PASS, line=(PASS,))
    is_counting = game.passes and result.move == PASS
    resigns = may_resign and has_given_up and outlook.is_hopeless() and not is_counting
    return None if resigns else result


class _Outlook:
    """A position as playouts judge it, for the player to move."""

    def __init__(self, game: Go) -> None:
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
