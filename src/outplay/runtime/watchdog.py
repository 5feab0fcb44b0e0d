"""Ends a search whose time is up, but whose Python rules are caught in an endless loop.

Such rules never come back to look at the watch. So another thread looks at their stack, and raises
an exception in a call that it keeps finding there.
"""

import _thread
import ctypes
import os
import sys
import time
from types import CodeType, FrameType, TracebackType
from typing import Any

from outplay.contract import hooks
from outplay.errors import RulesError
from outplay.runtime import threads
from outplay.runtime.deadline import Deadline

PATIENCE_SECONDS = 10.0
"""Of the processor's time too, so that rules may wait for a debugger or for a server."""
ROUND_SECONDS = 0.5


class _Stuck(BaseException):
    """No `except Exception` in the rules can swallow it."""


class Watchdog:
    """A context in which this thread searches this game."""

    def __init__(self, game: Any, watch: Deadline) -> None:
        self._class, self._watch = type(game), watch
        self._call: FrameType | None = None
        self._since = 0.0, 0.0

    def __enter__(self) -> None:
        self._thread, self._base = _thread.get_ident(), id(sys._getframe(1))
        _patrol.add(self)

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        _patrol.remove(self)
        call, self._call = self._call, None
        if call and isinstance(error, _Stuck):
            raise RulesError(
                f"{self._class.__name__}.{call.f_code.co_name}() has not returned in "
                f"{PATIENCE_SECONDS:g} seconds, and the search's time is up. Look for an endless "
                f"loop near {call.f_code.co_filename}, line {call.f_lineno}."
            ).with_traceback(trace) from None

    def look(self) -> None:
        call, now = self._current_call(), (time.monotonic(), time.process_time())
        if call is None or call is not self._call:
            self._call, self._since = call, now
            return
        waited = min(later - earlier for later, earlier in zip(now, self._since, strict=True))
        if waited >= PATIENCE_SECONDS and self._watch.is_up():
            thread = ctypes.c_ulong(self._thread)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Stuck))
            self._since = now

    def _current_call(self) -> FrameType | None:
        """The outermost call of a hook within this search."""
        frame, codes, call = sys._current_frames().get(self._thread), _hook_codes(self._class), None
        while frame is not None and id(frame) != self._base:
            call, frame = frame if frame.f_code in codes else call, frame.f_back
        return call


def _hook_codes(cls: type) -> list[CodeType | None]:
    members = [getattr(cls, name, None) for name in (*hooks.HOOKS, "turn")]
    return [getattr(getattr(member, "fget", member), "__code__", None) for member in members]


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
