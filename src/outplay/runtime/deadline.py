"""Runs the engine, and halts it when the time is up, when asked to, or on Ctrl-C.

Native code reads the clock itself, but sees neither a Python event nor a signal. So compiled rules
are searched on a worker thread, which never needs the GIL, while the caller's thread waits and
polls. Rules that run as Python are searched on the caller's thread, and poll between moves.
"""

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Protocol

from outplay.engine.core.limits import Limits
from outplay.native.binding import POLL_SECONDS, Binding
from outplay.native.entry import Entry
from outplay.native.rules import STOPPED
from outplay.native.structs import Struct
from outplay.native.target import PERF_COUNTER
from outplay.runtime import threads

TICK_SECONDS = 0.25
"""The longest wait between two reports of progress."""


class Stop(Protocol):
    """What `threading.Event` and `multiprocessing.Event` have in common."""

    def is_set(self) -> bool: ...


class Abandoned(Exception):
    """`stop` was set while the search waited for a compile, which goes on."""


Tick = Callable[[], object]
Job = tuple[Binding, Struct]


class Deadline:
    """Python's side of a search's `Limits`."""

    def __init__(self, seconds: float | None, stop: Stop | None) -> None:
        self.limits = limits = Limits()
        limits.target.read_clock = PERF_COUNTER  # type: ignore[assignment]
        limits.seconds, limits.phase_seconds = math.inf if seconds is None else seconds, math.inf
        limits.started = perf_counter()
        self.pointer = ctypes.pointer(limits)
        """For a search's field `limits`."""
        self.on_tick: Tick | None = None
        self.stop = stop
        self._next_tick = TICK_SECONDS

    @property
    def limit(self) -> float:
        """In seconds. It may move during a search."""
        limits = self.limits
        return min(limits.seconds, limits.time.deadline) if limits.has_clock else limits.seconds

    @limit.setter
    def limit(self, seconds: float) -> None:
        self.limits.seconds = seconds

    @property
    def elapsed(self) -> float:
        return perf_counter() - self.limits.started

    def _read_stop(self) -> None:
        if self.stop is not None:
            self.limits.target.stop = bool(self.stop.is_set())

    def is_up(self) -> bool:
        self._read_stop()
        return bool(self.limits.target.stop) or self.elapsed >= self.limits.deadline()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Compiling does not count as searching."""
        since = perf_counter()
        try:
            yield
        finally:
            self.limits.started += perf_counter() - since

    @contextmanager
    def until(self, elapsed: float) -> Iterator[None]:
        """An earlier limit, for one phase of the search."""
        outer = self.limits.phase_seconds
        self.limits.phase_seconds = min(outer, elapsed)
        try:
            yield
        finally:
            self.limits.phase_seconds = outer

    def run(self, entry: Entry, jobs: Sequence[Job]) -> None:
        """Run these searches at once, until each has ended or been halted."""
        for binding, _ in jobs:
            binding.rules.stop = binding.rules.fault = 0
        self._read_stop()
        binding, search = jobs[0]
        if binding.compiled:
            self._run_on_workers(entry, jobs)
            return
        binding.poll = partial(self._poll, jobs)
        try:
            entry.run_with_gil(search)
        finally:
            binding.poll = None

    def _poll(self, jobs: Sequence[Job]) -> None:
        if self.is_up() or any(binding.rules.fault > STOPPED for binding, _ in jobs):
            _halt(jobs)
        elif self.on_tick and self.elapsed >= self._next_tick:
            self._next_tick = self.elapsed + TICK_SECONDS
            self.on_tick()

    def _run_on_workers(self, entry: Entry, jobs: Sequence[Job]) -> None:
        try:
            endings = [threads.start(partial(_search, entry, jobs, n)) for n in range(len(jobs))]
            for ending in endings:
                while not ending.acquire(timeout=self._patience()):
                    self._poll(jobs)
        except BaseException:
            self.limits.target.stop = 1
            _halt(jobs)
            raise

    def _patience(self) -> float:
        remaining = self.limits.deadline() - self.elapsed
        longest = POLL_SECONDS if self.stop else 20 * POLL_SECONDS
        return min(longest, remaining) if remaining > 0 else longest


def _halt(jobs: Sequence[Job]) -> None:
    for binding, _ in jobs:
        binding.rules.stop = 1


def _search(entry: Entry, jobs: Sequence[Job], index: int) -> None:
    """It holds all the jobs, since they share memory, and the caller may not wait for them."""
    entry.run(jobs[index][1])
