"""`outplay.match`: from its arguments to a schedule, and from the schedule to a result."""

import contextlib
import dataclasses
import logging
import math
import os
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from outplay.arena.defaults import MAX_MOVES, TIMEOUT
from outplay.arena.lineup import (
    Lineup,
    entrant_of,
    position_digest,
    read_limits,
    rules_digest,
    start_label,
)
from outplay.arena.logs.log import LogWriter
from outplay.arena.openings import Book, read_openings
from outplay.arena.remaking import maker_of
from outplay.arena.running.choice import executor_for
from outplay.arena.running.executors import Executor
from outplay.arena.schedule import Schedule, games_a_round, tables_for
from outplay.arena.standings import MatchResult, Tally
from outplay.arena.statistics.sprt import Sprt, read_sprt
from outplay.bots import options
from outplay.contract import hooks
from outplay.contract.guards import isolation
from outplay.contract.hidden import declaration
from outplay.contract.hidden.deals import Dealing
from outplay.errors import GameOver, InputError
from outplay.game import Game

GAMES = 100
SPRT_GAMES = 20_000
MAX_GAMES = 10**8
MAX_BOTS = 100
MAX_TABLES = 10_000
PROGRESS_SECONDS = 0.2
PROGRESS_SHARE = 0.02
"""Of the time, at most, for working out results that are only shown in passing."""


def match(
    game: Game | type[Game] | Dealing | str | os.PathLike[str],
    bots: Iterable[Any],
    games: int | None = None,
    *,
    seed: int | None = None,
    gauntlet: bool = False,
    openings: int | str | os.PathLike[str] | Sequence[str] | None = None,
    seconds: float | None = None,
    clock: str | float | tuple[float, float] | None = None,
    timeout: float = TIMEOUT,
    max_moves: int = MAX_MOVES,
    sprt: bool | Sequence[float] = False,
    log: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    on_progress: Callable[[MatchResult], object] | None = None,
) -> MatchResult:
    """Play bots against one another from this position, and rate them.

    A bot is a BOT string, or any object whose `search(game)` returns a move or a `Result`. Each
    group of bots plays `games` games: by default 100, or with `sprt` until the answer is known.
    With fewer bots than seats, the first plays among copies of the others. With a `log`, the same
    call resumes a match that was cut short. docs/matches.md has all the options.
    """
    start = (dealing := starting_position(game)).start
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise InputError(f"bots must be a list, such as ['hard', 'easy'], but is {bots!r}.")
    bots = list(bots)
    if not (fewest := min(start.num_players, 2)) <= len(bots) <= MAX_BOTS:
        raise InputError(f"A match takes from {fewest} to {MAX_BOTS} bots, but has {len(bots)}.")
    if (test := read_sprt(sprt)) and len(bots) != 2:
        raise InputError(f"The SPRT compares two bots, but the match has {len(bots)}.")
    default = SPRT_GAMES if test else GAMES
    games = options.whole("games", default if games is None else games, most=MAX_GAMES)
    limits = read_limits(seconds, clock, timeout, max_moves)
    lineup = Lineup(dealing, tuple(map(entrant_of, bots)), limits)
    if math.comb(len(bots), start.num_players) > MAX_TABLES:
        raise InputError(
            f"{len(bots)} bots make more than {MAX_TABLES:,} groups of {start.num_players}, the "
            "limit of a match. Enter fewer."
        )
    tables = tables_for(len(bots), start.num_players, options.switch("gauntlet", gauntlet))

    with contextlib.ExitStack() as stack:
        writer = None if log is None else stack.enter_context(contextlib.closing(LogWriter(log)))
        if seed is None and writer and writer.reader.settings:
            seed = writer.reader.settings["seed"]
        seed = chosen_seed(seed)
        schedule = schedule_for(dealing, tables, games, openings, seed)
        tally = Tally([each.name for each in lineup.entrants], len(schedule), seed, test)
        if writer:
            for record in writer.resume(_settings(lineup, schedule, test)):
                tally.add(record)
        if tally.finished:
            logging.getLogger("outplay").info(f"outplay: {log} has {tally.finished:,} games.")
        if tally.is_decided or tally.counted == len(schedule):
            return tally.result()
        executor = stack.enter_context(
            executor_for(jobs, scheduler, [e.bot for e in lineup.entrants])
        )
        progress = _Progress(tally, on_progress)
        try:
            progress.report()
            play_out(executor, lineup, schedule, tally, progress.report_now_and_then, writer)
        finally:
            tally.stop()
            progress.report()
    return tally.result()


