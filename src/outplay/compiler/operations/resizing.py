"""Changing a list's length.

A new list doubles on the scratch heap. A list in the position has a fixed capacity, after its
length. If it outgrows that, a check fails and the rules are compiled again with more room.
"""

from collections import deque
from typing import Any

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.code import SCRATCH_BYTES, Code
from outplay.compiler.codegen.replacement import Aliasing
from outplay.compiler.operations import meddling, sequences
from outplay.compiler.operations.sequences import CAPACITY, DATA, LENGTH
from outplay.compiler.reading import data
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import Inline, InlineArray, List, Owners, Span, Value
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.llvm import I32, I64, IR, POINTER
from outplay.compiler.types.traversal import within

CAPACITIES = (16, 64, 256, 1024, 4096)


def outgrown(owners: Owners, capacity: int) -> set[str]:
    """As `Check.widens`: the lists of these fields need more room than this."""
    return {f"{owner.name} > {capacity}" for owner in owners}


def let_grow(code: Code, cell: Any, owners: Owners) -> None:
    """Give the lists that hold this cell's items a length of their own, and spare room."""
    failed = [size for size in CAPACITIES if outgrown(owners, size) & code.unit.wide]
    needed = max([2 * cell.longest - 1, *failed])
    cell.make_room(next((size for size in CAPACITIES if size > needed), CAPACITIES[-1]))


def _let_items_move(rows: Span) -> None:
    for row in within(rows.cell.type):
        if isinstance(row, Inline | InlineArray):
            if isinstance(row, InlineArray) or row.kind not in data.IMMUTABLE:
                raise Aliasing(
                    "taking a list out of another in the position, or putting one in between",
                    "make the inner ones tuples, or keep their number fixed and empty those unused",
                    rows.owners,
                )
            row.cell.mark(Trait.REPLACED)


def resize(code: Code, target: Value, start: IR, removed: IR, added: IR) -> None:
    """Make `added` unset items stand where `removed` items did, from `start` on."""
    if isinstance(target.type, Span):
        _let_items_move(target.type)
    code.note(target.type, How.WRITE)
    if sequences.kind_of(target) is deque:
        meddling.note_removal(code, target.type)
    builder, size = code.builder, I64(layout.size_of(target.type.cell.type))
    old = sequences.length_of(code, target).ir
    new = builder.add(builder.sub(old, removed), added)
    reserve(code, target, new)
    tail, moved = (builder.add(start, count) for count in (removed, added))
    to, source = (sequences.item_address(code, target, place) for place in (moved, tail))
    code.copy_bytes(to, source, builder.mul(builder.sub(old, tail), size))
    if isinstance(target.type, Span):
        # Unused room stays zero, since a position's key is made from all its bytes.
        freed = builder.mul(code.call("llvm.smax.i64", I64, builder.sub(old, new), I64(0)), size)
        code.clear_bytes(sequences.item_address(code, target, new), freed)
    set_length(code, target, new)


def reserve(code: Code, target: Value, length: IR) -> None:
    builder, type_ = code.builder, target.type
    if isinstance(type_, Span):
        room = type_.cell.room
        fits = builder.icmp_signed("<=", length, I64(room))
        code.check(fits, f"a list of more than {room:,} items", outgrown(type_.owners, room))
        return
    header, size = target.ir, I64(layout.size_of(type_.cell.type))
    is_full = builder.icmp_signed(">", length, code.read(I64, header, CAPACITY))
    with builder.if_then(is_full, likely=False):
        # Items that take no room would never exhaust the heap.
        code.check(builder.icmp_signed("<", length, I64(SCRATCH_BYTES)), "a huge list")
        capacity = builder.mul(length, I64(2))
        larger = code.allocate(builder.mul(capacity, size))
        used = builder.mul(code.read(I64, header, LENGTH), size)
        code.copy_bytes(larger, code.read(POINTER, header, DATA), used)
        code.write(larger, header, DATA)
        code.write(capacity, header, CAPACITY)


def set_length(code: Code, target: Value, length: IR) -> None:
    if isinstance(target.type, List):
        code.write(length, target.ir, LENGTH)
    else:
        code.write(code.builder.trunc(length, I32), target.ir, -layout.LENGTH_BYTES)
