"""The contents of a position as bytes, which differ wherever a rule could tell two apart.

Each value is written in a form from which it could be built again: its class, its items, and which
of its parts are one object. The bytes are the same in every process, as Python's `hash` is not.
"""

import marshal
import sys
from collections import Counter
from collections.abc import Callable
from enum import Enum
from gc import get_referents
from hashlib import blake2b
from itertools import count
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    ModuleType,
    NoneType,
)
from typing import Any

from outplay.contract.values import views
from outplay.contract.values.copying import CONSTANTS, is_plain_class
from outplay.contract.values.fields import fields_of

ATOMS = frozenset({NoneType, bool, int, float, complex, str, bytes})
MARSHAL_VERSION = 2
"""The last whose output depends on values alone, and not on shared references."""

_all_atoms = ATOMS.issuperset
_WHOLE_ATOMS = frozenset({NoneType, int, str, bytes})
"""No two of these classes have equal values, as `1`, `1.0` and `True` are."""
_MUTABLE = frozenset({list, dict, set})
PLAIN = ATOMS | _MUTABLE | {tuple, frozenset}
_TAG = ...
"""Starts each form that is not plain data. `...` itself is written as any other singleton."""
_MAX_LABELS = 100_000


def of_position(game: Any) -> bytes:
    """Every field but the `ignore_fields`."""
    fields = keyed_fields(game)
    names = sorted(fields)
    form = (*names, *map(fields.__getitem__, names))
    if _plain_parts(form) is None:
        return _Writer(game).write(form)
    return marshal.dumps([form], MARSHAL_VERSION)


def exactly(value: Any, holder: object = None) -> bytes:
    """Any part of a position. A reference back to its `holder` is not followed."""
    return _Writer(holder).write(value)


def without(
    value: Any, holder: object, names: set[str], is_left_out: Callable[[Any], bool]
) -> bytes:
    """As `exactly`, but for these attributes of any object, and for some values."""
    return _PartialWriter(holder, names, is_left_out).write(value)


def freeze(value: Any, holder: object = None) -> bytes:
    """A move or a game's own key. Here what is equal is alike, such as `1` and `np.int8(1)`."""
    kind = type(value)
    if kind in _WHOLE_ATOMS or (kind is tuple and _WHOLE_ATOMS.issuperset(map(type, value))):
        return marshal.dumps(value, MARSHAL_VERSION)
    return _ValueWriter(holder).write(value)


def digest(key: Any) -> int:
    return hash_of(freeze(key))


