"""The command `calibrate`."""

import dataclasses
import itertools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli import arena
from outplay.cli.common import (
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.outputs import OutputFile, OverwriteOption, require_distinct
from outplay.cli.quoting import quoted
from outplay.loading.games import split_spec
from outplay.loading.positions import load_position

if TYPE_CHECKING:
    from outplay.arena.calibrating import Findings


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
    from outplay.arena import calibrating, matches
    from outplay.arena.running.choice import executor_for
    from outplay.bots import options
    from outplay.bots.calibration import Calibration, read_calibration
    from outplay.cli.thinking import INTERRUPTED

    start = matches.starting_position(load_position(game, position, moves))
    games, seed = options.whole("games", games, 2, matches.MAX_GAMES), matches.chosen_seed(seed)
    path = Path(output or f"{Path(split_spec(game)[0]).name.removesuffix('.py')}.levels.json")
    name = type(start).__name__
    require_distinct([str(path)], [position, split_spec(game)[0]])
    file = OutputFile(
        str(path),
        "calibrate",
        overwrite,
        is_own=lambda at: read_calibration(at).game == name,
        advice=f"It is no calibration of {name}. Give another --output, or add --overwrite.",
    )
    played = itertools.count(1)
    try:
        with (
            arena.progress_display(lambda: games * calibrating.PAIRINGS) as show,
            executor_for(jobs, scheduler, []) as executor,
        ):
            worker = calibrating.Calibrator(
                start, executor, games, seed, lambda: show(next(played), [])
            )
            found = worker.run(easiest, hardest)
    except KeyboardInterrupt:
        console(stderr=True).print("The calibration is stopped, and nothing was saved.")
        raise typer.Exit(INTERRUPTED) from None

    calibration = Calibration(name, found.strengths)
    steps = list(map(dataclasses.asdict, found.steps))
    evidence = {"seed": seed, "steps": steps, "curve": found.curve}
    if as_json:
        print_json({**calibration.to_json(evidence), "file": str(path)})
    else:
        _print_findings(found)
    file.write(json.dumps(calibration.to_json(evidence), indent=2) + "\n")
    players = "--player", "human", "--player", "hard"
    command = quoted("outplay", "play", game, *players, "--calibration", str(path))
    notices = console(stderr=True)
    notices.print(f"Saved in {path}. To use it: {command}")
    if any(step.elo <= step.elo_error for step in found.steps):
        notices.print(
            "Some levels cannot be told apart from the one below. Play more --games; or, if the "
            "game is soon played perfectly, lower --easiest."
        )


def _print_findings(found: "Findings") -> None:
    from outplay.arena.reports import columns, margin, signed

    rows = [["level", "strength", "score", "elo", "+/-"]]
    for (name, strength), step in zip(found.strengths.items(), (None, *found.steps), strict=True):
        gap = [f"{step.score:.1%}", signed(step.elo), margin(step.elo_error)] if step else [""] * 3
        rows.append([name, f"{strength:.3f}", *gap])
    print("\n".join(line.rstrip() for line in columns(rows)))
    print(f"\nThe score and Elo are against the level before, in {found.steps[0].games:,} games.")
