"""The hook `outplay_count`: the score that players would agree on, where the rules give another."""

import math
from numbers import Real
from typing import Any, NamedTuple

from outplay.contract import hooks
from outplay.errors import RulesError


class FinalCount(NamedTuple):
    score: float
    """The first player's lead."""
    ownership: dict[str, float]
    owners: dict[str, int]
    dead: list[str]
    reason: str


def count_of(game: Any) -> FinalCount:
    given = hooks.copy_of(game).outplay_count()
    try:
        count = FinalCount(**{"ownership": {}, "owners": {}, "dead": [], "reason": "", **given})
        is_sound = (
            math.isfinite(count.score)
            and all(isinstance(share, Real) for share in count.ownership.values())
            and all(owner in (0, 1) for owner in count.owners.values())
            and isinstance(count.dead, list | tuple)
            and all(
                isinstance(name, str)
                for name in (*count.ownership, *count.owners, *count.dead, count.reason)
            )
        )
    except (TypeError, AttributeError):
        is_sound = False
    if not is_sound:
        raise RulesError(
            f"{type(game).__name__}.outplay_count() must return a dict with a number under "
            '"score", and at most "owners" and "ownership" by cells\' names, a list of names under '
            f'"dead", and a "reason". It returned {given!r:.200}.'
        )
    return count
