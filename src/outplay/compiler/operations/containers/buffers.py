"""Where `bytes`, `bytearray` and `array.array` differ from tuples and lists."""

import sys
from collections.abc import Callable

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import looping, sequences
from outplay.compiler.operations.arrays import array_memory
from outplay.compiler.operations.numbers.arithmetic import MULTIPLY, calculate
from outplay.compiler.reading.buffer_kinds import BYTES, TYPECODES, item_dtype
from outplay.compiler.types.catalog import Int, Union, Value, limits_of
from outplay.compiler.types.llvm import I8, I64, IR
from outplay.compiler.types.values import is_number, lift
from outplay.compiler.unsupported import Unsupported

_BYTE = Int(0, 255)
CONTAINS: list[Callable[[Code, Value, Value], Value]] = []
"""`in` on bytes. The library, built on this module, supplies it."""


def as_item(code: Code, kind: type, item: Value) -> Value:
    """What a row of this class holds once the item is stored in it."""
    if kind not in TYPECODES:
        return item
    limits = limits_of(item_dtype(kind).type)
    what = f"an integer outside {limits[0]} to {limits[1]} in this {kind.__name__}"
    return narrow(code, sequences.as_index(code, item), limits, what)


def are_alike(a: Value, b: Value) -> bool:
    """Whether they are such rows, and `+` can join them."""
    first, second = sequences.kind_of(a), sequences.kind_of(b)
    return first in TYPECODES and (first is second or {first, second} == set(BYTES))


def require_alike(target: Value, source: Value) -> None:
    if sequences.kind_of(target) in TYPECODES and not are_alike(target, source):
        raise Unsupported(
            f"adding {source.type.noun} to {target.type.noun}", "give both the same type"
        )


def require_addable(code: Code, target: Value, source: Value) -> None:
    """For `+=`."""
    require_alike(target, source)
    if sequences.kind_of(target) is sequences.kind_of(source) is bytearray:
        first, second = (in_memory(code, each).ir for each in (target, source))
        code.check(code.builder.icmp_unsigned("!=", first, second), "a bytearray added to itself")


def bytes_in(code: Code, source: Value) -> Value:
    """What `bytes` takes from it: the memory of an array, or else its items."""
    kind = sequences.kind_of(source)
    if kind is str or is_number(source) or isinstance(source.type, Union):
        raise Unsupported(f"the bytes of {source.type.noun}", "use a list of integers")
    if kind is np.ndarray:
        return looping.deferred("bytes", code, _of_numpy_array(code, source))
    if kind and kind in TYPECODES and kind not in BYTES:
        return looping.deferred("bytes", code, _of_typed_array(code, source, kind))
    return source


def _of_numpy_array(code: Code, array: Value) -> sequences.Items:
    flat = array_memory.flattened(code, in_memory(code, array))
    width = lift(np.dtype(flat.type.kind).itemsize)
    size = calculate(code, MULTIPLY, sequences.length_of(code, flat), width)
    return sequences.Items(
        lambda: size, lambda at: integer(code, code.read(I8, flat.ir, at), _BYTE)
    )


def _of_typed_array(code: Code, array: Value, kind: type) -> sequences.Items:
    builder, access, width = code.builder, sequences.items(code, array), item_dtype(kind).itemsize
    size = calculate(code, MULTIPLY, access.length(), lift(width))

    def get(at: IR) -> Value:
        word = bits_of(code, access.get(builder.udiv(at, I64(width))))
        place = builder.urem(at, I64(width))
        if sys.byteorder == "big":
            place = builder.sub(I64(width - 1), place)
        return integer(
            code, builder.trunc(builder.lshr(word, builder.mul(place, I64(8))), I8), _BYTE
        )

    return sequences.Items(lambda: size, get)


def for_slice(code: Code, target: Value, source: Value) -> Value:
    """The items that take the place of a slice."""
    if sequences.kind_of(target) is bytearray and sequences.kind_of(source) is not np.ndarray:
        return bytes_in(code, source)
    require_alike(target, source)
    return source
