"""Pins, hands and deals, and the integers that stand for moves."""

from itertools import combinations_with_replacement
from math import factorial, prod

from outplay.games.pinpoint.board import SIZE

RED, GREEN, PURPLE, YELLOW, JOKER = PINS = range(5)
COLOURS = (RED, GREEN, PURPLE, YELLOW)
OPPOSITE = (GREEN, RED, YELLOW, PURPLE)
HAND_SIZE = 4

DEALS = tuple(
    tuple(map(pins.count, PINS)) for pins in combinations_with_replacement(PINS, HAND_SIZE)
)
"""The 70 hands that can be dealt. A hand is a count of each kind of pin."""
FIRST_DEAL = 8 * SIZE
"""The moves from here on are the `DEALS`. Those below are placements."""


def placement(cell: int, colour: int, is_joker: bool = False) -> int:
    return 8 * cell + 4 * is_joker + colour


def cell_of(move: int) -> int:
    return move >> 3


def colour_of(move: int) -> int:
    return move & 3


def uses_joker(move: int) -> bool:
    return move & 4 != 0


def deal_chances(jokers: float) -> tuple[float, ...]:
    """The probability of each of the `DEALS`, where this share of all pins are Jokers."""
    shares = [(1 - jokers) / len(COLOURS)] * len(COLOURS) + [jokers]
    return tuple(
        factorial(HAND_SIZE)
        * prod(share**count / factorial(count) for share, count in zip(shares, hand, strict=True))
        for hand in DEALS
    )
