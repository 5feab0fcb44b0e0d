"""Native hooks that call Python functions.

They use Python's C API, not `ctypes` callbacks, which are slower and swallow exceptions. When a
function raises, the hook sets the fault and leaves the exception pending. The engine unwinds
without calling Python again, and the exception, Ctrl-C too, reaches the caller as itself.
"""

import ctypes
import functools
from typing import Any

from llvmlite import ir

from outplay.compiler.types.llvm import F64, I8, I64, POINTER, declare, hook_function
from outplay.native import cache, machine_code
from outplay.native.forms import FLOAT_HOOKS, FORMS, HOOKS
from outplay.native.rules import RULES_FAILED, Rules

_C_API = {
    "PyLong_FromLongLong": (POINTER, I64),
    "PyLong_AsLongLong": (I64, POINTER),
    "PyFloat_AsDouble": (F64, POINTER),
    "Py_DecRef": (ir.VoidType(), POINTER),
}
_CALL = "PyObject_CallFunctionObjArgs"


def addresses() -> dict[str, int]:
    """Each hook calls the function at its own index in the array at `Rules.constants`."""
    if not is_loaded():
        with machine_code.COMPILING:
            _load()
    return _load()[1]


def is_loaded() -> bool:
    return bool(_load.cache_info().currsize)


@functools.cache
def _load() -> tuple[machine_code.Library, dict[str, int]]:
    module = ir.Module()
    for index, hook in enumerate(HOOKS):
        _define_hook(module, index, hook)
    text = str(module)
    key = cache.key_for(text)
    code = cache.read(key)
    if code is None:
        code = machine_code.build(machine_code.parse(text), [f"hook.{hook}" for hook in HOOKS])
        cache.write(key, code)
    for name in (*_C_API, _CALL):
        machine_code.provide(name, getattr(ctypes.pythonapi, name))
    library = machine_code.Library(code)
    return library, {hook: library.address(f"hook.{hook}") for hook in HOOKS}


def _define_hook(module: Any, index: int, hook: str) -> None:
    function = hook_function(module, hook)
    builder = ir.IRBuilder(function.append_basic_block())
    table, *integers = function.args
    nothing = function.ftype.return_type(0)

    def api(name: str, argument: Any) -> Any:
        return builder.call(declare(module, name, *_C_API[name]), [argument])

    def at(pointer: Any, offset: int) -> Any:
        return builder.gep(pointer, [I64(offset)], source_etype=I8)

    fault = at(table, Rules.fault.offset)  # type: ignore[attr-defined]
    with builder.if_then(builder.icmp_signed("!=", builder.load(fault, typ=I64), I64(0))):
        builder.ret(nothing)
    functions = builder.load(at(table, Rules.constants.offset), typ=POINTER)
    callee = builder.load(at(functions, index * ctypes.sizeof(ctypes.c_void_p)), typ=POINTER)
    given = integers[: 1 + FORMS[hook].arguments]
    arguments = [api("PyLong_FromLongLong", integer) for integer in given]
    call = declare(module, _CALL, POINTER, POINTER, variadic=True)
    result = builder.call(call, [callee, *arguments, POINTER(None)])
    for argument in arguments:
        api("Py_DecRef", argument)
    with builder.if_then(builder.icmp_unsigned("==", result, POINTER(None))):
        builder.store(I64(RULES_FAILED), fault)
        builder.ret(nothing)
    value = api("PyFloat_AsDouble" if hook in FLOAT_HOOKS else "PyLong_AsLongLong", result)
    api("Py_DecRef", result)
    builder.ret(value)
