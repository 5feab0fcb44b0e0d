"""The compiler's types as the forms that an export's reader and writer of JSON follow."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from outplay.compiler.reading import data as python_data
from outplay.compiler.reading import key_hash
from outplay.compiler.types import catalog as types
from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.layout import size_of
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import has_identity, within
from outplay.engine.standalone.json import forms
from outplay.engine.standalone.json.forms import Axis, Form, Part
from outplay.engine.standalone.manifest import HISTORY_ROOM
from outplay.export.data import Data, is_name, json_text, plain
from outplay.native.structs import StoredWide

ATOMS_NAMED = 12
LONGEST_WANTED = 200


class Member(NamedTuple):
    name: str
    form: int
    offset: int = 0
    is_needed: bool = True
    number: int = 0
    is_hashed: bool = False


class FormTable:
    """Each method gives the offset of a form. A picture or a move is only written, as a tree."""

    def __init__(self, data: Data, is_position: bool, marks_dicts: bool = False) -> None:
        self._data, self._is_position, self._marks_dicts = data, is_position, marks_dicts
        self._known: dict[Any, int] = {}

    def of(self, type_: Any) -> int:
        key = _key(type_)
        if key not in self._known:
            self._known[key] = offset = self._data.add(Form())  # a type may hold itself
            form = self._form(type_)
            form.size, form.has_identity = size_of(type_), self._is_position and has_identity(type_)
            self._data.put(offset, self._finished(form, _wanted(type_)))
        return self._known[key]

    def ignored(self, shown: str | None = None) -> int:
        return self._data.add(Form(kind=forms.IGNORED, name=self._data.text(shown) if shown else 0))

    def constant(self, value: Any) -> int:
        form = self._atoms({0: value})
        wanted = f"{_cut(json_text(plain(value)))}, as it was when the game was exported"
        return self._data.add(self._finished(form, wanted))

    def history(self) -> int:
        item = types.Int(*types.UNSIGNED)
        form = Form(kind=forms.HISTORY, item=self.of(item), item_size=8, is_ragged=True)
        form.size, form.capacity = forms.LENGTH_BYTES, HISTORY_ROOM // 2
        return self._data.add(self._finished(form, f"a list of at most {form.capacity:,} numbers"))

    def record(self, name: str | None, members: Iterable[Member], is_open: bool = False) -> int:
        form = self._object(forms.RECORD, name, members)
        form.is_open = is_open
        return self._data.add(self._finished(form, "an object"))

    def _finished(self, form: Form, wanted: str) -> Form:
        form.wanted = self._data.text(wanted) if self._is_position else 0
        return form

    def _with_parts(self, kind: int, parts: Sequence[Any], **more: Any) -> Form:
        return Form(kind=kind, parts=self._data.array(parts), count=len(parts), **more)

    def _form(self, type_: Any) -> Form:
        match type_:
            case types.Int(low, high, kinds):
                form = Form(StoredWide.of(low), StoredWide.of(high), forms.INTEGER)
                form.is_boolean = type_.is_boolean
                form.takes_booleans = bool(kinds & types.BOOLEAN_KINDS)
                return form
            case types.Float():
                return Form(kind=forms.FLOAT)
            case types.Symbol(_, atoms):
                return self._atoms(atoms)
            case types.Static(value):
                return self._atoms({0: value})
            case types.Union(variants):
                # As in packing, a list that stands for a constant is the last resort.
                ranked = sorted(enumerate(variants), key=lambda each: _is_constant(each[1]))
                parts = [Part(form=self.of(each), number=tag) for tag, each in ranked]
                return self._with_parts(forms.UNION, parts)
            case types.Set() | types.Dict():
                return self._table(type_)
            case types.Record(items, kind, names):
                members = zip(names, map(self.of, items), _offsets(items), strict=True)
                return self._of_class(forms.RECORD, kind, [Member(*each) for each in members])
            case types.Instance(kind):
                slots = layout.slots_of(type_).items()
                own = [
                    Member(name, self.of(cell.type), offset, number=flag.bit_length() - 1)
                    for name, (cell, flag, offset) in slots
                ]
                form = self._of_class(forms.INSTANCE, kind, own)
                form.item_size, form.is_open = layout.instance_size(type_), True
                return form
            case types.View((whole,), kind):
                return self._view(whole, kind)
            case types.Product(items):
                return self._with_parts(forms.TUPLE, self._side_by_side(items))
            case types.Range():
                return Form(kind=forms.RANGE)
            case types.Inline() | types.Span() | types.List():
                return self._row(type_)
            case types.Array() | types.InlineArray():
                return self._array(type_)
        return Form(
            kind=forms.IGNORED
            if isinstance(type_, types.Unique) and type_ is not types.NEVER
            else forms.ATOM
        )

    def _atoms(self, atoms: dict[int, Any]) -> Form:
        parts = [
            Part(_hash(atom), number=number, text=self._data.json(plain(atom, self._marks_dicts)))
            for number, atom in atoms.items()
        ]
        return self._with_parts(forms.ATOM, parts)

    def _side_by_side(self, items: Sequence[Any]) -> list[Part]:
        places = zip(items, _offsets(items), strict=True)
        return [Part(form=self.of(item), offset=offset) for item, offset in places]

    def _of_class(self, form: int, kind: type, members: list[Member]) -> Form:
        """Those that make up its hash come first, in their order."""
        by_name, hashed = {each.name: each for each in members}, key_hash.compared_names(kind) or []
        first = [by_name.pop(x)._replace(is_hashed=True) for x in hashed if x in by_name]
        has_own_type = any(each.name == "type" for each in members)
        return self._object(
            form, None if has_own_type else kind.__name__, [*first, *by_name.values()]
        )

    def _object(self, kind: int, name: str | None, members: Iterable[Member]) -> Form:
        data, parts = self._data, []
        for each in members:
            parts.append(
                Part(each.is_hashed, each.form, each.offset, each.number, data.json(each.name))
            )
            if each.is_needed and self._is_position:
                parts[-1].wanted = data.text(f"an object with {json_text(each.name)}")
        return self._with_parts(kind, parts, name=data.json(name) if name else 0)

    def _table(self, type_: Any) -> Form:
        form = self._with_parts(forms.TABLE, self._side_by_side(type_.items))
        keys = type_.items[1].cell.type
        form.is_open = any(isinstance(each, types.Instance) for each in within(keys))
        if isinstance(type_, types.Dict):
            if self._marks_dicts:
                return self._object(forms.RECORD, None, [Member("entries", self._data.add(form))])
            form.is_object = bool(atoms_of(keys)) and all(map(is_name, map(plain, atoms_of(keys))))
        return form

    def _view(self, whole: Any, kind: type) -> Form:
        """A dict's keys or values are written as a set is, and its items as pairs."""
        columns = self._side_by_side(whole.items)
        left_out = {"dict_keys": [2], "dict_values": [1]}.get(kind.__name__, [])
        return self._with_parts(
            forms.TABLE, [x for at, x in enumerate(columns) if at not in left_out]
        )

    def _row(self, row: Any) -> Form:
        item = row.cell.type
        form = Form(item=self.of(item), item_size=size_of(item), is_text=row.kind is str)
        if isinstance(row, types.Inline):
            form.kind, form.capacity, form.is_ragged = forms.INLINE, row.capacity, row.is_ragged
        elif isinstance(row, types.Span):
            form.kind, form.capacity = (
                forms.SPAN,
                forms.VARIES if row.length is None else row.length,
            )
        else:
            form.kind, form.capacity = forms.LIST, layout.spare_room(row)
        return form

    def _array(self, array: Any) -> Form:
        is_inline, words, axes = isinstance(array, types.InlineArray), itertools.count(8, 8), []
        for axis in layout.c_axes(array.kind, array.shape) if is_inline else array.axes:
            length_at = 0 if axis.is_fixed else next(words)
            stride_at = next(words) if axis.stride is None else 0
            axes.append(Axis(min(axis.length, 2**31 - 1), axis.stride or 0, length_at, stride_at))
        item, size = self._element(array.kind), dtypes.size_of(array.kind)
        return self._with_parts(forms.ARRAY, axes, item=item, item_size=size, is_inline=is_inline)

    def _element(self, kind: Any) -> int:
        if isinstance(kind, dtypes.Stored):
            return self.of(kind.item)
        if isinstance(kind, dtypes.Mixed):
            item = kind.item
        elif np.dtype(kind).kind == "f":
            item = types.FLOAT
        else:
            item = types.Int(*types.limits_of(kind), frozenset({kind}))
        form = self._form(item)
        form.size = dtypes.size_of(kind)
        return self._data.add(self._finished(form, _wanted(item)))


