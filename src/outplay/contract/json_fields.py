"""A position's attributes as JSON values, for a front end that draws the game itself."""

import json
import math
import sys
from collections import deque
from collections.abc import Mapping, Set
from enum import Enum
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

from outplay.contract.values.fields import fields_of

MAX_VALUES = 100_000
MAX_DEPTH = 32
LARGEST_EXACT = 2**53
"""JavaScript rounds a larger integer, such as a bitboard, so that is written as text."""


class _TooLarge(Exception):
    pass


def fields_as_json(game: Any) -> dict[str, Any] | None:
    """Those whose names have no leading underscore. None if they are past the limits above."""
    try:
        return _Writer(game).fields(game)
    except _TooLarge:
        return None


class _Writer:
    def __init__(self, game: Any) -> None:
        self._room = MAX_VALUES
        self._within = [id(game)]

    def fields(self, holder: Any) -> dict[str, Any]:
        return {k: self.value(v) for k, v in fields_of(holder).items() if not k.startswith("_")}

    def value(self, value: Any) -> Any:
        self._room -= 1
        if self._room < 0 or len(self._within) > MAX_DEPTH:
            raise _TooLarge
        if hasattr(type(value), "tolist"):  # NumPy's arrays and numbers
            value = value.tolist()
        if isinstance(value, Enum):
            return value.name
        if value is None or isinstance(value, bool | str):
            return value
        if isinstance(value, Integral):
            return int(value) if abs(int(value)) <= LARGEST_EXACT else str(int(value))
        if isinstance(value, Real):
            return float(value) if math.isfinite(value) else str(value)
        if id(value) in self._within:  # such as a piece's reference to its board
            return None
        self._within.append(id(value))
        written = self._compound(value)
        self._within.pop()
        return written

    def _compound(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {_as_key(self.value(key)): self.value(item) for key, item in value.items()}
        if isinstance(value, Set):
            return sorted(map(self.value, value), key=_order)
        if isinstance(value, list | tuple | deque | range | bytes | bytearray):
            return list(map(self.value, value))
        # A logger or a generator of random numbers is no part of what a player sees.
        package = type(value).__module__.partition(".")[0]
        is_plain = package not in sys.stdlib_module_names or type(value) is SimpleNamespace
        return {"type": type(value).__name__} | (self.fields(value) if is_plain else {})


def _as_key(written: Any) -> str:
    return written if isinstance(written, str) else json.dumps(written, separators=(",", ":"))


def _order(written: Any) -> tuple[float, str]:
    return (written, "") if isinstance(written, int | float) else (math.inf, _as_key(written))
