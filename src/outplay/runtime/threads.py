"""Threads for native code. One that has finished waits a moment for more, since a new one is dear.

They are bare threads and locks: those of `threading` take longer than a shallow search.
"""

import _thread
import contextlib
import os
import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

STACK_BYTES = 8 * 2**20
"""Some systems, and some programs, give a thread less than the deepest search needs."""
IDLE_SECONDS = 0.5

_idle: list["SimpleQueue[tuple[Callable[[], object], Any]]"] = []
_starting = _thread.allocate_lock()
_niceness = 0


def give_way(niceness: int) -> None:
    """From now on, let the process's other threads go first. Only Linux has that for a thread."""
    global _niceness
    _niceness = niceness if sys.platform == "linux" else 0


def start(work: Callable[[], object]) -> _thread.LockType:
    """Begin the work on another thread. The lock that is returned is released at its end."""
    ending = _thread.allocate_lock()
    ending.acquire()
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        _start_thread(inbox)
    inbox.put((work, ending))
    return ending


def _start_thread(inbox: "SimpleQueue[Any]") -> None:
    with _starting:
        usual = _thread.stack_size(STACK_BYTES)
        try:
            _thread.start_new_thread(_serve, (inbox,))
        finally:
            _thread.stack_size(usual)


def _serve(inbox: "SimpleQueue[Any]") -> None:
    if _niceness:
        with contextlib.suppress(OSError):
            os.nice(_niceness)
    while True:
        try:
            work, ending = inbox.get(timeout=IDLE_SECONDS)
        except Empty:
            if _retires(inbox):
                return
            continue
        work()
        del work  # it holds a search's memory
        _idle.append(inbox)
        ending.release()


def _retires(inbox: "SimpleQueue[Any]") -> bool:
    """Not if work is just on its way."""
    try:
        _idle.remove(inbox)
    except ValueError:
        return False
    return True


def _forget_threads() -> None:
    global _starting
    _starting = _thread.allocate_lock()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)
