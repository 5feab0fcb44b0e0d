"""Locks that `os.fork` waits for. In the child, one that another thread held is never released."""

import logging  # noqa: F401  Its own handler must run after ours, since a lock's holder may log.
import os
import threading

_RETRY_SECONDS = 0.05

_locks: list[threading.RLock] = []
_taken = threading.local()


def lock() -> threading.RLock:
    _locks.append(new := threading.RLock())
    return new


def _take_all() -> None:
    """All or none, since a thread that holds one may be waiting for another."""
    _taken.locks = []
    while len(_taken.locks) < len(_locks):
        if (wanted := _locks[len(_taken.locks)]).acquire(timeout=_RETRY_SECONDS):
            _taken.locks.append(wanted)
        else:
            _release_all()
            with wanted:
                pass


def _release_all() -> None:
    while getattr(_taken, "locks", None):
        _taken.locks.pop().release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)

IMPORTING = lock()
"""Held while a public name is first loaded: a child cannot finish another thread's import."""
