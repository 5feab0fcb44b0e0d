"""Functions as values, which may be chosen by a condition or kept in a list.

A closure carries copies of what it needs. A local function whose captured variables may yet be
assigned cannot be one, and is a `LocalFunction`, which is good only where it was made.
"""

import ast
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType, MethodType

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Variables
from outplay.compiler.reading import source
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.calling.callees import Arguments, Callee, Keywords, callee_of
from outplay.compiler.syntax.calling.captures import Captured, box_of, owner_of
from outplay.compiler.syntax.frames.frame import Frame, Use
from outplay.compiler.syntax.frames.scopes import Scope, box_name
from outplay.compiler.types.catalog import UNBOUND, Bound, Closure, Conflict, Deferred, Maybe, Value
from outplay.compiler.types.traversal import holds
from outplay.compiler.types.values import assemble, items_of


@dataclass(frozen=True)
class Local:
    """Its items are its default arguments, then the variables that it captured."""

    definition: source.Definition
    function: FunctionType
    defaults: tuple[str, ...]
    variables: tuple[str, ...]
    names: frozenset[str]
    around: Scope = field(compare=False)

    def opened(self, code: Code, items: list[Value]) -> tuple[Callee, Arguments]:
        frame = Captured(code, self.function, self.around, code.path)
        frame.names = self.names
        frame.variables = dict(zip(self.variables, items[len(self.defaults) :], strict=True))
        defaults = dict(zip(self.defaults, items, strict=False))
        return Callee(self.definition, self.function, defaults, frame), ()


@dataclass(frozen=True)
class Partial:
    """Its items are a function, its first arguments, and the values of these keywords."""

    keywords: tuple[str, ...]

    def opened(self, items: list[Value]) -> tuple[Value, Arguments, Keywords]:
        end = len(items) - len(self.keywords)
        return items[0], items[1:end], dict(zip(self.keywords, items[end:], strict=True))


def method(function: FunctionType, *leading: Value) -> Value:
    return assemble(Closure((), MethodType, Bound(function)), leading)


def partly_applied(function: Value, arguments: Arguments, keywords: Keywords) -> Value:
    form = Closure((), partial, Partial(tuple(keywords)))
    return assemble(form, [function, *arguments, *keywords.values()])


def call(code: Code, closure: Value, arguments: Arguments, keywords: Keywords, use: Use) -> Value:
    callee, leading = opened(code, closure)
    return functions.call(code, callee, [*leading, *arguments], keywords, use)


def opened(code: Code, closure: Value) -> tuple[Callee, Arguments]:
    """Of one of the rules' own functions."""
    if isinstance(target := closure.type.target, Bound):
        return callee_of(code, target.function), items_of(closure)
    return target.opened(code, items_of(closure))  # type: ignore[no-any-return]


def local(frame: Frame, callee: Callee) -> Value:
    variables: Variables = {}
    owners = {name: owner for name in callee.scope.free if (owner := owner_of(frame, name))}
    for name, owner in sorted(owners.items()):
        if box := box_of(owner, name):
            variables[box_name(name)] = box
        elif _is_settled(owner, name, callee.definition):
            variables[name] = owner.variables[name]
        else:
            return functions.local_function(frame.code, callee)
    names = tuple(callee.defaults), tuple(variables), frozenset(owners)
    target = Local(callee.definition, callee.function, *names, frame.scope)
    return assemble(Closure((), target=target), [*callee.defaults.values(), *variables.values()])


def _is_settled(owner: Frame, name: str, definition: ast.AST) -> bool:
    type_ = owner.variables.get(name, Value(UNBOUND)).type
    if type_ is UNBOUND or isinstance(type_, Conflict | Maybe) or holds(type_, Deferred):
        return False
    if isinstance(owner, Captured):
        return True
    is_comprehension = owner.names is not owner.scope.names
    return not is_comprehension and not owner.scope.may_assign_after(name, definition)
