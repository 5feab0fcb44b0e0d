"""All the tunable numbers of ISMCTS. Each is an option of the bot, so `tune` can reach it."""

from dataclasses import dataclass

from outplay.engine.core.config import tunable
from outplay.native.structs import Struct, struct


@dataclass(kw_only=True, eq=False)
class Tunables:
    exploration: float = tunable(1.4, 0, 1e6)
    """The `c` in `mean + c * sqrt(ln available / n)`, in standard deviations of the payoff."""
    bluff: float = tunable(0.5, 0, 0.9)
    """The share of deals in which the player's own secrets are redrawn too, where they are few.

    The opponents learn from those deals alone. At 0 they learn from the player's true hand.
    """
    wide_bluff: float = tunable(0.1, 0, 0.9)
    """The same where hands are too many ever to come up twice."""
    smoothing: float = tunable(0.1, 0, 1)
    """Where the strategy is mixed: the share of choices that repeat the average strategy."""
    regret_exploration: float = tunable(1.0, 0, 1e6)
    """Regret matching picks at random with the chance `this * sqrt(moves / visits)`."""
    most_weight: float = tunable(2.0, 1, 1e12)
    """The limit on an importance weight in regret matching, which trades variance for bias."""


@struct
class Config(Struct, Tunables):
    """The same numbers, for native code."""
