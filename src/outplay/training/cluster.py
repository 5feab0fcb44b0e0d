"""Self-play on Dask distributed. Each worker thread plays its part of a round, and we learn."""

import logging
import threading
import time
import uuid
from contextlib import suppress
from typing import Any

import distributed

from outplay.contract.guards import quiet
from outplay.contract.hidden.deals import Dealing
from outplay.engine.network.learner import Learner
from outplay.errors import InputError
from outplay.native.random import first_state
from outplay.runtime import serialization
from outplay.runtime.scheduler import FAILURES, Connection, explained
from outplay.training.actors import Actors, Harvest, Round

WAKE_SECONDS = 0.2
_sessions: dict[tuple[str, int], Actors] = {}
"""On a Dask worker: the actor of each of its threads, for each client."""


def _play(session: str, packed: bytes, order: Round) -> Harvest | serialization.Failure:
    place = session, threading.get_ident()
    try:
        with quiet.silenced():
            if place not in _sessions:
                _sessions[place] = Actors(serialization.unpack(packed), 1)
            return _sessions[place].play(order)
    except Exception as error:
        return serialization.Failure.of(error)


def _dismiss(session: str) -> None:
    for place in list(_sessions):
        if place[0] == session:
            del _sessions[place]


class ClusterActors(Actors):
    def __init__(self, dealing: Dealing, scheduler: Any) -> None:
        super().__init__(dealing, 1)
        try:
            self._packed = serialization.pack(dealing)
        except serialization.Unsendable as error:
            raise InputError(f"The game cannot be sent to a cluster: {error}.") from None
        self._session, self._connection = f"outplay-{uuid.uuid4().hex}", Connection(scheduler)
        self._client = self._connection.client

    def play(self, order: Round, learner: Learner | None = None, batches: int = 0) -> Harvest:
        """A part that is lost with its worker is done without."""
        try:
            futures = self._submit(order) if order.work else []
            parts = [super().play(order._replace(work=0, games=0), learner, batches)]
            for future in futures:
                with suppress(distributed.KilledWorker, distributed.CancelledError):
                    parts.append(self._result(future))
        except FAILURES as error:
            raise explained(error) from None
        return Harvest.of_all(parts)

    def _submit(self, order: Round) -> list[Any]:
        self.threads = threads = self._count_threads()
        parts = (
            order._replace(
                seed=first_state(order.seed, rank), games=(order.games + rank) // threads
            )
            for rank in range(threads)
        )
        return [
            self._client.submit(_play, self._session, self._packed, part, pure=False)
            for part in parts
        ]

    def _count_threads(self) -> int:
        is_told = False
        while self._client.status == "running":
            if threads := sum(self._client.nthreads().values()):
                return int(threads)
            if not is_told:
                logging.getLogger("outplay").warning(
                    "outplay: the cluster has no worker; waiting for one."
                )
            is_told = True
            time.sleep(WAKE_SECONDS)
        raise OSError("the scheduler has closed the connection.")

    def _result(self, future: Any) -> Harvest:
        while True:
            with suppress(TimeoutError):
                result: Harvest | serialization.Failure = self._connection.result(
                    future, WAKE_SECONDS
                )
                break
        if isinstance(result, serialization.Failure):
            raise result.exception()
        return result

    def close(self) -> None:
        super().close()
        if self._client.status == "running":
            with suppress(Exception):  # it must not hide the error that brought us here
                self._client.run(_dismiss, self._session, on_error="ignore")
        self._connection.close()
