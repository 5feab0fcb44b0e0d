"""A position's fingerprint, which saved games and logs store and which seeded bots draw from.

It is a part of version 1 of those formats, so it must never change. It is the same in every
process, but may confuse positions: a search uses the keys of `contents`.
"""

import marshal
import sys
from collections import deque
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from outplay.contract import hooks
from outplay.contract.values.contents import ATOMS, MARSHAL_VERSION, hash_of, keyed_fields
from outplay.contract.values.copying import is_plain_class
from outplay.contract.values.fields import fields_of


def of_fields(game: Any) -> str:
    return f"{digest(_frozen_fields(game)) % 2**64:016x}"


def as_seed(game: Any) -> int:
    has_key = hooks.defines(game, "position_key")
    return digest(game.position_key() if has_key else _frozen_fields(game))


def digest(key: Any) -> int:
    try:
        return hash_of(marshal.dumps(key, MARSHAL_VERSION))
    except ValueError:
        return hash_of(marshal.dumps(_freeze(key, {id(None): 0}), MARSHAL_VERSION))


def _frozen_fields(game: Any) -> tuple[Any, ...]:
    inside, fields = {id(game): 0}, sorted(keyed_fields(game).items())
    return tuple((name, _freeze(value, inside)) for name, value in fields)


def _freeze(value: Any, inside: dict[int, int]) -> Any:
    """`inside` holds the containers that we are within, so that a cycle ends."""
    kind = type(value)
    if kind in ATOMS:
        return value
    if (kind is list or kind is tuple) and ATOMS.issuperset(map(type, value)):
        return tuple(value)
    if isinstance(value, Enum):
        return kind.__name__, value._name_, _freeze(value._value_, inside)
    if id(value) in inside:
        return "cycle", inside[id(value)]
    inside[id(value)] = len(inside)
    try:
        if kind is list or kind is tuple:
            return tuple([_freeze(item, inside) for item in value])
        return kind.__qualname__, _freeze(_parts(value, inside), inside)
    finally:
        del inside[id(value)]


def _parts(value: Any, inside: dict[int, int]) -> Any:
    numpy = sys.modules.get("numpy")
    if isinstance(value, set | frozenset):
        return sorted([_freeze(item, inside) for item in value], key=repr)
    if isinstance(value, dict):
        return list(value.items()), fields_of(value).copy() or None
    if isinstance(value, list | tuple | deque):
        return list(value), fields_of(value).copy() or None
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        data = value.tolist() if value.dtype.hasobject else value.tobytes()
        return value.dtype.str, value.shape, data
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        atoms = [item for item in (*value.__code__.co_consts, *cells) if type(item) in ATOMS]
        return value.__qualname__, value.__code__.co_code, value.__defaults__, atoms
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, type | BuiltinFunctionType | ModuleType):
        return repr(value)
    if is_plain_class(type(value)):
        return sorted(fields_of(value).items())
    try:
        recipe = value.__reduce_ex__(4)
    except TypeError:
        return None
    return [list(part) if hasattr(part, "__next__") else part for part in recipe[1:]]
