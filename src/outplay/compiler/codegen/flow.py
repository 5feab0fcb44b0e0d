"""Values that differ by the path taken: where branches meet, and around a loop."""

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.types.catalog import NEVER, UNBOUND, Conflict, Value
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.inferring.widening import widened
from outplay.compiler.types.llvm import IR
from outplay.compiler.types.traversal import holds_iterator

Variables = dict[str, Value]
RESULT = ""
"""The name under which an expression's value travels along an edge."""
_UNASSIGNED = Value(UNBOUND)
_CARRIED = Conflict("an iterator that a loop hands on to its next turn", "make it a list")
_EXACT_GROWTHS = 2


@dataclass
class Edge:
    """A block that has no terminator yet, and the variables at its end."""

    block: Any
    variables: Variables


@dataclass
class Loop:
    breaks: list[Edge] = field(default_factory=list)
    continues: list[Edge] = field(default_factory=list)


def merge(code: Code, edges: list[Edge], live: Collection[str] | None = None) -> Variables:
    """Go on where these edges meet, with each variable in a type that suits them all."""
    edges = [edge for edge in edges if not edge.block.is_terminated]  # refused code is closed off
    if not edges:
        raise DeadEnd
    if len(edges) == 1:
        code.resume(edges[0].block)
        return edges[0].variables
    merged: Variables = {}
    joined: dict[str, Any] = {}
    for name in sorted({name for edge in edges for name in edge.variables}):
        values = [edge.variables.get(name, _UNASSIGNED) for edge in edges]
        if all(value is values[0] for value in values):
            merged[name] = values[0]
        elif live is None or name in live:
            joined[name] = reduce(code.inference.join, [value.type for value in values])

    code.needs_spills |= any(map(holds_iterator, joined.values()))
    meeting, arrivals = code.new_block(), []
    for edge in edges:
        code.resume(edge.block)
        with suppress(DeadEnd):
            converted = {
                name: convert(code, edge.variables.get(name, _UNASSIGNED), type_)
                for name, type_ in joined.items()
            }
            arrivals.append((code.builder.block, converted))
            code.builder.branch(meeting)
    code.resume(meeting)
    if not arrivals:
        code.builder.unreachable()
        raise DeadEnd
    for name, type_ in joined.items():
        merged[name] = Value(type_, tuple(code.builder.phi(part) for part in type_.parts))
        for block, converted in arrivals:
            for phi, part in zip(merged[name].parts, converted[name].parts, strict=True):
                phi.add_incoming(part, block)
    return merged


class Exits:
    """The ways out of a piece of code, each with its result."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._edges: list[Edge] = []

    def add(self, value: Value) -> None:
        """Leave here. The caller must not write more code on this path."""
        self._edges.append(Edge(self._code.builder.block, {RESULT: value}))

    def add_from(self, block: Any, value: Value) -> None:
        self._edges.append(Edge(block, {RESULT: value}))

    def add_if(self, condition: IR, value: Value) -> None:
        leaving, staying = self._code.split(condition)
        self._edges.append(Edge(leaving, {RESULT: value}))
        self._code.resume(staying)

    def finish(self, body: Callable[[], Value]) -> Value:
        """Write the body, whose own result is the last way out, and go on where all meet."""
        with suppress(DeadEnd):
            self.add(body())
        return self.meet()

    @property
    def is_empty(self) -> bool:
        return not self._edges

    def meet(self) -> Value:
        result = merge(self._code, self._edges)[RESULT]
        require(result.type)
        return result


def choose(code: Code, condition: IR, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    exits = Exits(code)
    if_yes, if_no = code.split(condition)
    code.resume(if_yes)
    with suppress(DeadEnd):
        exits.add(yes())
    code.resume(if_no)
    return exits.finish(no)


class Register:
    """A variable that a loop carries. If its type proves too narrow, the function is redone."""

    def __init__(self, code: Code, name: Hashable, first: Value) -> None:
        self._code = code
        self._key = (*code.path, name)
        self._type = self._admit(first.type)
        code.note(self._type)
        self._slots = [code.local(part) for part in self._type.parts]
        self.set(first)

    @property
    def type(self) -> Any:
        return self._type

    def _admit(self, type_: Any) -> Any:
        inference = self._code.inference
        old, growths = inference.loop_types.get(self._key, (NEVER, 0))
        new = inference.join(old, _CARRIED if holds_iterator(type_) else type_)
        if new != old:
            new = widened(old, new) if growths > _EXACT_GROWTHS else new
            inference.loop_types[self._key] = new, growths + 1
        return new

    def set(self, value: Value) -> None:
        code = self._code
        if code.inference.join(self._type, value.type) != self._type:
            self._admit(value.type)
            code.is_stale = True
            return
        for part, slot in zip(convert(code, value, self._type).parts, self._slots, strict=True):
            code.builder.store(part, slot)

    def get(self) -> Value:
        pairs = zip(self._slots, self._type.parts, strict=True)
        return Value(self._type, tuple(self._code.builder.load(slot, typ=t) for slot, t in pairs))
