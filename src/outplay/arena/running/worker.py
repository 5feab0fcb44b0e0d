"""The program of a process that plays games. Orders come on its input, as pickles."""

import logging
import pickle
import queue
import threading
import time
from typing import Any, BinaryIO

from outplay.arena import referee
from outplay.arena.defaults import TIMEOUT
from outplay.arena.running.shared_state import NOBODY, SharedState, remove
from outplay.native.machine_code import COMPILING
from outplay.runtime import serialization
from outplay.runtime.child import listen, take_pipes

COMPILER_POLL_SECONDS = 0.01


class _Witness(referee.Witness):
    def __init__(self, shared: SharedState) -> None:
        self._shared = shared
        self.timeout = TIMEOUT
        self._compiling: tuple[float, float | None] = 0.0, None
        """The seconds of the spells that have ended, and when the present one began."""
        threading.Thread(target=self._watch_compiler, daemon=True).start()

    def thinking(self, seat: int, patience: float) -> None:
        self._shared.note(seat, patience)

    def answered(self) -> None:
        self._shared.note(NOBODY, self.timeout)

    def moved(self, text: str) -> None:
        self._shared.add_move(text)

    def seconds_compiling(self) -> float:
        total, since = self._compiling
        return total if since is None else total + time.perf_counter() - since

    def _watch_compiler(self) -> None:
        """Any bot may compile on any move, even one that only calls ours, so we watch the lock."""
        while True:
            since = time.perf_counter()
            time.sleep(COMPILER_POLL_SECONDS)
            if not COMPILING.acquire(blocking=False):
                self._compiling = self._compiling[0], since
                self._shared.state.is_compiling = True
                COMPILING.acquire()
                self._compiling = self.seconds_compiling(), None
                self._shared.state.is_compiling = False
            COMPILING.release()


class _Outbox(logging.Handler):
    """Sends answers, and notices too, so that the caller can show each of those only once."""

    def __init__(self, stream: BinaryIO) -> None:
        super().__init__()
        self._stream = stream
        self._sending = threading.Lock()

    def send(self, message: Any) -> None:
        with self._sending:
            self._stream.write(pickle.dumps(message))
            self._stream.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send((record.levelno, record.getMessage()))


def main(state_path: str) -> None:
    incoming, outgoing = take_pipes()
    outbox, witness = _Outbox(outgoing), _Witness(SharedState(state_path))
    remove(state_path)
    notices = logging.getLogger("outplay")
    notices.addHandler(outbox)
    notices.setLevel(logging.INFO)
    notices.propagate = False
    orders: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(incoming, orders), daemon=True).start()
    while True:
        packed, fixture = orders.get()
        answer: Any
        try:
            if packed:
                lineup = serialization.unpack(packed)
                witness.timeout = max(lineup.limits.timeout, TIMEOUT)
            witness.answered()
            answer = referee.play(lineup, fixture, witness)
        except BaseException as error:
            answer = serialization.Failure.of(error)
        outbox.send(answer)
