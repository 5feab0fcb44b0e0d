"""Joins a network's readings to the layout of one compiled program, for the engine to follow."""

import itertools
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from outplay.compiler.codegen import heap
from outplay.compiler.hooks.program import Program
from outplay.compiler.reading import data
from outplay.compiler.types import catalog as types
from outplay.compiler.types import layout, logs
from outplay.compiler.types.layout import size_of
from outplay.contract.hooks import FEATURE_RANGE, MAX_FEATURES
from outplay.engine.network import reader
from outplay.engine.network.inputs import (
    FEATURE_MEMO,
    MEMO,
    NO_ARENA,
    RECALL_BITS,
    Inputs,
    Part,
    Recall,
)
from outplay.engine.network.reader import MAX_ACTIVE, VARIES, Shape
from outplay.engine.network.vocabulary import MAX_TOKENS
from outplay.native.structs import Int16
from outplay.networks.inputs import (
    BAG,
    BITS,
    FEATURES,
    MAX_INPUTS,
    PARTS,
    SCALE,
    SEATS,
    VALUE,
    InputSet,
    Reading,
    item_path,
    last_path,
    length_path,
    name_of,
    token_of,
)
from outplay.networks.tables import Tables

MAX_PARTS = MAX_ACTIVE
MAX_JOINT_DEPTH = 3
_ROWS = types.Inline, types.Span, types.List


class _Axes(types.Type):
    """What is left of an array after some indexes."""

    def __init__(self, kind: Any, axes: tuple[types.Axis, ...], is_referred: bool) -> None:
        self.kind, self.axes, self.is_referred = kind, axes, is_referred

    @property
    def item(self) -> Any:
        return _Axes(self.kind, self.axes[1:], False) if self.axes[1:] else np.dtype(self.kind)


def _opened(type_: Any) -> Any:
    if isinstance(type_, types.InlineArray):
        return _Axes(type_.kind, layout.c_axes(type_.kind, type_.shape), False)
    return _Axes(type_.kind, type_.axes, True) if isinstance(type_, types.Array) else type_


def _offsets(items: tuple[Any, ...]) -> list[int]:
    return list(itertools.accumulate(map(size_of, items), initial=0))


