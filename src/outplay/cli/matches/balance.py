"""The command `balance`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

import outplay
from outplay.arena.defaults import BALANCE_BOT, BALANCE_GAMES, MAX_MOVES, TIMEOUT
from outplay.cli.common import (
    BOT_HELP,
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.matches import arena
from outplay.cli.outputs import OutputFile, OverwriteOption, require_distinct
from outplay.errors import InputError
from outplay.loading.games import split_spec
from outplay.loading.options import parse_choices
from outplay.loading.positions import load_start

if TYPE_CHECKING:
    from outplay.playtesting.presentation import Balance


def balance(
    game: GameArgument,
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=BOT_HELP)] = BALANCE_BOT,
    games: Annotated[int, typer.Option(help="For each variant.")] = BALANCE_GAMES,
    seed: arena.SeedOption = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=A,B", help="Compare these values of an option. May be repeated."
        ),
    ] = None,
    html: Annotated[
        str | None, typer.Option(metavar="FILE", help="Save the whole report, with charts.")
    ] = None,
    overwrite: OverwriteOption = False,
    ladder: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Games between each level and the next, which show what skill is worth. By "
            "default: 50, with 1,000 --games.",
        ),
    ] = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    openings: Annotated[
        str | None,
        typer.Option(metavar="N|FILE", help="Begin with N random moves, or a line of this file."),
    ] = None,
    seconds: arena.SecondsOption = None,
    timeout: arena.TimeoutOption = TIMEOUT,
    max_moves: arena.MaxMovesOption = MAX_MOVES,
    log: arena.LogOption = None,
    jobs: arena.JobsOption = None,
    scheduler: arena.SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play a game many times, and report whether it is fair, lively and won by skill."""
    from outplay.cli.thinking import INTERRUPTED

    is_placed = position is not None or moves is not None
    if is_placed and vary:
        raise InputError("--vary builds the game anew, so it takes no --position or --moves.")
    require_distinct([html], [log, openings, position, split_spec(game)[0]])
    page = None if html is None else OutputFile(html, "balance", overwrite)
    latest: Balance | None = None
    is_interrupted = False
    try:
        with arena.progress_display(lambda: latest.planned if latest else 0) as show:

            def report(so_far: "Balance") -> None:
                nonlocal latest
                latest = so_far
                show(so_far.games, [])

            outplay.balance(
                load_start(game, position, moves) if is_placed else game,
                bot,
                games,
                seed=seed,
                vary=_choices_in(vary or []),
                ladder=ladder,
                openings=arena.openings_in(openings),
                seconds=seconds,
                timeout=timeout,
                max_moves=max_moves,
                log=log,
                jobs=jobs,
                scheduler=scheduler,
                on_progress=report,
            )
    except KeyboardInterrupt:
        is_interrupted = True
        console(stderr=True).print(f"The run is stopped. {arena.how_to_resume(log)}")
    if latest and latest.variants:
        if as_json:
            print_json(latest.as_json())
        else:
            print(latest)
        if page:
            page.write(latest.as_html())
    if is_interrupted:
        raise typer.Exit(INTERRUPTED)


def _choices_in(texts: list[str]) -> dict[str, list[Any]]:
    choices: dict[str, list[Any]] = {}
    for name, values in map(parse_choices, texts):
        choices.setdefault(name, []).extend(values)
    return choices
