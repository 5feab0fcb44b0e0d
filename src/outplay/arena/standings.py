"""What a match has shown so far."""

import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from os import PathLike

from outplay.arena import reports
from outplay.arena.records import Record, points_of
from outplay.arena.statistics import ratings
from outplay.arena.statistics.figures import (
    ForfeitedGame,
    MatchFigures,
    Pairing,
    SeatScore,
    Standing,
)
from outplay.arena.statistics.ratings import Meetings
from outplay.arena.statistics.shares import Share
from outplay.arena.statistics.sprt import Sprt, SprtResult
from outplay.contract.display.notebook import ShownAsText
from outplay.explain.pictures.saving import plot_format
from outplay.text import replace_file

FORFEITS_KEPT = 100

_WIN, _DRAW, _LOSS = range(3)
_Place = tuple[int, int]
"""A bot, and how a game went for it."""


@dataclass(frozen=True)
class MatchResult(MatchFigures, ShownAsText):
    def __str__(self) -> str:
        return reports.as_text(self)

    def write_csv(self, path: str | PathLike[str]) -> None:
        """Save the standings for a spreadsheet."""
        replace_file(path, reports.as_csv(self))

    def plot(self, path: str | PathLike[str]) -> None:
        """Save a plot of the ratings as SVG, PNG or PDF, by the file's ending."""
        replace_file(path, reports.as_plot(self, plot_format(path)))


