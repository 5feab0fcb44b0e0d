"""Checked calls to the hooks that give numbers."""

import math
from decimal import Decimal
from itertools import islice
from numbers import Real
from operator import index
from typing import Any

from outplay.contract.hooks.table import (
    FEATURE_RANGE,
    MAX_FEATURES,
    MOVE_INDEXES,
)
from outplay.errors import RulesError

_NUMBERS = (int, float, Real, Decimal)


def payoffs_of(game: Any) -> list[float]:
    return [number(game, "payoff", game.payoff(player)) for player in range(game.num_players)]


def number(game: object, hook: str, value: Any) -> float:
    """What a hook returned, as a float. Only a payoff has to be finite."""
    if isinstance(value, _NUMBERS) or is_numpy_bool(value):
        try:
            result = float(value)
        except OverflowError:
            result = math.nan
        if math.isfinite(result) or (math.isinf(result) and hook != "payoff"):
            return result
    raise RulesError(
        f"{type(game).__name__}.{hook}() must return a "
        f"{'finite ' if hook == 'payoff' else ''}number, but returned {value!r}."
    )


def chance_weight(game: Any, move: Any) -> float:
    weight = number(game, "chance_weight", game.chance_weight(move))
    if not 0 <= weight < math.inf:
        raise RulesError(
            f"{type(game).__name__}.chance_weight({move!r}) is {weight:g}. "
            "A weight must be finite and not negative."
        )
    return weight


def futility_margin(game: Any) -> float:
    """Zero for a game that has none."""
    margin = getattr(game, "outplay_futility_margin", None)
    if margin is not None and not (isinstance(margin, _NUMBERS) and 0 < float(margin) < math.inf):
        raise RulesError(
            f"{type(game).__name__}.outplay_futility_margin must be a number above 0, "
            f"in the units of evaluate(), but is {margin!r}."
        )
    return float(margin or 0)


def value_bounds(game: Any, player: int) -> tuple[float, float]:
    hook = "outplay_value_bounds"
    lowest, highest = _pair(game, hook, game.outplay_value_bounds(player), "(lowest, highest)")
    if lowest > highest:
        raise _wrong_result(game, hook, "(lowest, highest)", (lowest, highest))
    return lowest, highest


def prior(game: Any, move: Any) -> tuple[float, float]:
    form = "(wins, visits), with 0 <= wins <= visits"
    wins, visits = _pair(game, "outplay_prior", game.outplay_prior(move), form)
    if not 0 <= wins <= visits < math.inf:
        raise _wrong_result(game, "outplay_prior", form, (wins, visits))
    return wins, visits


def features(game: Any, player: int) -> list[int]:
    found, (lowest, highest) = game.outplay_features(player), FEATURE_RANGE
    items: list[Any] = (
        list(islice(found, MAX_FEATURES + 1)) if hasattr(found, "__iter__") else [None]
    )
    are_whole = all(
        is_numpy_bool(x) or (hasattr(x, "__index__") and not getattr(x, "ndim", 0)) for x in items
    )
    if len(items) > MAX_FEATURES or not (are_whole and all(lowest <= x <= highest for x in items)):
        form = f"a list of at most {MAX_FEATURES:,} small integers"
        raise _wrong_result(game, "outplay_features", form, found)
    return list(map(int, items))


def move_index(game: Any, move: Any) -> int:
    found = game.outplay_move_index(move)
    is_whole = hasattr(found, "__index__") and not getattr(found, "ndim", 0)
    if not (is_whole and -1 <= index(found) < MOVE_INDEXES):
        form = f"a whole number from -1 to {MOVE_INDEXES - 1}"
        raise _wrong_result(game, "outplay_move_index", form, found)
    return index(found)


def _pair(game: object, hook: str, result: Any, form: str) -> tuple[float, float]:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise _wrong_result(game, hook, form, result)
    return number(game, hook, result[0]), number(game, hook, result[1])


def _wrong_result(game: object, hook: str, form: str, result: object) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.{hook}() must return {form}, but returned {result!r}."
    )


def is_numpy_bool(value: object) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ == "bool"
