"""A position of Go: its options, places, set-up and scoring, over the rules."""

import numbers
from collections.abc import Iterable
from typing import Any

from outplay.errors import InputError
from outplay.games.go import grid, rulesets, text
from outplay.games.go.grid import BLACK, EMPTY, PASS, WHITE, Place
from outplay.games.go.rules import Rules

MAX_KOMI = 1000
PLAYOUTS = ("heavy", "light")


class Position(Rules):
    def __init__(
        self,
        size: int = 19,
        komi: float = text.DEFAULT_KOMI,
        handicap: int = 0,
        playouts: str = "heavy",
        rules: str = rulesets.DEFAULT,
    ) -> None:
        size = _whole("size", size, grid.MIN_SIZE, grid.MAX_SIZE)
        handicap = _whole(f"handicap on {size}x{size}", handicap, 0, grid.most_handicap(size) or 1)
        if playouts not in PLAYOUTS:
            raise InputError(f"playouts must be heavy or light, but is {playouts!r}.")
        self._komi = _checked_komi(komi)
        super().__init__(size, self._komi)
        self.playouts = playouts
        self.handicap = handicap
        self.rules = rules
        if handicap > 1:  # a handicap of one is only the right to begin
            self.turn = WHITE
            self.set_up(black=grid.handicap_places(size, handicap))

    @property
    def komi(self) -> float:
        return self._komi

    @komi.setter
    def komi(self, komi: float) -> None:
        self._komi = _checked_komi(komi)
        self.lead = self.stones.count(BLACK) - self.stones.count(WHITE) - self.white_bonus

    @property
    def white_bonus(self) -> float:
        """The komi, and what the rules give White for Black's handicap stones."""
        return self._komi + rulesets.RULESETS[self._rules].compensation(self.handicap)

    @property
    def rules(self) -> str:
        return self._rules

    @rules.setter
    def rules(self, rules: str) -> None:
        self._rules = rulesets.checked(rules)
        ruleset = rulesets.RULESETS[self._rules]
        self.allows_suicide, self.komi = ruleset.allows_suicide, self._komi
        if ruleset.ko != self.ko_rule:  # of the past, only a ko carries over
            kos, self.ko_rule = [p for p in self._barred_points() if self._captures(p)], ruleset.ko
            self.forget()
            self._remember_the_board()
            for point in kos:
                self._bar(point)

    def _captures(self, point: int) -> bool:
        chains = self.chains_around(point)
        return any(self.stones[c] == 1 - self.turn and self.liberties[c] == 1 for c in chains)

    def _barred_points(self) -> list[int]:
        return [p for p in self.points if self.stones[p] == EMPTY and self.breaks_ko(p)]

    def _bar(self, point: int) -> None:
        key = self.key_after(point, self.turn)
        self.has_held[point] |= 1 << self.turn
        self.remember_once(self.situation(key, 1 - self.turn))
        if self.ko_rule == rulesets.SIMPLE_KO:
            self.previous_key = key

    def _remember_the_board(self) -> None:
        for point in self.points:
            if self.chain[point]:
                self.has_held[point] |= 1 << self.stones[point]
        if self.empty_count < len(self.points):
            self.remember_once(self.situation(self.key, self.turn))

    # Places.

    def move_at(self, row: int, column: int) -> int:
        return grid.point_at(self.size, row, column)

    def point_of(self, move: int) -> Place | None:
        """The row and the column of a move. None for a pass."""
        return None if move == PASS else grid.place_of(self.size, move)

    def stone_at(self, row: int, column: int) -> int | None:
        """The player whose stone this is, or None."""
        stone = self.stones[self.move_at(row, column)]
        return None if stone == EMPTY else stone

    # Changes that are no moves.

    def set_up(
        self, black: Iterable[Place] = (), white: Iterable[Place] = (), empty: Iterable[Place] = ()
    ) -> None:
        """Put stones on the board and take them off. Each chain must be left a liberty."""
        stones = self.stones.copy()
        for content, places in ((EMPTY, empty), (BLACK, black), (WHITE, white)):
            for row, column in places:
                stones[self.move_at(row, column)] = content
        before = self.stones
        self._arrange(stones)
        for point in self.points:
            if self.chain[point] and not self.liberties[self.chain[point]]:
                self._arrange(before)
                name = grid.name_of(grid.place_of(self.size, point))
                raise InputError(f"The stone on {name} would have no liberty.")
        self._remember_the_board()
        self.last_move = self.move_before_last = PASS

    def _arrange(self, stones: list[int]) -> None:
        self.clear()
        for point in self.points:
            if stones[point] != EMPTY:
                self.add_stone(point, stones[point])
        self.komi = self._komi

    def give_turn(self, player: int) -> None:
        """Let this player move next, even if two passes had ended the game."""
        player = _whole("player", player, BLACK, WHITE)
        if player != self.turn or self.is_over():
            self.turn, self.passes = player, 0
            self._remember_the_board()

    def count_handicap(self, stones: int) -> None:
        """Take so many of Black's stones, however they are placed, to be a handicap."""
        self.handicap = _whole("handicap", stones, 0, len(self.points) - 1)
        self.komi = self._komi

    def barred_move(self, text: str) -> int | None:
        """The move of this name, if only the rules on ko and suicide are against it."""
        place = grid.named_place(text)
        if place is None or max(place) >= self.size or min(place) < 0 or self.is_over():
            return None
        point = self.move_at(*place)
        return point if self.stones[point] == EMPTY and not self.is_allowed(point) else None

    # Scoring.

    def owners(self, dead: Iterable[Place] = ()) -> dict[Place, int]:
        """Whose area each place is, once these stones are off. Neutral places are absent."""
        board = self.copy()
        board.set_up(empty=dead)
        owners = {point: board.stones[point] for point in self.points if board.chain[point]}
        is_counted = [False] * len(self.stones)
        for point in self.points:
            if board.stones[point] == EMPTY and not is_counted[point]:
                region, owner = board.region_at(point, is_counted)
                if owner:
                    owners.update(dict.fromkeys(region, BLACK if owner > 0 else WHITE))
        return {grid.place_of(self.size, point): owners[point] for point in sorted(owners)}

    def score(self, dead: Iterable[Place] = ()) -> float:
        """Black's lead in area, after komi, once the stones on these places are taken off."""
        owners = list(self.owners(dead).values())
        return owners.count(BLACK) - owners.count(WHITE) - self.white_bonus


def _whole(name: str, value: Any, least: int, most: int) -> int:
    is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
    if not is_whole or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, but is {value!r}.")
    return int(value)


def _checked_komi(komi: Any) -> float:
    is_number = isinstance(komi, numbers.Real) and not isinstance(komi, bool)
    if not is_number or not abs(komi) <= MAX_KOMI:
        raise InputError(f"komi must be a number from -{MAX_KOMI} to {MAX_KOMI}, but is {komi!r}.")
    return float(komi)
