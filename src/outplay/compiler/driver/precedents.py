"""How general a new program is to be, given those that its class has had.

A class's first program takes as constants all the fields that play leaves alone, but for those
that its set-up draws at random. Once a game does not fit it, all that differs becomes data.
A game of another size gets a program of its own, since fixed lengths are worth much speed.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from outplay.compiler.hooks.program import Blueprint
from outplay.compiler.reading import samples
from outplay.compiler.reading.set_up import SetUp
from outplay.compiler.types import settings
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.variety import Variety

MAX_SAMPLES = 4

ONLY_SEEN = "only fields that were seen to differ are data"
EXACT = "no field is data for other games' sake"
"""As `Check.widens`: the steps back from general rules that do not compile."""


def relatives(game: Any, blueprints: Iterable[Blueprint]) -> list[Blueprint]:
    """The latest of those for the same source and the same size of game."""
    found: dict[str, Blueprint] = {}
    for each in blueprints:
        if len(found) < MAX_SAMPLES and each.key not in found and each.sample.is_akin_to(game):
            found[each.key] = each
    return list(found.values())


def variety(game: Any, earlier: Sequence[Blueprint], wide: frozenset[str]) -> Variety | None:
    """None if no field is to be general."""
    if EXACT in wide:
        return None
    set_up = SetUp(type(game))
    inherited = {name for each in earlier for name in each.use.varied & each.use.read.keys()}
    fields = {name for each in earlier for name in each.sample.differences(game)}
    if any(_fits(game, blueprint) for blueprint in earlier):
        fields &= inherited
    if ONLY_SEEN not in wide:
        guessed = set_up.dealt() | set_up.given_with({x.rpartition(".")[2] for x in fields})
        fields |= inherited | {x for x in samples.paths(game) if x.rpartition(".")[2] in guessed}
    if not fields:
        return None
    text = (word for each in earlier for word in each.use.text)
    return Variety(fields, game, [each.sample.values for each in earlier], set_up.constants, text)


def step_back(wide: frozenset[str]) -> frozenset[str]:
    return wide | {EXACT if ONLY_SEEN in wide else ONLY_SEEN}


def _fits(game: Any, blueprint: Blueprint) -> bool:
    """Then it is the code that needs compiling again, and not the data."""
    try:
        blueprint.layout.pack(game)
        settings.pack(blueprint.settings, game)
    except Misfit:
        return False
    data = blueprint.layout.cells.keys() | blueprint.settings.keys()
    return blueprint.sample.differences(game) <= data
