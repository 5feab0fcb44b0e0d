"""`bytes`, `bytearray` and `array.array`: rows of integers that lie within a range."""

import array
from typing import Any

import numpy as np


class TypedArray(array.array):  # type: ignore[type-arg]
    """It has a subclass for each integer type code, which stands for the arrays of that code."""


def _class_for(typecode: str) -> type:
    # A layout is pickled with its classes, and so each must be found by its name.
    kind = type("array", (TypedArray,), {"__qualname__": f"TypedArray.{typecode}"})
    setattr(TypedArray, typecode, kind)
    return kind


ARRAYS = {typecode: _class_for(typecode) for typecode in "bBhHiIlLqQ"}
BYTES = (bytes, bytearray)
TYPECODES: dict[Any, str] = dict.fromkeys(BYTES, "B") | {v: k for k, v in ARRAYS.items()}
"""Of every such class."""


def class_of(value: Any) -> type:
    """As `type`, but that arrays of different type codes differ."""
    kind = type(value)
    return ARRAYS.get(value.typecode, kind) if kind is array.array else kind


def real_class(kind: Any) -> Any:
    return array.array if kind in TYPECODES and kind not in BYTES else kind


def item_dtype(kind: type) -> np.dtype[Any]:
    return np.dtype(TYPECODES[kind])