def hash_of(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def keyed_fields(game: Any) -> dict[str, Any]:
    fields = fields_of(game)
    if ignored := game.ignore_fields:
        return {name: value for name, value in fields.items() if name not in ignored}
    return fields


def _plain_parts(value: Any) -> dict[int, Any] | None:
    """The lists, dicts and sets of plain data with no alias. None for all other data."""
    found = {id(value): value} if type(value) in _MUTABLE else {}
    level = get_referents(value)
    while not _all_atoms(map(type, level)):
        if not PLAIN.issuperset(map(type, level)):
            return None
        for part in level:
            if type(part) in _MUTABLE:
                if id(part) in found:
                    return None
                found[id(part)] = part
        level = get_referents(*level)
    return found


_labels: dict[int, tuple[Any, Any]] = {}
_serials: dict[str, "count[int]"] = {}


def _label(thing: Any) -> Any:
    """For what all copies share, such as a class: its name, and which of that name it is."""
    known = _labels.get(id(thing))
    if known is None:
        if len(_labels) >= _MAX_LABELS:
            _labels.clear()  # no serial is given twice, so this costs only transpositions
        name = _name(thing)
        label = _TAG, name, next(_serials.setdefault(name, count()))
        known = _labels.setdefault(id(thing), (thing, label))
    return known[1]


def _name(thing: Any) -> str:
    if isinstance(thing, Enum):
        return f"{type(thing).__qualname__}.{thing._name_}"
    if isinstance(thing, CodeType):
        return f"{thing.co_qualname}:{thing.co_firstlineno}"
    return thing.__qualname__ if isinstance(thing, type) else type(thing).__name__


class _Writer:
    """Turns a value into plain data for `marshal`, which by itself sees no class and no alias.

    Whatever can change is numbered as it is met, and written as that number when it is met again.
    An object's attributes wait in a queue, so that a long chain of objects needs no recursion.
    """

    atoms = ATOMS

    def __init__(self, holder: object) -> None:
        self._numbers = {id(holder): 0}
        self._kept: list[Any] = []
        """No `id` in `_numbers` may pass to another object."""
        self._queue: list[Any] = []
        self._arrays: list[Any] = []

    def write(self, value: Any) -> bytes:
        forms = [self.form(value)]
        for each in self._queue:
            forms.append((_label(type(each)), self._fields(each)))
        if self._arrays:
            forms.append(self._overlaps())
        return marshal.dumps(forms, MARSHAL_VERSION)

    def form(self, value: Any) -> Any:
        kind = type(value)
        if kind in self.atoms:
            return value
        if id(value) in self._numbers:
            return _TAG, self._numbers[id(value)]
        if kind in PLAIN and self._takes_whole(value):
            return value
        return (_FORMS.get(kind) or _learn(kind))(self, value)

    def _forms(self, items: Any) -> list[Any]:
        atoms, form = self.atoms, self.form
        return [item if type(item) in atoms else form(item) for item in items]

    def _fields(self, value: Any) -> Any:
        fields = fields_of(value)
        names = sorted(fields)
        return names, self._forms(map(fields.__getitem__, names))

    def _number(self, value: Any) -> None:
        self._numbers[id(value)] = len(self._numbers)
        self._kept.append(value)

    def _takes_whole(self, value: Any) -> bool:
        found = _plain_parts(value)
        if found is None or not self._numbers.keys().isdisjoint(found):
            return False
        self._numbers.update(zip(found, count(len(self._numbers))))
        self._kept.append(found)
        return True

    def _tuple(self, value: Any) -> Any:
        return tuple(self._forms(value))

    def _list(self, value: Any) -> Any:
        self._number(value)
        return self._forms(value)

    def _dict(self, value: Any) -> Any:
        self._number(value)
        return _TAG, "dict", self._forms(value), self._forms(value.values())

    def _set(self, value: Any) -> Any:
        if type(value) is not frozenset:
            self._number(value)
        members = self._forms(sorted(value, key=self._rank))
        return _TAG, _label(type(value)), members, self._fields(value)

    def _rank(self, member: Any, depth: int = 4) -> str:
        """Any order of a set's members is sound. This one is seldom changed by its history."""
        if type(member) in ATOMS or isinstance(member, Enum):
            return repr(member)
        if id(member) in self._numbers or not depth:
            return str(self._numbers.get(id(member)))
        if not isinstance(member, tuple | frozenset | list | set):
            is_number = hasattr(member, "__float__") and not views.is_array(member)
            member = (
                [repr(member)] if is_number else [_name(type(member)), *fields_of(member).values()]
            )
        ranks = [self._rank(item, depth - 1) for item in member]
        return str(sorted(ranks) if isinstance(member, frozenset | set) else ranks)

    def _shared(self, value: Any) -> Any:
        return _label(value)

    def _object(self, value: Any) -> Any:
        if id(value) in CONSTANTS:
            return _label(value), self._fields(value)
        self._number(value)
        self._queue.append(value)
        return (_TAG,)

    def _named_tuple(self, value: Any) -> Any:
        return _TAG, _label(type(value)), self._forms(value)

    def _scalar(self, value: Any) -> Any:
        return _TAG, _label(type(value)), value.dtype.str, value.tobytes()

    def _array(self, value: Any) -> Any:
        self._number(value)
        self._arrays.append(value)
        plain = sys.modules["numpy"].asarray(value)
        dtype, flags = plain.dtype, plain.flags
        items = self.form(plain.tolist()) if dtype.hasobject else plain.tobytes()
        return (
            *(_TAG, _label(type(value)), str(dtype) if dtype.names else dtype.str, plain.shape),
            *(None if flags.c_contiguous else plain.strides, flags.writeable, items),
            self._fields(value) if plain is not value else None,
        )

    def _overlaps(self) -> Any:
        """Where each array lies in memory that another part of the position also shows."""
        owners = [views.owner_of(each) if each.base is not None else each for each in self._arrays]
        ids, places = list(map(id, owners)), list[Any]()
        if all(owner is each for owner, each in zip(owners, self._arrays, strict=True)):
            return places
        uses = Counter(ids)
        for at, (each, owner) in enumerate(zip(self._arrays, owners, strict=True)):
            if each is not owner and (uses[id(owner)] > 1 or id(owner) in self._numbers):
                whose = self._numbers.get(id(owner)), ids.index(id(owner))
                places.append((at, whose, views.offset_in(owner, each), each.strides))
        return places

    def _function(self, value: FunctionType) -> Any:
        self._number(value)
        parts = value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value) or None
        return _TAG, _label(value.__code__), _label(value.__globals__), self._forms(parts)

    def _cell(self, value: CellType) -> Any:
        self._number(value)
        return _TAG, "cell", self._forms(get_referents(value))

    def _built_in(self, value: Any) -> Any:
        return _TAG, "method", value.__qualname__, self.form(value.__self__)

    def _view(self, value: Any) -> Any:
        """Of a dict."""
        return _TAG, _label(type(value)), self._forms(get_referents(value))

    def _recipe(self, value: Any) -> Any:
        """How `pickle` would build it again, and the attributes, which that may leave out."""
        self._number(value)
        try:
            recipe = value.__reduce_ex__(4)
        except (TypeError, NotImplementedError):
            return _label(value)  # a lock or a file
        if isinstance(recipe, str):
            return _label(value)
        parts = [list(part) if at in (3, 4) and part else part for at, part in enumerate(recipe)]
        return _TAG, _label(type(value)), self._forms(parts[1:]), self._fields(value)


