"""The program that grows a tree for a Dask worker, round by round.

It is a process of its own, so that the user's modules and any crash stay out of the worker.
"""

import logging
import math
import pickle
import queue
import threading
import time
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from outplay.bots.mcts.forest import Forest
from outplay.bots.mcts.results import Packed, packed
from outplay.bots.scope import ANY_GAME
from outplay.bots.task import Task
from outplay.compiler.driver.choice import Mode
from outplay.contract import notation
from outplay.contract.guards import quiet
from outplay.contract.repetition import History
from outplay.runtime import serialization
from outplay.runtime.child import IDLE_SECONDS, listen, take_pipes
from outplay.runtime.deadline import Deadline


class Plan(NamedTuple):
    game: Any
    moves: list[Any]
    compile: Mode
    budget: float
    settings: dict[str, Any]
    history: History | None


class Round(NamedTuple):
    seconds: float
    simulations: int
    """The most to add."""


@dataclass(frozen=True)
class Report:
    root: Packed
    """Of all rounds so far."""
    simulations: int
    is_solved: bool
    is_proven: bool
    best: int
    line: list[str]
    is_compiled: bool
    notices: list[tuple[int, str]]


class _Deadline:
    """Ends a round. A time limit would tell a full tree that pruning is not worth it."""

    time = math.inf

    def is_set(self) -> bool:
        return time.perf_counter() >= self.time


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.unsent: list[tuple[int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.unsent.append((record.levelno, record.getMessage()))


class _Grower:
    def __init__(self, orders: "queue.SimpleQueue[Any]", answers: BinaryIO) -> None:
        self._orders, self._answers = orders, answers
        self._deadline, self._notices = _Deadline(), _Notices()
        self._round: Round | None = None
        logging.getLogger("outplay").addHandler(self._notices)

    def send(self, answer: Report | serialization.Failure) -> None:
        self._answers.write(pickle.dumps(answer))
        self._answers.flush()

    @quiet.silenced()
    def serve(self) -> None:
        payload, seed = self._orders.get()
        plan: Plan = serialization.unpack(payload)
        plan.settings.update(seed=seed, final_move="visits")
        task = Task(plan.game, plan.compile, Deadline(None, self._deadline))
        task.require_searchable(None, ANY_GAME)
        task.history = plan.history
        task.carry_out(lambda: self._grow(task, plan))

    def _grow(self, task: Task, plan: Plan) -> None:
        """After a fault in compiled rules this starts again, with the round that was under way."""
        forest = Forest(task, plan.budget)
        forest.start(task, plan.moves, **plan.settings)
        root = forest.search.root
        while True:
            self._round = self._round or self._orders.get(timeout=IDLE_SECONDS)
            self._deadline.time = time.perf_counter() + self._round.seconds
            result = forest.grow(root.simulations + self._round.simulations)
            line = notation.format_line(task.game, result.line)
            facts = root.simulations, root.is_solved, result.proven, root.best, line
            self.send(Report(packed(root), *facts, task.is_compiled, self._notices.unsent))
            self._round, self._notices.unsent = None, []


def main(_: str) -> None:
    incoming, outgoing = take_pipes()
    orders: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(incoming, orders), daemon=True).start()
    grower = _Grower(orders, outgoing)
    try:
        grower.serve()
    except BaseException as error:
        grower.send(serialization.Failure.of(error))
