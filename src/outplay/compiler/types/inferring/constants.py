"""The types of constant tables and objects, once the rules need them at run time."""

from collections.abc import Hashable
from typing import Any

from outplay.compiler.reading import bounded, data, key_hash
from outplay.compiler.reading.assumptions import fingerprint
from outplay.compiler.reading.buffer_kinds import class_of
from outplay.compiler.types import layout, packing
from outplay.compiler.types.catalog import Array, Dict, Inline, Set, Span, Static
from outplay.compiler.types.inferring import discovery
from outplay.compiler.types.inferring.discovery import Discovery
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import lift, make_record
from outplay.contract.values.fields import fields_of


class Constants:
    def __init__(self, finder: Discovery) -> None:
        self._finder = finder
        self._tables: dict[int, tuple[Any, Inline]] = {}
        self._layouts: dict[Hashable, Inline] = {}
        self._packed: dict[Hashable, bytes] = {}
        self._rings: dict[int, tuple[Any, bool]] = {}
        self._columns: dict[int, tuple[Any, list[Any]]] = {}

    def table_layout(self, constant: Static) -> Inline:
        """Equal tables share one, even when a slice makes a new object in each pass."""
        if id(table := constant.value) not in self._tables:
            key = fingerprint(table)
            if key not in self._layouts:
                kind = bounded.kind_of(table)
                with constant.owner.named_in_refusals():
                    self._layouts[key] = self._finder.rows([table], kind)
            self._tables[id(table)] = table, self._layouts[key]
        return self._tables[id(table)][1]

    def packed(self, table: Static, game: Any) -> bytes:
        inline = self.table_layout(table)
        if (key := (id(table.value), *within(inline))) not in self._packed:
            self._packed[key] = packing.pack(inline, table.value, game)
        return self._packed[key]

    def text_layout(self, texts: tuple[str, ...]) -> Inline:
        """One that holds any of these strings, character by character."""
        if texts not in self._layouts:
            self._layouts[texts] = self._finder.rows(texts, str)
        return self._layouts[texts]

    def columns_of(self, constant: Static) -> list[Static]:
        """A constant set or dict, as constant lists."""
        container = constant.value
        if id(container) not in self._columns:
            self._columns[id(container)] = container, key_hash.columns(container)
        return [Static(column, constant.owner) for column in self._columns[id(container)][1]]

    def opened(self, constant: Static) -> Any:
        """The type that a constant has at run time. An atom stays as it is."""
        value, kind = constant.value, class_of(constant.value)
        if kind in data.ROWS and kind is not str:
            inline = self.table_layout(constant)
            length = None if inline.is_ragged else inline.capacity
            return Span(inline.kind, inline.cell, length, frozenset({constant.owner}))
        if kind in (*data.SETS, *data.DICTS):
            columns = tuple(map(self.opened, self.columns_of(constant)))
            is_set = kind in data.SETS
            return (
                Set(columns, kind) if is_set else Dict(columns, kind, discovery.factory_of([value]))
            )
        if data.is_object_class(kind):
            return self.record_of(constant).type
        return self._array_type(constant) if layout.is_array(value) else constant

    def _array_type(self, constant: Static) -> Array:
        with constant.owner.named_in_refusals():
            layout.require_plain_array(value := constant.value)
            kind = self._finder.elements_of([value])
        axes, owners = layout.c_axes(kind, value.shape), frozenset({constant.owner})
        return Array(kind, axes, owners, not value.flags.c_contiguous)

    def is_in_a_ring(self, type_: Any) -> bool:
        """Whether it is a field's object that leads back to itself: as a value, it has no end."""
        if not isinstance(type_, Static) or not type_.owner.is_field:
            return False
        if id(value := type_.value) not in self._rings:
            inner = data.contents_of(value) if data.is_object_class(type(value)) else ()
            held = data.reachable(inner, self._finder.objects.game)
            self._rings[id(value)] = value, any(each is value for each in held)
        return self._rings[id(value)][1]

    def record_of(self, constant: Static) -> Any:
        self._finder.objects.copy_constant(constant)
        attributes = fields_of(constant.value).items()
        return make_record(
            type(constant.value), {k: lift(v, constant.owner) for k, v in attributes}
        )
