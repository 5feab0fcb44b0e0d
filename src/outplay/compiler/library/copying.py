"""`copy.copy` and `copy.deepcopy`."""

import copy
import itertools
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

import numpy as np

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import comparison, looping, sequences, special
from outplay.compiler.operations.containers import dicts, lists
from outplay.compiler.operations.fields import copies, graphs, objects, storing
from outplay.compiler.operations.ordering import order, set_order
from outplay.compiler.reading import data
from outplay.compiler.reading.buffer_kinds import ARRAYS
from outplay.compiler.syntax import attributes, construction
from outplay.compiler.syntax.calling import game_calls
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types import layout, logs
from outplay.compiler.types.catalog import (
    GAME,
    NONE,
    Array,
    Copy,
    Deferred,
    Dict,
    Float,
    Inline,
    Instance,
    Int,
    List,
    Owners,
    Part,
    Product,
    Record,
    Set,
    Span,
    Static,
    Value,
    name_of,
)
from outplay.compiler.types.dtypes import holds_objects
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import assemble, is_number, items_of, known
from outplay.compiler.unsupported import Unsupported

_ADVICE = "copy the lists that you need from it"
_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")
_DEEP = ("__deepcopy__", *_PICKLING)
_TWICE = "deepcopy() of data with one list in two places"


def _by_method(code: Code, container: Value) -> Value:
    return special.CALL[0](code, attributes.get(code, container, "copy"), ())


def _of_object(code: Code, original: Value, copy_of: Callable[[Value, str], Value]) -> Value:
    """The copy gets each attribute that the rules ever read on an instance of its class."""
    (kind,) = special.classes_of(code, original)
    construction.require_plain(code, kind)
    if kind not in code.inference.objects.changed:
        code.inference.objects.change(kind)
        code.fail(VOID)
    result = objects.new(code, kind)
    if isinstance(original.type, Instance):
        code.copy_bytes(result.ir, original.ir, I64(layout.instance_size(result.type)))
        return result
    for name in itertools.filterfalse(logs.is_marker, list(result.type.cells)):
        objects.put(code, result, name, copy_of(objects.get(code, original, name), name))
    return result


@implements(copy.copy)
def _copy(code: Code, value: Value, /) -> Value:
    if (
        is_number(value)
        or atoms_of(value.type)
        or sequences.kind_of(value) in (range, *data.IMMUTABLE)
    ):
        return value
    if (kind := sequences.kind_of(value)) and kind in ARRAYS.values():
        return lists.collect(code, value, kind)
    family = comparison.family(code, value)
    if family is None:
        raise Unsupported(f"copy() of {value.type.noun}", _ADVICE)
    if family != "object":
        return _by_method(code, value)
    if own := special.call(code, "__copy__", value):
        return own
    _require_plain_copy(code, special.classes_of(code, value)[0], _PICKLING)
    return value if isinstance(value.type, Record) else _of_object(code, value, lambda x, _: x)


@implements(copy.deepcopy)
def _deepcopy(code: Code, value: Value, memo: Value = NONE, /) -> Value:
    if known(memo) is not None:
        raise Unsupported("deepcopy() with a memo", "leave the memo out")
    if copies.is_game(value):
        return game_calls.copy_of_game(code, value)
    if comparison.family(code, value) == "object" and special.defines(code, value, "__deepcopy__"):
        return special.call(code, "__deepcopy__", value, dicts.new(code, role="memo")) or NONE
    graphs.begin(code)
    return _deep(code, value, None, is_alone=True)


def _holds_one_twice(constants: list[Any]) -> bool:
    fixed = (*data.IMMUTABLE, np.generic, range)
    held = [x for x in data.reachable(constants) if not (data.is_atom(x) or isinstance(x, fixed))]
    changing = [id(each) for each in held if not data.is_frozen(type(each))]
    return len(set(changing)) < len(changing)


