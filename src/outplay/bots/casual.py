"""A bot's move against a person, where the game may say when to pass and when to resign."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from outplay.contract import hooks, notation
from outplay.errors import RulesError
from outplay.result import Result


def choose(
    game: Any,
    bot: Any,
    may_resign: bool = True,
    root_moves: Iterable[Any] | None = None,
    **arguments: Any,
) -> Result:
    """As `bot.search`, but by way of the game's `outplay_choose`, if it has one."""
    has_say = hooks.defines(game, "outplay_choose") and getattr(bot, "_TAKES_ADVICE", False)
    moves = hooks.legal_moves(game) if has_say else []
    if not moves or hooks.turn_of(game) < 0:
        result: Result = bot.search(game, root_moves=root_moves, **arguments)
        return result
    if root_moves is not None:
        moves = list(notation.checked_moves(game, root_moves))

    def search(chosen: Iterable[Any]) -> Any:
        return bot.search(game, root_moves=chosen, **arguments)

    answer = hooks.copy_of(game).outplay_choose(moves, search)
    if not isinstance(answer, Result):
        raise RulesError(
            f"{type(game).__name__}.outplay_choose() must return an outplay.Result, "
            f"but returned {answer!r}."
        )
    move = notation.checked_move(game, answer.move)
    return dataclasses.replace(answer, move=move, resigns=answer.resigns and may_resign)
