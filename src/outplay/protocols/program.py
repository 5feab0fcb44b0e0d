"""Another program, spoken to a line at a time. It never outlives its `Program`."""

import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from outplay.errors import EngineError, InputError

GAMES_FOLDER = "/usr/games"
"""Where Debian puts engines. It is often missing from PATH."""
MAX_LINE = 2**16
MAX_WAITING_LINES = 10_000
QUIT_SECONDS = 0.5
WORDS_SHOWN = 200


def command_words(command: object) -> list[str]:
    """The program's path and its arguments. They are split as a shell would, but none is run."""
    if not isinstance(command, str | os.PathLike) or "\0" in (text := os.fspath(command)):
        raise InputError(f"cmd must be a program and its arguments, but is {command!r}.")
    try:
        name, *arguments = [text] if os.path.isfile(text) else _split(text)
    except ValueError:
        raise InputError(f"Cannot read cmd={text!r}: it is empty, or a quote is open.") from None
    folders = os.pathsep.join([os.environ.get("PATH", os.defpath), GAMES_FOLDER])
    name = os.path.expanduser(name)
    if path := shutil.which(name, path=folders):
        return [path, *arguments]
    if os.path.dirname(name):
        raise InputError(f"{name} {'is no program' if os.path.exists(name) else 'does not exist'}.")
    raise InputError(
        f"There is no program {name!r} on PATH or in {GAMES_FOLDER}. Install it, or give its path."
    )


def _split(text: str) -> list[str]:
    if sys.platform == "win32":  # where a backslash is part of a path
        return [word.strip('"') for word in shlex.split(text, posix=False)]
    return shlex.split(text)


class Program:
    def __init__(self, command: object) -> None:
        words = command_words(command)
        self.name = os.path.basename(words[0])
        pipe = subprocess.PIPE
        try:
            with _sheltered_from_ctrl_c():
                process = subprocess.Popen(
                    words,
                    stdin=pipe,
                    stdout=pipe,
                    stderr=pipe,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
                self._lines: queue.Queue[str | None] = queue.Queue(MAX_WAITING_LINES)
                self.close = weakref.finalize(self, _end, process, self._lines)
        except OSError as error:
            raise InputError(f"Cannot start {words[0]}: {error.strerror}.") from None
        self._process = process
        complaints = filter(None, _lines_of(process.stderr))
        self._complaints: deque[str] = deque(maxlen=1)
        self._overhearing = _in_background(self._complaints.extend, complaints)
        _in_background(_pass_on, process.stdout, self._lines, self.close)

    def send(self, line: str) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(f"{line}\n".encode(errors="replace"))
            self._process.stdin.flush()
        except OSError:
            raise self._death() from None

    def read(self, seconds: float) -> str | None:
        """The next line, or None if there is none in this time."""
        try:
            line = self._lines.get(timeout=seconds)
        except queue.Empty:
            return None
        if line is None:
            raise self._death()
        return line

    def failure(self, what: str) -> EngineError:
        return EngineError(f"The engine {self.name} {what}.")

    def _death(self) -> EngineError:
        self.close()
        self._overhearing.join(QUIT_SECONDS)
        status = self._process.returncode
        how = f"signal {-status}" if status < 0 else f"exit status {status}"
        words = "".join(f", having said {line[:WORDS_SHOWN]!r}" for line in list(self._complaints))
        return self.failure(f"ended ({how}){words}")


@contextmanager
def _sheltered_from_ctrl_c() -> Iterator[None]:
    """A child inherits blocked signals. Ctrl-C is for us: we may still want its best move."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _in_background(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, name="outplay", daemon=True)
    thread.start()
    return thread


def _lines_of(stream: IO[bytes] | None) -> Iterator[str]:
    assert stream
    with stream:
        while data := stream.readline(MAX_LINE):
            yield data.decode(errors="replace").strip()


def _pass_on(
    stream: IO[bytes] | None,
    lines: "queue.Queue[str | None]",
    closing: "weakref.finalize[..., Program]",
) -> None:
    for line in _lines_of(stream):
        if closing.alive:
            lines.put(line)
    lines.put(None)


def _end(process: "subprocess.Popen[bytes]", lines: "queue.Queue[str | None]") -> None:
    """Both protocols have `quit`. A program that does not heed it is killed."""
    assert process.stdin
    try:
        with suppress(OSError), process.stdin:
            process.stdin.write(b"quit\n")
        with suppress(queue.Empty):
            while True:
                lines.get_nowait()  # the reader may be waiting for room
        with suppress(subprocess.TimeoutExpired):
            process.wait(QUIT_SECONDS)
    finally:
        process.kill()
        process.wait()
