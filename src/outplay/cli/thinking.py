"""A search as the terminal shows it: its progress, Ctrl-C, and its result."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator
from typing import Any

from rich.status import Status
from rich.table import Table
from rich.text import Text

from outplay.analysis.reporting import reasons
from outplay.cli.common import console
from outplay.contract import hooks, notation
from outplay.contract.display import result_text
from outplay.contract.display.result_text import verdict, work
from outplay.result import Result

INTERRUPTED = 130
LOG_SECONDS = 5.0
"""Between lines of progress, where standard error is no terminal."""


class Progress:
    """One line on standard error that says how long work is getting on."""

    def __init__(self) -> None:
        self._console = console(stderr=True)
        self._status: Status | None = None
        self._logged = time.monotonic()

    def show(self, text: str) -> None:
        if self._console.is_terminal:
            if self._status is None:
                self._status = self._console.status("")
                self._status.start()
            self._status.update(Text(text, no_wrap=True, overflow="ellipsis"))
        elif time.monotonic() - self._logged > LOG_SECONDS:
            self._logged = time.monotonic()
            self._console.print(text)

    def close(self) -> None:
        if self._status:
            self._status.stop()


@contextlib.contextmanager
def watching(game: Any, is_secret: bool = False) -> Iterator[dict[str, Any]]:
    """The arguments for a search that shows progress, and at Ctrl-C ends with its best so far."""
    stop, progress, handler = threading.Event(), Progress(), signal.getsignal(signal.SIGINT)
    is_main = threading.current_thread() is threading.main_thread()

    def interrupt(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    def report(result: Result) -> None:
        if is_main:
            signal.signal(signal.SIGINT, interrupt)  # until now there was no result to keep
        if result.seconds > 0.1:
            so_far = f"{game.format_move(result.move)}  {summary(game, result)}"
            progress.show("thinking" if is_secret else so_far)

    try:
        yield {"stop": stop, "on_progress": report}
    finally:
        progress.close()
        if is_main:
            signal.signal(signal.SIGINT, handler)


def summary(game: Any, result: Result) -> str:
    line = " ".join(notation.format_line(game, result.line[:8]))
    expects = f"; expects {line}" if line else ""
    return f"value {verdict(result)}{expects}; {work(result)}"


def print_result(game: Any, result: Result) -> None:
    out = console()
    if hooks.turn_of(game) == hooks.CHANCE:
        out.print("Chance is to move: this is its likeliest outcome, and player 1's mean value.")
    first, *rest = result_text.summary_lines(game, result, reasons(game, result.move))
    out.print(Text(first), style="bold")
    out.print("\n".join([*rest, ""]))
    table = Table("move", box=None, pad_edge=False)
    table.add_column("value", justify="right")
    table.add_column("visits" if result.simulations else "nodes", justify="right")
    for row in result_text.candidate_rows(game, result):
        table.add_row(*map(Text, row))
    out.print(table)
    if rest_of_them := result_text.left_out(result):
        out.print(f"{rest_of_them}; --json lists them all")
