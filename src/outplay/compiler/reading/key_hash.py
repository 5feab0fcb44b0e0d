"""The hash that sets and dicts use, for Python's data. `containers/lookup.py` gives the same.

It need only be equal for equal keys, so a key with an `__eq__` of its own may simply give zero.
So does an object that is compared by identity, since its address changes.
"""

import dataclasses
import math
from collections.abc import Iterable
from enum import Enum
from typing import Any

import numpy as np

from outplay.compiler.reading import data, source

STEP = 0x9E3779B97F4A7C15
_MASK = 2**64 - 1
TAG_SHIFT = 56


def key_hash(key: Any) -> int:
    if isinstance(key, int | np.integer | np.bool_):
        return int(key) & _MASK
    if isinstance(key, float | np.floating):
        return int(key) & _MASK if math.isfinite(key) and abs(float(key)) < 2**63 else 0
    if isinstance(key, str):
        return _folded(map(ord, key))
    if isinstance(key, tuple | bytes):
        return _folded(key_hash(item) for item in key)
    if isinstance(key, Enum):
        return key_hash(key._name_)
    if isinstance(key, frozenset):
        return sum(tag(item) for item in key)
    return _folded(key_hash(getattr(key, name)) for name in compared_names(type(key)) or ())


def _folded(hashes: Iterable[int]) -> int:
    total = 0
    for each in hashes:
        total = (total * STEP + each) & _MASK
    return total


def tag(key: Any) -> int:
    return (key_hash(key) * STEP & _MASK) >> TAG_SHIFT


def keys_of(container: Any) -> list[Any]:
    """In Python's order, unless that differs between processes, as for a set of strings."""
    keys = list(container)
    return keys if type(container) not in data.SETS or are_steady(keys) else sorted(keys, key=repr)


def are_steady(keys: list[Any]) -> bool:
    kinds = tuple, frozenset, np.integer, np.bool_
    return all(isinstance(each, kinds) for each in data.reachable(keys))


def columns(container: Any) -> list[Any]:
    """A set or a dict as its tags, its keys and any values."""
    keys = keys_of(container)
    lists = [[tag(key) for key in keys], keys]
    if type(container) is frozenset:
        return list(map(tuple, lists))
    return lists if type(container) is set else [*lists, list(container.values())]


def compares_by_identity(kind: type) -> bool:
    return source.look_up_member(kind.__mro__, "__eq__") is vars(object)["__eq__"]


def is_generated(kind: type, method: str) -> bool:
    """Whether `dataclass` wrote this method of the class."""
    member = source.look_up_member(kind.__mro__, method)
    code = getattr(member, "__code__", None)
    is_nameless = code is not None and code.co_qualname.startswith("__create_fn__")
    return is_nameless and dataclasses.is_dataclass(kind)


def compared_names(kind: type, method: str = "__eq__") -> list[str] | None:
    """The fields that a dataclass compares. None if this method is not a dataclass's."""
    if not data.is_object_class(kind) or not is_generated(kind, method):
        return None
    owner = next(base for base in kind.__mro__ if method in vars(base))
    return [field.name for field in dataclasses.fields(owner) if field.compare]
