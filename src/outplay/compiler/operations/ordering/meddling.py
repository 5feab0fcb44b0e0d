"""A set, a dict or a deque that a loop over it changes, though its size ends up the same.

Python notices that too. Each hook counts its removals, and a loop whose body may both take from
its own container and add to it requires that the count stand still.
"""

from collections.abc import Callable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.heap import REMOVALS
from outplay.compiler.operations.ordering import order
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.llvm import I64

MEDDLED = "a set, a dict or a deque that changed in a loop over it"


def _event(name: str, row: Any) -> str:
    """As a place that is read, so that callers hear of it."""
    return f"{name} {id(row.cell.root)}"


def note_removal(code: Code, row: Any) -> None:
    code.note(_event("removal", row))
    row.cell.mark(Trait.SHRINKS)
    count = code.builder.add(code.read(I64, code.heap, REMOVALS), I64(1))
    code.write(count, code.heap, REMOVALS)


def note_addition(code: Code, row: Any) -> None:
    code.note(_event("addition", row))


def watching(
    code: Code, row: Any, length: Callable[[], Value] | None, body: order.Body
) -> order.Body:
    """The body of a loop over this row. A deque gives its `length`, and notes no additions."""

    def visit(item: Value) -> None:
        first, removals = len(code.accesses), code.read(I64, code.heap, REMOVALS)
        before = length and length().ir
        body(item)
        events = {each.thing for each in code.accesses[first:] if type(each.thing) is str}
        if length:
            code.check(code.builder.icmp_signed("==", length().ir, before), MEDDLED)
        if _event("removal", row) in events and (length or _event("addition", row) in events):
            now = code.read(I64, code.heap, REMOVALS)
            code.check(code.builder.icmp_signed("==", now, removals), MEDDLED)

    return order.passing_to(body, visit)


def guarded(code: Code, row: Any, length: Callable[[], Value]) -> Callable[[], Value]:
    """The length, for an iterator that cannot see the code between its steps."""
    first, removals = length(), code.read(I64, code.heap, REMOVALS)

    def same_length() -> Value:
        code.check(code.builder.icmp_signed("==", length().ir, first.ir), MEDDLED)
        if row.cell.has(Trait.SHRINKS):
            now = code.read(I64, code.heap, REMOVALS)
            code.check(code.builder.icmp_signed("==", now, removals), MEDDLED)
        return first

    return same_length
