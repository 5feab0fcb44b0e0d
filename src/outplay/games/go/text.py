"""A position as one line of text, and as a diagram."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from outplay.errors import InputError
from outplay.games.go import grid, rulesets
from outplay.games.go.grid import BLACK, MAX_SIZE, MIN_SIZE, WHITE, Place

MARKS = "XO."
"""For BLACK, WHITE and EMPTY."""
DEFAULT_KOMI = 7.5

_ROW = re.compile(r"[XO.+]+")
_TURNS = {"B": BLACK, "BLACK": BLACK, "W": WHITE, "WHITE": WHITE}
_FORM = "a Go position is its rows of X, O and '.' from the top, as in .../.X./... w komi=0.5"


@dataclass
class Description:
    rows: list[str]
    """From the top."""
    turn: int = BLACK
    komi: float = DEFAULT_KOMI
    passes: int = 0
    ko: list[Place] = field(default_factory=list)
    """Where the player to move would repeat an earlier board."""
    playouts: str = "heavy"
    rules: str = rulesets.DEFAULT
    handicap: int = 0

    def places_of(self, colour: int) -> list[Place]:
        return [
            (row, column)
            for row, marks in enumerate(reversed(self.rows))
            for column, mark in enumerate(marks)
            if mark == MARKS[colour]
        ]

    def __str__(self) -> str:
        words = ["/".join(self.rows), "bw"[self.turn], f"komi={self.komi!r}".removesuffix(".0")]
        if self.passes:
            words.append(f"passes={self.passes}")
        if self.ko:
            words.append(f"ko={','.join(map(grid.name_of, self.ko))}")
        if self.playouts != "heavy":
            words.append(f"playouts={self.playouts}")
        if self.rules != rulesets.DEFAULT:
            words.append(f"rules={self.rules}")
        if self.handicap > 1:
            words.append(f"handicap={self.handicap}")
        return " ".join(words)


def read(text: str) -> Description:
    words = re.sub(" ?([=,]) ?", r"\1", " ".join(text.split())).upper().replace("/", " ").split()
    count = next((at for at, word in enumerate(words) if not _ROW.fullmatch(word)), len(words))
    position = Description(_square(words[:count]))
    for word in words[count:]:
        try:
            _read_setting(position, word)
        except (ValueError, KeyError):
            raise InputError(f"{word[:40].lower()!r} has no meaning here; {_FORM}") from None
    return position


def _square(rows: list[str]) -> list[str]:
    if all(len(row) == 1 for row in rows):  # the marks have spaces between them
        size = round(len(rows) ** 0.5) or 1
        rows = ["".join(rows[at : at + size]) for at in range(0, len(rows), size)]
    if not MIN_SIZE <= len(rows) <= MAX_SIZE:
        raise InputError(f"{_FORM}, with {MIN_SIZE} to {MAX_SIZE} rows")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise InputError(
                f"there are {len(rows)} rows, but row {number} from the top has {len(row)} points"
            )
    return rows


def _read_setting(position: Description, word: str) -> None:
    match word.split("="):
        case ["KOMI", number]:
            position.komi = float(number)
        case ["PASSES", "0" | "1" | "2" as number]:
            position.passes = int(number)
        case ["KO", names]:
            position.ko = [place for name in names.split(",") if (place := grid.named_place(name))]
            if len(position.ko) <= names.count(","):
                raise ValueError(names)
        case ["PLAYOUTS", kind]:
            position.playouts = kind.lower()
        case ["RULES", name]:
            position.rules = rulesets.checked(name)
        case ["HANDICAP", number]:
            position.handicap = int(number)
        case _:
            position.turn = _TURNS[word]


def diagram(size: int, mark_at: Callable[[int, int], str], width: int = 1) -> list[str]:
    """The lines of a board with its coordinates, each point's mark set in this width."""
    letters = "   " + " ".join(letter.rjust(width) for letter in grid.COLUMNS[:size])
    rows = [
        f"{row + 1:2} {' '.join(mark_at(row, column).rjust(width) for column in range(size))}"
        for row in reversed(range(size))
    ]
    return [*rows, letters]


def result(margin: float) -> str:
    """Black's lead as records write it: B+4.5, W+6.5, or 0 for a draw."""
    return f"{'B' if margin > 0 else 'W'}+{abs(margin):g}" if margin else "0"
