"""Lets code use a value from a block that does not dominate it.

An iterator that was chosen by a condition is written out after the branches have met, with values
from its own branch. Here they go through the stack, and LLVM then puts them back in registers.
"""

from typing import Any

from llvmlite import ir

from outplay.compiler.types.llvm import POINTER


def spill_shared_values(function: Any) -> None:
    entry, slots = ir.IRBuilder(function.blocks[0]), {}
    entry.position_at_start(function.blocks[0])

    def reloaded(value: Any, block: Any, before: Any) -> Any:
        is_made = isinstance(value, ir.Instruction) and not isinstance(value, ir.AllocaInstr)
        if not is_made or value.parent is block:
            return value
        builder = ir.IRBuilder(block)
        if id(value) not in slots:
            slots[id(value)] = slot = entry.alloca(value.type)
            slot.type = POINTER
            builder.position_before(value.parent.terminator)
            builder.store(value, slot)
        builder.position_before(before)
        return builder.load(slots[id(value)], typ=value.type)

    for user in [each for block in function.blocks for each in block.instructions]:
        if isinstance(user, ir.PhiInstr):
            user.incomings = [(reloaded(v, at, at.terminator), at) for v, at in user.incomings]
            continue
        user.operands = [reloaded(value, user.parent, user) for value in user.operands]
        if isinstance(user, ir.GEPInstr):
            user.pointer, *user.indices = user.operands
        elif isinstance(user, ir.ExtractValue):
            (user.aggregate,) = user.operands
