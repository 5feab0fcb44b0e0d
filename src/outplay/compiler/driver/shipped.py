"""Translations that the build makes, so that a first run need not: chess takes many seconds.

Each holds under the same conditions as one from the user's own cache, and is ignored otherwise.
It is bitcode for no processor in particular, and names no folder of the machine that made it.
"""

import io
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from outplay.compiler.driver import precedents
from outplay.compiler.driver.portable import within_package
from outplay.compiler.driver.warm_start import COMPILER, Conditions
from outplay.compiler.hooks.program import EXPORTS, Blueprint, digest_of
from outplay.compiler.reading.assumptions import Assumptions
from outplay.native import cache, machine_code


class _Rules(NamedTuple):
    conditions: Conditions
    blueprint: Blueprint
    """Its key is the digest of its code, which holds on any machine."""
    bitcode: bytes
    llvm_version: int = llvm.llvm_version_info[0]


def candidates(game: Any) -> Iterator[tuple[Blueprint, Assumptions, bytes]]:
    for rules in _read(type(game)):
        if assumptions := rules.conditions.verify(game):
            yield rules.blueprint, assumptions, rules.bitcode


def blueprints(game: Any) -> Iterator[Blueprint]:
    return (rules.blueprint for rules in _read(type(game)))


def build(starts: Iterable[Any], folder: Path) -> None:
    """Save the rules for these positions of one class. A clone's are copied if they still hold."""
    translated = []
    for game in starts:
        current = (rules for rules in _read(type(game)) if rules.conditions.verify(game))
        translated.append(next(current, None) or _translate(game))
    stream = io.BytesIO()
    _Pickler(stream).dump(translated)
    cache.write(_name(type(game)), COMPILER.encode() + stream.getvalue(), folder)


def _translate(game: Any) -> _Rules:
    from outplay.compiler.driver.translation import Translation  # most of the compiler

    unit = Translation(game, frozenset(), precedents.variety(game, [], frozenset())).run()
    if unit.foreign:
        raise ValueError(f"{type(game).__name__} calls code at addresses of this process.")
    text = str(unit.module)
    blueprint = Blueprint.of(unit, digest_of(unit, text))
    bitcode = machine_code.portable_bitcode(machine_code.parse(text), EXPORTS)
    return _Rules(Conditions.of(game, unit.assumptions), blueprint, bitcode)


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _read(cls: type) -> list[_Rules]:
    saved = io.BytesIO(cache.read(_name(cls), cache.SHIPPED) or b"")
    if saved.read(len(COMPILER)) != COMPILER.encode():
        return []
    try:
        translated: list[_Rules] = _Unpickler(saved).load()
    except (AttributeError, ImportError):  # in a clone, a class of the rules has been renamed
        return []
    return [rules for rules in translated if rules.llvm_version <= llvm.llvm_version_info[0]]


class _Pickler(pickle.Pickler):
    """A check names its line of the rules, whose file will be somewhere else."""

    def persistent_id(self, thing: Any) -> str | None:
        return within_package(thing) if type(thing) is str else None


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, file: str) -> str:
        return str(cache.PACKAGE / file)
