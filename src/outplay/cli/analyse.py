"""The command `analyse`."""

import contextlib
import sys
from typing import Annotated

import typer

from outplay.cli.common import BOT_HELP, GameArgument, JsonOption, console, print_json
from outplay.cli.outputs import OutputFile, OverwriteOption, require_distinct
from outplay.errors import InputError
from outplay.loading.files import choice_in, load_file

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
    from outplay.analysis import graphs
    from outplay.analysis.judging import Judge
    from outplay.analysis.scale import scale_of
    from outplay.cli import verdicts as shown
    from outplay.cli.thinking import INTERRUPTED, Progress
    from outplay.loading.bots import as_bot, load_bot

    choice, picture = choice_in(file), None
    if plot is not None:
        if not plot.lower().endswith(".svg"):
            raise InputError(f"Cannot plot to {plot}: the name must end in .svg.")
        require_distinct([plot], [choice.path])
        picture = OutputFile(plot, "analyse", overwrite)
    choice = choice._replace(game=number or choice.game, ply=ply or choice.ply)
    verdicts = []
    with contextlib.redirect_stdout(sys.stderr), contextlib.closing(Progress()) as progress:
        saved, analyst = load_file(game, choice), load_bot(bot)
        if not saved.moves:
            raise InputError(f"The game in {file} has no moves. For a position, use `best`.")
        scale = scale_of(saved.start, saved.position())
        judge = Judge(as_bot(analyst), scale)
        with contextlib.suppress(KeyboardInterrupt):
            for verdict in judge.verdicts(saved):
                verdicts.append(verdict)
                progress.show(f"{len(verdicts)} of {len(saved.moves)} moves")
    curves = graphs.curves_of(verdicts, judge.scale)
    if as_json:
        print_json(shown.as_json(saved, verdicts) | {"bot": bot})
    else:
        shown.print_verdicts(saved, verdicts, judge.scale, curves)
    if picture and curves:
        picture.write(graphs.to_svg(curves, [shown.title_of(saved, each) for each in curves]))
    elif verdicts and not curves:
        console(stderr=True).print(f"outplay: {bot} gives no values, so there is no graph.")
    if len(verdicts) < len(saved.moves):
        console(stderr=True).print(f"Stopped after {len(verdicts)} of {len(saved.moves)} moves.")
        raise typer.Exit(INTERRUPTED)
