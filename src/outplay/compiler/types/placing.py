"""Widens a place in the position, so that it can hold a copy of a value."""

from typing import Any

from outplay.compiler.types import discovery, layout
from outplay.compiler.types.catalog import (
    GAME,
    NEVER,
    Array,
    Closure,
    Float,
    Inline,
    InlineArray,
    Int,
    List,
    Member,
    Object,
    Product,
    Span,
    Static,
    Tuple,
    Type,
)
from outplay.compiler.types.inference import Inference
from outplay.compiler.types.joining import require, sort_of
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import one_of, variants_of
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import USE_PLAIN_DATA, Unsupported


class Placer:
    def __init__(self, inference: Inference, lengths_vary: bool) -> None:
        self._inference = inference
        self._lengths_vary = lengths_vary
        """Until a check shows it, a tuple of unknown length is taken to be as long as its place."""

    def fit(self, place: Type, type_: Type) -> Type:
        variants = list(variants_of(place))
        for each in map(self._opened, variants_of(type_)):
            variants = self._with_row_for(each, variants)
            if _has_row(variants, str) and atoms_of(each):
                others = [atom for atom in atoms_of(each) if type(atom) is not str]
                each = self._inference.symbols.type_of(others)
            at = self._find(variants, each) if each is not NEVER else None
            if at is not None:
                variants[at] = self._fit_variant(variants[at], each)
            elif each is not NEVER:
                variants.append(self._fit_variant(self._blank(each), each))
        return one_of(variants)

    def index_among(self, variants: tuple[Type, ...], type_: Type) -> int:
        at = self._find(list(variants), self._opened(type_))
        assert at is not None
        return at

    def _opened(self, type_: Any) -> Any:
        if isinstance(type_, Object):
            self._inference.objects.pool(type_.kind)
            return Member(type_.kind)
        if not isinstance(type_, Static):
            return type_
        if type(type_.value) is tuple and len(type_.value) <= layout.MAX_SHORT_TUPLE:
            return Tuple(tuple(lift(item, type_.owner).type for item in type_.value))
        return self._inference.constants.opened(type_)

    def _with_row_for(self, type_: Any, variants: list[Any]) -> list[Any]:
        """Strings or tuples that were kept whole become one row, once the rules build others."""
        is_row = isinstance(type_, List | Span)
        if is_row and type_.kind is str and not _has_row(variants, str):
            atoms = [atom for variant in variants for atom in atoms_of(variant)]
            texts = [atom for atom in atoms if type(atom) is str]
            others = self._inference.symbols.type_of(a for a in atoms if type(a) is not str)
            letters = self._inference.symbols.type_of("".join(texts))
            row = self._row(str, letters, list(map(len, texts)))
            return [*(each for each in variants if not atoms_of(each)), *variants_of(others), row]
        tuples = [each for each in variants if _is_plain_tuple(each)]
        if getattr(type_, "kind", None) is not tuple or _has_row(variants, tuple):
            return variants
        if is_row:
            is_kept = len(tuples) == 1 and tuples[0].items and not self._lengths_vary
        else:
            lengths = {len(each.items) for each in (*tuples, type_)}
            is_kept = len(lengths) <= discovery.MAX_TUPLE_FORMS
        if is_kept:
            return variants
        item: Any = NEVER
        for each in (item for old in tuples for item in old.items):
            item = require(self._inference.join(item, each))
        row = self._row(tuple, item, [len(each.items) for each in tuples])
        return [*(each for each in variants if each not in tuples), row]

    def _row(self, kind: type, item: Type, lengths: list[int]) -> Inline:
        longest = max(lengths, default=0)
        cell = self._inference.new_cell(item, longest)
        if len(set(lengths)) != 1 or not longest:
            cell.make_room(max(longest, 1))
        return Inline(kind, cell, longest, is_ragged=False)

    def _find(self, variants: list[Any], type_: Any) -> int | None:
        atoms = atoms_of(type_)
        kind = str if atoms and type(atoms[0]) is str else getattr(type_, "kind", None)
        for at, variant in enumerate(variants):
            if isinstance(variant, Inline) and variant.kind is kind:
                return at
        for at, variant in enumerate(variants):
            if isinstance(type_, Array):
                is_akin = isinstance(variant, InlineArray)
            elif isinstance(type_, Product):
                is_akin = isinstance(variant, Product) and _form(variant) == _form(type_)
            else:
                is_guess = kind is tuple and _is_plain_tuple(variant)
                is_akin = is_guess or sort_of(variant) == sort_of(type_)
            if is_akin:
                return at
        return None

    def _blank(self, type_: Any) -> Type:
        if isinstance(type_, List | Span):
            return self._row(type_.kind, NEVER, [])
        if isinstance(type_, Array) and all(axis.is_fixed for axis in type_.axes):
            return InlineArray(type_.kind, tuple(axis.length for axis in type_.axes))
        if isinstance(type_, Product) and not isinstance(type_, Closure):
            return type_.having([NEVER] * len(type_.items))
        if isinstance(type_, Int | Float | Member) or type_ is GAME or atoms_of(type_):
            return NEVER
        raise Unsupported(f"storing {type_.noun} in this part of the position", USE_PLAIN_DATA)

    def _fit_variant(self, place: Any, type_: Any) -> Type:
        if isinstance(place, Inline | InlineArray):
            return place  # its items are fitted one by one, as they are copied
        if not isinstance(place, Product):
            return require(self._inference.join(place, type_))  # type: ignore[no-any-return]
        items = type_.items if isinstance(type_, Product) else [type_.cell.type] * len(place.items)
        return place.having(map(self.fit, place.items, map(_as_value, items)))


def _as_value(type_: Any) -> Any:
    """The type that an item of this layout has when it is read."""
    if isinstance(type_, Inline):
        return Span(type_.kind, type_.cell, None, frozenset())
    return type_


def _form(product: Product) -> Any:
    return product.having(()), len(product.items)


def _is_plain_tuple(type_: Any) -> bool:
    return isinstance(type_, Tuple) and type_.kind is tuple


def _has_row(variants: list[Any], kind: type) -> bool:
    return any(isinstance(each, Inline) and each.kind is kind for each in variants)
