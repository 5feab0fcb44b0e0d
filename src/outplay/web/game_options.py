"""The options of a game that a request may choose."""

import inspect
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from outplay.errors import InputError
from outplay.loading.options import parse_choices
from outplay.web.serving.limits import MAX_OPTIONS

MAX_VARIANTS = 256
"""Of a game, by the options that `serve` is told to allow. Each may have to be compiled."""


class Range(NamedTuple):
    default: float
    min: float
    max: float
    step: float = 1

    def holds(self, value: Any) -> bool:
        is_number = type(value) in (int, float)
        return is_number and self.min <= value <= self.max and value % self.step == 0

    def own(self, value: Any) -> Any:
        return int(value) if value % 1 == 0 else value

    @property
    def choices(self) -> list[Any]:
        count = round((self.max - self.min) / self.step) + 1
        return [self.own(self.min + at * self.step) for at in range(count)]

    def __str__(self) -> str:
        steps = "a whole number" if self.step == 1 else f"a multiple of {self.step}"
        return f"{steps} from {self.min} to {self.max}"


class Choice(NamedTuple):
    default: Any
    choices: list[Any]

    def holds(self, value: Any) -> bool:
        return self.own(value) is not None

    def own(self, value: Any) -> Any:
        """The choice that equals this value. JSON does not tell 2 from 2.0, but 1 is not true."""
        alike = (each for each in self.choices if (type(each) is bool) == (type(value) is bool))
        return next((each for each in alike if each == value), None)

    def __str__(self) -> str:
        return f"one of {', '.join(map(repr, self.choices))}"


Option = Range | Choice


def read_allowed(texts: Iterable[str]) -> dict[str, list[Any]]:
    """Each is NAME=LOW..HIGH, in whole numbers, or NAME=A,B."""
    allowed: dict[str, list[Any]] = {}
    for text in texts:
        name, values = parse_choices(text)
        if not all(map(_is_plain, values)):
            raise InputError(
                f"Cannot allow {text!r:.80}: give whole numbers from low to high, as in "
                "players=2..4, or a list of numbers, words, true and false, as in board=small,big."
            )
        known = allowed.setdefault(name, [])
        known += [each for each in dict.fromkeys(values) if each not in known]
    return allowed


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return not re.search(r"\d\.\.", value)  # a span that is not of whole numbers
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


def options_of(
    cls: type, fixed: Mapping[str, Any], allowed: Mapping[str, list[Any]]
) -> dict[str, Option]:
    """Those that this class takes. The default is the game's own, if that is allowed."""
    parameters, options = inspect.signature(cls).parameters, {}
    for name, choices in allowed.items():
        if name in parameters:
            own = Choice(None, choices).own(fixed.get(name, parameters[name].default))
            options[name] = Choice(choices[0] if own is None else own, choices)
    variants = math.prod(len(option.choices) for option in options.values())
    if variants > MAX_VARIANTS or len(options) > MAX_OPTIONS:
        raise InputError(
            f"That allows more than {MAX_VARIANTS} variants or {MAX_OPTIONS} options of "
            f"{cls.__name__}, the limit. Allow fewer."
        )
    return dict(options)
