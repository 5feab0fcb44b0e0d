"""Another program, spoken to a line at a time. It never outlives its `Program`."""

import os
import queue
import re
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
from itertools import islice
from typing import IO

from outplay.errors import EngineError, InputError
from outplay.protocols.lines import read_lines
from outplay.text import plain_typography, shown
from outplay.text.files import file_suggestion
from outplay.text.typography import DASHES, DOUBLE_QUOTES

GAMES_FOLDER = "/usr/games"
"""Where Debian puts engines. It is often missing from PATH."""
LONGEST_KEPT = 2**16
"""Of each line. No reply that matters is longer."""
MAX_WAITING_LINES = 10_000
QUIT_SECONDS = 0.5
WORDS_SHOWN = 200

Lines = Callable[[Iterator[str]], Iterator[str]]
_MOST_SPACES_IN_A_PATH = 20
_CURLY_SYNTAX = re.compile(rf"[{DOUBLE_QUOTES}\xa0]|(?<!\S)[{DASHES}]+")


def command_words(command: object) -> list[str]:
    """The program's path and its arguments. They are split as a shell would, but none is run."""
    if not isinstance(command, str | os.PathLike) or "\0" in (text := os.fspath(command)):
        raise InputError(f"cmd must be a program and its arguments, but is {shown(command)}.")
    path, rest = _path_with_spaces(text)
    try:
        name, *arguments = path + _split(rest)
    except ValueError:
        cause = "it is empty, or a quote is open"
        raise InputError(f"Cannot read cmd={shown(text)}: {cause}.") from None
    folders = os.pathsep.join([os.environ.get("PATH", os.defpath), GAMES_FOLDER])
    name = os.path.expanduser(name)
    if found := shutil.which(name, path=folders):
        return [found, *arguments]
    if os.path.dirname(name) and os.path.exists(name):
        raise InputError(f"{name} is no program.")
    if os.path.dirname(name):
        raise InputError(f"{name} does not exist. {file_suggestion(name)}".rstrip())
    where = f"on PATH or in {GAMES_FOLDER}" if sys.platform == "linux" else "on PATH"
    raise InputError(f"There is no program {name!r} {where}. Install it, or give its path.")


def _path_with_spaces(text: str) -> tuple[list[str], str]:
    """The longest beginning that is a file, if there is one, and the rest."""
    for gap in reversed([*islice(re.finditer(r" |\Z", text), _MOST_SPACES_IN_A_PATH)]):
        if os.path.isfile(path := text[: gap.start()]):
            return [path], text[gap.end() :]
    return [], text


def _split(text: str) -> list[str]:
    text = _CURLY_SYNTAX.sub(lambda marks: plain_typography(marks[0]), text)
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # where a backslash or an apostrophe is part of a path
        words.escape, words.quotes = "", '"'
    return list(words)


class Program:
    def __init__(self, command: object, framing: Lines = iter) -> None:
        """`framing` says where the lines of its replies end, if not at each CR and LF."""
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
        _in_background(_pass_on, _lines_of(process.stdout, framing), self._lines, self.close)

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


def _lines_of(stream: IO[bytes] | None, framing: Lines = iter) -> Iterator[str]:
    assert stream
    with stream:
        for line in framing(read_lines(stream)):
            yield line[:LONGEST_KEPT].encode(errors="replace").decode().strip()


def _pass_on(
    said: Iterator[str],
    lines: "queue.Queue[str | None]",
    closing: "weakref.finalize[..., Program]",
) -> None:
    for line in said:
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
