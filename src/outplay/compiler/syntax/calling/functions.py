"""Calls to the rules' own functions.

A function is compiled once for each set of argument types. A generator, a local function, and a
function that takes or returns one, is instead written out where it is used, unless it is recursive.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Variables
from outplay.compiler.operations import looping
from outplay.compiler.syntax.calling import (
    compiled_calls,
    local_caches,
    recursion,
    recursive_generators,
)
from outplay.compiler.syntax.calling.callees import (
    Arguments,
    Callee,
    Keywords,
    LocalFunction,
    bind,
    callee_of,
    feed,
    result_of,
)
from outplay.compiler.syntax.calling.environments import Environment
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import Deferred, Value
from outplay.compiler.types.traversal import holds

__all__ = ["Arguments", "Callee", "Keywords", "callee_of"]


def call(code: Code, callee: Callee, arguments: Arguments, keywords: Keywords, use: Use) -> Value:
    if results := callee.defaults.get(local_caches.RESULTS):
        defaults = {name: each for name, each in callee.defaults.items() if each is not results}
        plain = replace(callee, defaults=defaults)
        compute = partial(call, code, plain, arguments, keywords, Use.VALUE)
        return local_caches.recalled(code, results, arguments, keywords, compute)
    variables, path = bind(code, callee, arguments, keywords), code.path
    if callee.identity in code.inference.recursions:
        return _call_recursive(code, callee, variables, use)
    if path[-1] in path[:-1] or callee.identity in code.unit.in_progress:
        recursion.discover(code, callee)
    if callee.scope.is_generator:
        return looping.generator(
            "a generator", lambda body: feed(callee.frame(code, path, variables), body)
        )
    if not callee.parent and not any(holds(value.type, Deferred) for value in variables.values()):
        with suppress(compiled_calls.ReturnsDeferred):
            return compiled_calls.call(code, callee, variables, use)
    return result_of(callee.frame(code, path, variables), use)


def _call_recursive(code: Code, callee: Callee, variables: Variables, use: Use) -> Value:
    def frame_in(environment: Environment, inner: Code, given: Variables) -> Any:
        rebuilt = environment.rebuilt(inner, given, local_function)
        return rebuilt.frame(inner, inner.path, {name: given[name] for name in variables})

    def prepare() -> tuple[Variables, compiled_calls.Opener]:
        environment = Environment(callee)
        return variables | environment.values, partial(frame_in, environment)

    if callee.scope.is_generator:
        return recursive_generators.generator(code, callee, prepare)
    given, open_frame = prepare()
    return compiled_calls.call_recursive(
        code, callee, given, use, lambda inner, values: result_of(open_frame(inner, values), use)
    )


def for_each_result(code: Code, callee: Callee, arguments: Arguments, body: looping.Body) -> None:
    """Loop over what a function yields or returns, with no list in between.

    The body must not change the position, since it runs before the function has finished.
    """
    feed(callee.frame(code, code.path, bind(code, callee, arguments, {})), body)


def standing_in(function: Any) -> Callable[..., Value]:
    """The implementation of a built-in, from a plain function. Each call has types of its own."""

    def implementation(code: Code, /, *arguments: Value, **keywords: Value) -> Value:
        callee = callee_of(code, function)
        frame = partial(callee.frame, code, code.path, bind(code, callee, arguments, keywords))
        if callee.scope.is_generator:
            return looping.generator(f"{function.__name__}()", lambda body: feed(frame(), body))
        return result_of(frame(), Use.VALUE)

    return implementation


def local_function(code: Code, callee: Callee) -> Value:
    return Value(LocalFunction(call=partial(call, code, callee), callee=callee))
