"""Finds, by matches, the strengths at which a game's levels are evenly spaced in Elo.

A ladder of strengths is rated first, and the levels are read off that curve. They then play one
another, which sharpens the curve just where it matters, and are read off again. A last, separate
match measures the gaps that are reported.
"""

import dataclasses
import itertools
import json
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from outplay.arena.lineup import Entrant, Lineup
from outplay.arena.matches import MAX_GAMES, chosen_seed, play_out, schedule_for, starting_position
from outplay.arena.records import derived_seed
from outplay.arena.reports import columns, margin, signed
from outplay.arena.running.choice import executor_for
from outplay.arena.running.executors import Executor
from outplay.arena.standings import Tally
from outplay.arena.statistics import ratings
from outplay.arena.statistics.figures import Pairing
from outplay.arena.statistics.ratings import Meetings
from outplay.bots import options
from outplay.bots.built_in.calibration import FORMAT, Calibration
from outplay.bots.built_in.levels import STRENGTHS, Level
from outplay.contract.display.notebook import ShownAsText
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.game import Game
from outplay.text import replace_file

RUNGS = 7
PAIRINGS = (RUNGS - 1) + (2 * len(STRENGTHS) - 3) + (len(STRENGTHS) - 1)
"""At most, in each of the three matches."""
DIGITS = 3


@dataclass(frozen=True)
class Levels(Calibration, ShownAsText):
    """A calibration with its evidence."""

    seed: int
    steps: tuple[Pairing, ...]
    """Each level against the one below it."""
    curve: tuple[tuple[float, float], ...]
    """The Elo of each strength that was tried, over the weakest."""

    def bot(self, level: str) -> Level:
        options.one_of("level", level, tuple(STRENGTHS))
        return Level(strength=self.strengths[level])

    def as_json(self) -> dict[str, Any]:
        return {**FORMAT.header, **dataclasses.asdict(self)}

    def save(self, path: str | os.PathLike[str]) -> None:
        """For `--calibration`, and a level's option `calibration`."""
        replace_file(path, json.dumps(self.as_json(), indent=2) + "\n")

    def __str__(self) -> str:
        rows = [["level", "strength", "score", "elo", "+/-"]]
        for (name, strength), step in zip(self.strengths.items(), (None, *self.steps), strict=True):
            gap = step and [f"{step.score:.1%}", signed(step.elo), margin(step.elo_error)]
            rows.append([name, f"{strength:.3f}", *(gap or [""] * 3)])
        note = f"The score and Elo are against the level before, in {self.steps[0].games:,} games."
        return "\n".join([*(line.rstrip() for line in columns(rows)), "", note])


