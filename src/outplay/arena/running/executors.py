"""Executors play games, here or in other processes: fixtures go in, and records come out."""

import itertools
import logging
import queue
import random
import threading
import uuid
from collections.abc import Generator, Iterator
from typing import Self

import numpy as np

from outplay.arena import referee
from outplay.arena.lineup import Lineup
from outplay.arena.records import Fixture, Record
from outplay.arena.running.process import Order, Worker
from outplay.runtime import serialization

MAX_NOTICES = 100
FORFEITS_ANNOUNCED = 5
WAKE_SECONDS = 0.2
"""Windows delivers Ctrl-C only to a thread that is not blocked."""

Records = Generator[Record, None, None]


class Executor:
    """Plays the games in this process, where nothing guards against a crash or a hang."""

    def __init__(self) -> None:
        self._told: set[str] = set()
        self._telling = threading.Lock()
        self._forfeits = 0

    def play(self, lineup: Lineup, fixtures: Iterator[Fixture]) -> Records:
        for fixture in fixtures:
            states = random.getstate(), np.random.get_state()
            try:
                record = referee.play(lineup, fixture, referee.Witness())
            finally:
                random.setstate(states[0])
                np.random.set_state(states[1])
            yield record

    def notify(self, level: int, text: str) -> None:
        """Each notice is given once, however many workers have sent it."""
        with self._telling:
            if text in self._told or len(self._told) >= MAX_NOTICES:
                return
            self._told.add(text)
        logging.getLogger("outplay").log(level, text)

    def announce(self, record: Record, lineup: Lineup) -> None:
        """Tell of the first few forfeits at once: the user may want to stop, and mend the bot."""
        if record.forfeit and self._forfeits < FORFEITS_ANNOUNCED:
            self._forfeits += 1
            name = lineup.entrants[record.seats[record.forfeit.seat]].name
            text = f"outplay: forfeit in game {record.number}: {name} {record.forfeit.reason}"
            self.notify(logging.WARNING, text)

    def close(self) -> None:
        pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def order_for(lineup: Lineup) -> Order:
    return Order(uuid.uuid4().hex, serialization.pack(lineup), lineup.limits)


def record_in(result: Record | serialization.Failure) -> Record:
    if isinstance(result, serialization.Failure):
        raise result.exception()
    return result


class Processes(Executor):
    """A process for each job, each with a thread here that waits on it."""

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self._jobs = jobs
        self._workers: list[tuple[Worker, threading.Thread]] = []
        self._waiting: queue.SimpleQueue[tuple[Order, Fixture] | None] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[Record | serialization.Failure] = queue.SimpleQueue()

    def play(self, lineup: Lineup, fixtures: Iterator[Fixture]) -> Records:
        try:
            order = order_for(lineup)
        except serialization.Unsendable as error:
            self.notify(
                logging.WARNING,
                f"outplay: the game or a bot cannot be sent to another process ({error}). So the "
                "games are played here, one at a time, and a crash or a hang ends the match.",
            )
            yield from super().play(lineup, fixtures)
            return
        under_way = 0
        try:
            while True:
                # One game waits for each job, so that no worker waits for us.
                for fixture in itertools.islice(fixtures, 2 * self._jobs - under_way):
                    under_way += 1
                    self._waiting.put((order, fixture))
                    if len(self._workers) < min(under_way, self._jobs):
                        self._hire()
                if not under_way:
                    return
                try:
                    result = self._finished.get(timeout=WAKE_SECONDS)
                except queue.Empty:
                    continue
                under_way -= 1
                yield record_in(result)
        finally:
            if under_way:
                self.close()

    def _hire(self) -> None:
        worker = Worker()
        thread = threading.Thread(target=self._serve, args=(worker,), name="outplay", daemon=True)
        thread.start()
        self._workers.append((worker, thread))

    def _serve(self, worker: Worker) -> None:
        while job := self._waiting.get():
            try:
                self._finished.put(worker.play(*job, self.notify))
            except Exception as error:
                self._finished.put(serialization.Failure.of(error))

    def close(self) -> None:
        for worker, _ in self._workers:
            worker.close()
            self._waiting.put(None)
        for _, thread in self._workers:
            thread.join()
        self._workers, self._waiting, self._finished = [], queue.SimpleQueue(), queue.SimpleQueue()
