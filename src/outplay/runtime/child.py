"""A process of our own that runs a user's code, and talks in pickles: both of its ends."""

import io
import os
import pickle
import queue
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any, BinaryIO

IDLE_SECONDS = 120.0
"""A process with no work ends after this long, so that a cluster keeps none for a lost client."""

_PROGRAM = (
    "import importlib, sys; _, module, argument, *sys.path[:] = sys.argv; del sys.argv[1:];"
    "importlib.import_module(module).main(argument)"
)


class Child:
    """Runs `main(argument)` of a module."""

    def __init__(self, module: str, argument: str) -> None:
        # In a group of its own, it is spared the terminal's Ctrl-C, and can be ended whole.
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, module, argument, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": "0"},  # or a set of moves has no fixed order
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def send(self, message: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write(pickle.dumps(message))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        return pickle.load(self.process.stdout)

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            elif self.process.returncode is None:
                os.killpg(self.process.pid, signal.SIGKILL)

    def bury(self) -> int:
        self.kill()
        status = self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        return status


def described(status: int) -> str:
    with suppress(ValueError):
        if status < 0:
            return f"signal {signal.Signals(-status).name}"
    return f"exit status {status}"


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """What a bot prints goes to standard error, and what it reads is empty."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    return orders, answers


def listen(stream: BinaryIO, orders: "queue.SimpleQueue[Any]") -> None:
    """When the caller is gone, however it went, so are we: even in the middle of a search."""
    try:
        while True:
            orders.put(pickle.load(stream))
    finally:
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(os.getpid(), signal.SIGKILL)  # with any program that a bot has started
        os._exit(0)
