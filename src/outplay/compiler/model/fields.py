"""Which of a game's attributes make up the position, and where each lies in it.

An attribute that the rules read and change is part of the position. One that they only read is a
constant. One that they only write, such as a move log, cannot affect a search and is left out.
"""

import array
import contextlib
import math
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from outplay.compiler import source
from outplay.compiler.model import layout
from outplay.compiler.model.inference import Cell, Inference
from outplay.compiler.model.types import UNSIGNED, Inline, Int, Tuple, Type
from outplay.compiler.unsupported import Place, Unsupported
from outplay.contract import hooks
from outplay.contract.fields import fields_of

MAX_POSITION_BYTES = 2**18
MAX_TUPLE_FIELD = 128
WORD_PAIR = 16
HISTORY_ITEM = Int(*UNSIGNED)
HISTORY_LENGTH = Int(0, 2**31 - 1)


def field_value(game: Any, name: str) -> Any:
    """An attribute of the instance. Failing that, its default on the class. Else MISSING."""
    value = fields_of(game).get(name, source.MISSING)
    if value is source.MISSING:
        value = source.look_up_member(type(game).__mro__, name)
        if hasattr(type(value), "__get__"):
            return source.MISSING
    return value


def declared_history(game: Any) -> str | None:
    """The field in `outplay_history`, unless the default key needs its items in the position."""
    name = getattr(type(game), "outplay_history", None)
    if type(name) is str and (hooks.defines(game, "position_key") or name in game.ignore_fields):
        return name
    return None


def no_history(name: str) -> str:
    """As `Check.widens`: this field must be an ordinary list."""
    return f"self.{name} as a list"


def choose_history(game: Any, wide: frozenset[str]) -> str | None:
    name = declared_history(game)
    if name and no_history(name) not in wide:
        with contextlib.suppress(layout.Misfit):
            _pack_history(fields_of(game).get(name))
            return name
    return None


def _pack_history(items: Any) -> bytes:
    if type(items) is list and HISTORY_ITEM.kinds.issuperset(map(type, items)):
        with contextlib.suppress(OverflowError):
            return array.array("Q", items).tobytes()
    raise layout.Misfit


class FieldUse:
    """What the passes so far have learnt of how the rules use each attribute."""

    def __init__(self, history: str | None = None) -> None:
        self.history = history
        self.read: dict[str, Place | None] = {history: None} if history else {}
        """With where each was first read."""
        self.written = set(self.read)

    @property
    def changing(self) -> frozenset[str]:
        return frozenset(self.read.keys() & self.written)


class PositionLayout:
    """The fields that count in the position's key come first, then the `ignore_fields`."""

    def __init__(self, game: Any, cells: dict[str, Cell], history: str | None = None) -> None:
        self.cells = cells
        self.history = history
        self.offsets: dict[str, int] = {}
        self.size = 0
        ignored = set(game.ignore_fields)
        self._place(cells.keys() - ignored)
        self.keyed_size = self.size
        self._place(cells.keys() & ignored)
        if self.size > MAX_POSITION_BYTES:
            raise Unsupported(
                f"a position of more than {MAX_POSITION_BYTES:,} bytes",
                "keep tables that play never changes apart from what it does change",
            )

    def _place(self, names: set[str]) -> None:
        sizes = {name: layout.size_of(self.cells[name].type) for name in names}
        # Those whose size has the most factors of two come first, which aligns each one's numbers.
        for name in sorted(names, key=lambda name: (-math.gcd(sizes[name], 8), name)):
            self.offsets[name] = self.size
            self.size += sizes[name]
        self.size += -self.size % WORD_PAIR

    @cached_property
    def flat_lists(self) -> frozenset[str]:
        return frozenset(
            name
            for name, cell in self.cells.items()
            if name == self.history or _is_flat_list(cell.type)
        )

    def require_fit(self, game: Any) -> None:
        try:
            self.pack(game)
        except layout.Misfit:
            raise Unsupported(
                "a field that mixes floats with huge integers", "give it one kind of number"
            ) from None

    def pack(self, game: Any) -> bytes:
        """The position, then its history's items. Raises `Misfit` if it needs another layout."""
        data, own = bytearray(self.size), fields_of(game)
        for name, offset in self.offsets.items():
            value = own[name] if name in own else field_value(game, name)
            if name == self.history:
                data += _pack_history(value)
                value = len(value)
            packed = layout.pack(self.cells[name].type, value)
            data[offset : offset + len(packed)] = packed
        return bytes(data)


