"""Checks on the hooks that a proof takes on trust, as far as two moves ahead can show."""

from typing import Any

from outplay.checking.visit import Finding, Visit
from outplay.contract import hooks, notation
from outplay.contract.values import contents

MOST_MOVES = 40
"""Where there are more, looking two moves ahead in Python takes too long."""


def require_true_soonest_win(visit: Visit, moves: list[Any]) -> None:
    game = visit.game
    for player in range(game.num_players):
        plies = hooks.number(game, "outplay_soonest_win", game.outplay_soonest_win(player))
        for true_plies in (1, 2) if len(moves) <= MOST_MOVES else ():
            if plies > true_plies and _can_win(game, player, true_plies):
                raise Finding(
                    f"outplay_soonest_win({player}) is {plies:g}, but that player can force a win "
                    f"in {true_plies}.",
                    visit,
                )


def require_true_safe_moves(visit: Visit, moves: list[Any]) -> None:
    game, player = visit.game, hooks.turn_of(visit.game)
    safe = hooks.drain(game, "outplay_safe_moves")
    if len(moves) > MOST_MOVES or any(_can_win(_after(game, move), player, 0) for move in safe):
        return
    listed = set(map(contents.freeze, safe))
    for move in moves:
        loses = _can_win(_after(game, move), 1 - player, 1)
        if loses == (contents.freeze(move) in listed):
            fault = "gives {}, which loses" if loses else "leaves out {}, which does not lose"
            text = fault.format(game.format_move(move))
            raise Finding(f"outplay_safe_moves() {text} at once.", visit)


def _after(game: Any, move: Any) -> Any:
    position = hooks.copy_of(game)
    notation.play(position, move)
    return position


def _can_win(game: Any, player: int, plies: int) -> bool:
    moves = hooks.legal_moves(game)
    if not moves:
        payoffs = hooks.payoffs_of(game)
        return payoffs[player] > payoffs[1 - player]
    if not plies:
        return False
    wins = (_can_win(_after(game, move), player, plies - 1) for move in moves)
    return any(wins) if hooks.turn_of(game) == player else all(wins)
