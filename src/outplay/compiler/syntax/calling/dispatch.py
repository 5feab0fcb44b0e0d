"""A call whose callee depends on the path taken: a method of one of several classes, say.

Iterators do not meet where branches do. So a branch that would call a generator gives that callee
instead, and the call is written out in the loop that takes its items.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from outplay.compiler.codegen.cases import Group, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import looping
from outplay.compiler.reading import data
from outplay.compiler.syntax.calling import closures
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import NONE, Bound, Closure, Value
from outplay.compiler.types.values import known


@dataclass(frozen=True)
class _Postponed:
    target: Any


def call_each(
    code: Code,
    subject: Value,
    group: Group,
    callee_for: Callable[[Value], Value],
    call: Callable[[Value], Value],
    use: Use,
) -> Value:
    path, postponed = code.path, []

    def start(form: Value) -> Value:
        callee = callee_for(form)
        if use is Use.VALUE and (closure := _as_generator(code, callee)):
            postponed.append(target := _Postponed(closure.type.target))
            return Value(replace(closure.type, target=target), closure.parts)
        return use.of(code, call(callee))

    def finish(form: Value, body: looping.Body) -> Value:
        if isinstance(form.type, Closure) and form.type.target in postponed:
            outer, code.path = code.path, path
            try:
                form = call(Value(replace(form.type, target=form.type.target.target), form.parts))
            finally:
                code.path = outer
        looping.iterate(code, form, body)
        return NONE

    result = cases(code, subject, start, group)
    if not postponed:
        return result
    return looping.generator(
        "a generator", lambda body: cases(code, result, lambda form: finish(form, body))
    )


def _as_generator(code: Code, callee: Value) -> Value | None:
    if isinstance(function := known(callee), FunctionType) and not data.is_from_library(function):
        callee = closures.method(function)
    if not isinstance(getattr(callee.type, "target", None), Bound | closures.Local):
        return None
    opened, _ = closures.opened(code, callee)
    return callee if opened.scope.is_generator else None
