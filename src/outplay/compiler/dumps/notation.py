"""A type as text, such as `list[3 x int[0..5]]`."""

import reprlib
from collections.abc import Iterable
from enum import Enum
from typing import Any

from outplay.compiler.types import catalog as types
from outplay.compiler.types.cells import Cell

_MOST_ATOMS = 6
_LONGEST_SPELT_OUT = 4
"""A longer tuple whose items are all alike is written as a count of them."""


def text_of(type_: Any, around: tuple[Cell, ...] = ()) -> str:
    """`around` holds the cells of the containers that it lies in, which may hold themselves."""

    def inner(each: Any) -> str:
        return text_of(each, around)

    def items(row: Any) -> str:
        cell = getattr(row, "cell", None)
        if cell is None:
            return inner(row)
        return "..." if cell.root in around else text_of(cell.type, (*around, cell.root))

    match type_:
        case types.Int():
            return _integer(type_)
        case types.Float(kinds, known):
            return _names(kinds) + (f"[{float.fromhex(known)}]" if known else "")
        case types.Symbol(_, atoms):
            return _atoms(atoms.values())
        case types.Static(value):
            return _constant(value)
        case types.Union(variants):
            return " | ".join(map(inner, variants))
        case types.Maybe(value):
            return f"{inner(value)} | unassigned"
        case types.Set((_, keys, *_), kind):
            return f"{kind.__name__}[{items(keys)}]"
        case types.Dict((_, keys, values), kind):
            return f"{kind.__name__}[{items(keys)}, {items(values)}]"
        case types.Tuple(members, kind) if kind is tuple:
            return _tuple(list(map(inner, members)))
        case types.Tuple(members, kind) | types.Record(members, kind):
            names = type_.names if isinstance(type_, types.Record) else kind._fields  # type: ignore[attr-defined]
            pairs = (f"{name}: {inner(each)}" for name, each in zip(names, members, strict=True))
            return f"{kind.__name__}({', '.join(pairs)})"
        case types.List(kind) | types.Span(kind) | types.Inline(kind):
            return "str" if kind is str else f"{kind.__name__}[{_count(type_)}{items(type_)}]"
        case types.Array(kind, axes):
            return _array(kind, (f"{'' if x.is_fixed else 'up to '}{x.length}" for x in axes))
        case types.InlineArray(kind, shape):
            return _array(kind, map(str, shape))
        case types.Object(kind):
            return kind.__name__
        case types.Range():
            return "range"
    return str(type_.noun)


def text_of_all(alternatives: Iterable[Any]) -> str:
    """Of code that was written several times, as a function is for each set of argument types."""
    ranges: dict[Any, types.Int] = {}
    others = []
    for each in alternatives:
        if isinstance(each, types.Int):
            old = ranges.get(each.kinds, each)
            low, high = min(old.low, each.low), max(old.high, each.high)
            ranges[each.kinds] = types.Int(low, high, each.kinds)
        else:
            others.append(each)
    return " | ".join(dict.fromkeys(map(text_of, [*ranges.values(), *others])))


def _names(kinds: Iterable[type]) -> str:
    return "/".join(sorted({kind.__name__ for kind in kinds}))


def _integer(type_: types.Int) -> str:
    names, low, high = _names(type_.kinds), type_.low, type_.high
    if type_.is_boolean:
        return names if low < high else str(bool(low))
    return f"{names}[{_bound(low)}]" if low == high else f"{names}[{_bound(low)}..{_bound(high)}]"


def _bound(number: int) -> str:
    """A large one that is close to a power of two is written by it."""
    power = round(abs(number) * 4 / 3).bit_length() - 1
    if power < 15 or abs(rest := number - (sign := 1 if number > 0 else -1) * 2**power) > 999:
        return str(number)
    return f"{'-' * (sign < 0)}2**{power}{f'{rest:+}' if rest else ''}"


def _atoms(atoms: Iterable[Any]) -> str:
    texts = sorted(map(_constant, atoms))
    if len(texts) > _MOST_ATOMS:
        texts[_MOST_ATOMS - 2 :] = [f"{len(texts) - _MOST_ATOMS + 2} more"]
    return " | ".join(texts)


def _constant(value: Any) -> str:
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if value is None or isinstance(value, str | bytes | range):
        return reprlib.repr(value)
    if name := getattr(value, "__qualname__", None):
        return str(name)
    return f"a constant {type(value).__name__}"


def _tuple(items: list[str]) -> str:
    if len(items) > _LONGEST_SPELT_OUT and len(set(items)) == 1:
        return f"tuple[{len(items)} x {items[0]}]"
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


def _count(row: Any) -> str:
    if isinstance(row, types.Inline):
        return f"{'up to ' * row.is_ragged}{row.capacity} x "
    length = getattr(row, "length", None)
    return "" if length is None else f"{length} x "


def _array(kind: type, lengths: Iterable[str]) -> str:
    return f"array[{' x '.join([*lengths, kind.__name__])}]"
