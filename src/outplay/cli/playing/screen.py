"""One screen that people share, in a game where they must not see everything."""

import sys
from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from outplay.contract import hooks, notation
from outplay.contract.display import board
from outplay.contract.hidden import declaration
from outplay.contract.hidden.witnessing import seen_text

_CLEAR_SCROLLBACK = "\x1b[3J"


class Screen:
    """With no person in a seat, or no secret in the game, it shows all."""

    def __init__(self, game: Any, people: Sequence[int], out: Console) -> None:
        self._out, self._people = out, people
        self.has_secrets = bool(people) and bool(declaration.secrets_of(game))
        self.viewer = people[0] if len(people) == 1 else None
        """Who is looking. None while anybody may be."""

    def is_shared(self, game: Any) -> bool:
        """Whether what the person to move sees or types here is not for the others."""
        return len(self._people) > 1 and (self.has_secrets or hooks.is_simultaneous(game))

    def hides_thinking(self, game: Any) -> bool:
        return self.has_secrets or (bool(self._people) and hooks.is_simultaneous(game))

    def board(self, game: Any, previous: Any) -> Text:
        if self.has_secrets or self.viewer is not None:
            return board.draw_view(game, self.viewer, previous)
        return board.draw(game, previous)

    def move(self, game: Any, move: Any) -> str:
        if self.has_secrets:
            return seen_text(game, move, self.viewer)
        return notation.text_of(game, move)

    def clear(self) -> None:
        """Nor can the next person scroll back, or recall what was typed."""
        self.viewer = None
        if self._out.is_terminal:
            self._out.clear()
            self._out.file.write(_CLEAR_SCROLLBACK)
        if readline := sys.modules.get("readline"):
            readline.clear_history()
