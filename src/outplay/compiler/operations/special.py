"""The special methods, such as `__getitem__`, that the rules' own classes define."""

from collections.abc import Callable, Sequence
from types import FunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.reading import data, probes
from outplay.compiler.reading.source import MISSING
from outplay.compiler.types.catalog import GAME, Copy, Object, Product, Static, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import is_number, lift
from outplay.compiler.unsupported import Unsupported

NOT_IMPLEMENTED = lift(NotImplemented)
_MODELLED = ("enum", "dataclasses", "reprlib", "collections")
"""The modules whose special methods the compiler follows."""

CALL: list[Callable[[Code, Value, Sequence[Value]], Value]] = []
"""Calls any function. The module of calls, built on this one, supplies it."""


def classes_of(code: Code, value: Value) -> list[type]:
    """Those that it may have, unless it is a number or a sequence."""
    type_ = value.type
    if isinstance(type_, Object | Product | Copy):
        return [type_.kind]
    if type_ is GAME:
        return [type(code.unit.game)]
    constants = [type_.value] if isinstance(type_, Static) else atoms_of(type_)
    return list(dict.fromkeys(map(type, constants)))


def member(code: Code, kind: type, name: str) -> Any:
    return code.unit.assumptions.read(probes.class_member, name, *kind.__mro__)


def own_method(code: Code, kind: type, name: str) -> FunctionType | None:
    if data.is_from_library(kind):
        return None
    found = member(code, kind, name)
    is_written = isinstance(found, FunctionType) and is_own(found)
    if is_written or completes_an_order(found):
        return found  # type: ignore[no-any-return]
    if not _is_built_in(found, name):
        raise Unsupported(
            f"{kind.__name__}.{name}, which is not a plain method", "define it with `def`"
        )
    return None


def _is_built_in(found: Any, name: str) -> bool:
    if isinstance(found, WrapperDescriptorType | MethodDescriptorType):
        return found.__name__ in (name, "__repr__")
    if isinstance(found, FunctionType):
        return found.__module__ in _MODELLED or not data.is_from_library(found)
    return found is MISSING or (found is None and name == "__hash__")


def completes_an_order(function: Any) -> bool:
    """Whether `total_ordering` added it. Such a method is plain Python, and compiles as it is."""
    is_of_functools = isinstance(function, FunctionType) and function.__module__ == "functools"
    return is_of_functools and "_from_" in function.__code__.co_name


def is_own(function: FunctionType) -> bool:
    """Whether the rules' author wrote it, and not a library or `dataclass`."""
    is_made = function.__code__.co_qualname.startswith("__create_fn__")
    is_wrapper = function.__code__.co_filename.endswith(("dataclasses.py", "reprlib.py"))
    is_of_tuple = str(function.__module__).startswith("namedtuple_")
    return not (data.is_from_library(function) or is_made or is_wrapper or is_of_tuple)


def defines(code: Code, value: Value, name: str) -> bool:
    return any(own_method(code, kind, name) for kind in classes_of(code, value))


def call(
    code: Code,
    name: str,
    value: Value,
    *arguments: Value,
    otherwise: Callable[[Value], Value] | None = None,
) -> Value | None:
    """None if it has no such method.

    Of a symbol, only some atoms may have it. The others go to `otherwise`.
    """
    if not defines(code, value, name):
        return None

    def on(form: Value) -> Value:
        if method := own_method(code, classes_of(code, form)[0], name):
            return CALL[0](code, lift(method), [form, *arguments])
        return otherwise(form) if otherwise else code.fail(f"a value that has no {name}")

    return cases(code, value, on, group=type)


def require_kind(code: Code, answer: Value, kind: type, method: str) -> Value:
    """Python raises, or warns, if such a method gives a number of another class."""

    def checked(form: Value) -> Value:
        if not is_number(form) or form.type.kinds != {kind}:
            name = kind.__name__
            raise Unsupported(f"a {method} that may give no {name}", f"put its result in {name}()")
        return form

    return cases(code, answer, checked)


def members_of(code: Code, enumeration: type) -> list[Any]:
    code.unit.assumptions.read(probes.enum_members, enumeration)
    return list(enumeration)  # type: ignore[call-overload,no-any-return]


def members_by_name(code: Code, enumeration: type) -> dict[str, Any]:
    """With its aliases."""
    return code.unit.assumptions.read(probes.enum_members, enumeration)
