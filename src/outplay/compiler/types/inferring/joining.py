"""The narrowest type that holds two others. Values of different sorts make a union."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from outplay.compiler.reading import bounded, data
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    NEVER,
    UNBOUND,
    Array,
    Axis,
    Conflict,
    Deferred,
    Dict,
    Float,
    Inline,
    InlineArray,
    Instance,
    Int,
    List,
    Maybe,
    Part,
    Product,
    Range,
    Set,
    Span,
    Static,
    Tuple,
    Type,
)
from outplay.compiler.types.cells import Passes
from outplay.compiler.types.inferring import discovery
from outplay.compiler.types.inferring.constants import Constants
from outplay.compiler.types.inferring.object_use import ObjectUse
from outplay.compiler.types.symbols import Symbols, atoms_of
from outplay.compiler.types.traversal import one_of, variants_of
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import Unsupported

MAX_VARIANTS = 24


def require(type_: Type) -> Any:
    if isinstance(type_, Conflict):
        raise Unsupported(type_.construct, type_.advice)
    return type_


def when_bound(type_: Type) -> Type:
    return type_.inner if isinstance(type_, Maybe) else NEVER if type_ is UNBOUND else type_


def sort_of(type_: Any) -> Hashable:
    """Types of one sort join into one. Each variant of a union is of another sort."""
    match type_:
        case Int() | Float():
            return "number"
        case Set() | Dict():
            is_new = type_.kind is not frozenset and isinstance(type_.items[0], List)
            return type_.having(()), is_new, len(type_.items)
        case Product():
            return type_.having(()), len(type_.items)
        case List() | Span():
            return type_.kind, bounded.plain_kind(type_) in data.LISTS and isinstance(type_, List)
        case Inline():
            return Inline, type_.kind
        case Array():
            return Array, type_.kind, len(type_.axes)
        case InlineArray():
            return InlineArray, type_.kind, type_.shape
        case Range():
            return Range
    return "atom" if atoms_of(type_) else type_


def exact_sort_of(type_: Any) -> Hashable:
    return type_.kinds if isinstance(type_, Int | Float) else sort_of(type_)


class Joiner:
    def __init__(
        self, passes: Passes, symbols: Symbols, objects: ObjectUse, constants: Constants
    ) -> None:
        self._passes = passes
        self._symbols = symbols
        self._objects = objects
        self._constants = constants
        self.keeps_classes_apart = False

    def join(self, a: Any, b: Any) -> Type:
        """It equals `a` if that already holds `b`."""
        if a == b or b is NEVER or isinstance(a, Conflict):
            return a  # type: ignore[no-any-return]
        if a is NEVER or isinstance(b, Conflict):
            return b  # type: ignore[no-any-return]
        if UNBOUND in (a, b) or isinstance(a, Maybe) or isinstance(b, Maybe):
            inner = self.join(when_bound(a), when_bound(b))
            return inner if isinstance(inner, Conflict) else Maybe(inner)
        try:
            return self._join_variants([*variants_of(a), *variants_of(b)])
        except Unsupported as error:
            return Conflict(error.construct, error.advice)

    def _join_variants(self, types: list[Any]) -> Type:
        if any(isinstance(type_, Deferred) and not type_.iterate for type_ in types):
            raise _unlike(types, "call it in each branch")
        types = self._with_one_text(self._with_few_tuples(self._all_opened(types)))
        sorts: dict[Hashable, Any] = {}
        for type_ in types:
            sort = exact_sort_of(type_) if self.keeps_classes_apart else sort_of(type_)
            sorts[sort] = self._join_akin(sorts[sort], type_) if sort in sorts else type_
        if len(sorts) > MAX_VARIANTS:
            raise _unlike(types, "give it fewer forms")
        return one_of(sorts.values())

    def _all_opened(self, types: list[Any]) -> list[Any]:
        """Constants need a form that exists at run time."""
        tuples = [type_ for type_ in types if _is_tuple(type_)]
        constants = [type_.value for type_ in tuples if isinstance(type_, Static)]
        lengths = {len(type_.items) for type_ in tuples if isinstance(type_, Tuple)}
        are_rows = not lengths and (
            len(constants) < len(tuples)
            or (len(set(map(len, constants))) > 1 and discovery.are_uniform(constants))
        )

        def opened(type_: Any) -> Any:
            if isinstance(type_, Part) or self._constants.is_in_a_ring(type_):
                self._objects.box(kind := getattr(type_, "kind", None) or type(type_.value))
                return Instance(kind, self._passes.attributes[kind])
            if not isinstance(type_, Static):
                return type_
            is_whole = type(constant := type_.value) is tuple and not are_rows
            if is_whole and (len(constant) <= layout.MAX_SHORT_TUPLE or len(constant) in lengths):
                return Tuple(tuple(lift(item, type_.owner).type for item in constant))
            return self._constants.opened(type_)

        return list(map(opened, types))

    def _with_few_tuples(self, types: list[Any]) -> list[Any]:
        """A tuple that grows, such as a path, becomes a sequence of any length."""
        short = [type_ for type_ in types if isinstance(type_, Tuple) and type_.kind is tuple]
        rows = [type_ for type_ in types if isinstance(type_, List | Span) and type_.kind is tuple]
        if not short or not (rows or len(set(map(sort_of, short))) > discovery.MAX_TUPLE_FORMS):
            return types
        made = [row for row in rows if isinstance(row, List)]
        any_length = made[0] if made else self._shared_list(tuple, max(map(_depth, short)))
        return [any_length if type_ in short else type_ for type_ in types]

    def _with_one_text(self, types: list[Any]) -> list[Any]:
        """Beside a string that the rules made, a constant one is copied, and is no atom."""
        if not any(isinstance(type_, List | Span) and type_.kind is str for type_ in types):
            return types
        kept = []
        for type_ in types:
            others = [atom for atom in atoms_of(type_) if type(atom) is not str]
            if len(others) == len(atoms_of(type_)):
                kept.append(type_)
            else:
                kept += [*variants_of(self._symbols.type_of(others)), self.text()]
        return kept

    def text(self) -> List:
        return self._shared_list(str, 0)

    def _shared_list(self, kind: type, depth: int) -> List:
        return List(kind, self._passes.cell(("of any length", kind, depth)))

    def _join_akin(self, a: Any, b: Any) -> Type:
        match a, b:
            case _ if a == b:
                return a  # type: ignore[no-any-return]
            case Int(), Int():
                return Int(min(a.low, b.low), max(a.high, b.high), a.kinds | b.kinds)
            case Int() | Float(), _:
                return Float(a.kinds | b.kinds)
            case Product(), _:
                return a.having(map(require, map(self.join, a.items, b.items)))
            case Range(), _:
                return Range(self.join(a.bounds, b.bounds))  # type: ignore[arg-type]
            case (List(), Span()) | (Span(), List()):
                return a if isinstance(a, List) else b
            case Array(), _:
                axes = tuple(map(_join_axes, a.axes, b.axes))
                return Array(a.kind, axes, a.owners | b.owners, a.is_loose or b.is_loose)
            case InlineArray(), _:
                return replace(a, is_loose=True)
            case List() | Span() | Inline(), _:
                a.cell.share_with(b.cell)
                return _join_rows(a, b)
        return self._symbols.type_of([*atoms_of(a), *atoms_of(b)])  # type: ignore[no-any-return]


def _join_rows(a: List | Span | Inline, b: Any) -> Type:
    if isinstance(a, Span):
        length = a.length if a.length == b.length else None
        return replace(a, length=length, owners=a.owners | b.owners)
    if isinstance(a, Inline):
        is_ragged = a.is_ragged or b.is_ragged or a.capacity != b.capacity
        return Inline(a.kind, a.cell, max(a.capacity, b.capacity), is_ragged)
    return a


def _join_axes(a: Axis, b: Axis) -> Axis:
    """An array that grows in a loop soon has room for any length."""
    roomy = next((most for most in (64, 4096, 2**31 - 1) if most >= b.length), b.length)
    is_fixed = a.is_fixed and b.is_fixed and a.length == b.length
    stride = a.stride if a.stride == b.stride else None
    return Axis(a.length if a.length >= b.length else roomy, stride, is_fixed)


def _is_tuple(type_: Any) -> bool:
    if isinstance(type_, Static):
        return type(type_.value) is tuple
    return isinstance(type_, Tuple | List | Span) and type_.kind is tuple


def _depth(type_: Any) -> int:
    return 1 + max(map(_depth, type_.items), default=0) if isinstance(type_, Product) else 0


def _unlike(types: list[Any], advice: str) -> Unsupported:
    return Unsupported(
        f"a value that is sometimes {types[0].noun} and sometimes {types[-1].noun}", advice
    )
