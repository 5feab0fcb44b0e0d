"""All the tunable numbers of MCTS. Each is an option of the bot `UCT`, so `tune` can reach it."""

from dataclasses import dataclass

from outplay.engine.core.config import tunable
from outplay.native.rules import MAX_PLAYOUT
from outplay.native.structs import Struct, struct


@dataclass(kw_only=True, eq=False)
class Tunables:
    exploration: float = tunable(0.9, 0, 1e6)
    """The `c` in `mean + c * sqrt(ln N / n)`, for payoffs from 0 to 1."""
    expand_after: int = tunable(1, 0, 2**62)
    """The visits after which a leaf gets its children."""
    playout_moves: int = tunable(4, 0, MAX_PLAYOUT)
    """How many moves a playout makes before `evaluate` values its position."""
    long_playout: int = tunable(32, 1, MAX_PLAYOUT)
    """By default, `evaluate` is used where most playouts from the root are longer than this."""
    evaluate_scale: float = tunable(2.0, 0, 1e6)
    """The lead, in median leads, that is worth half of the way from a draw to a win."""
    warm_up_games: int = tunable(8, 0, 10**6)
    """The most random games that are played first, to learn their length or payoffs."""
    rave_equivalence: float = tunable(3000.0, 1, 1e12)
    """About the visits at which a node's own mean counts as much as its all-moves-as-first mean."""
    widen_above: int = tunable(24, 0, 2**62)
    """A chance node with more outcomes than this uses progressive widening."""
    widening: float = tunable(2.0, 1, 1e6)
    """Such a node draws from a sample of `widening * sqrt(visits)` outcomes."""
    batch_visits: int = tunable(1024, 1, 2**40)
    """Threads that share a tree run batches of simulations in subtrees with fewer visits."""
    confidence: float = tunable(1.96, 0, 1e6)
    """For the final move "lcb": the standard errors between a mean and its lower bound."""
    patience: float = tunable(0.2, 0, 1)
    """For the final move "both": the last share of the limits, spent only while they disagree."""
    contender_share: float = tunable(0.1, 0, 1)
    """For "both": the share of the leader's visits that a move needs for its mean to count."""


@struct
class Config(Struct, Tunables):
    """The same numbers, for native code."""


def suited(rave: bool, priors: bool, is_tuned: bool, has_network: bool) -> dict[str, float]:
    """The defaults that depend on what is in use.

    RAVE and priors already say which moves deserve a look, and they make children dear.
    """
    defaults = {"exploration": 1.0} if is_tuned else {}
    if rave:
        defaults["exploration"] = 0.02 if priors else 0.1
    if rave or priors:
        defaults["expand_after"] = 4
    if has_network:  # a leaf has been evaluated already, along with its siblings
        defaults |= {"exploration": 0.12, "expand_after": 0}
    return defaults
