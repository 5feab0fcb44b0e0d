"""Translations that are made ahead: by the build, since chess takes many seconds, and by
`outplay export --to python`, since a frozen application has no source to translate.

Each holds under the same conditions as one from the user's own cache, and is ignored otherwise.
It is bitcode for no processor in particular, and names no folder of the machine that made it.
"""

import io
import os
import pickle
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from outplay.compiler.codegen.unit import Unit
from outplay.compiler.driver import precedents
from outplay.compiler.driver.portable import within_package
from outplay.compiler.driver.warm_start import COMPILER, Conditions
from outplay.compiler.hooks.program import EXPORTS, Blueprint, digest_of
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.source import class_place
from outplay.compiler.unsupported import Unsupported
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
    cache.write(_name(type(game)), _packed(translated), folder)


def file_for(game: Any, earlier: Sequence[Blueprint]) -> tuple[str, bytes]:
    """Its name and content. The rules suit all the games that those programs have met."""
    return cache.as_file(_name(type(game)), _packed([_translate(game, earlier)]))


def _packed(translated: list[_Rules]) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream).dump(translated)
    return COMPILER.encode() + stream.getvalue()


def _translate(game: Any, earlier: Sequence[Blueprint] = ()) -> _Rules:
    from outplay.compiler.driver.translation import Translation  # most of the compiler

    wide = frozenset[str]().union(*(each.wide for each in earlier))
    unit = Translation(game, wide, precedents.variety(game, earlier, wide)).run()
    require_self_contained(unit)
    text = str(unit.module)
    blueprint = Blueprint.of(unit, digest_of(unit, text))
    bitcode = machine_code.portable_bitcode(machine_code.parse(text), EXPORTS)
    return _Rules(Conditions.of(game, unit.assumptions), blueprint, bitcode)


def require_self_contained(unit: Unit) -> None:
    if unit.foreign:
        called = (key[0] if type(key) is tuple else key for key in unit.foreign)
        names = ", ".join(sorted({getattr(each, "__name__", "?") for each in called}))
        raise Unsupported(
            f"a call of {names} for an export, since it calls back into Python or NumPy",
            "use arithmetic, or math.sqrt, math.exp and math.log",
            class_place(unit.game),
        )


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _read(cls: type) -> list[_Rules]:
    folders = [cache.SHIPPED, *map(Path, sys.path if getattr(sys, "frozen", False) else ())]
    found = (cache.read(_name(cls), folder) for folder in folders)
    saved = io.BytesIO(next(filter(None, found), b""))
    if saved.read(len(COMPILER)) != COMPILER.encode():
        return []
    try:
        translated: list[_Rules] = _Unpickler(saved).load()
    except (AttributeError, ImportError):  # in a clone, a class of the rules has been renamed
        return []
    return [rules for rules in translated if rules.llvm_version <= llvm.llvm_version_info[0]]


class _Pickler(pickle.Pickler):
    """A check names its line of the rules, whose file will be somewhere else."""

    def persistent_id(self, thing: Any) -> tuple[bool, bytes] | None:
        if type(thing) is not str or not (os.path.isabs(thing) and thing.endswith(".py")):
            return None
        own = within_package(thing)
        return bool(own), os.fsencode(own or os.path.basename(thing))


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, saved: tuple[bool, bytes]) -> str:
        is_own, file = saved[0], os.fsdecode(saved[1])
        return str(cache.PACKAGE / file) if is_own else file
