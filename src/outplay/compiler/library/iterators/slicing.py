"""`slice`, and its attributes."""

from functools import partial

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations.containers import slices
from outplay.compiler.syntax import slice_stand_ins
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import attribute, implements, method
from outplay.compiler.types.catalog import NONE, Value


@implements(slice)
def _slice(code: Code, first: Value, stop: Value | None = None, step: Value = NONE, /) -> Value:
    return slices.make(first, stop, step) if stop else slices.make(NONE, first, step)


def _bound(at: int, code: Code, cut: Value) -> Value:
    return cases(code, cut, lambda one: slices.bounds_of(one)[at], id)


for _at, _name in enumerate(("start", "stop", "step")):
    attribute(_name, slice)(partial(_bound, _at))


@method("indices", slice)
def _indices(code: Code, cut: Value, length: Value, /) -> Value:
    return standing_in(slice_stand_ins.indices)(code, cut, length)
