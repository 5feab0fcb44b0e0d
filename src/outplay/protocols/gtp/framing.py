"""Commands and responses as the protocol frames them, and the types of their arguments."""

import inspect
import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple, NewType

from outplay.games.go import grid
from outplay.protocols.gtp.board import COLOURS, PASS

Colour = NewType("Colour", int)
Vertex = NewType("Vertex", str)

_CONTROLS = {**dict.fromkeys([*range(32), 127]), ord("\t"): " "}


class Refusal(Exception):
    """A command fails. The message is the protocol's own, where it has one."""


class Command(NamedTuple):
    id: str
    name: str
    arguments: list[str]

    def response(self, text: str, is_success: bool) -> str:
        """An empty line ends it, so it may hold none."""
        first, *rest = text.split("\n")
        return "\n".join([f"{'?='[is_success]}{self.id} {first}", *filter(str.strip, rest), ""])


def read_command(line: str) -> Command | None:
    words = line.translate(_CONTROLS).partition("#")[0].split()
    if not words:
        return None
    id = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
    return Command(id, words[0].lower() if words else "", words[1:])


def call(handler: Callable[..., Any], words: list[str]) -> Any:
    """The handler's annotations say how its arguments are read."""
    signature = inspect.signature(handler)
    try:
        bound = signature.bind(*words)
        for name, given in bound.arguments.items():
            read = _READERS[signature.parameters[name].annotation]
            is_many = isinstance(given, tuple)
            bound.arguments[name] = tuple(map(read, given)) if is_many else read(given)
    except (TypeError, ValueError):
        raise Refusal("syntax error") from None
    return handler(*bound.args)


def _colour(word: str) -> int:
    return ("b", "w", *COLOURS).index(word.lower()) % 2


def _vertex(word: str) -> str:
    if word.lower() != PASS and grid.named_place(word) is None:
        raise ValueError(word)
    return word


def _float(word: str) -> float:
    if not math.isfinite(number := float(word)):
        raise ValueError(word)
    return number


_READERS: dict[Any, Callable[[str], Any]] = {
    str: str,
    int: int,
    int | None: int,
    float: _float,
    Colour: _colour,
    Vertex: _vertex,
}
