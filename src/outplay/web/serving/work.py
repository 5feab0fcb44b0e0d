"""Runs a request's work off the event loop, for as long as its client waits for it.

Searches, long replays and quick answers each have a lane, so that none queues behind another.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from fastapi import Request

from outplay.explain.wording import counted
from outplay.web.serving.jobs import Job, Lane, Work
from outplay.web.serving.limits import Limits

T = TypeVar("T")

ANSWER_SECONDS = 10.0
"""For work that is no search."""
COMPILING_SECONDS = 180.0
"""What a search may take beyond its own time, which leaves compiling out."""


class Lanes:
    def __init__(self, limits: Limits) -> None:
        searches = counted(limits.searches, "search", "searches")
        # The short wait is for a client that drops one search and at once asks for another.
        self.searches = Lane(limits.searches, 0.5, f"{searches}, the limit")
        self.replays = Lane(1, 5, "other long games")
        self.answers = Lane(4, 5, "other requests")
        self.warming = Lane(1, 1, "warming up")
        self.all = (self.searches, self.replays, self.answers, self.warming)

    def close(self) -> None:
        for lane in self.all:
            lane.close()

    def are_idle(self) -> bool:
        return not any(lane.jobs for lane in self.all)


async def run(request: Request, job: Callable[[threading.Event], T]) -> T:
    """Heavy work, in a search's slot. Its event is set when the client leaves or time is up."""
    state = request.app.state
    return await _answer(request, state.lanes.searches, job, state.limits.seconds)


async def search(request: Request, job: Callable[[threading.Event], T]) -> T:
    """As `run`, for work that keeps to the limit on seconds itself, and may have to compile."""
    state = request.app.state
    return await _answer(request, state.lanes.searches, job, _search_seconds(request))


async def quick(request: Request, job: Callable[[threading.Event], T], is_long: bool = False) -> T:
    """Work that needs no search. Long pieces go one at a time, since they compete for the GIL."""
    lanes = request.app.state.lanes
    return await _answer(request, lanes.replays if is_long else lanes.answers, job, ANSWER_SECONDS)


async def stream(
    request: Request, job: Callable[[threading.Event, Callable[[T], None]], T]
) -> AsyncIterator[T]:
    """As `search`: what the job reports, and then what it returns. A slow reader misses some."""
    loop, news = asyncio.get_running_loop(), asyncio.Event()
    latest: list[T] = []

    def report(item: T) -> None:
        latest[:] = [item]
        loop.call_soon_threadsafe(news.set)

    lane, seconds = request.app.state.lanes.searches, _search_seconds(request)
    running = await _start(request, lane, lambda stop: job(stop, report), seconds)
    running.outcome.add_done_callback(lambda _: news.set())
    while not running.outcome.done():
        await news.wait()
        news.clear()
        if latest:
            yield latest.pop()
    yield await running.answer()


def _search_seconds(request: Request) -> float:
    return float(request.app.state.limits.seconds + COMPILING_SECONDS)


async def _answer(
    request: Request, lane: Lane, work: Callable[[threading.Event], T], seconds: float
) -> T:
    job = await _start(request, lane, work, seconds)
    value: T = await job.answer()
    return value


async def _start(request: Request, lane: Lane, work: Work, seconds: float) -> Job:
    await request.body()  # so that all that is left to receive is the client's leaving
    job = await lane.start(work, seconds, getattr(request.state, "own_game", None))
    leaving = asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: job.abandon("The client has left."))
    job.outcome.add_done_callback(lambda _: leaving.cancel())
    return job
