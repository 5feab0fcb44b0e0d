"""The commands `match` and `replay`."""

import contextlib
import dataclasses
from typing import TYPE_CHECKING, Annotated, Any

import typer

import outplay
from outplay.arena.defaults import MAX_MOVES, TIMEOUT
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
from outplay.cli.saving import GamesFileOption, MatchFile
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.formats.saved import SavedGame
from outplay.loading.files import choice_in, dealing_of
from outplay.loading.games import split_spec
from outplay.loading.positions import load_history
from outplay.text import plain_typography, read_text

if TYPE_CHECKING:
    from outplay.arena.records import Record
    from outplay.arena.standings import MatchResult


def match(
    game: GameArgument,
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT",
            show_default=False,
            help="Two or more, such as hard, random, uct:simulations=5000, or mine.py for a class "
            "of your own.",
        ),
    ],
    games: Annotated[
        int | None,
        typer.Option(help="For each group of bots. By default 100; with --sprt, up to 20,000."),
    ] = None,
    seed: arena.SeedOption = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the first bot against each other one.")
    ] = False,
    position: PositionOption = None,
    moves: MovesOption = None,
    openings: arena.OpeningsOption = None,
    seconds: arena.SecondsOption = None,
    clock: arena.ClockOption = None,
    timeout: arena.TimeoutOption = TIMEOUT,
    max_moves: arena.MaxMovesOption = MAX_MOVES,
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop once it is known whether the first bot is better.")
    ] = False,
    sprt_bounds: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1[,ALPHA,BETA]",
            help="--sprt, between these two leads. By default 0,20,0.05,0.05.",
        ),
    ] = None,
    log: arena.LogOption = None,
    save: GamesFileOption = None,
    overwrite: OverwriteOption = False,
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Save the standings.")] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Plot the ratings: .svg, .png or .pdf.")
    ] = None,
    jobs: arena.JobsOption = None,
    scheduler: arena.SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play bots against one another, and rate them."""
    from outplay.arena.reports import table_lines
    from outplay.arena.standings import is_standings
    from outplay.cli.thinking import INTERRUPTED
    from outplay.explain.pictures.saving import plot_format

    before, dealing = _start_of(game, position, moves)
    require_distinct([csv, plot, save], _paths(log, openings, position, split_spec(game)[0]))
    file = None if save is None else MatchFile(save, "match", overwrite, before, dealing, log)
    table = picture = None
    if csv is not None:
        table = OutputFile(csv, "match", overwrite, is_own=lambda at: is_standings(read_text(at)))
    if plot is not None:
        plot_format(plot)
        picture = OutputFile(plot, "match", overwrite)
    latest: MatchResult | None = None
    is_interrupted = False
    try:
        with (
            file.log() if file else contextlib.nullcontext(log) as log_in_use,
            arena.progress_display(lambda: latest.planned if latest else 0) as show,
        ):

            def report(result: "MatchResult") -> None:
                nonlocal latest
                latest = result
                show(result.games, table_lines(result))

            latest = outplay.match(
                dealing,
                bots,
                games,
                seed=seed,
                gauntlet=gauntlet,
                openings=arena.openings_in(openings),
                seconds=seconds,
                clock=clock,
                timeout=timeout,
                max_moves=max_moves,
                sprt=sprt if sprt_bounds is None else _numbers_in(sprt_bounds),
                log=log_in_use,
                jobs=jobs,
                scheduler=scheduler,
                on_progress=report,
            )
    except KeyboardInterrupt:
        is_interrupted = True
        console(stderr=True).print(f"The match is stopped. {arena.how_to_resume(log)}")
    if latest:
        _deliver(latest, as_json, table, picture)
    if is_interrupted:
        raise typer.Exit(INTERRUPTED)


def _start_of(game: str, position: str | None, moves: str | None) -> tuple[SavedGame, Dealing]:
    before = load_history(game, position, moves, deal=0)
    is_dealt = before.deal is not None and not before.moves
    return before, dealing_of(game) if is_dealt else Dealing(before.position())


def _numbers_in(text: str) -> list[float]:
    try:
        return [float(part) for part in plain_typography(text).replace(",", " ").split()]
    except ValueError:
        raise InputError(f"--sprt-bounds takes numbers, such as 0,20, but has {text!r}.") from None


def _paths(*files: str | None) -> list[str]:
    return [choice_in(file).path for file in files if file]


def _deliver(
    result: "MatchResult", as_json: bool, csv: OutputFile | None, plot: OutputFile | None
) -> None:
    from outplay.arena import reports
    from outplay.explain.pictures.saving import plot_format

    if as_json:
        print_json(dataclasses.asdict(result))
    else:
        print(result)
    if csv and result.games:
        csv.write(reports.as_csv(result))
    if plot and result.games:
        plot.write(reports.as_plot(result, plot_format(plot.path)))


def replay(
    game: GameArgument,
    log: Annotated[
        str, typer.Argument(metavar="LOG", show_default=False, help="From `match --log`.")
    ],
    number: Annotated[
        int | None, typer.Option("--game", metavar="N", help="Show this game, move by move.")
    ] = None,
    save: GamesFileOption = None,
    overwrite: OverwriteOption = False,
    position: PositionOption = None,
    moves: MovesOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the games in a match's log, or show one. Each is checked against the rules."""
    from outplay.arena.logs import replaying
    from outplay.arena.logs.log import as_json as written

    before, dealing = _start_of(game, position, moves)
    reader = replaying.open_log(log, dealing.start)
    require_distinct([save], _paths(log, position, split_spec(game)[0]))
    file = (
        None if save is None else MatchFile(save, "replay", overwrite, before, dealing, log, number)
    )
    listed = []
    for record in reader.records():
        if number not in (None, record.number):
            continue
        positions = replaying.positions_of(record, dealing)
        names = [reader.names[bot] for bot in record.seats]
        if as_json:
            listed.append({**written(record), "bots": names})
        else:
            if number is not None and not file:
                _show_game(record, positions, names)
            print(_summary(record, names))
        if number is not None:
            break
    else:
        if number is not None:
            raise InputError(f"{log} has no game {number}.")
    if file:
        file.save(log)
    if as_json:
        print_json({"games": listed})


