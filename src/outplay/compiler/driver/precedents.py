"""How general a new program is to be, given those that its class has had.

A class's first program takes as constants all the fields that play leaves alone, but for those
that its set-up draws at random. Once a game does not fit it, all that differs becomes data.
A game of another size gets a program of its own, since fixed lengths are worth much speed.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from outplay.compiler.hooks.program import Blueprint
from outplay.compiler.reading import samples
from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.set_up import SetUp
from outplay.compiler.types.inferring.variety import Variety
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.position import settings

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
    set_up, others = SetUp(type(game)), [each.sample.values for each in earlier]
    inherited = {name for each in earlier for name in each.use.varied & each.use.read.keys()}
    fields = {name for each in earlier for name in each.sample.differences(game)}
    if any(_fits(game, blueprint) for blueprint in earlier):
        fields &= inherited
    if ONLY_SEEN not in wide:
        fields |= inherited | _paths_to(game, _likely_to_differ(set_up, fields))
        if fractions := fields & _paths_to(game, set_up.fractions()):
            others.append(samples.Values({x: _in_floats(field_value(game, x)) for x in fractions}))
    text = (word for each in earlier for word in each.use.text)
    return Variety(fields, game, others, set_up.constants, text) if fields else None


def _likely_to_differ(set_up: SetUp, differing: set[str]) -> set[str]:
    """Whoever changes one option will change another."""
    attributes, options = {path.rpartition(".")[2] for path in differing}, set_up.options()
    likely = set_up.dealt() | set_up.given_with(attributes)
    return likely | options if attributes & options - set_up.dealt() else likely


def _paths_to(game: Any, attributes: set[str]) -> set[str]:
    return {path for path in samples.paths(game) if path.rpartition(".")[2] in attributes}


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


def _in_floats(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_in_floats, value))
    return float(value) if type(value) is int else value
