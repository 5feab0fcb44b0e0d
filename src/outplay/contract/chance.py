"""The outcomes of a chance node."""

import random
from bisect import bisect
from itertools import accumulate
from typing import Any

from outplay.contract import hooks, notation
from outplay.errors import GameOver, InputError


def weights_of(game: Any, outcomes: list[Any]) -> list[float]:
    if not hooks.defines(game, "chance_weight"):
        return [1] * len(outcomes)
    return [hooks.number(game, "chance_weight", game.chance_weight(each)) for each in outcomes]


def outcome_at(game: Any, outcomes: list[Any], share: float) -> Any:
    """The outcome that lies this far, from 0 up to 1, through the weights laid end to end."""
    ends = list(accumulate(weights_of(game, outcomes)))
    return outcomes[bisect(ends, share * ends[-1], hi=len(ends) - 1)]


def roll(game: Any, dice: random.Random) -> Any:
    """A referee's draw: one seed gives the same outcome in whatever order `moves()` lists them."""
    outcomes = [move for _, move in notation.in_order_of_text(game)]
    return outcome_at(game, outcomes, dice.random())


def sample_chance(game: Any, rng: Any = None) -> Any:
    """Draw an outcome of this chance node, by its `chance_weight`. The game is not changed.

    `rng` is anything with a method `random()`, such as a `random.Random` or a NumPy generator.
    """
    hooks.validate(game)
    name = type(game).__name__
    if not callable(draw := getattr(random if rng is None else rng, "random", None)):
        raise InputError(f"rng must be a generator such as random.Random(1), but is {rng!r}.")
    if not (outcomes := hooks.legal_moves(game)):
        raise GameOver(f"This game of {name} is over, so there is no outcome to draw.")
    if (turn := hooks.turn_of(game)) != hooks.CHANCE:
        raise InputError(f"This position of {name} is no chance node: its `turn` is {turn}.")
    return outcome_at(game, outcomes, draw())
