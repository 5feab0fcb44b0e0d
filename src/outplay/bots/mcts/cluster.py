"""One UCT search on many machines: a tree for each Dask worker, merged at the root.

Workers grow their trees in rounds, each at its own pace, and report after each. So the search can
end at any moment, a worker may join late, and what a lost one has reported still counts.
"""

import logging
import math
import pickle
import queue
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from outplay.bots.bot import Progress
from outplay.bots.clock import note_progress
from outplay.bots.mcts import remote_tree
from outplay.bots.mcts.forest import FINAL_MOVES, config_of
from outplay.bots.mcts.remote_tree import Plan, Report, Round
from outplay.bots.mcts.results import result_of, summary_of, unpacked
from outplay.bots.options import MAX_COUNT
from outplay.bots.task import Task
from outplay.compiler.driver.choice import Mode
from outplay.contract import hooks, notation
from outplay.engine.mcts.final_move import BOTH, Summary
from outplay.errors import InputError, OutplayError
from outplay.native.random import first_state
from outplay.result import Result
from outplay.runtime import serialization
from outplay.runtime.child import Child, described
from outplay.runtime.deadline import TICK_SECONDS
from outplay.runtime.scheduler import FAILURES, Connection, explained

WAKE_SECONDS = 0.01
RECOUNT_SECONDS = 1.0
LATENCY_SECONDS = 0.05
"""A round ends this long before the search does, for its report to arrive."""
ROUND_SHARE = 1 / 8
LONGEST_ROUND = 10.0
"""A round lasts that share of the time so far, and at most this many seconds."""

_children: dict[tuple[str, str], Child] = {}
"""On a Dask worker: the process for each search, and for each worker that lives in this one."""


def _grow(place: tuple[str, str], order: Round, plan: tuple[bytes, int | None] | None) -> Any:
    """None from a worker that has been restarted at the same address, and so has no tree."""
    if plan:
        _children[place] = Child(remote_tree.__name__, "")
    if not (child := _children.get(place)):
        return None
    try:
        for message in (plan, order) if plan else (order,):
            child.send(message)
        return child.receive()
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        ending = described(child.bury())
        return serialization.Failure.of(
            OutplayError(f"The search on {place[1]} has ended ({ending}).")
        )


def _dismiss(session: str) -> None:
    """Also clears away the processes of searches whose clients were lost."""
    for place, child in list(_children.items()):
        if place[0] == session or child.process.poll() is not None:
            _children.pop(place, None)
            child.bury()


