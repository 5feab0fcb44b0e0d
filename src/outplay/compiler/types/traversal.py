"""Walking through a type: its variants, its items, and all that it can reach."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.types.catalog import (
    NEVER,
    Array,
    Dict,
    Inline,
    InlineArray,
    Instance,
    List,
    Maybe,
    Product,
    Set,
    Span,
    Type,
    Union,
)
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.dtypes import Stored


def variants_of(type_: Type) -> tuple[Any, ...]:
    return type_.variants if isinstance(type_, Union) else () if type_ is NEVER else (type_,)


def one_of(variants: Iterable[Type]) -> Type:
    variants = tuple(variants)
    return Union(variants) if len(variants) > 1 else variants[0] if variants else NEVER


def rebuilt(type_: Type, change: Callable[[Any], Type]) -> Type:
    """The type with each leaf changed, within its products and unions."""
    if isinstance(type_, Product):
        return type_.having(rebuilt(item, change) for item in type_.items)
    if isinstance(type_, Union):
        return Union(tuple(rebuilt(variant, change) for variant in type_.variants))
    return change(type_)


def within(*types: Any) -> Iterator[Any]:
    """These types, and those of all that their values can reach."""
    pending, seen = list(types), set()
    for type_ in pending:
        yield type_
        match type_:
            case Product(inner) | Union(inner):
                pending += inner
            case Maybe(value):
                pending.append(value)
            case List() | Span() | Inline() | Instance() | Array() | InlineArray():
                cells = [type_.cell] if isinstance(type_, Span | Inline) else cells_of(type_)
                pending += [cell.type for cell in cells if cell.root not in seen]
                seen |= {cell.root for cell in cells}


def holds(type_: Any, *forms: type) -> bool:
    """Whether it is of one of these forms, or has one among its items or variants."""
    inner = type_.items if isinstance(type_, Product) else getattr(type_, "variants", ())
    return isinstance(type_, forms) or any(holds(each, *forms) for each in inner)


def holds_iterator(type_: Any) -> bool:
    if isinstance(type_, Maybe):
        return holds_iterator(type_.inner)
    inner = type_.items if isinstance(type_, Product) else getattr(type_, "variants", ())
    return bool(getattr(type_, "iterate", None)) or any(map(holds_iterator, inner))


def refers(type_: Any) -> bool:
    """Whether it has an address among its parts."""
    return holds(type_, List, Instance, Span, Array)


def cells_of(form: Any) -> list[Cell]:
    """Those of one list, set, dict or instance on the heap, or of an array."""
    if isinstance(form, Set | Dict):
        return [column.cell for column in form.items if isinstance(column, List)]
    if isinstance(form, Array | InlineArray):
        return [form.kind.cell] if isinstance(form.kind, Stored) else []
    if isinstance(form, Instance):
        return list(form.cells.values())
    return [form.cell] if isinstance(form, List) else []


def has_identity(form: Any) -> bool:
    """Whether the rules could tell one such value in two places from two equal ones."""
    if isinstance(form, List | Set | Dict):
        is_mutable = form.kind not in data.IMMUTABLE
        return is_mutable and any(cell.has(Trait.CHANGES) for cell in cells_of(form))
    return isinstance(form, Instance) or (isinstance(form, Array) and not form.owners)
