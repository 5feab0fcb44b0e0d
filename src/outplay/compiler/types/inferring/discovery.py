"""Finds a layout that holds some Python data."""

import itertools
import string
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from types import MethodType
from typing import Any

import numpy as np

from outplay.compiler.reading import bounded, data, key_hash
from outplay.compiler.reading.buffer_kinds import class_of
from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.catalog import (
    FLOAT_KINDS,
    GAME,
    INTEGER_KINDS,
    NEVER,
    SIGNED,
    Bound,
    Closure,
    Dict,
    Float,
    Inline,
    InlineArray,
    Instance,
    Int,
    Range,
    Record,
    Set,
    Tuple,
    Type,
    describe,
)
from outplay.compiler.types.cells import Passes
from outplay.compiler.types.inferring.object_use import ObjectUse
from outplay.compiler.types.inferring.variety import Variety
from outplay.compiler.types.symbols import Symbols
from outplay.compiler.types.traversal import one_of
from outplay.compiler.types.values import lift, require_not_huge
from outplay.compiler.unsupported import USE_PLAIN_DATA, Unsupported
from outplay.contract.values.fields import fields_of

MAX_NESTING = 16
MAX_TUPLE_FORMS = 3
"""Tuples of up to so many lengths are the variants of a union. Any more, and they are rows."""
TAG = Int(0, 255)
_NUMBERS = INTEGER_KINDS | FLOAT_KINDS


