"""Go as its users see it: options, notation, set-up and scoring, over the rules."""

import numbers
from collections.abc import Callable, Iterable
from typing import Any, Literal, Self

from outplay.errors import IllegalMoveError, InputError, UnreadableMoveError
from outplay.games.go import grid, passing, playouts, priors, rulesets, territory, text
from outplay.games.go.drawing import drawing
from outplay.games.go.grid import BLACK, COLOUR_NAMES, EMPTY, PASS, WHITE, Place
from outplay.games.go.rules import Rules
from outplay.result import Result

MAX_KOMI = 1000
PLAYOUTS = ("heavy", "light")


class Go(Rules):
    """Go with area scoring. Black is player 0.

    `handicap` stones stand on their usual points, and then White moves first. A place on the
    board is a row and a column, counted from 0 at the lower left.
    """

    uses_shapes = True
    """A subclass may turn the 3x3 shapes off, to measure what they add."""
    outplay_file_format = "sgf"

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

    # What a search is told.

    def playout_move(self, rng: playouts.Random) -> int:
        if self.playouts == "light":
            return playouts.random_move(self, rng, is_careful=False)
        answer = playouts.local_answer(self, rng, self.uses_shapes)
        return answer or playouts.random_move(self, rng, is_careful=True)

    def outplay_prior(self, move: int) -> tuple[int, int]:
        return priors.prior(self, move, self.uses_shapes)

    def outplay_move_index(self, move: int) -> int:
        return -1 if move == PASS else move

    def outplay_choose(self, moves: list[int], search: Callable[[list[int]], Result]) -> Result:
        return passing.choose(self, moves, search)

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
                raise InputError(f"The stone on {self.format_move(point)} would have no liberty.")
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

    def ownership(
        self,
        playouts: int = territory.PLAYOUTS,
        seed: int | None = 0,
        compile: bool | Literal["auto"] = "auto",
    ) -> dict[Place, float]:
        return territory.ownership(self, playouts, seed, compile)

    def dead_stones(self) -> list[Place]:
        return territory.dead_by(self, self.ownership())

    def outplay_count(self) -> dict[str, Any]:
        return territory.count(self)

    def outplay_recount(self, dead: list[str], cell: str | None) -> dict[str, Any]:
        return territory.recount(self, dead, cell)

    # Text.

    def format_move(self, move: int) -> str:
        return "pass" if move == PASS else grid.name_of(grid.place_of(self.size, move))

    def parse_move(self, text: str) -> int:
        if text.strip().lower() == "pass":
            return PASS
        place = grid.named_place(text)
        corner = self.format_move(self.points[-1])
        if place is None:
            raise UnreadableMoveError(
                f"Cannot read {text[:40]!r} as a move. "
                f"Write pass, or a point from A1 to {corner}; no column is called I."
            )
        if not all(0 <= line < self.size for line in place):
            reason = f"the board runs from A1 to {corner}"
        elif self.stones[point := self.move_at(*place)] != EMPTY:
            reason = "there is a stone on it"
        elif self.is_allowed(point):
            return point
        elif self.is_suicide(point, self.turn):
            reason = "it would be suicide"
        else:
            reason = "it would repeat an earlier position (ko)"
        raise IllegalMoveError(f"{text.strip()!r} is not legal here: {reason}.")

    def to_text(self) -> str:
        """The rows from the top, the turn and the komi. Of the past: what it forbids right now."""
        marks = "".join(text.MARKS[self.stones[point]] for point in self.points)
        rows = [marks[at : at + self.size] for at in range(0, len(marks), self.size)]
        ko = [grid.place_of(self.size, point) for point in self._barred_points()]
        return str(
            text.Description(
                rows[::-1],
                self.turn,
                self.komi,
                self.passes,
                ko,
                self.playouts,
                self.rules,
                self.handicap,
            )
        )

    @classmethod
    def from_text(cls, line: str) -> Self:
        position = text.read(line)
        game = cls(size=len(position.rows), komi=position.komi, playouts=position.playouts)
        game.rules = position.rules
        game.count_handicap(position.handicap)
        game.turn, game.passes = position.turn, position.passes
        game.set_up(black=position.places_of(BLACK), white=position.places_of(WHITE))
        for place in position.ko:
            point = game.move_at(*place)
            if game.stones[point] != EMPTY:
                raise InputError(f"the ko is on {grid.name_of(place)}, which is not empty")
            game._bar(point)
        return game

    def outplay_picture(self) -> dict[str, Any]:
        return drawing(self, self.komi)

    def __str__(self) -> str:
        stars = grid.star_places(self.size)

        def mark_at(row: int, column: int) -> str:
            mark = text.MARKS[self.stones[self.move_at(row, column)]]
            return "+" if mark == "." and (row, column) in stars else mark

        return "\n".join([*text.diagram(self.size, mark_at), self._status()])

    def _status(self) -> str:
        if self.is_over():
            return f"Komi {self.komi:g}. As the board stands: {text.result(self.score())}."
        status = f"Komi {self.komi:g}. {COLOUR_NAMES[self.turn]} ({text.MARKS[self.turn]}) to move"
        if self.passes:
            return f"{status}. Another pass ends the game at {text.result(self.score())}."
        return (
            f"{status}, after {self.format_move(self.last_move)}."
            if self.last_move
            else f"{status}."
        )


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
