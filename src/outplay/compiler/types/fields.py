"""Which of a game's attributes make up the position, and where each lies in it.

The attributes of the objects that it holds are fields too: `board.cells` for a `Part`, and
`Piece#0.is_king` for the list that a pooled class has of that attribute.

An attribute that the rules read and change is part of the position. One that they only read is a
constant. One that they only write, such as a move log, cannot affect a search and is left out.
"""

import array
import contextlib
import enum
import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from outplay.compiler.reading import source
from outplay.compiler.reading.probes import declared_history, field_value
from outplay.compiler.types import layout, object_use, packing
from outplay.compiler.types.catalog import UNSIGNED, Inline, Int, Set, Tuple, Type
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.inference import Inference
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.traversal import within
from outplay.compiler.unsupported import Place, Unsupported
from outplay.contract.fields import fields_of

MAX_POSITION_BYTES = 2**18
MAX_TUPLE_FIELD = 128
WORD_PAIR = 16
HISTORY_ITEM = Int(*UNSIGNED)
HISTORY_LENGTH = Int(0, 2**31 - 1)
POOL_SIZE = "#"
"""As an attribute of a pooled class: the number of its instances."""


class Absence(enum.Enum):
    UNSET = "what a field holds until play first gives it a value"


class Holdings:
    """The value of each field in one position."""

    def __init__(self, game: Any, pooled: Mapping[type, str]) -> None:
        self.game = game
        found = object_use.instances(game, pooled)
        self._pools = {name: found[kind] for kind, name in pooled.items()}
        self.census = {id(each): at for pool in found.values() for at, each in enumerate(pool)}
        self.census[id(game)] = packing.THE_GAME
        self._own = fields_of(game)

    def __getitem__(self, name: str) -> Any:
        if name in self._own:
            return self._own[name]
        pool, _, attribute = name.partition(".")
        if pool not in self._pools:
            return _or_unset(field_value(self.game, name))
        if attribute == POOL_SIZE:
            return len(self._pools[pool])
        return [_or_unset(field_value(each, attribute)) for each in self._pools[pool]]


def _or_unset(value: Any) -> Any:
    return Absence.UNSET if value is source.MISSING else value


def is_column(name: str) -> bool:
    return "#" in name and not name.endswith(f".{POOL_SIZE}")


def written_as(name: str) -> str:
    """A field's name as the rules would write it."""
    pool, _, attribute = name.partition(".")
    return f"{pool.partition('#')[0]}.{attribute}" if "#" in pool else f"self.{name}"


def no_history(name: str) -> str:
    """As `Check.widens`: this field must be an ordinary list."""
    return f"self.{name} as a list"


def choose_history(game: Any, wide: frozenset[str]) -> str | None:
    name = declared_history(game)
    if name and no_history(name) not in wide:
        with contextlib.suppress(Misfit):
            _pack_history(fields_of(game).get(name))
            return name
    return None


def _pack_history(items: Any) -> bytes:
    if type(items) is list and HISTORY_ITEM.kinds.issuperset(map(type, items)):
        with contextlib.suppress(OverflowError):
            return array.array("Q", items).tobytes()
    raise Misfit


class FieldUse:
    """What the passes so far have learnt of how the rules use each attribute."""

    def __init__(self, history: str | None = None) -> None:
        self.history = history
        self.read: dict[str, Place | None] = {history: None} if history else {}
        """With where each was first read."""
        self.written = set(self.read)
        self.borrowed: dict[str, frozenset[str]] = {}
        """By hook."""
        self.parts: set[str] = set()
        self.copies_objects = False

    def forget_replaced_parts(self) -> None:
        """An attribute that is assigned does not always hold one object after all."""
        prefixes = tuple(f"{name}." for name in self.written)
        self.read = {name: at for name, at in self.read.items() if not name.startswith(prefixes)}
        self.written = {name for name in self.written if not name.startswith(prefixes)}

    @property
    def changing(self) -> frozenset[str]:
        return frozenset(self.read.keys() & self.written)


class PositionLayout:
    """The fields that count in the position's key come first, then the `ignore_fields`."""

    def __init__(
        self,
        game: Any,
        cells: dict[str, Cell],
        history: str | None = None,
        pooled: Mapping[type, str] = {},
    ) -> None:
        self.pooled = dict(pooled)
        self.cells = cells
        self.history = history
        self.offsets: dict[str, int] = {}
        self.size = 0
        ignored = {name for name in cells if name.partition(".")[0] in game.ignore_fields}
        self.with_sets = sorted(
            name for name in cells.keys() - ignored if _has_set(cells[name].type)
        )
        """Their bytes depend on the order of the moves, so the key reads them item by item."""
        self._place(cells.keys() - ignored - set(self.with_sets))
        self.keyed_size = self.size
        self._place(ignored | set(self.with_sets))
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
        except Misfit:
            raise Unsupported(
                "a field whose data fits no one form",
                "give a class's objects the same attributes; mix no floats with huge integers",
            ) from None

    def pack(self, game: Any) -> bytes:
        """The position, then its history's items. Raises `Misfit` if it needs another layout."""
        data, holdings = bytearray(self.size), Holdings(game, self.pooled)
        for name, offset in self.offsets.items():
            value = holdings[name]
            if name == self.history:
                data += _pack_history(value)
                value = len(value)
            packed = packing.pack(self.cells[name].type, value, holdings.census)
            data[offset : offset + len(packed)] = packed
        return bytes(data)

    def meaning(self, position: bytes) -> Any:
        """Equal for the bytes of equal positions, however they came about."""
        columns = sorted(filter(is_column, self.offsets))
        met: dict[tuple[type, int], int] = {}

        def of_member(kind: type, number: int) -> Any:
            if (kind, number) in met:
                return met[kind, number]
            met[kind, number] = len(met)
            own = [name for name in columns if name.startswith(f"{self.pooled[kind]}.")]
            return [attribute(name, number) for name in own]

        def attribute(name: str, number: int) -> Any:
            item = self.cells[name].type.cell.type
            start = self.offsets[name] + layout.LENGTH_BYTES + number * layout.size_of(item)
            return packing.meaning(item, position[start:], of_member)

        return position[self.size :], [
            packing.meaning(self.cells[name].type, position[offset:], of_member)
            for name, offset in sorted(self.offsets.items())
            if "#" not in name
        ]


def _has_set(type_: Type) -> bool:
    return any(isinstance(each, Set) for each in within(type_))


def _is_flat_list(type_: Type) -> bool:
    return isinstance(type_, Inline) and type_.kind is list and isinstance(type_.cell.type, Int)


def not_set(name: str) -> Unsupported:
    return Unsupported(f"`{written_as(name)}`, which is not set yet", "give it a value in __init__")


def field_cell(inference: Inference, holdings: Holdings, name: str, use: FieldUse) -> Cell:
    if name == use.history:
        return Cell(inference, HISTORY_LENGTH)
    value = holdings[name]
    try:
        type_: Any = inference.layout_of(value)
        if is_column(name):
            type_.cell.make_room(max(len(value), 1))  # later positions may have fewer
        return Cell(inference, _roomy(type_))
    except Unsupported as problem:
        problem.construct = problem.construct.replace("data that", f"`{written_as(name)}`, which")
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
