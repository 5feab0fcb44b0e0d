"""Who owns each point, and which stones are dead, judged by how playouts end."""

from collections import defaultdict
from statistics import fmean
from typing import Any, Literal

from outplay.errors import InputError
from outplay.games.go import grid, text
from outplay.games.go.grid import BLACK, EMPTY, WHITE, Place
from outplay.games.go.position import Position

PLAYOUTS = 400
SETTLED = 0.6
"""A point that leans further than this to either side is no longer worth a move."""
DEAD = 0.3
"""A chain is dead if its points lean further than this to the enemy."""
ALIVE = 0.2
"""Once both have passed, a chain among safe enemies must lean this far to its own side. Playouts
let stones live in a wide territory far more often than players do."""

SIGNS = {BLACK: 1, WHITE: -1}


def ownership(
    game: Position,
    playouts: int = PLAYOUTS,
    seed: int | None = 0,
    compile: bool | Literal["auto"] = "auto",
) -> dict[Place, float]:
    """For each row and column: from 1 if Black owns it after every playout, to -1 for White."""
    # The rules alone need no engine.
    from outplay.bots.queries.playouts import playouts as final_values

    start = game.copy()
    start.playouts, start.passes = "heavy", 0  # light playouts cannot tell life from death
    totals = dict.fromkeys(game.points, 0)
    for stones in final_values(start, "stones", playouts, seed=seed, compile=compile):
        for point in game.points:
            if stones[point] != EMPTY:
                totals[point] += SIGNS[stones[point]]
            else:
                around = [stones[neighbour] for neighbour in game.neighbours[point]]
                totals[point] += (BLACK in around) - (WHITE in around)
    return {grid.place_of(game.size, point): total / playouts for point, total in totals.items()}


def count(game: Position) -> dict[str, Any]:
    """The final count, as `outplay_count` gives it."""
    shares = ownership(game)
    return _count(game, dead_by(game, shares), shares)


def recount(game: Position, names: list[str], clicked: str | None) -> dict[str, Any]:
    """A chain lives or dies as a whole, and a click on one changes which it does."""

    def chain_at(name: str) -> int:
        place = grid.named_place(name)
        if place is None or not 0 <= min(place) <= max(place) < game.size:
            raise InputError(f"{name!r:.40} is no point of this board.")
        return game.chain[game.move_at(*place)]

    chains = set(map(chain_at, names)) ^ ({chain_at(clicked)} if clicked is not None else set())
    stones = (point for point in game.points if game.chain[point] and game.chain[point] in chains)
    dead = sorted(grid.place_of(game.size, point) for point in stones)
    shares = {grid.place_of(game.size, point): 0.0 for point in game.points}
    return _count(game, dead, shares | {p: SIGNS[owner] for p, owner in game.owners(dead).items()})


def _count(game: Position, dead: list[Place], shares: dict[Place, float]) -> dict[str, Any]:
    score = game.score(dead)
    return {
        "score": score,
        "result": text.result(score),
        "ownership": {grid.name_of(place): share for place, share in shares.items()},
        "owners": {grid.name_of(place): owner for place, owner in game.owners(dead).items()},
        "dead": list(map(grid.name_of, dead)),
        "reason": f"{text.result(score)}, without the dead stones" if dead else "",
    }


def dead_by(game: Position, owners: dict[Place, float]) -> list[Place]:
    """The stones whose chains these shares give to the enemy."""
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
