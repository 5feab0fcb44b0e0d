"""`playouts`: how random games from a position end."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from typing import Any, Literal

from outplay.bots import options
from outplay.compiler.driver import choice
from outplay.compiler.hooks.program import NativeRules, Program
from outplay.compiler.types.layout import LENGTH_BYTES, size_of
from outplay.contract import chance, hooks
from outplay.contract.guards import isolation
from outplay.errors import InputError
from outplay.game import Game
from outplay.native.random import Random, first_state
from outplay.native.rules import MAX_PLAYOUT
from outplay.text import shown

MAX_PLAYOUTS = 1_000_000
_HOOK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)


def playouts(
    game: Game,
    attribute: str,
    count: int,
    *,
    seed: int | None = None,
    compile: bool | Literal["auto"] = "auto",
) -> Iterator[Any]:
    """The value of this attribute, such as the board, at the end of each of UCT's playouts.

    They run as native code if the attribute is a flat list of whole numbers.
    """
    count = options.whole("playouts", count, most=MAX_PLAYOUTS)
    state = first_state(None if seed is None else options.seed(seed))
    isolation.vet(game)
    if not isinstance(attribute, str) or not hasattr(game, attribute):
        raise InputError(f"{type(game).__name__} has no attribute {shown(attribute)}.")
    start = hooks.copy_of(game)
    program = choice.choose(start, options.compile_mode(compile))
    return _endings(start, attribute, count, state, program)


def _endings(
    game: Any, attribute: str, count: int, state: int, program: Program | None
) -> Iterator[Any]:
    is_flat = program and attribute in program.layout.flat_lists - {program.layout.history}
    if program and is_flat and hooks.legal_moves(game):
        for ending in _native_endings(game, attribute, count, state, program):
            count -= 1
            yield ending
    rng = Random(state)
    for _ in range(count):  # those that are left, if the native code has failed a check
        yield getattr(_played_out(hooks.copy_of(game), rng), attribute)


def _native_endings(
    game: Any, attribute: str, count: int, state: int, program: Program
) -> Iterator[list[int]]:
    row: Any = program.layout.cells[attribute].type
    width, is_signed = size_of(row.cell.type), row.cell.type.low < 0
    if width > 8:
        return
    code = {1: "b", 2: "h", 4: "i", 8: "q"}[width]
    items: Any = code if is_signed else code.upper()
    with closing(NativeRules(game, program)) as native:
        rules, root = native.rules, native.pack(game)
        rules.random_state, start = state, rules.positions + program.layout.offsets[attribute]
        for _ in range(count):
            native.set_packed_root(root)
            _HOOK(program.hooks["playout"])(ctypes.addressof(rules), 0, 0, MAX_PLAYOUT)
            if rules.fault:
                return
            header = LENGTH_BYTES * row.is_ragged
            length = ctypes.c_int32.from_address(start).value if header else row.capacity
            yield memoryview(ctypes.string_at(start + header, length * width)).cast(items).tolist()


def _played_out(game: Any, rng: Random) -> Any:
    has_policy = hooks.defines(game, "playout_move")
    for _ in range(MAX_PLAYOUT):
        if game.is_over():
            break
        if hooks.turn_of(game) == hooks.CHANCE:
            game.play(chance.outcome_at(game, hooks.legal_moves(game), rng.random()))
        elif has_policy:
            game.play(game.playout_move(rng))
        else:
            moves = hooks.legal_moves(game)
            game.play(moves[rng.randrange(len(moves))])
    return game
