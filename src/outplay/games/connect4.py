"""Connect Four on bitboards. A move is a column, 1 to 7.

Each column takes seven bits, from the bottom up. The seventh stays empty, so that a shifted line
cannot run from the top of one column into the next. The layout is John Tromp's.
"""

import math
from collections.abc import Iterator
from typing import Any, Self

from outplay.bits import lowest_bit, popcount
from outplay.errors import InputError
from outplay.game import Game

COLUMNS = 7
ROWS = 6
STRIDE = ROWS + 1
BOTTOM = sum(1 << (STRIDE * column) for column in range(COLUMNS))
BOARD = BOTTOM * ((1 << ROWS) - 1)
FIRST_COLUMN = (1 << ROWS) - 1
CENTRE = FIRST_COLUMN << (STRIDE * 3)
MIDDLE = CENTRE | CENTRE << STRIDE | CENTRE >> STRIDE
WHOLE = (1 << STRIDE) - 1
LEFT = (1 << 3 * STRIDE) - 1
OUTER = WHOLE | WHOLE << 4 * STRIDE
EVEN = WHOLE << STRIDE | WHOLE << 3 * STRIDE | WHOLE << 5 * STRIDE
# When the board fills, the first player gets rows 1, 3 and 5, and the second the others.
OWN_ROWS = (BOTTOM * 0b010101, BOTTOM * 0b101010)

COLOURS = {"X": "red", "O": "yellow"}

THREAT_WEIGHT = 4
OWN_ROW_WEIGHT = 4
EVALUATION_SCALE = 256


def column_cells(column: int) -> int:
    return FIRST_COLUMN << (STRIDE * (column - 1))


def has_four(stones: int) -> bool:
    for step in (1, STRIDE - 1, STRIDE, STRIDE + 1):
        pairs = stones & (stones >> step)
        if pairs & (pairs >> (2 * step)):
            return True
    return False


def completions(stones: int) -> int:
    """The cells, empty or not, that would give these stones four in a row."""
    cells = (stones << 1) & (stones << 2) & (stones << 3)
    for step in (STRIDE - 1, STRIDE, STRIDE + 1):
        before, after = (stones << step) & BOARD, stones >> step
        cells |= before & (stones << (2 * step)) & ((stones << (3 * step)) | after) & BOARD
        cells |= after & (stones >> (2 * step)) & ((stones >> (3 * step)) | before)
    return cells & BOARD


def mirrored(cells: int) -> int:
    """The three columns at each side change places, and then the outer two of each three."""
    cells = cells & WHOLE << 3 * STRIDE | (cells & LEFT) << 4 * STRIDE | cells >> 4 * STRIDE & LEFT
    return cells & EVEN | (cells & OUTER) << 2 * STRIDE | cells >> 2 * STRIDE & OUTER


