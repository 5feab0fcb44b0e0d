"""The table of commands, and how the program starts and ends."""

import io
import logging
import sys
from typing import Annotated

import typer

import outplay
from outplay.cli.analyse import analyse
from outplay.cli.balance import balance
from outplay.cli.bandit import bandit
from outplay.cli.calibrate import calibrate
from outplay.cli.explain.command import SETTINGS, ExplainCommand
from outplay.cli.gtp import gtp
from outplay.cli.match import match, replay
from outplay.cli.play import play
from outplay.cli.search import best, check, perft, solve
from outplay.cli.serve import serve
from outplay.cli.territory import territory
from outplay.cli.tune import tune
from outplay.cli.uci import uci
from outplay.errors import OutplayError

BAD_INPUT = 2

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (play, best, solve, perft, check, analyse, match, replay, balance, calibrate, tune):
    app.command()(command)
app.command("explain", context_settings=SETTINGS)(ExplainCommand)
app.command()(bandit)
app.command()(territory)
app.command()(uci)
app.command()(gtp)
app.command()(serve)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"outplay {outplay.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Game-tree search for games written as ordinary Python classes."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    notices = logging.getLogger("outplay")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    notices.propagate = False
    try:
        app(prog_name="outplay")
    except OutplayError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
