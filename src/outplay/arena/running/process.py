"""Our end of a worker process: starts it, gives it games, and outlives its crashes and hangs."""

import os
import pickle
import tempfile
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from outplay.arena.lineup import Limits
from outplay.arena.records import FORFEIT, Fixture, Forfeit, Record, record_of
from outplay.arena.referee import hang_reason
from outplay.arena.running import shared_state
from outplay.errors import OutplayError, RulesError
from outplay.runtime.child import IDLE_SECONDS, Child, described
from outplay.runtime.serialization import Failure

POLL_SECONDS = 0.05
SETUP_SECONDS = 900.0
"""The longest that importing the user's code, or compiling it, may take."""


class Order(NamedTuple):
    """A packed lineup, with the little that we need to know of it."""

    key: str
    payload: bytes
    limits: Limits


class Outcome(NamedTuple):
    result: Record | Failure
    notices: list[tuple[int, str]]


class _Child(Child):
    """One process, for as long as it lives."""

    def __init__(self) -> None:
        handle, self._path = tempfile.mkstemp(prefix="outplay-")
        with os.fdopen(handle, "wb") as file:
            file.truncate(shared_state.SIZE)
        self.shared = shared_state.SharedState(self._path)
        self.key: str | None = None
        self.hung_at: tuple[int, float] | None = None
        """The seat and the patience at the moment when we gave up waiting."""
        super().__init__("outplay.arena.running.worker", self._path)

    def bury(self) -> int:
        status = super().bury()
        self.shared.close()
        shared_state.remove(self._path)
        return status


class Worker:
    """Plays one game at a time, in a process that is replaced whenever it is lost."""

    def __init__(self) -> None:
        self._child: _Child | None = None
        self._is_busy = False
        self._closed = threading.Event()
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_watch, name="outplay", daemon=True).start()

    def play(
        self, order: Order, fixture: Fixture, notify: Callable[[int, str], object]
    ) -> Record | Failure:
        """`notify` is given the level and text of each notice."""
        with self._lock:
            if self._closed.is_set():
                return Failure.of(OutplayError("The match has been stopped."))
            if self._child and self._child.process.poll() is not None:
                self._drop_child()
            child = self._child = self._child or _Child()
            child.shared.note(shared_state.NOBODY, SETUP_SECONDS)
            child.shared.state.length = 0
            self._is_busy = True
        try:
            child.send((None if child.key == order.key else order.payload, fixture))
            while not isinstance(message := child.receive(), Record | Failure):
                notify(*message)
            child.key = order.key if isinstance(message, Record) else None
            return message
        except (EOFError, OSError, pickle.UnpicklingError):
            return self._inquest(child, order, fixture)
        finally:
            with self._lock:
                self._is_busy = False
                if self._closed.is_set() or child.hung_at:
                    self._drop_child()

    def _inquest(self, child: _Child, order: Order, fixture: Fixture) -> Record | Failure:
        with self._lock:
            seat, patience = child.hung_at or (child.shared.state.seat, 0.0)
            moves, self._child = child.shared.moves(), None
            ending = described(child.bury())
        if seat != shared_state.NOBODY:
            reason = hang_reason(order.limits, patience) if child.hung_at else f"crashed: {ending}"
            return record_of(fixture, moves, FORFEIT, forfeit=Forfeit(seat, reason))
        played = " ".join([*fixture.opening.moves, *moves]) or "none"
        if child.hung_at:
            return Failure.of(
                RulesError(
                    f"In game {fixture.number} the rules gave no answer for {patience:g} s, "
                    f"while no bot was thinking. The moves so far: {played}."
                )
            )
        return Failure.of(
            OutplayError(
                f"The process for game {fixture.number} ended ({ending}) while no bot was "
                f"thinking. The moves so far: {played}."
            )
        )

    def _drop_child(self) -> None:
        if self._child:
            self._child.bury()
            self._child = None

    def _keep_watch(self) -> None:
        step, waited, compiled, then = -1, 0.0, 0.0, time.monotonic()
        while not self._closed.wait(POLL_SECONDS):
            # A long gap means that we were suspended, which is no fault of the bot's.
            now = time.monotonic()
            passed, then = min(now - then, 4 * POLL_SECONDS), now
            with self._lock:
                if not (child := self._child):
                    continue
                if child.shared.state.step != step:
                    step, waited, compiled = child.shared.state.step, 0.0, 0.0
                elif child.shared.state.is_compiling:
                    compiled += passed
                else:
                    waited += passed
                if not self._is_busy:
                    if waited > IDLE_SECONDS:
                        self._drop_child()
                elif waited > child.shared.state.patience or compiled > SETUP_SECONDS:
                    child.hung_at = child.shared.state.seat, child.shared.state.patience
                    child.kill()

    def close(self) -> None:
        """A game under way is abandoned."""
        with self._lock:
            self._closed.set()
            if not self._is_busy:
                self._drop_child()
            elif self._child:
                self._child.kill()
