"""The places that hold hidden items, and the walk through them that reads or replaces each."""

import copy
import enum
from array import array
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from outplay.contract.values import views
from outplay.contract.values.fields import fields_of


class Visibility(enum.Enum):
    OWNER = "it has one entry for each player, who alone sees theirs"
    NOBODY = "no player sees it"

    def __repr__(self) -> str:
        return f"outplay.{self.name}"


OWNER, NOBODY = Visibility.OWNER, Visibility.NOBODY

ROWS = (list, deque, bytearray, array)
SETS = (set, frozenset)
_SIMPLE = frozenset({int, str})

Holder = int | None
Change = Callable[[Holder, Any], Any]
SetOrder = Callable[[Any], Iterable[Any]]


class Place(NamedTuple):
    """One key of `outplay_hidden`, such as "hands" or "players.hand"."""

    path: tuple[str, ...]
    is_owned: bool

    @property
    def name(self) -> str:
        return ".".join(self.path)


class Unreachable(Exception):
    """The position does not have the shape that a place describes."""


def is_row(value: Any) -> bool:
    """A named tuple is one item, as a string is."""
    return isinstance(value, ROWS) or type(value) is tuple or views.is_array(value)


def change_entries(game: Any, place: Place, change: Change) -> None:
    """Replace each entry, which is one player's hand or all of a place that is nobody's."""

    def follow(value: Any, path: tuple[str, ...], holder: Holder) -> Any:
        is_table = is_row(value) or (isinstance(value, Mapping) and not (path and path[0] in value))
        if place.is_owned and holder is None and (is_table or not path):
            _require_one_each(value, is_table, game.num_players)
            return _with(value, {at: follow(value[at], path, at) for at in range(len(value))})
        if not path:
            return change(holder, value)
        if value is None:
            return None
        if is_table:
            keys = value if isinstance(value, Mapping) else range(len(value))
            return _with(value, {at: follow(value[at], path, holder) for at in keys})
        if isinstance(value, Mapping):
            return _with(value, {path[0]: follow(value[path[0]], path[1:], holder)})
        old = _attribute(value, path[0])
        new = follow(old, path[1:], holder)
        return value if new is old else _with_attribute(value, path[0], new, value is game)

    follow(game, place.path, None)


def entries_of(game: Any, place: Place) -> list[tuple[Holder, Any]]:
    found: list[tuple[Holder, Any]] = []

    def note(holder: Holder, entry: Any) -> Any:
        found.append((holder, entry))
        return entry

    change_entries(game, place, note)
    return found


def _require_one_each(value: Any, is_table: bool, players: int) -> None:
    wanted = f"is for OWNER, so it needs one entry for each of the {players} players"
    if not is_table:
        raise Unreachable(f"{wanted}, in a list, but it is of the class {type(value).__name__}")
    if len(value) != players:
        raise Unreachable(f"{wanted}, but it has {len(value)}")
    if isinstance(value, Mapping) and value.keys() != set(range(players)):
        raise Unreachable(f"{wanted}, but its keys are not their numbers, 0 to {players - 1}")


def _attribute(holder: Any, name: str) -> Any:
    fields = holder._asdict() if hasattr(holder, "_asdict") else fields_of(holder)
    if name not in fields:
        raise Unreachable(f"is no attribute that this {type(holder).__name__} holds", name, fields)
    return fields[name]


def _with(table: Any, entries: dict[Any, Any]) -> Any:
    if type(table) is tuple:
        is_same = all(new is old for new, old in zip(entries.values(), table, strict=True))
        return table if is_same else tuple(entries.values())
    for key, entry in entries.items():
        if entry is not table[key] and not (views.is_array(table) and _is_in(table, key, entry)):
            table[key] = entry
    return table


def _is_in(table: Any, key: int, entry: Any) -> bool:
    """Each look into an array makes a new object, and a read must write nothing."""
    return bool(views.is_array(entry) or entry == table[key])


def _with_attribute(holder: Any, name: str, value: Any, is_game: bool) -> Any:
    if isinstance(holder, tuple):
        return holder._replace(**{name: value})  # type: ignore[attr-defined]
    if getattr(getattr(holder, "__dataclass_params__", None), "frozen", False) and not is_game:
        holder = copy.copy(holder)  # a game's own copy() may share it
    object.__setattr__(holder, name, value)
    return holder


def is_container(value: Any, is_entry: bool) -> bool:
    """Within a hand a tuple is one card. A list there is a pile of its own."""
    if type(value) in _SIMPLE:
        return False
    if isinstance(value, tuple | frozenset):
        return is_entry and type(value) in (tuple, frozenset)
    return isinstance(value, (*ROWS, set)) or views.is_array(value)


def items_in(entry: Any, set_order: SetOrder = iter, is_entry: bool = True) -> Iterator[Any]:
    if not is_container(entry, is_entry):
        yield from () if entry is None else (entry,)
        return
    for each in set_order(entry) if isinstance(entry, SETS) else entry:
        if type(each) in _SIMPLE:
            yield each
        else:
            yield from items_in(each, set_order, is_entry=False)


def refilled(entry: Any, items: Iterator[Any], is_entry: bool = True) -> Any:
    """With the next of these in each place that holds an item. What can change is changed."""
    if not is_container(entry, is_entry):
        return None if entry is None else next(items)
    new = [next(items) if type(x) in _SIMPLE else refilled(x, items, False) for x in entry]
    if isinstance(entry, tuple | frozenset):
        return type(entry)(new)
    if isinstance(entry, set):
        entry.clear()
        entry.update(new)
    else:
        for at, each in enumerate(new):
            entry[at] = each
    return entry


def shape_of(entry: Any, is_entry: bool = True) -> Any:
    """What everyone sees of it: which places hold an item."""
    if not is_container(entry, is_entry):
        return entry is not None
    return len(entry) if isinstance(entry, SETS) else [shape_of(x, False) for x in entry]