class ConnectFour(Game):
    def __init__(self) -> None:
        self.mover = 0  # the stones of the player to move
        self.waiter = 0
        self.turn = 0

    def playable(self) -> int:
        """The lowest empty cell of each column."""
        return ((self.mover | self.waiter) + BOTTOM) & BOARD

    def moves(self) -> Iterator[int]:
        playable = self.playable()
        for column in range(1, COLUMNS + 1):
            if playable & column_cells(column):
                yield column

    def play(self, move: int) -> None:
        stone = self.playable() & column_cells(move)
        self.mover, self.waiter = self.waiter, self.mover | stone
        self.turn = 1 - self.turn

    def is_over(self) -> bool:
        return has_four(self.waiter) or self.mover | self.waiter == BOARD

    def payoff(self, player: int) -> int:
        if not has_four(self.waiter):
            return 0
        return -1 if player == self.turn else 1

    def evaluate(self, player: int) -> float:
        lead = self.prospects(self.mover, self.turn) - self.prospects(self.waiter, 1 - self.turn)
        return (lead if player == self.turn else -lead) / EVALUATION_SCALE

    def prospects(self, stones: int, player: int) -> int:
        threats = completions(stones) & ~(self.mover | self.waiter)
        return (
            THREAT_WEIGHT * popcount(threats)
            + OWN_ROW_WEIGHT * popcount(threats & OWN_ROWS[player])
            + 2 * popcount(stones & CENTRE)
            + popcount(stones & MIDDLE)
        )

    def move_priority(self, move: int) -> int:
        """Win, else block, else make the most threats; of equals, take the most central."""
        stone = self.playable() & column_cells(move)
        if stone & completions(self.mover):
            return 2000
        if stone & completions(self.waiter):
            return 1000
        threats = completions(self.mover | stone) & ~(self.mover | self.waiter)
        return 4 * popcount(threats) - abs(move - 4)

    def safe_cells(self) -> int:
        """Where the mover can play without the other's winning at once."""
        playable, threats = self.playable(), completions(self.waiter)
        if forced := playable & threats:
            playable = 0 if forced & (forced - 1) else forced
        return playable & ~(threats >> 1)

    def outplay_safe_moves(self) -> Iterator[int]:
        cells = self.playable() & completions(self.mover)
        cells = cells & -cells if cells else self.safe_cells()
        while cells:
            yield lowest_bit(cells) // STRIDE + 1
            cells &= cells - 1

    def outplay_soonest_win(self, player: int) -> float:
        empty = BOARD & ~(self.mover | self.waiter)
        if player == self.turn:
            stones, plies = self.mover, 1 if self.playable() & completions(self.mover) else 3
            reach = self.reach_against_follow_up(empty) if player == 0 else empty
        else:
            stones, plies, reach = self.waiter, 4 if self.safe_cells() else 2, empty
        return plies if plies <= popcount(empty) and has_four(stones | reach) else math.inf

    def reach_against_follow_up(self, empty: int) -> int:
        """The cells that the first player can get, if the second always answers just above.

        That is Allis's claimeven (1988). A column with an odd number of cells left is paired with
        another, and play in a column ends below a cell that wins for the second player.
        """
        playable = self.playable()
        ends = completions(self.waiter) & empty & OWN_ROWS[1] & ~playable
        above = (ends << 1) & BOARD
        above |= (above << 2) & BOARD
        return (empty & OWN_ROWS[0] & ~above) | playable

    def outplay_symmetry_key(self) -> int:
        key = self.mover + (self.mover | self.waiter) + BOTTOM
        return min(key, mirrored(key))

    def to_text(self) -> str:
        """The rows from the top, with `/` between them."""
        return "/".join(self._rows(""))

    @classmethod
    def from_text(cls, text: str) -> Self:
        """A position from its rows, or from the columns played, such as `4453`."""
        marks = "".join(text.upper().replace("/", "").split())
        if not marks or marks.isdecimal():
            return cls()._with_columns(marks)
        if len(marks) != ROWS * COLUMNS or not set(marks) <= set("XO."):
            raise InputError(
                "a Connect Four position is the columns played, as in 4453, "
                "or six rows of seven of X, O and '.'"
            )
        game = cls()
        game.turn = marks.count("X") - marks.count("O")
        if game.turn not in (0, 1):
            raise InputError("X moves first, so X has as many stones as O, or one more")
        game.mover, game.waiter = (_stones(marks, "XOX"[game.turn + n]) for n in (0, 1))
        taken = game.mover | game.waiter
        if (taken + BOTTOM) & taken:
            raise InputError("a stone has an empty cell below it")
        if has_four(game.mover):
            raise InputError(f"play went on after {'XO'[game.turn]} had won")
        return game

    def _with_columns(self, columns: str) -> Self:
        """As `after`, which is left to say what is wrong, but quick enough for a file of them."""
        for column in map(int, columns):
            if (
                not (0 < column <= COLUMNS and self.playable() & column_cells(column))
                or self.is_over()
            ):
                return type(self)().after(*columns)
            self.play(column)
        return self

    def outplay_picture(self) -> dict[str, Any]:
        bits = {divmod(place, COLUMNS): _cell(place) for place in range(ROWS * COLUMNS)}
        fours, playable = completions(self.waiter) & self.waiter, self.playable()
        return {
            "board": "holes",
            "cells": {
                (row, column): {
                    "name": f"column {column + 1}, row {ROWS - row}",
                    "colour": COLOURS.get(self._mark(bit)),
                    "mark": "four in a row" if bit & fours else None,
                }
                for (row, column), bit in bits.items()
            },
            # One step: any cell of the column will do, and the move shows where the stone lands.
            "clicks": {
                column + 1: [[(row, column), *((other, column) for other in range(ROWS))]]
                for (row, column), bit in bits.items()
                if bit & playable
            },
            "columns": range(1, COLUMNS + 1),
            "players": [{"name": c.title(), "piece": {"colour": c}} for c in COLOURS.values()],
        }

    def __str__(self) -> str:
        return "\n".join([*self._rows(" "), "1 2 3 4 5 6 7"])

    def _rows(self, gap: str) -> list[str]:
        marks = [self._mark(_cell(place)) for place in range(ROWS * COLUMNS)]
        return [gap.join(marks[at : at + COLUMNS]) for at in range(0, len(marks), COLUMNS)]

    def _mark(self, cell: int) -> str:
        if cell & self.mover:
            return "XO"[self.turn]
        return "OX"[self.turn] if cell & self.waiter else "."


def _cell(place: int) -> int:
    """The bit of the cell at this place in reading order."""
    row, column = divmod(place, COLUMNS)
    return 1 << (STRIDE * column + ROWS - 1 - row)


def _stones(marks: str, owner: str) -> int:
    return sum(_cell(place) for place, mark in enumerate(marks) if mark == owner)