def _show_game(record: "Record", positions: list[Any], names: list[str]) -> None:
    from outplay.arena.reports import printable
    from outplay.contract import hooks
    from outplay.contract.display import board

    out = console()
    out.print(board.draw(positions[0]))
    for at, text in enumerate([*record.opening.moves, *record.moves]):
        turn, is_opening = hooks.turn_of(positions[at]), at < len(record.opening.moves)
        mover = {hooks.CHANCE: "Chance", hooks.EVERYONE: "Everyone"}.get(turn) or names[turn]
        mover = "The opening" if is_opening else mover
        out.print(f"\n{printable(f'{at + 1}. {mover} plays {text}')}")
        out.print(board.draw(positions[at + 1], positions[at]))
    out.print()


def _summary(record: "Record", names: list[str]) -> str:
    from outplay.arena import records
    from outplay.arena.reports import printable

    results = record.points if len(names) == 2 else record.payoffs or record.points
    score = ", ".join(f"{name} {each:g}" for name, each in zip(names, results, strict=True))
    ended = "drawn" if len(names) > 1 else "stopped"
    how = "" if record.ending == records.BY_RULES else f"; {ended} by {record.ending}"
    if record.ending == records.RESIGNATION:
        how = f"; {names[record.points.index(min(record.points))]} resigned"
    if record.forfeit:
        how = f"; {names[record.forfeit.seat]} {record.forfeit.reason}"
    length = len(record.opening.moves) + len(record.moves)
    noun = "move" if length == 1 else "moves"
    return printable(f"game {record.number}: {score} ({length} {noun}{how})")
