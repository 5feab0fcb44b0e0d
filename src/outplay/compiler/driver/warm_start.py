"""Finds compiled rules in the cache without translating them, which takes seconds for a big game.

For each class the cache has an index of the programs that were built for it. One is used only if
the compiler is the same, and everything that its translation read is found to be the same again.
"""

import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import outplay
from outplay.compiler.driver import portable
from outplay.compiler.driver.translation import class_place
from outplay.compiler.hooks.program import Blueprint
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.types import fields
from outplay.compiler.types.inference import Inference
from outplay.compiler.types.object_use import ObjectUse
from outplay.contract import hooks
from outplay.native import cache

MAX_VARIANTS = 24

_HOME = Path(outplay.__file__).parent
_OWN_SOURCE = cache.key_for(
    *(sys.version, str(sys.flags.optimize), np.__version__),
    *(
        path.read_bytes()
        for pattern in ("*.py*", "native/*.py*", "contract/*.py*", "compiler/**/*.py*")
        for path in sorted(_HOME.glob(pattern))
        if path.parent.name != "__pycache__"
    ),
)


class _Variant(NamedTuple):
    changing: tuple[str, ...]
    start: str
    steps: list[portable.Step]
    blueprint_key: str


def candidates(game: Any) -> Iterator[tuple[Blueprint, Assumptions]]:
    """Each saved program whose assumptions hold. The position may still not fit its layout."""
    for variant in _index(game):
        try:
            is_alike = variant.start == _start(game, variant.changing)
            assumptions = is_alike and portable.verify(game, variant.steps)
            saved = assumptions and cache.read(variant.blueprint_key)
            blueprint = saved and pickle.loads(saved)
        except Exception:  # a probe can meet anything, and translation will report it properly
            continue
        if assumptions and blueprint:
            yield blueprint, assumptions


def save(game: Any, blueprint: Blueprint, assumptions: Assumptions) -> None:
    changing = tuple(sorted(blueprint.layout.offsets))
    try:
        start, steps = _start(game, changing), portable.record(game, assumptions)
        saved = pickle.dumps(blueprint)
    except Exception:  # these rules will simply be translated in each process
        return
    new = _Variant(changing, start, steps, cache.key_for(_OWN_SOURCE, saved))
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


def _start(game: Any, changing: tuple[str, ...]) -> str:
    """The types that inference starts from, if they can affect a search.

    The default key is a hash of the position's bytes. With a layout left by some other position,
    a seeded search could give another answer than it does with an empty cache.
    """
    if hooks.defines(game, "position_key"):
        return ""
    inference = Inference(ObjectUse(game))
    own = [name for name in changing if "#" not in name]
    holdings = fields.Holdings(game, {})
    return repr([inference.layout_of(holdings[name]) for name in own])