class ClusterForest:
    def __init__(self, task: Task, budget: float) -> None:
        self._budget = budget

    def close(self) -> None:
        """Nothing is kept from one search to the next."""

    @contextmanager
    def started(
        self, task: Task, scheduler: Any, mode: Mode, settings: dict[str, Any]
    ) -> Iterator[None]:
        self._task, self._moves, self._seed = task, task.moves, settings["seed"]
        self._rule, self._config = FINAL_MOVES.index(settings["final_move"]), config_of(settings)
        self._session = f"outplay-{uuid.uuid4().hex}"
        self._reports: dict[str, Report] = {}
        self._under_way: dict[str, tuple[Any, Round]] = {}
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._workers: list[str] = []
        self._counted, self._hired = -math.inf, 0
        self._told: set[str] = set()
        try:
            self._payload = serialization.pack(
                Plan(task.game, task.moves, mode, self._budget, settings, task.history)
            )
        except serialization.Unsendable as error:
            raise InputError(f"The game cannot be sent to a cluster: {error}.") from None
        with task.deadline.paused():
            self._connection = Connection(scheduler)
        with closing(self._connection):
            self._client = self._connection.client
            try:
                self._wait_until_ready()
                yield
            finally:
                self._tidy_up()

    def _wait_until_ready(self) -> None:
        """Starting and compiling do not count as searching."""
        deadline = self._task.deadline
        limit, deadline.limit = deadline.limit, math.inf
        with deadline.paused():
            while not deadline.is_up():
                self._exchange(0)
                if self._workers and not self._under_way:
                    break
        deadline.limit = limit

    def _tidy_up(self) -> None:
        # This must not hide the result, or the error that brought us here.
        with suppress(Exception):
            for future, _ in self._under_way.values():
                future.release()
            if self._client.status == "running":
                self._client.run(_dismiss, self._session, on_error="ignore")

    def grow(self, simulations: int | None, on_progress: Progress | None) -> Result:
        total, deadline = simulations or MAX_COUNT, self._task.deadline
        share = 1 - self._config.patience if self._rule == BOTH else 1
        while not deadline.is_up() and self._simulations < total and not self._is_solved():
            if self._exchange(total):
                if deadline.limits.has_clock and self._simulations:
                    note_progress(deadline.limits.time, self._result(), deadline.elapsed)
                if on_progress:
                    on_progress(self._result())
                is_late = (
                    self._simulations >= share * total or deadline.elapsed > share * deadline.limit
                )
                if share < 1 and is_late and self._root().leader_has_best_mean(self._config):
                    break
        return self._result()

    @property
    def _simulations(self) -> int:
        return sum(report.simulations for report in self._reports.values())

    def _is_solved(self) -> bool:
        return any(report.is_solved for report in self._reports.values())

    def _exchange(self, total: int) -> bool:
        """Give idle workers their rounds, and wait a moment. Says whether a report has come."""
        import distributed

        try:
            self._recount()
            self._hand_out(total)
            worker, future = self._finished.get(timeout=WAKE_SECONDS)
            if worker not in self._under_way:
                return False
            answer = self._connection.result(future, RECOUNT_SECONDS)
        except queue.Empty:
            return False
        except TimeoutError:
            self._finished.put((worker, future))
            return False
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise explained(OSError(error)) from None
        except FAILURES as error:
            raise explained(error) from None
        del self._under_way[worker]
        if answer is None:
            self._reports[f"{worker}, lost {self._hired}"] = self._reports.pop(worker)
            return False
        if isinstance(answer, serialization.Failure):
            raise answer.exception()
        self._reports[worker] = answer
        for notice in answer.notices:
            self._tell(*notice)
        return True

    def _recount(self) -> None:
        if self._client.status != "running":
            raise OSError("the scheduler has closed the connection.")
        if time.monotonic() - self._counted < RECOUNT_SECONDS:
            return
        self._workers, self._counted = sorted(self._client.nthreads()), time.monotonic()
        for lost in self._under_way.keys() - self._workers:
            self._under_way.pop(lost)[0].release()
        if not self._workers:
            self._tell(logging.WARNING, "outplay: the cluster has no worker; waiting for one.")

    def _hand_out(self, total: int) -> None:
        deadline = self._task.deadline
        seconds = min(max(ROUND_SHARE * deadline.elapsed, TICK_SECONDS), LONGEST_ROUND)
        remaining = deadline.limit - deadline.elapsed
        seconds = min(seconds, max(remaining - LATENCY_SECONDS, remaining / 2))
        promised = sum(order.simulations for _, order in self._under_way.values())
        left = total - self._simulations - promised
        idle = [worker for worker in self._workers if worker not in self._under_way]
        for place, worker in enumerate(idle):
            if worker not in self._reports:
                self._hired += 1
                seed = None if self._seed is None else first_state(self._seed, self._hired)
                self._submit(worker, Round(0, 0), (self._payload, seed))
            elif (share := (left + place) // len(idle)) > 0:
                self._submit(worker, Round(seconds, share), None)

    def _submit(self, worker: str, order: Round, plan: tuple[bytes, int | None] | None) -> None:
        place = self._session, worker
        future = self._client.submit(_grow, place, order, plan, workers=[worker], pure=False)
        self._under_way[worker] = future, order
        future.add_done_callback(lambda done: self._finished.put((worker, done)))

    def _tell(self, level: int, notice: str) -> None:
        if notice not in self._told:
            self._told.add(notice)
            logging.getLogger("outplay").log(level, notice)

    def _root(self) -> Summary:
        game, root = self._task.game, summary_of(self._task, range(len(self._moves)))
        is_weighed = root.turn == hooks.CHANCE and hooks.defines(game, "chance_weight")
        for place, move in enumerate(self._moves):
            root.moves[place].weight = hooks.chance_weight(game, move) if is_weighed else 1.0
        for report in self._reports.values():
            root.add(unpacked(report.root))
        root.conclude(self._rule, self._config)
        return root

    def _result(self) -> Result:
        root, reports = self._root(), self._reports.values()
        line, is_proven = self._line_from(root.best), any(each.is_proven for each in reports)
        is_compiled = bool(reports) and all(each.is_compiled for each in reports)
        return result_of(self._task, self._moves, root, line, is_proven, is_compiled)

    def _line_from(self, place: int) -> list[Any]:
        agreeing = [report for report in self._reports.values() if report.best == place]
        if not agreeing:
            return [self._moves[place]]
        best = max(agreeing, key=lambda r: (r.is_solved, r.simulations))
        position, line = self._task.game, []
        with suppress(InputError):  # a game's notation may not read back
            for text in best.line:
                line.append(notation.read_move(position, text))
                position = hooks.copy_of(position)
                notation.play(position, line[-1])
        return line
