"""Where each field lies in the position, and the bytes of a whole position."""

import array
import contextlib
import math
import struct
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.reading.probes import declared_history
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import UNSIGNED, Array, Inline, Instance, Int, Set, Tuple, Type
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.inferring.inference import Inference
from outplay.compiler.types.inferring.variety import Variety
from outplay.compiler.types.packing import Forms, Held, Misfit, Packer
from outplay.compiler.types.position.field_use import FieldUse, value_of
from outplay.compiler.types.traversal import within
from outplay.compiler.types.unpacking import Unpacker
from outplay.compiler.unsupported import Unsupported
from outplay.contract.values.fields import fields_of

MAX_IN_PLACE_BYTES = 2**18
MAX_ARENA_BYTES = 2**21
MAX_TUPLE_FIELD = 128
WORD_PAIR = 16
CACHE_LINE = 64
HISTORY_ITEM = Int(*UNSIGNED)
HISTORY_LENGTH = Int(0, 2**31 - 1)
START, USED, LIMIT = 0, 4, 8
"""After the fields of a position with an arena: its place, its size, and when to compact it."""
SLACK = 256
"""An arena is compacted once it has grown by half, and by so many bytes more."""
_ANY_BASE = 8


@dataclass(frozen=True)
class Packed:
    """A position outside a search."""

    fixed: bytes
    history: bytes
    arena: bytes
    base: int
    """The address from which the arena's own addresses count."""
    held: Collection[Held] = field(default=(), compare=False)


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


class PositionLayout:
    def __init__(
        self,
        game: Any,
        cells: dict[str, Cell],
        history: str | None = None,
        boxed: Collection[str] = (),
    ) -> None:
        self.cells = cells
        self.history = history
        self._forms = Forms()
        self.boxed = sorted(cells.keys() & boxed)
        self.offsets: dict[str, int] = {}
        self.size = 0
        self.ignored = {name for name in cells if name.partition(".")[0] in game.ignore_fields}
        self._place(set(cells))
        self.arena_header = self.size
        self.size += WORD_PAIR * bool(self.boxed)
        # A copy that ends in two overlapping stores stalls the first reads of `play`.
        self.size += -self.size % CACHE_LINE if self.size > CACHE_LINE else 0
        held = within(*(cells[name].type for name in self.boxed))
        self.has_boxed_arrays = any(isinstance(each, Array) for each in held)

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

    def pack(self, game: Any, base: int = _ANY_BASE) -> Packed:
        """Raises `Misfit`, with the name of a field, if the position needs another layout."""
        fixed, history, packer = bytearray(self.size), b"", Packer(game, base, self._forms)
        try:
            for name, offset in self.offsets.items():
                packer.field, value = name, value_of(game, name)
                if name == self.history:
                    history, value = _pack_history(value), len(value)
                packed = packer.pack(self.cells[name].type, value)
                fixed[offset : offset + len(packed)] = packed
            packer.require_identities()
        except (Misfit, RecursionError):
            raise Misfit(packer.field) from None
        if self.boxed:
            used = len(packer.arena)
            struct.pack_into("3I", fixed, self.arena_header, 0, used, used + used // 2 + SLACK)
        return Packed(bytes(fixed), history, bytes(packer.arena), base, packer.held.values())

    def meaning(self, position: Packed) -> Any:
        """Equal for equal positions, however they came about."""
        names = sorted(self.offsets)
        return position.history, Unpacker(position.arena, position.base).meanings(
            [self.cells[name].type for name in names],
            [position.fixed[self.offsets[name] :] for name in names],
        )


def _is_flat_list(type_: Type) -> bool:
    return isinstance(type_, Inline) and type_.kind is list and isinstance(type_.cell.type, Int)


def field_cell(inference: Inference, game: Any, name: str, use: FieldUse) -> Cell:
    if name == use.history:
        return inference.new_cell(HISTORY_LENGTH)
    value, place = value_of(game, name), use.read[name]
    held = data.reachable([value], barrier=game)
    if any(layout.holds_objects(each) or data.is_own_method(each) for each in held):
        use.box([name])
    if name not in use.boxed:
        try:
            type_ = _roomy(inference.layout_of(value, name))
        except Unsupported as problem:
            raise problem.about(f"self.{name}", place) from None
        is_small = layout.size_of(type_) <= MAX_IN_PLACE_BYTES
        if is_small and not _needs_arena(inference.variety_of(name), name, value, type_):
            return inference.new_cell(type_)
        use.box([name])
    cell, samples = inference.new_cell(), inference.samples(value, name)
    inference.arena.admit(cell, samples, f"self.{name}", place)
    return cell


def _needs_arena(variety: Variety | None, name: str, value: Any, type_: Type) -> bool:
    if any(isinstance(each, Instance) for each in within(type_)):
        return True
    if not variety:
        return False
    is_sized_freely = (
        isinstance(x, Set) or (isinstance(x, Inline) and x.kind is str) for x in within(type_)
    )
    return any(is_sized_freely) or variety.is_reshaped(name, value)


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
