"""The numbers that steer training. They are the same for every game."""

from typing import NamedTuple


class Config(NamedTuple):
    trace_decay: float = 0.8
    """The lambda of TD(lambda)."""
    haste: float = 0.25
    """What a win loses by coming a whole game's length later, in a game with no chance."""
    random_moves: float = 4.0
    """In each game, on average, after its opening."""
    opening_share: float = 0.15
    """The most of a game that is played at random first."""
    temperature: float = 0.02
    guidance_share: float = 0.04
    """Of the training. Over that time the game's own `evaluate` gives way to the network."""

    learning_rate: float = 2e-3
    last_rate_share: float = 0.05
    batch_size: int = 256
    least_batches: int = 24
    """After each round, however few its games."""
    averaging: float = 0.3
    """How far the network moves towards the learner's weights in each round."""
    replay_positions: int = 50_000
    least_replays: float = 2.0
    most_replays: float = 12.0
    """How often a position is learned. The dearer it was to make, the more often."""
    evaluations_a_replay: float = 8.0

    round_work: int = 100_000
    """For each thread, in evaluations."""
    checks: int = 16
    trial_share: float = 0.04
    """Of the work, for trials against the best network so far."""
    match_share: float = 0.2
    """Of the time, for choosing the search and for the closing match."""
