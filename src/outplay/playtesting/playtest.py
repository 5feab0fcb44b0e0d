"""The games of one variant: which are to be played, and what has come of them."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from outplay.analysis.scale import scale_of
from outplay.arena.lineup import Entrant, Limits, Lineup, entrant_of
from outplay.arena.openings import Openings, read_openings
from outplay.arena.records import Fixture, Record, derived_seed
from outplay.arena.schedule import Schedule, games_a_round
from outplay.arena.standings import Tally
from outplay.bots.bot import Bot
from outplay.contract.hidden.declaration import is_open
from outplay.errors import InputError
from outplay.playtesting.figures import variant_of
from outplay.playtesting.notes import Notetaker
from outplay.playtesting.report import Variant
from outplay.playtesting.sample import Played, Sample, played
from outplay.playtesting.variants import Start
from outplay.playtesting.variety import Varied

PILOT_GAMES = 8
LADDER = ("hard", "medium", "easy", "random")
STEPS = ((0, 1), (1, 2), (2, 3))

Stage = tuple[Lineup, Iterator[Fixture]]


class Plan(NamedTuple):
    entrant: Entrant
    games: int
    ladder: int
    """The games of each step."""
    openings: object
    limits: Limits
    seed: int

    @property
    def numbers(self) -> int:
        """How many a variant sets aside for its games: the pilot's, the rest, and the ladder's."""
        return PILOT_GAMES + self.games + len(STEPS) * self.ladder


class Playtest:
    """The first games are a pilot. If the bot repeats itself there, it is made to vary."""

    def __init__(self, start: Start, plan: Plan, index: int) -> None:
        self.start, self._plan, self._offset = start, plan, index * plan.numbers
        self._seed = derived_seed(plan.seed, index)
        given = 0 if plan.openings is None else plan.openings
        self.openings = read_openings(given, start.dealing, plan.games, self._seed)
        self._pilot = min(PILOT_GAMES, plan.games)
        self._kinds: dict[str, int] = {}
        self._games: dict[int, Played | str] = {}
        """By number. For a game that was forfeited, the reason."""
        self._ladder = Tally(LADDER, len(STEPS) * plan.ladder, self._seed, None)

    def add(self, record: Record) -> None:
        number = record.number - self._offset
        if (step := number - PILOT_GAMES - self._plan.games) > 0:
            self._ladder.add(dataclasses.replace(record, number=step))
        else:
            lost = record.forfeit
            self._games[number] = lost.reason if lost else played(record, self._kinds)

    @property
    def finished(self) -> int:
        return len(self._games) - self._pilot * self._repeats() + self._ladder.finished

    def _pilot_games(self) -> list[Played]:
        games = (self._games.get(number) for number in range(1, self._pilot + 1))
        return [each for each in games if isinstance(each, Played)]

    def _repeats(self) -> bool:
        games = self._pilot_games()
        is_plain = is_open(self.start.game) and not self.start.dealing.is_fresh
        is_due = is_plain and self._plan.openings is None and len(games) == self._pilot
        return is_due and 2 * len({each.digest for each in games}) <= len(games)

    def _has_values(self) -> bool:
        is_ours = isinstance(self._plan.entrant.bot, Bot)
        return is_ours and any(each.notes["leads"] is not None for each in self._pilot_games())

    def _counted(self) -> range:
        first = 1 + self._pilot * self._repeats()
        return range(first, first + self._plan.games)

    def stages(self) -> Iterator[Stage]:
        """Each is made once the games of the one before have been added."""
        game, entrant, openings = self.start.game, self._plan.entrant, self.openings
        scale = scale_of(game, game)
        observer = functools.partial(Notetaker, scale, game.num_players)
        lineup = Lineup(self.start.dealing, (entrant,), self._plan.limits, observer)
        yield lineup, self._self_play(range(1, self._pilot + 1), openings)
        if not self._pilot_games():
            raise InputError(f"{entrant.name} forfeited every game: it {self._games[1]}")
        if self._repeats() and self._has_values():
            varied = Entrant(entrant.name, Varied(entrant.bot, scale))
            lineup = dataclasses.replace(lineup, entrants=(varied,))
        elif self._repeats():
            openings = read_openings(None, self.start.dealing, self._plan.games, self._seed)
        yield lineup, self._self_play(self._counted(), openings)
        if self._plan.ladder:
            limits = dataclasses.replace(self._plan.limits, seconds=None)
            yield Lineup(self.start.dealing, tuple(map(entrant_of, LADDER)), limits), self._climb()

    def _self_play(self, numbers: Iterable[int], openings: Openings) -> Iterator[Fixture]:
        """Each game is a round of its own, so that no two share their luck."""
        seats = (0,) * self.start.game.num_players
        for number in numbers:
            if number not in self._games:
                at, luck = self._offset + number, derived_seed(self._seed, number)
                yield Fixture(at, at, seats, openings.get(number - 1), luck)

    def _climb(self) -> Iterator[Fixture]:
        game, games = self.start.game, self._plan.ladder
        rounds = math.ceil(games / games_a_round(STEPS[0], game.num_players))
        seed = derived_seed(self._seed, "ladder")
        openings = read_openings(None, self.start.dealing, rounds, seed)
        before = self._offset + PILOT_GAMES + self._plan.games
        for each in Schedule(STEPS, game.num_players, games, openings, seed).fixtures():
            if not self._ladder.has(each.number):
                yield each._replace(number=before + each.number)

    def variant(self, variants: int) -> Variant | None:
        """None before the first game. `variants` is how many there are in all."""
        ended = [self._games[number] for number in self._counted() if number in self._games]
        if not (games := [each for each in ended if isinstance(each, Played)]):
            return None
        remarks = []
        if self._repeats():
            remarks.append(
                f"{self._plan.entrant.name} repeats its games, so "
                + (
                    "it chose at random among the moves that it found about equal."
                    if self._has_values()
                    else "each began with a few random moves."
                )
            )
        if reasons := [each for each in ended if isinstance(each, str)]:
            remarks.append(f"Forfeits are left out: {len(reasons):,}. The first: {reasons[0]}")
        sample = Sample(games, self._kinds)
        is_contest = sample.players == 1 or not sample.is_cooperative
        skill = self._ladder.result().pairings[::-1] if is_contest else ()
        return variant_of(self.start.options, sample, skill, remarks, variants)
