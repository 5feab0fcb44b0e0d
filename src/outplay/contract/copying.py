"""A deep copy that keeps aliases, several times faster than `copy.deepcopy` on game states."""

import contextlib
import copy
import sys
from collections.abc import Callable
from enum import Enum
from types import BuiltinFunctionType, CellType, FunctionType, ModuleType, NoneType
from typing import Any, TypeVar

from outplay.contract.fields import fields_of, slot_names
from outplay.errors import RulesError

T = TypeVar("T")
Memo = dict[int, Any]
Copier = Callable[[Any, Memo], Any]

# Enums, NumPy scalars and metaclasses join these as they are met.
_SHARED: set[type] = {
    *(NoneType, bool, int, float, complex, str, bytes, range),
    *(type, BuiltinFunctionType, ModuleType),
}
_all_shared = _SHARED.issuperset
_CUSTOM_COPYING = (
    *("__new__", "__deepcopy__", "__reduce__", "__reduce_ex__"),
    *("__getstate__", "__setstate__"),
)
_HEAP_TYPE = 1 << 9

# Large constant tables are usually tuples. Remember which, so as to walk each only once.
_frozen_tables: dict[int, tuple[Any, ...]] = {}
_TABLE_LENGTH = 16
_MAX_TABLES = 256


def copy_position(game: T) -> T:
    memo: Memo = {}
    if type(name := getattr(type(game), "outplay_history", None)) is str:
        # The game has said that this long list holds integers, so its items need no look.
        history = getattr(game, name, None)
        if type(history) is list and history and type(history[-1]) is int:
            memo[id(history)] = history.copy()
    try:
        return _copy(game, memo)  # type: ignore[no-any-return]
    except TypeError as error:
        raise RulesError(
            f"{type(game).__name__} holds something that cannot be copied ({error}). "
            "Keep it outside the instance, or define copy()."
        ) from error


def _copy(value: Any, memo: Memo) -> Any:
    if id(value) in memo:
        return memo[id(value)]
    kind = type(value)
    return (_COPIERS.get(kind) or _learn(kind))(value, memo)


def _share(value: Any, memo: Memo) -> Any:
    return value


def _copy_list(value: list[Any], memo: Memo) -> list[Any]:
    memo[id(value)] = clone = value.copy()
    if not _all_shared(map(type, value)):
        clone[:] = [item if type(item) in _SHARED else _copy(item, memo) for item in value]
    return clone


def _copy_tuple(value: tuple[Any, ...], memo: Memo) -> tuple[Any, ...]:
    if id(value) in _frozen_tables:
        return value
    if not _all_shared(map(type, value)):
        items = [_copy(item, memo) for item in value]
        if any(new is not old for new, old in zip(items, value, strict=True)):
            return memo.setdefault(id(value), tuple.__new__(type(value), items))  # type: ignore[no-any-return]
    if len(value) >= _TABLE_LENGTH:
        if len(_frozen_tables) >= _MAX_TABLES:
            _frozen_tables.clear()
        _frozen_tables[id(value)] = value
    return value


def _copy_dict(value: dict[Any, Any], memo: Memo) -> dict[Any, Any]:
    memo[id(value)] = clone = value.copy()
    if not _all_shared(map(type, value)):
        clone.clear()
        clone.update((_copy(key, memo), _copy(item, memo)) for key, item in value.items())
    elif not _all_shared(map(type, value.values())):
        for key, item in value.items():
            clone[key] = _copy(item, memo)
    return clone


def _copy_set(value: set[Any], memo: Memo) -> set[Any]:
    shared = _all_shared(map(type, value))
    memo[id(value)] = clone = value.copy() if shared else {_copy(item, memo) for item in value}
    return clone


def _copy_array(value: Any, memo: Memo) -> Any:
    base = value.base
    if value.dtype.hasobject:
        return copy.deepcopy(value, memo)
    if type(base) is type(value) and base.flags.c_contiguous and value.size:
        # A view, such as `board.ravel()`, must go on showing the copy of its base.
        offset = value.__array_interface__["data"][0] - base.__array_interface__["data"][0]
        clone = type(value)(value.shape, value.dtype, _copy(base, memo), offset, value.strides)
    else:
        clone = value.copy()
    memo[id(value)] = clone
    return clone


def _copy_function(value: FunctionType, memo: Memo) -> FunctionType:
    """A lambda that refers to the position, or to a list in it, must refer to the copy's."""
    cells = value.__closure__ or ()
    moved = [_moved(cell, memo) for cell in cells]
    if all(new is old for new, old in zip(moved, cells, strict=True)):
        return value
    clone = FunctionType(
        value.__code__, value.__globals__, value.__name__, value.__defaults__, tuple(moved)
    )
    clone.__kwdefaults__ = value.__kwdefaults__
    return clone


def _moved(cell: CellType, memo: Memo) -> CellType:
    with contextlib.suppress(ValueError, KeyError):
        return CellType(memo[id(cell.cell_contents)])
    return cell


def _copy_object(value: Any, memo: Memo) -> Any:
    memo[id(value)] = clone = object.__new__(type(value))
    fields = value.__dict__.copy()
    for name, item in fields.items():
        if type(item) not in _SHARED:
            fields[name] = _copy(item, memo)
    object.__setattr__(clone, "__dict__", fields)
    return clone


def _copy_slotted_object(value: Any, memo: Memo) -> Any:
    memo[id(value)] = clone = object.__new__(type(value))
    for name, item in fields_of(value).items():
        object.__setattr__(clone, name, item if type(item) in _SHARED else _copy(item, memo))
    return clone


_COPIERS: dict[type, Copier] = {
    list: _copy_list,
    tuple: _copy_tuple,
    dict: _copy_dict,
    set: _copy_set,
    FunctionType: _copy_function,
}


def _learn(kind: type) -> Copier:
    """Choose, once, how values of this type are copied."""
    numpy = sys.modules.get("numpy")
    immutable = (Enum, type, numpy.number, numpy.bool_) if numpy else (Enum, type)
    copier: Copier
    if kind in _SHARED or issubclass(kind, immutable) or kind is object:
        _SHARED.add(kind)
        copier = _share
    elif numpy and kind is numpy.ndarray:
        copier = _copy_array
    elif issubclass(kind, tuple) and hasattr(kind, "_fields") and not kind.__dictoffset__:
        copier = _copy_tuple
    elif not is_plain_class(kind):
        copier = _copy_by_protocol
    elif slot_names(kind) or not kind.__dictoffset__:
        copier = _copy_slotted_object
    else:
        copier = _copy_object
    _COPIERS[kind] = copier
    return copier


def _copy_by_protocol(value: Any, memo: Memo) -> Any:
    return copy.deepcopy(value, memo)


def is_plain_class(kind: type) -> bool:
    """Whether an instance is nothing more than its attributes."""
    return all(
        base.__flags__ & _HEAP_TYPE and vars(base).keys().isdisjoint(_CUSTOM_COPYING)
        for base in kind.__mro__[:-1]
    )
