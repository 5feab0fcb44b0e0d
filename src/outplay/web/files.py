"""The routes that load and save games. A file is only ever bytes, and nothing in it is a name."""

import base64
import re
import threading
from dataclasses import replace
from importlib import import_module
from itertools import zip_longest
from typing import Any

from fastapi import APIRouter, Request

from outplay.arena import endings
from outplay.contract import counting, hooks
from outplay.errors import InputError, LimitError
from outplay.formats import files
from outplay.formats.saved import Edit, SavedGame, one_line
from outplay.formats.transcript import Transcript
from outplay.loading.files import require_same_game
from outplay.loading.options import parse_options
from outplay.web import positions, schemas
from outplay.web.registry import Entry
from outplay.web.serving import limits, work
from outplay.web.serving.failures import Refusal

MAX_COMMENTS = 50
MAX_COMMENT_LENGTH = 1000

_SOURCE = "The file"
_OWN_START = re.compile(rb'\W{0,100}\{\s*"')

router = APIRouter(prefix="/api")


@router.post("/load")
async def load(request: Request, body: schemas.LoadRequest) -> schemas.Loaded:
    """A game from a file: PGN, PDN or SGF as the game has it, or outplay's own JSON."""
    entry = positions.entry_of(request, body.game)
    return await work.quick(
        request, lambda stop: _loaded(entry, body, stop, request.app.state.courses), is_long=True
    )


def _chosen(
    entry: Entry, data: bytes, number: int, stop: threading.Event
) -> tuple[Transcript, str, int]:
    """Also the file's format, and how many games it has."""
    is_own = _OWN_START.match(data[:1000].replace(b"\0", b""))  # the zeros of UTF-16
    file_format = files.OWN if is_own else entry.file_format or files.OWN
    chosen, count = None, 0
    reader = import_module(f"outplay.formats.{file_format}")
    for count, transcript in enumerate(reader.transcripts(data, _SOURCE), 1):
        if stop.is_set():
            raise LimitError(f"{_SOURCE} takes too long to read. Split it.")
        chosen = transcript if count == number else chosen
    if chosen is None:
        only = f" {number}, only {count:,}" if count else ""
        raise InputError(f"{_SOURCE} holds no game{only}.")
    return chosen, file_format, count


def _loaded(
    entry: Entry, body: schemas.LoadRequest, stop: threading.Event, courses: positions.Courses
) -> schemas.Loaded:
    chosen, file_format, count = _chosen(entry, _bytes_of(body.data), body.number, stop)
    try:
        saved, options = _replayed(entry, chosen, file_format)
    except InputError as error:
        # The page reads this sentence, to offer the other games.
        raise InputError(f"{error} It holds {count} games.") if count > 1 else error from None
    request = _as_request(entry, saved, options)
    if entry.is_dealt:
        ticket = courses.ticket(entry, request, saved.deal or 0, None)
        request = request.model_copy(update={"deal": ticket})
    notices = [f"Note: {doubt}" for doubt in dict.fromkeys(chosen.doubts)]
    heading = saved.heading
    tags = [f"{name}: {text}" for name, text in heading.tags.items() if text.strip("?.- ")]
    result = heading.points and (heading.result or "-".join(f"{p:.2g}" for p in heading.points))
    said = (*notices, result and f"Result: {result}", heading.reason, *tags)
    comments = [text for text in said if text][:MAX_COMMENTS]
    seats = range(saved.start.num_players)
    return schemas.Loaded(
        request=request,
        players=[_shown_name(heading.player(seat)) for seat in seats],
        comments=[one_line(text[:MAX_COMMENT_LENGTH]) for text in comments],
        result=_shown_name(result) if result else None,
        count=count,
    )


def _bytes_of(text: str) -> bytes:
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise InputError("`data` must be the file's bytes in base64.") from None
    if len(data) > limits.MAX_FILE_BYTES:
        raise Refusal(413, f"{_SOURCE} is larger than {limits.MAX_FILE_BYTES:,} bytes, the limit.")
    return data


