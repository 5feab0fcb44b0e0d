"""Assumptions in a form that another process can test.

That process has other objects, so it runs the same probes in the same order, and compares digests
of what they find. Objects are numbered as they turn up, which lets a later probe name the function
or the module that it looks into.
"""

import functools
import hashlib
import importlib
import inspect
import io
import os
import pickle
import re
import sys
from collections import deque
from collections.abc import Callable
from enum import Enum
from operator import attrgetter
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType, WrapperDescriptorType
from typing import Any, NamedTuple

import numpy as np

from outplay.compiler.reading import data, key_hash
from outplay.compiler.reading.assumptions import Assumptions, Probe
from outplay.contract.values.copying import is_plain_class
from outplay.contract.values.fields import fields_of
from outplay.native import cache

_CACHED = type(functools.cache(len))
_PACKAGE = f"{cache.PACKAGE}{os.sep}"


class Step(NamedTuple):
    probe: Probe
    arguments: tuple[str | int, ...]
    """Names, and the numbers of objects."""
    digest: bytes


def record(game: Any, assumptions: Assumptions) -> list[Step]:
    """Raises `KeyError` if a probe looked into an object that no earlier one found."""
    census, steps = _Census(game), []
    for probe, arguments, value in [(_class_of, (), type(game)), *assumptions]:
        for each in arguments:
            if (isinstance(each, type) or _is_stand_in(each)) and id(each) not in census.numbers:
                # Such a class was met only in the position.
                name = each.__module__, each.__qualname__
                steps.append(Step(_class_named, name, census.digest(_class_named(game, *name))))
        named = tuple(each if type(each) is str else census.numbers[id(each)] for each in arguments)
        steps.append(Step(probe, named, census.digest(value)))
    return steps


def verify(game: Any, steps: list[Step]) -> Assumptions | None:
    """The same assumptions, about this process's objects. None unless they all hold."""
    census, assumptions = _Census(game), Assumptions(game)
    for probe, named, digest in steps:
        arguments = [each if isinstance(each, str) else census.objects[each] for each in named]
        if census.digest(assumptions.read(probe, *arguments)) != digest:
            return None
    return assumptions


def within_package(file: str) -> str | None:
    """One of outplay's own files, named in a way that holds wherever outplay is installed."""
    return file.removeprefix(_PACKAGE).replace(os.sep, "/") if file.startswith(_PACKAGE) else None


def _is_stand_in(thing: Any) -> bool:
    """A function that the compiler writes out in place of a built-in."""
    return isinstance(thing, FunctionType) and str(thing.__module__).startswith("outplay.compiler.")


def _class_of(game: Any) -> type:
    return type(game)


def _class_named(game: Any, module: str, name: str) -> Any:
    is_ours = module.startswith("outplay.compiler.")
    return attrgetter(name)(importlib.import_module(module) if is_ours else sys.modules[module])


class _Census:
    def __init__(self, game: Any) -> None:
        self.objects: list[Any] = [game]
        """What the rules read of the game has probes of its own."""
        self.numbers: dict[int, int] = {id(game): 0}
        self._digests: dict[int, tuple[Any, bytes]] = {}

    def digest(self, value: Any) -> bytes:
        if id(value) not in self._digests:
            stream = io.BytesIO()
            reached = data.reachable([value], barrier=self.objects[0])
            has_sets = any(type(each) in data.SETS for each in reached)
            (_SetPickler if has_sets else _Pickler)(stream, self._identify).dump(value)
            self._digests[id(value)] = value, hashlib.sha256(stream.getvalue()).digest()[:16]
        return self._digests[id(value)][1]

    def _identify(self, thing: Any) -> tuple[Any, ...]:
        is_new = id(thing) not in self.numbers
        if is_new:
            self.numbers[id(thing)] = len(self.objects)
            self.objects.append(thing)
        description = _description(thing) if is_new else None  # objects may refer to each other
        return self.numbers[id(thing)], _place_on_whitelist(thing), description


class _Pickler(pickle.Pickler):
    """It walks plain data at the speed of C, and asks what to write for anything else."""

    def __init__(self, stream: io.BytesIO, identify: Callable[[Any], tuple[Any, ...]]) -> None:
        super().__init__(stream)
        self._identify = identify

    def reducer_override(self, thing: Any) -> Any:
        return NotImplemented if thing is Step else (Step, self._identify(thing))


class _SetPickler(_Pickler):
    """Slower. A set of strings has another order in each process."""

    def persistent_id(self, thing: Any) -> Any:
        return (type(thing), key_hash.keys_of(thing)) if type(thing) in data.SETS else None


def _is_built_in(thing: Any) -> bool:
    return isinstance(thing, BuiltinFunctionType) and isinstance(thing.__self__, ModuleType)


def _place_on_whitelist(thing: Any) -> int | None:
    """For what its description may not tell apart. Other rules need not load the whitelist."""
    is_described = isinstance(thing, type | FunctionType | staticmethod | WrapperDescriptorType)
    if is_described or _is_built_in(thing) or not callable(thing):
        return None
    from outplay.compiler.driver import translation  # noqa: F401 (it fills the registry)
    from outplay.compiler.syntax import registry

    return registry.serial_number(thing)


def _description(thing: Any) -> Any:
    """All that the compiler can know of an object without another probe."""
    if isinstance(thing, type):
        return thing.__module__, thing.__qualname__, thing.__mro__[1:]
    if isinstance(thing, FunctionType):
        # `functools.wraps` lends a function another's name, but not its code or its globals.
        origin = thing.__globals__.get("__name__"), thing.__code__.co_qualname
        return thing.__module__, thing.__qualname__, origin
    if _is_built_in(thing):
        return thing.__self__.__name__, thing.__qualname__
    if inspect.isroutine(thing):  # its repr may hold an address
        of = getattr(thing, "__self__", None)
        if isinstance(of, type) or "random" in type(of).__module__:
            return of if isinstance(of, type) else type(of), thing.__name__
    if isinstance(thing, ModuleType):
        return thing.__name__
    if isinstance(thing, CodeType):
        file = within_package(thing.co_filename) or os.path.basename(thing.co_filename)
        return [file, *(getattr(thing, f"co_{part}") for part in _CODE_PARTS)]
    if isinstance(thing, staticmethod | classmethod):
        return type(thing), thing.__func__
    if type(thing) in (functools.partial, _CACHED):
        return type(thing)
    if isinstance(thing, property):
        return type(thing), thing.fget, thing.fset
    if isinstance(thing, np.ndarray | np.generic):
        contents = thing.tolist() if thing.dtype.hasobject else thing.tobytes()
        return type(thing), thing.dtype, thing.shape, thing.strides, contents
    if isinstance(thing, re.Pattern):
        return thing.pattern, thing.flags
    if isinstance(thing, Enum):
        return type(thing), thing._name_, thing._value_
    if isinstance(thing, tuple | deque | dict):
        return (
            type(thing),
            list(thing.items() if isinstance(thing, dict) else thing),
            getattr(thing, "default_factory", None),
        )
    if data.is_object_class(type(thing)):
        return type(thing), fields_of(thing)
    return type(thing), None if is_plain_class(type(thing)) else repr(thing)


_CODE_PARTS = (
    *("code", "consts", "names", "varnames", "freevars", "cellvars", "exceptiontable"),
    *("argcount", "posonlyargcount", "kwonlyargcount", "flags", "qualname"),
    *("firstlineno", "linetable"),
)
