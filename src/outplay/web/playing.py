"""The routes that play a game."""

import dataclasses
import math
import random
import threading
import time
from collections.abc import AsyncIterator, Callable

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from outplay.contract import chance, counting, hooks
from outplay.errors import GameOver, InputError
from outplay.result import Result
from outplay.web import positions, schemas, work
from outplay.web.failures import Refusal, encoded
from outplay.web.positions import Course
from outplay.web.searching import Searcher

JSON_LINES = "application/x-ndjson"
LINE_SECONDS = 0.1
"""The least time between two lines of an analysis."""

router = APIRouter(prefix="/api")


@router.get("/games")
async def games(request: Request) -> schemas.Catalogue:
    """The games and the bots that a request may name, and the server's limits."""
    registry = request.app.state.registry
    listed = [
        schemas.GameInfo(
            name=entry.name,
            title=entry.title,
            options=[schemas.Option(name=k, **v._asdict()) for k, v in entry.options.items()],
            file_format=entry.file_format,
            has_count=hooks.defines(entry.start, "outplay_count"),
            has_recount=hooks.defines(entry.start, "outplay_recount"),
        )
        for entry in registry.games.values()
    ]
    limits = schemas.LimitsInfo(**dataclasses.asdict(request.app.state.limits))
    return schemas.Catalogue(games=listed, bots=list(registry.bots), limits=limits)


@router.post("/position")
async def position(request: Request, body: schemas.PositionRequest) -> schemas.Position:
    """Whose turn it is, the legal moves, and the board."""
    return await positions.at(request, body, Course.described)


@router.post("/play")
async def play(request: Request, body: schemas.PlayRequest) -> schemas.Position:
    """The position after one more move."""

    def played(course: Course) -> schemas.Position:
        course.play_text(body.move)
        request.app.state.courses.keep(body, course)
        return course.described()

    return await positions.at(request, body, played)


@router.post("/move")
async def move(request: Request, body: schemas.SearchRequest) -> schemas.Moved:
    """A bot's move, and the position after it. At a chance node, an outcome drawn by its weight."""
    searcher: Searcher = request.app.state.searcher
    course, turn = await _unfinished(request, body)
    course.require_room()

    def played(result: Result) -> schemas.Moved:
        described = searcher.described(body.game, course.game, result)
        course.play(result.move)
        request.app.state.courses.keep(body, course)
        return schemas.Moved(result=described, position=course.described())

    if turn == hooks.CHANCE:
        return await work.quick(request, lambda _: played(_roll(course, body.seed)))
    return await work.search(
        request,
        lambda stop: played(searcher.search(body, course.game, stop, history=course.history)),
    )


def _roll(course: Course, seed: int | None) -> Result:
    """With one seed for a whole game, each roll differs, and taking a move back changes none."""
    dice = random.Random(None if seed is None else f"{seed} dice {len(course.saved.moves) + 1}")
    outcome = chance.roll(course.game, dice)
    return Result(move=outcome, value=0.0, line=(outcome,))


async def _unfinished(request: Request, body: schemas.SearchRequest) -> tuple[Course, int]:
    def checked(course: Course) -> tuple[Course, int]:
        if not course.legal_moves():
            raise GameOver("The game is over, so there is no move to choose.")
        return course, hooks.turn_of(course.game)

    request.app.state.searcher.check(body)
    return await positions.at(request, body, checked)


@router.post(
    "/analyse",
    response_class=StreamingResponse,
    responses={200: {"model": schemas.Progress | schemas.Error, "description": "One on each line"}},
)
async def analyse(request: Request, body: schemas.SearchRequest) -> StreamingResponse:
    """A search's results as it goes, as lines of JSON. Closing the connection stops it.

    The last line has `done`, or else is an error.
    """
    searcher: Searcher = request.app.state.searcher
    course, _ = await _unfinished(request, body)

    def line_for(result: Result, done: bool) -> bytes:
        described = searcher.described(body.game, course.game, result)
        return encoded(schemas.Progress(result=described, done=done).model_dump()) + b"\n"

    def think(stop: threading.Event, report: Callable[[bytes], None]) -> bytes:
        reported = -math.inf

        def on_progress(result: Result) -> None:
            nonlocal reported
            if time.monotonic() - reported >= LINE_SECONDS and not stop.is_set():
                report(line_for(result, done=False))
                reported = time.monotonic()

        searcher.scale(positions.entry_of(request, body.game), course.game.num_players)
        return line_for(
            searcher.search(body, course.game, stop, on_progress, course.history), done=True
        )

    lines = work.stream(request, think)
    first = await anext(lines)  # until then, a failure can still have a status of its own

    async def all_lines() -> AsyncIterator[bytes]:
        yield first
        try:
            async for line in lines:
                yield line
        except Refusal as refusal:
            yield encoded({"error": str(refusal)}) + b"\n"

    return StreamingResponse(all_lines(), media_type=JSON_LINES)


@router.post("/judge")
async def judge(request: Request, body: schemas.PositionRequest) -> schemas.Verdict:
    """The last of the moves, judged as by `outplay analyse`."""
    if not body.moves:
        raise InputError("`moves` is empty, so there is no move to judge.")
    move = await positions.at(request, body, lambda course: course.saved.moves[-1])
    earlier = body.model_copy(update={"moves": body.moves[:-1]})
    before = await positions.at(request, earlier, lambda course: course)
    searcher: Searcher = request.app.state.searcher
    return await work.search(
        request, lambda _: searcher.judged(body, before.game, before.history, move)
    )


@router.post("/count")
async def count(request: Request, body: schemas.CountRequest) -> schemas.Count:
    """The final count of a game such as Go: who owns each point, what is dead, and the score."""
    entry = positions.entry_of(request, body.game)
    if not hooks.defines(entry.start, "outplay_count"):
        raise InputError(f"{entry.title} has no count: that is for a game such as Go.")
    game = await positions.at(request, body, lambda course: course.game)
    lane = work.search if body.dead is None else work.quick
    found = await lane(request, lambda _: counting.count_of(game, body.dead, body.mark))
    return schemas.Count(**found._asdict())