def calibrate(
    game: Game | Dealing | str | os.PathLike[str],
    games: int = 100,
    *,
    easiest: float = 0.1,
    hardest: float = 1.0,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Levels:
    """Space a game's four levels evenly in Elo, by so many games for each of some 14 pairings.

    `on_progress` is given the number of games played, and the most that there will be.
    """
    start, games = starting_position(game), options.whole("games", games, 2, MAX_GAMES)
    played, seed = itertools.count(1), chosen_seed(seed)

    def after_game() -> None:
        if on_progress:
            on_progress(next(played), games * PAIRINGS)

    with executor_for(jobs, scheduler, []) as executor:
        return Calibrator(start, executor, games, seed, after_game).run(easiest, hardest)


class Calibrator:
    def __init__(
        self,
        dealing: Dealing,
        executor: Executor,
        games: int,
        seed: int,
        after_game: Callable[[], object],
    ) -> None:
        self._dealing, self._executor, self._games, self._seed = dealing, executor, games, seed
        self._after_game = after_game
        self._meetings: list[tuple[float, float, Meetings]] = []
        self._matches = 0

    def run(self, easiest: float, hardest: float) -> Levels:
        if not 0 <= easiest <= hardest - 0.05 <= 0.95:
            raise InputError(
                "The strengths must lie from 0 to 1, with the hardest at least 0.05 above the "
                f"easiest, but are {easiest:g} and {hardest:g}."
            )
        span = hardest - easiest
        ladder = [round(easiest + span * rung / (RUNGS - 1), DIGITS) for rung in range(RUNGS)]
        self._learn(list(itertools.pairwise(ladder)))
        guess = evenly_spaced(self._curve(), len(STRENGTHS))
        self._learn(list(itertools.pairwise(guess)) + _ties_to_ladder(guess[1:-1], ladder))
        curve = self._curve()
        chosen = evenly_spaced(curve, len(STRENGTHS))
        # The stronger comes first at each table, so that the gaps are positive.
        entrants = list(map(Entrant, STRENGTHS, (Level(strength=each) for each in chosen)))[::-1]
        tally = self._play(entrants, list(itertools.pairwise(range(len(chosen)))))
        strengths = dict(zip(STRENGTHS, chosen, strict=True))
        steps = tally.result().pairings[::-1]
        return Levels(
            type(self._dealing.start).__name__, strengths, self._seed, steps, tuple(curve)
        )

    def _learn(self, pairs: list[tuple[float, float]]) -> None:
        strengths = sorted({strength for pair in pairs for strength in pair})
        entrants = [Entrant(f"level:strength={each}", Level(strength=each)) for each in strengths]
        tables = [tuple(sorted(map(strengths.index, pair))) for pair in pairs if len(set(pair)) > 1]
        for (first, second), meetings in self._play(entrants, tables).meetings.items():
            self._meetings.append((strengths[first], strengths[second], meetings))

    def _play(self, entrants: list[Entrant], tables: Sequence[tuple[int, ...]]) -> Tally:
        self._matches += 1
        seed = derived_seed(self._seed, self._matches)
        schedule = schedule_for(self._dealing, list(dict.fromkeys(tables)), self._games, None, seed)
        tally = Tally([each.name for each in entrants], len(schedule), seed, None)
        lineup = Lineup(self._dealing, tuple(entrants))
        play_out(self._executor, lineup, schedule, tally, self._after_game)
        return tally

    def _curve(self) -> list[tuple[float, float]]:
        strengths = sorted({strength for meeting in self._meetings for strength in meeting[:2]})
        pooled: defaultdict[tuple[int, int], Meetings] = defaultdict(Meetings)
        for first, second, meetings in self._meetings:
            pooled[strengths.index(first), strengths.index(second)].absorb(meetings)
        elos = rising([elo for elo, _ in ratings.rate(len(strengths), pooled)])
        return [(each, round(elo - elos[0], 1)) for each, elo in zip(strengths, elos, strict=True)]


def _ties_to_ladder(guesses: list[float], ladder: list[float]) -> list[tuple[float, float]]:
    """Each guess against the nearest other rung: that ties the two sets of ratings together."""
    return [
        (guess, min((rung for rung in ladder if rung != guess), key=lambda r: abs(r - guess)))
        for guess in guesses
    ]


def rising(values: Sequence[float]) -> list[float]:
    """The nearest sequence that never falls, by pooling adjacent violators (Ayer et al., 1955)."""
    pools: list[tuple[float, int]] = []
    for value in values:
        total, count = value, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            earlier = pools.pop()
            total, count = total + earlier[0], count + earlier[1]
        pools.append((total, count))
    return [total / count for total, count in pools for _ in range(count)]


def evenly_spaced(curve: Sequence[tuple[float, float]], count: int) -> list[float]:
    """The strengths, from the curve's first to its last, at equal steps of its rising Elo."""
    (weakest, low), (strongest, high) = curve[0], curve[-1]
    found = []
    for step in range(1, count - 1):
        share = step / (count - 1)
        target, strength = low + share * (high - low), weakest + share * (strongest - weakest)
        for (before, below), (after, above) in itertools.pairwise(curve):
            if below < target <= above:
                strength = before + (after - before) * (target - below) / (above - below)
        found.append(round(strength, DIGITS))
    return [weakest, *found, strongest]
