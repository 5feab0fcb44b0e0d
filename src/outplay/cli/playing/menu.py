"""The legal moves as a numbered list, so that a person need not type a long one."""

import re
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from outplay.contract import notation
from outplay.errors import IllegalMoveError, InputError

SHORT = 12
"""A list of up to this many moves is shown unasked."""

_NUMBER = re.compile(r"(#?) *([0-9]{1,9})[.)]?")


class Menu:
    def __init__(self, game: Any, moves: Sequence[Any], player: int | None = None) -> None:
        self._game, self._moves, self._player = game, moves, player
        self._texts = [str(game.format_move(move)) for move in moves]
        # Where a move is itself a number, a full column's must not pick some other move.
        self._sign = "#" if any(map(str.isdecimal, self._texts)) else ""
        self.is_short = len(moves) <= SHORT

    def read(self, text: str) -> Any:
        """A move's own text comes first."""
        try:
            return notation.read_move(self._game, text, self._player)
        except InputError:
            picked = _NUMBER.fullmatch(text)
            if not picked or (self._sign and not picked[1]):
                raise
        if not 1 <= (number := int(picked[2])) <= len(self._moves):
            raise IllegalMoveError(
                f"No move has the number {number}: they run from 1 to {len(self._moves)}. "
                "Type `moves` for the list."
            )
        return self._moves[number - 1]

    def text(self, width: int) -> Text:
        if all(map(str.isdecimal, self._texts)):
            return Text(f"Legal moves: {' '.join(self._texts)}")
        lines = [Text("Legal moves:")]
        for number, text in enumerate(self._texts, 1):
            item = Text.assemble((f"  {self._sign}{number}) ", "dim"), text)
            if cell_len(lines[-1].plain + item.plain) > width:
                lines.append(Text())
            lines[-1].append(item)
        return Text("\n").join(lines)
