"""A game to be played, and a game that has been."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Opening(NamedTuple):
    position: str | None = None
    """Text for the game's `from_text`. None is the position at which the match starts."""
    moves: tuple[str, ...] = ()
    deal: int | None = None
    """For a game that is dealt afresh, the number of this deal."""


class Fixture(NamedTuple):
    number: int
    """Its place in the match, from 1."""
    round: int
    """The games of a round have the same bots, opening and luck; only the seats rotate."""
    seats: tuple[int, ...]
    """For each player of the game, an index into the match's bots."""
    opening: Opening
    seed: int
    """The same for each game of the round."""


class Forfeit(NamedTuple):
    seat: int
    reason: str


@dataclass(frozen=True)
class Record:
    number: int
    round: int
    seats: tuple[int, ...]
    opening: Opening
    moves: tuple[str, ...]
    """Those after the opening."""
    ending: str
    """One of `ENDINGS`."""
    points: tuple[float, ...]
    """For each seat, from 0 to 1. A lone player has 1 for finishing the game."""
    payoffs: tuple[float, ...] | None = None
    forfeit: Forfeit | None = None
    notes: dict[str, Any] | None = None
    """What the lineup's observer made of the game, as JSON values."""


BY_RULES, REPETITION, MOVE_LIMIT, FORFEIT, RESIGNATION = ENDINGS = (
    "rules",
    "repetition",
    "move limit",
    "forfeit",
    "resignation",
)


def record_of(
    fixture: Fixture,
    moves: Sequence[str],
    ending: str,
    payoffs: Sequence[float] | None = None,
    forfeit: Forfeit | None = None,
    resigned: int | None = None,
) -> Record:
    """A game that its rules did not end is a draw, but for a player who forfeits or resigns."""
    seats = range(len(fixture.seats))
    loser = forfeit.seat if forfeit else resigned
    results = payoffs or [seat != loser for seat in seats]
    return Record(
        *fixture[:4],
        moves=tuple(moves),
        ending=ending,
        points=points_of(results) if payoffs or len(seats) > 1 else (0.0,),
        payoffs=tuple(payoffs) if payoffs else None,
        forfeit=forfeit,
    )


def points_of(payoffs: Sequence[float]) -> tuple[float, ...]:
    """The share of the other players that each has beaten. A tie counts a half."""
    if len(payoffs) == 1:
        return (1.0,)
    return tuple(
        (sum((mine > other) + (mine == other) / 2 for other in payoffs) - 0.5) / (len(payoffs) - 1)
        for mine in payoffs
    )


def derived_seed(*parts: object) -> int:
    """A seed for one purpose, the same in every process and unrelated to any other."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:8]) >> 1