class Tally:
    """Counts games in the order of their numbers, whatever the order in which they finish.

    So a sequential test stops at the same game wherever the match runs, and does not favour the
    results that come quickly. It keeps only sums, and the few games that have come early.
    """

    def __init__(self, names: Sequence[str], planned: int, seed: int, sprt: Sprt | None) -> None:
        self._names, self._planned, self._seed, self._sprt = names, planned, seed, sprt
        self.meetings: defaultdict[tuple[int, int], Meetings] = defaultdict(Meetings)
        self.counted = 0
        self.is_decided = False
        self._early: dict[int, Record] = {}
        self._round = 0
        self._in_round: dict[tuple[int, int], tuple[int, float]] = {}
        self._forfeits: list[ForfeitedGame] = []
        self._forfeit_counts: Counter[int] = Counter()
        self._players = self._most_bots = 2
        self._contest: list[tuple[int, float]] = []
        """The bots of the latest game, with their results. In a game for one: of the round."""
        self._places: Counter[_Place] = Counter()
        self._games: Counter[tuple[int, int]] = Counter()
        self._payoffs: dict[int, tuple[int, float]] = {}
        self._by_seat: list[Share] = []
        self._round_points: list[tuple[float, ...]] = []

    def has(self, number: int) -> bool:
        return number <= self.counted or number in self._early

    @property
    def finished(self) -> int:
        return self.counted + (0 if self.is_decided else len(self._early))

    def add(self, record: Record) -> None:
        """A game that is already here is not counted again."""
        if not self.has(record.number):
            self._early[record.number] = record
        while self.counted + 1 in self._early and not self.is_decided:
            self.counted += 1
            self._count(self._early.pop(self.counted))
            if self.counted % max(self._players, 2) == 0 and (test := self._test()):
                self.is_decided = test.verdict is not None

    def _test(self) -> SprtResult | None:
        if self._sprt is None:
            return None
        comparisons = max(self._players * (self._players - 1), 1)
        return self._sprt.judge(self.meetings.get((0, 1), Meetings()), comparisons)

    def stop(self) -> None:
        """No more games will come, so those that came early need not wait, unless for a test."""
        if not self._sprt:
            for number in sorted(self._early):
                self.counted += 1
                self._count(self._early.pop(number))

    def _count(self, record: Record) -> None:
        self._players = len(record.seats)
        is_new_round = record.round != self._round
        if is_new_round:
            self._round, self._in_round = record.round, {}
            self._by_seat, self._round_points = self._seat_shares(), []
        self._round_points.append(record.points)
        if is_new_round or self._players > 1:
            self._places.update(_places_in(self._contest))
            self._contest = []
        for seat, bot in enumerate(record.seats):
            self._enter(bot, _merit(record, seat))
            if record.payoffs:
                count, total = self._payoffs.get(bot, (0, 0.0))
                self._payoffs[bot] = count + 1, total + record.payoffs[seat]
        present = sorted({bot for bot, _ in self._contest})
        self._most_bots = max(self._most_bots, len(present))
        for pair in itertools.combinations(present, 2):
            # A lone player's game counts for both once the other has played the same deal.
            self._games[pair] += 1 if self._players > 1 else 2 * (record.seats[0] in pair)
        if record.forfeit:
            bot = record.seats[record.forfeit.seat]
            self._forfeit_counts[bot] += 1
            if len(self._forfeits) < FORFEITS_KEPT:
                reason = record.forfeit.reason
                self._forfeits.append(ForfeitedGame(record.number, self._names[bot], reason))

    def _seat_shares(self) -> list[Share]:
        """The games of a round share their opening and their luck, so they are one trial."""
        columns = list(zip(*self._round_points, strict=False))
        before = self._by_seat or [Share()] * len(columns)
        return [
            share.plus(sum(points), len(points))
            for share, points in zip(before, columns, strict=False)
        ]

    def _enter(self, bot: int, merit: float) -> None:
        """Compare one result with the others of its contest."""
        for rival in self._contest:
            (first, mine), (second, theirs) = sorted([rival, (bot, merit)])
            if first != second:
                pair, points = (first, second), points_of((mine, theirs))[0]
                so_far = self._in_round.get(pair, (0, 0))
                self._in_round[pair] = self.meetings[pair].add(points, so_far)
        self._contest.append((bot, merit))

    def result(self) -> MatchResult:
        rated = ratings.rate(len(self._names), self.meetings)
        places = self._places + Counter(_places_in(self._contest))
        standings = [self._standing(bot, *rating, places) for bot, rating in enumerate(rated)]
        met = sorted(pair for pair, each in self.meetings.items() if each.games)
        by_seat = self._seat_shares() if self._players > 1 else []
        return MatchResult(
            games=self.counted,
            planned=self._planned,
            seed=self._seed,
            standings=tuple(sorted(standings, key=lambda each: -each.elo)),
            pairings=tuple(self._pairing(*pair) for pair in met),
            forfeits=tuple(self._forfeits),
            sprt=self._test(),
            num_players=self._players,
            seats=tuple(SeatScore(each.mean, each.error) for each in by_seat),
        )

    def _standing(self, bot: int, elo: float, error: float, places: Counter[_Place]) -> Standing:
        points = comparisons = 0.0
        for (first, second), each in self.meetings.items():
            if bot in (first, second):
                points += each.points if bot == first else each.games - each.points
                comparisons += each.games
        wins, draws, losses = (places[bot, place] for place in (_WIN, _DRAW, _LOSS))
        finished, total = self._payoffs.get(bot, (0, 0.0))
        return Standing(
            self._names[bot],
            points / comparisons if comparisons else 0.5,
            elo,
            round(error * ratings.shared_luck(self._most_bots), 6),
            wins + draws + losses,
            wins,
            draws,
            losses,
            self._forfeit_counts[bot],
            total / finished if finished else None,
        )

    def _pairing(self, first: int, second: int) -> Pairing:
        each = self.meetings[first, second]
        elo, error = ratings.difference(each)
        counts = self._games[first, second], each.wins, each.draws, each.losses
        names = self._names[first], self._names[second]
        return Pairing(*names, each.points / each.games, elo, error, *counts)


def _merit(record: Record, seat: int) -> float:
    if len(record.seats) > 1:
        return record.points[seat]
    return record.payoffs[0] if record.payoffs else -math.inf


def _places_in(contest: list[tuple[int, float]]) -> list[_Place]:
    """A bot with several seats is placed by its best."""
    top = max((merit for _, merit in contest), default=0)
    leaders = {bot for bot, merit in contest if merit == top}
    shared = _WIN if len(leaders) == 1 else _DRAW
    return [(bot, shared if bot in leaders else _LOSS) for bot in {bot for bot, _ in contest}]


def is_standings(text: str) -> bool:
    """Whether this is what `write_csv` writes, with no column or row of notes added."""
    header, *rows = text.strip().split("\n")
    names = [field.name for field in fields(Standing)]
    row = re.compile(rf'(?:"(?:[^"]|"")*"|[^,]*),[-+.\de]+(?:,[-+.\de]*){{{len(names) - 2}}}')
    return header == ",".join(names) and all(map(row.fullmatch, rows))
