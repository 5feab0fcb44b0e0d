"""A field's value as plain, frozen data: numbers, names, and the containers below."""

import numbers
from collections import deque
from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np

from outplay.compiler.reading import data
from outplay.contract.values.fields import fields_of
from outplay.networks.inputs import name_of

MAX_DEPTH = 6
MAX_ITEMS = 2048


class Row(tuple[Any, ...]):
    """A list, a deque or an array. A tuple stays a plain tuple."""


class Members(tuple[Any, ...]):
    """A set."""


class Entries(tuple[Any, ...]):
    """A dict's keys and values, in pairs."""


class Attributes(tuple[Any, ...]):
    """An object's names and values, in pairs."""


class Unreadable:
    """Such as a function, a generator of random numbers, or the way back to an outer object."""


def snapshot(value: Any, outer: tuple[int, ...]) -> Any:
    """`outer` has the ids of what holds it."""
    if type(value) in (int, str):
        return value
    if value is None or isinstance(value, Enum | type):
        return name_of(value)
    if isinstance(value, numbers.Real | np.bool_):
        return float(value) if isinstance(value, float | np.floating) else int(value)  # type: ignore[arg-type]
    is_sequence = isinstance(value, list | tuple | deque | bytes | bytearray | np.ndarray)
    is_sized = is_sequence or isinstance(value, dict | set | frozenset)
    if id(value) in outer or len(outer) > MAX_DEPTH or (is_sized and len(value) > MAX_ITEMS):
        return Unreadable
    outer = (*outer, id(value))
    if isinstance(value, dict):
        return Entries((snapshot(key, outer), snapshot(item, outer)) for key, item in value.items())
    if is_sized:
        items = [
            snapshot(x, outer) for x in (value.tolist() if type(value) is np.ndarray else value)
        ]
        if not is_sequence:
            return Members(sorted(items, key=repr))
        return tuple(items) if isinstance(value, tuple) else Row(items)
    if not data.is_object_class(type(value)):
        return Unreadable
    return Attributes((name, snapshot(x, outer)) for name, x in sorted(fields_of(value).items()))


def scalars(value: Any) -> Iterator[Any]:
    """A dict gives Unreadable: it is never one value."""
    if isinstance(value, Entries):
        yield Unreadable
    elif isinstance(value, tuple):
        for item in value:
            yield from scalars(item[1] if isinstance(value, Attributes) else item)
    else:
        yield value
