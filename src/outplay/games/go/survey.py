"""Who owns each point, and where a search's simulations went: as text, as SVG and as JSON."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from outplay.games.go import grid, text
from outplay.games.go.game import Go
from outplay.games.go.grid import BLACK, PASS, WHITE, Place
from outplay.games.go.territory import SETTLED, dead_by, ownership
from outplay.result import Result

CELL = 36
"""The distance between two lines of an SVG board."""
NARROWEST = 420
"""Room for a caption."""
WOOD, INK, HEAT = "#e3bf7c", "#1c2430", "#1f62b8"
STONE_FILLS = ("#111111", "#ffffff")


@dataclass(frozen=True)
class Survey:
    game: Go
    owners: dict[Place, float]
    dead: list[Place]
    visits: dict[int, int]
    """By move. It is empty if there was no search, or one with no simulations."""
    move: int | None

    @classmethod
    def of(cls, game: Go, result: Result | None) -> Self:
        owners = ownership(game)
        candidates = result.candidates if result and result.simulations else ()
        visits = {each.move: each.visits for each in candidates if each.visits}
        return cls(game, owners, dead_by(game, owners), visits, result.move if result else None)

    def percent(self, move: int) -> int:
        return round(100 * self.visits.get(move, 0) / sum(self.visits.values()))

    def ownership_caption(self) -> str:
        if self.game.is_over():
            return f"Without the dead stones: {text.result(self.game.score(self.dead))}"
        expected = round(sum(self.owners.values()) - self.game.white_bonus, 1)
        return f"Expected result: {text.result(expected)}"

    def visits_caption(self) -> str:
        passes = f", {self.percent(PASS)} to a pass" if self.percent(PASS) else ""
        best = "" if self.move is None else f". It plays {self.game.format_move(self.move)}"
        return f"Percent of {sum(self.visits.values()):,} simulations{passes}{best}"

    def as_json(self) -> dict[str, Any]:
        written = self.game.format_move
        return {
            "ownership": {grid.name_of(place): owner for place, owner in self.owners.items()},
            "dead": list(map(grid.name_of, self.dead)),
            "score": self.game.score(self.dead),
            "move": None if self.move is None else written(self.move),
            "visits": {written(move): count for move, count in self.visits.items()},
        }


def as_text(survey: Survey) -> str:
    game = survey.game

    def owner_at(row: int, column: int) -> str:
        if (stone := game.stone_at(row, column)) is not None:
            return "xo"[stone] if (row, column) in survey.dead else text.MARKS[stone]
        owner = survey.owners[row, column]
        return "." if abs(owner) < SETTLED else "b" if owner > 0 else "w"

    def visits_at(row: int, column: int) -> str:
        move = game.move_at(row, column)
        return str(survey.percent(move) or text.MARKS[game.stones[move]])

    lines = [
        *text.diagram(game.size, owner_at),
        "b, w: Black's and White's territory. x, o: dead stones.",
        f"{survey.ownership_caption()}.",
    ]
    if survey.visits:
        width = max(2, *(len(str(survey.percent(move))) for move in survey.visits))
        lines += ["", *text.diagram(game.size, visits_at, width), f"{survey.visits_caption()}."]
    return "\n".join(lines)


def as_svg(survey: Survey) -> str:
    """A square's size shows how surely a point is owned, and a disc's how often it was tried."""
    panels = [(survey.ownership_caption(), _owner_mark)]
    if survey.visits:
        panels.append((survey.visits_caption(), _visits_mark))
    side = (survey.game.size + 2) * CELL
    pitch = max(side, NARROWEST) + CELL // 2
    width, height = pitch * len(panels) - CELL // 2, side + CELL
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">',
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
    ]
    for number, (caption, mark) in enumerate(panels):
        left = number * pitch + max(NARROWEST - side, 0) // 2
        parts += [f'<g transform="translate({left})">', *_board(survey, side, mark)]
        parts += [_label(side // 2, side + CELL // 2, caption, 14), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _board(
    survey: Survey, side: int, mark: Callable[[Survey, Place, int, int], str]
) -> Iterator[str]:
    game, first, last = survey.game, CELL * 3 // 2, side - CELL * 3 // 2
    yield f'<rect width="{side}" height="{side}" fill="{WOOD}"/>'
    for line in range(game.size):
        at = first + line * CELL
        yield f'<path d="M{first} {at}H{last}M{at} {first}V{last}" stroke="{INK}"/>'
        yield _label(at, side - CELL // 2, grid.COLUMNS[line])
        yield _label(CELL // 2, side - at, str(line + 1))
    for row, column in survey.owners:
        x, y = first + column * CELL, last - row * CELL
        if (stone := game.stone_at(row, column)) is not None:
            yield _disc(x, y, CELL / 2 - 1, f'fill="{STONE_FILLS[stone]}" stroke="{INK}"')
        if drawn := mark(survey, (row, column), x, y):
            yield drawn


def _owner_mark(survey: Survey, place: Place, x: int, y: int) -> str:
    share = survey.owners[place]
    owner, half = BLACK if share > 0 else WHITE, abs(share) * CELL / 4
    if half < 1 or survey.game.stone_at(*place) == owner:
        return ""
    box = f'x="{x - half:.1f}" y="{y - half:.1f}" width="{2 * half:.1f}" height="{2 * half:.1f}"'
    return f'<rect {box} fill="{STONE_FILLS[owner]}"/>'


def _visits_mark(survey: Survey, place: Place, x: int, y: int) -> str:
    move = survey.game.move_at(*place)
    if not (percent := survey.percent(move)):
        return ""
    radius = CELL * (0.25 + 0.25 * (survey.visits[move] / max(survey.visits.values())) ** 0.5)
    return _disc(x, y, radius, f'fill="{HEAT}"') + _label(x, y, str(percent), fill="#ffffff")


def _disc(x: int, y: int, radius: float, paint: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" {paint}/>'


def _label(x: int, y: int, words: str, size: int = 12, fill: str = INK) -> str:
    style = f'font-family="sans-serif" font-size="{size}" text-anchor="middle" fill="{fill}"'
    return f'<text x="{x}" y="{y + size // 3}" {style}>{words}</text>'
