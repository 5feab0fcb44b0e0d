"""Calls to float functions that exist only in this process: NumPy's loops, and Python's own.

NumPy's `tanh` and the C library's can differ in the last bit, so only NumPy's own code gives
NumPy's answer. The address of each such function is kept in the pool of constants.
"""

import ctypes
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir

from outplay.compiler.codegen.code import Code
from outplay.compiler.types.llvm import F64, I32, I64, IR, POINTER


def _addresses(code: Code, key: Any, make: Callable[[], tuple[Any, list[int]]]) -> list[IR]:
    """`make` gives the addresses, and an object that keeps them valid."""
    unit = code.unit
    if key not in unit.foreign:
        unit.foreign[key] = (len(unit.pool), *make())
        unit.pool += bytes(64)
    offset, _, addresses = unit.foreign[key]
    pool = code.read(POINTER, code.rules_field("constants"))
    return [code.read(POINTER, pool, offset + 8 * at) for at in range(len(addresses))]


def _call(code: Code, address: IR, result: Any, arguments: Sequence[IR]) -> IR:
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    address.type = shape.as_pointer()
    return code.builder.call(address, arguments)


def call_python(code: Code, function: Callable[..., Any], arguments: Sequence[IR]) -> IR:
    """This takes the GIL, so it is slow. An exception gives NaN."""

    def guarded(*numbers: float) -> float:
        try:
            with np.errstate(all="ignore"):
                return float(function(*numbers))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    def make() -> tuple[Any, list[int]]:
        callback = ctypes.CFUNCTYPE(*[ctypes.c_double] * (1 + len(arguments)))(guarded)
        return callback, [ctypes.cast(callback, ctypes.c_void_p).value or 0]

    (address,) = _addresses(code, (function, len(arguments)), make)
    return _call(code, address, F64, arguments)


_CALL_INFO = b"numpy_1.24_ufunc_call_info"
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def call_numpy(code: Code, ufunc: Any, arguments: Sequence[IR]) -> IR:
    """A ufunc's float64 loop, on one element. NumPy hands it out through a provisional API."""

    def make() -> tuple[Any, list[int]]:
        dtypes = (np.dtype(np.float64),) * ufunc.nargs
        _, capsule = ufunc._resolve_dtypes_and_context(dtypes)
        ufunc._get_strided_loop(capsule)
        loop_context_data = (ctypes.c_size_t * 3).from_address(
            _capsule_pointer(capsule, _CALL_INFO)
        )
        return capsule, list(loop_context_data)

    try:
        loop, context, data = _addresses(code, ufunc, make)
    except (AttributeError, TypeError, ValueError):
        return call_python(code, ufunc, arguments)
    # NumPy takes another path for operands that lie side by side, so keep them apart.
    numbers = [code.at(code.local(F64, 16), 64) for _ in range(ufunc.nargs)]
    pointers, count, strides = (
        code.local(POINTER, ufunc.nargs),
        code.local(I64),
        code.local(I64, ufunc.nargs),
    )
    code.write(I64(1), count)
    for at, place in enumerate(numbers):
        code.write(arguments[at] if at < len(arguments) else F64(0.0), place)
        code.write(place, pointers, 8 * at)
        code.write(I64(0), strides, 8 * at)
    _call(code, loop, I32, [context, pointers, count, strides, data])
    return code.read(F64, numbers[-1])
