"""Ends a call of a user's Python that is caught in an endless loop.

Such a call never comes back to look at a deadline. So another thread looks at its stack, and raises
an exception in a call that it keeps finding there.
"""

import _thread
import ctypes
import gc
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from types import FrameType, TracebackType
from typing import Any

from outplay.contract import hooks
from outplay.errors import RulesError
from outplay.runtime import threads
from outplay.runtime.deadline import Deadline

PATIENCE_SECONDS = 10.0
"""Of the processor's time too, so that rules may wait for a debugger or for a server."""
ROUND_SECONDS = 0.5


class Stuck(BaseException):
    """Raised inside a call that does not return. No `except Exception` swallows it."""


def frames_of(thread: int, base: int) -> list[FrameType]:
    """Those within the frame whose id is `base`, outermost first.

    Python 3.11 may collect garbage while it makes a frame's object. The other thread can then run
    on, and free the frame that is being read.
    """
    collects = gc.isenabled()
    gc.disable()
    try:
        frame, stack = sys._current_frames().get(thread), []
        while frame is not None and id(frame) != base:
            stack.append(frame)
            frame = frame.f_back
        return stack[::-1]
    finally:
        if collects:
            gc.enable()


class Watchdog:
    """A context in which this thread calls a user's code."""

    def __init__(
        self, suspect: Callable[[list[FrameType]], FrameType | None], patience: float
    ) -> None:
        """`suspect` is given the frames within the context, outermost first. The call that it
        keeps naming for `patience` seconds is ended."""
        self._suspect, self._patience = suspect, patience
        self._call: FrameType | None = None
        self._has_bitten = False

    def __enter__(self) -> None:
        self._thread, self._base = _thread.get_ident(), id(sys._getframe(1))
        _patrol.add(self)

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        _patrol.remove(self)
        self._call = None

    def look(self) -> None:
        call, now = self._suspect(frames_of(self._thread, self._base)), self._times()
        if call is None or call is not self._call:
            self._call, self._since = call, now
            return
        waited = min(later - earlier for later, earlier in zip(now, self._since, strict=True))
        if waited >= self._patience and self._is_due():
            self._since, self._has_bitten = now, True
            thread = ctypes.c_ulong(self._thread)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Stuck))

    def _times(self) -> tuple[float, ...]:
        return (time.monotonic(),)

    def _is_due(self) -> bool:
        return True


class SearchWatchdog(Watchdog):
    """Over a search of this game: once its time is up, a stuck hook gives a `RulesError`."""

    def __init__(self, game: Any, deadline: Deadline) -> None:
        cls = self._class = type(game)
        super().__init__(partial(_outermost_hook, cls), PATIENCE_SECONDS)
        self._deadline = deadline

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        call = self._call
        super().__exit__(kind, error, trace)
        if call and self._has_bitten and isinstance(error, Stuck):
            raise RulesError(
                f"{self._class.__name__}.{call.f_code.co_name}() has not returned in "
                f"{PATIENCE_SECONDS:g} seconds, and the search's time is up. Look for an endless "
                f"loop near {call.f_code.co_filename}, line {call.f_lineno}."
            ).with_traceback(trace) from None

    def _times(self) -> tuple[float, ...]:
        return time.monotonic(), time.process_time()

    def _is_due(self) -> bool:
        return self._deadline.is_up()


def _outermost_hook(cls: type, stack: list[FrameType]) -> FrameType | None:
    members = [getattr(cls, name, None) for name in (*hooks.HOOKS, "turn")]
    codes = [getattr(getattr(member, "fget", member), "__code__", None) for member in members]
    return next((frame for frame in stack if frame.f_code in codes), None)


class _Patrol:
    """One thread for all the watchdogs, for as long as there are any."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = _thread.RLock()  # a signal's handler may search too
        self._dogs: set[Watchdog] = set()
        self._is_running = False

    def add(self, dog: Watchdog) -> None:
        with self._lock:
            if not self._is_running:
                threads.start(self._run)
                self._is_running = True
            self._dogs.add(dog)

    def remove(self, dog: Watchdog) -> None:
        with self._lock:
            self._dogs.discard(dog)

    def _run(self) -> None:
        while True:
            time.sleep(ROUND_SECONDS)
            with self._lock:
                if not self._dogs:
                    self._is_running = False
                    return
                for dog in self._dogs:
                    dog.look()


_patrol = _Patrol()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_patrol.reset)
