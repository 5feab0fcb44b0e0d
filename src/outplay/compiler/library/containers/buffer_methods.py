"""Making `bytes`, `bytearray` and `array.array`, and their methods."""

import array
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import narrow
from outplay.compiler.library import stand_ins
from outplay.compiler.library.containers import list_methods
from outplay.compiler.operations import atoms, comparison, sequences, special
from outplay.compiler.operations.containers import buffers, lists
from outplay.compiler.reading.buffer_kinds import ARRAYS, BYTES, TYPECODES, item_dtype
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.registry import attribute, implements, method
from outplay.compiler.types.catalog import NONE, Int, Value
from outplay.compiler.types.values import known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported


def _make(kind: type, code: Code, source: Value | None = None, /) -> Value:
    if source is None:
        return lists.new(code, kind)
    if any(
        special.defines(code, source, name) for name in ("__bytes__", "__index__", "__buffer__")
    ):
        raise Unsupported(f"the bytes of {source.type.noun}", "call its method")
    source = atoms.as_number(code, source)
    if isinstance(source.type, Int):
        count = narrow(code, sequences.as_index(code, source), (0, 2**31 - 1), "a negative count")
        zero = lists.collect(code, make_tuple([lift(0)]), kind, role="zero")
        return lists.repeated(code, zero, count)
    return lists.collect(code, buffers.bytes_in(code, source), kind)


implements(bytes)(partial(_make, bytes))
implements(bytearray)(partial(_make, bytearray))
method("tobytes", np.ndarray, *ARRAYS.values())(lambda code, row, /: _make(bytes, code, row))


@implements(array.array)
def _array(code: Code, typecode: Value, source: Value | None = None, /) -> Value:
    if type(known(typecode)) is not str or (kind := ARRAYS.get(known(typecode))) is None:
        raise Unsupported("an array of this type code", "use a code of integers, or a list")
    if source is None:
        return lists.new(code, kind)
    given = sequences.kind_of(source)
    if given is str or (given in BYTES and TYPECODES[kind] != "B"):
        raise Unsupported(f"an array made from {source.type.noun}", "make it from a list")
    return lists.collect(code, source, kind)


for _typecode, _kind in ARRAYS.items():
    attribute("typecode", _kind)(partial(lambda text, code, row: lift(text), _typecode))
    attribute("itemsize", _kind)(partial(lambda k, code, row: lift(item_dtype(k).itemsize), _kind))
method("tolist", *ARRAYS.values())(lambda code, row, /: lists.collect(code, row))


@method("extend", *ARRAYS.values())
def _extend_array(code: Code, target: Value, source: Value, /) -> Value:
    if sequences.kind_of(source) in ARRAYS.values():
        buffers.require_alike(target, source)
    lists.extend(code, target, source)
    return NONE


@method("extend", bytearray)
def _extend_bytes(code: Code, target: Value, source: Value, /) -> Value:
    if sequences.kind_of(source) is np.ndarray:
        raise Unsupported("extending a bytearray by a NumPy array", "use .tobytes() or .tolist()")
    # It reads them all before it adds one.
    lists.extend(code, target, lists.collect(code, buffers.bytes_in(code, source), role="bytes"))
    return NONE


@method("remove", bytearray)
def _remove(code: Code, target: Value, item: Value, /) -> Value:
    return list_methods.remove(code, target, _as_byte(code, item))


def _as_byte(code: Code, sought: Value) -> Value:
    if isinstance(sought.type, Int) and not sought.type.kinds <= {int, bool}:
        # Some methods take the several bytes of its memory for a run to look for.
        raise Unsupported("a search of bytes for a NumPy integer", "convert it with int()")
    return buffers.as_item(code, bytes, sought)


def _find(row: bytes, part: bytes, start: int = 0) -> int:
    if start < 0:
        start = max(start + len(row), 0)
    for place in range(start, len(row) - len(part) + 1):
        for offset in range(len(part)):
            if row[place + offset] != part[offset]:
                break
        else:
            return place
    return -1


def _searching(stand_in: Any) -> Callable[..., Value]:
    """A method that looks for one byte, or for a run of them."""

    def search(code: Code, row: Value, sought: Value, /, *others: Value) -> Value:
        if sequences.kind_of(sought) not in BYTES:
            byte = _as_byte(code, sought)
            if stand_in is stand_ins.count and not others:
                return comparison.count(code, row, byte)
            sought = lists.collect(code, make_tuple([byte]), bytes, role="sought")
        starts = [sequences.as_index(code, each) for each in others]
        return functions.standing_in(stand_in)(code, row, sought, *starts)

    return search


method("find", *BYTES)(_searching(_find))
method("index", *BYTES)(_searching(stand_ins.index))
method("count", *BYTES)(_searching(stand_ins.count))


def _contains(code: Code, row: Value, sought: Value) -> Value:
    if sequences.kind_of(sought) not in BYTES:
        return comparison.contains(code, row, buffers.as_item(code, bytes, sought))
    place = functions.standing_in(_find)(code, row, sought)
    return comparison.compare(code, ">=", place, lift(0))


buffers.CONTAINS.append(_contains)