class Discovery:
    def __init__(
        self,
        passes: Passes,
        symbols: Symbols,
        objects: ObjectUse,
        coarsen: Callable[[Type], Type] = lambda exact: exact,
        variety: Variety | None = None,
    ) -> None:
        self._passes = passes
        self._symbols = symbols
        self.objects = objects
        self._coarsen = coarsen
        self.variety = variety
        """If the types are to hold other games' data too."""

    def common(self, values: Sequence[Any], depth: int = 0) -> Type:
        """One layout that holds each of these values."""
        if depth > MAX_NESTING:
            raise Unsupported("data that holds itself", USE_PLAIN_DATA)
        values = self.variety.with_peers(values) if self.variety else values
        kinds = frozenset(map(type, values))
        if kinds <= _NUMBERS:
            return _of_numbers(values, kinds)
        has_forms = tuple in kinds and _has_few_forms([v for v in values if type(v) is tuple])
        groups: dict[Hashable, list[Any]] = defaultdict(list)
        for value in values:
            groups[self._sort(value, has_forms)].append(value)
        return one_of(self._of_one_sort(group, has_forms, depth + 1) for group in groups.values())

    def rows(self, rows: Sequence[Any], kind: type, depth: int = 0) -> Any:
        lengths = set(map(len, rows))
        item = self.common(list(itertools.chain.from_iterable(rows)), depth)
        cell = self._passes.new_cell(self._coarsen(item))
        return Inline(kind, cell, max(lengths), len(lengths) > 1)

    def _sort(self, value: Any, has_forms: bool) -> Any:
        kind = class_of(value)
        if kind is tuple:
            return kind, has_forms and len(value)
        if kind in _NUMBERS:
            return "number"
        if kind is np.ndarray:
            return value.dtype, value.shape
        if self._is_text(value):
            return str
        if data.is_own_method(value):
            return value.__func__, type(value.__self__)
        if data.is_atom(value):
            return "atom"
        is_record = data.is_object_class(kind) and kind not in self.objects.changed
        return (kind, *sorted(fields_of(value))) if is_record else bounded.kind_of(value)

    def _is_text(self, value: Any) -> bool:
        return self.variety is not None and type(value) is str and value in self.variety.text

    def _of_one_sort(self, values: list[Any], has_forms: bool, depth: int) -> Any:
        first, kind = values[0], class_of(values[0])
        if kind in _NUMBERS:
            return _of_numbers(values, frozenset(map(type, values)))
        if self._is_text(first):
            return self.rows([*values, string.printable], str, depth)
        if data.is_atom(first):
            return self._symbols.type_of(values)
        if kind is np.ndarray:
            for value in values:
                layout.require_plain_array(value)
            return self._of_arrays(values)
        if (kind is tuple and has_forms) or data.is_named_tuple(kind):
            return Tuple(self._columns(values, depth), kind)
        if kind is range:
            return Range(Tuple((Int(*SIGNED),) * 3))
        if data.is_own_method(first):
            if first.__self__ is not self.objects.game:
                self.objects.box(type(first.__self__))
            receiver = self.common([each.__self__ for each in values], depth)
            return Closure((receiver,), MethodType, Bound(first.__func__))
        if kind in data.ROWS:
            return self.rows(values, bounded.kind_of(first), depth)
        if kind in (*data.SETS, *data.DICTS):
            return self._hashed(values, kind, depth)
        if data.is_object_class(kind):
            return self._of_objects(values, kind, depth)
        raise Unsupported(f"data that holds {describe(first)}", USE_PLAIN_DATA)

    def _of_arrays(self, arrays: list[Any]) -> Type:
        is_loose = not all(array.flags.c_contiguous for array in arrays)
        return InlineArray(self.elements_of(arrays), arrays[0].shape, is_loose)

    def elements_of(self, arrays: list[Any]) -> Any:
        """The kind of these arrays, which have one dtype."""
        kind = dtypes.kind_for(self._passes, arrays[0].dtype)
        if isinstance(kind, dtypes.Stored):
            self._admit_elements(kind, [item for array in arrays for item in array.flat])
        return kind

    def _admit_elements(self, kind: dtypes.Stored, items: list[Any]) -> None:
        if any(map(layout.is_array, items)):
            raise Unsupported("an array of arrays", "use a list")
        kind.cell.admit(self._coarsen(self.common(items, depth=1)))
        layout.require_slot(kind)

    def _columns(self, rows: list[Any], depth: int) -> tuple[Type, ...]:
        return tuple(self.common(column, depth) for column in zip(*rows, strict=True))

    def _hashed(self, values: list[Any], kind: type, depth: int) -> Set | Dict:
        row_kind = tuple if kind is frozenset else list
        lengths = set(map(len, values))
        tag_cell = self._passes.new_cell(TAG)
        tags = Inline(row_kind, tag_cell, max(lengths), len(lengths) > 1)
        if kind in data.SETS:
            keys = self.rows(list(map(key_hash.keys_of, values)), row_kind, depth)
            return Set((tags, keys), kind)
        items = self.rows([value.values() for value in values], list, depth)
        return Dict((tags, self.rows(values, list, depth), items), kind, factory_of(values))

    def _of_objects(self, values: list[Any], kind: type, depth: int) -> Type:
        objects = self.objects
        if all(value is objects.game for value in values):
            return GAME
        values = list({id(value): value for value in values}.values())
        if (
            kind not in objects.changed and depth <= MAX_NESTING // 2
        ):  # they may refer to each other
            names = tuple(sorted(fields_of(values[0])))
            rows = [[fields_of(value)[name] for name in names] for value in values]
            try:
                objects.copied.add(kind)
                return Record(self._columns(rows, depth), kind, names)
            except Unsupported as problem:
                objects.oddities[kind] = problem  # an instance has only what the rules read
        objects.box(kind)
        return self._of_instances(values, kind)

    def _of_instances(self, values: list[Any], kind: type) -> Type:
        return Instance(kind, self._passes.attributes[kind])


def factory_of(dicts: Sequence[Any]) -> Any:
    factories = {getattr(each, "default_factory", None) for each in dicts}
    if len(factories) > 1 or not all(map(data.is_atom, factories)):
        raise Unsupported("a defaultdict with this factory", "use a class, such as int or list")
    factory = factories.pop()
    return factory and lift(factory).type


def _of_numbers(values: Sequence[Any], kinds: frozenset[type]) -> Type:
    if not kinds:
        return NEVER
    if not kinds <= INTEGER_KINDS:
        return Float(kinds)
    low, high = min(map(int, values)), max(map(int, values))
    require_not_huge(low, high)
    return Int(low, high, kinds)


def _has_few_forms(tuples: list[tuple[Any, ...]]) -> bool:
    lengths = set(map(len, tuples))
    if max(lengths) > layout.MAX_SHORT_TUPLE or len(lengths) > MAX_TUPLE_FORMS:
        return False
    return len(lengths) == 1 or not are_uniform(tuples)


def are_uniform(tuples: Sequence[tuple[Any, ...]]) -> bool:
    kinds = {type(item) for each in tuples for item in each}
    return len(kinds) <= 1 or kinds <= _NUMBERS
