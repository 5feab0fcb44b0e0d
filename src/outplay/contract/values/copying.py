"""A deep copy that keeps aliases, several times faster than `copy.deepcopy` on game states.

Unlike that, it also keeps an array a view, and binds methods and closures to the copy's own parts.
"""

import copyreg
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from gc import get_referents
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    NoneType,
)
from typing import Any, TypeVar
from weakref import ProxyTypes, ref

from outplay.contract.values import luck, views
from outplay.contract.values.fields import fields_of, slot_names
from outplay.contract.values.parts import parts_of
from outplay.errors import RulesError

T = TypeVar("T")
Memo = dict[Any, Any]
"""Each copy by the `id` of its original, as `__deepcopy__` expects, and some notes by name."""
Copier = Callable[[Any, Memo], Any]

# Enums, NumPy scalars and metaclasses join these as they are met.
_SHARED: set[type] = {
    *(NoneType, bool, int, float, complex, str, bytes, range),
    *(type, ModuleType, CodeType, property),
}
_all_shared = _SHARED.issuperset
_CUSTOM_COPYING = (
    *("__new__", "__deepcopy__", "__reduce__", "__reduce_ex__"),
    *("__getstate__", "__setstate__"),
)
_HEAP_TYPE = 1 << 9
_CANNOT_COPY = (TypeError, NotImplementedError)

CONSTANTS: dict[int, Any] = {}
"""By `id`: objects outside a position that never change. Rules may compare them with `is`."""

# Large constant tables are usually tuples. Remember which, so as to walk each only once.
_frozen_tables: dict[int, tuple[Any, ...]] = {}
_TABLE_LENGTH = 16
_MAX_TABLES = 256


def copy_position(game: T, shared: Memo | None = None) -> T:
    """`shared` holds, by `id`, any parts that the copy is to have in common with the original."""
    memo: Memo = {"root": game, "partly": True, **shared} if shared else {"root": game}
    if type(name := getattr(type(game), "outplay_history", None)) is str:
        # The game has said that this long list holds integers, so its items need no look.
        history = getattr(game, name, None)
        if type(history) is list and history and type(history[-1]) is int:
            memo[id(history)] = history.copy()
    try:
        return _copy(game, memo)  # type: ignore[no-any-return]
    except _CANNOT_COPY as error:
        name = next((f" in `self.{name}`" for name in _uncopyable_fields(game)), "")
        raise RulesError(
            f"{type(game).__name__} holds something{name} that cannot be copied ({error}). "
            "Keep it outside the instance, or define copy()."
        ) from error


def _uncopyable_fields(game: Any) -> Iterator[str]:
    for name, value in fields_of(game).items():
        try:
            _copy(value, {"root": game, id(game): game})
        except _CANNOT_COPY:
            yield name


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
    if len(value) >= _TABLE_LENGTH and "partly" not in memo:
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


def _copy_frozenset(value: frozenset[Any], memo: Memo) -> frozenset[Any]:
    if _all_shared(map(type, value)):
        return value
    items = _copy_tuple(members := tuple(value), memo)
    _keep(members, memo)
    return memo.setdefault(id(value), value if items is members else frozenset(items))  # type: ignore[no-any-return]


def _copy_array(value: Any, memo: Memo) -> Any:
    numpy = sys.modules["numpy"]
    kind, owner = type(value), value if value.base is None else views.owner_of(value)
    if owner is not value and value.size:
        # A view, such as `board.ravel()`, must go on showing the copy of its base.
        clone = views.same_view(value, owner, _copy(owner, memo))
        if id(value) in memo:  # its base holds it
            return memo[id(value)]
    else:
        clone = numpy.array(value, order="K")
    if kind is not numpy.ndarray:
        clone = clone.view(kind) if issubclass(kind, numpy.ndarray) else clone[()]
    memo[id(value)] = clone
    if owner is value and value.dtype.hasobject:
        _copy_items(numpy.asarray(clone), memo)
    if kind is not numpy.ndarray:
        _set_fields(clone, value, memo)
    if not value.flags.writeable and isinstance(clone, numpy.ndarray):
        clone.flags.writeable = False
    return clone


def _copy_items(objects: Any, memo: Memo) -> None:
    for name in objects.dtype.names or ():
        _copy_items(objects[name], memo)
    for place in sys.modules["numpy"].ndindex(objects.shape) if objects.dtype.kind == "O" else ():
        objects[place] = _copy(objects[place], memo)


def _copy_method(value: Any, memo: Memo) -> Any:
    """Such as `self.stack.append`."""
    if (holder := _copy(value.__self__, memo)) is value.__self__:
        return value
    if type(value) is MethodType:
        return memo.setdefault(id(value), MethodType(_copy(value.__func__, memo), holder))
    return memo.setdefault(id(value), getattr(holder, value.__name__))


