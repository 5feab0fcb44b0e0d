"""Runs the engine, and stops it when the time is up, when asked to, or on Ctrl-C.

Native code sees neither the clock nor a signal. So compiled rules are searched on a worker thread,
which never needs the GIL, while the caller's thread keeps watch. Rules that run as Python are
searched on the caller's thread, and look at the watch themselves between moves.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Protocol

from outplay.bots import workers
from outplay.native.binding import POLL_SECONDS, Binding
from outplay.native.entry import Entry
from outplay.native.structs import Struct

TICK_SECONDS = 0.25
"""The longest wait between two reports of progress."""


class Stop(Protocol):
    """What `threading.Event` and `multiprocessing.Event` have in common."""

    def is_set(self) -> bool: ...


Tick = Callable[[], object]
Job = tuple[Binding, Struct]


class Watch:
    def __init__(self, seconds: float | None, stop: Stop | None) -> None:
        self.limit = math.inf if seconds is None else seconds
        """In seconds. It may be moved during a search."""
        self._part_limit = math.inf
        self.on_tick: Tick | None = None
        self._stop = stop
        self._started = perf_counter()
        self._next_tick = TICK_SECONDS

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._started

    def is_up(self) -> bool:
        return self._remaining() <= 0 or (self._stop is not None and self._stop.is_set())

    def _remaining(self) -> float:
        return min(self.limit, self._part_limit) - self.elapsed

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Compiling does not count as searching."""
        since = perf_counter()
        try:
            yield
        finally:
            self._started += perf_counter() - since

    @contextmanager
    def until(self, elapsed: float) -> Iterator[None]:
        """An earlier limit, for one part of the search."""
        limit, self._part_limit = self._part_limit, min(self._part_limit, elapsed)
        try:
            yield
        finally:
            self._part_limit = limit

    def run(self, entry: Entry, jobs: Sequence[Job]) -> None:
        """Run these searches at once, until each has ended or been stopped."""
        for binding, _ in jobs:
            binding.rules.stop = binding.rules.fault = 0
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
        if self.is_up() or any(binding.rules.fault for binding, _ in jobs):
            _halt(jobs)
        elif self.on_tick and self.elapsed >= self._next_tick:
            self._next_tick = self.elapsed + TICK_SECONDS
            self.on_tick()

    def _run_on_workers(self, entry: Entry, jobs: Sequence[Job]) -> None:
        try:
            endings = [workers.start(partial(_search, entry, jobs, n)) for n in range(len(jobs))]
            for ending in endings:
                while not ending.acquire(timeout=self._patience()):
                    self._poll(jobs)
        except BaseException:
            _halt(jobs)
            raise

    def _patience(self) -> float:
        remaining = self._remaining()
        longest = POLL_SECONDS if self._stop else 20 * POLL_SECONDS
        return min(longest, remaining) if remaining > 0 else longest


def _halt(jobs: Sequence[Job]) -> None:
    for binding, _ in jobs:
        binding.rules.stop = 1


def _search(entry: Entry, jobs: Sequence[Job], index: int) -> None:
    """It holds all the jobs, since they share memory, and the caller may not wait for them."""
    entry.run(jobs[index][1])
