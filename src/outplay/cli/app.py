"""The table of commands, and how the program starts and ends."""

import contextlib
import gc
import io
import logging
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

import outplay
from outplay.errors import OutplayError

BAD_INPUT = 2

# The module of each, which is loaded only when it is needed.
COMMANDS = {
    "new": "new",
    "play": "playing.play",
    "best": "search",
    "solve": "search",
    "perft": "search",
    "check": "search",
    "analyse": "analyse",
    "match": "matches.match",
    "replay": "matches.match",
    "balance": "matches.balance",
    "calibrate": "matches.calibrate",
    "tune": "matches.tune",
    "train": "train",
    "network": "train",
    "export": "exporting.export",
    "explain": "explain.command",
    "bandit": "explain.bandit",
    "territory": "territory",
    "uci": "engines.uci",
    "gtp": "engines.gtp",
    "serve": "serve",
}
_HELP = ["-h", "--help"]


def program(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": _HELP},
    )
    for name in names:
        module = import_module(f"outplay.cli.{COMMANDS[name]}")
        if name == "explain":
            app.command(name, context_settings=module.SETTINGS)(module.ExplainCommand)
        else:
            app.command()(getattr(module, name))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"outplay {outplay.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Game-tree search for games written as ordinary Python classes."""


def _load(arguments: list[str]) -> typer.Typer:
    """The program for these arguments, out of the garbage collector's sight.

    To scan what imports make, as they run and again at exit, took a third of a short command. No
    user's file is loaded yet, so its objects are still finalised.
    """
    name = arguments[0] if arguments else ""
    gc.disable()
    try:
        app = program([name] if name in COMMANDS else COMMANDS)
        if COMMANDS.get(name) == "search" and set(_HELP).isdisjoint(arguments):
            import_module("outplay.bots.built_in.auto")
        gc.freeze()
    finally:
        gc.enable()
    return app


def _set_encodings() -> None:
    """Windows would write to a pipe or a file in a code page that cannot draw a tree or a board."""
    wants_utf8 = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if wants_utf8 else None, errors="replace")


def _flush_open_files() -> None:
    """At exit, Python may drop what a game has written to a file that its class keeps open."""
    buffered = {io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom}
    for file in [each for each in gc.get_objects() if type(each) in buffered]:
        with contextlib.suppress(OSError, ValueError):
            if file.writable():
                file.flush()


def main() -> None:
    _set_encodings()
    notices = logging.getLogger("outplay")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    notices.propagate = False
    try:
        _load(sys.argv[1:])(prog_name="outplay")
    except OutplayError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        _flush_open_files()
