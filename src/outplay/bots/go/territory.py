"""Who owns each point, and which stones are dead, judged by how playouts end."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import fmean

from outplay.bots import options
from outplay.compiler.driver import choice
from outplay.compiler.hooks.program import NativeRules
from outplay.games.go import Go, grid
from outplay.games.go.grid import BLACK, EMPTY, WHITE, Place
from outplay.native.random import Random, first_state
from outplay.native.rules import MAX_PLAYOUT

PLAYOUTS = 400
MAX_PLAYOUTS = 1_000_000
SETTLED = 0.6
"""A point that leans further than this to either side is no longer worth a move."""
DEAD = 0.3
"""A chain is dead if its points lean further than this to the enemy."""
ALIVE = 0.2
"""Once both have passed, a chain among safe enemies must lean this far to its own side. Playouts
let stones live in a wide territory far more often than players do."""

SIGNS = {BLACK: 1, WHITE: -1}
_HOOK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)


def ownership(
    game: Go, playouts: int = PLAYOUTS, seed: int | None = 0, compile: choice.Mode = "auto"
) -> dict[Place, float]:
    """For each row and column: from 1 if Black owns it after every playout, to -1 for White."""
    playouts = options.whole("playouts", playouts, most=MAX_PLAYOUTS)
    start = game.copy()
    start.playouts, start.passes = "heavy", 0  # light playouts cannot tell life from death
    totals = dict.fromkeys(game.points, 0)
    for stones in _final_boards(start, playouts, first_state(seed), compile):
        for point in game.points:
            if stones[point] != EMPTY:
                totals[point] += SIGNS[stones[point]]
            else:
                around = [stones[neighbour] for neighbour in game.neighbours[point]]
                totals[point] += (BLACK in around) - (WHITE in around)
    return {grid.place_of(game.size, point): total / playouts for point, total in totals.items()}


def _final_boards(game: Go, count: int, seed: int, mode: choice.Mode) -> Iterator[Sequence[int]]:
    """The `stones` at the end of each playout. Compiled or not, they are the same playouts."""
    rng, program = Random(seed), choice.choose(game, mode)
    if program:
        native, start = NativeRules(game, program), program.layout.offsets["stones"]
        packed = native.pack(game)
        playout, rules = _HOOK(program.hooks["playout"]), native.rules
        rules.random_state = seed
        with closing(native):
            while count and not rules.fault:
                native.set_packed_root(packed)
                playout(ctypes.addressof(rules), 0, 0, MAX_PLAYOUT)
                if not rules.fault:
                    count -= 1
                    yield ctypes.string_at(rules.positions + start, len(game.stones))
    for _ in range(count):
        position = game.copy()
        while not position.is_over():
            position.play(position.playout_move(rng))
        yield position.stones


def dead_stones(game: Go) -> list[Place]:
    """The row and the column of each stone whose chain most playouts give to the enemy."""
    return dead_by(game, ownership(game))


def dead_by(game: Go, owners: dict[Place, float]) -> list[Place]:
    chains = defaultdict(list)
    for place in owners:
        if chain := game.chain[game.move_at(*place)]:
            chains[chain].append(place)
    lean = {
        chain: fmean(owners[place] for place in places) * SIGNS[game.stones[chain]]
        for chain, places in chains.items()
    }

    def is_dead(chain: int) -> bool:
        points = (game.move_at(*place) for place in chains[chain])
        around = {game.chain[near] for point in points for near in game.neighbours[point]}
        enemies = [each for each in around & lean.keys() if each != chain]
        is_hemmed_in = game.is_over() and all(lean[each] >= ALIVE for each in enemies)
        return lean[chain] < (ALIVE if is_hemmed_in else -DEAD)

    return sorted(place for chain in filter(is_dead, chains) for place in chains[chain])
