"""outplay's own format, which holds games of any kind: JSON, with the moves as text."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from outplay.errors import InputError
from outplay.formats.saved import ENDINGS, Heading, Note, SavedGame, built_in_name
from outplay.formats.transcript import MAX_MOVES, Transcript, Written, fingerprint_of
from outplay.text import decode, nearest, shown
from outplay.text.stored import StoredFormat

FORMAT = StoredFormat("outplay.games", 1, "a saved game", newest=2)
"""Version 2 adds the number of a game's `deal`."""
_KEYS = (
    "game",
    "moves",
    "position",
    "start",
    "deal",
    "players",
    "points",
    "ending",
    "reason",
    "tags",
    "result",
    "notes",
)


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    for number, entry in enumerate(_entries(decode(data, source), source), 1):
        place = f"{source}, game {number}"
        try:
            yield _transcript(entry, place)
        except _Wrong as cause:
            yield Transcript(place, "", flaw=f": {cause}")


def _entries(text: str, source: str) -> list[Any]:
    if "outplay.match" in text.lstrip()[:40]:
        raise InputError(
            f"{source} is a match's log. Save its games first: outplay replay GAME LOG --save FILE."
        )
    entries = FORMAT.read(text, source).get("games")
    if not isinstance(entries, list):
        raise InputError(f'{source} has no list of "games".')
    return entries


class _Wrong(Exception):
    pass


def _refuse_misspelt_keys(entry: Any) -> None:
    """Other keys are passed over, since a later outplay may add some."""
    for key in list(entry)[: 2 * len(_KEYS)] if isinstance(entry, dict) else ():
        if key not in _KEYS and (meant := nearest(key, _KEYS, 0.85)) and meant not in entry:
            raise _Wrong(f"there is no key {shown(key)}. Did you mean {meant!r}?")


def _transcript(entry: Any, place: str) -> Transcript:
    def get(key: str, kind: type, *item_kinds: type, required: bool = False) -> Any:
        value = entry.get(key) if isinstance(entry, dict) else None
        if value is None and not required:
            return None
        items: Any = value.values() if isinstance(value, dict) else value
        if type(value) is not kind or (item_kinds and {*map(type, items)} - {*item_kinds}):
            raise _Wrong(f'"{key}" is missing or of the wrong kind.')
        return value

    _refuse_misspelt_keys(entry)
    moves = get("moves", list, str, int, required=True)
    points, ending = get("points", list, int, float), get("ending", str)
    if not all(0 <= each <= 1 for each in points or ()):
        raise _Wrong(f'"points" must each be from 0 to 1, but are {shown(points)}.')
    heading = Heading(
        players=tuple(get("players", list, str) or ()),
        points=tuple(points) if points else None,
        ending=ending if ending in ENDINGS else "",
        reason=get("reason", str) or "",
        tags=get("tags", dict, str) or {},
        result=get("result", str),
    )
    return Transcript(
        place,
        game=get("game", str, required=True),
        start_text=get("position", str),
        steps=[Written(str(move)) for move in moves[: MAX_MOVES + 1]],
        heading=heading,
        fingerprint=get("start", str),
        deal=_deal_in(get("deal", str)),
        notes=_notes_in(get("notes", list, list) or []),
    )


def _deal_in(text: str | None) -> int | None:
    """It is text, since many readers of JSON round a number of 63 bits."""
    if text is not None and not (text.isascii() and text.isdecimal() and len(text) < 40):
        raise _Wrong(f'"deal" must be a whole number, but is {shown(text)}.')
    return None if text is None else int(text)


def _notes_in(entries: list[list[Any]]) -> dict[int, list[Note]]:
    notes: dict[int, list[Note]] = {}
    for entry in entries:
        if [*map(type, entry)] != [int, str, bool] or not entry[1]:
            raise _Wrong('each of the "notes" must be a ply, a text, and true or false.')
        notes.setdefault(entry[0], []).append(Note(*entry[1:]))
    return notes


def write(games: Iterable[SavedGame]) -> str:
    """One game on each line."""
    entries = list(map(_entry, games))
    header, lines = FORMAT.header_for(any("deal" in x for x in entries)), map(json.dumps, entries)
    return f'{json.dumps(header)[:-1]}, "games": [\n' + ",\n".join(lines) + "\n]}\n"


def _entry(saved: SavedGame) -> dict[str, Any]:
    if any(
        edit.method in ("set_up", "give_turn") for edits in saved.edits.values() for edit in edits
    ):
        raise InputError("JSON holds no moves out of turn and no set-ups. Save it as .sgf or .pdn.")
    is_built_in = saved.game.partition(":")[0] == built_in_name(saved.start)
    heading = saved.heading
    entry = {
        "game": saved.game,
        "position": saved.start_text,
        "start": None if is_built_in else fingerprint_of(saved.start),
        "deal": None if saved.deal is None else str(saved.deal),
        "players": heading.players,
        "points": heading.points,
        "ending": heading.ending,
        "reason": heading.reason,
        "tags": dict(heading.tags),
        "result": heading.result,
        "notes": tuple((ply, *note) for ply, notes in saved.notes.items() for note in notes),
    }
    given = {key: value for key, value in entry.items() if value not in (None, "", (), {})}
    return given | {"moves": saved.texts}
