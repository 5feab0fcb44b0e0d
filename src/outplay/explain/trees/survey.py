"""What kind of game this is, found by playing it."""

import math
import random
from collections.abc import Callable
from typing import Any

from outplay.contract import hooks
from outplay.contract.chance import weights_of
from outplay.contract.guards import isolation
from outplay.contract.hidden import declaration
from outplay.errors import GameOver, UnsupportedGameError
from outplay.explain.values import whole

_GAMES = 30
_PLIES = 1500


class Survey:
    """What has been seen of a game's chance and payoffs. A search adds what it meets."""

    def __init__(self, game: Any) -> None:
        isolation.vet(game)
        if not hooks.legal_moves(game):
            raise GameOver("The game is over, so there is nothing to search.")
        if not declaration.is_open(game):
            raise UnsupportedGameError(
                f"{type(game).__name__} has secrets or moves that are made at once, which this "
                "search cannot play fairly. The algorithm for it is ismcts."
            )
        self.players: int = game.num_players
        self.has_chance = bool(getattr(game, "has_chance", False))
        self.total: float | None = None
        """The sum of the payoffs in the first finished game."""
        self.is_constant_sum = True
        self.low, self.high = math.inf, -math.inf
        rng, plies_left = random.Random(0), _PLIES
        for _ in range(_GAMES):
            position = hooks.copy_of(game)
            plies, has_ended = play_out(position, rng, plies_left, self.turn_of)
            if not has_ended:
                break
            self.payoffs_of(position)
            plies_left -= plies

    def turn_of(self, position: Any) -> int:
        turn = hooks.turn_of(position)
        self.has_chance |= turn == hooks.CHANCE
        return turn

    def payoffs_of(self, position: Any) -> list[float]:
        payoffs = hooks.payoffs_of(position)
        if self.total is None:
            self.total = sum(payoffs)
        self.is_constant_sum &= math.isclose(sum(payoffs), self.total, abs_tol=1e-9)
        self.low, self.high = min(self.low, *payoffs), max(self.high, *payoffs)
        return [whole(payoff) for payoff in payoffs]

    @property
    def is_duel(self) -> bool:
        """Whether one player's gain is the other's loss."""
        return self.players == 2 and self.is_constant_sum

    @property
    def draw(self) -> float:
        """An equal share of the payoffs."""
        return whole((self.total or 0) / self.players)


def play_out(
    position: Any,
    rng: random.Random,
    most_plies: int,
    turn_of: Callable[[Any], int] = hooks.turn_of,
    played: Callable[[Any, Any], object] = lambda position, move: None,
) -> tuple[int, bool]:
    """Play on in place. Gives the number of plies, and whether the game ended."""
    has_policy = hooks.defines(position, "playout_move")
    plies = 0
    while (moves := hooks.legal_moves(position)) and plies < most_plies:
        if (turn := turn_of(position)) == hooks.CHANCE:
            move = rng.choices(moves, weights_of(position, moves))[0]
        else:
            move = position.playout_move(rng) if has_policy and turn >= 0 else rng.choice(moves)
        played(position, move)
        position.play(move)
        plies += 1
    return plies, not moves
