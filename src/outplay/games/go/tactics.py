"""What can be told about a move from the chains near it, without playing it."""

from collections.abc import Iterator

from outplay.bits import lowest_bit, popcount
from outplay.games.go.board import CORNERS, SIDES, Board
from outplay.games.go.grid import EMPTY

LARGEST_NAKADE = 6


def is_eye(board: Board, point: int, colour: int) -> bool:
    """Whether this colour surrounds the point, and the enemy's diagonals do not make it false."""
    around = board.surroundings[point]
    is_on_edge = around & around >> 8 & SIDES != 0
    flaws = popcount(board.stones_around(point, 1 - colour) & CORNERS) + is_on_edge
    return (around >> 8 * colour & SIDES == SIDES) & (flaws < 2)


def stones_next_to(board: Board, point: int, colour: int, liberties: int) -> int:
    """The stones of the chains around a point that have this colour and this many liberties."""
    count = 0
    for chain in board.chains_around(point):
        if board.stones[chain] == colour and board.liberties[chain] == liberties:
            count += board.chain_size[chain]
    return count


def self_atari(board: Board, point: int, colour: int) -> int:
    """The only liberty that a stone here would have. 0 if it has more, or captures."""
    if popcount(board.empty_sides(point)) > 1:
        return 0
    only = 0
    for neighbour in board.neighbours[point]:
        content, chain, liberty = board.stones[neighbour], board.chain[neighbour], 0
        if content == EMPTY:
            liberty = neighbour
        elif content == colour:
            if board.liberties[chain] > 2:
                return 0
            liberty = board.liberty_xor[chain] ^ point
        elif chain and board.liberties[chain] == 1:
            return 0
        if liberty and only and liberty != only:
            return 0
        only = only or liberty
    return only


def liberties_after(board: Board, point: int, chain: int) -> int:
    """About how many liberties a chain has once it extends here. Shared ones may count twice."""
    count = board.liberties[chain] - 1
    for neighbour in board.neighbours[point]:
        count += board.stones[neighbour] == EMPTY and not board.touches(neighbour, chain)
    for other in board.chains_around(point):
        if other != chain and board.stones[other] == board.stones[chain]:
            count += board.liberties[other] - 1
    return count


def any_liberty(board: Board, chain: int) -> int:
    for stone in board.stones_of(chain):
        if sides := board.empty_sides(stone):
            return board.neighbours[stone][lowest_bit(sides)]
    return 0


def counter_captures(board: Board, chain: int) -> Iterator[int]:
    """The points that capture a neighbour of this chain. One may come more than once."""
    enemy = 1 - board.stones[chain]
    for stone in board.stones_of(chain):
        for neighbour in board.neighbours[stone]:
            if board.stones[neighbour] == enemy and board.liberties[board.chain[neighbour]] == 1:
                yield board.liberty_xor[board.chain[neighbour]]


def is_laddered(board: Board, chain: int, escape: int, chaser: int) -> bool:
    """Whether a chain dies if it runs at `escape`, its last liberty after an enemy on `chaser`.

    With a `chaser` of 0 it is in atari already. One line is read, on a sketch of the board: the
    enemy always blocks the wider way out. In doubt, the chain lives.
    """
    colour, sketch = board.stones[chain], board.stones[:]
    if chaser:
        sketch[chaser] = 1 - colour
    while True:
        sketch[escape] = colour
        first = second = 0
        for neighbour in board.neighbours[escape]:
            if sketch[neighbour] == EMPTY:
                if second:
                    return False
                first, second = neighbour, first
            elif _breaks_ladder(board, sketch, neighbour, chain):
                return False
        if not second:
            return True
        if _room(board, sketch, first, chain) > _room(board, sketch, second, chain):
            first, second = second, first
        escape, sketch[second] = first, 1 - colour


def _breaks_ladder(board: Board, sketch: list[int], point: int, runner: int) -> bool:
    """Whether the stone that a running chain has just met is a friend, or an enemy now in atari."""
    chain, colour = board.chain[point], board.stones[runner]
    if sketch[point] != 1 - colour:
        return chain != runner and chain != 0 and board.liberties[chain] > 1
    return _support(board, sketch, point) < 2 or (chain != 0 and board.liberties[chain] <= 2)


def _support(board: Board, sketch: list[int], stone: int) -> int:
    """Its liberties, with each friend next to it counted as two."""
    support = 0
    for neighbour in board.neighbours[stone]:
        support += (sketch[neighbour] == EMPTY) + 2 * (sketch[neighbour] == sketch[stone])
    return support


def _room(board: Board, sketch: list[int], point: int, runner: int) -> int:
    """How much a running chain would gain here: liberties, friends, and enemies to put in atari."""
    room, colour = 0, board.stones[runner]
    for neighbour in board.neighbours[point]:
        if sketch[neighbour] == 1 - colour:
            room += _support(board, sketch, neighbour) <= 2
        else:
            is_friend = board.stones[neighbour] == colour and board.chain[neighbour] != runner
            room += (sketch[neighbour] == EMPTY) + 2 * is_friend
    return room


def vital_point(board: Board, start: int, owner: int) -> int:
    """The one point that decides whether the eye space around `start` makes two eyes, or 0."""
    if board.stones_around(start, 1 - owner) & SIDES or not board.empty_sides(start):
        return 0
    space, done = [start], 0
    while done < len(space):
        for neighbour in board.neighbours[space[done]]:
            if board.stones[neighbour] == 1 - owner:
                return 0
            if board.stones[neighbour] == EMPTY and neighbour not in space:
                if len(space) == LARGEST_NAKADE:
                    return 0
                space.append(neighbour)
        done += 1
    return _centre(board, space) if len(space) > 2 else 0


def is_nakade(board: Board, point: int, colour: int) -> bool:
    """Whether the chain that a stone here would join leaves only one eye when it is captured."""
    shape = [point]
    for chain in board.chains_around(point):
        if board.stones[chain] == colour:
            if len(shape) + board.chain_size[chain] > LARGEST_NAKADE:
                return False
            shape.extend(board.stones_of(chain))
    return len(shape) <= 3 or _centre(board, shape) != 0 or _is_square(board, shape)


def _centre(board: Board, shape: list[int]) -> int:
    """The point of a small shape that all others touch, or reach by two ways. 0 if it has none."""
    for point in shape:
        sides = sum(neighbour in shape for neighbour in board.neighbours[point])
        if sides == len(shape) - 1 or (sides == len(shape) - 2 > 2 and _has_square(board, shape)):
            return point
    return 0


def _is_square(board: Board, shape: list[int]) -> bool:
    return len(shape) == 4 and _has_square(board, shape)


def _has_square(board: Board, shape: list[int]) -> bool:
    above = board.stride
    return any(at + 1 in shape and at + above in shape and at + above + 1 in shape for at in shape)
