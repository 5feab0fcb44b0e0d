"""Keeps the arena closed: all that a boxed field can reach is there too, or is a constant."""

from collections.abc import Iterable
from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    GAME,
    NEVER,
    Array,
    Bound,
    Closure,
    Dict,
    Float,
    Instance,
    Int,
    List,
    Part,
    Product,
    Range,
    Record,
    Set,
    Span,
    Static,
    Symbol,
    Tuple,
    Type,
    Union,
)
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.inferring.inference import Inference
from outplay.compiler.types.position.field_use import FieldUse
from outplay.compiler.types.traversal import cells_of, rebuilt
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import USE_PLAIN_DATA, Unsupported

_DATA = (
    *(Int, Float, Symbol, Static, Union, Tuple, Record, Set, Dict),
    *(List, Instance, Part, Array, Span, Range),
)


def settle(inference: Inference, use: FieldUse, fields: Iterable[Cell]) -> None:
    """Before and after a pass. Whatever this changes makes that pass void."""
    inference.arena.admit_items()
    cells, seen = list(fields), set()
    for cell in cells:
        if cell.root in seen:
            continue
        seen.add(cell.root)
        cell.mark(Trait.IN_ARENA)
        cell.admit(rebuilt(cell.type, lambda leaf: _opened(inference, leaf)))
        for form in _leaves(cell.type):
            cells += cells_of(form)
            if isinstance(form, Part):
                inference.objects.box(form.kind)
            elif isinstance(form, Span | Array):
                use.box(use.written & {owner.field for owner in form.owners if owner.is_field})


def _within_value(form: Any) -> tuple[Type, ...]:
    return form.items if isinstance(form, Product) else getattr(form, "variants", ())


def _leaves(form: Any) -> list[Any]:
    return [leaf for each in _within_value(form) for leaf in _leaves(each)] or [form]


def _opened(inference: Inference, leaf: Any) -> Type:
    """A later position has a copy of a constant, which needs a form with some room."""
    if not isinstance(leaf, Static) or data.is_atom(leaf.value):
        return leaf  # type: ignore[no-any-return]
    if type(leaf.value) is tuple and len(leaf.value) <= layout.MAX_SHORT_TUPLE:
        opened = Tuple(tuple(lift(item, leaf.owner).type for item in leaf.value))
    else:
        opened = inference.constants.opened(leaf)
    return opened if opened is leaf else rebuilt(opened, lambda each: _opened(inference, each))


def require_data(form: Any) -> None:
    """Of what goes into the arena."""
    is_method = isinstance(form, Closure) and isinstance(form.target, Bound)
    if not (isinstance(form, _DATA) or is_method or form in (GAME, NEVER)):
        raise Unsupported(f"storing {form.noun} in the position", USE_PLAIN_DATA)
    for inner in _within_value(form):
        require_data(inner)
