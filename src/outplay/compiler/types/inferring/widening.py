"""Coarser types, which let inference end and let one piece of code serve more values."""

from typing import Any

from outplay.compiler.types.catalog import (
    SIGNED,
    UNSIGNED,
    WIDE,
    Float,
    Int,
    Maybe,
    Product,
    Range,
    Type,
    Union,
)
from outplay.compiler.types.inferring.joining import exact_sort_of, sort_of, when_bound
from outplay.compiler.types.traversal import rebuilt, variants_of

_ARGUMENT_RANGES = (
    *((0, 1), (-1, 1), (0, 63), (0, 127), (-128, 127), (0, 2**31 - 1), (-(2**31), 2**31 - 1)),
    *((0, SIGNED[1]), SIGNED, UNSIGNED, WIDE),
)


def paired(old: Any, new: Any, change: Any) -> Any:
    """`new`, with `change(old integer, new integer)` wherever both types have one."""
    if isinstance(new, Maybe):
        return Maybe(paired(when_bound(old), new.inner, change))
    if isinstance(new, Union):
        earlier = {sort_of(variant): variant for variant in variants_of(old)}
        earlier |= {exact_sort_of(variant): variant for variant in variants_of(old)}
        olds = (earlier.get(exact_sort_of(v)) or earlier.get(sort_of(v)) for v in new.variants)
        return Union(tuple(paired(*pair, change) for pair in zip(olds, new.variants, strict=True)))
    if isinstance(new, Product) and isinstance(old, Product) and sort_of(old) == sort_of(new):
        return new.having(paired(*pair, change) for pair in zip(old.items, new.items, strict=True))
    if isinstance(old, Range) and isinstance(new, Range):
        return Range(paired(old.bounds, new.bounds, change))
    return change(old, new) if isinstance(old, Int) and isinstance(new, Int) else new


def widened(old: Any, new: Any, both_ends: bool = False) -> Any:
    """`new`, with each bound that has moved since `old` pushed to the end of a machine word.

    A field gives up both bounds, so that its code does not depend on the value it started with.
    """

    def push(old: Int, new: Int) -> Int:
        if new.is_boolean:
            return new
        keeps_low, keeps_high = new.low == old.low, new.high == old.high
        if both_ends and keeps_low != keeps_high:
            keeps_low = keeps_high = False
        lows = (new.low,) if keeps_low else (0, SIGNED[0], WIDE[0])
        highs = (new.high,) if keeps_high else (SIGNED[1], UNSIGNED[1], WIDE[1])
        low = next(bound for bound in lows if bound <= new.low)
        return Int(low, next(bound for bound in highs if bound >= new.high), new.kinds)

    return paired(old, new, push)


def as_argument(type_: Type) -> Type:
    """So that one compiled version of a function serves many calls."""

    def coarse(leaf: Type) -> Type:
        if isinstance(leaf, Int):
            return Int(*next(filter(leaf.within, _ARGUMENT_RANGES)), leaf.kinds)
        return Float(leaf.kinds) if isinstance(leaf, Float) else leaf

    return rebuilt(type_, coarse)


def rounded(type_: Type) -> Type:
    """For a field. Flags and large numbers get a round range, to fit other positions too."""

    def roomy(leaf: Any) -> Type:
        is_odd = isinstance(leaf, Int) and (leaf.is_boolean or not leaf.within((-64, 64)))
        return as_argument(leaf) if is_odd and (leaf.low, leaf.high) != (0, 255) else leaf

    return rebuilt(type_, roomy)
