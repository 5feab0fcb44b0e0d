"""`outplay.train`: from its arguments to a trained and measured network."""

import contextlib
import math
import os
from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple

from outplay.arena.matches import chosen_seed, starting_position
from outplay.arena.running.choice import MAX_JOBS, default_jobs, executor_for
from outplay.bots import options
from outplay.bots.network_options import as_network
from outplay.contract.guards import quiet
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.game import Game
from outplay.networks.network import WIDTHS, Network
from outplay.training.actors import ANY_NUMBER, Actors
from outplay.training.config import Config
from outplay.training.judging import Judge
from outplay.training.trainer import Trainer

MINUTES = 5.0
MAX_MINUTES = 10**6
MATCH_GAMES = 200
SAVE_SECONDS = 30.0
"""The longest wait for a new best network."""
LEAST_ROUNDS = 50
LEAST_MATCH_SECONDS = 4.0


class Progress(NamedTuple):
    share: float
    """Of the whole run, from 0 to 1."""
    is_matching: bool
    games: int
    positions_a_second: float
    elo: float
    """The lead over the untrained network, when both search as little as self-play does."""
    network: Network | None
    """The best so far, once anything has been learned. It is a new object when it changes."""


def train(
    game: Game | type[Game] | Dealing | str | os.PathLike[str],
    minutes: float | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    width: int | None = None,
    from_scratch: bool = False,
    resume: Network | str | os.PathLike[str] | None = None,
    match_games: int = MATCH_GAMES,
    on_progress: Callable[[Progress], object] | None = None,
) -> Network:
    """Learn a game by self-play, and then measure the network against the bot with none.

    It takes five minutes in all, or as many `minutes`. With `games` in their place, a seed and one
    job, the weights are repeatable. docs/training.md has all the options.
    """
    if minutes is not None and games is not None:
        raise InputError("Give minutes or games, but not both.")
    if jobs is not None and scheduler is not None:
        raise InputError("Give jobs or a scheduler, but not both: a cluster has its own size.")
    if games is None:
        minutes = MINUTES if minutes is None else minutes
        minutes = options.amount("minutes", minutes, MAX_MINUTES, positive=True)
    else:
        games = options.whole("games", games)
        jobs = 1 if jobs is None and scheduler is None and seed is not None else jobs
    if width is not None and width not in WIDTHS:
        raise InputError(f"width must be a multiple of 64 up to {WIDTHS[-1]}, but is {width!r}.")
    earlier = None if resume is None else as_network(resume, "resume")
    if earlier and width not in (None, earlier.width):
        raise InputError(f"The network to resume has the width {earlier.width}, which must stay.")
    if options.switch("from_scratch", from_scratch) and earlier and earlier.scale.evaluate_gain:
        raise InputError("The network to resume corrects evaluate, so it is not from_scratch.")
    if on_progress is not None and not callable(on_progress):
        raise InputError(f"on_progress must be a function, but is {on_progress!r}.")
    match_games = options.whole("match_games", match_games, least=0, most=10**6)
    threads = default_jobs([]) if jobs is None else max(options.whole("jobs", jobs, 0, MAX_JOBS), 1)
    dealing, seed = starting_position(game), chosen_seed(seed)

    with quiet.silenced(), contextlib.closing(_actors(dealing, threads, scheduler)) as actors:
        run = _Run(minutes, games, Config().match_share * bool(match_games), on_progress)
        trainer = Trainer(dealing, actors, seed, earlier, width and int(width), from_scratch)
        try:
            network = run.learn(trainer)
        except KeyboardInterrupt:
            run.report(network=trainer.best())
            raise
        threads = actors.threads
    if not match_games:
        return network
    processes = None if scheduler is not None else threads if threads > 1 else 0
    with executor_for(processes, scheduler, []) as executor:
        judge = Judge(dealing, executor, seed, run.report_match)
        return judge.judged(network, match_games, run.begin_match(), threads, trainer.length)


def _actors(dealing: Dealing, threads: int, scheduler: Any) -> Actors:
    if scheduler is None:
        return Actors(dealing, threads)
    from outplay.training.cluster import ClusterActors

    return ClusterActors(dealing, scheduler)


class _Run:
    """Shares out the time or the games, and tells the listener."""

    def __init__(
        self,
        minutes: float | None,
        games: int | None,
        match_share: float,
        listener: Callable[[Progress], object] | None,
    ) -> None:
        self._seconds, self._games, self._match_share = (
            60 * (minutes or math.inf),
            games,
            match_share,
        )
        self._listener = listener and quiet.aloud(listener)
        self._started = monotonic()
        self._latest = Progress(0.0, False, 0, 0.0, 0.0, None)

    def report(self, **news: Any) -> None:
        self._latest = self._latest._replace(**news)
        if self._listener:
            self._listener(self._latest)

    def learn(self, trainer: Trainer) -> Network:
        before, began, games = trainer.history, monotonic(), self._games
        seconds = self._seconds * (1 - self._match_share)
        seconds = max(seconds - (began - self._started), seconds / 2)
        share = checked_share = 0.0
        saved_time, best = began, self._latest.network
        while share < 1:
            most = ANY_NUMBER
            if games:
                most = min(
                    math.ceil(games / LEAST_ROUNDS), games - trainer.history.games + before.games
                )
            trainer.step(share, most)
            now, history = monotonic(), trainer.history
            share = (history.games - before.games) / games if games else (now - began) / seconds
            trainer.history = history._replace(seconds=before.seconds + now - self._started)
            if share >= min(checked_share + 1 / trainer.config.checks, 1):
                best, checked_share, saved_time = trainer.check(), share, now
            elif now - saved_time > SAVE_SECONDS:
                best, saved_time = trainer.best(), now
            self.report(
                share=min(share, 1) * (1 - self._match_share),
                games=history.games,
                positions_a_second=(history.positions - before.positions) / max(now - began, 1e-3),
                elo=trainer.elo,
                network=best,
            )
        assert best  # the last round has ended with a check
        return best

    def begin_match(self) -> float:
        """Its seconds."""
        now, share = monotonic(), self._match_share
        whole = (now - self._started) / (1 - share) if self._games else self._seconds
        self._match = now, max(whole * share, LEAST_MATCH_SECONDS)
        self.report_match()
        return self._match[1]

    def report_match(self) -> None:
        left = max(1 - (monotonic() - self._match[0]) / self._match[1], 0)
        self.report(share=1 - self._match_share * left, is_matching=True)
