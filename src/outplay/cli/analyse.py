"""The command `analyse`."""

import contextlib
import sys
from typing import Annotated

import typer

import outplay
from outplay.cli.common import BOT_HELP, GameArgument, JsonOption, console, print_json
from outplay.cli.outputs import OutputFile, OverwriteOption, require_distinct
from outplay.errors import InputError
from outplay.loading.files import choice_in

DEFAULT_BOT = "auto:seconds=0.25"


def analyse(
    game: GameArgument,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            show_default=False,
            help="A game in PGN, PDN or SGF, or one that play or match has saved.",
        ),
    ],
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=BOT_HELP)] = DEFAULT_BOT,
    number: Annotated[
        int | None, typer.Option("--game", metavar="N", min=1, help="Which game of the file.")
    ] = None,
    ply: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the first N moves of the game.")
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the graph, as .svg.")
    ] = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Value each move of a saved game, and find its blunders. Ctrl-C keeps what is done."""
    from outplay.analysis.review import Review
    from outplay.analysis.summary import print_verdicts
    from outplay.cli.thinking import INTERRUPTED, Progress

    picture = None
    if plot is not None:
        if not plot.lower().endswith(".svg"):
            raise InputError(f"Cannot plot to {plot}: the name must end in .svg.")
        require_distinct([plot], [choice_in(file).path])
        picture = OutputFile(plot, "analyse", overwrite)
    review: Review | None = None
    with contextlib.redirect_stdout(sys.stderr), contextlib.closing(Progress()) as progress:

        def report(so_far: Review) -> None:
            nonlocal review
            review = so_far
            progress.show(f"{so_far.plies} of {len(so_far.saved.moves)} moves")

        with contextlib.suppress(KeyboardInterrupt):
            outplay.analyse(game, file, bot, number=number, ply=ply, on_progress=report)
    if review is None:
        raise typer.Exit(INTERRUPTED)
    if as_json:
        print_json(review.as_json() | {"bot": bot})
    else:
        print_verdicts(console(), review.saved, review.moves, review.scale, review.curves)
    if picture and (graph := review.svg()):
        picture.write(graph)
    elif review.moves and not review.curves:
        console(stderr=True).print(f"outplay: {bot} gives no values, so there is no graph.")
    if not review.complete:
        done, total = review.plies, len(review.saved.moves)
        console(stderr=True).print(f"Stopped after {done} of {total} moves.")
        raise typer.Exit(INTERRUPTED)
