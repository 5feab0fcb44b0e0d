"""`outplay serve`."""

import contextlib
import os
import sys
from typing import Annotated

import typer

from outplay.web.serving.limits import Limits


def serve(
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="GAME",
            show_default=False,
            help="Games to offer beside the built-in ones, such as my_game.py.",
        ),
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 is any free port.")] = 8000,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]BOT", help="Also offer this bot, as in deep=auto:depth=12."),
    ] = None,
    allow_option: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=A,B|LOW..HIGH",
            help="Let players choose this option of each GAME that has it, as in players=2..4.",
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let this site's pages call the API."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this host name."),
    ] = None,
    searches: Annotated[int, typer.Option(help="The most searches at once.")] = Limits.searches,
    seconds: Annotated[float, typer.Option(help="The longest search.")] = Limits.seconds,
    memory_mb: Annotated[
        float, typer.Option(help="The most memory for each search.")
    ] = Limits.memory_mb,
) -> None:
    """Play and learn in the browser, and offer a JSON API."""
    from outplay.bots import options
    from outplay.cli.thinking import INTERRUPTED
    from outplay.runtime import threads
    from outplay.web.app import create_app
    from outplay.web.registry import Registry
    from outplay.web.serving import guards, server

    limits = Limits(
        options.whole("--searches", searches, most=64),
        options.amount("--seconds", seconds, 86_400, positive=True),
        options.amount("--memory-mb", memory_mb, options.MAX_MEMORY_MB, positive=True),
    )
    origins = tuple(map(guards.read_origin, allow_origin or ()))
    hosts = (*map(guards.read_host, allow_host or ()), host.lower())
    with contextlib.redirect_stdout(sys.stderr):  # what a game prints is no result
        registry = Registry(games or (), bot or (), allow_option or ())
    with server.listen(host, port) as listener:
        is_open = not server.is_loopback(listener)
        app = create_app(registry, limits, guards.Trust(hosts, origins, is_open), warms_up=True)
        if is_open:
            print(
                f"outplay: listening on {host}, so anyone who can reach this machine's address can "
                "play, and keep its processors busy. There is no password.",
                file=sys.stderr,
            )
        sys.setswitchinterval(server.SWITCH_SECONDS)
        threads.give_way(server.SEARCH_NICENESS)
        with contextlib.suppress(KeyboardInterrupt):
            print(f"Open {server.url_of(listener)}/ in a browser. Ctrl-C stops.", flush=True)
            with contextlib.redirect_stdout(sys.stderr):
                server.Server(app).run([listener])
    if not app.state.lanes.are_idle():
        # Compiling cannot be interrupted, and a usual exit would unload LLVM from under it.
        sys.stderr.flush()
        os._exit(INTERRUPTED)
    raise typer.Exit(INTERRUPTED)
