"""Compiles one of the engine's methods or functions with Numba.

Each is compiled alone, from its annotations, and calls the others by name. That keeps Numba
quick, and lets methods call each other in a circle (though none may call itself directly). LLVM
inlines across them once they are linked.
"""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.core.typing.templates import AttributeTemplate, ConcreteTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
)

from outplay.native import structs
from outplay.native.lowering import numba_vectors  # noqa: F401
from outplay.native.lowering.numba_pipeline import llvm_texts
from outplay.native.lowering.numba_types import I64, StructType, define, load, numba_type, store
from outplay.native.machine_code import internalise, parse
from outplay.native.routines import Function, Routine, fields_of, name_of, of_function, of_method

_calls: list[str] = []


def lower(routine: Routine) -> tuple[bytes, list[str]]:
    """Its bitcode, and the symbols that it calls. The caller holds the compiling lock."""
    for function in structs.NATIVE_FUNCTIONS:
        _declare_function(function)
    _calls.clear()
    module, *others = map(parse, llvm_texts(routine.function, _signature(routine), routine.symbol))
    for other in others:
        module.link_in(other)
    # Numba numbers its own helpers as it meets them, so their names hold only in this process.
    internalise(module, [routine.symbol])
    return module.as_bitcode(), list(dict.fromkeys(_calls))


def _signature(routine: Routine) -> Any:
    return signature(numba_type(routine.result), *map(numba_type, routine.arguments))


def _emit_call(symbol: str) -> Function:
    def emit(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        _calls.append(symbol)
        result = context.get_value_type(sig.return_type)
        shape = ir.FunctionType(result, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, shape, symbol), values)

    return emit


@cache
def _declare_function(function: Function) -> None:
    def typer(*given: Any) -> Any:
        classes = [each.cls for each in given if isinstance(each, StructType)]
        return _signature(of_function(function, classes))

    emit = _emit_call(name_of(function))
    define(function, typer, emit, *[types.Any] * function.__code__.co_argcount)


@cache
def _bound_method(cls: type, name: str) -> Any:
    method = of_method(cls, name)
    sig = _signature(method)
    bound = signature(sig.return_type, *sig.args[1:], recvr=sig.args[0])
    members = {"key": method.symbol, "cases": [bound]}
    lower_builtin(method.symbol, *sig.args)(_emit_call(method.symbol))
    return types.BoundFunction(type(name, (ConcreteTemplate,), members), StructType(cls))


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, type_: StructType, name: str) -> Any:
        fields = fields_of(type_.cls)
        return numba_type(fields[name]) if name in fields else _bound_method(type_.cls, name)


def _field_address(builder: Any, type_: StructType, pointer: Any, name: str) -> Any:
    return builder.gep(pointer, [I64(getattr(type_.cls, name).offset)])


def _get_field(context: Any, builder: Any, type_: StructType, pointer: Any, name: str) -> Any:
    address = _field_address(builder, type_, pointer, name)
    return load(context, builder, fields_of(type_.cls)[name], address)


def _set_field(context: Any, builder: Any, sig: Any, values: Any, name: str) -> None:
    hint = fields_of(sig.args[0].cls)[name]
    value = context.cast(builder, values[1], sig.args[1], numba_type(hint))
    store(builder, hint, _field_address(builder, sig.args[0], values[0], name), value)


lower_getattr_generic(StructType)(_get_field)
lower_setattr_generic(StructType)(_set_field)
