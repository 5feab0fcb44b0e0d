"""The sorts of Python data that compiled rules can hold, and what each is made of."""

import dataclasses
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator
from enum import Enum
from types import (
    BuiltinFunctionType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    NoneType,
    NotImplementedType,
    SimpleNamespace,
)
from typing import Any

import numpy as np

from outplay.compiler.reading.buffer_kinds import ARRAYS
from outplay.contract.values.fields import fields_of

SETS = (set, frozenset)
DICTS = (dict, defaultdict, Counter, OrderedDict)
LISTS = (list, deque, bytearray, *ARRAYS.values())
ROWS = (*LISTS, tuple, str, bytes)
"""The classes whose items lie side by side."""
IMMUTABLE = (tuple, str, bytes, frozenset)

_ATOMS = (
    NoneType,
    NotImplementedType,
    str,
    FunctionType,
    BuiltinFunctionType,
    object,
    re.Pattern,
    np.str_,
)
_READING = ("__len__", "__iter__", "__reversed__")
_NUMBERS = frozenset({bool, int, float})
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy"}
_HEAP_TYPE = 1 << 9


def is_atom(value: Any) -> bool:
    """Whether it has no parts that could change, and a copy of a position shares it."""
    if type(value) is slice:
        return all(each is None or type(each) is int for each in bounds_of(value))
    return type(value) in _ATOMS or isinstance(value, Enum | type)


def bounds_of(cut: slice) -> tuple[Any, Any, Any]:
    return cut.start, cut.stop, cut.step


def atom_key(atom: Any) -> tuple[Any, Any]:
    """An `IntEnum` equals its number and the members of other such classes. Their keys differ."""
    if type(atom) is slice:
        return slice, bounds_of(atom)
    return type(atom), (atom._name_ or atom._value_) if isinstance(atom, Enum) else atom


def is_from_library(thing: Any) -> bool:
    package = (getattr(thing, "__module__", None) or "").partition(".")[0]
    return package in _LIBRARIES and not (package == "collections" and is_mixin(thing))


def is_mixin(thing: Any) -> bool:
    """Whether it is of a base class for containers. Those compile as the rules' own code does."""
    module = getattr(thing, "__module__", None)
    if module == "collections":
        return getattr(thing, "__qualname__", "").startswith(("UserList", "UserDict"))
    return module == "collections.abc"


def is_named_tuple(kind: type) -> bool:
    """One that is not read as a tuple is, such as by its own `__iter__`, does not count."""
    if not (issubclass(kind, tuple) and hasattr(kind, "_fields")):
        return False
    return all(getattr(kind, name, None) is getattr(tuple, name, None) for name in _READING)


def is_object_class(kind: type) -> bool:
    """Whether it is one of the rules' own classes, whose instances are just their attributes."""
    if kind is SimpleNamespace:
        return True
    if issubclass(kind, Enum | type) or is_from_library(kind):
        return False
    return all(
        base.__flags__ & _HEAP_TYPE and _is_made_in_python(base) for base in kind.__mro__[:-1]
    )


def _is_made_in_python(kind: type) -> bool:
    return isinstance(vars(kind).get("__new__"), staticmethod | None)


def is_stand_in(kind: type) -> bool:
    """Whether compiled rules use this class in the place of a library's."""
    return kind.__module__.startswith("outplay.compiler.")


def is_own_method(value: Any) -> bool:
    """Whether it is a method of the rules' own, bound to one of their objects."""
    is_written = type(value) is MethodType and type(value.__func__) is FunctionType
    return is_written and is_object_class(type(value.__self__))


def is_stored(member: Any) -> bool:
    """Whether this member of a class leaves its name to plain data: it is no descriptor."""
    kind = type(member)
    return kind is MemberDescriptorType or not (
        hasattr(kind, "__get__") or hasattr(kind, "__set__")
    )


def is_frozen(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen  # type: ignore[attr-defined]


def contents_of(value: Any) -> Iterable[Any]:
    kind = type(value)
    if kind in (list, tuple, deque, *SETS) or is_named_tuple(kind):
        return value  # type: ignore[no-any-return]
    if is_own_method(value):
        return [value.__self__]
    if kind is np.ndarray:
        return list(value.flat) if value.dtype.kind == "O" else ()
    if kind in DICTS:
        return [*value, *value.values()]
    return fields_of(value).values() if is_object_class(kind) else ()


def reachable(roots: Iterable[Any], barrier: Any = None) -> Iterator[Any]:
    """All that these values hold, but numbers, nearest first. Each is opened once."""
    pending, seen = list(roots), {id(barrier)}
    for value in pending:
        if type(value) not in _NUMBERS:
            yield value
            if id(value) not in seen:
                seen.add(id(value))
                inner = contents_of(value)
                pending += () if _NUMBERS.issuperset(map(type, inner)) else inner
