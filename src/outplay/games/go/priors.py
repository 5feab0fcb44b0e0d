"""A first opinion of a move, as simulations won and lost (Gelly and Silver, 2007)."""

from outplay.games.go import shapes, tactics
from outplay.games.go.grid import BLACK, EDGE, PASS, WHITE
from outplay.games.go.rules import Rules

EVEN = 6
"""Every move starts with this many wins, and as many losses."""

# Wins.
CAPTURE = 15
BIG_CAPTURE = 30
RESCUE = 20
ATARI = 5
LADDER_ATARI = 15
SHAPE = 12
NEAR_LAST_MOVE = (0, 16, 16, 8, 3)
"""By the number of steps along the lines."""
OPEN_POINT = 10

# Losses.
SELF_ATARI = 20
LOST_LADDER = 20
EMPTY_EDGE = 20
NEVER = 100_000


def prior(game: Rules, move: int, uses_shapes: bool) -> tuple[int, int]:
    """The wins, and the simulations."""
    if move == PASS:
        return _of_pass(game)
    if tactics.is_eye(game, move, game.turn):
        return 0, NEVER
    wins, losses = _tactical(game, move)
    if not losses:
        wins += _nearness(game, move)
        if uses_shapes and shapes.URGENT[game.surroundings[move]]:
            wins += SHAPE
    if _is_open(game, move):
        if _line(game, move) > 2:
            wins += OPEN_POINT
        elif game.size >= 7:
            losses += EMPTY_EDGE
    return EVEN + wins, 2 * EVEN + wins + losses


def _of_pass(game: Rules) -> tuple[int, int]:
    """Two passes score the board as it stands, so a player who is behind cannot afford one."""
    if game.payoff(game.turn) < 0:
        return 0, NEVER
    if game.passes and game.payoff(game.turn) > 0:
        return NEVER, NEVER
    return EVEN // 2, 2 * EVEN  # enough to be tried where every stone does harm, as in a seki


def _tactical(game: Rules, point: int) -> tuple[int, int]:
    """Wins and losses."""
    us, them = game.turn, 1 - game.turn
    if captured := tactics.stones_next_to(game, point, them, 1):
        return CAPTURE if captured == 1 else BIG_CAPTURE, 0
    if tactics.self_atari(game, point, us):
        return 0, SELF_ATARI
    wins = 0
    for chain in game.chains_around(point):
        if game.stones[chain] == us and game.liberties[chain] == 1:
            if tactics.is_laddered(game, chain, point, 0):
                return 0, LOST_LADDER
            wins += RESCUE
        elif game.stones[chain] == them and game.liberties[chain] == 2:
            escape = game.liberty_xor[chain] ^ point
            wins += LADDER_ATARI if tactics.is_laddered(game, chain, escape, point) else ATARI
    return wins, 0


def _nearness(game: Rules, point: int) -> int:
    if game.last_move == PASS:
        return 0
    if game.chain[game.last_move] and game.touches(point, game.chain[game.last_move]):
        return NEAR_LAST_MOVE[1]
    row, column = divmod(point, game.stride)
    last_row, last_column = divmod(game.last_move, game.stride)
    steps = abs(row - last_row) + abs(column - last_column)
    return NEAR_LAST_MOVE[steps] if steps < len(NEAR_LAST_MOVE) else 0


def _line(game: Rules, point: int) -> int:
    """The edge is the first line."""
    row, column = divmod(point, game.stride)
    return min(row, column, game.stride - row, game.stride - column)


def _is_open(game: Rules, point: int) -> bool:
    """Whether no stone is within two steps."""
    if game.stones_around(point, BLACK) | game.stones_around(point, WHITE):
        return False
    return not any(
        game.stones[near] != EDGE and game.border_of(near) for near in game.neighbours[point]
    )
