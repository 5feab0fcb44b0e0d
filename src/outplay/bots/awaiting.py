"""A search that an event loop awaits."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.errors import InputError
from outplay.result import Result
from outplay.runtime import background
from outplay.runtime.deadline import Stop


class _Halt(threading.Event):
    """Set by a cancellation, or by the caller's own `stop`."""

    def __init__(self, stop: Stop | None) -> None:
        super().__init__()
        self._stop = stop

    def is_set(self) -> bool:
        return super().is_set() or (self._stop is not None and self._stop.is_set())


async def think(
    search: Callable[..., Result],
    stop: Stop | None = None,
    on_progress: Callable[[Result], object] | None = None,
    **arguments: Any,
) -> Result:
    if stop is not None and not hasattr(stop, "is_set"):
        raise InputError(f"stop must be an Event, but is {stop!r}.")
    loop, halt = asyncio.get_running_loop(), _Halt(stop)
    news: asyncio.Queue[Result | None] = asyncio.Queue()

    def tell(result: Result | None) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has been closed
            loop.call_soon_threadsafe(news.put_nowait, result)

    listener = tell if callable(on_progress) else on_progress
    outcome = background.start(partial(search, stop=halt, on_progress=listener, **arguments))
    outcome.add_done_callback(lambda _: tell(None))
    try:
        while (so_far := await news.get()) and on_progress:
            on_progress(so_far)
    except (asyncio.CancelledError, Exception):
        halt.set()
        while not outcome.done():  # so that the bot is free for its next search
            await news.get()
        raise
    finally:
        halt.set()
    return outcome.result()
