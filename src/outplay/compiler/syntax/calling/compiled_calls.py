"""A function of the rules as an LLVM function of its own, and the calls to it."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from outplay.compiler.codegen.accesses import seen_by_caller
from outplay.compiler.codegen.code import VOID, Code, DeadEnd, define_function, write_function
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.flow import Variables
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.syntax.calling import recursion
from outplay.compiler.syntax.calling.callees import Callee, result_of
from outplay.compiler.syntax.calling.recursion import Effects
from outplay.compiler.syntax.frames.frame import Frame, Use
from outplay.compiler.types.catalog import (
    NEVER,
    Array,
    Copy,
    Deferred,
    Instance,
    List,
    Span,
    Tuple,
    Value,
)
from outplay.compiler.types.dtypes import holds_objects
from outplay.compiler.types.inferring.widening import as_argument
from outplay.compiler.types.llvm import I32, I64, POINTER
from outplay.compiler.types.traversal import holds, within
from outplay.compiler.types.values import items_of

Body = Callable[[Code, Variables], Value]
Opener = Callable[[Code, Variables], Frame]

_PART_BYTES = 16


class ReturnsDeferred(Exception):
    pass


@dataclass
class _Compiled:
    function: Any
    types: dict[str, Any]
    effects: Effects

    @property
    def arguments(self) -> Tuple:
        return Tuple((*self.types.values(),))


def call(code: Code, callee: Callee, variables: Variables, use: Use) -> Value:
    unit, types = code.unit, {name: as_argument(value.type) for name, value in variables.items()}
    is_watched = bool(code.catchers)
    key = (callee.identity, use, is_watched, *types.values())

    def body(inner: Code, given: Variables) -> Value:
        inner.catchers = [inner.hand_to_caller] * is_watched
        result = result_of(callee.frame(inner, inner.path, given), use)
        if holds(result.type, Deferred):
            raise ReturnsDeferred
        return result

    if key not in unit.functions:
        compiled = _declare(unit, callee, types)
        unit.in_progress.add(callee.identity)
        try:
            compiled.effects = _write(unit, compiled, key, body)
        finally:
            unit.in_progress.remove(callee.identity)
        unit.functions[key] = compiled
    return _invoke(code, unit.functions[key], variables)


def call_recursive(code: Code, callee: Callee, variables: Variables, use: Use, body: Body) -> Value:
    unit, key = code.unit, (callee.identity, use)
    assumed = recursion.version(code, callee, key)
    assumed.admit(code, {name: value.type for name, value in variables.items()})

    def checked_body(inner: Code, given: Variables) -> Value:
        recursion.enter(inner)
        result = body(inner, given)
        return convert(inner, result, assumed.result_type(inner, result.type))

    if key not in unit.functions:
        earlier = dict(unit.functions)
        compiled = unit.functions[key] = _declare(unit, callee, assumed.types)
        compiled.effects = assumed.effects
        try:
            assumed.learn(code, _write(unit, compiled, key, checked_body))
        except BaseException:
            unit.functions = earlier  # those written since may call it
            write_function(unit, compiled.function, key, lambda inner: inner.fail(VOID))
            raise
        compiled.effects = assumed.effects
    compiled = unit.functions[key]
    if compiled.types == assumed.types:
        return _invoke(code, compiled, variables)
    # This pass is void, but what follows the call has more to teach it.
    code.inference.is_stale, result = True, assumed.effects.result
    if result is NEVER:
        code.fail(VOID)
    return _result(code, result, _room_for(code, result))


def _declare(unit: Unit, callee: Callee, types: dict[str, Any]) -> _Compiled:
    parts = Tuple((*types.values(),)).parts
    name = callee.name.encode("ascii", "replace").decode()
    function = define_function(unit, f"rules.{name}", [POINTER, *parts])
    _, state, heap, out, *_ = function.args
    # An argument that is a pointer may lead into the position.
    for pointer in (heap, out) if POINTER in parts else (state, heap, out):
        pointer.add_attribute("noalias")
    return _Compiled(function, types, Effects())


def _write(unit: Unit, compiled: _Compiled, key: Hashable, body: Body) -> Effects:
    result_type = NEVER

    def write(code: Code) -> None:
        nonlocal result_type
        result_type = NEVER
        code.note(compiled.arguments)
        _, _, _, out, *given = code.function.args
        members = items_of(Value(compiled.arguments, tuple(given)))
        result = body(code, dict(zip(compiled.types, members, strict=True)))
        result_type = result.type
        for at, part in enumerate(result.parts):
            code.write(part, out, at * _PART_BYTES)

    try:
        code = write_function(unit, compiled.function, key, write)
    except BaseException:
        compiled.function.blocks.clear()
        raise
    shares_heap = holds(compiled.arguments, List, Instance, Array)
    accesses = seen_by_caller(
        code.accesses, shares_heap, code.is_in_arena if unit.layout.boxed else None
    )
    return Effects(
        result_type, code.writes_state, code.allocates, code.recurses, accesses, code.raised
    )


def _invoke(code: Code, compiled: _Compiled, variables: Variables) -> Value:
    effects, types = compiled.effects, compiled.types
    code.writes_state |= effects.writes_state
    parts = [part for name in types for part in convert(code, variables[name], types[name]).parts]
    out, top = _room_for(code, effects.result), code.top()
    with recursion.deeper(code) if effects.recurses else nullcontext():
        given = [code.table, code.state, code.heap, out, *parts]
        fault = code.builder.call(compiled.function, given)
    if effects.raised or effects.result is not NEVER:
        code.accesses += effects.accesses
    for number, exception in effects.raised.items():
        code.allocates |= effects.allocates
        code.throw_unless(
            code.builder.icmp_signed("!=", fault, I32(number)), exception, "an exception"
        )
    code.pass_on_fault(fault)
    if effects.result is NEVER:
        code.builder.unreachable()
        raise DeadEnd
    code.note(effects.result)
    if _reaches_heap(code, compiled):
        code.allocates |= effects.allocates
    elif effects.allocates:
        code.release(top)  # no variable can reach what the call allocated
    return _result(code, effects.result, out)


def _reaches_heap(code: Code, compiled: _Compiled) -> bool:
    rows = [Span] * code.inference.copies_game
    is_returned = holds(compiled.effects.result, List, Instance, Array, Copy, *rows)
    kinds = (each.kind for each in within(compiled.arguments) if isinstance(each, Array))
    return (
        is_returned or holds(compiled.arguments, List, Instance) or any(map(holds_objects, kinds))
    )


def _room_for(code: Code, result: Any) -> Any:
    return code.local(I64, len(result.parts) * _PART_BYTES // 8)


def _result(code: Code, type_: Any, out: Any) -> Value:
    parts = (code.read(part, out, at * _PART_BYTES) for at, part in enumerate(type_.parts))
    return Value(type_, tuple(parts))
