"""Changing the length of a list on the heap. One that is full moves, to twice the room."""

from collections import deque

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences
from outplay.compiler.operations.ordering import meddling
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.layout import CAPACITY, DATA, LENGTH
from outplay.compiler.types.llvm import I64, IR, POINTER


def resize(code: Code, target: Value, start: IR, removed: IR, added: IR) -> None:
    """Make `added` unset items stand where `removed` items did, from `start` on."""
    code.note(target.type, How.WRITE)
    if sequences.kind_of(target) is deque:
        meddling.note_removal(code, target.type)
    builder, size = code.builder, I64(layout.size_of(target.type.cell.type))
    old = sequences.length_of(code, target).ir
    new = builder.add(builder.sub(old, removed), added)
    if getattr(added, "constant", None) != 0:
        reserve(code, target, new)
    tail, moved = (builder.add(start, count) for count in (removed, added))
    count = builder.sub(old, tail)
    with builder.if_then(builder.icmp_signed(">", count, I64(0))):
        to, source = (sequences.item_address(code, target, place) for place in (moved, tail))
        code.copy_bytes(to, source, builder.mul(count, size))
    set_length(code, target, new)


def reserve(code: Code, target: Value, length: IR) -> None:
    builder, header, cell = code.builder, target.ir, target.type.cell
    cell.note(Trait.GROWS)
    size = I64(layout.size_of(cell.type))
    is_full = builder.icmp_signed(">", length, code.read(I64, header, CAPACITY))
    with builder.if_then(is_full, likely=False):
        # Items that take no room would never exhaust the heap.
        code.check(builder.icmp_signed("<", length, I64(code.unit.room.heap)), "a huge list")
        capacity = builder.mul(length, I64(2))
        larger = code.allocate(builder.mul(capacity, size))
        used = builder.mul(code.read(I64, header, LENGTH), size)
        code.copy_bytes(larger, code.read(POINTER, header, DATA), used)
        code.write(larger, header, DATA)
        code.write(capacity, header, CAPACITY)
        if cell.has(Trait.IN_ARENA):
            code.keep_heap()


def set_length(code: Code, target: Value, length: IR) -> None:
    code.write(length, target.ir, LENGTH)
