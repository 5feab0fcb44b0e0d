"""Lists, tuples and ranges, nested to any depth, as the arrays that NumPy makes of them."""

import functools
import warnings
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import narrow
from outplay.compiler.operations import atoms, comparison, sequences, special, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import reshaping
from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.catalog import (
    NONE,
    Deferred,
    Float,
    Int,
    List,
    Span,
    Tuple,
    Union,
    Value,
)
from outplay.compiler.types.dtypes import Elements, Mixed, Stored
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import variants_of
from outplay.compiler.types.values import UNKNOWN, is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_SEQUENCES = (list, tuple, range, deque, np.ndarray)
_RESIZED = "a list from tolist() that has changed its length"
_EMPTY = "an array made from an empty list"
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
    """As `any_array`, for what takes only numbers of one dtype, unless that is no matter."""
    array = any_array(code, value, kind, any_kind)
    if isinstance(found := array.type.kind, Mixed) and any_kind:
        return memory.copy(code, array, found.widest, keeps_order=True)
    if isinstance(found, Elements):
        raise dtypes.refusal(found)
    return array


def as_index_array(code: Code, value: Value, kind: type | None = None) -> Value:
    """Its dtype matters only in that bools are a mask."""
    array = any_array(code, value, kind, any_kind=True)
    if isinstance(array.type.kind, Mixed) and np.bool_ in array.type.kind.kinds:
        raise dtypes.depends_on_path()
    return as_array(code, array, any_kind=True)


def any_array(code: Code, value: Value, kind: Any = None, any_kind: bool = False) -> Value:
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


def maybe_empty(code: Code, items: Value, kind: Any = None) -> Value:
    """As `any_array`. Once a list here has been empty, that case is a variant of its own."""
    if _may_be_empty(code) not in code.unit.wide or not isinstance(items.type, List | Span):
        return any_array(code, items, kind)
    return choose(
        code,
        comparison.truth(code, items).ir,
        lambda: any_array(code, items, kind),
        lambda: memory.new(code, kind or np.float64, [lift(0)]),
    )


def _may_be_empty(code: Code) -> str:
    """As `Check.widens`."""
    return f"an empty array at line {code.place and code.place.line}"


def as_operand(code: Code, value: Value) -> Value:
    """An array or a number."""
    return as_array(code, value) if is_array_like(value) else value


def any_operand(code: Code, value: Value) -> Value:
    return any_array(code, value) if is_array_like(value) else value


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
        raise dtypes.depends_on_path()
    return found.pop()


def _constant_array(code: Code, items: Any, kind: Any) -> Any:
    kind = kind.real if isinstance(kind, Stored) else None if isinstance(kind, Mixed) else kind
    try:
        with warnings.catch_warnings(action="ignore"):
            return np.array(items, kind)
    except (ValueError, TypeError, OverflowError):
        code.fail("items that make no array")


def _survey(code: Code, value: Value, kind: Any, may_be_empty: bool) -> tuple[list[Value], Any]:
    """The shape, going by the first item at each depth, and the dtype."""
    if isinstance(value.type, Union):
        return _survey_variants(code, value, kind, may_be_empty)
    if not is_array_like(value):
        return [], kind or _kind_of_item(code, value)
    if is_array(value) or isinstance(value.type, Flat) or known(value) is not UNKNOWN:
        array = any_array(code, value, kind)
        return views.shape_of(array), kind or array.type.kind
    if isinstance(value.type, Tuple):
        shapes, kinds = zip(
            *(_survey(code, item, kind, may_be_empty) for item in items_of(value)), strict=True
        )
        return [lift(len(shapes)), *shapes[0]], functools.reduce(partial(_promoted, code), kinds)
    access = sequences.items(code, value)
    length = memory.as_length(code, access.length())
    if not may_be_empty or _has_rows(value):
        narrow(code, length, (1, sequences.ANY_LENGTH.high), _EMPTY, [_may_be_empty(code)])
    inner, found = _survey(code, access.get(I64(0)), kind, may_be_empty)
    return [length, *inner], _repeated(found)


def _has_rows(value: Value) -> bool:
    """Whether an empty one would give fewer axes than others do."""
    if not isinstance(value.type, List | Span):
        return False
    forms = variants_of(value.type.cell.type)
    return not forms or not all(isinstance(x, Int | Float) or atoms_of(x) for x in forms)


def _survey_variants(
    code: Code, value: Value, kind: Any, may_be_empty: bool
) -> tuple[list[Value], Any]:
    kinds = []

    def shape_of(form: Value) -> Value:
        shape, found = _survey(code, form, kind, may_be_empty)
        kinds.append(found)
        return make_tuple(shape)

    shape = cases(code, value, shape_of)
    if not isinstance(shape.type, Tuple):
        raise Unsupported(_RAGGED, "make them all as long")
    return items_of(shape), kinds[0] if len(set(kinds)) == 1 else _either(kinds)


def _kind_of_item(code: Code, item: Value) -> Any:
    if is_number(item):
        return dtypes.either(item.type.kinds)
    if possible := atoms_of(item.type):
        found = {np.array([each]).dtype for each in possible}
        if len(found) > 1:
            raise dtypes.depends_on_path()
        return dtypes.kind_for(code.inference, found.pop())
    if comparison.family(code, item) != "object" or special.defines(code, item, "__getitem__"):
        raise Unsupported(f"{item.type.noun} as an element of an array", "use a list")
    return dtypes.kind_for(code.inference, dtypes.OBJECT)


def _either(kinds: Iterable[Any]) -> Any:
    if any(isinstance(kind, Stored) for kind in kinds):
        raise dtypes.depends_on_path()
    return dtypes.either(each for kind in kinds for each in _choices(kind))


def _choices(kind: Any) -> Any:
    return kind.kinds if isinstance(kind, Mixed) else [kind]


def _repeated(kind: Any) -> Any:
    """For any number of items, each of this kind."""
    while isinstance(kind, Mixed) and (wider := _promoted_numbers(kind, kind)) is not kind:
        kind = wider
    return kind


def _promoted(code: Code, a: Any, b: Any) -> Any:
    """NumPy promotes the items one by one, which is not always what it does with all at once."""
    if not isinstance(a, Stored) and not isinstance(b, Stored):
        return _promoted_numbers(a, b)
    if isinstance(a, Stored) and isinstance(b, Stored):
        return dtypes.kind_for(code.inference, np.promote_types(a.real, b.real))
    if not any(map(dtypes.holds_objects, (a, b))):
        raise Unsupported("an array of strings and numbers", "give it dtype=object")
    return dtypes.kind_for(code.inference, dtypes.OBJECT)


def _promoted_numbers(a: Any, b: Any) -> Any:
    return dtypes.either(np.promote_types(x, y).type for x in _choices(a) for y in _choices(b))


def _pour(code: Code, target: Value, value: Value) -> None:
    if isinstance(value.type, Union):
        cases(code, value, lambda form: _pour(code, target, form) or NONE)  # type: ignore[func-returns-value]
    elif is_array_like(value) != bool(target.type.axes):
        code.fail(_RAGGED)
    elif not target.type.axes:
        if special.defines(code, value, "__getitem__"):
            raise Unsupported(f"{value.type.noun} as an element of an array", "use a list")
        is_numeric = not isinstance(target.type.kind, Stored)
        memory.write(code, target, atoms.as_number(code, value) if is_numeric else value)
    elif is_array(value) or known(value) is not UNKNOWN:
        source = any_array(code, value, target.type.kind)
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
