"""Python work on another thread, such as a compile, that its caller need not wait for.

The program's exit interrupts it as Ctrl-C would, and waits: LLVM must not be unloaded under it.
"""

import _thread
import atexit
import ctypes
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from outplay.native.binding import POLL_SECONDS
from outplay.runtime import threads
from outplay.runtime.deadline import Abandoned, Stop

T = TypeVar("T")

_running: set[int] = set()
_is_exiting = False


def start(work: Callable[[], T]) -> "Future[T]":
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            try:
                _running.add(_thread.get_ident())
                if _is_exiting:
                    raise SystemExit
                value = work()
            finally:
                _running.discard(_thread.get_ident())
            future.set_result(value)
        except BaseException as error:
            if not future.done():
                future.set_exception(error)

    threads.start(run)
    return future


def unless_stopped(work: Callable[[], T], stop: Stop) -> T:
    future = start(work)
    while not future.done():
        if stop.is_set():
            raise Abandoned
        time.sleep(POLL_SECONDS)
    return future.result()


@atexit.register
def _end_all() -> None:
    global _is_exiting
    _is_exiting = True
    told: set[int] = set()
    while _running:
        for thread in _running.copy() - told:
            told.add(thread)
            raised = ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), raised)
        time.sleep(POLL_SECONDS)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_running.clear)
