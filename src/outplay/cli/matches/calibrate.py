"""The command `calibrate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import outplay
from outplay.cli.common import (
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.matches import arena
from outplay.cli.outputs import OutputFile, OverwriteOption, require_distinct
from outplay.cli.quoting import quoted
from outplay.loading.games import split_spec
from outplay.loading.positions import load_start


def calibrate(
    game: GameArgument,
    output: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default: GAME.levels.json, here.")
    ] = None,
    overwrite: OverwriteOption = False,
    games: Annotated[int, typer.Option(help="For each of some 14 pairings.")] = 100,
    easiest: Annotated[float, typer.Option(help="The strength of easy, from 0 to 1.")] = 0.1,
    hardest: Annotated[float, typer.Option(help="The strength of expert.")] = 1.0,
    seed: arena.SeedOption = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    jobs: arena.JobsOption = None,
    scheduler: arena.SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Space a game's four levels evenly in Elo, and save them."""
    from outplay.bots.built_in.calibration import read_calibration
    from outplay.cli.thinking import INTERRUPTED

    start = load_start(game, position, moves)
    path = Path(output or f"{Path(split_spec(game)[0]).name.removesuffix('.py')}.levels.json")
    name = type(start.start).__name__
    require_distinct([str(path)], [position, split_spec(game)[0]])
    file = OutputFile(
        str(path),
        "calibrate",
        overwrite,
        is_own=lambda at: read_calibration(at).game == name,
        advice=f"It is no calibration of {name}. Give another --output, or add --overwrite.",
    )
    planned = 0
    try:
        with arena.progress_display(lambda: planned) as show:

            def report(played: int, most: int) -> None:
                nonlocal planned
                planned = most
                show(played, [])

            found = outplay.calibrate(
                start,
                games,
                easiest=easiest,
                hardest=hardest,
                seed=seed,
                jobs=jobs,
                scheduler=scheduler,
                on_progress=report,
            )
    except KeyboardInterrupt:
        console(stderr=True).print("The calibration is stopped, and nothing was saved.")
        raise typer.Exit(INTERRUPTED) from None

    if as_json:
        print_json({**found.as_json(), "file": str(path)})
    else:
        print(found)
    file.write(json.dumps(found.as_json(), indent=2) + "\n")
    players = "--player", "human", "--player", "hard"
    command = quoted("outplay", "play", game, *players, "--calibration", str(path))
    notices = console(stderr=True)
    notices.print(f"Saved in {path}. To use it: {command}")
    if any(step.elo <= step.elo_error for step in found.steps):
        notices.print(
            "Some levels cannot be told apart from the one below. Play more --games; or, if the "
            "game is soon played perfectly, lower --easiest."
        )
