"""Finds compiled rules in the cache without translating them, which takes seconds for a big game.

For each class the cache has an index of the programs that were built for it. One is used only if
the compiler is the same, and everything that its translation read is found to be the same again.
"""

import pickle
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from outplay.compiler.driver import portable
from outplay.compiler.hooks.program import Blueprint
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.source import class_place
from outplay.native import cache

MAX_VARIANTS = 24

COMPILER = cache.digest(
    *(str(sys.implementation.cache_tag), str(sys.flags.optimize)),
    *cache.sources("*.py*", "native/*.py*", "contract/*.py*", "compiler/**/*.py*"),
)
_OWN_SOURCE = cache.key_for(COMPILER, sys.version, np.__version__)


class Conditions(NamedTuple):
    """Under which a translation would come out the same again."""

    steps: list[portable.Step]

    @classmethod
    def of(cls, game: Any, blueprint: Blueprint, assumptions: Assumptions) -> "Conditions":
        return cls(portable.record(game, assumptions))

    def verify(self, game: Any) -> Assumptions | None:
        try:
            return portable.verify(game, self.steps)
        except Exception:  # a probe can meet anything, and translation will report it properly
            return None


class _Variant(NamedTuple):
    conditions: Conditions
    blueprint_key: str


def candidates(game: Any) -> Iterator[tuple[Blueprint, Assumptions]]:
    """Each saved program whose assumptions hold. The position may still not fit its layout."""
    for conditions, blueprint_key in _index(game):
        if (assumptions := conditions.verify(game)) and (saved := cache.read(blueprint_key)):
            try:
                blueprint = pickle.loads(saved)
            except Exception:  # it names the rules' own classes, which may be gone
                continue
            yield blueprint, assumptions


def save(game: Any, blueprint: Blueprint, assumptions: Assumptions) -> None:
    try:
        conditions, saved = Conditions.of(game, blueprint, assumptions), pickle.dumps(blueprint)
    except Exception:  # these rules will simply be translated in each process
        return
    new = _Variant(conditions, cache.key_for(_OWN_SOURCE, saved))
    cache.write(new.blueprint_key, saved)
    variants = [new, *(old for old in _index(game) if old != new)]
    cache.write(_index_key(game), pickle.dumps(variants[:MAX_VARIANTS]))


def _index_key(game: Any) -> str:
    cls, place = type(game), class_place(game)
    return cache.key_for(
        _OWN_SOURCE, ascii([cls.__module__, cls.__qualname__, place and place.file])
    )


def _index(game: Any) -> list[_Variant]:
    saved = cache.read(_index_key(game))
    return pickle.loads(saved) if saved else []
