"""All the tunable numbers of MCTS. Each is an option of the bot `UCT`, so `tune` can reach it."""

from dataclasses import dataclass

from outplay.native.structs import Struct, struct


@dataclass(kw_only=True, eq=False)
class Tunables:
    exploration: float = 0.9
    """The `c` in `mean + c * sqrt(ln N / n)`, for payoffs from 0 to 1."""
    expand_after: int = 1
    """The visits after which a leaf gets its children."""
    playout_moves: int = 4
    """How many moves a playout makes before `evaluate` values its position."""
    evaluate_scale: float = 2.0
    """The lead, in median leads, that is worth half of the way from a draw to a win."""
    warm_up_games: int = 8
    """The most random games that are played to learn the payoffs' range, where it is needed."""
    rave_equivalence: float = 3000.0
    """About the visits at which a node's own mean counts as much as its all-moves-as-first mean."""
    widen_above: int = 24
    """A chance node with more outcomes than this uses progressive widening."""
    widening: float = 2.0
    """Such a node draws from a sample of `widening * sqrt(visits)` outcomes."""
    batch_visits: int = 1024
    """Threads that share a tree run batches of simulations in subtrees with fewer visits."""
    confidence: float = 1.96
    """For the final move "lcb": the standard errors between a mean and its lower bound."""
    patience: float = 0.2
    """For the final move "both": the last share of the limits, spent only while they disagree."""
    contender_share: float = 0.1
    """For "both": the share of the leader's visits that a move needs for its mean to count."""


@struct
class Config(Struct, Tunables):
    """The same numbers, for native code."""
