"""Keeps what the rules print or log out of a search, which plays moves that are never made.

Only the searching thread is silenced, so `contextlib.redirect_stdout` and `logging.disable`, which
reach the whole process, will not do. The streams and the loggers are wrapped while a search runs.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class _Thread(threading.local):
    is_silent = False


_thread = _Thread()


def _is_silent() -> bool:
    """Whoever steps through the rules in a debugger must see it."""
    if not _thread.is_silent:
        return False
    debugger = getattr(sys.modules.get("bdb"), "Bdb", ())
    return not isinstance(getattr(sys.gettrace(), "__self__", None), debugger)


@contextmanager
def _being(is_silent: bool) -> Iterator[None]:
    outer, _thread.is_silent = _thread.is_silent, is_silent
    try:
        yield
    finally:
        _thread.is_silent = outer


class _Stream:
    def __init__(self, stream: Any) -> None:
        self.stream_within = stream

    def write(self, text: str) -> int:
        return len(text) if _is_silent() else self.stream_within.write(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream_within, name)


class _Wrapping:
    """In place from the start of the first search to the end of the last."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._searches = 0
        self._originals: dict[str, Any] = {}

    def enter(self) -> None:
        for name in ("stdout", "stderr"):
            if (stream := getattr(sys, name)) is not None and type(stream) is not _Stream:
                setattr(sys, name, _Stream(stream))
        if not self._searches:
            self._wrap_loggers()
        self._searches += 1

    def _wrap_loggers(self) -> None:
        is_enabled, handle = logging.Logger.isEnabledFor, logging.Logger.handle
        self._originals = {"isEnabledFor": is_enabled, "handle": handle}

        def is_enabled_for(logger: logging.Logger, level: int) -> bool:
            return (logger.name == "outplay" or not _is_silent()) and is_enabled(logger, level)

        for name, method in (("isEnabledFor", is_enabled_for), ("handle", aloud(handle))):
            setattr(logging.Logger, name, method)

    def leave(self) -> None:
        self._searches -= 1
        if self._searches:
            return
        for name, method in self._originals.items():
            setattr(logging.Logger, name, method)
        for name in ("stdout", "stderr"):
            if type(stream := getattr(sys, name)) is _Stream:
                setattr(sys, name, stream.stream_within)


_wrapping = _Wrapping()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(_wrapping, "lock", threading.RLock()))


@contextmanager
def silenced() -> Iterator[None]:
    """Within it, this thread prints and logs nothing but outplay's own notices."""
    with _wrapping.lock:
        _wrapping.enter()
    try:
        with _being(is_silent=True):
            yield
    finally:
        with _wrapping.lock:
            _wrapping.leave()


def aloud(function: Callable[..., T]) -> Callable[..., T]:
    """For a caller's own function, such as one that reports progress."""

    def call(*arguments: Any) -> T:
        with _being(is_silent=False):
            return function(*arguments)

    return call
