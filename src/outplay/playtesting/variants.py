"""The starting positions to compare: one for each combination of a game's options."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from outplay.arena.matches import starting_position
from outplay.arena.remaking import maker_of
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError, OutplayError
from outplay.game import Game
from outplay.text import shown

MAX_VARIANTS = 64


class Start(NamedTuple):
    options: dict[str, Any]
    dealing: Dealing

    @property
    def game(self) -> Game:
        start: Game = self.dealing.start
        return start


def starts_of(game: Any, vary: Mapping[str, Iterable[Any]] | None) -> list[Start]:
    """All are built at once, so that a value which the game refuses costs no games."""
    choices = _choices(vary)
    if math.prod(map(len, choices.values())) > MAX_VARIANTS:
        raise InputError(f"That is more than {MAX_VARIANTS} variants, the limit. Vary less.")
    make, starts = maker_of(game, bool(choices)), []
    for values in itertools.product(*choices.values()):
        options = dict(zip(choices, values, strict=True))
        try:
            starts.append(Start(options, starting_position(make(options))))
        except (OutplayError, ValueError, TypeError) as error:
            if not options:
                raise
            raise InputError(f"With {label_of(options)}: {error}{_advice(choices)}") from error
    return starts


def _advice(choices: dict[str, list[Any]]) -> str:
    """For `3-5`, `3;4` or `[3,4]`, which were most likely meant as several values."""
    for name, (first, *others) in choices.items():
        if not others and isinstance(first, str | list | tuple):
            several = f"{name}=3,4,5 or {name}=3..5"
            return f"\n{shown(first)} is one value. Write several as --vary {several}."
    return ""


def label_of(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in options.items())


def _choices(vary: Any) -> dict[str, list[Any]]:
    form = "vary must be a dict of lists, such as {'size': [7, 9]}"
    if not isinstance(vary, Mapping | None):
        raise InputError(f"{form}, but is {shown(vary)}.")
    choices = {}
    for name, given in (vary or {}).items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        values = list(itertools.islice(given, MAX_VARIANTS + 1)) if is_list else []
        if not isinstance(name, str) or not values:
            raise InputError(f"{form}, but has {shown(name)}: {shown(given)}.")
        if len(set(map(repr, values))) < len(values):
            raise InputError(f"The option {shown(name)} is given the same value twice.")
        choices[name.replace("-", "_")] = values
    return choices
