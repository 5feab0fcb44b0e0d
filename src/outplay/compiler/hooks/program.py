"""Compiled rules: their machine code, and a table of hooks that runs it."""

import ctypes
import struct
from typing import Any, NamedTuple

from outplay.compiler.codegen import heap
from outplay.compiler.codegen.unit import Check, Foreign, Unit
from outplay.compiler.hooks.move_format import MoveFormat
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.types import aliases
from outplay.compiler.types.field_use import FieldUse
from outplay.compiler.types.fields import MAX_ARENA_BYTES, Packed, PositionLayout
from outplay.compiler.types.layout import OVERREAD
from outplay.compiler.types.packing import Misfit
from outplay.compiler.unsupported import Unsupported
from outplay.native import cache, machine_code
from outplay.native.binding import Binding
from outplay.native.forms import HOOKS
from outplay.native.rules import MAX_PLAYOUT, MAX_PLY

EXPORTS = [f"hook.{hook}" for hook in HOOKS]
HISTORY_GROWTH = 4 * (MAX_PLY + MAX_PLAYOUT)
"""The items that one line of a search may add to the root's history."""
_WORD = 8


def digest_of(unit: Unit, text: str) -> str:
    """Of the code itself, so that no edit to the rules, however indirect, can leave it stale."""
    return cache.digest(text, bytes(unit.pool), *sorted(unit.wide))


class Blueprint(NamedTuple):
    """What a translation decided, in a form that can be saved."""

    key: str
    """Of its object code, in the cache."""
    wide: frozenset[str]
    layout: PositionLayout
    use: FieldUse
    checks: dict[int, Check]
    move_format: MoveFormat
    pool: bytes

    @classmethod
    def of(cls, unit: Unit, key: str) -> "Blueprint":
        checks = {fault: check for check, fault in unit.checks.items()}
        move_format = MoveFormat(unit.inference.cell("move").type, unit.wide)
        return cls(key, unit.wide, unit.layout, unit.use, checks, move_format, bytes(unit.pool))


class Program:
    """The rules of one class, compiled for one layout and one set of constants."""

    def __init__(
        self, blueprint: Blueprint, code: bytes, assumptions: Assumptions, foreign: Foreign
    ) -> None:
        self.key, self.wide, self.layout, self._use, self.checks, self.move_format, pool = blueprint
        self._assumptions = assumptions
        self._library = machine_code.Library(code)
        self.hooks = {hook: self._library.address(f"hook.{hook}") for hook in HOOKS}
        self.hooks["play_once"] = self.hooks["play"]

        self._foreign = foreign
        self.pool = (ctypes.c_char * len(pool)).from_buffer_copy(pool)
        for offset, _, addresses in foreign.values():
            (ctypes.c_uint64 * len(addresses)).from_buffer(self.pool, offset)[:] = [*addresses]

    @classmethod
    def of(cls, unit: Unit, code: bytes, key: str) -> "Program":
        return cls(Blueprint.of(unit, key), code, unit.assumptions, unit.foreign)

    def suits(self, game: Any) -> bool:
        if not self._assumptions.hold_for(game):
            return False
        try:
            packed = self.layout.pack(game)
            is_shared = aliases.sharing(game, self._use, self.layout, packed)
        except (Misfit, Unsupported):
            return False
        return not is_shared and len(packed.arena) <= MAX_ARENA_BYTES


class NativeRules(Binding):
    compiled = True

    def __init__(self, game: Any, program: Program) -> None:
        super().__init__(game)
        self.program = program
        positions = self.memory.array(ctypes.c_char, program.layout.size * (MAX_PLY + 1) + OVERREAD)
        self.rules.positions = ctypes.cast(positions, ctypes.c_void_p)
        scratch = self.memory.array(ctypes.c_char, heap.SCRATCH_BYTES)
        self.rules.scratch = ctypes.cast(scratch, ctypes.c_void_p)
        self.rules.constants = ctypes.addressof(program.pool)
        for hook, address in program.hooks.items():
            setattr(self.rules, f"{hook}_hook", address)

    def set_root(self, game: Any) -> None:
        self.set_packed_root(self.pack(game))

    def pack(self, game: Any) -> Packed:
        return self.program.layout.pack(game, self.rules.scratch)

    def set_packed_root(self, root: Packed) -> None:
        layout, scratch = self.program.layout, self.rules.scratch
        ctypes.memmove(self.rules.positions, root.fixed, layout.size)
        if layout.history:
            self._set_history(root.history)
        if layout.boxed:
            ctypes.memmove(scratch + heap.ARENAS, root.arena, len(root.arena))
            for word in (heap.LOADED, heap.DEEPEST):
                ctypes.memset(scratch + word, 0, _WORD)

    def _set_history(self, items: bytes) -> None:
        needed = len(items) // _WORD + HISTORY_GROWTH
        if needed > self.rules.history_room:
            self.rules.history_room = room = 1 << needed.bit_length()
            self.rules.history = ctypes.cast(self.memory.array(int, room), ctypes.c_void_p)
        ctypes.memmove(self.rules.history, items, len(items))

    def position_at(self, ply: int) -> Packed:
        layout, scratch, history, arena = self.program.layout, self.rules.scratch, b"", b""
        fixed = ctypes.string_at(self.rules.positions + ply * layout.size, layout.size)
        if layout.history:
            (length,) = struct.unpack_from("I", fixed, layout.offsets[layout.history])
            history = ctypes.string_at(self.rules.history, length * _WORD)
        if layout.boxed:
            start, used = struct.unpack_from("2I", fixed, layout.arena_header)
            arena = ctypes.string_at(scratch + heap.ARENAS + start, used)
        return Packed(fixed, history, arena, scratch)

    def code_of(self, move: Any) -> int | None:
        return self.program.move_format.code_of(move)
