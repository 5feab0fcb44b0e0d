"""Finds compiled rules in the cache without translating them, which takes seconds for a big game.

For each class the cache has an index of the programs that were built for it. One is used only if
the compiler is the same, and everything that its translation read is found to be the same again.
"""

import pickle
import sys
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from outplay.compiler.driver import portable
from outplay.compiler.driver.refusals import Refusal
from outplay.compiler.hooks.program import Blueprint
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.samples import Sample
from outplay.compiler.reading.source import class_place
from outplay.compiler.unsupported import CompilerBug, Unsupported
from outplay.native import cache

MAX_VARIANTS = 24

COMPILER = cache.digest(
    *(str(sys.implementation.cache_tag), str(sys.flags.optimize)),
    *cache.sources("*.py*", "native/*.py*", "contract/**/*.py*", "compiler/**/*.py*"),
)
_OWN_SOURCE = cache.key_for(COMPILER, sys.version, np.__version__)


class Conditions(NamedTuple):
    """Under which a translation would come out the same again."""

    steps: list[portable.Step]

    @classmethod
    def of(cls, game: Any, assumptions: Assumptions) -> "Conditions":
        return cls(portable.record(game, assumptions))

    def verify(self, game: Any) -> Assumptions | None:
        try:
            return portable.verify(game, self.steps)
        except Exception:  # a probe can meet anything, and translation will report it properly
            return None


class _Variant(NamedTuple):
    conditions: Conditions
    key: str
    """Of its blueprint or its refusal, in the cache."""
    sort: Literal["exact", "general", "refused"]


class _Refused(NamedTuple):
    problem: Unsupported
    sample: Sample
    dealt: frozenset[str]


def candidates(game: Any, is_general: bool) -> Iterator[tuple[Blueprint, Assumptions]]:
    """Each saved program whose assumptions hold. The position may still not fit its layout."""
    return _holding(game, "general" if is_general else "exact")


def blueprints(game: Any) -> Iterator[Blueprint]:
    """Of all the programs for its class, the latest first."""
    return filter(None, (_load(each.key) for each in _index(game) if each.sort != "refused"))


def refusal(game: Any) -> Refusal | None:
    """Any edit may be the remedy, so it holds only for the same files and the same data."""
    for (problem, sample, dealt), assumptions in _holding(game, "refused"):
        if sample.is_akin_to(game) and sample.differences(game) <= dealt:
            return Refusal(problem, assumptions)
    return None


def save(game: Any, blueprint: Blueprint, assumptions: Assumptions) -> None:
    _save(game, blueprint, assumptions, "general" if blueprint.use.is_general else "exact")


def save_refusal(game: Any, refusal: Refusal, sample: Sample, dealt: frozenset[str]) -> None:
    if not isinstance(refusal.problem, CompilerBug):  # its report asks for another run
        _save(game, _Refused(refusal.problem, sample, dealt), refusal.assumptions, "refused")


def _holding(game: Any, sort: str) -> Iterator[tuple[Any, Assumptions]]:
    for each in _index(game):
        assumptions = each.conditions.verify(game) if each.sort == sort else None
        if assumptions and (saved := _load(each.key)):
            yield saved, assumptions


def _load(key: str) -> Any:
    try:
        return pickle.loads(cache.read(key) or b"")
    except Exception:  # it is gone, or it names classes of the rules that are
        return None


def _save(game: Any, outcome: Any, assumptions: Assumptions, sort: Any) -> None:
    try:
        conditions, saved = Conditions.of(game, assumptions), pickle.dumps(outcome)
    except Exception:  # these rules will simply be translated in each process
        return
    new = _Variant(conditions, cache.key_for(_OWN_SOURCE, saved), sort)
    cache.write(new.key, saved)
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
