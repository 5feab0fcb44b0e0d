"""The data outside an instance that its methods can see: class attributes and outer variables."""

from collections import deque
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from outplay.compiler.reading import source
from outplay.contract import contents


def outer_state(cls: type) -> dict[str, Any]:
    """The contents of each, by a description such as "the class attribute `board`"."""
    found: dict[str, Any] = {}
    functions: list[FunctionType] = []
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items() if base.__module__ != "outplay.game" else ():
            member = getattr(member, "fget", getattr(member, "__func__", member))
            if isinstance(member, FunctionType):
                functions.append(member)
            elif not name.startswith("__") and _is_data(member):
                found[f"the class attribute `{name}`"] = member
    for function in functions:
        for name, value in _outer_variables(function):
            is_helper = (
                isinstance(value, FunctionType) and value.__globals__ is function.__globals__
            )
            if is_helper and value not in functions:
                functions.append(value)
            elif _is_data(value):
                found[f"the outer variable `{name}`"] = value
    return {label: contents.freeze(value) for label, value in found.items()}


def _outer_variables(function: FunctionType) -> Iterator[tuple[str, Any]]:
    names = [name for code in source.nested_code(function.__code__) for name in code.co_names]
    for name in (*names, *function.__code__.co_freevars):
        yield name, source.look_up_name(function, name)


def _is_data(value: Any) -> bool:
    plain = (int, float, str, bytes, bytearray, tuple, list, dict, set, deque, type(None))
    return isinstance(value, plain) or (hasattr(value, "tobytes") and not isinstance(value, type))
