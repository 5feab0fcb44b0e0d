"""The command `tune`."""

from typing import TYPE_CHECKING, Annotated

import typer

import outplay
from outplay.arena.defaults import MAX_MOVES, TIMEOUT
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
from outplay.cli.quoting import quoted
from outplay.errors import InputError

if TYPE_CHECKING:
    from outplay.arena.optimising.tuning import Tuning

RANGE = "NAME=LOW..HIGH"


def tune(
    game: GameArgument,
    bot: Annotated[str, typer.Argument(metavar="BOT", show_default=False, help=BOT_HELP)],
    bot_option: Annotated[
        list[str] | None,
        typer.Option(metavar=RANGE, help="An option of the bot's to tune. May be repeated."),
    ] = None,
    game_option: Annotated[
        list[str] | None,
        typer.Option(metavar=RANGE, help="An option of the game's, such as a weight in evaluate."),
    ] = None,
    steps: Annotated[int, typer.Option(help="How often the options are moved.")] = 100,
    games: Annotated[int, typer.Option(help="For each step.")] = 16,
    check: Annotated[
        int, typer.Option(help="Games at the end, between the tuned values and the first.")
    ] = 200,
    seed: arena.SeedOption = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    openings: arena.OpeningsOption = None,
    seconds: arena.SecondsOption = None,
    clock: arena.ClockOption = None,
    timeout: arena.TimeoutOption = TIMEOUT,
    max_moves: arena.MaxMovesOption = MAX_MOVES,
    jobs: arena.JobsOption = None,
    scheduler: arena.SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tune a bot's or a game's numeric options by self-play."""
    from outplay.cli.thinking import INTERRUPTED

    if not bot_option and not game_option:
        raise InputError(f"Say what to tune, with --bot-option {RANGE} or --game-option {RANGE}.")
    latest: Tuning | None = None
    is_interrupted = False
    try:
        with arena.progress_display(lambda: latest.planned if latest else 0) as show:

            def report(so_far: "Tuning") -> None:
                nonlocal latest
                latest = so_far
                show(so_far.games, [f"step {so_far.steps} of {steps}", *so_far.table()])

            latest = outplay.tune(
                game,
                bot,
                bot_options=bot_option or (),
                game_options=game_option or (),
                steps=steps,
                games=games,
                check=check,
                seed=seed,
                position=position,
                moves=moves,
                openings=arena.openings_in(openings),
                seconds=seconds,
                clock=clock,
                timeout=timeout,
                max_moves=max_moves,
                jobs=jobs,
                scheduler=scheduler,
                on_progress=report,
            )
    except KeyboardInterrupt:
        is_interrupted = True
        console(stderr=True).print("The tuning is stopped. These are the values so far.")
    if latest and as_json:
        print_json(latest.as_json())
    elif latest:
        print(latest.text(quoted))
    if is_interrupted:
        raise typer.Exit(INTERRUPTED)