class Schema:
    """A field or a part that the readings do not name is not read."""

    def __init__(self, inputs: InputSet, positions: Any, tables: Tables) -> None:
        self._readings, self._paths, self._names = inputs.readings, inputs.paths, inputs.names
        self._layout, self.tables = positions, tables
        self._shapes, self._known = [Shape(kind=reader.NOTHING)], dict[Any, int]()
        self.owners = np.zeros(positions.size, np.int16)
        self.masks = np.zeros(positions.size, np.uint8)
        parts: list[Part] = []
        seated = (x for x in positions.cells if self._readings.get(x) == Reading(SEATS))
        read_whole = dict.fromkeys((*positions.boxed, *seated))
        for name in sorted(positions.cells.keys() - {*read_whole, positions.history}):
            pieces = self._cut(positions.cells[name].type, name, positions.offsets[name], ())
            for part, size in itertools.islice(pieces, MAX_PARTS - len(parts)):
                self.owners[part.offset : part.offset + size] = len(parts)
                self.masks[part.offset : part.offset + size] = 255
                part.size = size
                parts.append(part)
        self.parts_in_place = len(parts)
        parts += [
            self._part(positions.cells[name].type, name, positions.offsets[name], ())
            for name in read_whole
            if self._reading(name)
        ]
        self._features = 0
        if FEATURES in self._readings:
            cell: Any = SimpleNamespace(type=types.Int(*FEATURE_RANGE))
            row = types.Inline(list, cell, MAX_FEATURES, True)
            self._features = self._store([self._shape(row, FEATURES)])
        self._parts, self.shapes = parts, tables.of(Shape, self._shapes)
        self._changes = sum(128 if part.is_integer else MAX_ACTIVE for part in parts) + MAX_ACTIVE

    @classmethod
    def of(cls, inputs: InputSet, program: Program) -> "Schema":
        if program not in inputs.schemas:
            inputs.schemas[program] = cls(inputs, program.layout, Tables())
        schema: Schema = inputs.schemas[program]
        return schema

    def fill(self, own: Inputs, inputs: InputSet, room: heap.Room = heap.ROOM) -> None:
        """Give one thread's struct its tables and its memory."""
        positions, tables = self._layout, self.tables

        def shorts(count: int) -> Any:
            return tables.zeros(Int16, count + 1)

        own.reader.shapes, own.reader.vocabulary = self.shapes, inputs.vocabulary(tables)
        own.reader.tokens, own.reader.rows = tables.zeros(int, MAX_TOKENS), shorts(MAX_ACTIVE)
        own.position_size, own.last = positions.size, tables.zeros(int, positions.size // 8 + 1)
        own.parts = tables.of(Part, self._parts)
        own.parts_in_place, own.part_count = self.parts_in_place, len(self._parts)
        own.owners, own.masks = tables.of(Int16, self.owners), tables.of(int, self.masks)
        own.arena_header = positions.arena_header if positions.boxed else NO_ARENA
        own.features_shape = self._features
        own.memo_size = self.parts_in_place * MEMO + FEATURE_MEMO * bool(self._features)
        own.memo = shorts(own.memo_size)
        own.recall_count = any(not part.is_integer for part in self._parts) << RECALL_BITS
        own.recalls = tables.zeros(Recall, own.recall_count + 1)
        own.held, own.balances = shorts(MAX_ACTIVE), shorts(MAX_INPUTS)
        own.saved_arenas = room.saved
        own.added, own.removed = shorts(self._changes), shorts(self._changes)

    def _reading(self, path: str) -> Reading | None:
        """In another layout, an object's attributes may have been fields of their own."""
        is_object = any(each.startswith(f"{path}.") for each in self._readings)
        return self._readings.get(path, Reading(PARTS) if is_object else None)

    def _cut(
        self, type_: Any, path: str, offset: int, indexes: tuple[int, ...], size: int | None = None
    ) -> Iterator[tuple[Part, int]]:
        """The smallest parts that can be read alone, each with its bytes."""
        if not (reading := self._reading(path)):
            return
        size, type_ = size_of(type_) if size is None else size, _opened(type_)
        is_plain = reading.mode == PARTS and length_path(path) not in self._paths
        items: list[tuple[Any, int]]
        if is_plain and isinstance(type_, types.Tuple):
            items = [(item, size_of(item)) for item in type_.items]
        elif is_plain and isinstance(type_, types.Inline) and not type_.is_ragged:
            items = [(type_.cell.type, size_of(type_.cell.type))] * type_.capacity
        elif is_plain and isinstance(type_, _Axes) and not type_.is_referred:
            items = [(type_.item, type_.axes[0].stride or 0)] * type_.axes[0].length
        else:
            yield self._part(type_, path, offset, indexes), size
            return
        for index, (item, size) in enumerate(items):
            yield from self._cut(item, item_path(path), offset, (*indexes, index), size)
            offset += size

    def _part(self, type_: Any, path: str, offset: int, indexes: tuple[int, ...]) -> Part:
        key = path, type_.axes if isinstance(type_, _Axes) else type_
        if key not in self._known:
            self._known[key] = self._store([self._shape(type_, path)])
        number, indexes = self._known[key], indexes[:MAX_TOKENS]
        is_integer = self._shapes[number].kind in (reader.INTEGER, reader.SYMBOL, reader.BITS)
        return Part(offset, 0, number, self.tables.of(int, indexes), len(indexes), is_integer)

    def _store(self, shapes: list[Shape]) -> int:
        self._shapes += shapes
        return len(self._shapes) - len(shapes)

    def _shape(self, type_: Any, path: str, joint: int = 0) -> Shape:
        """`joint` counts the containers that this lies in, if they are all one value."""
        reading = Reading(VALUE) if joint else self._reading(path)
        if reading is None or joint > MAX_JOINT_DEPTH:
            return Shape(kind=reader.NOTHING)
        if isinstance(type_ := _opened(type_), types.Union):
            variants = [self._shape(variant, path, joint) for variant in type_.variants]
            return Shape(kind=reader.UNION, first=self._store(variants))
        number = 0 if joint else self._paths.get(path, 0)
        if shape := self._scalar(type_, reading):
            shape.path = number
            shape.blank = reader.NO_BLANK if reading.blank is None else reading.blank
            return shape
        if reading.mode in (PARTS, SEATS, BAG):
            shape = self._container(type_, path, 0, reading.mode != BAG)
            shape.is_seated = reading.mode == SEATS
            return shape
        if reading.mode != VALUE:
            return Shape(kind=reader.NOTHING)
        shape = self._container(type_, path, joint + 1, False)
        shape.path, shape.is_joint = number, True
        if isinstance(type_, _ROWS) and type_.kind is str:
            shape.kind = reader.TEXT
        return shape

    def _scalar(self, type_: Any, reading: Reading) -> Shape | None:
        unit = reading.unit if reading.mode == SCALE else 0.0
        whole = reader.BITS if reading.mode == BITS else reader.INTEGER
        if isinstance(type_, np.dtype):
            kind = reader.FLOAT if type_.kind == "f" else whole
            return Shape(kind=kind, size=type_.itemsize, is_signed=type_.kind == "i", unit=unit)
        match type_:
            case types.Int(low):
                return Shape(kind=whole, size=size_of(type_), is_signed=low < 0, unit=unit)
            case types.Float():
                return Shape(kind=reader.FLOAT, size=8, unit=unit)
            case types.Symbol(_, atoms):
                tokens = self._tokens([atoms.get(number) for number in range(max(atoms) + 1)])
                return Shape(kind=reader.SYMBOL, size=size_of(type_), tokens=tokens)
            case types.Static(atom) if data.is_atom(atom):
                return Shape(kind=reader.CONSTANT, tokens=self._tokens([atom]))
        return None

    def _tokens(self, atoms: list[Any]) -> Any:
        names = list(map(name_of, atoms))
        self._names.update({token_of(name): name for name in names})
        return self.tables.of(int, list(map(token_of, names)))

    def _container(self, type_: Any, path: str, joint: int, is_numbered: bool) -> Shape:
        inner = item_path(path)
        if isinstance(type_, (*_ROWS, _Axes)):
            return self._row(type_, path, joint, is_numbered)
        if isinstance(type_, types.Set):
            row = self._row(type_.items[1], path, joint, False)
            row.offset, row.is_joint = size_of(type_.items[0]), bool(joint)
            row.kind = reader.SET if joint else reader.ROW
            return Shape(kind=reader.MEMBERS, first=self._store([row]), count=1, is_joint=True)
        if isinstance(type_, types.Dict) and not joint:
            keys = self._row(type_.items[1], path, 1, False)
            values = self._row(type_.items[2], path, 0, False)
            keys.offset, values.offset = _offsets(type_.items)[1:3]
            return Shape(kind=reader.DICT, first=self._store([keys, values]))
        members: list[tuple[str, Any, int, int]]
        if isinstance(type_, types.Tuple):
            pairs = zip(type_.items, _offsets(type_.items), strict=False)
            members = [(inner, item, offset, 0) for item, offset in pairs]
        elif isinstance(type_, types.Record):
            named = sorted(zip(type_.names, type_.items, _offsets(type_.items), strict=False))
            members = [(f"{path}.{name}", item, offset, 0) for name, item, offset in named]
        elif isinstance(type_, types.Instance):
            members = [
                (f"{path}.{name}", slot.cell.type, slot.offset, slot.flag)
                for name, slot in sorted(layout.slots_of(type_).items())
                if not logs.is_marker(name)
            ]
        else:
            return Shape(kind=reader.NOTHING)
        shapes = [self._shape(item, own, joint) for own, item, *_ in members]
        for shape, (*_, offset, flag) in zip(shapes, members, strict=True):
            shape.offset, shape.flag = offset, flag
        return Shape(
            kind=reader.OBJECT if isinstance(type_, types.Instance) else reader.MEMBERS,
            first=self._store(shapes),
            count=len(shapes),
            is_numbered=is_numbered and isinstance(type_, types.Tuple),
        )

    def _row(self, row: Any, path: str, joint: int, is_numbered: bool) -> Shape:
        if isinstance(row, _Axes):
            if not all(axis.is_fixed and axis.stride is not None for axis in row.axes):
                return Shape(kind=reader.NOTHING)
            item, length, stride = row.item, row.axes[0].length, row.axes[0].stride
            storage = reader.SPAN if row.is_referred else reader.IN_PLACE
        else:
            item, stride, storage, length = (
                row.cell.type,
                size_of(row.cell.type),
                reader.HEAP,
                VARIES,
            )
            if isinstance(row, types.Span):
                storage, length = reader.SPAN, VARIES if row.length is None else row.length
            elif isinstance(row, types.Inline) and row.is_ragged:
                storage = reader.RAGGED
            elif isinstance(row, types.Inline):
                storage, length = reader.IN_PLACE, row.capacity
        shape = Shape(kind=reader.ROW, storage=storage, length=length, stride=stride)
        shape.first = self._store([self._shape(item, item_path(path), joint)])
        shape.is_numbered = is_numbered
        if not joint:
            shape.length_path = self._paths.get(length_path(path), reader.NO_PATH)
            if last_path(path) in self._paths:
                shape.last = self._store([self._shape(item, last_path(path))])
        return shape
