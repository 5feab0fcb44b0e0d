"""What a recursive local function sees around it, as further arguments."""

from collections.abc import Callable
from dataclasses import replace

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Variables
from outplay.compiler.syntax.calling.callees import Callee, LocalFunction
from outplay.compiler.syntax.calling.captures import Captured, box_of, owner_of
from outplay.compiler.syntax.frames.frame import Frame
from outplay.compiler.syntax.frames.scopes import box_name
from outplay.compiler.types.catalog import UNBOUND, Value
from outplay.compiler.unsupported import Unsupported

_OUTER = "outer "
"""It sets a captured variable apart from an argument of the same name."""


class Environment:
    """With that of each other local function that it may call."""

    def __init__(self, callee: Callee) -> None:
        self._callee = callee
        self._owners: dict[str, Frame | None] = {}
        self._functions: dict[str, Callee] = {}
        self._values: Variables = {}
        if callee.parent:
            self._capture(callee)

    @property
    def values(self) -> Variables:
        return {_OUTER + name: self._values[name] for name in sorted(self._values)}

    def _capture(self, callee: Callee) -> None:
        for name in sorted(callee.scope.free):
            owner, is_new = owner_of(callee.parent, name), name not in self._owners
            is_foreign = callee.function is not self._callee.function
            if self._owners.setdefault(name, owner) is not owner or is_foreign:
                raise Unsupported(
                    f"the recursion in {self._callee.name}(), where `{name}` has two meanings",
                    "make the function a method, and pass it all that it needs",
                )
            if owner and is_new:
                self._take(owner, name)

    def _take(self, owner: Frame, name: str) -> None:
        value = owner.variables.get(name, Value(UNBOUND))
        if box := box_of(owner, name):
            self._values[box_name(name)] = box
        elif isinstance(value.type, LocalFunction):
            self._functions[name] = other = value.type.callee
            self._values |= {f"{name}.{key}": each for key, each in other.defaults.items()}
            self._capture(other)
        else:
            self._values[name] = value

    def rebuilt(
        self, code: Code, given: Variables, as_value: Callable[[Code, Callee], Value]
    ) -> Callee:
        """The function, as it is in the code that was given these `values`."""
        callee = self._callee
        if not callee.parent:
            return callee
        frame = Captured(code, callee.function, callee.parent.scope, code.path)
        frame.names = frozenset(name for name, owner in self._owners.items() if owner)
        frame.variables = {name: given[_OUTER + name] for name in self._values}
        for name, other in self._functions.items():
            defaults = {key: frame.variables[f"{name}.{key}"] for key in other.defaults}
            frame.variables[name] = as_value(code, replace(other, defaults=defaults, parent=frame))
        return replace(callee, parent=frame)
