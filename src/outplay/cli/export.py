"""The command `export`."""

import gzip
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from outplay.cli.common import (
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.export_folder import ExportFolder
from outplay.cli.outputs import OverwriteOption
from outplay.cli.quoting import quoted
from outplay.errors import InputError
from outplay.loading.games import split_spec


class Platform(StrEnum):
    WEB = "web"
    C = "c"


def export(
    game: GameArgument,
    to: Annotated[Platform, typer.Option(help="An npm package with a page, or a library for C.")],
    output: Annotated[str, typer.Option(metavar="FOLDER", show_default=False)],
    target: Annotated[
        str | None,
        typer.Option(
            metavar="TRIPLE", help="For C: another machine, such as aarch64-linux-android."
        ),
    ] = None,
    cpu: Annotated[
        str | None,
        typer.Option(help="For C on x86_64: x86-64-v2 to -v4, in place of any processor."),
    ] = None,
    calibration: Annotated[
        str | None, typer.Option(metavar="FILE", help="The levels that `outplay calibrate` saved.")
    ] = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write a game's rules and bots as code that runs with no Python."""
    from outplay.bots.calibration import read_calibration
    from outplay.cli.thinking import INTERRUPTED
    from outplay.contract.hidden import deals
    from outplay.export import building, c, targets, web
    from outplay.loading.positions import load_start

    if to is not Platform.C and (target or cpu):
        raise InputError("--target and --cpu are for --to c.")
    machine = targets.for_c(target, cpu) if to is Platform.C else targets.WEB
    folder, levels = (
        ExportFolder(output, overwrite),
        read_calibration(calibration) if calibration else None,
    )
    # Even a random set-up that is not declared must come out the same on each run.
    dealing, name = deals.built(lambda: load_start(game, position, moves), 0), name_for(game)
    notices = console(stderr=True)
    try:
        built = building.build(dealing, machine, f"{name}_" if to is Platform.C else "", levels)
        files = (c if to is Platform.C else web).files(built, name)
    except KeyboardInterrupt:
        notices.print("The export is stopped, and nothing was written.")
        raise typer.Exit(INTERRUPTED) from None
    folder.write(files)
    for notice in built.notices:
        notices.print(notice)
    size = len(gzip.compress(files.get("game.wasm", built.code)))
    if as_json:
        print_json(
            {"folder": output, "files": sorted(files), "target": machine.triple, "gzipped": size}
        )
    elif to is Platform.C:
        print(f"Wrote {', '.join(sorted(files))} in {output}, for {machine.triple}.")
    else:
        print(f"Wrote {output}. Its WebAssembly is {size / 1000:,.0f} KB, gzipped.")
        serve = "python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", output
        print(f"To play it: {quoted(*serve)}")


def name_for(spec: str) -> str:
    """One that suits a file, a C identifier and an npm package alike."""
    source, class_name, _ = split_spec(spec)
    stem = class_name or Path(source).name.removesuffix(".py").rpartition(".")[2]
    name = "_".join(re.findall("[a-z0-9]+", stem.lower()))[:64]
    return name if name[:1].isalpha() else f"game_{name}".rstrip("_")
