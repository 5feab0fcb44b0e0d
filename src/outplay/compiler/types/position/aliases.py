"""What lies in place, or is a constant, must have no other name through which it can change."""

import contextlib
import itertools
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from outplay.compiler.reading import data
from outplay.compiler.types.position.field_use import FieldUse, value_of
from outplay.compiler.types.position.fields import Packed, PositionLayout
from outplay.compiler.unsupported import Unsupported
from outplay.contract.values.fields import fields_of

_MUTABLE = frozenset({list, deque, bytearray, array, set, np.ndarray, *data.DICTS})
_SCALARS = frozenset({bool, int, float, str, type(None)})
VIEWS = "two views of one array"
COPY_A_VIEW = "keep the array alone and index it, or store a `.copy()` of the view"


@dataclass
class Sharing:
    """What must be boxed, and which logs must be kept, for the sake of what a position shares."""

    fields: set[str] = field(default_factory=set)
    classes: set[type] = field(default_factory=set)
    logs: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.fields or self.classes or self.logs)


class _Holder(NamedTuple):
    field: str
    container: Any
    changes: bool


def sharing(game: Any, use: FieldUse, layout: PositionLayout, packed: Packed) -> Sharing:
    found, holders = Sharing(), defaultdict(list)
    for holder in _holders(game, use, layout, packed):
        holders[_identity(holder.container)].append(holder)
        if holder.changes:
            _require_own(game, holder, use)
    for group in holders.values():
        if len(group) > 1 and any(each.changes for each in group):
            unboxed = {each.field for each in group}.difference(layout.boxed)
            found.fields |= unboxed
            if not unboxed:
                _require_apart(group, use)
    found.logs = {name for name, log in _logs(game, use, packed) if id(log) in holders}
    places: dict[tuple[int, str], str] = {}
    for name in use.read if len(use.parts) > 1 else ():
        path, _, attribute = name.rpartition(".")
        if (
            path
            and (first := places.setdefault((id(value_of(game, path)), attribute), name)) != name
        ):
            is_written = {first, name} & use.written
            found.classes |= {type(value_of(game, path))} if is_written else set()
    for name in use.written - use.read.keys() if places else ():
        path, _, attribute = name.rpartition(".")
        if path and (id(part := value_of(game, path)), attribute) in places:
            found.classes.add(type(part))
    return found


def _holders(game: Any, use: FieldUse, layout: PositionLayout, packed: Packed) -> Iterator[_Holder]:
    for name in use.read.keys() - use.parts - set(layout.boxed):
        if type(value := value_of(game, name)) not in _SCALARS:
            is_flat = name in layout.flat_lists
            for container in (value,) if is_flat else _containers(game, value, use.copies_objects):
                yield _Holder(name, container, name in use.written)
    for held in packed.held:
        if type(held.value) in _MUTABLE or held.has_identity:
            yield _Holder(held.field, held.value, held.has_identity)


def _containers(game: Any, value: Any, opens_objects: bool) -> Iterator[Any]:
    """One that it reaches in several ways comes twice."""
    pending, visits = [value], Counter({id(game): 2})
    for each in pending:
        if type(each) is tuple and not opens_objects:
            with contextlib.suppress(TypeError):
                hash(each)  # by far the quickest way to see that a table holds no list or array
                continue
        visits[id(each)] += 1
        if visits[id(each)] <= 2:
            if type(each) in _MUTABLE:
                yield each
            if not _SCALARS.issuperset(map(type, inner := data.contents_of(each))):
                pending += inner


def _identity(container: Any) -> int:
    is_view = type(container) is np.ndarray and container.base is not None
    return _identity(container.base) if is_view else id(container)


def _logs(game: Any, use: FieldUse, packed: Packed) -> Iterator[tuple[str, Any]]:
    for holder, name in use.logs:
        if isinstance(holder, str):
            objects = [value_of(game, holder) if holder else game]
        else:
            objects = [held.value for held in packed.held if type(held.value) is holder]
        yield from ((name, fields_of(each).get(name)) for each in objects)


def _require_apart(group: list[_Holder], use: FieldUse) -> None:
    arrays = [each for each in group if type(each.container) is np.ndarray]
    for a, b in itertools.combinations(arrays, 2):
        if np.may_share_memory(a.container, b.container):
            names = " and ".join(f"`self.{name}`" for name in sorted({a.field, b.field}))
            raise Unsupported(f"{VIEWS}, in {names}", COPY_A_VIEW, use.read.get(b.field))


def _require_own(game: Any, holder: _Holder, use: FieldUse) -> None:
    container, (path, _, attribute) = holder.container, holder.field.rpartition(".")
    is_frozen = type(container) is np.ndarray and not container.flags.writeable
    if is_frozen or attribute not in fields_of(value_of(game, path) if path else game):
        raise Unsupported(
            f"`{holder.field}`, which the rules change and all positions share",
            f"set `self.{attribute}` to a new list or array in __init__",
            use.read.get(holder.field),
        )
