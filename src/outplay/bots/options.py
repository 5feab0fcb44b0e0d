"""Checks on the options that bots take."""

import math
from dataclasses import Field
from numbers import Integral, Real
from typing import Any

from outplay.errors import InputError
from outplay.text import shown, suggestion

MAX_COUNT = 2**62
MAX_MEMORY_MB = 2**22
MAX_THREADS = 1024
MAX_SECONDS = 10**9
MAX_SEED_BITS = 1024


def whole(name: str, value: Any, least: int = 1, most: int = MAX_COUNT) -> int:
    """A whole number. It may be written as a float, as in `nodes=1e6`."""
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole or not least <= value <= most:
        is_plainly_low = most >= MAX_COUNT and not (isinstance(value, int | float) and value > most)
        bounds = f"at least {least}" if is_plainly_low else f"from {least} to {most:,}"
        raise _refusal(name, f"a whole number, {bounds}", value)
    return int(value)


def amount(name: str, value: Any, most: float | None = None, *, positive: bool = False) -> float:
    """With no `most` it is a time, and infinity then stands for no limit."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if most is None and is_number and value == math.inf:
        return math.inf
    bound = MAX_SECONDS if most is None else most
    if not is_number or not 0 <= value <= bound or (positive and not value):
        start = "above 0" if positive else "0 or more"
        is_plainly_low = most is None and not (is_number and value > bound)
        limit = "" if is_plainly_low else f" and at most {bound:,.0f}"
        raise _refusal(name, f"a number, {start}{limit}", value)
    return float(value)


def between(name: str, value: Any, least: float, most: float) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not least <= value <= most:
        raise _refusal(name, f"a number, from {least:,.10g} to {most:,.10g}", value)
    return float(value)


def tunable(field: "Field[Any]", value: Any) -> float:
    """A value for a field of one of the engine's configs."""
    check = whole if field.type is int else between
    return check(field.name, value, *field.metadata["range"])


def _refusal(name: str, wanted: str, value: Any) -> InputError:
    """In a BOT string, `0,5` and `10,000` come as tuples."""
    advice = " Write numbers without commas, as in 0.5 or 10000." if type(value) is tuple else ""
    return InputError(f"{name} must be {wanted}, but is {shown(value)}.{advice}")


def samples(value: Any) -> int | None:
    return None if value is None else whole("chance_samples", value)


def switch(name: str, value: Any) -> bool:
    if not isinstance(value, Integral) or value not in (0, 1):
        raise _refusal(name, "True or False", value)
    return bool(value)


def one_of(name: str, value: Any, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        hint = suggestion(value if isinstance(value, str) else "", choices)
        raise InputError(f"{name} cannot be {shown(value)}. {hint}")
    return value


def compile_mode(value: Any) -> Any:
    if not isinstance(value, bool) and not (isinstance(value, str) and value == "auto"):
        raise _refusal("compile", '"auto", True or False', value)
    return value


def seed(value: Any) -> int:
    if not isinstance(value, Integral) or int(value).bit_length() > MAX_SEED_BITS:
        raise _refusal("seed", f"a whole number of up to {MAX_SEED_BITS:,} bits", value)
    return int(value)
