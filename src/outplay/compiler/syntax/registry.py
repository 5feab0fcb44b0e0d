"""Finds the implementation of a library function or method.

An implementation takes the `Code` and then the call's own arguments, as compiled values.
"""

import functools
import inspect
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType, MethodType
from typing import Any, TypeVar

import numpy as np

from outplay.compiler.codegen.cases import cases, each_number
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import comparison, sequences
from outplay.compiler.operations.containers import lookup
from outplay.compiler.types.catalog import (
    GENERATORS,
    NONE,
    Closure,
    Deferred,
    Int,
    Product,
    Union,
    Value,
)
from outplay.compiler.types.symbols import are_all
from outplay.compiler.types.values import UNKNOWN, assemble, known
from outplay.compiler.unsupported import Unsupported

Implementation = Callable[..., Value]
F = TypeVar("F", bound=Implementation)

# By identity, since what a user calls may be anything, hashable or not.
_FUNCTIONS: dict[int, Implementation] = {}
_METHODS: dict[tuple[Any, str], Implementation] = {}
_PROPERTIES: dict[tuple[Any, str], Implementation] = {}
_BY_NAME: dict[tuple[str, str], Implementation] = {}
_AXES = range(-3, 4)
_TAKE_UNIONS: set[Implementation] = set()


def _registrar(table: dict[Any, Implementation], keys: Sequence[Any]) -> Callable[[F], F]:
    def register(implementation: F) -> F:
        table.update(dict.fromkeys(keys, implementation))
        return implementation

    return register


def implements(*functions: Any) -> Callable[[F], F]:
    return _registrar(_FUNCTIONS, [id(function) for function in functions])


def implements_by_name(module: str, name: str) -> Callable[[F], F]:
    """For a library that is loaded only if the rules use it."""
    return _registrar(_BY_NAME, [(module, name)])


def method(name: str, *receivers: Any) -> Callable[[F], F]:
    return _registrar(_METHODS, [(receiver, name) for receiver in receivers])


def attribute(name: str, *receivers: Any) -> Callable[[F], F]:
    return _registrar(_PROPERTIES, [(receiver, name) for receiver in receivers])


def takes_unions(implementation: F) -> F:
    """Any other is written out once for each variant of an argument."""
    _TAKE_UNIONS.add(implementation)
    return implementation


def stop_unless(condition: object) -> None:
    """For stand-ins, which are compiled and never run. Python may yet have an answer."""


@implements(stop_unless)
def _stop_unless(code: Code, condition: Value, /) -> Value:
    code.check(comparison.truth(code, condition).ir, "a library call that only Python can answer")
    return NONE


def raise_unless(condition: object, exception: type) -> None:
    """For stand-ins: here the real function raises just this, so a `try` may catch it."""


@implements(raise_unless)
def _raise_unless(code: Code, condition: Value, exception: Value, /) -> Value:
    inner = code.path
    while code.path[-1] in code.library_nodes:
        code.path = code.path[:-1]
    code.throw_unless(comparison.truth(code, condition).ir, known(exception), "an exception")
    code.path = inner
    return NONE


def function_for(function: Any) -> Implementation | None:
    for module, name in _BY_NAME if isinstance(function, FunctionType) else ():
        if name == function.__name__ and getattr(sys.modules.get(module), name, None) is function:
            return _BY_NAME[module, name]
    return _FUNCTIONS.get(id(function))


def serial_number(function: Any) -> int | None:
    """Of a function on the whitelist. It is the same in every process."""
    return list(_FUNCTIONS).index(id(function)) if id(function) in _FUNCTIONS else None


def member_of(code: Code, value: Value, name: str) -> Value | None:
    key = _receiver(value), name
    if key in _PROPERTIES:
        return _PROPERTIES[key](code, value)
    if key not in _METHODS:
        return None
    return assemble(Closure((), MethodType, BuiltIn(key)), [value])


@dataclass(frozen=True)
class BuiltIn:
    """The target of a method of a built-in type. The closure's one item is its receiver."""

    key: tuple[Any, str]

    def call(
        self, code: Code, receiver: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        code.note(receiver.type)
        return apply(code, _METHODS[self.key], self.key[1], [receiver, *arguments], keywords)


def member_of_class(code: Code, kind: type, name: str) -> Value | None:
    """Such as `dict.fromkeys`, or `set.union`, whose first argument is the set."""

    def call(arguments: Sequence[Value], keywords: Mapping[str, Value], use: object) -> Value:
        if (implementation := _METHODS.get((type[kind], name))) is None:
            implementation = _METHODS[kind, name]
            if not arguments or _receiver(arguments[0]) is not kind:
                raise Unsupported(
                    f"{kind.__name__}.{name}() on this", "call the value's own method"
                )
        return apply(code, implementation, name, arguments, keywords)

    is_there = (kind, name) in _METHODS or (type[kind], name) in _METHODS
    return Value(Deferred("a method", call=call)) if is_there else None


def _receiver(value: Value) -> Any:
    type_ = value.type
    if isinstance(type_, Int):
        return int if type_.kinds <= {int, bool} else None
    for constant in (np.ufunc, np.dtype, np.iinfo):
        if isinstance(known(value), constant):
            return constant
    if isinstance(type_, Deferred):
        return Deferred
    for atom in (re.Pattern, slice):
        if are_all(type_, atom):
            return atom
    kind = sequences.kind_of(value) or lookup.kind_of(value)
    return kind or (
        type_ if type_ in GENERATORS else type_.kind if isinstance(type_, Product) else type(type_)
    )


def apply(
    code: Code,
    implementation: Implementation,
    name: str,
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
) -> Value:
    try:
        bound = _signature(implementation).bind(code, *arguments, **keywords)
    except TypeError:
        taken = [each for each in _signature(implementation).parameters if each != "code"]
        advice = f"give it only these: {', '.join(taken)}"
        raise Unsupported(f"{name}() with these arguments", advice) from None
    axis = bound.arguments.get("axis")
    if axis and isinstance(axis.type, Int) and axis.type.kinds == {int} and known(axis) is UNKNOWN:

        def along(one: Value) -> Value:
            bound.arguments["axis"] = one
            return apply(code, implementation, name, bound.args[1:], bound.kwargs)

        return each_number(code, axis, _AXES, along, "an axis that the array does not have")
    unions = [at for at, each in enumerate(arguments) if isinstance(each.type, Union)]
    named = [key for key, each in keywords.items() if isinstance(each.type, Union)]
    if not (unions or named) or implementation in _TAKE_UNIONS:
        return implementation(code, *arguments, **keywords)
    if not unions:
        return cases(
            code,
            keywords[named[0]],
            lambda form: apply(code, implementation, name, arguments, {**keywords, named[0]: form}),
        )
    before, (union, *after) = arguments[: unions[0]], arguments[unions[0] :]
    return cases(
        code,
        union,
        lambda form: apply(code, implementation, name, [*before, form, *after], keywords),
    )


_signature = functools.cache(inspect.signature)
