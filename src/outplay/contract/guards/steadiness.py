"""Spot checks that `play` changes the position, and that the other hooks do not.

A cache or a counter does no harm. So a change is a fault only if the game then goes another way.
"""

import contextlib
import marshal
import random
import time
from collections.abc import Callable, Iterator
from itertools import chain, count, islice, repeat
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from outplay.contract import hooks, notation
from outplay.contract.guards import trials
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of

T = TypeVar("T")

PLIES = 40
SURVEY_SECONDS = 0.005
ACQUITTALS = 8
"""Once this many of its changes have proved harmless, a class is left in peace."""

_acquitted: WeakKeyDictionary[type, int] = WeakKeyDictionary()


def pace() -> Iterator[bool]:
    """Whether each call in turn is to be checked: the first is, and then ever fewer."""
    return chain.from_iterable(chain([True], repeat(False, 4**power)) for power in count(1))


def calling(game: Any, hook: str, call: Callable[[], T]) -> T:
    """The result of a call that must leave the position as it was."""
    if _acquitted.get(type(game), 0) >= ACQUITTALS or hasattr(game, "_outplay_library"):
        return call()
    before = hooks.copy_of(game)
    result = call()
    if changed := _changed_fields(before, game):
        if _future(before) != _future(game):
            raise trials.Breach(
                f"{type(game).__name__}.{hook}() changes the position (`self.{changed[0]}`), and "
                "so the game. Only play() may: try moves on a copy(), or undo them."
            )
        _acquitted[type(game)] = _acquitted.get(type(game), 0) + 1
    return result


def check_moves(game: Any) -> None:
    position = hooks.copy_of(game)
    if hooks.defines(game, "is_over"):
        calling(position, "is_over", position.is_over)
    calling(position, "moves", lambda: hooks.drain(position, "moves"))


def check_play(before: Any, after: Any, returned: object) -> None:
    is_new = type(returned) is type(after) and returned is not after
    if is_new and contents.of_position(before) == contents.of_position(after):
        raise trials.Breach(
            f"{type(after).__name__}.play() returns a new position. It must change `self` in place."
        )


def survey(game: Any) -> None:
    """All the checks, along a short random game. Any other fault is for a search to meet."""
    try:
        _survey(hooks.copy_of(game), time.perf_counter() + SURVEY_SECONDS)
    except trials.Breach:
        raise
    except Exception:
        return


def _survey(game: Any, deadline: float) -> None:
    rng = random.Random(0)
    for _ in range(PLIES):
        if not (moves := hooks.legal_moves(game.copy())) or time.perf_counter() > deadline:
            return
        check_moves(game)
        if hooks.defines(game, "evaluate"):
            calling(game, "evaluate", lambda: game.evaluate(0))
        before = hooks.copy_of(game)
        check_play(before, game, notation.play(game, rng.choice(moves)))


def _changed_fields(before: Any, after: Any) -> list[str]:
    """Among those that hold plain data. A field that the copies share may be of any size."""
    old, changed = fields_of(before), []
    for name, value in fields_of(after).items():
        if name in old and old[name] is not value and name not in after.ignore_fields:
            with contextlib.suppress(ValueError):
                if marshal.dumps(old[name], 0) != marshal.dumps(value, 0):
                    changed.append(name)
    return changed


def _future(game: Any) -> list[Any]:
    return list(islice(trials.line_from(game, 0), PLIES))
