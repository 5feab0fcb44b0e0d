"""Remembers what variables, containers and objects hold, to notice a change and to undo it."""

import contextlib
from collections.abc import Iterable
from gc import get_referents
from types import CellType
from typing import Any, NamedTuple

from outplay.contract.values import views
from outplay.contract.values.fields import fields_of
from outplay.contract.values.parts import CONTAINERS

MAX_ARRAY_BYTES = 2**22
"""Comparing a larger array would slow every search. If a first game leaves it be, it is a table."""
MAX_FIRST_ARRAY_BYTES = 2**26

_UNSET = object()
_QUICK = (list, dict, set, bytearray)


class Variable(NamedTuple):
    """A name in a class, or in a module's globals. It need not be set."""

    holder: Any
    name: str

    @property
    def namespace(self) -> Any:
        return self.holder if type(self.holder) is dict else vars(self.holder)

    def get(self) -> Any:
        return self.namespace.get(self.name, _UNSET)

    def set(self, value: Any) -> None:
        if type(self.holder) is not dict:
            _set_attribute(self.holder, self.name, value, type)
        elif value is _UNSET:
            del self.holder[self.name]
        else:
            self.holder[self.name] = value


class Snapshot:
    """Shallow copies of some parts, each with a label such as "the class attribute `board`"."""

    def __init__(self, labelled: Iterable[tuple[str, Any]]) -> None:
        self._hold([(label, part, _read(part)) for label, part in labelled])

    def __add__(self, other: "Snapshot") -> "Snapshot":
        both = Snapshot(())
        both._hold(self._entries + other._entries)
        return both

    def _hold(self, entries: list[tuple[str, Any, Any]]) -> None:
        self._entries, self.is_empty = entries, not entries
        # Variables and plain containers are compared in one call, which is quick if identical.
        self._plain = [part for _, part, _ in self._entries if type(part) in _QUICK]
        self._plain_before = [saved for _, part, saved in self._entries if type(part) in _QUICK]
        variables = [(part, saved[0]) for _, part, saved in entries if type(part) is Variable]
        self._lookups = [(part.namespace.get, part.name) for part, _ in variables]
        self._values = [value for _, value in variables]
        self._others = [entry for entry in entries if type(entry[1]) not in (*_QUICK, Variable)]

    def again(self) -> "Snapshot":
        """Of the same parts, as they are now."""
        return Snapshot((label, part) for label, part, _ in self._entries)

    def changed(self) -> list[str]:
        return list(dict.fromkeys(label for label, _, _ in self._changes()))

    def restore(self) -> None:
        for _, part, saved in self._changes():
            _write(part, saved)

    def _changes(self) -> list[tuple[str, Any, Any]]:
        values = [get(name, _UNSET) for get, name in self._lookups]
        is_alike = _alike((self._plain, values), (self._plain_before, self._values))
        entries = self._others if is_alike else self._entries
        return [entry for entry in entries if not _alike(_read(entry[1]), entry[2])]


def fits(part: Any, array_bytes: int = MAX_ARRAY_BYTES) -> bool:
    return not views.is_array(part) or part.nbytes <= array_bytes


def _alike(now: Any, before: Any) -> bool:
    try:
        return bool(now == before)
    except Exception:  # items that are not identical have been compared, such as two arrays
        return False


def _read(part: Any) -> Any:
    kind = type(part)
    if kind is Variable:
        return [part.get()]
    if kind in _QUICK:
        return part.copy()
    if kind is CellType:
        return get_referents(part)
    if views.is_array(part):
        return part.ravel().tolist() if part.dtype.hasobject else part.tobytes()
    items = None
    if isinstance(part, CONTAINERS):
        items = list(part.items() if isinstance(part, dict) else part)
    return items, fields_of(part).copy()


def _write(part: Any, saved: Any) -> None:
    kind = type(part)
    if kind is Variable:
        part.set(saved[0])
    elif kind in _QUICK:
        _refill(part, saved.items() if kind is dict else saved)
    elif kind is CellType:
        _set_attribute(part, "cell_contents", saved[0] if saved else _UNSET, object)
    elif views.is_array(part):
        views.refill(part, saved)
    else:
        items, fields = saved
        if items is not None:
            _refill(part, items)
        for name in fields.keys() | fields_of(part).keys():
            _set_attribute(part, name, fields.get(name, _UNSET), object)


def _refill(container: Any, items: Any) -> None:
    if hasattr(container, "clear"):
        container.clear()
    else:
        del container[:]
    if isinstance(container, dict):
        for key, item in items:
            container[key] = item
    else:
        (container.update if isinstance(container, set) else container.extend)(items)


def _set_attribute(holder: Any, name: str, value: Any, base: Any) -> None:
    """Past any `__setattr__` of the holder's own."""
    with contextlib.suppress(AttributeError):
        if value is _UNSET:
            base.__delattr__(holder, name)
        else:
            base.__setattr__(holder, name, value)
