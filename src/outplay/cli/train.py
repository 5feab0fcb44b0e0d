"""The commands `train` and `network`."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import outplay
from outplay.cli.common import GameArgument, JsonOption, console, print_json
from outplay.cli.matches import arena
from outplay.cli.outputs import OutputFile, require_distinct
from outplay.cli.quoting import quoted
from outplay.explain.pictures.saving import plot_format
from outplay.loading.games import split_spec
from outplay.text.files import named_path

if TYPE_CHECKING:
    from outplay.networks.network import Network
    from outplay.training.training import Progress

PlotOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="Draw the curve of training, as SVG, PNG or PDF.")
]
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace a file that exists.")]


def train(
    game: GameArgument,
    minutes: Annotated[
        float | None, typer.Option(help="With the closing match. By default: 5.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="Of self-play, in place of --minutes. A seed then repeats it."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="By default: a new one, printed.")] = None,
    output: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default: the game's name, with .net.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Train the network in that file further.")
    ] = False,
    overwrite: OverwriteOption = False,
    width: Annotated[
        int | None,
        typer.Option(
            help="Of the first layer: a multiple of 64. By default: 256, or 64 to correct."
        ),
    ] = None,
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", help="Replace evaluate even where it could be corrected."),
    ] = False,
    match_games: Annotated[
        int, typer.Option(help="The most games of the closing match. 0 leaves it out.")
    ] = 200,
    plot: PlotOption = None,
    jobs: Annotated[int | None, typer.Option(help="By default: one for each core.")] = None,
    scheduler: arena.SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn a game by self-play, and save a network that bots can search with."""
    from outplay.arena.matches import starting_position
    from outplay.cli.thinking import INTERRUPTED

    dealing = starting_position(game)
    path = f"{type(dealing.start).__name__.lower()}.net" if output is None else output
    require_distinct([path, plot], [split_spec(game)[0]])
    earlier = outplay.Network.load(path) if resume and os.path.exists(path) else None
    advice = "Choose another --output, or add --resume or --overwrite."
    file = OutputFile(path, "train", overwrite, is_own=lambda _: bool(earlier), advice=advice)
    draw = _plotter(plot, "train", overwrite)
    saved: Network | None = None

    def keep(latest: "Network | None") -> None:
        nonlocal saved
        if latest and latest is not saved:
            file.write(latest.as_bytes())
            saved = latest

    is_interrupted = False
    try:
        with _progress_display() as show:

            def report(progress: "Progress") -> None:
                keep(progress.network)
                show(progress)

            keep(
                outplay.train(
                    dealing,
                    minutes,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    scheduler=scheduler,
                    width=width,
                    from_scratch=from_scratch,
                    resume=earlier,
                    match_games=match_games,
                    on_progress=report,
                )
            )
    except KeyboardInterrupt:
        is_interrupted = True
        kept = f"The best network so far is in {path}, and --resume goes on from it."
        console(stderr=True).print(
            f"Training is stopped. {kept if saved else 'Nothing was saved.'}"
        )
    if saved:
        draw(saved)
        _describe(saved, path, as_json)
        if not as_json and not saved.has_lost:
            is_adapted = hasattr(dealing.start, "_outplay_library")  # its class has no hooks
            console(stderr=True).print(_how_to_use(path, "" if is_adapted else split_spec(game)[0]))
    if is_interrupted:
        raise typer.Exit(INTERRUPTED)


def network(
    file: Annotated[str, typer.Argument(metavar="FILE", show_default=False)],
    plot: PlotOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Say what a network is for, how it was trained, and how strong it measured."""
    require_distinct([plot], [path := named_path(file)])
    draw = _plotter(plot, "network", overwrite)
    draw(found := outplay.Network.load(path))
    _describe(found, path, as_json)


def _how_to_use(path: str, source: str) -> str:
    advice = f"To play against it: --player {quoted(f'expert:network={path}')}"
    if not source.lower().endswith(".py"):
        return advice
    file = Path(path).resolve()
    with contextlib.suppress(ValueError):  # it lies elsewhere
        file = file.relative_to(Path(source).expanduser().resolve().parent)
    line = f"outplay_network = {json.dumps(file.as_posix(), ensure_ascii=False)}"
    return f"{advice}\nFor every bot, on the page too, put this in the class: {line}"


def _describe(found: "Network", path: str, as_json: bool) -> None:
    if as_json:
        print_json({"file": path, **found.as_json()})
    else:
        console().print(f"{'file':<11} {path}\n{found.summary()}")


def _plotter(path: str | None, command: str, overwrite: bool) -> Callable[["Network"], object]:
    if path is None:
        return lambda _: None
    from outplay.training.curve import as_plot

    kind, file = plot_format(path), OutputFile(path, command, overwrite)
    return lambda found: file.write(as_plot(found, kind))


def _status(progress: "Progress") -> str:
    doing = "matches" if progress.is_matching else f"{progress.positions_a_second:,.0f} positions/s"
    return f"{progress.games:,} games, {doing}, {progress.elo:+,.0f} Elo since the start"


@contextlib.contextmanager
def _progress_display() -> Iterator[Callable[["Progress"], object]]:
    """A bar on standard error; where that is no terminal, a line at times."""
    from rich import progress

    from outplay.cli import thinking

    if not (out := console(stderr=True)).is_terminal:
        plain = thinking.Progress()
        yield lambda latest: plain.show(f"{latest.share:.0%}: {_status(latest)}")
        return
    out.soft_wrap = False
    text = progress.TextColumn("{task.description}", markup=False)
    columns = progress.BarColumn(20), progress.TimeRemainingColumn(), text
    with progress.Progress(*columns, console=out, transient=True) as bar, arena.notices_above():
        task = bar.add_task("compiling, and studying the game", total=1)
        yield lambda latest: bar.update(task, completed=latest.share, description=_status(latest))
