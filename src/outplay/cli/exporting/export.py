"""The command `export`."""

import gzip
import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from outplay.cli.common import (
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.exporting.export_folder import ExportFolder
from outplay.cli.outputs import OverwriteOption
from outplay.cli.quoting import quoted
from outplay.errors import InputError
from outplay.loading.games import split_spec


class Platform(StrEnum):
    WEB = "web"
    C = "c"
    PYTHON = "python"


def export(
    game: GameArgument,
    to: Annotated[
        Platform,
        typer.Option(
            help="An npm package with a page, a library for C, or rules for a frozen application."
        ),
    ],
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
    network: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="What `outplay train` saved, or none. By default the game's own."
        ),
    ] = None,
    force_network: Annotated[
        bool, typer.Option("--force-network", help="Use a network that has lost its match.")
    ] = False,
    calibration: Annotated[
        str | None, typer.Option(metavar="FILE", help="The levels that `outplay calibrate` saved.")
    ] = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    overwrite: OverwriteOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write a game's rules and bots as code that runs with no Python."""
    from outplay.bots.built_in.calibration import read_calibration
    from outplay.bots.network_options import as_network
    from outplay.cli.thinking import INTERRUPTED
    from outplay.contract.hidden import deals
    from outplay.export import building, targets
    from outplay.export.outputs import c, frozen, web
    from outplay.loading.positions import load_start

    if to is not Platform.C and (target or cpu):
        raise InputError("--target and --cpu are for --to c.")
    if to is Platform.PYTHON and (network or calibration):
        raise InputError(
            "--to python holds only the game's own files. Give your bot the file as an option."
        )
    machine = targets.for_c(target, cpu) if to is Platform.C else targets.WEB
    folder, name = ExportFolder(output, overwrite), name_for(game)
    levels = read_calibration(calibration) if calibration else None
    learning: dict[str, Any] = {"force_network": True} if force_network else {}
    if network:
        learning["network"] = None if network.lower() == "none" else as_network(network)
    # Even a random set-up that is not declared must come out the same on each run.
    dealing = deals.built(lambda: load_start(game, position, moves), 0)
    try:
        if to is Platform.PYTHON:
            files, notices = frozen.files(dealing), []
            code = next(iter(files.values()))
        else:
            prefix = f"{name}_" if to is Platform.C else ""
            built = building.build(dealing, machine, prefix, levels, **learning)
            files, notices = (c if to is Platform.C else web).files(built, name), built.notices
            code = files.get("game.wasm", built.code)
    except KeyboardInterrupt:
        console(stderr=True).print("The export is stopped, and nothing was written.")
        raise typer.Exit(INTERRUPTED) from None
    folder.write(files)
    for notice in notices:
        console(stderr=True).print(notice)
    size, triple = len(gzip.compress(code)), None if to is Platform.PYTHON else machine.triple
    if as_json:
        print_json({"folder": output, "files": sorted(files), "target": triple, "gzipped": size})
    elif to is Platform.WEB:
        print(f"Wrote {output}. Its WebAssembly is {size / 1000:,.0f} KB, gzipped.")
        serve = "python", "-m", "http.server", "--bind", "127.0.0.1", "--directory", output
        print(f"To play it: {quoted(*serve)}")
    elif to is Platform.C:
        print(f"Wrote {', '.join(sorted(files))} in {output}, for {triple}.")
    else:
        print(f"Wrote {output}. Give PyInstaller {quoted('--add-data', f'{output}:.')}")


def name_for(spec: str) -> str:
    """One that suits a file, a C identifier and an npm package alike."""
    source, class_name, _ = split_spec(spec)
    stem = class_name or Path(source).name.removesuffix(".py").rpartition(".")[2]
    name = "_".join(re.findall("[a-z0-9]+", stem.lower()))[:64]
    return name if name[:1].isalpha() else f"game_{name}".rstrip("_")
