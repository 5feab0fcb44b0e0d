"""The types of a position's arena: the lists, arrays and objects that its boxed fields refer to.

They have the same forms as those that the rules make, so a value moves into the position, and
about in it, as it does in Python: by reference.
"""

import functools
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import Any

from outplay.compiler.reading import data, key_hash
from outplay.compiler.types import layout, logs
from outplay.compiler.types.catalog import (
    NEVER,
    UNSIGNED,
    Array,
    Dict,
    Int,
    List,
    Owner,
    Record,
    Set,
    Tuple,
    Type,
    name_of,
)
from outplay.compiler.types.cells import Cell, Passes
from outplay.compiler.types.dtypes import Stored
from outplay.compiler.types.inferring.discovery import TAG, Discovery, factory_of
from outplay.compiler.types.inferring.object_use import ObjectUse
from outplay.compiler.types.inferring.widening import rounded
from outplay.compiler.types.symbols import Symbols
from outplay.compiler.types.traversal import holds, variants_of
from outplay.compiler.unsupported import Place, Unsupported
from outplay.contract.values.fields import fields_of

READ_ONLY = Owner("a read-only array", is_field=False)


class ArenaTypes(Discovery):
    def __init__(self, passes: Passes, symbols: Symbols, objects: ObjectUse) -> None:
        super().__init__(passes, symbols, objects)
        self.follows_set_order = False
        self.problems: list[Unsupported] = []
        """With data that fits no type."""
        self._cells: dict[Hashable, Cell] = {}
        """Of each container that has been met. One that lies in two places has one type."""
        self._instances: dict[type, dict[int, Any]] = defaultdict(dict)
        self._unread: dict[tuple[type, str], Cell] = defaultdict(passes.new_cell)
        self._pending: deque[tuple[Cell, Sequence[Any]]] = deque()
        self._admitted: list[tuple[Cell, Sequence[Any]]] = []
        self._spelled: set[tuple[int, Cell]] = set()

    def admit(self, cell: Cell, values: Sequence[Any], name: str, place: Place | None) -> None:
        """Make room for this data of the first position. `name` is for a notice."""
        self._pending.append((cell, values))
        while self._pending:
            self._admitted.append(entry := self._pending.popleft())
            try:
                entry[0].admit(rounded(self.common(entry[1])))
            except Unsupported as problem:
                self.problems.append(problem.about(name, place))

    def attribute(self, kind: type, name: str, place: Place | None) -> Cell:
        """Instances get room for an attribute when the rules first read it."""
        cells = self._passes.attributes[kind]
        if name not in cells:
            if len(cells) == layout.MAX_ATTRIBUTES:
                raise Unsupported(f"{name_of(kind)} with so many attributes", "keep them in a list")
            cells[name], self._passes.is_stale = self.unread(kind, name), True
            values = _values_of(name, list(self._instances[kind].values()))
            self.admit(cells[name], values, f"{kind.__name__}.{name}", place)
        return cells[name]

    def unread(self, kind: type, name: str) -> Cell:
        """What the rules store in an attribute, which a later read will find."""
        return self._unread[kind, name]

    def admit_items(self) -> None:
        """A string or a short tuple becomes a list once the rules build others in its place."""
        for cell, values in list(self._admitted):
            self._spell_out(cell.type, values)

    def _spell_out(self, type_: Type, values: Sequence[Any]) -> None:
        for form in variants_of(type_):
            if isinstance(form, List) and form.kind in (str, tuple):
                alike = (each for each in values if type(each) is form.kind)
                new = [each for each in alike if (id(each), form.cell) not in self._spelled]
                self._spelled |= {(id(each), form.cell) for each in new}
                if items := [item for each in new for item in each]:
                    self.admit(form.cell, items, "the position", None)
            elif isinstance(form, Tuple | Record) and holds(form, List):
                rows = [_members(form, each) for each in values if type(each) is form.kind]
                for at, item in enumerate(form.items):
                    self._spell_out(item, [row[at] for row in rows if len(row) == len(form.items)])

    def common(self, values: Sequence[Any], depth: int = 0) -> Type:
        forms = variants_of(super().common(values, depth))
        return functools.reduce(self._passes.join_or_refuse, forms, NEVER)

    def rows(self, rows: Sequence[Any], kind: type, depth: int = 0) -> List:
        return self._column(kind, rows, rows, None)

    def _column(
        self, kind: type, containers: Sequence[Any], rows: Sequence[Any], role: Hashable
    ) -> List:
        cells = [] if kind in data.IMMUTABLE else self._met(containers, role)
        cell, items = cells[0] if cells else self._passes.new_cell(), []
        for other in cells:
            cell.share_with(other)
        for container, row in zip(containers, rows, strict=True):
            if kind in data.IMMUTABLE or (id(container), role) not in self._cells:
                self._cells[id(container), role] = cell
                items += row
        if items:
            self._pending.append((cell, items))
        return List(kind, cell)

    def _met(self, containers: Sequence[Any], role: Hashable) -> list[Cell]:
        return [cell for each in containers if (cell := self._cells.get((id(each), role)))]

    def _hashed(self, values: list[Any], kind: type, depth: int) -> Set | Dict:
        row_kind = tuple if kind is frozenset else list
        tags = self._column(row_kind, values, [()] * len(values), "tags")
        tags.cell.admit(TAG)
        keys = self._column(row_kind, values, list(map(key_hash.keys_of, values)), "keys")
        if kind in data.SETS and self.follows_set_order:
            table = self._column(row_kind, values, [()] * len(values), "table")
            table.cell.admit(Int(*UNSIGNED))
            return Set((tags, keys, table), kind)
        if kind in data.SETS:
            return Set((tags, keys), kind)
        items = self._column(list, values, [each.values() for each in values], "values")
        return Dict((tags, keys, items), kind, factory_of(values))

    def _of_arrays(self, arrays: list[Any]) -> Type:
        kind, is_writable = self.elements_of(arrays), all(each.flags.writeable for each in arrays)
        return Array(
            kind,
            layout.c_axes(kind, arrays[0].shape),
            frozenset() if is_writable else frozenset({READ_ONLY}),
            is_loose=not all(each.flags.c_contiguous for each in arrays),
        )

    def _admit_elements(self, kind: Stored, items: list[Any]) -> None:
        if any(map(layout.is_array, items)):
            super()._admit_elements(kind, items)
        self._pending.append((kind.cell, items))

    def _of_instances(self, values: list[Any], kind: type) -> Type:
        new = [each for each in values if id(each) not in self._instances[kind]]
        self._instances[kind] |= {id(each): each for each in new}
        for name, cell in self._passes.attributes[kind].items() if new else ():
            self._pending.append((cell, _values_of(name, new)))
        return super()._of_instances(values, kind)


def _values_of(name: str, instances: list[Any]) -> list[Any]:
    return [own[name] for own in map(logs.attributes_of, instances) if name in own]


def _members(form: Tuple | Record, value: Any) -> Sequence[Any]:
    if isinstance(form, Tuple):
        return value  # type: ignore[no-any-return]
    own = fields_of(value)
    return [own[name] for name in form.names] if own.keys() == set(form.names) else ()
