"""Calls to the rules' own functions.

A function is compiled once for each set of argument types. A generator, a local function, and a
function that takes or returns one, is instead written out where it is used.
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from outplay.compiler import probes, source
from outplay.compiler.model.code import Code, DeadEnd, define_function, write_function
from outplay.compiler.model.conversion import convert
from outplay.compiler.model.flow import RESULT, Edge, Variables, merge
from outplay.compiler.model.inference import as_argument, require
from outplay.compiler.model.llvm import I64, POINTER
from outplay.compiler.model.replacement import Replacement
from outplay.compiler.model.types import NEVER, Array, Deferred, List, Owner, Tuple, Value
from outplay.compiler.model.values import items_of, known, lift, make_tuple
from outplay.compiler.operations import sequences
from outplay.compiler.syntax.frame import Frame, Use
from outplay.compiler.syntax.scopes import scope_of
from outplay.compiler.unsupported import Unsupported

Arguments = Sequence[Value]
Keywords = Mapping[str, Value]

_PART_BYTES = 16


@dataclass(frozen=True)
class Callee:
    definition: source.Definition
    function: FunctionType
    defaults: Keywords
    parent: Frame | None = None
    """For a local function or a lambda, the frame whose variables it sees."""

    def frame(self, code: Code, path: tuple[Any, ...], variables: Variables) -> Frame:
        frame = Frame(code, self.function, scope_of(self.definition), path, self.parent)
        for name, value in variables.items():
            frame.bind(name, value)
        return frame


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


def _bind(code: Code, callee: Callee, arguments: Arguments, keywords: Keywords) -> Variables:
    declared, names = callee.definition.args, positional_names(callee.definition)
    if declared.kwarg:
        raise Unsupported("a function with `**` arguments", "name each argument, with no decorator")
    bound = dict(zip(names, arguments, strict=False))
    by_name = {each.arg for each in (*declared.args, *declared.kwonlyargs)} - bound.keys()
    bound = {**callee.defaults, **bound, **keywords}
    needed = [*names, *(each.arg for each in declared.kwonlyargs)]
    has_extra = len(arguments) > len(names) and not declared.vararg
    if has_extra or not keywords.keys() <= by_name or not bound.keys() >= set(needed):
        code.fail("a call with the wrong arguments")
    variables = {name: bound[name] for name in needed}
    if declared.vararg:
        variables[declared.vararg.arg] = make_tuple(arguments[len(names) :])
    return variables


def call(code: Code, callee: Callee, arguments: Arguments, keywords: Keywords, use: Use) -> Value:
    variables, path = _bind(code, callee, arguments, keywords), code.path
    if path[-1] in path[:-1]:
        raise _recursion(callee)
    if scope_of(callee.definition).is_generator:
        return sequences.generator(
            "a generator", lambda body: _feed(callee.frame(code, path, variables), body)
        )
    if not callee.parent and not any(_holds(value.type, Deferred) for value in variables.values()):
        with suppress(_ReturnsDeferred):
            return _call_compiled(code, callee, variables, use)
    return _result_of(callee.frame(code, path, variables), use)


def for_each_result(code: Code, callee: Callee, arguments: Arguments, body: sequences.Body) -> None:
    """Loop over what a function yields or returns, with no list in between.

    The body must not change the position, since it runs before the function has finished.
    """
    _feed(callee.frame(code, code.path, _bind(code, callee, arguments, {})), body)


def _feed(frame: Frame, body: sequences.Body) -> None:
    frame.sink = body
    _result_of(frame, Use.NOTHING)


def _result_of(frame: Frame, use: Use) -> Value:
    code = frame.code
    frame.use = use
    with suppress(DeadEnd):
        frame.run(frame.scope.body)
        with frame.at(frame.scope.body[-1]):
            frame.run([ast.copy_location(ast.Return(None), frame.scope.body[-1])])
    returns = frame.returns
    with frame.at(frame.scope.body[-1]):
        if any(known(edge.variables[RESULT]) is not None for edge in returns):
            returns = [edge for edge in returns if not _fails_if_none(code, edge)]
        result = merge(code, returns, [RESULT])[RESULT]
        require(result.type)
    return result


def _fails_if_none(code: Code, edge: Edge) -> bool:
    """A function often falls off its end only on paper, as after a search that always finds."""
    if known(edge.variables[RESULT]) is not None:
        return False
    code.resume(edge.block)
    with suppress(DeadEnd):
        code.fail("a function that returns None in one case and a value in another")
    return True


class _ReturnsDeferred(Exception):
    pass


@dataclass
class _Compiled:
    function: Any
    result: Any = NEVER
    writes_state: bool = False
    allocates: bool = False
    replacements: Sequence[Replacement] = ()


def _call_compiled(code: Code, callee: Callee, variables: Variables, use: Use) -> Value:
    types = {name: as_argument(value.type) for name, value in variables.items()}
    compiled = _compiled(code, callee, types, use)
    code.writes_state |= compiled.writes_state
    code.replacements += compiled.replacements
    parts = [part for name in types for part in convert(code, variables[name], types[name]).parts]
    out = code.local(I64, len(compiled.result.parts) * _PART_BYTES // 8)
    top = code.read(POINTER, code.heap)
    fault = code.builder.call(compiled.function, [code.table, code.state, code.heap, out, *parts])
    code.pass_on_fault(fault)
    if compiled.result is NEVER:
        code.builder.unreachable()
        raise DeadEnd
    reaches_heap = _holds(compiled.result, List, Array) or _holds(Tuple((*types.values(),)), List)
    if reaches_heap:
        code.allocates |= compiled.allocates
    elif compiled.allocates:
        code.write(top, code.heap)  # all that the call allocated is now out of reach
    results = enumerate(compiled.result.parts)
    return Value(compiled.result, tuple(code.read(t, out, at * _PART_BYTES) for at, t in results))


def _compiled(caller: Code, callee: Callee, types: dict[str, Any], use: Use) -> _Compiled:
    unit, key = caller.unit, (callee.function, use, *types.values())
    if key in unit.functions:
        return unit.functions[key]  # type: ignore[no-any-return]
    if callee.function in unit.in_progress:
        raise _recursion(callee)
    parts = Tuple((*types.values(),)).parts
    name = callee.function.__name__.encode("ascii", "replace").decode()
    compiled = _Compiled(define_function(unit, f"rules.{name}", [POINTER, *parts]))
    _, state, heap, out, *_ = compiled.function.args
    # An argument that is a pointer may lead into the position.
    for pointer in (heap, out) if POINTER in parts else (state, heap, out):
        pointer.add_attribute("noalias")

    def body(code: Code) -> None:
        compiled.result = NEVER
        _, _, _, out, *given = code.function.args
        members = items_of(Value(Tuple((*types.values(),)), tuple(given)))
        result = _result_of(
            callee.frame(code, code.path, dict(zip(types, members, strict=True))), use
        )
        if _holds(result.type, Deferred):
            raise _ReturnsDeferred
        compiled.result = result.type
        for at, part in enumerate(result.parts):
            code.write(part, out, at * _PART_BYTES)

    unit.in_progress.add(callee.function)
    try:
        written = write_function(unit, compiled.function, key, body)
        compiled.writes_state, compiled.replacements = written.writes_state, written.replacements
        compiled.allocates = written.allocates
    except BaseException:
        compiled.function.blocks.clear()
        raise
    finally:
        unit.in_progress.remove(callee.function)
    unit.functions[key] = compiled
    return compiled


def _holds(type_: Any, *forms: type) -> bool:
    if isinstance(type_, Tuple):
        return any(_holds(item, *forms) for item in type_.items)
    return isinstance(type_, forms)


def _recursion(callee: Callee) -> Unsupported:
    name = getattr(callee.definition, "name", "a lambda")
    return Unsupported(f"the recursion in {name}()", "use a loop, with a list as its stack")


def as_value(code: Code, callee: Callable[[], Callee], *leading: Value) -> Value:
    """A function as something to call later, with its first arguments already given."""

    def call_it(arguments: Arguments, keywords: Keywords, use: Use) -> Value:
        return call(code, callee(), [*leading, *arguments], keywords, use)

    return Value(Deferred(call=call_it))
