"""The routes that play a game."""

import dataclasses
import math
import random
import threading
import time
from collections.abc import AsyncIterator, Callable

from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse

from outplay.contract import chance, counting, hooks, notation
from outplay.contract.hidden.masking import FACE_DOWN
from outplay.errors import GameOver, InputError
from outplay.result import Result
from outplay.web import positions, schemas
from outplay.web.positions import Course
from outplay.web.searching import Searcher
from outplay.web.secrecy import FORBIDDEN
from outplay.web.serving import work
from outplay.web.serving.failures import Refusal, encoded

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
            has_secrets=entry.has_secrets,
            is_dealt=entry.is_dealt,
        )
        for entry in registry.games.values()
    ]
    limits = schemas.LimitsInfo(**dataclasses.asdict(request.app.state.limits))
    return schemas.Catalogue(games=listed, bots=list(registry.bots), limits=limits)


@router.post("/deal")
async def deal(request: Request, body: schemas.DealRequest) -> schemas.Tickets:
    """A new deal of a game that needs one: a `deal` for the host, and one for each seat."""
    if not (entry := positions.entry_of(request, body.game)).is_dealt:
        raise InputError(f"{entry.title} is not dealt, so it needs no `deal`.")

    def tickets(course: Course) -> schemas.Tickets:
        assert course.secrecy
        seats = map(course.secrecy.ticket, range(course.game.num_players))
        return schemas.Tickets(host=course.secrecy.ticket(None), seats=list(seats))

    fresh = body.model_copy(update={"deal": None, "moves": [], "viewer": None})
    return await positions.at(request, fresh, tickets)


@router.post("/position")
async def position(request: Request, body: schemas.PositionRequest) -> schemas.Position:
    """Whose turn it is, the legal moves, and the board."""
    return await positions.at(request, body, lambda course: course.described(body))


@router.post("/play")
async def play(request: Request, body: schemas.PlayRequest) -> schemas.Position:
    """The position after one more move."""

    def played(course: Course) -> schemas.Position:
        after: schemas.PositionRequest = body
        if course.choices(body) and (viewer := course.viewer(body)) is not None:
            after = course.choose(body, viewer, notation.read_move(course.game, body.move, viewer))
        else:
            course.play_text(body.move)
            after = body.model_copy(update={"chosen": []})
        request.app.state.courses.keep(body, course)
        return course.described(after)

    return await positions.at(request, body, played)


@router.post("/move")
async def move(request: Request, body: schemas.SearchRequest) -> schemas.Moved:
    """A bot's move, and the position after it. At a chance node, an outcome drawn by its weight."""
    searcher: Searcher = request.app.state.searcher
    course, turn = await _unfinished(request, body)
    course.require_room()
    player = _chooser(course, body, turn)

    def played(result: Result) -> schemas.Moved:
        described = searcher.described(body.game, course.game, result, player)
        after: schemas.PositionRequest = body
        is_private = _is_private(course, body, player)
        if turn == hooks.EVERYONE and player is not None:
            after = course.choose(body, player, result.move)
        else:
            course.play(result.move)
        request.app.state.courses.keep(body, course)
        position = course.described(after)
        if is_private:
            text = FACE_DOWN if turn == hooks.EVERYONE else position.shown[-1]
            described = searcher.withheld(text, result)
        return schemas.Moved(result=described, position=position)

    if turn == hooks.CHANCE:
        return await work.quick(request, lambda _: played(_roll(course, body.seed)))
    return await work.search(
        request,
        lambda stop: played(
            searcher.search(body, course.game, stop, history=course.history, player=player)
        ),
    )


def _is_private(course: Course, body: schemas.SearchRequest, player: int | None) -> bool:
    """Whether a search for this player would tell the viewer what they must not know."""
    if body.face_up:
        course.require_host("show everything")
        return False
    viewer = course.viewer(body)
    if course.has_secrets:
        return player is None or player != viewer
    return bool(course.choices(body)) and viewer not in (None, player)


def _roll(course: Course, seed: int | None) -> Result:
    """With one seed for a whole game, each roll differs, and taking a move back changes none.

    Where there are secrets the deal is that seed, or a client could choose what is drawn.
    """
    seed = course.secrecy.deal if course.secrecy and course.has_secrets else seed
    dice = random.Random(None if seed is None else f"{seed} dice {len(course.saved.moves) + 1}")
    outcome = chance.roll(course.game, dice)
    return Result(move=outcome, value=0.0, line=(outcome,))


def _chooser(course: Course, body: schemas.SearchRequest, turn: int) -> int | None:
    """None for chance."""
    if turn != hooks.EVERYONE:
        return None if turn == hooks.CHANCE else turn
    player = course.viewer(body) if body.player is None else body.player
    if player is None or player >= course.game.num_players:
        raise InputError("All players choose at once here, so `player` must name one of them.")
    return player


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
    course, turn = await _unfinished(request, body)
    player = _chooser(course, body, turn)
    if _is_private(course, body, player):
        raise Refusal(FORBIDDEN, "Only the player who is to choose may see this search.")

    def line_for(result: Result, done: bool) -> bytes:
        described = searcher.described(body.game, course.game, result, player)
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
            searcher.search(body, course.game, stop, on_progress, course.history, player), done=True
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
    before.require_host("have a move judged")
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
