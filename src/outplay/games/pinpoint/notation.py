"""Moves as text: `R@c3`, `JR@c3` for a Joker, and `RRGJ` for a deal."""

import re
import unicodedata
from collections.abc import Sequence

from outplay.errors import IllegalMoveError, UnreadableMoveError
from outplay.game import CHANCE
from outplay.games.pinpoint.board import EMPTY, SIDE, cell_at, place_of
from outplay.games.pinpoint.pins import (
    DEALS,
    FIRST_DEAL,
    HAND_SIZE,
    JOKER,
    cell_of,
    colour_of,
    placement,
    uses_joker,
)
from outplay.games.pinpoint.rules import Rules

LETTERS = "RGPYJ"
NAMES = ("red", "green", "purple", "yellow", "Joker")
COLUMNS = "abcdefghij"

_PLACEMENT = re.compile(r"(J?)([RGPY])@?([A-Z])([0-9]{1,2})")
_DEAL = re.compile(f"[{LETTERS}]{{{HAND_SIZE}}}")
_TEXT_SHOWN = 20


def cell_name(cell: int) -> str:
    column, row = place_of(cell)
    return f"{COLUMNS[column]}{row + 1}"


def hand_text(hand: Sequence[int]) -> str:
    return "".join(letter * count for letter, count in zip(LETTERS, hand, strict=True))


def hand_of(letters: str) -> list[int]:
    return [letters.count(letter) for letter in LETTERS]


def move_text(move: int) -> str:
    if move >= FIRST_DEAL:
        return hand_text(DEALS[move - FIRST_DEAL])
    return f"{'J' * uses_joker(move)}{LETTERS[colour_of(move)]}@{cell_name(cell_of(move))}"


def read_move(game: Rules, text: str) -> int:
    """Case, spaces and the `@` are up to the writer."""
    typed = "".join(unicodedata.normalize("NFKC", text).upper().split())
    shown = repr(text if len(text) <= _TEXT_SHOWN else text[:_TEXT_SHOWN] + "...")
    if match := _PLACEMENT.fullmatch(typed):
        joker, letter, column, row = match.groups()
        place = COLUMNS.find(column.lower()), int(row) - 1
        if not all(0 <= each < SIDE for each in place):
            raise IllegalMoveError(f"{shown} is off the board, which runs from a1 to j10.")
        move = placement(cell_at(*place), LETTERS.index(letter), bool(joker))
    elif _DEAL.fullmatch(typed):
        move = FIRST_DEAL + DEALS.index(tuple(hand_of(typed)))
    else:
        raise UnreadableMoveError(
            f"Cannot read {shown} as a move. Write R@c3 for a red pin on c3, JR@c3 for a Joker "
            "played as red, or RRGJ for a deal. The colours are R, G, P and Y."
        )
    if objection := _objection(game, move):
        raise IllegalMoveError(f"{shown} is not legal here: {objection}.")
    return move


def _objection(game: Rules, move: int) -> str:
    if game.is_over():
        return "the game is over"
    if move >= FIRST_DEAL:
        if game.turn != CHANCE:
            return "no deal is due, so place a pin, as in R@c3"
        return "" if game.chance_weight(move) else f"it is never dealt with jokers={game.jokers:g}"
    if game.turn == CHANCE:
        return "a deal comes first, such as RRGJ"
    if game.board[cell_of(move)] != EMPTY:
        return f"{cell_name(cell_of(move))} is taken"
    hand, pin = game.hands[game.placer], JOKER if uses_joker(move) else colour_of(move)
    return "" if hand[pin] else f"the hand, {hand_text(hand)}, has no {NAMES[pin]} pin"
