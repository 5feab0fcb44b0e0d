"""The moves of a playout. Each function gives PASS where it has nothing to offer."""

from typing import Protocol

from outplay.games.go import shapes, tactics
from outplay.games.go.board import SIDES
from outplay.games.go.grid import EMPTY, PASS
from outplay.games.go.rules import Rules

QUICK_DRAWS = 3

# How often, in a hundred, each kind of answer is looked for. A playout that always answers in the
# same way repeats the same mistakes.
ATARI_RATE = 95
TWO_LIBERTY_RATE = 60
SHAPE_RATE = 95
THROW_IN_RATE = 50


class Random(Protocol):
    def randrange(self, stop: int, /) -> int: ...


def random_move(game: Rules, rng: Random, is_careful: bool) -> int:
    """A legal move that fills no eye. Without care, each is as likely as the next."""
    for _ in range(QUICK_DRAWS):
        if move := _vetted(game, game.empties[rng.randrange(game.empty_count)], rng, is_careful):
            return move
    untried = game.empties[: game.empty_count]
    for left in range(game.empty_count, 0, -1):
        index = rng.randrange(left)
        point, untried[index] = untried[index], untried[left - 1]
        if move := _vetted(game, point, rng, is_careful):
            return move
    return PASS


def _vetted(game: Rules, point: int, rng: Random, is_careful: bool) -> int:
    """The point, or with care a better one in its stead."""
    if not _is_playable(game, point):
        return PASS
    liberty = is_careful and tactics.self_atari(game, point, game.turn)
    if not liberty:
        return point
    is_lone = not game.stones_around(point, game.turn) & SIDES
    if is_lone and rng.randrange(100) < THROW_IN_RATE:
        return point
    if _is_safe(game, liberty):  # approach from the other side
        return liberty
    return point if tactics.is_nakade(game, point, game.turn) else PASS


def _is_playable(game: Rules, point: int) -> bool:
    if game.empty_sides(point):
        return not game.repeats(point)
    is_bad = tactics.is_eye(game, point, game.turn) | game.is_suicide(point, game.turn)
    return not is_bad and not game.repeats(point)


def _is_safe(game: Rules, point: int) -> bool:
    return not tactics.self_atari(game, point, game.turn) and _is_playable(game, point)


def local_answer(game: Rules, rng: Random, uses_shapes: bool) -> int:
    """One of the most urgent kind of answers to the last move."""
    last = game.last_move
    if last == PASS:
        return PASS
    answers: list[int] = []
    if rng.randrange(100) < ATARI_RATE:
        _answer_ataris(game, last, answers)
        if not answers and game.move_before_last != PASS:
            _answer_ataris(game, game.move_before_last, answers)
    if not answers:
        _take_vital_points(game, last, answers)
    if not answers and rng.randrange(100) < TWO_LIBERTY_RATE:
        _fight_for_liberties(game, last, answers)
    if not answers and uses_shapes and rng.randrange(100) < SHAPE_RATE:
        _make_shape(game, last, answers)
    return answers[rng.randrange(len(answers))] if answers else PASS


def _chains_at(game: Rules, point: int) -> tuple[int, int, int, int, int]:
    """The chain on a point and those next to it, each once."""
    own, (a, b, c, d) = game.chain[point], game.chains_around(point)
    return own, a * (a != own), b * (b != own), c * (c != own), d * (d != own)


def _answer_ataris(game: Rules, point: int, answers: list[int]) -> None:
    """Capture the enemy's chains on or next to the point that are in atari, and save ours."""
    for chain in _chains_at(game, point):
        if game.liberties[chain] != 1:
            continue
        liberty = game.liberty_xor[chain]
        if game.stones[chain] != game.turn:
            if game.is_legal(liberty):
                answers.append(liberty)
            continue
        for capture in tactics.counter_captures(game, chain):
            if game.is_legal(capture):
                answers.append(capture)
        if _is_safe(game, liberty) and not tactics.is_laddered(game, chain, liberty, 0):
            answers.append(liberty)


def _take_vital_points(game: Rules, point: int, answers: list[int]) -> None:
    for neighbour in game.neighbours[point]:
        if game.stones[neighbour] == EMPTY:
            vital = tactics.vital_point(game, neighbour, 1 - game.turn)
            if vital and game.is_legal(vital):
                answers.append(vital)


def _fight_for_liberties(game: Rules, point: int, answers: list[int]) -> None:
    """Of a chain here with two liberties, take one by which it would gain more."""
    for chain in _chains_at(game, point):
        if game.liberties[chain] == 2:
            first = tactics.any_liberty(game, chain)
            for liberty in (first, game.liberty_xor[chain] ^ first):
                if tactics.liberties_after(game, liberty, chain) > 2 and _is_safe(game, liberty):
                    answers.append(liberty)


def _make_shape(game: Rules, point: int, answers: list[int]) -> None:
    for near in game.rings[point]:
        if (game.stones[near] == EMPTY) & shapes.URGENT[game.surroundings[near]]:
            # Whether a chain in atari should run is for tactics to say.
            runs = tactics.stones_next_to(game, near, game.turn, 1)
            if not runs and _is_safe(game, near):
                answers.append(near)
