"""The random generators that a position holds. No player may know what they will draw."""

import random
import sys
from collections.abc import Iterator
from typing import Any

from outplay.contract.values.fields import fields_of
from outplay.contract.values.parts import SCALARS, reach

Path = tuple[Any, ...]
"""From the position: names of attributes, and keys or indexes, each as a tuple of one."""


def kinds() -> tuple[type, ...]:
    numpy = sys.modules.get("numpy.random")
    return (random.Random, numpy.Generator, numpy.RandomState) if numpy else (random.Random,)


def is_generator(value: Any) -> bool:
    """The one behind the module `random` is no part of any position."""
    return isinstance(value, kinds()) and value is not random.random.__self__  # type: ignore[attr-defined]


def paths_in(game: Any) -> list[Path]:
    if not any(map(is_generator, reach([game]))):
        return []
    return list(_paths(game, (), {}))


def _paths(value: Any, path: Path, seen: dict[int, Any]) -> Iterator[Path]:
    if is_generator(value):
        yield path
    elif type(value) not in SCALARS and not isinstance(value, type) and id(value) not in seen:
        seen[id(value)] = value
        steps: Any = fields_of(value).items()
        if isinstance(value, list | tuple | dict):
            pairs = value.items() if isinstance(value, dict) else enumerate(value)
            steps = (((key,), item) for key, item in pairs)
        for step, item in steps if not callable(value) and type(value) is not type(sys) else ():
            yield from _paths(item, (*path, step), seen)


def at(game: Any, path: Path) -> Any:
    for step in path:
        game = game[step[0]] if type(step) is tuple else getattr(game, step)
    return game


def put(game: Any, path: Path, value: Any) -> None:
    holder, step = at(game, path[:-1]), path[-1]
    if type(step) is not tuple:
        object.__setattr__(holder, step, value)
    elif isinstance(holder, tuple):
        items = [*holder[: step[0]], value, *holder[step[0] + 1 :]]
        put(game, path[:-1], tuple.__new__(type(holder), items))
    else:
        holder[step[0]] = value


def seeded_like(generator: Any, seed: int) -> Any:
    """A new one of its kind."""
    if isinstance(generator, random.Random):
        twin = random.Random.__new__(type(generator))
        vars(twin).update(vars(generator))
        twin.seed(seed)
        return twin
    numpy = sys.modules["numpy.random"]
    if isinstance(generator, numpy.RandomState):
        return numpy.RandomState(seed % 2**32)
    return numpy.Generator(type(generator.bit_generator)(seed))


def reseed(game: Any, rng: random.Random) -> None:
    """Two names for one generator stay so."""
    twins: dict[int, tuple[Any, Any]] = {}
    for path in paths_in(game):
        old = at(game, path)
        twins.setdefault(id(old), (old, seeded_like(old, rng.getrandbits(63))))
        put(game, path, twins[id(old)][1])