def _replayed(
    entry: Entry, transcript: Transcript, file_format: str
) -> tuple[SavedGame, dict[str, Any]]:
    """With the options for a request. A file may choose only those that a request may."""
    require_same_game(transcript, file_format, entry.start)
    try:
        if len(transcript.steps) > limits.MAX_MOVES:
            raise InputError(f"it has more than {limits.MAX_MOVES:,} moves, the limit here.")
        if (
            sum(isinstance(s, Edit) and s.method == "set_up" for s in transcript.steps)
            > limits.MAX_SETUPS
        ):
            raise InputError(
                f"it sets up stones more than {limits.MAX_SETUPS} times, the limit here."
            )
        if len(transcript.start_text or "") > limits.MAX_POSITION_LENGTH:
            raise InputError("its position is too long.")
        options = parse_options(transcript.game.partition(":")[2])
        if file_format == "sgf":
            start, options = _sgf_start(entry, options)
        elif entry.unchosen(options) == entry.unchosen(entry.fixed):
            options = entry.checked({k: v for k, v in options.items() if k in entry.options})
            start = (
                entry.dealt(options, transcript.deal or 0)
                if entry.is_dealt
                else entry.start_with(options)
            )
        else:
            if entry.options:
                entry.checked({k: v for k, v in options.items() if k not in entry.fixed})
            raise InputError(f"it was played with other options than {entry.title} has here.")
    except InputError as error:
        raise InputError(f"{transcript.place}: {error}") from None
    saved = transcript.replay(start, options=entry.fixed)
    if saved.start_text is None and file_format == "sgf" and not options:
        saved = replace(saved, start_text=saved.start.to_text())  # type: ignore[attr-defined]
    return saved, options


def _sgf_start(entry: Entry, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """SGF always gives a size and a komi. What is no option here goes into the position's text."""
    from outplay.formats import sgf

    options = sgf.with_rules_of(entry.start, options)
    if all(key in entry.options and entry.options[key].holds(v) for key, v in options.items()):
        return entry.start_with(options := entry.checked(options)), options
    if not entry.options and options["size"] != entry.start.size:  # type: ignore[attr-defined]
        raise InputError(f"its board is not the size that {entry.title} has here.")
    return type(entry.start).from_text(sgf.start_text(options)), {}  # type: ignore[attr-defined]


def _filename(entry: Entry) -> str:
    return f"{entry.name}.{entry.file_format or 'json'}"


def _as_request(entry: Entry, saved: SavedGame, options: dict[str, Any]) -> schemas.PositionRequest:
    edits = [
        schemas.EditRequest(ply=ply, method=edit.method, arguments=[*edit.arguments])  # type: ignore[arg-type]
        for ply, each in saved.edits.items()
        for edit in each
    ]
    return schemas.PositionRequest(
        game=entry.name,
        options={} if saved.start_text is not None else options,
        position=saved.start_text,
        moves=list(saved.texts),
        edits=edits,
        record=files.written(_filename(entry), saved.start, [saved]),
    )


@router.post("/save")
async def save(request: Request, body: schemas.SaveRequest) -> schemas.Saved:
    """The game as a file, in the format that /api/games gives for it."""
    entry = positions.entry_of(request, body.game)
    filename, record = _filename(entry), None
    if (recorded := body.record) is not None:
        record = await work.quick(request, lambda stop: _record_in(entry, recorded, stop), True)

    def headed(course: positions.Course) -> tuple[SavedGame, Any]:
        course.require_host("save an unfinished game, whose file shows the deal")
        seats, saved = course.game.num_players, course.saved
        if len(body.players) > seats or (body.resigned or 0) >= seats:
            raise InputError(f"`players` and `resigned` must fit the game's {seats} seats.")
        if record:
            if _text_of_start(record) != _text_of_start(saved):
                raise InputError("The `record` is of a game that starts elsewhere.")
            saved = saved.annotated_as(record)
        saved = saved.with_heading(players=_names(body.players, saved.heading.players))
        ended = endings.with_result(saved, course.payoffs(), body.resigned, course.is_repeated)
        return ended, course.game

    saved, game = await positions.at(request, body, headed)
    is_open = saved.heading.result is None or body.dead is not None
    if hooks.defines(game, "outplay_count") and game.is_over() and is_open:
        count = await work.search(request, lambda _: counting.count_of(game, body.dead))
        saved = endings.with_count(saved, count)
    is_long = len(saved.moves) > positions.LONG_REPLAY
    text = await work.quick(request, lambda _: files.written(filename, game, [saved]), is_long)
    return schemas.Saved(filename=filename, text=text)


def _record_in(entry: Entry, text: str, stop: threading.Event) -> SavedGame:
    transcript, file_format, _ = _chosen(entry, text.encode(errors="replace"), 1, stop)
    return _replayed(entry, transcript, file_format)[0]


def _text_of_start(saved: SavedGame) -> object:
    return saved.start.to_text() if hooks.defines(saved.start, "to_text") else None  # type: ignore[attr-defined]


def _shown_name(name: str) -> str:
    return one_line(name[: limits.MAX_NAME_LENGTH])


def _names(given: list[str], recorded: tuple[str, ...]) -> tuple[str, ...]:
    """A name that comes back as it was shown stays as it was recorded."""
    pairs = zip_longest(map(one_line, given), recorded, fillvalue="")
    return tuple(old if new in ("", _shown_name(old)) else new for new, old in pairs)