def _key(type_: Any) -> Any:
    """Equal for two places that may hold the very same list."""
    if isinstance(type_, types.List):
        return type_.kind, type_.cell.root
    if isinstance(type_, types.Set | types.Dict):
        return type(type_), *map(_key, type_.items)
    return type_


def _hash(atom: Any) -> int:
    found = key_hash.key_hash(atom) if python_data.is_atom(atom) else 0
    return found - (found >> 63 << 64)


def _offsets(items: Sequence[Any]) -> list[int]:
    return list(itertools.accumulate(map(size_of, items), initial=0))[:-1]


def _is_constant(form: Any) -> bool:
    is_table = isinstance(form, types.Set | types.Dict)
    return isinstance(form.items[0] if is_table else form, types.Span)


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_WANTED else text[:LONGEST_WANTED] + "..."


def _wanted(type_: Any) -> str:
    match type_:
        case types.Int(low, high):
            is_free = low <= -(2**63) and high >= 2**63 - 1
            limits = f"of at most {8 * size_of(type_)} bits" if is_free else f"from {low} to {high}"
            return "true or false" if type_.is_boolean else f"an integer {limits}"
        case types.Float():
            return "a number"
        case types.Symbol(_, atoms):
            named = [json_text(plain(atom)) for atom in atoms.values()]
            return _cut(
                f"one of {', '.join(named[:ATOMS_NAMED])}{', ...' * (len(named) > ATOMS_NAMED)}"
            )
        case types.Static(value):
            return _cut(json_text(plain(value)))
        case types.Union(variants):
            return " or ".join(dict.fromkeys(map(_wanted, variants)))
        case types.Dict():
            return "an object, or a list of pairs of a key and a value"
        case types.Record() | types.Instance():
            return f"an object of the type {json_text(type_.kind.__name__)}"
        case types.Inline() | types.Span() | types.List() if type_.kind is str:
            return "a string of the letters, and of a length, that the rules use there"
        case types.Inline():
            return f"a list of {'at most ' * type_.is_ragged}{type_.capacity}"
        case types.Span(length=int(length)):
            return f"a list of {length}"
        case types.Tuple(items):
            return f"a list of {len(items)}"
        case types.InlineArray(_, shape):
            return f"lists of the shape {' x '.join(map(str, shape))}"
    return "absent, since the rules never put anything there" if type_ is types.NEVER else "a list"
