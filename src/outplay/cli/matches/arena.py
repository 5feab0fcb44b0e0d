"""The options and the live display that the commands which play many games share."""

import contextlib
import logging
import sys
import time
from collections.abc import Callable, Iterator
from typing import Annotated

import typer

from outplay.cli.common import console

SeedOption = Annotated[
    int | None,
    typer.Option(help="Decides the openings and the bots' luck. By default: a new one, printed."),
]
JobsOption = Annotated[
    int | None,
    typer.Option(help="Games at once. By default: one for each core. 0 plays in this process."),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
OpeningsOption = Annotated[
    str | None,
    typer.Option(
        metavar="N|FILE",
        help="Begin with N random moves, or with a line or a game of this file. By default: as "
        "few random moves as give each pair of games its own opening.",
    ),
]
SecondsOption = Annotated[
    float | None, typer.Option(help="For each move, of the bots that have no seconds= themselves.")
]
ClockOption = Annotated[
    str | None,
    typer.Option(metavar="S+I", help="S seconds for the game, and I more after each move."),
]
TimeoutOption = Annotated[
    float, typer.Option(help="A bot forfeits if a move takes this many seconds beyond its time.")
]
MaxMovesOption = Annotated[int, typer.Option(help="A game of this many moves is a draw.")]
LogOption = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Keep the games here. The same command then resumes."),
]

Show = Callable[[int, list[str]], None]


def openings_in(text: str | None) -> int | str | None:
    is_number = text is not None and text.strip().lstrip("-").isdecimal() and len(text) < 20
    return int(str(text)) if is_number else text


def how_to_resume(log: str | None) -> str:
    return "The same command resumes it." if log else "With --log FILE, it could be resumed."


@contextlib.contextmanager
def progress_display(total: Callable[[], int]) -> Iterator[Show]:
    """A bar with lines below it, on standard error; where that is no terminal, a line at times."""
    if console(stderr=True).is_terminal:
        with _live_display(total) as show:
            yield show
        return
    from outplay.cli.thinking import Progress

    plain = Progress()
    yield lambda done, lines: plain.show(f"{done:,} of {total():,} games")


@contextlib.contextmanager
def _live_display(total: Callable[[], int]) -> Iterator[Show]:
    from rich import progress
    from rich.console import Group
    from rich.live import Live
    from rich.text import Text

    out = console(stderr=True)
    out.soft_wrap = False
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("games"),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=out,
        get_time=time.monotonic,
    )
    task = bar.add_task("", total=None)
    with Live(bar, console=out, transient=True) as live, notices_above():

        def show(done: int, lines: list[str]) -> None:
            if bar.tasks[0].total is None:  # games from a log say nothing of the speed
                bar.reset(task, total=total(), completed=done)
            bar.update(task, completed=done)
            texts = (Text(line, no_wrap=True, overflow="ellipsis") for line in lines)
            live.update(Group(bar, *texts))

        yield show


@contextlib.contextmanager
def notices_above() -> Iterator[None]:
    """Rich has replaced `sys.stderr` by a stream that prints above the live display."""
    handlers = logging.getLogger("outplay").handlers
    old = [(each, each.stream) for each in handlers if type(each) is logging.StreamHandler]
    for handler, _ in old:
        handler.setStream(sys.stderr)
    try:
        yield
    finally:
        for handler, stream in old:
            handler.setStream(stream)
