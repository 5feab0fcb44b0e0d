"""Go as its users see it: its text, and all that it tells a search and the page."""

from collections.abc import Callable
from typing import Any, Literal, Self

from outplay.errors import IllegalMoveError, InputError, UnreadableMoveError
from outplay.games.go import grid, passing, playouts, priors, territory, text
from outplay.games.go.drawing import drawing
from outplay.games.go.grid import BLACK, COLOUR_NAMES, EMPTY, PASS, WHITE, Place
from outplay.games.go.position import Position
from outplay.result import Result


class Go(Position):
    """Go with area scoring. Black is player 0.

    `handicap` stones stand on their usual points, and then White moves first. A place on the
    board is a row and a column, counted from 0 at the lower left.
    """

    uses_shapes = True
    """A subclass may turn the 3x3 shapes off, to measure what they add."""
    outplay_file_format = "sgf"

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

    # Counting.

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