@by_cases(0)
def _deep(code: Code, value: Value, role: Any, is_alone: bool) -> Value:
    """What lies in place or in a table goes to the heap. `is_alone`: nothing else leads to it."""
    if isinstance(constant := value.type, Static):
        if _holds_one_twice([constant.value] * (2 - is_alone)):
            _require_boxed(code, frozenset({constant.owner}))
        return _of_lone(code, value, role)
    if isinstance(value.type, List | Instance) or (
        isinstance(value.type, Array) and (not is_alone or holds_objects(value.type.kind))
    ):
        return _of_graph(code, value)
    if isinstance(value.type, Product):
        is_hashed = isinstance(value.type, Set | Dict)
        is_alone &= is_hashed or sum(map(_is_shareable, value.type.items)) == 1
        return _of_product(code, value, role, partial(_deep, is_alone=is_alone))
    if isinstance(value.type, Span):
        rows = [each for each in within(value.type) if isinstance(each, Span | Inline)]
        # Only a field that changes is known to hold each of its lists once.
        is_changing = all(
            x.is_field and x.field in code.unit.use.written for x in value.type.owners
        )
        doubtful = [] if is_alone and is_changing else rows[is_alone:]
        if any(each.kind not in data.IMMUTABLE for each in doubtful):
            _require_boxed(code, value.type.owners)
    return _of_lone(code, value, role)


def _is_shareable(type_: Any) -> bool:
    return not isinstance(type_, Int | Float) and not atoms_of(type_)


def _require_boxed(code: Code, owners: Owners) -> NoReturn:
    if not all(owner.is_field for owner in owners):
        raise Unsupported(_TWICE, "build each row anew")
    storing.box(code, owners)
    code.fail(VOID)


@by_cases(0)
def _of_lone(code: Code, value: Value, role: Any) -> Value:
    """Of data in place or in a table, in which no container lies twice."""
    objects_use, kind = code.inference.objects, type(getattr(value.type, "value", None))
    if isinstance(part := getattr(value.type, "original", value.type), Part):
        objects_use.box(part.kind)
        code.fail(VOID)
    if isinstance(value.type, Static) and kind in objects_use.changed:
        _require_plain_copy(code, kind)
        return _of_object(code, value, lambda each, name: _of_lone(code, each, (role, name)))
    type_ = (value := in_memory(code, value)).type
    if type_ is GAME or isinstance(type_, Copy | Deferred):
        raise Unsupported(f"a copy of {type_.noun}", _ADVICE)
    if isinstance(type_, Array):
        return _by_method(code, value)
    if isinstance(type_, Product):
        return _of_product(code, value, role, _of_lone)
    if not isinstance(type_, Span):
        return value
    result = lists.new(code, type_.kind, (role, type_.kind))
    append = lists.filler(code, result)
    copy_item = order.passing_to(append, lambda item: append(_of_lone(code, item, (role,))))
    looping.iterate(code, value, copy_item)
    return result


def _of_product(code: Code, value: Value, role: Any, copy: Callable[..., Value]) -> Value:
    _require_plain_copy(code, value.type.kind)
    members = enumerate(items_of(value))
    result = assemble(value.type, [copy(code, each, (role, at)) for at, each in members])
    set_order.forget(code, result)
    return result


def _of_graph(code: Code, value: Value) -> Value:
    """A constant within it stays shared, which is as good, since no rule may change one."""
    for form in within(value.type):
        if form is GAME or isinstance(form, Copy):
            raise Unsupported(f"a copy of data that holds {form.noun}", _ADVICE)
        if isinstance(form, Product | Instance):
            _require_plain_copy(code, form.kind)
        elif isinstance(form, Part):
            code.inference.objects.box(form.kind)
        elif isinstance(form, Span | Array):
            fields = {owner.field for owner in form.owners if owner.is_field}
            code.unit.use.box(fields & code.unit.use.written)
    code.note(value.type)
    return graphs.copy_of(code, value)


def _require_plain_copy(code: Code, kind: type, hooks: tuple[str, ...] = _DEEP) -> None:
    if kind is FunctionType or any(special.own_method(code, kind, name) for name in hooks):
        raise Unsupported(f"a copy of {name_of(kind)}", _ADVICE)
    if construction.own_new(code, kind.__mro__):
        raise Unsupported(f"a copy of {name_of(kind)}, which has its own __new__", _ADVICE)
