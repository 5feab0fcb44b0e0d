"""The `maxlen` of a deque is part of its type: it has a class of its own for each."""

import functools
from collections import deque
from typing import Any

from outplay.compiler.reading.buffer_kinds import class_of

_PREFIX = "deque_of_"


@functools.cache
def kind_for(maxlen: int | None) -> type:
    if maxlen is None:
        return deque
    members = {"limit": maxlen, "__module__": __name__, "__qualname__": f"{_PREFIX}{maxlen}"}
    return type("deque", (deque,), members)


def kind_of(value: Any) -> type:
    """Of any Python value."""
    return kind_for(value.maxlen) if type(value) is deque else class_of(value)


def limit_of(type_: Any) -> int | None:
    kind: Any = getattr(type_, "kind", None)
    return kind.limit if getattr(kind, "__module__", None) == __name__ else None


def plain_kind(row: Any) -> type:
    return row.kind if limit_of(row) is None else deque


def __getattr__(name: str) -> type:
    """So that `pickle` finds these classes."""
    if not name.startswith(_PREFIX):
        raise AttributeError(name)
    return kind_for(int(name.removeprefix(_PREFIX)))
