"""A compiled move as the engine's 64-bit code.

Each part of a move gets the bits that its range needs, and unbounded ones share what is left. The
items of a tuple or a string of any length follow one another, below a bit that marks their end.
"""

from typing import Any

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.hooks.move_codecs import codec_for
from outplay.compiler.operations import looping, sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.types.catalog import NEVER, Float, Int, List, Record, Tuple, Value
from outplay.compiler.types.llvm import IR
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import assemble, is_tuple, items_of
from outplay.compiler.unsupported import Unsupported

MAX_REMEMBERED = 20_000
_EXACT = frozenset({int, str, type(None)})
"""No two values of these classes are equal and yet different moves."""


@by_cases(0)
def as_move(code: Code, value: Value, role: Any = None) -> Value:
    if is_tuple(value):
        form = value.type if isinstance(value.type, Tuple) else Tuple(())
    elif sequences.kind_of(value) in (tuple, str) and not atoms_of(value.type):
        result = lists.empty(
            code, List(value.type.kind, code.inference.cell(("move", value.type.kind, role)))
        )
        looping.iterate(code, value, lambda x: lists.push(code, result, as_move(code, x, (role,))))
        return result
    elif isinstance(value.type, Int) or atoms_of(value.type):
        return value
    elif isinstance(value.type, Float) and int in value.type.kinds:
        code.need_one_class("a number that may be a float, as a move")
    elif not isinstance(form := (value := in_memory(code, value)).type, Record):
        raise Unsupported(
            f"{value.type.noun} as a move",
            "make each move of integers, strings, Enums, tuples and frozen dataclasses",
        )
    return assemble(form, [as_move(code, x, (role, at)) for at, x in enumerate(items_of(value))])


class MoveFormat:
    def __init__(self, type_: Any, wide: frozenset[str] = frozenset()) -> None:
        self.type = type_
        self._codec = codec_for(type_, wide)
        self._codec.fit(64)
        self._codes: dict[tuple[Any, ...], int | None] = {}

    def pack(self, code: Code, move: Value) -> IR:
        return self._codec.pack(code, convert(code, move, self.type))

    def unpack(self, code: Code, packed: IR) -> Value:
        if self.type is NEVER:
            code.fail("a move in a game that has none")
        return self._codec.unpack(code, packed)

    def code_of(self, move: Any) -> int | None:
        is_flat = type(move) is tuple and _EXACT.issuperset(map(type, move))
        if not is_flat or len(self._codes) > MAX_REMEMBERED:
            return self._encode(move)
        if move not in self._codes:
            self._codes[move] = self._encode(move)
        return self._codes[move]

    def _encode(self, move: Any) -> int | None:
        try:
            packed = self._codec.encode(move)
        except Misfit:
            return None
        return packed - (packed >> 63 << 64)
