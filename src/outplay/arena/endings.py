"""The result of a game between people and bots, in the terminal or on the page."""

from collections.abc import Sequence

from outplay.arena.records import points_of
from outplay.contract.counting import FinalCount
from outplay.formats.saved import ADJUDICATION, BY_RULES, RESIGNATION, SavedGame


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


def with_count(saved: SavedGame, count: FinalCount) -> SavedGame:
    """The rules alone may name the wrong winner, as Go's do by taking every stone to be alive."""
    first = (count.score > 0) + (count.score == 0) / 2
    if not count.reason and not count.result and saved.heading.points == (first, 1 - first):
        return saved
    return saved.with_heading(
        points=(first, 1 - first), ending="", reason=count.reason, result=count.result or None
    )
