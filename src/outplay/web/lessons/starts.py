"""A position of a game, and a depth, that are small enough for a lesson."""

import random

from outplay.contract import chance, hooks
from outplay.errors import LimitError
from outplay.explain.trees.games import DEFAULT_DEPTH
from outplay.explain.trees.survey import Survey
from outplay.game import Game
from outplay.web.lessons import answers, limits

MOST_ROLLS = 20


def start_of(game: Game, budget: limits.Budget) -> answers.Start:
    """Deals and rolls are made, in `game` itself, for as long as they make the tree too large."""
    moves: list[str] = []
    dice = random.Random(0)
    while (depth := _deepest(game, budget)) is None and len(moves) < MOST_ROLLS:
        if not hooks.legal_moves(game) or hooks.turn_of(game) != hooks.CHANCE:
            break
        outcome = chance.roll(game, dice)
        moves.append(str(game.format_move(outcome)))
        game.play(outcome)
    survey = Survey(game)
    return answers.Start(moves=moves, depth=depth, is_duel=survey.is_duel and not survey.has_chance)


def _deepest(game: Game, budget: limits.Budget) -> int | None:
    for depth in range(DEFAULT_DEPTH, 0, -1):
        try:
            limits.check_game(game, depth, False, budget)
        except LimitError:
            continue
        return depth
    return None
