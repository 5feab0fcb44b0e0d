"""What `outplay.balance` returns."""

from dataclasses import dataclass
from typing import Any

from outplay.arena.statistics.figures import Pairing


@dataclass(frozen=True)
class Seat:
    score: float
    """From 0 to 1: the share of the other players beaten, with a tie as a half."""
    error: float
    """Half the width of the 95% interval."""
    wins: float
    """The share of the games in which it came first alone."""
    payoff: float | None
    """Its mean, in the games that the rules have ended."""


@dataclass(frozen=True)
class Length:
    """In players' moves."""

    mean: float
    median: float
    p10: float
    p90: float
    counts: tuple[tuple[int, int], ...]
    """Each length, with the number of games that had it."""


@dataclass(frozen=True)
class Lead:
    """Who leads is judged by the bot's own values."""

    changes: float
    """The mean for a game."""
    decided: float | None
    """The median share of a won game that had passed when its winner took the lead for good."""
    leader_wins: tuple[float | None, ...]
    """After each tenth of a won game but the last: how often whoever led went on to win."""


@dataclass(frozen=True)
class Opening:
    """The first move of a game at which there was a choice."""

    move: str
    seat: int
    games: int
    score: float
    error: float


@dataclass(frozen=True)
class Move:
    move: str
    """Its text, or its `outplay_move_kind`."""
    offered: int
    """The turns at which it was legal."""
    chosen: int
    score: float | None
    """Of the players who chose it, each counted once a game."""
    error: float | None


@dataclass(frozen=True)
class Stat:
    mean: float
    spread: float
    """The standard deviation."""
    lowest: float
    highest: float
    games: int


@dataclass(frozen=True)
class Variant:
    options: dict[str, Any]
    games: int
    distinct: int
    """How many of the games differ."""
    draws: float
    """The share with no single winner."""
    unfinished: float
    """The share that was stopped at the limit of moves. They are among the draws."""
    seats: tuple[Seat, ...]
    length: Length
    choices: float
    """The mean number of legal moves at a player's turn."""
    lead: Lead | None
    """None in a game for one, or if the bot gives no values."""
    skill: tuple[Pairing, ...]
    """Each level against the one below it, the weakest first."""
    openings: tuple[Opening, ...]
    """The best first."""
    moves: tuple[Move, ...]
    """The most chosen first."""
    stats: dict[str, Stat]
    findings: tuple[str, ...]
    remarks: tuple[str, ...]
    """On how the games were played, where that bears on the figures."""


@dataclass(frozen=True)
class Report:
    game: str
    bot: str
    seed: int
    games: int
    """How many have been played in all, those of the ladder included."""
    planned: int
    variants: tuple[Variant, ...]
