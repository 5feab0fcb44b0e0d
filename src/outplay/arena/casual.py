"""What a game between people and bots needs, in the terminal or on the page."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from outplay.arena.records import points_of
from outplay.bots import go
from outplay.bots.bot import Bot, Progress
from outplay.formats.saved import ADJUDICATION, BY_RULES, RESIGNATION, SavedGame
from outplay.games.go import Go
from outplay.games.go.grid import PASS
from outplay.protocols.external import External
from outplay.result import Result


def choose(game: Any, bot: Any, *, may_resign: bool, stop: Any, on_progress: Progress) -> Result:
    """The bot's move. A search alone plays a lost game of Go on until it has no legal move."""
    knows_when_to_pass = isinstance(bot, External) or not isinstance(bot, Bot)
    if knows_when_to_pass or not isinstance(game, Go):
        result: Result = bot.search(game, stop=stop, on_progress=on_progress)
        return result
    latest = Result(move=PASS, value=-1.0, line=(PASS,))

    def note(result: Result) -> None:
        nonlocal latest
        on_progress(latest := result)

    polite = go.choose(game, bot, may_resign, stop=stop, on_progress=note)
    return polite or dataclasses.replace(latest, resigns=True)


def with_result(
    saved: SavedGame, payoffs: Sequence[float] | None, resigned: int | None, is_repeated: bool
) -> SavedGame:
    """With a heading that says how the game has ended, if it has. A record's own result holds."""
    if resigned is None and (saved.heading.points or saved.heading.result is not None):
        return saved
    seats = range(saved.start.num_players)
    if payoffs:
        points = points_of(payoffs) if len(payoffs) > 1 else None
        return saved.with_heading(points=points, ending=BY_RULES)
    if resigned is not None:
        points = points_of([seat != resigned for seat in seats])
        return saved.with_heading(points=points, ending=RESIGNATION, result=None)
    if is_repeated:
        points = (0.5,) * len(seats)
        return saved.with_heading(points=points, ending=ADJUDICATION, reason="repetition")
    return saved
