"""The hook `outplay_count`: the score that players would agree on, where the rules give another."""

import math
from numbers import Real
from typing import Any, NamedTuple

from outplay.contract import hooks
from outplay.errors import InputError, RulesError


class FinalCount(NamedTuple):
    score: float
    """The first player's lead."""
    ownership: dict[str, float]
    owners: dict[str, int]
    dead: list[str]
    reason: str
    result: str
    """As a record writes it, such as B+3.5."""


def count_of(game: Any, dead: list[str] | None = None, cell: str | None = None) -> FinalCount:
    """With the game's own choice of dead pieces, or else these; and after a click on `cell`."""
    if dead is None:
        count = _checked(game, "outplay_count", hooks.copy_of(game).outplay_count())
        return count if cell is None else count_of(game, count.dead, cell)
    if not hooks.defines(game, "outplay_recount"):
        raise InputError(f"In {type(game).__name__}, players do not mark what is dead.")
    return _checked(game, "outplay_recount", hooks.copy_of(game).outplay_recount(list(dead), cell))


def _checked(game: Any, hook: str, given: Any) -> FinalCount:
    try:
        blank = {"ownership": {}, "owners": {}, "dead": [], "reason": "", "result": ""}
        count = FinalCount(**{**blank, **given})
        is_sound = (
            math.isfinite(count.score)
            and all(isinstance(share, Real) for share in count.ownership.values())
            and all(owner in (0, 1) for owner in count.owners.values())
            and isinstance(count.dead, list | tuple)
            and isinstance(count.result, str)
            and all(
                isinstance(name, str)
                for name in (*count.ownership, *count.owners, *count.dead, count.reason)
            )
        )
    except (TypeError, AttributeError):
        is_sound = False
    if not is_sound:
        raise RulesError(
            f"{type(game).__name__}.{hook}() must return a dict with a number under "
            '"score", and at most "owners" and "ownership" by cells\' names, a list of names under '
            f'"dead", a "reason" and a "result". It returned {given!r:.200}.'
        )
    return count
