"""The arguments and the output that commands share."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console

from outplay.games import BUILT_IN
from outplay.text.stored import finite

GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        show_default=False,
        help=f"A built-in game ({', '.join(BUILT_IN)}), a file (nim.py), a module (pkg.mod:Nim) "
        "or another library's game (openspiel:hex, python-chess:atomic). Options follow a colon: "
        "nim.py:heaps=(1,2,3).",
    ),
]
PositionOption = Annotated[
    str | None,
    typer.Option("--position", metavar="TEXT|FILE", help="Start from this position."),
]
MovesOption = Annotated[
    str | None,
    typer.Option("--moves", metavar='"M1 M2 ..."', help="Play these moves first."),
]
CompileOption = Annotated[
    bool | None,
    typer.Option(
        "--compile/--no-compile",
        show_default=False,
        help="Insist on native code, or run the rules as Python. By default: compile if possible.",
    ),
]
BOT_HELP = "A bot and its options, such as auto, hard, alphabeta:depth=8 or uct:seconds=0.5."
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def console(stderr: bool = False) -> Console:
    """Results go to standard output; progress and notices to standard error.

    Markup is off, so that a user's text stays text.
    """
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def print_json(data: Any) -> None:
    print(json.dumps(finite(data), allow_nan=False, default=repr))
