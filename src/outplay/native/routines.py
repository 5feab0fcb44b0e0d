"""The unit that Numba compiles, and all that its code depends on.

A routine is compiled from its own body and from the signatures of those that it calls. So after a
change to the engine, only the routines whose fingerprints differ are compiled again.
"""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import ModuleType
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from outplay.native import structs

Function = Callable[..., Any]

fields_of = cache(structs.hints)


class Routine(NamedTuple):
    """A struct's method or a native function, with the annotations of its arguments and result."""

    function: Function
    symbol: str
    arguments: tuple[Any, ...]
    result: Any

    @property
    def declaration(self) -> str:
        return f"{self.symbol}{self.arguments} -> {self.result}"


def name_of(item: Any) -> str:
    return f"{item.__module__}.{item.__qualname__}"


@cache
def of_method(owner: type, name: str) -> Routine:
    """An inherited method is compiled for each owner, and so calls that owner's overrides."""
    method = getattr(owner, name)
    *arguments, result = structs.hints(method).values()
    return Routine(method, f"{name_of(owner)}.{name}", (owner, *arguments), result)


def of_function(function: Function, at_hand: Iterable[type]) -> Routine:
    """An annotation in quotes names one of the caller's structs."""
    classes = set(at_hand)
    names = [cls.__name__ for cls in classes]
    quoted = {cls.__name__: cls for cls in classes if names.count(cls.__name__) == 1}
    *arguments, result = structs.hints(function, quoted).values()
    return Routine(function, name_of(function), tuple(arguments), result)


class Dependencies:
    """What a routine may use: whatever the names in its body lead to, in any order."""

    def __init__(self, routine: Routine) -> None:
        function, code = routine.function, routine.function.__code__
        self.callees: dict[str, Routine] = {}
        """By symbol. It may not call them all."""
        self._names = code.co_names
        self._facts = [routine.declaration, code.co_code.hex(), repr(code.co_consts), *self._names]
        self._seen: set[Any] = set()
        self._functions: list[Function] = []

        self._add_types(routine.arguments)
        for cell in function.__closure__ or ():
            self._add_value(cell.cell_contents)
        self._add_members(function.__globals__)
        for callee in self._functions:
            self._add_types([callee.__annotations__["return"]])
        for callee in self._functions:
            self._add_callee(of_function(callee, filter(_is_struct, self._seen)))

    @property
    def fingerprint(self) -> str:
        return "\n".join(self._facts)

    def _is_new(self, item: Any) -> bool:
        is_new = item not in self._seen
        self._seen.add(item)
        return is_new

    def _add_members(self, namespace: Any) -> None:
        for name in self._names:
            if name in namespace:
                self._facts.append(name)
                self._add_value(namespace[name])

    def _add_value(self, value: Any) -> None:
        if isinstance(value, ModuleType | type):
            self._facts.append(value.__name__)
            if _is_struct(value):
                self._add_types([value])
            elif self._is_new(value):
                self._add_members({n: getattr(value, n) for n in self._names if hasattr(value, n)})
        elif hasattr(value, "__code__"):
            self._facts.append(name_of(value))
            if value in structs.NATIVE_FUNCTIONS:
                self._functions.append(value)
        else:
            self._facts.append(f"{type(value)} {value!r}")

    def _add_types(self, hints: Iterable[Any]) -> None:
        for cls in _structs_in(hints):
            if self._is_new(cls):
                self._facts.append(f"{name_of(cls)} {ctypes.sizeof(cls)}")
                for name in self._names:
                    self._add_attribute(cls, name)

    def _add_attribute(self, cls: type, name: str) -> None:
        member = getattr(cls, name, None)
        if hasattr(member, "offset"):
            hint = fields_of(cls)[name]
            self._facts.append(f"{name}: {hint} at {getattr(cls, name).offset}")
            self._add_types([hint])
        elif hasattr(member, "__code__"):
            self._add_callee(method := of_method(cls, name))
            self._add_types([method.result])
        elif member is not None:
            self._add_value(member)

    def _add_callee(self, callee: Routine) -> None:
        self.callees[callee.symbol] = callee
        self._facts.append(callee.declaration)


def _is_struct(item: Any) -> bool:
    return isinstance(item, type) and issubclass(item, structs.Struct)


def _structs_in(hints: Iterable[Any]) -> Iterator[type]:
    for hint in hints:
        if _is_struct(hint):
            yield hint
        elif get_origin(hint) is not Annotated:
            yield from _structs_in(hint if isinstance(hint, list) else get_args(hint))
