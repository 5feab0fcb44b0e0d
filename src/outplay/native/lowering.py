"""Compiles a struct's method, and all that it calls, with Numba.

Each method is compiled alone, from its annotations, and calls the others by name. That keeps Numba
quick, and lets methods call each other in a circle (though none may call itself directly). LLVM
inlines across them once they are linked.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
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
from outplay.native.numba_pipeline import llvm_texts
from outplay.native.numba_types import I64, StructType, define, load, numba_type, store

Function = Callable[..., Any]

_signatures: dict[Function, Any] = {}
_called: list[Function] = []


def lower_method(cls: type, name: str, symbol: str) -> Any:
    """An LLVM module in which `symbol` is this method. The caller holds the compiling lock."""
    for function in structs.NATIVE_FUNCTIONS:
        _declare_function(function)
    entry = getattr(cls, name)
    _declare(entry, cls)
    module = llvm.parse_assembly("")
    pending, seen = [entry], {entry}
    while pending:
        texts, callees = _compile(pending.pop())
        for text in texts:
            module.link_in(llvm.parse_assembly(text))
        pending += [callee for callee in callees if callee not in seen]
        seen.update(callees)
    module.get_function(_symbol(entry)).name = symbol
    return module


@cache
def _compile(function: Function) -> tuple[list[str], tuple[Function, ...]]:
    _called.clear()
    texts = llvm_texts(function, _signatures[function], _symbol(function))
    return texts, tuple(dict.fromkeys(_called))


def _symbol(function: Function) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _declare(function: Function, owner: type | None = None, **quoted: type) -> Any:
    annotations = [numba_type(hint) for hint in structs.hints(function, quoted).values()]
    receiver = [StructType(owner)] if owner else []
    _signatures[function] = signature(annotations[-1], *receiver, *annotations[:-1])
    return _signatures[function]


def _emit_call(function: Function) -> Function:
    def emit(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        _called.append(function)
        result = context.get_value_type(sig.return_type)
        shape = ir.FunctionType(result, [value.type for value in values])
        callee = cgutils.get_or_insert_function(builder.module, shape, _symbol(function))
        return builder.call(callee, values)

    return emit


@cache
def _declare_function(function: Function) -> None:
    def typer(*given: Any) -> Any:
        classes = [each.cls for each in given if isinstance(each, StructType)]
        quoted = {cls.__name__: cls for cls in classes}
        return _signatures.get(function) or _declare(function, **quoted)

    define(function, typer, _emit_call(function), *[types.Any] * function.__code__.co_argcount)


@cache
def _bound_method(cls: type, name: str) -> Any:
    method = getattr(cls, name)
    sig = _declare(method, cls)
    bound = signature(sig.return_type, *sig.args[1:], recvr=sig.args[0])
    members = {"key": _symbol(method), "cases": [bound]}
    lower_builtin(_symbol(method), *sig.args)(_emit_call(method))
    return types.BoundFunction(type(name, (ConcreteTemplate,), members), StructType(cls))


_fields = cache(structs.hints)


@infer_getattr
class _Members(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, type_: StructType, name: str) -> Any:
        fields = _fields(type_.cls)
        return numba_type(fields[name]) if name in fields else _bound_method(type_.cls, name)


def _field_address(builder: Any, type_: StructType, pointer: Any, name: str) -> Any:
    return builder.gep(pointer, [I64(getattr(type_.cls, name).offset)])


def _get_field(context: Any, builder: Any, type_: StructType, pointer: Any, name: str) -> Any:
    address = _field_address(builder, type_, pointer, name)
    return load(context, builder, _fields(type_.cls)[name], address)


def _set_field(context: Any, builder: Any, sig: Any, values: Any, name: str) -> None:
    hint = _fields(sig.args[0].cls)[name]
    value = context.cast(builder, values[1], sig.args[1], numba_type(hint))
    store(builder, hint, _field_address(builder, sig.args[0], values[0], name), value)


lower_getattr_generic(StructType)(_get_field)
lower_setattr_generic(StructType)(_set_field)
