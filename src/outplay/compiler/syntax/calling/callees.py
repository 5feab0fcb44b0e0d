"""One of the rules' own functions: its arguments, and its body written out in a frame."""

import ast
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import RESULT, Variables, merge
from outplay.compiler.operations import looping
from outplay.compiler.operations.containers import dicts
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import probes, source
from outplay.compiler.syntax.calling.captures import SharingFrame
from outplay.compiler.syntax.frames.frame import Frame, Use
from outplay.compiler.syntax.frames.scopes import Scope, scope_of
from outplay.compiler.types.catalog import Deferred, Named, Owner, Value
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.values import assemble, items_of, known, lift, make_tuple

Arguments = Sequence[Value]
Keywords = Mapping[str, Value]

FALLS_OFF = "None at the end"
"""As `Check.widens`: functions that return values may also return None by reaching their end."""


@dataclass(frozen=True)
class Callee:
    definition: source.Definition
    function: FunctionType
    defaults: Keywords
    parent: Frame | None = None
    """For a local function or a lambda, the frame whose variables it sees."""

    @property
    def scope(self) -> Scope:
        return scope_of(self.definition)

    @property
    def identity(self) -> Hashable:
        return self.function, self.definition

    @property
    def name(self) -> str:
        return getattr(self.definition, "name", "lambda")

    def frame(self, code: Code, path: tuple[Any, ...], variables: Variables) -> Frame:
        form = SharingFrame if self.scope.shared or self.scope.nonlocals else Frame
        frame = form(code, self.function, self.scope, path, self.parent)
        frame.list_arguments(self.definition, variables)
        if isinstance(frame, SharingFrame):
            with frame.at(self.definition):
                frame.open_boxes()
        for name, value in variables.items():
            if isinstance(value.type, Named) and not self.scope.only_passes_on(name):
                with frame.at(self.definition):
                    value = _as_dict(code, value)
            frame.bind(name, value)
        return frame


@dataclass(frozen=True, eq=False)
class LocalFunction(Deferred):
    """One that sees the variables of a frame as they are when it is called."""

    callee: Any = None


def _as_dict(code: Code, named: Value) -> Value:
    result = dicts.new(code, role="keywords")
    for name, value in zip(named.type.names, items_of(named), strict=True):
        dicts.set_item(code, result, lift(name), value)
    return result


def callee_of(code: Code, function: FunctionType) -> Callee:
    read = code.unit.assumptions.read
    read(probes.code, function)
    definition = source.definition_of(function)
    positional = reversed(read(probes.defaults, function))
    defaults = dict(zip(reversed(positional_names(definition)), positional, strict=False))
    if definition.args.kwonlyargs:
        defaults |= read(probes.keyword_defaults, function)
    owner = Owner("a default argument", is_field=False)
    values = {name: lift(value, owner) for name, value in defaults.items()}
    return Callee(definition, function, values)


def positional_names(definition: source.Definition) -> list[str]:
    return [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]


def bind(code: Code, callee: Callee, arguments: Arguments, keywords: Keywords) -> Variables:
    declared, names = callee.definition.args, positional_names(callee.definition)
    bound = dict(zip(names, arguments, strict=False))
    by_name = {each.arg for each in (*declared.args, *declared.kwonlyargs)}
    others = {name: value for name, value in keywords.items() if name not in by_name}
    named = {name: value for name, value in keywords.items() if name in by_name}
    is_repeated = not named.keys().isdisjoint(bound)
    bound = {**callee.defaults, **bound, **named}
    needed = [*names, *(each.arg for each in declared.kwonlyargs)]
    has_extra = (len(arguments) > len(names) and not declared.vararg) or (
        others and not declared.kwarg
    )
    if has_extra or is_repeated or not bound.keys() >= set(needed):
        code.fail("a call with the wrong arguments")
    variables = {name: bound[name] for name in needed}
    if declared.vararg:
        variables[declared.vararg.arg] = make_tuple(arguments[len(names) :])
    if declared.kwarg:
        variables[declared.kwarg.arg] = assemble(Named((), names=tuple(others)), others.values())
    return variables


def feed(frame: Frame, body: looping.Body) -> None:
    code, around = frame.code, frame.code.catchers

    def hand_out(item: Value) -> None:
        """No `try` of the generator's sees into the loop that takes its items."""
        own, code.catchers = code.catchers, around
        try:
            body(item)
        finally:
            code.catchers = own

    frame.sink = order.passing_to(body, hand_out) if frame.scope.is_generator else body
    result_of(frame, Use.NOTHING)


def result_of(frame: Frame, use: Use) -> Value:
    code = frame.code
    frame.use = use
    with suppress(DeadEnd):
        frame.run(frame.scope.body)
        with frame.at(frame.scope.body[-1]):
            # It often does so only on paper, as after a search that always finds.
            gives_values = any(known(edge.variables[RESULT]) is not None for edge in frame.returns)
            if gives_values and use is Use.VALUE and FALLS_OFF not in code.unit.wide:
                code.fail("a function that falls off its end", [FALLS_OFF])
            frame.run([ast.copy_location(ast.Return(None), frame.scope.body[-1])])
    with frame.at(frame.scope.body[-1]):
        result = merge(code, frame.returns, [RESULT])[RESULT]
        require(result.type)
    return result
