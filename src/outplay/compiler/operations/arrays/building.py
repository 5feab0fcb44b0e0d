"""Lists, tuples and ranges, nested to any depth, as the arrays that NumPy makes of them."""

import warnings
from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import narrow
from outplay.compiler.operations import array_memory as memory
from outplay.compiler.operations import sequences, views
from outplay.compiler.operations.arrays import reshaping
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import Deferred, List, Tuple, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.values import UNKNOWN, is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_SEQUENCES = (list, tuple, range, deque, np.ndarray)
_RESIZED = "a list from tolist() that has changed its length"
_RAGGED = "an array whose rows differ in length"


@dataclass(frozen=True, eq=False)
class Flat(Deferred):
    """`array.flat`."""

    array: Value = field(kw_only=True)


def is_array(value: Value) -> bool:
    return sequences.kind_of(value) is np.ndarray


def is_array_like(value: Value) -> bool:
    return sequences.kind_of(value) in _SEQUENCES or isinstance(value.type, Flat)


def as_array(code: Code, value: Value, kind: type | None = None, any_kind: bool = False) -> Value:
    """An array as it is, or a sequence as one of this dtype.

    An empty list gives floats, so it fails a check unless `any_kind` says that this is no matter.
    """
    if is_array(value):
        return in_memory(code, value)
    if isinstance(value.type, Flat):
        return views.read_only(reshaping.ravel(code, value.type.array), "`.flat` as an array")
    if not is_array_like(value):
        raise Unsupported(
            f"a NumPy function on {value.type.noun}", "pass an array, or use Python's own function"
        )
    if known(value) is not UNKNOWN:
        return in_memory(code, lift(_constant_array(code, known(value), kind)))
    shape, found = _survey(code, value, kind, any_kind or kind is not None)
    result = memory.new(code, found, shape)
    _pour(code, result, value)
    return result


def as_operand(code: Code, value: Value) -> Value:
    """An array or a number."""
    return as_array(code, value) if is_array_like(value) else value


def as_short_tuple(code: Code, value: Value) -> Value | None:
    """A list from `tolist` as a tuple that can be a move, until a check shows that it has grown."""
    length = value.type.cell.first_length if isinstance(value.type, List) else None
    if length is None or length > layout.MAX_SHORT_TUPLE or _RESIZED in code.unit.wide:
        return None
    is_same = code.builder.icmp_signed("==", sequences.length_of(code, value).ir, I64(length))
    code.check(is_same, _RESIZED, [_RESIZED])
    return make_tuple(sequences.unpack(code, value, length))


def dtype_of(value: Value) -> type:
    """Of a number, or of an array in memory."""
    kinds = value.type.kinds if is_number(value) else {value.type.kind}
    found: set[type] = {np.dtype(kind).type for kind in kinds}
    if len(found) != 1:
        raise Unsupported("an array whose dtype depends on the path taken", "use int() or float()")
    return found.pop()


def _constant_array(code: Code, items: Any, kind: type | None) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return np.array(items, kind)
    except (ValueError, TypeError, OverflowError):
        code.fail("items that make no array")


def _survey(
    code: Code, value: Value, kind: type | None, may_be_empty: bool
) -> tuple[list[Value], type]:
    """The shape, going by the first item at each depth, and the dtype."""
    if is_number(value):
        return [], kind or dtype_of(value)
    if is_array(value) or sequences.kind_of(value) not in _SEQUENCES or known(value) is not UNKNOWN:
        array = as_array(code, value, kind)
        return views.shape_of(array), kind or array.type.kind
    if isinstance(value.type, Tuple):
        shapes, kinds = zip(
            *(_survey(code, item, kind, may_be_empty) for item in items_of(value)), strict=True
        )
        return [lift(len(shapes)), *shapes[0]], _promoted(kinds)
    access = sequences.items(code, value)
    length, first = memory.as_length(code, access.length()), access.get(I64(0))
    if not is_number(first) or not may_be_empty:
        narrow(code, length, (1, sequences.ANY_LENGTH.high), "an array made from an empty list")
    inner, found = _survey(code, first, kind, may_be_empty)
    return [length, *inner], found


def _promoted(kinds: tuple[type, ...]) -> type:
    """NumPy promotes the items one by one, which is not always what it does with all at once."""
    found = np.dtype(kinds[0])
    for kind in kinds[1:]:
        found = np.promote_types(found, kind)
    return found.type


def _pour(code: Code, target: Value, value: Value) -> None:
    if is_number(value) != (not target.type.axes):
        code.fail(_RAGGED)
    if is_number(value):
        memory.write(code, target, value)
    elif is_array(value) or known(value) is not UNKNOWN:
        source = as_array(code, value, target.type.kind)
        if len(source.type.axes) != len(target.type.axes):
            code.fail(_RAGGED)
        for a, b in zip(views.shape_of(source), views.shape_of(target), strict=True):
            memory.require(code, a, "==", b, _RAGGED)
        memory.fill(code, target, source)
    elif isinstance(value.type, Tuple):
        memory.require(code, lift(len(value.type.items)), "==", views.shape_of(target)[0], _RAGGED)
        for at, item in enumerate(items_of(value)):
            _pour(code, views.narrowed(code, target, 0, I64(at)), item)
    else:
        access, length = sequences.items(code, value), views.axis_length(target, 0)
        memory.require(code, access.length(), "==", length, _RAGGED)
        code.repeat(
            length.ir, lambda at: _pour(code, views.narrowed(code, target, 0, at), access.get(at))
        )
