"""Checked calls to the hooks that say who moves, and what they may play."""

from itertools import islice
from operator import index
from typing import Any

from outplay.contract.hooks.numbers import chance_weight, is_numpy_bool
from outplay.contract.hooks.table import (
    CHANCE,
    EVERYONE,
    MAX_MOVES,
    defines,
    missing,
    signature,
)
from outplay.contract.joint import JointMoves
from outplay.errors import LimitError, RulesError


def drain(game: Any, hook: str) -> list[Any]:
    """All that `moves` or `noisy_moves` gives, as a new list. For EVERYONE, `JointMoves`."""
    if hook == "moves" and is_simultaneous(game):
        return _joint_moves(game)  # type: ignore[return-value]
    return _listed(game, hook, getattr(game, hook)())


def is_simultaneous(game: Any) -> bool:
    """Whether it is EVERYONE's turn. A game that has no `moves` has no other."""
    if not hasattr(type(game), "outplay_moves_of"):
        return False
    return bool(game.turn == EVERYONE) or not defines(game, "moves")


def choices_of(game: Any, player: int) -> list[Any]:
    return _listed(game, "outplay_moves_of", game.outplay_moves_of(player))


def _joint_moves(game: Any) -> JointMoves:
    choices = [choices_of(game, player) for player in range(game.num_players)]
    if any(choices) and not all(choices):
        raise no_choice(game, choices.index([]))
    return JointMoves(choices)


def no_choice(game: object, player: int) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.outplay_moves_of({player}) gives no move in an unfinished game. "
        "A player with nothing to choose has the single move None."
    )


def _listed(game: object, hook: str, moves: Any) -> list[Any]:
    if type(moves) is not list:
        moves = _take(game, hook, moves)
    if len(moves) > MAX_MOVES:
        raise too_many_moves(game)
    return moves.copy()  # type: ignore[no-any-return]


def _take(game: object, hook: str, moves: Any) -> list[Any]:
    if not hasattr(moves, "__iter__") and not hasattr(moves, "__getitem__"):
        raise RulesError(
            f"{type(game).__name__}.{hook}() must return or yield the moves, "
            f"but returned {moves!r}."
        )
    return list(islice(moves, MAX_MOVES + 1))


def legal_moves(game: Any, player: int | None = None) -> list[Any]:
    """The moves of this position: none if, and only if, the game is over.

    At a turn of EVERYONE they are `JointMoves`, or else the choices of this `player`.
    """
    if not defines(game, "is_over"):
        moves = drain(game, "moves")
    elif game.is_over():
        return []
    elif not (moves := drain(game, "moves")):
        raise stuck(game)
    if moves and defines(game, "chance_weight") and game.turn == CHANCE:
        moves = [move for move in moves if chance_weight(game, move)]
        if not moves:
            raise stuck(game)
    return moves.choices[player] if player is not None and isinstance(moves, JointMoves) else moves


def turn_of(game: Any, players: int | None = None) -> int:
    """Who moves in an unfinished game. A search gives the number of `players` at its root."""
    turn = game.turn
    try:
        player = int(turn) if is_numpy_bool(turn) else index(turn)
    except TypeError:
        raise bad_turn(game, turn) from None
    if not EVERYONE <= player < game.num_players:
        raise bad_turn(game, turn)
    if player == EVERYONE and not defines(game, "outplay_moves_of"):
        raise RulesError(
            f"{type(game).__name__}.turn is outplay.EVERYONE ({EVERYONE}), so it needs a method "
            f"{signature('outplay_moves_of')}."
        )
    if player != EVERYONE and not defines(game, "moves"):
        raise missing(game, "moves")
    if players is not None and player >= players:
        raise RulesError(f"{type(game).__name__}.num_players must not change during a game.")
    return player


def movers_of(game: Any) -> range:
    """The players who must now choose, in an unfinished game."""
    turn = turn_of(game)
    return range(game.num_players) if turn == EVERYONE else range(max(turn, 0), turn + 1)


def bad_turn(game: Any, turn: object) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.turn must be a player's number, 0 to {game.num_players - 1}, "
        f"but is {turn!r}. Players count from 0; `turn` can be a property that converts yours."
    )


def stuck(game: object) -> RulesError:
    return RulesError(
        f"{type(game).__name__} has a position with no move where is_over() is false. "
        "End the game there, or let moves() give a pass, such as None."
    )


def too_many_moves(game: object) -> LimitError:
    return LimitError(
        f"{type(game).__name__} has a position with more than {MAX_MOVES:,} moves, the limit. "
        "Split a turn into several smaller moves by the same player."
    )


def require_hashable(game: object, moves: list[Any], hook: str = "moves") -> None:
    if isinstance(moves, JointMoves):
        moves, hook = [move for own in moves.choices for move in own], "outplay_moves_of"
    for move in moves:
        try:
            hash(move)
        except TypeError:
            raise RulesError(
                f"{type(game).__name__}.{hook}() gave {move!r}, which is not hashable. "
                "Use a tuple in place of a list, or a frozen dataclass."
            ) from None