def _copy_function(value: FunctionType, memo: Memo) -> FunctionType:
    """A lambda that refers to the position, or to a list in it, must refer to the copy's."""
    cells = value.__closure__ or ()
    if not _leads_to_position(value, memo):
        return value
    closure = tuple(memo.get(id(cell)) or CellType() for cell in cells)
    fresh = [(old, new) for old, new in zip(cells, closure, strict=True) if id(old) not in memo]
    memo.update((id(old), new) for old, new in fresh)
    clone = FunctionType(value.__code__, value.__globals__, value.__name__, None, closure)
    memo[id(value)], clone.__qualname__ = clone, value.__qualname__
    for old, new in fresh:
        for contents in get_referents(old):
            new.cell_contents = _copy(contents, memo)
    clone.__defaults__ = _copy(value.__defaults__, memo)
    clone.__kwdefaults__ = _copy(value.__kwdefaults__, memo)
    vars(clone).update(_copy(vars(value), memo))
    return clone


def _leads_to_position(value: Any, memo: Memo) -> bool:
    """What a function alone can reach, such as a table of weights, is no part of the position."""
    if not (reached := parts_of([value], through_functions=True)):
        return False
    if "own" not in memo:
        memo["partly"], memo["own"] = True, parts_of([memo["root"]])
    return not memo["own"].keys().isdisjoint(reached)


def _copy_reference(value: Any, memo: Memo) -> Any:
    """A weak one. As with a closure, only one into the position is moved."""
    if (target := value()) is None or not _leads_to_position(target, memo):
        return value
    return ref(_copy(target, memo))


def _refuse(value: Any, memo: Memo) -> Any:
    raise TypeError(f"a {type(value).__name__} would still show the original")


def _copy_object(value: Any, memo: Memo) -> Any:
    if id(value) in CONSTANTS:
        return value
    memo[id(value)] = clone = object.__new__(type(value))
    fields = value.__dict__.copy()
    for name, item in fields.items():
        if type(item) not in _SHARED:
            fields[name] = _copy(item, memo)
    object.__setattr__(clone, "__dict__", fields)
    return clone


def _copy_slotted_object(value: Any, memo: Memo) -> Any:
    if id(value) in CONSTANTS:
        return value
    memo[id(value)] = clone = object.__new__(type(value))
    _set_fields(clone, value, memo)
    return clone


def _set_fields(clone: Any, value: Any, memo: Memo) -> None:
    for name, item in fields_of(value).items():
        object.__setattr__(clone, name, item if type(item) in _SHARED else _copy(item, memo))


_COPIERS: dict[type, Copier] = {
    list: _copy_list,
    tuple: _copy_tuple,
    dict: _copy_dict,
    set: _copy_set,
    frozenset: _copy_frozenset,
    FunctionType: _copy_function,
    ref: _copy_reference,
    **dict.fromkeys((MethodType, BuiltinFunctionType, MethodWrapperType), _copy_method),
    **dict.fromkeys(ProxyTypes, _refuse),
}


def _learn(kind: type) -> Copier:
    """Choose, once, how values of this type are copied."""
    numpy = sys.modules.get("numpy")
    immutable = (Enum, type, numpy.number, numpy.bool_) if numpy else (Enum, type)
    copier: Copier
    if kind in _SHARED or issubclass(kind, immutable) or kind is object:
        _SHARED.add(kind)
        copier = _share
    elif numpy and issubclass(kind, numpy.ndarray | numpy.void):
        copier = _copy_array
    elif issubclass(kind, tuple) and hasattr(kind, "_fields") and not kind.__dictoffset__:
        copier = _copy_tuple
    elif not is_plain_class(kind):
        copier = _copy_by_protocol
    elif slot_names(kind) or not kind.__dictoffset__:  # type: ignore[arg-type]
        copier = _copy_slotted_object
    else:
        copier = _copy_object
    _COPIERS[kind] = copier
    return copier


def _copy_by_protocol(value: Any, memo: Memo) -> Any:
    """As `copy.deepcopy` does, but what it holds is copied in our way."""
    if luck.is_global(value):
        return value
    if hasattr(type(value), "__deepcopy__"):
        return memo.setdefault(id(value), value.__deepcopy__(memo))
    reduce = copyreg.dispatch_table.get(type(value))
    recipe: Any = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return value
    _keep(recipe, memo)
    make, arguments, state, items, pairs = (recipe + (None,) * 3)[:5]
    memo[id(value)] = clone = make(*[_copy(argument, memo) for argument in arguments])
    if state is not None and hasattr(clone, "__setstate__"):
        clone.__setstate__(_copy(state, memo))
    elif state is not None:
        for fields in state if isinstance(state, tuple) else (state,):
            for name, item in (fields or {}).items():
                object.__setattr__(clone, name, _copy(item, memo))
    elif isinstance(value, dict):  # a Counter's recipe leaves its attributes out
        _set_fields(clone, value, memo)
    for item in _keep(list(items or ()), memo):
        clone.append(_copy(item, memo))
    for key, item in _keep(list(pairs or ()), memo):
        clone[_copy(key, memo)] = _copy(item, memo)
    return clone


def _keep(temporary: T, memo: Memo) -> T:
    """Its `id`, or that of an item, is in the memo and must not pass to another object."""
    memo.setdefault("kept", []).append(temporary)
    return temporary


def is_plain_class(kind: type) -> bool:
    """Whether an instance is nothing more than its attributes."""
    return all(
        base.__flags__ & _HEAP_TYPE and vars(base).keys().isdisjoint(_CUSTOM_COPYING)
        for base in kind.__mro__[:-1]
    )
