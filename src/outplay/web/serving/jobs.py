"""Work on a thread of its own, which can be told to stop, and lanes that ration such threads."""

import _thread
import asyncio
import contextlib
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from outplay.compiler.driver import choice
from outplay.native.entry import entry_of
from outplay.runtime.watchdog import Watchdog
from outplay.web.serving.failures import BUSY, Refusal, refusal_for, users_frame

GRACE_SECONDS = 2.0
"""How long one call of a user's method may go on once its job has been told to stop."""

Work = Callable[[threading.Event], Any]


class Job:
    """Its public methods are for the event loop."""

    def __init__(
        self, work: Work, seconds: float, own_game: str | None, on_end: Callable[["Job"], None]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._stop = threading.Event()
        self._on_end = on_end
        self.outcome: asyncio.Future[Any] = self._loop.create_future()
        """What the work returned, or a Refusal. An abandoned job's thread may still be running."""
        # A bare thread: `Thread.start` would hold up the loop until the new thread has the GIL.
        _thread.start_new_thread(self._run, (work, own_game))
        self._timer = self._loop.call_later(seconds, self._halt)

    async def answer(self) -> Any:
        outcome = await asyncio.shield(self.outcome)
        if isinstance(outcome, Refusal):
            raise Refusal(outcome.status, str(outcome))
        return outcome

    def abandon(self, why: str) -> None:
        if not self.outcome.done():
            self.outcome.set_result(Refusal(BUSY, why))
            self._halt()

    def _run(self, work: Work, own_game: str | None) -> None:
        try:
            with Watchdog(self._users_call, GRACE_SECONDS / 2):
                outcome = work(self._stop)
        except BaseException as error:  # a game may call sys.exit()
            outcome = refusal_for(error, own_game).with_traceback(None)
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._end, outcome)

    def _end(self, outcome: Any) -> None:
        self._timer.cancel()
        self._on_end(self)
        if not self.outcome.done():
            self.outcome.set_result(outcome)

    def _halt(self) -> None:
        self._stop.set()
        self._timer.cancel()

    def _users_call(self, stack: list[FrameType]) -> FrameType | None:
        """An endless loop in a user's rules never looks at `stop`, and would keep its slot."""
        call = users_frame(stack) if self._stop.is_set() else None
        is_waiting_for_us = call and any(map(_is_compiling, stack[stack.index(call) :]))
        return None if is_waiting_for_us else call


def _is_compiling(frame: FrameType) -> bool:
    return frame.f_code in (choice.attempt.__code__, entry_of.__code__)


class Lane:
    """So many jobs at once. Another waits a while for a slot, and is then refused."""

    def __init__(self, slots: int, patience: float, busy_with: str) -> None:
        self._free = asyncio.Semaphore(slots)
        self._patience, self._busy_with = patience, busy_with
        self._is_closed = False
        self.jobs: set[Job] = set()

    async def start(self, work: Work, seconds: float, own_game: str | None = None) -> Job:
        """The work's `stop` is set after these seconds."""
        try:
            async with asyncio.timeout(self._patience):
                await self._free.acquire()
        except TimeoutError:
            message = f"The server is busy with {self._busy_with}. Try again in a moment."
            raise Refusal(BUSY, message) from None
        try:
            if self._is_closed:
                raise Refusal(BUSY, "The server is stopping.")
            job = Job(work, seconds, own_game, self._release)
        except BaseException:
            self._free.release()
            raise
        self.jobs.add(job)
        return job

    def _release(self, job: Job) -> None:
        self.jobs.remove(job)
        self._free.release()

    def close(self) -> None:
        self._is_closed = True
        for job in self.jobs:
            job.abandon("The server is stopping.")
