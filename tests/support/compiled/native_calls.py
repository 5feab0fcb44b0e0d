"""Compiles one plain function with the rules' compiler, and calls it beside CPython."""

import copy
import ctypes
import mmap
import warnings

import outplay
from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.heap import ROOM
from outplay.compiler.codegen.memory import load, store
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.driver import translation
from outplay.compiler.hooks.program import Program
from outplay.compiler.hooks.writer import HookWriter
from outplay.compiler.operations import looping
from outplay.compiler.operations.containers import lists
from outplay.compiler.reading import data
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types import layout, packing
from outplay.compiler.types.catalog import (
    NEVER,
    Array,
    InlineArray,
    Owner,
    Range,
    Static,
    Tuple,
    Union,
    View,
)
from outplay.compiler.types.inferring.discovery import Discovery
from outplay.compiler.types.inferring.inference import Inference
from outplay.compiler.types.inferring.object_use import ObjectUse
from outplay.compiler.types.llvm import I64, POINTER
from outplay.compiler.types.position import boxing
from outplay.compiler.types.position.field_use import FieldUse
from outplay.compiler.types.position.fields import PositionLayout
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import is_tuple, items_of, make_tuple
from outplay.native import machine_code
from outplay.native.rules import Rules
from tests.support.compiled.native_values import decode, same

STOPPED = type("Stopped", (), {"__repr__": lambda self: "STOPPED"})()
RAISED = type("Raised", (), {"__repr__": lambda self: "RAISED"})()

_UNREADABLE = Array | InlineArray | Range | View
_ARGUMENT_BYTES = 2**16
_scratch = ctypes.c_char.from_buffer(mmap.mmap(-1, ROOM.scratch))


def _readable(code, value, depth=0):
    """The value with new lists in place of its arrays and ranges, which `decode` cannot read."""
    forms = within(value.type)
    if not any(isinstance(each, _UNREADABLE) or _holds_array(each) for each in forms):
        return value
    if isinstance(value.type, Union):
        return cases(code, value, lambda form: _readable(code, form, depth))
    if is_tuple(value):
        return make_tuple(
            _readable(code, item, (depth, at)) for at, item in enumerate(items_of(value))
        )
    result = lists.new(code, role=("result", depth))
    looping.iterate(code, value, lambda x: lists.push(code, result, _readable(code, x, (depth,))))
    return result


def _holds_array(type_):
    constants = data.reachable([type_.value]) if isinstance(type_, Static) else ()
    return any(map(layout.is_array, constants))


class NativeFunction:
    """The types of its arguments are the narrowest that hold all of `calls`."""

    def __init__(self, function, calls, wide=frozenset(), defers=False):
        self.function, game, version = function, outplay.Game(), None
        self.stops = []
        """The check that failed in each call that stopped."""
        objects, use = ObjectUse(game), FieldUse(None, wide)
        for _ in range(translation.MAX_PASSES):
            if version != (objects.version, len(use.boxed)):
                inference, version = Inference(objects), (objects.version, len(use.boxed))
                finder = Discovery(inference, inference.symbols, objects)
                types = tuple(map(finder.common, zip(*calls, strict=True)))
                if use.boxed:
                    types = tuple(inference.new_cell() for _ in calls[0])
                    for cell, values in zip(types, zip(*calls, strict=True), strict=True):
                        inference.arena.admit(cell, values, "an argument", None)
            if use.boxed:
                boxing.settle(inference, use, types)
            self._arguments = Tuple(tuple(x.type if use.boxed else x for x in types))
            inference.next_pass()
            unit = Unit(game, inference, use, PositionLayout(game, {}), wide)
            unit.layout.offsets["argument"] = 0
            unit.deferred = [] if defers else None
            self._result = NEVER
            try:
                HookWriter(unit).write("key", self._call)
            except translation.Unsupported:
                if not inference.is_stale and version == (objects.version, len(use.boxed)):
                    raise
            if not inference.is_stale and version == (objects.version, len(use.boxed)):
                break
        else:
            raise translation.Unsupported("a function whose types never settle", "")
        code = machine_code.build(machine_code.parse(str(unit.module)), ["hook.key"])
        self._program, self.foreign = Program.of(unit, code, ""), unit.foreign

    def _call(self, code, stack, *_):
        code.allocate(I64(_ARGUMENT_BYTES))
        owners = frozenset({Owner("self.argument", is_field=True)})
        given = items_of(load(code, self._arguments, stack, owners))
        callee = functions.callee_of(code, self.function)
        result = _readable(code, functions.call(code, callee, given, {}, Use.VALUE))
        self._result = result.type
        store(code, result, code.read(POINTER, code.rules_field("trail")))

    def __call__(self, *arguments):
        packer = packing.Packer(None, ctypes.addressof(_scratch))
        given = ctypes.create_string_buffer(packer.pack(self._arguments, arguments))
        ctypes.memmove(ctypes.addressof(_scratch), bytes(packer.arena), len(packer.arena))
        out = (ctypes.c_int64 * 4096)()
        rules = Rules(
            move_stack=ctypes.cast(given, ctypes.POINTER(ctypes.c_int64)),
            trail=out,
            scratch=ctypes.addressof(_scratch),
            constants=ctypes.addressof(self._program.pool),
        )
        hook = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)(self._program.hooks["key"])
        hook(ctypes.addressof(rules), 0, 0, 0)
        if rules.fault:
            self.stops.append(self._program.checks.get(rules.fault))
            return STOPPED
        return decode(self._result, ctypes.addressof(out))

    def in_python(self, *arguments):
        try:
            with warnings.catch_warnings(action="ignore"):
                return self.function(*copy.deepcopy(arguments))
        except Exception:
            return RAISED

    def answers(self, arguments):
        """Asserts the promise on one call. Gives whether each side answered, Python first."""
        theirs, ours = self.in_python(*arguments), self(*arguments)
        assert ours is STOPPED or (theirs is not RAISED and same(ours, theirs)), (
            f"on {arguments!r}: native code gave {ours!r}, and Python {theirs!r}"
        )
        return theirs is not RAISED, ours is not STOPPED


def outcomes(function, calls, wide=frozenset()):
    """Asserts the promise on each call. Gives how many each side answered, Python first."""
    native = NativeFunction(function, calls, wide)
    return tuple(map(sum, zip(*map(native.answers, calls), strict=True)))
