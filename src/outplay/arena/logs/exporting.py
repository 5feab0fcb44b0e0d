"""The games in a match's log, as saved games."""

from collections.abc import Iterator

from outplay.arena import records
from outplay.arena.logs.log import LogReader
from outplay.arena.openings import position_after
from outplay.arena.records import Opening, Record
from outplay.arena.referee import OUT_OF_TIME
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.formats import saved
from outplay.formats.saved import Heading, SavedGame
from outplay.loading.positions import continued

EVENT = "outplay match"


def saved_games(
    reader: LogReader, before: SavedGame, number: int | None = None, dealing: Dealing | None = None
) -> Iterator[SavedGame]:
    """All, in the match's order, or just one. `before` leads to the position at which it began."""
    found = {each.number: each for each in reader.records() if number in (None, each.number)}
    for _, record in sorted(found.items()):
        game = before
        if dealing and (deal := record.opening.deal) is not None:
            game = SavedGame(before.game, dealing.deal(deal), deal=deal)
        try:
            if (text := record.opening.position) is not None:
                start = position_after(before.start, Opening(text))
                game = SavedGame(before.game.partition(":")[0], start, start_text=text)
            game = continued(game, [*record.opening.moves, *record.moves])
        except InputError as error:
            raise InputError(f"{reader.path}, game {record.number}: {error}") from None
        yield game.with_heading(**vars(_heading(record, reader.names)))


def _heading(record: Record, bots: list[str]) -> Heading:
    names = tuple(bots[bot] for bot in record.seats)
    ending, reason = saved.ADJUDICATION, f"drawn by {record.ending}"
    if record.ending == records.BY_RULES:
        ending, reason = saved.BY_RULES, ""
    elif record.ending == records.RESIGNATION:
        loser = names[record.points.index(min(record.points))]
        ending, reason = saved.RESIGNATION, f"{loser} resigned"
    elif forfeit := record.forfeit:
        ending = saved.TIME if forfeit.reason == OUT_OF_TIME else saved.FORFEIT
        reason = f"{names[forfeit.seat]} {forfeit.reason}"
    return Heading(
        names, record.points, ending, reason, {"Event": EVENT, "Round": str(record.number)}
    )