def _is_flat_list(type_: Type) -> bool:
    return isinstance(type_, Inline) and type_.kind is list and isinstance(type_.cell.type, Int)


def not_set(name: str) -> Unsupported:
    return Unsupported(f"`self.{name}`, which is not set yet", "give it a value in __init__")


def field_cell(inference: Inference, game: Any, name: str, use: FieldUse) -> Cell:
    if name == use.history:
        return Cell(inference, HISTORY_LENGTH)
    value = field_value(game, name)
    try:
        if value is source.MISSING:
            raise not_set(name)
        return Cell(inference, _roomy(inference.layout_of(value)))
    except Unsupported as problem:
        problem.construct = problem.construct.replace("data that", f"`self.{name}`, which")
        problem.place = use.read[name]
        raise


def _roomy(type_: Type) -> Type:
    """A tuple in a field is replaced whole, so it is a value, and not a list in place."""
    if (
        isinstance(type_, Inline)
        and type_.kind is tuple
        and not type_.is_ragged
        and type_.capacity <= MAX_TUPLE_FIELD
    ):
        return Tuple((_roomy(type_.cell.type),) * type_.capacity)
    return type_


def require_separate(game: Any, use: FieldUse, flat: Collection[str] = ()) -> None:
    """Each list that changes has one place in the position, so no other name may reach it.

    The `flat` fields are known to be lists of numbers.
    """
    owners: dict[int, str] = {}
    own = fields_of(game)
    for name in (*sorted(use.written), *sorted(use.read.keys() - use.written)):
        value = own[name] if name in own else field_value(game, name)
        if type(value) not in _CONTAINERS:
            continue
        for container in (value,) if name in flat else _containers(value, 0):
            if id(container) in owners:
                raise _aliased(owners[id(container)], name, container, use)
            if name in use.written:
                owners[id(container)] = name
                _require_own(game, name, container, use)


def _aliased(first: str, second: str, container: Any, use: FieldUse) -> Unsupported:
    thing = "list" if type(container) is list else "array"
    if first == second:
        construct = f"`self.{first}`, whose items reach the same {thing}"
        advice = "build each row anew: `[[0] * n] * n` repeats one row n times"
    else:
        construct = f"`self.{first}` and `self.{second}`, which reach the same {thing}"
        advice = "keep one of them, and index that everywhere"
    return Unsupported(construct, advice, use.read.get(second))


def _require_own(game: Any, name: str, container: Any, use: FieldUse) -> None:
    is_frozen = type(container) is np.ndarray and not container.flags.writeable
    if is_frozen or name not in fields_of(game):
        raise Unsupported(
            f"`{name}`, which the rules change and all positions share",
            f"set `self.{name}` to a new list or array in __init__",
            use.read.get(name),
        )


def _containers(value: Any, depth: int) -> Iterator[Any]:
    if type(value) is tuple:
        with contextlib.suppress(TypeError):
            hash(value)  # by far the quickest way to see that a table holds no list or array
            return
    if type(value) is np.ndarray:
        yield value if value.base is None else value.base
    elif type(value) in (list, tuple) and depth <= layout.MAX_NESTING:
        if type(value) is list:
            yield value
        if not _CONTAINERS.isdisjoint(map(type, value)):
            for item in value:
                yield from _containers(item, depth + 1)


_CONTAINERS = frozenset({list, tuple, np.ndarray})
