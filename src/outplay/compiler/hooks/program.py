"""Compiled rules: their machine code, and a table of hooks that runs it."""

import copy
import ctypes
import struct
from typing import Any, NamedTuple

from outplay.compiler.codegen import heap
from outplay.compiler.codegen.unit import Check, Foreign, Unit
from outplay.compiler.hooks.move_format import MoveFormat
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.samples import Sample
from outplay.compiler.types.layout import OVERREAD
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.position import aliases, settings
from outplay.compiler.types.position.field_use import FieldUse
from outplay.compiler.types.position.fields import MAX_ARENA_BYTES, Packed, PositionLayout
from outplay.compiler.types.position.settings import Setting
from outplay.compiler.unsupported import Unsupported
from outplay.native import cache, machine_code
from outplay.native.binding import Binding
from outplay.native.forms import HOOKS
from outplay.native.rules import MAX_PLAYOUT, MAX_PLY

EXPORTS = [f"hook.{hook}" for hook in HOOKS]
HISTORY_GROWTH = 4 * (MAX_PLY + MAX_PLAYOUT)
"""The items that one line of a search may add to the root's history."""
MAX_SIBLINGS = 16
_WORD = 8
_KEY_HOOK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)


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
    settings: dict[str, Setting]
    sample: Sample

    @classmethod
    def of(cls, unit: Unit, key: str) -> "Blueprint":
        checks = {fault: check for check, fault in unit.checks.items()}
        move_format = MoveFormat(unit.inference.cell("move").type, unit.wide)
        parts = unit.layout, unit.use, checks, move_format, bytes(unit.pool), unit.settings
        return cls(key, unit.wide, *parts, unit.sample())


class Program:
    """The rules of one class, compiled for one layout and one set of constants."""

    def __init__(
        self, blueprint: Blueprint, code: bytes, assumptions: Assumptions, foreign: Foreign
    ) -> None:
        self.blueprint, pool = blueprint, blueprint.pool
        self.key, self.wide, self.layout = blueprint.key, blueprint.wide, blueprint.layout
        self.checks, self.move_format = blueprint.checks, blueprint.move_format
        self._settings: tuple[bytes, ...] = ()
        self._siblings: dict[tuple[bytes, ...], Program] = {}
        """The same code with other settings. A table is reused only with the very same program."""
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
        program = cls(Blueprint.of(unit, key), code, unit.assumptions, unit.foreign)
        return program._with(settings.pack(unit.settings, unit.game))

    def fitted_to(self, game: Any) -> "Program | None":
        """This code with this game's settings. None if the game needs other code."""
        if not self._assumptions.hold_for(game):
            return None
        try:
            packed, values = self.layout.pack(game), settings.pack(self.blueprint.settings, game)
            is_shared = aliases.sharing(game, self.blueprint.use, self.layout, packed)
        except (Misfit, Unsupported):
            return None
        return None if is_shared or len(packed.arena) > MAX_ARENA_BYTES else self._with(values)

    def suits(self, game: Any) -> bool:
        return self.fitted_to(game) is self

    def _with(self, values: tuple[bytes, ...]) -> "Program":
        if values == self._settings:
            return self
        if not (sibling := self._siblings.get(values)):
            sibling = copy.copy(self)
            sibling._settings, sibling.pool = values, type(self.pool).from_buffer_copy(self.pool)
            for (_, offset), value in zip(self.blueprint.settings.values(), values, strict=True):
                ctypes.memmove(ctypes.addressof(sibling.pool) + offset, value, len(value))
            if len(self._siblings) >= MAX_SIBLINGS:
                self._siblings.clear()
            self._siblings[values] = sibling
        return sibling


class NativeRules(Binding):
    compiled = True

    def __init__(self, game: Any, program: Program) -> None:
        super().__init__(game)
        self.program = program
        positions = self.memory.array(ctypes.c_char, program.layout.size * (MAX_PLY + 1) + OVERREAD)
        self.rules.positions = ctypes.cast(positions, ctypes.c_void_p)
        scratch = self.memory.array(ctypes.c_char, heap.ROOM.scratch)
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
            ctypes.memmove(scratch + heap.ROOM.saved, root.arena, len(root.arena))
            for word in (heap.ROOM.loaded, heap.ROOM.deepest):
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
            arena = ctypes.string_at(scratch + heap.ROOM.saved + start, used)
        return Packed(fixed, history, arena, scratch)

    def repetition_key_of(self, game: Any) -> int | None:
        """None if these rules cannot hold the position."""
        if not self.program.suits(game):
            return None
        self.set_root(game)
        key = _KEY_HOOK(self.program.hooks["repetition_key"])(ctypes.addressof(self.rules), 0, 0, 0)
        return None if self.rules.fault else int(key)

    def code_of(self, move: Any) -> int | None:
        return self.program.move_format.code_of(move)
