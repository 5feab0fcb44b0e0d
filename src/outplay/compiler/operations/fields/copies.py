"""A copy of the game that the rules make: the bytes of the position, and its arena, on the heap.

Its fields have the types and the offsets of the game's own, so the same code reads and writes them.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import history
from outplay.compiler.operations.fields import graphs
from outplay.compiler.reading import data
from outplay.compiler.types.catalog import GAME, Copy, Owner, Part, Static, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.unsupported import Unsupported

ADVICE = "work out the answer from the position as it stands, or make a move and take it back"


def is_game(value: Value) -> bool:
    """The game itself, or a copy."""
    return getattr(value.type, "original", value.type) is GAME


def make(code: Code, game: Value) -> Value:
    unit, inference = code.unit, code.inference
    if unit.layout.history:
        raise history.refusal()
    inference.is_stale |= not inference.copies_game
    inference.copies_game = True
    for name in unit.layout.offsets:
        code.note(Owner.of_field(name).name)
    size = I64(unit.layout.size)
    code.copy_bytes(copy := code.allocate(size), game.ir if game.parts else code.state, size)
    if unit.layout.boxed:
        graphs.begin(code)
    for name in unit.layout.boxed:
        code.note(type_ := unit.layout.cells[name].type)
        graphs.replace_by_copy(code, type_, code.at(copy, unit.layout.offsets[name]))
    return Value(Copy(GAME, type(unit.game)), (copy,))


def inside(code: Code, copy: Value, operate: Callable[[Value], Value]) -> Value:
    """Read or write one attribute of a copy, by doing so to its original at another address."""
    own, code.state = code.state, copy.ir
    try:
        result = operate(Value(copy.type.original))
    finally:
        code.state = own
    if result.type is GAME or isinstance(result.type, Part):
        kind = result.type.kind if isinstance(result.type, Part) else type(code.unit.game)
        return Value(Copy(result.type, kind), copy.parts)
    if any(_differs_in_a_copy(code, each) for each in within(result.type)):
        raise Unsupported(f"{result.type.noun} in a copy of the game", ADVICE)
    return result


def _differs_in_a_copy(code: Code, type_: Any) -> bool:
    """What leads back to the game, and a bare `object()`, which `deepcopy` makes anew."""
    game = code.unit.game
    constants = (
        data.reachable([type_.value], game) if isinstance(type_, Static) else atoms_of(type_)
    )
    return type_ is GAME or any(
        each is game or type(each) is object or (type(each) is FunctionType and each.__closure__)
        for each in constants
    )


def require_unshared(code: Code, value: Value) -> None:
    """Of what goes into a field. A copy could not tell its own game from the original."""
    if code.inference.copies_game and GAME in within(value.type):
        raise Unsupported("storing the game where it has copies", "pass it as an argument")
