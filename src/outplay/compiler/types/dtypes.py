"""The elements of an array that are not NumPy's numbers of one known dtype.

Such an array has `Elements` in the place of a scalar type. Each lies in a slot of a fixed size, in
the form that it would have in a list.
"""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from outplay.compiler.types.catalog import INTEGER_KINDS, SIGNED, Float, Int, Kinds, limits_of
from outplay.compiler.types.cells import Cell, Passes
from outplay.compiler.unsupported import Unsupported

OBJECT = np.dtype(object)


class Elements:
    size: int
    dtypes: frozenset[np.dtype[Any]]
    """NumPy's own array has one of these."""

    @property
    def item(self) -> Any:
        raise NotImplementedError

    @property
    def __name__(self) -> str:
        return "/".join(sorted(map(str, self.dtypes)))


class Stored(Elements):
    """Strings of one width, or objects. All arrays of a dtype share a cell."""

    def __init__(self, dtype: np.dtype[Any], cell: Cell) -> None:
        self.real, self.dtypes, self.cell = dtype, frozenset({dtype}), cell
        self.size = 16 if dtype == OBJECT else 4

    @property
    def item(self) -> Any:
        return self.cell.type


class Mixed(Elements):
    """Numbers whose dtype depends on the path taken. As with a scalar, each may be of any."""

    size = 8

    def __init__(self, kinds: Kinds) -> None:
        self.kinds, self.dtypes = kinds, frozenset(map(np.dtype, kinds))
        self.widest = np.int64 if kinds <= INTEGER_KINDS else np.float64

    @property
    def item(self) -> Any:
        if self.widest is np.float64:
            return Float(self.kinds)
        lows, highs = zip(*map(limits_of, self.kinds), strict=True)
        return Int(min(lows), max(highs), self.kinds)


def size_of(kind: Any) -> int:
    return kind.size if isinstance(kind, Elements) else int(np.dtype(kind).itemsize)


def is_stored(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "UO" and dtype.isnative


def holds_objects(kind: Any) -> bool:
    return isinstance(kind, Stored) and kind.real == OBJECT


def kind_for(passes: Passes, dtype: np.dtype[Any]) -> Any:
    if not is_stored(dtype):
        return dtype.type
    if dtype not in passes.elements:
        passes.elements[dtype] = Stored(dtype, passes.new_cell())
    return passes.elements[dtype]


def either(kinds: Iterable[type]) -> Any:
    """For an array of numbers whose dtype is that of any one of these classes."""
    return _either(frozenset(np.dtype(kind).type for kind in kinds))


@functools.cache
def _either(kinds: Kinds) -> Any:
    if len(kinds) == 1:
        return next(iter(kinds))
    if not all(
        x is np.float64 or (x in INTEGER_KINDS and limits_of(x)[1] <= SIGNED[1]) for x in kinds
    ):
        raise depends_on_path()
    return Mixed(kinds)


def depends_on_path() -> Unsupported:
    return Unsupported("an array whose dtype depends on the path taken", "give it a dtype")


def refusal(kind: Elements) -> Unsupported:
    """Of an operation that takes only plain numbers."""
    if isinstance(kind, Mixed):
        return depends_on_path()
    return Unsupported(f"this operation on an array of {kind.__name__}", "loop over its elements")
