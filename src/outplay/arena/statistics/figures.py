"""The figures of a match."""

from dataclasses import dataclass

from outplay.arena.statistics.sprt import SprtResult


@dataclass(frozen=True)
class Standing:
    bot: str
    score: float
    """The share of the points, from 0 to 1: of the opponents beaten, with a tie as a half."""
    elo: float
    """The mean over the bots is zero."""
    elo_error: float
    """Half the width of the 95% interval."""
    games: int
    wins: int
    draws: int
    """Games in which it came first alone, and in which it shared the first place."""
    losses: int
    forfeits: int
    payoff: float | None
    """Its mean, in the games that the rules have ended."""


@dataclass(frozen=True)
class Pairing:
    """Two bots' games against each other. All is told from the side of `bot`."""

    bot: str
    opponent: str
    score: float
    elo: float
    """Its lead over the opponent."""
    elo_error: float
    games: int
    wins: int
    draws: int
    losses: int
    """Each of its seats is compared with each of the opponent's."""


@dataclass(frozen=True)
class SeatScore:
    """How the games went for whoever sat in one seat."""

    score: float
    error: float
    """Half the width of the 95% interval."""


@dataclass(frozen=True)
class ForfeitedGame:
    game: int
    bot: str
    reason: str


@dataclass(frozen=True)
class MatchFigures:
    games: int
    """How many have been counted."""
    planned: int
    seed: int
    standings: tuple[Standing, ...]
    """The strongest first."""
    pairings: tuple[Pairing, ...]
    """In the order in which the bots were given."""
    forfeits: tuple[ForfeitedGame, ...]
    """The first hundred."""
    sprt: SprtResult | None
    num_players: int
    """The seats in one game."""
    seats: tuple[SeatScore, ...] = ()
    """From the first player on. A game for one has none."""
