"""Random games in Python: what an export must make room for, and then play alike."""

import random
from typing import Any, NamedTuple

from outplay.bots import probing
from outplay.bots.scope import ANY_GAME, shows_chance
from outplay.bots.task import Task
from outplay.compiler.driver import choice
from outplay.compiler.unsupported import Unsupported
from outplay.contract import hooks, notation
from outplay.contract.hidden import declaration
from outplay.contract.hidden.witnessing import seen_text
from outplay.contract.joint import JointMoves
from outplay.errors import CompileError, GameOver
from outplay.export.data import json_text, plain
from outplay.runtime.deadline import Deadline

NATIVE_GAMES = 200
GAMES = 60
LEAST_GAMES = 2
PLIES = 200
WORK = 40_000
"""In moves listed, with some more for each ply. It is counted, so that each run is the same."""
WORK_FOR_A_PLY = 40


class Step(NamedTuple):
    position: Any
    choices: list[list[Any]]
    """Its moves: one list, one for each player if all choose at once, or none at the end."""
    move: Any = None


class Survey(NamedTuple):
    games: list[list[Step]]
    kind: probing.Kind

    @property
    def steps(self) -> list[Step]:
        return [step for game in self.games for step in game]

    @property
    def most_moves(self) -> int:
        return max(len(moves) for step in self.steps for moves in step.choices)

    def has_face_down_moves(self) -> bool:
        return any(
            seen_text(position, move, None) != notation.text_of(position, move)
            for position, choices, move in self.steps
            if choices and hooks.turn_of(position) != hooks.CHANCE
        )

    def spread(self, count: int) -> list[Any]:
        """Positions from all stages of play, in which a player is to move."""
        steps = [x for x in self.steps if x.choices and hooks.turn_of(x.position) != hooks.CHANCE]
        return [step.position for step in steps[:: len(steps) // count + 1]]


def survey(starts: list[Any]) -> Survey:
    """Raises `CompileError` for a game that does not compile."""
    kind, games, work = kind_of(starts[0]), list[list[Step]](), 0
    while len(games) < LEAST_GAMES or (len(games) < GAMES and work < WORK):
        games.append(_play(starts[len(games) % len(starts)], random.Random(len(games))))
        work += sum(WORK_FOR_A_PLY + sum(map(len, step.choices)) for step in games[-1])
    return Survey(games, kind)


def refusal(game: Any, problem: Unsupported) -> CompileError:
    return CompileError(f"{type(game).__name__} cannot be exported.\n  {problem}")


def kind_of(game: Any) -> probing.Kind:
    task = Task(game, True, Deadline(None, None))
    if not task.moves:
        raise GameOver(
            f"This game of {type(game).__name__} is over, so there is nothing to export."
        )
    if isinstance(outcome := choice.attempt(hooks.copy_of(game)), Unsupported):
        raise refusal(game, outcome)
    if not declaration.is_open(game):
        return probing.Kind(game.num_players, shows_chance(game))
    task.require_searchable(None, ANY_GAME)
    return task.carry_out(lambda: probing.probe(task, NATIVE_GAMES))


def keyed_attributes(game: Any) -> frozenset[str]:
    program = choice.choose(game, True)
    assert program
    return frozenset(name.partition(".")[0] for name in program.layout.cells)


def _play(game: Any, rng: random.Random) -> list[Step]:
    steps, position = list[Step](), hooks.copy_of(game)
    for _ in range(PLIES):
        after = hooks.copy_of(position)  # playing might change a move that is an object
        listed, own = (_choices(each) for each in (position, after))
        if not listed:
            return [*steps, Step(position, [])]
        # The order of a set of strings differs from run to run.
        chosen = [rng.choice(sorted(map(_text_of, moves))) for moves in listed]
        picks = [
            [
                next(x for x in moves if _text_of(x) == text)
                for moves, text in zip(side, chosen, strict=True)
            ]
            for side in (listed, own)
        ]
        is_joint = hooks.turn_of(position) == hooks.EVERYONE
        shown, played = (tuple(each) if is_joint else each[0] for each in picks)
        steps.append(Step(position, listed, shown))
        notation.play(position := after, played)
    return steps


def _choices(position: Any) -> list[list[Any]]:
    moves = hooks.legal_moves(position)
    return [] if not moves else moves.choices if isinstance(moves, JointMoves) else [moves]


def _text_of(move: Any) -> str:
    return str(move) if type(move) is int else json_text(plain(move))
