"""Who plays whom, in which seats and in which order."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from outplay.arena.openings import Openings
from outplay.arena.records import Fixture, derived_seed

Table = tuple[int, ...]
"""The bots that meet in one round."""


def tables_for(bots: int, players: int, gauntlet: bool) -> list[Table]:
    """Every group of bots; in a gauntlet, every group that has the first.

    In a game for one, all the bots take turns at a single table.
    """
    groups = itertools.combinations(range(bots), min(bots, players) if players > 1 else bots)
    return [group for group in groups if not gauntlet or group[0] == 0]


def games_a_round(table: Table, players: int) -> int:
    return players if players > 1 else len(table)


@dataclass(frozen=True)
class Schedule:
    """The tables take turns, a round each, so a match that is cut short is still balanced."""

    tables: Sequence[Table]
    players: int
    games: int
    """At each table."""
    openings: Openings
    seed: int
    first_opening: int = 0

    def __len__(self) -> int:
        return self.games * len(self.tables)

    def fixtures(self, after: int = 0) -> Iterator[Fixture]:
        """Those with a number above this one. They are made only as they are needed."""
        size, number, rounds = games_a_round(self.tables[0], self.players), 0, itertools.count(1)
        for lap, played in enumerate(range(0, self.games, size), self.first_opening):
            opening = None
            for table, round_number in zip(self.tables, rounds, strict=False):
                for shift in range(min(size, self.games - played)):
                    number += 1
                    if number > after:
                        opening = opening or self.openings.get(lap)
                        luck = derived_seed(self.seed, lap, table)
                        ring = self._ring(table, lap, luck)
                        seats = (ring[shift:] + ring[:shift])[: self.players]
                        yield Fixture(number, round_number, seats, opening, luck)

    def _ring(self, table: Table, lap: int, luck: int) -> Table:
        """The order round the table. Spare seats go to copies of all the bots but the first."""
        if self.players <= 2:
            return table
        first, *others = table
        rest = [others[(lap + seat) % len(others)] for seat in range(self.players - 1)]
        random.Random(derived_seed(luck, "seats")).shuffle(rest)  # it matters whom one follows
        return (first, *rest)
