"""`outplay.balance`: from its arguments to the games of each variant, and on to a report."""

import contextlib
import logging
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from outplay.arena.defaults import BALANCE_BOT, BALANCE_GAMES, MAX_MOVES, TIMEOUT
from outplay.arena.lineup import entrant_of, position_digest, read_limits, rules_digest
from outplay.arena.logs.log import LogReader, LogWriter
from outplay.arena.logs.log_entries import Damage, field
from outplay.arena.matches import PROGRESS_SECONDS, PROGRESS_SHARE, chosen_seed
from outplay.arena.records import Record
from outplay.arena.running.choice import executor_for
from outplay.arena.running.executors import Executor
from outplay.bots import options
from outplay.playtesting.notes import check_notes
from outplay.playtesting.playtest import LADDER, PILOT_GAMES, Plan, Playtest
from outplay.playtesting.presentation import Balance
from outplay.playtesting.variants import label_of, starts_of
from outplay.text.stored import StoredFormat

MAX_GAMES = 100_000


def balance(
    game: Any,
    bot: Any = BALANCE_BOT,
    games: int = BALANCE_GAMES,
    *,
    seed: int | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    ladder: int | None = None,
    openings: int | str | os.PathLike[str] | Sequence[str] | None = None,
    seconds: float | None = None,
    timeout: float = TIMEOUT,
    max_moves: int = MAX_MOVES,
    log: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    on_progress: Callable[[Balance], object] | None = None,
) -> Balance:
    """Let one bot play a game against itself, and report how fair and how lively the game is.

    `game` is a position, a class or a GAME string. `vary={"size": [7, 9]}` compares variants, each
    in `games` games. With a `log`, the same call resumes. docs/balance.md has all the options.
    """
    starts, entrant = starts_of(game, vary), entrant_of(bot)
    games = options.whole("games", games, most=MAX_GAMES)
    if ladder is None:
        ladder = _usual_ladder(games)
    ladder = options.whole("ladder", ladder, 0, MAX_GAMES)
    limits = read_limits(seconds, None, timeout, max_moves)
    with contextlib.ExitStack() as stack:
        writer = None
        if log is not None:
            writer = stack.enter_context(contextlib.closing(LogWriter(log, _Reader)))
            if seed is None and writer.reader.settings:
                seed = writer.reader.settings["seed"]
        plan = Plan(entrant, games, ladder, openings, limits, chosen_seed(seed))
        study = _Study(plan, [Playtest(each, plan, at) for at, each in enumerate(starts)])
        if writer:
            for record in writer.resume(study.settings()):
                study.add(record)
            if study.finished:
                logging.getLogger("outplay").info(f"outplay: {log} has {study.finished:,} games.")
        study.play(
            stack.enter_context(executor_for(jobs, scheduler, [entrant.bot])), writer, on_progress
        )
    return study.report()


def _usual_ladder(games: int) -> int:
    """Few, since a move of `hard` costs about eight of `medium`; and even, for the two seats."""
    return min(max(games // 20, 20), games // 5, 200) // 2 * 2


class _Study:
    def __init__(self, plan: Plan, playtests: list[Playtest]) -> None:
        self._plan, self._playtests = plan, playtests

    def add(self, record: Record) -> None:
        self._playtests[(record.number - 1) // self._plan.numbers].add(record)

    @property
    def finished(self) -> int:
        return sum(each.finished for each in self._playtests)

    def play(
        self,
        executor: Executor,
        writer: LogWriter | None,
        listener: Callable[[Balance], object] | None,
    ) -> None:
        due = 0.0
        try:
            for playtest in self._playtests:
                for lineup, fixtures in playtest.stages():
                    with contextlib.closing(executor.play(lineup, fixtures)) as records:
                        for record in records:
                            if writer:
                                writer.append(record)
                            executor.announce(record, lineup)
                            playtest.add(record)
                            if listener and (now := time.monotonic()) >= due:
                                listener(self.report())
                                cost = time.monotonic() - now
                                due = now + max(PROGRESS_SECONDS, cost / PROGRESS_SHARE)
        finally:
            if listener:
                listener(self.report())

    def report(self) -> Balance:
        plan, count = self._plan, len(self._playtests)
        return Balance(
            game=type(self._playtests[0].start.game).__name__,
            bot=plan.entrant.name,
            seed=plan.seed,
            games=self.finished,
            planned=count * (plan.numbers - PILOT_GAMES),
            variants=tuple(filter(None, (each.variant(count) for each in self._playtests))),
        )

    def settings(self) -> dict[str, Any]:
        """All that decides the games. Where they are played does not."""
        plan, starts = self._plan, [each.start for each in self._playtests]
        return {
            "game": type(starts[0].game).__name__,
            "variants": [
                {
                    "options": label_of(each.options),
                    "fields": position_digest(each.game),
                    "players": each.game.num_players,
                }
                for each in starts
            ],
            "rules": rules_digest(starts[0].game),
            "bots": [plan.entrant.settings()],
            "games": plan.games,
            "ladder": plan.ladder,
            "total": len(starts) * plan.numbers,
            "seed": plan.seed,
            "openings": None if plan.openings is None else self._playtests[0].openings.settings(),
            **vars(plan.limits),
        }


class _Reader(LogReader):
    FORMAT = StoredFormat("outplay.balance", 1, "a log of `balance`", "It has been left as it is.")

    def check(self, record: Record) -> None:
        variants, games = field(self.settings, "variants", list), field(self.settings, "games", int)
        index, at = divmod(record.number - 1, field(self.settings, "total", int) // len(variants))
        is_self_play, players = at < PILOT_GAMES + games, variants[index]["players"]
        bots = range(1 if is_self_play else len(LADDER))
        if len(record.seats) != players or not set(record.seats) <= set(bots):
            raise Damage("its seats do not fit the game and its bots")
        if is_self_play and not record.forfeit:
            check_notes(record.notes, players)
