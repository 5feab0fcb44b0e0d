"""How far `==` can be trusted to tell one move from another."""

import dataclasses
from enum import Enum
from types import (
    FunctionType,
)
from typing import Any

from outplay.contract.values.contents import ATOMS, PLAIN, is_numpy_scalar
from outplay.contract.values.copying import copy_position
from outplay.contract.values.fields import fields_of


def compares_by_value(move: Any) -> bool:
    """Whether it equals its own copy. An object of a class without `__eq__` does not."""
    return type(move) in ATOMS or bool(copy_position((move,)) == (move,))


def equality_tells_all(move: Any) -> bool:
    """Whether an equal move of its class holds the same. An `__eq__` may skip a field."""
    if isinstance(move, tuple | frozenset):
        parts: Any = move
    elif dataclasses.is_dataclass(move) and _is_generated(type(move).__eq__):
        parts = [getattr(move, each.name) for each in dataclasses.fields(move) if each.compare]
        if len(parts) < len(fields_of(move)):
            return False
    else:
        return isinstance(move, Enum) or not fields_of(move)
    # A named tuple equals one of any other class, and so does a member of an `IntEnum`.
    return all(
        (type(part) in PLAIN or not isinstance(part, (*ATOMS, tuple)) or is_numpy_scalar(part))
        and equality_tells_all(part)
        for part in parts
    )


def _is_generated(method: Any) -> bool:
    return isinstance(method, FunctionType) and "__create_fn__" in method.__code__.co_qualname
