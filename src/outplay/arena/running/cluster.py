"""Games on Dask distributed. A task hands its game to a process of its own, as `--jobs` does.

So a bot that crashes or hangs costs no Dask worker; and a Dask worker that is lost is never a
bot's fault, and its games are simply played again.
"""

import itertools
import logging
import queue
import threading
import time
import uuid
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import Any

import distributed

from outplay.arena.lineup import Lineup
from outplay.arena.records import Fixture
from outplay.arena.running.executors import WAKE_SECONDS, Executor, Records, order_for, record_in
from outplay.arena.running.process import Order, Outcome, Worker
from outplay.errors import InputError
from outplay.runtime import serialization
from outplay.runtime.scheduler import FAILURES, Connection, explained

RECOUNT_SECONDS = 2.0
GAMES_A_THREAD = 3
MAX_LOSSES = 5
"""How often Dask may give up on one game before we do."""


class _Delivery(distributed.WorkerPlugin):
    """Brings the lineup once to each Dask worker, also to one that joins later."""

    def __init__(self, order: Order) -> None:
        self.order = order


_hired: dict[tuple[str, int], Worker] = {}
"""On a Dask worker: the process of each of its threads, for each client."""


def _play(session: str, fixture: Fixture) -> Outcome:
    delivery: Any = distributed.get_worker().plugins[session]
    place = session, threading.get_ident()
    if place not in _hired:
        _hired[place] = Worker()
    notices: list[tuple[int, str]] = []
    result = _hired[place].play(delivery.order, fixture, lambda *notice: notices.append(notice))
    return Outcome(result, notices)


def _dismiss(session: str) -> None:
    for place in list(_hired):
        if place[0] == session and (worker := _hired.pop(place, None)):
            worker.close()


class Cluster(Executor):
    def __init__(self, scheduler: Any) -> None:
        super().__init__()
        self._session = f"outplay-{uuid.uuid4().hex}"
        self._connection = Connection(scheduler)
        self._client = self._connection.client
        self._threads, self._counted = 0, -RECOUNT_SECONDS

    def play(self, lineup: Lineup, fixtures: Iterator[Fixture]) -> Records:
        try:
            order = order_for(lineup)
        except serialization.Unsendable as error:
            raise InputError(f"The game or a bot cannot be sent to a cluster: {error}.") from None
        with closing(self._outcomes(order, fixtures)) as outcomes:
            for outcome in outcomes:
                for notice in outcome.notices:
                    self.notify(*notice)
                yield record_in(outcome.result)

    def _outcomes(
        self, order: Order, fixtures: Iterator[Fixture]
    ) -> Generator[Outcome, None, None]:
        under_way: dict[Any, tuple[Fixture, int]] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def submit(fixture: Fixture, losses: int) -> None:
            key = f"game-{order.key}-{fixture.number}-{losses}"
            future = self._client.submit(_play, self._session, fixture, key=key)
            under_way[future] = fixture, losses
            future.add_done_callback(finished.put)

        try:
            self._client.register_plugin(_Delivery(order), name=self._session)
            while True:
                for fixture in itertools.islice(fixtures, max(self._room() - len(under_way), 0)):
                    submit(fixture, 0)
                if not under_way:
                    return
                try:
                    future = finished.get(timeout=WAKE_SECONDS)
                except queue.Empty:
                    continue
                fixture, losses = under_way[future]
                try:
                    outcome = self._connection.result(future, WAKE_SECONDS)
                except TimeoutError:
                    finished.put(future)  # it is on its way, or its worker has died since
                    continue
                except (distributed.KilledWorker, distributed.CancelledError) as error:
                    if losses >= MAX_LOSSES or self._client.status != "running":
                        raise OSError(error) from error
                    submit(fixture, losses + 1)
                    outcome = None
                del under_way[future]
                if outcome:
                    yield outcome
        except FAILURES as error:
            raise explained(error) from None
        finally:
            for future in under_way:
                future.release()

    def _room(self) -> int:
        """How many games to keep under way. Workers may come and go."""
        if self._client.status != "running":
            raise OSError("the scheduler has closed the connection.")
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
            if not self._threads:
                self.notify(logging.WARNING, "outplay: the cluster has no worker; waiting for one.")
        return GAMES_A_THREAD * max(self._threads, 1)

    def close(self) -> None:
        # Tidying up must not hide the result, or the error that brought us here.
        if self._client.status == "running":
            with suppress(Exception):
                self._client.unregister_worker_plugin(self._session)
            with suppress(Exception):
                self._client.run(_dismiss, self._session, on_error="ignore")
        self._connection.close()
