"""`outplay territory`."""

import sys
from typing import Annotated

import typer

import outplay
from outplay.cli.common import (
    BOT_HELP,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.outputs import OutputFile, OverwriteOption
from outplay.errors import InputError
from outplay.loading.positions import load_position


def territory(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="Go, with any options, as in go:size=9.")
    ] = "go",
    position: PositionOption = None,
    moves: MovesOption = None,
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=BOT_HELP)] = "uct",
    svg: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also draw the boards in this file.")
    ] = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show who owns each point of a Go board. It also shows where a search's simulations go."""
    from outplay.cli import thinking
    from outplay.games.go import Go
    from outplay.games.go.survey import Survey, as_svg, as_text

    if svg is not None and not svg.lower().endswith(".svg"):
        raise InputError(f"Cannot draw to {svg}: the name must end in .svg.")
    picture = None if svg is None else OutputFile(svg, "territory", overwrite)
    start, searcher = load_position(game, position, moves), outplay.load_bot(bot)
    if not isinstance(start, Go):
        raise InputError(f"Only Go has territory, and {type(start).__name__} is another game.")
    with thinking.watching(start) as watch:
        result = None if start.is_over() else searcher.search(start, **watch)
    survey = Survey.of(start, result)
    if as_json:
        print_json(survey.as_json())
    else:
        console().print(as_text(survey))
    if picture:
        picture.write(as_svg(survey))
        print(f"Wrote {svg}.", file=sys.stderr)
    if watch["stop"].is_set():
        raise typer.Exit(thinking.INTERRUPTED)
