"""The rules of Pinpoint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from outplay.errors import InputError
from outplay.game import CHANCE, Game
from outplay.games.pinpoint.board import (
    CELLS,
    EMPTY,
    LONE_POINTS,
    LONG_LINE,
    LONG_LINE_POINTS,
    RAYS,
    SIZE,
    STEPS,
    empty_board,
    line_length,
    points_for,
    run_from,
)
from outplay.games.pinpoint.pins import (
    COLOURS,
    DEALS,
    FIRST_DEAL,
    JOKER,
    OPPOSITE,
    PINS,
    cell_of,
    colour_of,
    deal_chances,
    placement,
    uses_joker,
)

PLAYERS = range(2, 5)


def number(name: str, value: Any, least: float, most: float) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not least <= value <= most:
        raise InputError(f"{name} must be a number from {least:,} to {most:,}, but is {value!r}.")
    return float(value)


@dataclass(eq=False)
class Rules(Game):
    players: int = 2
    jokers: float = 0.05
    """The chance that a pin is dealt as a Joker."""

    has_chance = True
    ignore_fields = ("offers", "last_placement")

    def __post_init__(self) -> None:
        if not isinstance(self.players, Integral) or self.players not in PLAYERS:
            raise InputError(f"players must be 2, 3 or 4, but is {self.players!r}.")
        self.num_players = self.players = int(self.players)
        self.jokers = number("jokers", self.jokers, 0, 1)
        self.deal_chances: Sequence[float] = deal_chances(self.jokers)
        self.board: list[int] = empty_board()
        self.is_joker: list[bool] = [False] * SIZE
        self.empty_cells: int = len(CELLS)
        self.offers: list[list[int]] = [
            [LONE_POINTS * (pin == EMPTY) for pin in self.board] for _ in COLOURS
        ]
        """What each colour would score on each cell; 0 on one that is taken."""
        self.hands: list[list[int]] = [[0] * len(PINS) for _ in range(self.players)]
        self.scores: list[int] = [0] * self.players
        self.placer: int = 0
        """Who places the next pin, after any deal."""
        self.last_placement: tuple[int, int] | None = None
        """The move, and its points."""

    @property
    def turn(self) -> int:
        return self.placer if all(any(hand) for hand in self.hands) else CHANCE

    def is_over(self) -> bool:
        return self.empty_cells == 0

    def payoff(self, player: int) -> int:
        return self.margin(player, self.scores)

    def margin(self, player: int, scores: list[int]) -> int:
        return scores[player] - max(scores[other] for other in self.opponents(player))

    def opponents(self, player: int) -> Iterator[int]:
        for other in range(self.num_players):
            if other != player:
                yield other

    def can_play(self, player: int, colour: int) -> bool:
        return self.hands[player][colour] > 0 or self.hands[player][JOKER] > 0

    def points(self, move: int) -> int:
        """What a placement would score."""
        return self.offers[colour_of(move)][cell_of(move)]

    def moves(self) -> Iterator[int]:
        if self.turn != CHANCE:
            yield from self.placements()
            return
        for deal, chance in enumerate(self.deal_chances):
            if chance > 0:
                yield FIRST_DEAL + deal

    def placements(self) -> Iterator[int]:
        hand = self.hands[self.placer]
        for is_joker in (False, True):
            for colour in COLOURS:
                if hand[JOKER if is_joker else colour]:
                    for cell in CELLS:
                        if self.board[cell] == EMPTY:
                            yield placement(cell, colour, is_joker)

    def chance_weight(self, move: int) -> float:
        return self.deal_chances[move - FIRST_DEAL]

    def play(self, move: int) -> None:
        if move >= FIRST_DEAL:
            self.deal(move - FIRST_DEAL)
        else:
            self.place(move)

    def deal(self, deal: int) -> None:
        """To the first player who has no pin."""
        for hand in self.hands:
            if not any(hand):
                for pin, count in enumerate(DEALS[deal]):
                    hand[pin] = count
                return

    def place(self, move: int) -> None:
        cell, colour, points = cell_of(move), colour_of(move), self.points(move)
        self.hands[self.placer][JOKER if uses_joker(move) else colour] -= 1
        self.scores[self.placer] += points
        self.board[cell] = colour
        self.is_joker[cell] = uses_joker(move)
        self.empty_cells -= 1
        for offers in self.offers:
            offers[cell] = 0
        if points >= LONG_LINE_POINTS and self.reverses(cell, colour):
            self.reverse(cell, colour)
        else:
            self.update_offers(cell, colour)
        self.last_placement = move, points
        self.pass_turn()

    def pass_turn(self) -> None:
        self.placer = (self.placer + 1) % self.num_players

    def reverses(self, cell: int, colour: int) -> bool:
        return any(line_length(self.board, cell, colour, step) >= LONG_LINE for step in STEPS)

    def reverse(self, cell: int, colour: int) -> None:
        """The lines share only this cell, and no line's length depends on what that holds."""
        for step in STEPS:
            behind = run_from(self.board, cell, colour, -step)
            length = line_length(self.board, cell, colour, step)
            if length >= LONG_LINE:
                for count in range(-behind, length - behind):
                    if not self.is_joker[cell + count * step]:
                        self.board[cell + count * step] = OPPOSITE[colour]
        self.count_offers(colour)
        self.count_offers(OPPOSITE[colour])

    def update_offers(self, cell: int, colour: int) -> None:
        """A new pin changes only its own colour's offers, and only at the ends of its lines.

        The last cell of any square or plus that holds the pin is one of those eight ends.
        """
        for step in RAYS:
            end = cell + step * (1 + run_from(self.board, cell, colour, step))
            if self.board[end] == EMPTY:
                self.offers[colour][end] = points_for(self.board, end, colour)

    def count_offers(self, colour: int) -> None:
        for cell in CELLS:
            is_empty = self.board[cell] == EMPTY
            self.offers[colour][cell] = points_for(self.board, cell, colour) if is_empty else 0
