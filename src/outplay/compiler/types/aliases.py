"""Each container that changes has one place in the position, so no other name may reach it."""

import contextlib
from array import array
from collections import deque
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from outplay.compiler.reading import data
from outplay.compiler.types import discovery, fields
from outplay.compiler.types.fields import FieldUse, Holdings, PositionLayout, written_as
from outplay.compiler.unsupported import Unsupported
from outplay.contract.fields import fields_of

_MUTABLE = frozenset({list, deque, bytearray, array, set, *data.DICTS})
_SCALARS = frozenset({bool, int, float, str, type(None)})


class SharedPart(Exception):
    """Two places hold one object that changes, or whose lists do. Its class must be pooled."""

    def __init__(self, kind: type) -> None:
        super().__init__(kind)
        self.kind = kind


def require_separate(game: Any, use: FieldUse, layout: PositionLayout) -> None:
    owners: dict[Hashable, str] = {}
    holdings = Holdings(game, layout.pooled)
    walk = _Walk(holdings, use)
    within_shared: dict[int, type] = {}
    for name in (*sorted(use.written), *sorted(use.read.keys() - use.written)):
        value = holdings[name]
        if name in use.parts:
            continue
        if "." in name and "#" not in name:
            holder, _, attribute = name.rpartition(".")
            place = id(holdings[holder]), attribute
            if place in owners:
                raise SharedPart(type(holdings[holder]))
            _claim(owners, place, name, "object", use)
        if type(value) in _SCALARS:
            continue
        for container in (value,) if name in layout.flat_lists else walk.containers(value, 0):
            thing = "array" if type(container) is np.ndarray else type(container).__name__
            holder_kind = walk.shared or within_shared.get(id(container))
            if id(container) in owners and holder_kind:
                raise SharedPart(holder_kind)
            if holder_kind:
                within_shared[id(container)] = holder_kind
            _claim(owners, id(container), name, thing, use)
            if name in use.written:
                walk.kept.append(container)
                _require_own(holdings, name, container, use)


def _claim(
    owners: dict[Hashable, str], key: Hashable, name: str, thing: str, use: FieldUse
) -> None:
    if key not in owners:
        if name in use.written:
            owners[key] = name
        return
    first, second = written_as(owners[key]), written_as(name)
    if first == second:
        construct = f"`{first}`, whose items reach the same {thing}"
        advice = "build each row anew: `[[0] * n] * n` repeats one row n times"
    else:
        construct = f"`{first}` and `{second}`, which reach the same {thing}"
        advice = "keep one of them, and index that everywhere"
    raise Unsupported(construct, advice, use.read.get(name))


def _require_own(holdings: Holdings, name: str, container: Any, use: FieldUse) -> None:
    is_frozen = type(container) is np.ndarray and not container.flags.writeable
    path, _, attribute = name.rpartition(".")
    is_own = fields.is_column(name) or attribute in fields_of(
        holdings[path] if path else holdings.game
    )
    if is_frozen or not is_own:
        raise Unsupported(
            f"`{name}`, which the rules change and all positions share",
            f"set `self.{attribute}` to a new list or array in __init__",
            use.read.get(name),
        )


class _Walk:
    def __init__(self, holdings: Holdings, use: FieldUse) -> None:
        self._census = holdings.census
        self._has_records = use.copies_objects
        self._records = {id(holdings[name]) for name in use.parts}
        self.shared: type | None = None
        """The class of the object that it is within, if it has been there before."""
        self.kept: list[Any] = []
        """A column is a new list, whose `id` must not pass to another."""

    def containers(self, value: Any, depth: int) -> Iterator[Any]:
        if type(value) is tuple and not self._has_records:
            with contextlib.suppress(TypeError):
                hash(value)  # by far the quickest way to see that a table holds no list or array
                return
        if type(value) is np.ndarray:
            yield value if value.base is None else value.base
        elif id(value) not in self._census and depth <= discovery.MAX_NESTING:
            if type(value) in _MUTABLE:
                yield value
            outer = self.shared
            if self._has_records and data.is_object_class(type(value)):
                self.shared = outer or (type(value) if id(value) in self._records else None)
                self._records.add(id(value))
            if not _SCALARS.issuperset(map(type, inner := data.contents_of(value))):
                for item in inner:
                    yield from self.containers(item, depth + 1)
            self.shared = outer
