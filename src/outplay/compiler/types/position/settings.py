"""A setting is a field that play never changes, but that differs between games, as a komi does.

Its value lies in the pool of constants, which is filled anew for each game. So it is not in the
code, it is not copied with a position, and it is no part of the key.
"""

from dataclasses import replace
from typing import Any, NamedTuple

from outplay.compiler.reading import data
from outplay.compiler.reading.assumptions import is_data
from outplay.compiler.reading.probes import field_value
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import Inline, InlineArray, Instance, Set, Type, Union
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.inferring.inference import Inference
from outplay.compiler.types.packing import Misfit, Packer
from outplay.compiler.types.traversal import rebuilt, within
from outplay.compiler.unsupported import Unsupported

MAX_BYTES = 2**22


class Setting(NamedTuple):
    cell: Cell
    offset: int
    """In the pool."""


def cell_for(inference: Inference, name: str, value: Any) -> Cell | None:
    """None if this field is better kept as a constant."""
    if name not in inference.settings:
        type_ = _type_of(inference, name, value)
        inference.settings[name] = None if type_ is None else inference.new_cell(type_)
    return inference.settings[name]


def _type_of(inference: Inference, name: str, value: Any) -> Type | None:
    is_plain = is_data(value) or data.is_atom(value)
    if not is_plain or any(map(callable, data.reachable([value], inference.objects.game))):
        return None
    try:
        type_ = _with_room(inference, inference.layout_of(value, name))
    except Unsupported:
        return None
    return type_ if layout.size_of(type_) <= MAX_BYTES else None


def _with_room(inference: Inference, type_: Any) -> Type:
    def roomy(leaf: Any) -> Type:
        if not isinstance(leaf, Inline):
            return leaf  # type: ignore[no-any-return]
        row = replace(leaf, cell=inference.new_cell(_with_room(inference, leaf.cell.type)))
        grows = leaf.is_ragged or isinstance(type_, Set)
        return replace(row, capacity=4 * leaf.capacity + 16, is_ragged=True) if grows else row

    return rebuilt(type_, roomy)


def needs_arena(type_: Type) -> bool:
    """Whether it holds objects with an identity, or arrays of any shape."""
    return any(
        isinstance(each, Instance)
        or (isinstance(each, Union) and sum(isinstance(x, InlineArray) for x in each.variants) > 1)
        for each in within(type_)
    )


def pack(settings: dict[str, Setting], game: Any) -> tuple[bytes, ...]:
    """Raises `Misfit`, with the name of a field, if this game needs other types."""
    packed, packer = [], Packer(game)
    for name, (cell, _) in settings.items():
        try:
            packed.append(packer.pack(cell.type, field_value(game, name)))
        except (Misfit, RecursionError):
            raise Misfit(name) from None
        if packer.arena:
            raise Misfit(name)
    return tuple(packed)
