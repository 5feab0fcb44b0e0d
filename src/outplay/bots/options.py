"""Checks on the options that bots take."""

import math
import sys
from numbers import Integral, Real
from typing import Any

from outplay.errors import InputError
from outplay.text import suggestion

MAX_COUNT = 2**62
MAX_MEMORY_MB = 2**22
MAX_THREADS = 1024


def whole(name: str, value: Any, least: int = 1, most: int = MAX_COUNT) -> int:
    """A whole number. It may be written as a float, as in `nodes=1e6`."""
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not least <= value <= most:
        is_plainly_low = most >= MAX_COUNT and not (is_whole and value > most)
        bounds = f"at least {least}" if is_plainly_low else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number, {bounds}, but is {value!r}.")
    return int(value)


def amount(name: str, value: Any, most: float = math.inf, *, positive: bool = False) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not 0 <= value <= most or (positive and not value):
        limit = "" if most == math.inf else f" and at most {most:,.0f}"
        start = "above 0" if positive else "0 or more"
        raise InputError(f"{name} must be a number, {start}{limit}, but is {value!r}.")
    return float(value) if value <= sys.float_info.max else math.inf


def samples(value: Any) -> int | None:
    return None if value is None else whole("chance_samples", value)


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, Integral) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, but is {value!r}.")
    return bool(value)


def one_of(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise InputError(f"{name} cannot be {value!r}. {suggestion(str(value), choices)}")
    return str(value)


def compile_mode(value: Any) -> Any:
    if value != "auto" and not isinstance(value, bool):
        raise InputError(f'compile must be "auto", True or False, but is {value!r}.')
    return value


def seed(value: Any) -> int:
    if not isinstance(value, Integral):
        raise InputError(f"seed must be a whole number, but is {value!r}.")
    return int(value)
