"""The commands `best`, `solve`, `perft` and `check`."""

import contextlib
import dataclasses
import functools
import sys
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

import outplay
from outplay.analysis import reporting
from outplay.cli.common import (
    BOT_HELP,
    CompileOption,
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.contract import hooks
from outplay.errors import InputError, RulesError
from outplay.loading.positions import load_history, load_position

FOUND_ERRORS = 1


def best(
    game: GameArgument,
    bot: Annotated[str, typer.Option("--bot", metavar="BOT", help=BOT_HELP)] = "auto",
    position: PositionOption = None,
    moves: MovesOption = None,
    player: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Whose move, from 1, where all choose at once."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Search for the best move."""
    from outplay.loading.bots import as_bot

    searcher = as_bot(outplay.load_bot(bot))

    def search(start: Any, **arguments: Any) -> outplay.Result:
        movers = hooks.movers_of(start) if hooks.legal_moves(start) else ()
        if player is None and len(movers) > 1:
            raise InputError("All players choose at once here. Say whose move: --player 1.")
        if player is not None and movers and player - 1 not in movers:
            raise InputError(f"Player {player} has no move to choose in this position.")
        seat = 0 if player is None else player - 1
        return searcher.search(start, **arguments, player=seat if seat in movers else None)

    _search(search, (game, position, moves), as_json)


def solve(
    game: GameArgument,
    position: PositionOption = None,
    moves: MovesOption = None,
    seconds: Annotated[float | None, typer.Option(help="Give up after this long.")] = None,
    memory_mb: Annotated[float, typer.Option(help="The most memory for the table.")] = 256,
    compile: CompileOption = None,
    peek: Annotated[bool, typer.Option("--peek", help="Look at the game's secrets.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Search until the value is proven. Ctrl-C gives the best move so far."""
    mode = _mode(compile)
    solver = functools.partial(
        outplay.solve, seconds=seconds, memory_mb=memory_mb, compile=mode, peek=peek
    )
    _search(solver, (game, position, moves), as_json)


def _prints_aside() -> contextlib.AbstractContextManager[Any]:
    """What a game itself prints is no result, so it goes to standard error."""
    return contextlib.redirect_stdout(sys.stderr)


def _mode(compile: bool | None) -> bool | Literal["auto"]:
    return "auto" if compile is None else compile


def _search(search: Callable[..., outplay.Result], source: Any, as_json: bool) -> None:
    from outplay.cli import thinking

    with _prints_aside():
        saved = load_history(*source)
        game = saved.position()
        with thinking.watching(game) as watch:
            result = search(game, history=saved.history(), **watch)
        record = reporting.as_json(game, result)
    if as_json:
        print_json(record)
    else:
        thinking.print_result(game, result)
    if watch["stop"].is_set():
        raise typer.Exit(thinking.INTERRUPTED)


def perft(
    game: GameArgument,
    depth: Annotated[int, typer.Option(help="The length of the sequences.", show_default=False)],
    position: PositionOption = None,
    moves: MovesOption = None,
    compile: CompileOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count the move sequences of one length."""
    from outplay.bots.queries import counting
    from outplay.cli.thinking import Progress

    with _prints_aside(), contextlib.closing(Progress()) as progress:
        start, mode = load_position(game, position, moves), _mode(compile)
        count = counting.count(start, depth, mode, lambda nodes: progress.show(f"{nodes:,} so far"))
    if as_json:
        print_json({**count._asdict(), "depth": depth})
    else:
        print(count.nodes)
        how = "native code" if count.compiled else "Python"
        console(stderr=True).print(f"{count.seconds:.3f} s, {how}", style="dim")


def check(
    game: GameArgument,
    position: PositionOption = None,
    moves: MovesOption = None,
    games: Annotated[int, typer.Option(help="How many random games to play.")] = 100,
    seconds: Annotated[float, typer.Option(help="Play fewer if they take longer.")] = 10.0,
    seed: Annotated[int, typer.Option(help="Chooses the random games.")] = 0,
    dump: Annotated[
        Literal["types", "layout", "llvm", "asm"] | None,
        typer.Option(help="Print what the compiler makes of the rules, in place of the test."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Test a game's rules for common mistakes. The exit status is 1 if it finds an error."""
    from outplay.checking.report import Problem, Report
    from outplay.cli.thinking import Progress

    if dump:
        _dump(dump, (game, position, moves), as_json)
        return
    with _prints_aside(), contextlib.closing(Progress()) as progress:
        try:
            start = load_position(game, position, moves)
        except RulesError as error:
            report = Report((Problem("error", str(error)),), False, "the rules have an error.", 0)
        else:
            progress.show("playing random games")
            report = outplay.check(start, games=games, seconds=seconds, seed=seed)
    if as_json:
        print_json({"ok": report.ok, **dataclasses.asdict(report)})
    else:
        _print_report(report)
    raise typer.Exit(0 if report.ok else FOUND_ERRORS)


def _dump(kind: str, source: Any, as_json: bool) -> None:
    from outplay.compiler import dumps

    if as_json:
        raise InputError("--dump prints text, so it cannot be given with --json.")
    with _prints_aside():
        text, problem = dumps.dump(load_position(*source), kind)
    if text:
        print(text, flush=True)
    if problem:
        console(stderr=True).print(f"The rules run as Python.\n  {problem}")
        raise typer.Exit(FOUND_ERRORS)


def _print_report(report: Any) -> None:
    out = console()
    for problem in report.problems:
        out.print(str(problem), style="red" if problem.severity == "error" else "yellow")
    if not report.ok:
        return
    verdict, speed = report._verdict()
    out.print(verdict, style="green")
    out.print(speed)
    if report.timings:
        _print_timings(report)


def _print_timings(report: Any) -> None:
    rows = [("microseconds a call", "Python", "native")]
    rows += [(each.method, _micro(each.python), _micro(each.native)) for each in report.timings]
    width = max(len(name) for name, *_ in rows)
    console().print()
    for name, python, native in rows:
        line = f"{name:<{width}}  {python:>9}" + f"  {native:>9}" * report.compiled
        console().print(line.rstrip())


def _micro(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1e6:,.3f}"
