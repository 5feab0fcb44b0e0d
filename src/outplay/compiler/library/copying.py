"""`copy.copy` and `copy.deepcopy`."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import (
    comparison,
    copies,
    lists,
    objects,
    order,
    sequences,
    special,
)
from outplay.compiler.reading import data
from outplay.compiler.reading.buffer_kinds import ARRAYS
from outplay.compiler.syntax import attributes, construction, game_calls
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import (
    GAME,
    SIGNED,
    Closure,
    Copy,
    Dict,
    Inline,
    Instance,
    Int,
    List,
    Member,
    Object,
    Part,
    Product,
    Record,
    Set,
    Span,
    Static,
    Union,
    Value,
)
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import assemble, is_number, items_of
from outplay.compiler.unsupported import Unsupported

_ADVICE = "copy the lists that you need from it"
_TWICE = "deepcopy() of data with one list in two places"
_SORTS = 64


def _by_method(code: Code, container: Value) -> Value:
    return special.CALL[0](code, attributes.get(code, container, "copy"), ())


def _of_object(code: Code, original: Value, copy_of: Callable[[Value, str], Value]) -> Value:
    """The copy gets each attribute that the rules ever use on a new object of its class."""
    (kind,) = special.classes_of(code, original)
    construction.require_plain(code, kind)
    if kind not in code.inference.objects.changed:
        code.inference.objects.change(kind)
        code.fail(VOID)
    result = objects.new(code, kind)
    for name in list(result.type.cells):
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
    return value if isinstance(value.type, Record) else _of_object(code, value, lambda x, _: x)


@implements(copy.deepcopy)
def _deepcopy(code: Code, value: Value, /) -> Value:
    if copies.is_game(value):
        return game_calls.copy_of_game(code, value)
    return _DeepCopy(code).of(value, None, is_alone=True)


def _holds_one_twice(constants: list[Any]) -> bool:
    fixed = (*data.IMMUTABLE, np.generic, range)
    held = [x for x in data.reachable(constants) if not (data.is_atom(x) or isinstance(x, fixed))]
    changing = [id(each) for each in held if not data.is_frozen(type(each))]
    return len(set(changing)) < len(changing)


class _DeepCopy:
    """Python copies once what it meets twice. Compiled rules stop there."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._met = lists.new(code, role="originals")
        self._open: list[type] = []
        self._constants: list[Any] = []
        self._is_in_constant = False
        self._kinds: dict[type, int] = {}

    def of(self, value: Value, role: Any, is_alone: bool) -> Value:
        """`is_alone` says that no other way can lead to it, as to a list within a field."""
        code = self._code
        if isinstance(value.type, Union):
            return cases(code, value, lambda form: self.of(form, role, is_alone))
        if isinstance(value.type, Static) and not self._is_in_constant:
            self._constants.append(value.type.value)
            if _holds_one_twice(self._constants):
                raise Unsupported(_TWICE, "build each row anew")
            self._is_in_constant = True
            try:
                return self._of_one_sort(value, role, is_alone)
            finally:
                self._is_in_constant = False
        return self._of_one_sort(value, role, is_alone)

    def _of_one_sort(self, value: Value, role: Any, is_alone: bool) -> Value:
        code = self._code
        family = comparison.family(code, value)
        if family == "object" and not isinstance(value.type, Record):
            return self._object(value, role, is_alone)
        if family is np.ndarray:
            value = in_memory(code, value)
            if not is_alone:
                self._meet(value.ir, _SORTS - 1)
            return _by_method(code, value)
        type_ = (value := in_memory(code, value)).type
        if type_ is GAME or isinstance(type_, Copy | Closure):
            raise Unsupported(f"a copy of {type_.noun}", _ADVICE)
        if isinstance(type_, Product):
            return self._product(value, role, is_alone)
        if not isinstance(type_, Span | List) or (type_.kind is str and isinstance(type_, List)):
            return value
        if isinstance(type_, Span) and not self._is_in_constant:
            self._require_unshared(type_, is_alone)
        if not (is_alone or self._is_in_constant) and type_.kind not in data.IMMUTABLE:
            # A list in the position begins at the same address as its first row.
            self._meet(value.ir, sum(isinstance(x, Span | Inline) for x in within(type_)))
        is_alone &= isinstance(type_, Span)
        result = lists.new(code, type_.kind, (role, type_.kind))
        append = lists.appender(code, result)
        copy_item = order.passing_to(append, lambda x: append(self.of(x, (role,), is_alone)))
        sequences.iterate(code, value, copy_item)
        return result

    def _require_unshared(self, row: Span, is_alone: bool) -> None:
        """Only a field that changes is known to hold each of its lists once."""
        rows = [each for each in within(row) if isinstance(each, Span | Inline)][is_alone:]
        changing = {f"self.{name}" for name in self._code.unit.use.written}
        is_changing = {owner.name for owner in row.owners} <= changing
        if not is_changing and any(each.kind not in data.IMMUTABLE for each in rows):
            raise Unsupported(_TWICE, "build each row anew")

    def _product(self, value: Value, role: Any, is_alone: bool) -> Value:
        type_, code = value.type, self._code
        is_custom = isinstance(type_, Record) and special.own_method(
            code, type_.kind, "__deepcopy__"
        )
        is_hashed = isinstance(type_, Set | Dict)
        if is_custom or (is_hashed and any(isinstance(x, Object) for x in within(type_.items[1]))):
            raise Unsupported(f"a copy of {type_.noun}", _ADVICE)
        is_alone &= is_hashed or sum(not isinstance(x, Int) for x in type_.items) == 1
        members = enumerate(items_of(value))
        return assemble(type_, [self.of(each, (role, at), is_alone) for at, each in members])

    def _object(self, value: Value, role: Any, is_alone: bool) -> Value:
        code, type_ = self._code, value.type
        (kind,) = special.classes_of(code, value)
        is_root = role is None
        is_known = (
            isinstance(type_, Member | Instance) or is_root or (is_alone and type(type_) is Part)
        )
        if kind in self._open or not is_known or special.own_method(code, kind, "__deepcopy__"):
            raise Unsupported(f"a copy of {type_.noun}", _ADVICE)
        if isinstance(type_, Instance):
            objects.require_new(code, value)
        if not is_root and value.parts:
            self._kinds.setdefault(kind, len(self._kinds))
            self._meet(value.ir, self._kinds[kind])
        is_alone = isinstance(type_, Part)
        self._open.append(kind)
        try:
            return _of_object(code, value, lambda x, name: self.of(x, (role, name), is_alone))
        finally:
            self._open.pop()

    def _meet(self, address: IR, sort: int) -> None:
        code, builder = self._code, self._code.builder
        number = address if address.type == I64 else builder.ptrtoint(address, I64)
        mark = Value(Int(*SIGNED), (builder.add(builder.mul(number, I64(_SORTS)), I64(sort)),))
        is_new = comparison.negation(code, comparison.contains(code, self._met, mark))
        code.check(is_new.ir, _TWICE, advice=_ADVICE)
        lists.push(code, self._met, mark)
