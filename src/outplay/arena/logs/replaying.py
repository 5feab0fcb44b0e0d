"""Plays a logged game through again, and checks it against the rules."""

from typing import Any

from outplay.arena import records
from outplay.arena.lineup import start_label
from outplay.arena.logs.log import LogReader
from outplay.arena.openings import position_after
from outplay.arena.records import Opening, Record
from outplay.contract import hooks
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.formats.transcript import offers
from outplay.game import Game
from outplay.loading.positions import play_texts


def open_log(path: str, start: Any) -> LogReader:
    """The rules may have been edited since: the games show whether that matters."""
    reader = LogReader(path)
    if reader.settings is None:
        raise InputError(f"{path} holds no game.")
    if (logged := reader.settings.get("game")) != type(start).__name__:
        raise InputError(f"{path} is a log of {logged}, not of {type(start).__name__}.")
    label = reader.settings.get("start")
    if offers(start, "count_handicap") and start_label(start).startswith(f"{label} handicap="):
        start.count_handicap(0)  # a log whose text names no handicap was scored without one
    if label != start_label(start):
        raise InputError(
            f"The match in {path} began at another position. Give the same options for the game, "
            "and the same --position and --moves, as the match had."
        )
    return reader


def positions_of(record: Record, dealing: Dealing) -> list[Game]:
    """The position before the opening's moves, and the one after each move of the game."""
    place, start = f"Game {record.number} of the log", dealing.deal(record.opening.deal)
    if len(record.seats) != start.num_players:
        raise InputError(f"{place} has {len(record.seats)} seats, not {start.num_players}.")
    try:
        positions = [position_after(start, Opening(record.opening.position))]
    except (ValueError, LookupError, AttributeError) as error:
        raise InputError(f"{place} begins at a position that cannot be read: {error}") from None
    for number, text in enumerate([*record.opening.moves, *record.moves], 1):
        try:
            positions.append(play_texts(positions[-1], [text]))
        except InputError as error:
            reason = str(error).partition(": ")[2]
            raise InputError(f"{place}, move {number}: {reason}") from None
    last = positions[-1]
    payoffs = None if hooks.legal_moves(last) else tuple(hooks.payoffs_of(last))
    if payoffs != record.payoffs or (payoffs and records.points_of(payoffs) != record.points):
        found = "leave it unfinished" if payoffs is None else f"give the payoffs {list(payoffs)}"
        raise InputError(f"{place} does not end as it was recorded: the rules {found}.")
    return positions
