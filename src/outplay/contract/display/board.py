"""A position as coloured text, for any game."""

import re
import textwrap
from collections import deque
from collections.abc import Callable, Collection, Mapping
from enum import Enum
from functools import partial
from typing import Any

from rich.text import Text

from outplay.contract import hooks
from outplay.contract.display import notebook
from outplay.contract.hidden.generators import is_generator
from outplay.contract.hidden.sight import Sight
from outplay.contract.values.fields import fields_of, overrides
from outplay.errors import RulesError

_CELL_STYLES = ("bold red", "bold blue", "bold green", "bold magenta", "bold cyan", "bold yellow")
PLAYER_STYLES = (*_CELL_STYLES, "bold bright_red", "bold bright_blue")
_MARKS = (re.compile(r"(?<!\w)[Xx](?!\w)|[●⚫]"), re.compile(r"(?<!\w)[Oo](?!\w)|[○⚪]"))
_FURNITURE = re.compile(r"[.·|+_-]")
_COLOURS = ("red", "green", "yellow", "blue", "magenta", "cyan")
_MAX_CELLS = 900
_MAX_ITEMS = 10_000
"""Of one field. Past that it is a table of the rules, and no part of the board."""
_MAX_DEPTH = 20
_BRACKETS: dict[type, str] = {
    list: "[{}]",
    deque: "[{}]",
    tuple: "({})",
    set: "{{{}}}",
    frozenset: "{{{}}}",
}
_WIDTH = 100


def draw(game: Any, previous: Any = None) -> Text:
    """What the last move changed is underlined."""
    return _marked(_picture(game), _picture(previous).plain if previous is not None else "")


def draw_view(game: Any, viewer: int | None, previous: Any = None) -> Text:
    """As `draw`, with only what this player may see. None is an onlooker."""
    if Sight(game, viewer).is_whole and not hooks.defines(game, "outplay_view"):
        return draw(game, previous)
    before = "" if previous is None else view_text(previous, viewer)
    return _marked(_coloured(view_text(game, viewer), game), before)


def view_text(game: Any, viewer: int | None) -> str:
    return Sight(game, viewer).text(lambda world: _picture(world).plain)


def _marked(picture: Text, before: str) -> Text:
    if len(before) == len(picture.plain):
        for at, (old, new) in enumerate(zip(before, picture.plain, strict=True)):
            if old != new and not new.isspace():
                picture.stylize("underline", at, at + 1)
    return picture


def as_html(game: Any) -> str:
    """With whose turn it is, or the payoffs."""
    moves = hooks.legal_moves(game)
    if not moves:
        status = f"Over. Payoffs: {', '.join(f'{each:g}' for each in hooks.payoffs_of(game))}."
    elif (turn := hooks.turn_of(game)) >= 0:
        status = f"Player {turn + 1} to move."
    else:
        status = "Chance to move." if turn == hooks.CHANCE else "All to move."
    return notebook.coloured(Text.assemble(draw(game), "\n\n", status))


def _picture(game: Any) -> Text:
    if overrides(game, "__str__"):
        return _coloured(str(game), game)
    if hooks.defines(game, "to_text"):
        return _coloured(str(game.to_text()), game)
    shown = {
        name: value
        for name, value in fields_of(game).items()
        if name != "turn" and not is_generator(value)
    }
    return Text("\n").join(_field(name, value, game) for name, value in shown.items())


def _coloured(text: str, game: Any) -> Text:
    picture = Text.from_ansi(text.rstrip("\n"))
    if not picture.spans:  # a game that colours itself is left alone
        picture.highlight_regex(_FURNITURE, "dim")
        for mark, style in _marks(game):
            picture.highlight_regex(mark, style)
    return picture


def _marks(game: Any) -> list[tuple[re.Pattern[str], str]]:
    """Each mark that `outplay_colours` names, where it stands alone; or else X and O."""
    own = getattr(game, "outplay_colours", None)
    if own is None:
        return list(zip(_MARKS, PLAYER_STYLES, strict=False))
    if not isinstance(own, Mapping) or not all(colour in _COLOURS for colour in own.values()):
        raise RulesError(
            f"{type(game).__name__}.outplay_colours must be a dict from a mark to one of "
            f"{', '.join(_COLOURS)}, but is {own!r}."
        )
    return [
        (re.compile(rf"(?<!\w){re.escape(str(mark))}(?!\w)"), f"bold {colour}")
        for mark, colour in own.items()
    ]


def _field(name: str, value: Any, game: Any) -> Text:
    value = value.tolist() if hasattr(value, "tolist") else value
    is_grid = isinstance(value, list) and all(isinstance(row, list) and row for row in value)
    if is_grid and 0 < sum(map(len, value)) <= _MAX_CELLS:
        return Text(f"{name}:\n") + _grid(value, game)
    line = f"{name}: {' '.join(_plain(value, game).split())}"
    wrapped = textwrap.wrap(
        line, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    return Text("\n".join(wrapped))


def _plain(value: Any, game: Any) -> str:
    return _Writer().text(value, (id(game),))


class _Writer:
    def __init__(self) -> None:
        self._room = _MAX_ITEMS

    def text(self, value: Any, outer: tuple[int, ...]) -> str:
        """As `str`, but an object with no text of its own shows its attributes, not its address."""
        if isinstance(value, Enum):
            return value.name
        if id(value) in outer or len(outer) > _MAX_DEPTH:
            return "..."
        within = partial(self.text, outer=(*outer, id(value)))
        if type(value) is dict:
            return f"{{{self._listed(value, lambda key: f'{within(key)}: {within(value[key])}')}}}"
        if type(value) in _BRACKETS:
            return _BRACKETS[type(value)].format(self._listed(value, within))
        if overrides(value, "__repr__", "__str__"):
            return repr(value) if len(outer) > 1 and type(value) is str else str(value)
        return f"{type(value).__name__}({self._listed(fields_of(value).values(), within)})"

    def _listed(self, items: Collection[Any], written: Callable[[Any], str]) -> str:
        texts: list[str] = []
        for item in items:
            if self._room <= 0:
                texts.append(f"and {len(items) - len(texts):,} more")
                break
            self._room -= 1
            texts.append(written(item))
        return ", ".join(texts)


def _grid(rows: list[list[Any]], game: Any) -> Text:
    """Rows and columns are numbered from 0, as the moves most likely are."""
    has_none = any(cell is None for row in rows for cell in row)
    blanks = ("None", "") if has_none else ("0", "0.0", "False", "")
    texts = [[_plain(cell, game) for cell in row] for row in rows]
    cells = [["." if text.strip() in blanks else text for text in row] for row in texts]
    columns = [str(column) for column in range(max(map(len, cells)))]
    width = max(len(text) for row in (columns, *cells) for text in row)
    margin = len(str(len(rows) - 1)) + 2
    lines = [Text(" " * margin + "".join(f" {text:>{width}}" for text in columns), "dim")]
    for number, row in enumerate(cells):
        marks = [(f" {text:>{width}}", _style(text)) for text in row]
        lines.append(Text.assemble((f"{number:>{margin}}", "dim"), *marks))
    return Text("\n").join(lines)


def _style(cell: str) -> str:
    """A cell's colour follows from its text alone, so it is the same all game."""
    if cell == ".":
        return "dim"
    fixed = {"1": 0, "X": 0, "-1": 1, "2": 1, "0": 1, "O": 1}
    return _CELL_STYLES[fixed.get(cell, sum(map(ord, cell))) % len(_CELL_STYLES)]