class _PartialWriter(_Writer):
    def __init__(self, holder: object, names: set[str], is_left_out: Callable[[Any], bool]) -> None:
        super().__init__(holder)
        self._names, self._is_left_out = names, is_left_out

    def form(self, value: Any) -> Any:
        if type(value) not in PLAIN and self._is_left_out(value):
            return None
        if self._names and isinstance(value, tuple) and hasattr(value, "_fields"):
            value = dict(zip(value._fields, value, strict=True))
        if type(value) is dict and not self._names.isdisjoint(value):
            value = {key: item for key, item in value.items() if key not in self._names}
        return super().form(value)

    def _takes_whole(self, value: Any) -> bool:
        return not self._names and super()._takes_whole(value)

    def _fields(self, value: Any) -> Any:
        fields = fields_of(value)
        names = sorted(fields.keys() - self._names)
        return names, self._forms(map(fields.__getitem__, names))


class _ValueWriter(_Writer):
    """For what is compared with `==`. Only an object without `__eq__` has an identity."""

    atoms = _WHOLE_ATOMS

    def form(self, value: Any) -> Any:
        kind = type(value)
        if kind in _WHOLE_ATOMS:
            return value
        if kind is tuple or kind is list:
            if _WHOLE_ATOMS.issuperset(map(type, value)):
                return value
        elif _FORMS.get(kind) is _Writer._scalar or is_numpy_scalar(value):
            item = value.item()
            return self.form(item) if type(item) in ATOMS else self._scalar(value)
        elif kind in ATOMS:
            return int(value) if kind is bool or (kind is float and value.is_integer()) else value
        if kind.__eq__ is object.__eq__ or id(value) in self._numbers:  # type: ignore[comparison-overlap]
            return super().form(value)
        method = _FORMS.get(kind) or _learn(kind)
        if method is not _Writer._object:
            form = method(self, value)
        else:
            self._number(value)
            form = _TAG, _label(kind), self._fields(value)
        self._numbers.pop(id(value), None)  # it had a number only so that a cycle would end
        return form

    def _number(self, value: Any) -> None:
        self._kept.append(value)
        self._numbers[id(value)] = len(self._kept)

    def _takes_whole(self, value: Any) -> bool:
        return False


def is_numpy_scalar(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.generic) and not views.is_array(value)


_FORMS: dict[type, Callable[[_Writer, Any], Any]] = {
    tuple: _Writer._tuple,
    list: _Writer._list,
    dict: _Writer._dict,
    FunctionType: _Writer._function,
    CellType: _Writer._cell,
    BuiltinFunctionType: _Writer._built_in,
    **dict.fromkeys(
        (MappingProxyType, type({}.keys()), type({}.values()), type({}.items())), _Writer._view
    ),
}


def _learn(kind: type) -> Callable[[_Writer, Any], Any]:
    """Choose, once, how values of this type are written."""
    numpy = sys.modules.get("numpy")
    form: Callable[[_Writer, Any], Any]
    if kind is object or issubclass(kind, Enum | type | ModuleType | CodeType):
        form = _Writer._shared
    elif numpy and issubclass(kind, numpy.ndarray | numpy.void):
        form = _Writer._array
    elif numpy and issubclass(kind, numpy.generic):
        form = _Writer._scalar
    elif issubclass(kind, set | frozenset):
        form = _Writer._set
    elif issubclass(kind, tuple) and not kind.__dictoffset__:
        form = _Writer._named_tuple
    else:
        form = _Writer._object if is_plain_class(kind) else _Writer._recipe
    _FORMS[kind] = form
    return form
