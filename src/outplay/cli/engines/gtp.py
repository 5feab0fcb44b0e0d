"""The command `gtp`."""

import contextlib
import sys
from typing import Annotated

import typer

from outplay.cli.common import BOT_HELP
from outplay.cli.engines.serving import commands, write
from outplay.errors import InputError


def gtp(
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=BOT_HELP)] = "uct",
    ponder: Annotated[bool, typer.Option("--ponder", help="Think on the opponent's time.")] = False,
    no_resign: Annotated[
        bool, typer.Option("--no-resign", help="Play even a hopeless game to its end.")
    ] = False,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="Until the interface sets others.")
    ] = "chinese",
) -> None:
    """Be a Go engine for an interface that speaks GTP."""
    from outplay.bots.built_in.auto import Auto
    from outplay.bots.built_in.uct import UCT
    from outplay.loading.bots import as_bot, recipe
    from outplay.protocols.gtp.server import Server

    with contextlib.redirect_stdout(sys.stderr):  # what a bot prints is no response
        make, kind, options = recipe(bot)
        chosen = make({"reuse": True} | options if kind in (UCT, Auto) else options)
        if ponder and not (isinstance(chosen, UCT) and chosen.reuse and not chosen.scheduler):
            raise InputError("--ponder needs the bot uct, with reuse and with no scheduler.")
        server = Server(as_bot(chosen), not no_resign, ponder, rules)
        server.serve(commands(), write)
