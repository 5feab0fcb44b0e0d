"""The numbers that steer training. No game has its own."""

import math
from typing import NamedTuple


class Config(NamedTuple):
    """For a network that learns from scratch."""

    width: int = 256
    is_squared: bool = True
    """Of the activation. Under weight decay, squares are too small for the network's integers."""

    expansions: float = 3.0
    """The most that self-play's search makes for a move, beside that of its position."""
    games_an_expansion: int = 25_000
    """At first the games' results teach most. Later, so do the refutations of bad moves."""
    nodes: int = 0
    """If not zero, alpha-beta plays instead, with about so many for a move."""
    trace_decay: float = 0.8
    """The lambda of TD(lambda)."""
    haste: float = 0.25
    """What a win loses by coming a whole game's length later, in a game with no chance."""
    random_moves: float = 2.0
    """In each game, on average, after its opening."""
    opening_share: float = 0.15
    """The most of a game that is played at random first."""
    temperature: float = 0.02
    decisive: float = 0.9
    adjudication: float = 0.0
    """The chance that a game stops at a position whose value is beyond `decisive`."""
    guidance_share: float = 0.04
    """Of the training. Over that time the game's own `evaluate` gives way to the network."""
    margin_gain: float = 0.27
    """What a lead of one `outplay_futility_margin` adds to a correcting network's output."""

    learning_rate: float = 2e-3
    last_rate_share: float = 0.05
    batch_size: int = 256
    least_batches: int = 24
    """After each round, however few its games."""
    largest_error: float = math.inf
    """Beyond it, an error counts no more: the Huber loss."""
    prior_positions: float = 0.0
    """Over the positions in the replay buffer, it is the weight decay."""
    averaging: float = 0.3
    """How far the network moves towards the learner's weights in each round."""
    replay_positions: int = 500_000
    replay_bytes: int = 2**28
    """Of their inputs, so that a large board has fewer positions."""
    replay_share: float = 0.5
    """The buffer holds no more than this share of all positions so far."""
    least_replays: float = 2.0
    most_replays: float = 12.0
    """How often a position is learned. The dearer it was to make, the more often."""
    evaluations_a_replay: float = 8.0
    waits_for_positions: bool = False
    """Whether replays grow from none over the run, so that its first games are not memorised."""

    round_work: int = 100_000
    """For each thread, in evaluations."""
    checks: int = 16
    trial_share: float = 0.04
    """Of the work, for trials against an earlier network."""
    match_share: float = 0.2
    """Of the time, for choosing the search and for the closing match."""


CORRECTING = Config(
    width=64,
    is_squared=False,
    nodes=250,
    haste=0.0,
    random_moves=0.5,
    adjudication=0.1,
    learning_rate=1.5e-3,
    largest_error=0.08,
    prior_positions=1.4e6,
    replay_positions=20_000_000,
    replay_bytes=2**32,
    replay_share=1.0,
    waits_for_positions=True,
    round_work=2_000_000,
    trial_share=0.02,
)
"""For one that corrects a good `evaluate`. Its positions are dear, and what they teach is small
beside their noise, so all are kept and the weights are held back."""
