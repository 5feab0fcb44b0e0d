"""The parts of a value that can change."""

import logging
from array import array
from collections import deque
from collections.abc import Iterable
from enum import Enum
from functools import cache, cached_property, lru_cache, partial, partialmethod
from gc import get_referents
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    GeneratorType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    NoneType,
)
from typing import Any

from outplay.contract.values import views
from outplay.contract.values.fields import fields_of, slot_names

SCALARS = frozenset({NoneType, bool, int, float, complex, str, bytes, range})
CONTAINERS = (list, dict, set, deque, bytearray, array)
_CLOSED = (type, ModuleType, CodeType, GeneratorType, logging.Logger)
_METHODS = (MethodType, BuiltinFunctionType, MethodWrapperType)
_HOLDERS = (tuple, frozenset, MappingProxyType, memoryview)
_WRAPPERS: dict[type, tuple[str, ...]] = {
    property: ("fget", "fset"),
    cached_property: ("func",),
    **dict.fromkeys((partial, partialmethod), ("func", "args", "keywords")),
    **dict.fromkeys((staticmethod, classmethod, type(cache(len))), ("__wrapped__",)),
}
_FOREIGN = ("threading", "queue", "random", "logging", "unittest", "asyncio", "multiprocessing")


def parts_of(roots: Iterable[Any], through_functions: bool = False) -> dict[int, Any]:
    """By `id`: each container, array and object that these reach. Classes and modules end it."""
    return {id(each): each for each in reach(roots, through_functions) if can_change(each)}


def reach(roots: Iterable[Any], through_functions: bool = False, barrier: Any = None) -> list[Any]:
    """All that these hold, each once, but for numbers, strings and flat tuples of them."""
    pending, seen, found = list(roots), {id(barrier)}, []
    for value in pending:
        if type(value) not in SCALARS and id(value) not in seen:
            seen.add(id(value))
            found.append(value)
            inner = _inside(value, through_functions)
            if not (kinds := set(map(type, inner))) <= SCALARS and not _is_table(inner, kinds):
                pending += inner
    return found


def _is_table(items: Any, kinds: set[type]) -> bool:
    """Whether they are tuples of scalars, to any depth. This is far quicker than a walk."""
    while tuple in kinds and kinds - SCALARS == {tuple}:
        kinds = set(map(type, items := get_referents(*items)))
    return kinds <= SCALARS


def _inside(value: Any, through_functions: bool) -> Any:
    kind: type = type(value)
    if kind is list or kind is tuple or kind is set:
        return value
    if kind is FunctionType:
        own = value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value) or None
        return own if through_functions else ()
    if kind in _METHODS:
        return value.__self__, getattr(value, "__func__", None)
    if kind in _WRAPPERS:
        return [getattr(value, name, None) for name in _WRAPPERS[kind]]
    if _is_closed(kind):
        return ()
    if views.is_array(value):
        items = value.ravel().tolist() if value.dtype.hasobject else ()
        return views.owner_of(value), *items, *fields_of(value).values()
    if isinstance(value, Enum):
        return [item for name, item in vars(value).items() if not name.endswith("__")]
    if _has_attributes(value) and not isinstance(value, CONTAINERS + _HOLDERS):
        return fields_of(value).values()
    inner = get_referents(value)
    return [item for item in inner if item is not getattr(value, "__dict__", None)] + (
        list(fields_of(value).values())
    )


@lru_cache(maxsize=1024)
def _is_closed(kind: type) -> bool:
    """Locks, loggers and generators keep their own counsel, and must never be put back."""
    return issubclass(kind, _CLOSED) or any(
        base.__module__.lstrip("_").partition(".")[0] in (*_FOREIGN, "io", "outplay")
        and not base.__module__.startswith(("outplay.game", "outplay.adapters"))
        for base in kind.__mro__
    )


def _has_attributes(value: Any) -> bool:
    kind: type = type(value)
    return bool(kind.__dictoffset__ or slot_names(kind))


def can_change(value: Any) -> bool:
    kind: type = type(value)
    if kind is tuple or kind is FunctionType or kind in _METHODS or kind in _WRAPPERS:
        return False
    if kind is CellType or isinstance(value, CONTAINERS) or views.is_array(value):
        return True
    return _has_attributes(value) and not _is_closed(kind)
