"""The games of one variant, as arrays to do statistics on."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outplay.arena import records
from outplay.arena.records import Record
from outplay.playtesting.notes import COUNTS, NOBODY

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


class Played(NamedTuple):
    """One game, without the bulk of its moves."""

    points: tuple[float, ...]
    payoffs: tuple[float, ...] | None
    ending: str
    digest: int
    notes: dict[str, Any]
    seats: NDArray[np.int8]
    kinds: NDArray[np.int32]
    counts: NDArray[np.float32]
    """A row for each seat and kind of move that was offered to it."""


def played(record: Record, kinds: dict[str, int]) -> Played:
    """`kinds` numbers the kinds of move, and gains any that are new."""
    notes = dict(record.notes or {})
    rows = [
        (seat, kinds.setdefault(kind, len(kinds)), counts)
        for seat, offered in enumerate(notes.pop("counts"))
        for kind, counts in offered.items()
    ]
    return Played(
        record.points,
        record.payoffs,
        record.ending,
        hash((record.opening, record.moves)),
        notes,
        np.array([row[0] for row in rows], np.int8),
        np.array([row[1] for row in rows], np.int32),
        np.array([row[2] for row in rows], np.float32).reshape(-1, len(COUNTS)),
    )


class Sample:
    def __init__(self, games: Iterable[Played], kinds: Iterable[str]) -> None:
        self.games = list(games)
        self.kinds = list(kinds)
        self.players = len(self.games[0].points)
        points = np.array([each.points for each in self.games])
        results = {each.payoffs for each in self.games if each.payoffs}
        is_shared = all(len(set(payoffs)) == 1 for payoffs in results)
        self.is_cooperative = self.players == 1 or (is_shared and len(results) > 1)
        """Whether the players win or lose together, as a lone player does."""
        self.scores: Floats = self._ranged(results) if self.is_cooperative else points
        """For each game and seat."""
        is_top = points == points.max(axis=1, keepdims=True)
        has_winner = (is_top.sum(axis=1) == 1) & (not self.is_cooperative)
        self.winners: Ints = np.where(has_winner, points.argmax(axis=1), NOBODY)
        self.unfinished = sum(each.ending == records.MOVE_LIMIT for each in self.games)

        # Each of these has a row for each game, seat and kind of move that was offered to it.
        sizes = [len(each.kinds) for each in self.games]
        self.row_game: Ints = np.repeat(np.arange(len(self.games)), sizes)
        self.row_seat: Ints = np.concatenate([g.seats for g in self.games], dtype=np.int64)
        self.row_kind: Ints = np.concatenate([g.kinds for g in self.games], dtype=np.int64)
        self.row_counts = np.concatenate([each.counts for each in self.games])
        self.row_score: Floats = self.scores[self.row_game, self.row_seat]

    def __len__(self) -> int:
        return len(self.games)

    def by_kind(self, values: Any) -> Floats:
        """The sums of a column of the rows."""
        return np.bincount(self.row_kind, values, len(self.kinds)).astype(np.float64)

    def _ranged(self, results: set[tuple[float, ...]]) -> Floats:
        """With nobody to beat, the score is the payoff's place between the worst and the best."""
        lowest, highest = min(results, default=(0,))[0], max(results, default=(0,))[0]

        def score(payoff: float) -> float:
            return (payoff - lowest) / (highest - lowest) if highest > lowest else 0.5

        scores = [score(each.payoffs[0]) if each.payoffs else 0.0 for each in self.games]
        return np.repeat(np.array(scores)[:, None], self.players, axis=1)

    def leaders_at(self, share: float) -> Ints:
        """Who led each game when this share of it had been played."""

        def leader(notes: dict[str, Any]) -> int:
            past = [seat for at, seat in notes["leads"] or () if at <= share * notes["length"]]
            return int(past[-1]) if past else NOBODY

        return np.array([leader(each.notes) for each in self.games])

    def openings(self) -> dict[tuple[int, str], Ints]:
        """For each seat and first move, the games that began so."""
        games: dict[tuple[int, str], list[int]] = {}
        for at, each in enumerate(self.games):
            if first := each.notes["first"]:
                games.setdefault((first[0], first[1]), []).append(at)
        return {opening: np.array(found) for opening, found in games.items()}