def starting_position(game: Any) -> Dealing:
    """From a GAME string, a class or a position."""
    dealing = maker_of(game, is_varied=False)({})
    isolation.vet(dealing.start)
    declaration.validate(start := hooks.copy_of(dealing.start))
    if not hooks.legal_moves(start):
        raise GameOver(f"This game of {type(start).__name__} is over, so there is none to play.")
    return dealing._replace(start=start)


def chosen_seed(seed: Any) -> int:
    return (
        secrets.randbelow(10**6) if seed is None else options.whole("seed", seed, -(2**63), 2**64)
    )


def schedule_for(
    dealing: Dealing, tables: Sequence[tuple[int, ...]], games: int, openings: Any, seed: int
) -> Schedule:
    start = dealing.start
    size = games_a_round(tables[0], start.num_players)
    rounds = math.ceil(games / size)
    source = read_openings(openings, dealing, rounds, seed)
    if isinstance(source, Book) and len(source) < rounds:
        logging.getLogger("outplay").warning(
            f"outplay: the openings will come round again after {len(source) * size} "
            "games. If the bots then repeat their games, the intervals will be too narrow."
        )
    return Schedule(tables, start.num_players, games, source, seed)


def play_out(
    executor: Executor,
    lineup: Lineup,
    schedule: Schedule,
    tally: Tally,
    after_game: Callable[[], object],
    writer: LogWriter | None = None,
) -> None:
    """Play the games that the tally lacks, until there are none or its test is decided."""
    wanted = (each for each in schedule.fixtures(tally.counted) if not tally.has(each.number))
    with contextlib.closing(executor.play(lineup, wanted)) as records:
        for record in records:
            if writer:
                writer.append(record)
            executor.announce(record, lineup)
            tally.add(record)
            after_game()
            if tally.is_decided:
                break


def _settings(lineup: Lineup, schedule: Schedule, test: Sprt | None) -> dict[str, Any]:
    """All that decides the games. Where they are played does not."""
    with_network = any(each.may_use_games_network for each in lineup.entrants)
    return {
        "game": type(lineup.start).__name__,
        "start": start_label(lineup.start),
        "fields": position_digest(lineup.start),
        "rules": rules_digest(lineup.start, with_network),
        "bots": [each.settings() for each in lineup.entrants],
        "games": schedule.games,
        "pairings": schedule.tables,
        "total": len(schedule),
        "seed": schedule.seed,
        "openings": schedule.openings.settings(),
        **vars(lineup.limits),
        **(
            {"deals": "redealt" if lineup.dealing.redeals else "built"}
            if lineup.dealing.is_fresh
            else {}
        ),
        "sprt": test and dataclasses.astuple(test),
    }


class _Progress:
    def __init__(self, tally: Tally, listener: Callable[[MatchResult], object] | None) -> None:
        self._tally, self._listener = tally, listener
        self._due = 0.0
        self._reported = -1

    def report(self) -> None:
        if self._listener and self._reported != self._tally.counted:
            self._reported, started = self._tally.counted, time.monotonic()
            result = self._tally.result()
            cost = time.monotonic() - started
            self._due = started + max(PROGRESS_SECONDS, cost / PROGRESS_SHARE)
            self._listener(result)

    def report_now_and_then(self) -> None:
        if time.monotonic() >= self._due:
            self.report()
