"""A search copies positions and plays on the copies. These checks find what spoils that."""

import random
import sys
from collections.abc import Callable
from typing import Any

from outplay.checking.visit import Finding, Visit, changed_fields, outlook, snapshot
from outplay.contract import hooks
from outplay.contract.guards import isolation
from outplay.contract.notation import play
from outplay.contract.values import contents

_SHARED = "State is shared between copies"
_RANDOM = (
    "The rules are random: {}. A search needs the same move to give the same position. "
    "For dice, set `turn` to outplay.CHANCE and give the outcomes as moves(). Or draw from a "
    "generator that the position holds, such as `self.rng = random.Random()`."
)


def reading(visit: Visit, hook: str, call: Callable[[], Any]) -> Any:
    """Call a hook that must leave the position as it was."""
    before = snapshot(visit.game)
    result = call()
    if changed := changed_fields(before, snapshot(visit.game), but=visit.game.ignore_fields):
        raise Finding(
            f"{hook} changes the position: {changed}. Only play() may. "
            "If that is a cache, name it in ignore_fields.",
            visit,
        )
    return result


class Surroundings:
    """What lies outside the instance, and can change: class attributes, globals, generators."""

    def __init__(self, game: Any) -> None:
        self._shared = isolation.Shared(game)
        self._random_state = _random_state()

    def has_drawn_random_numbers(self) -> bool:
        return bool(_random_state() != self._random_state)

    def blame(self, symptom: str, visit: Visit) -> Finding:
        """The likely cause of rules that do not repeat themselves."""
        changed = self._shared.outer.changed()
        if not changed or self.has_drawn_random_numbers():
            return Finding(_RANDOM.format(symptom), visit)
        return Finding(
            f"{_SHARED}: {symptom}, because the rules change {' and '.join(changed)}. "
            "Keep all that changes in attributes that __init__ sets.",
            visit,
        )


def _random_state() -> Any:
    """Of the global generators."""
    numpy_random = sys.modules.get("numpy.random")
    return random.getstate(), numpy_random and contents.freeze(numpy_random.get_state())


def require_faithful_copy(visit: Visit) -> None:
    game = visit.game
    if changed := changed_fields(snapshot(game), snapshot(hooks.copy_of(game)), game.ignore_fields):
        raise Finding(f"copy() gives a position that differs in {changed}.", visit)


def step(visit: Visit, child: Visit, surroundings: Surroundings) -> None:
    """Play the child's move, and see that it changes that copy alone, and always in one way."""
    game, twin = visit.game, hooks.copy_of(visit.game)
    before, seen = snapshot(game), outlook(game)
    generators = _random_state()
    returned = play(child.game, child.move)
    if _random_state() != generators:
        raise Finding(_RANDOM.format("play() draws random numbers"), child)
    hooks.require_unhidden(child.game)
    if changed := changed_fields(before, snapshot(game), game.ignore_fields):
        raise Finding(
            f"{_SHARED}: playing on a copy changed the original's {changed}. "
            "Make copy() copy nested lists and objects too, or remove it.",
            child,
        )
    if outlook(game) != seen:
        raise surroundings.blame("a position looks different after a move on its copy", child)
    if type(returned) is type(game) and not changed_fields(before, snapshot(child.game)):
        raise Finding("play() returns a new position. It must change `self` in place.", child)
    play(twin, child.move)
    if changed := changed_fields(snapshot(child.game), snapshot(twin), game.ignore_fields):
        raise surroundings.blame(
            f"play() gave two different values of {changed} for one move", child
        )


def require_same_again(
    root: Visit, line: list[tuple[Visit, Any]], surroundings: Surroundings
) -> None:
    """Play a whole game over. Each position must look as it did the first time."""
    game = hooks.copy_of(root.game)
    for visit, seen in line:
        if visit.parent:
            play(game, visit.move)
        if outlook(game) != seen:
            raise surroundings.blame("the same moves, played again, lead elsewhere", visit)
