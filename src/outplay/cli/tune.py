"""The command `tune`."""

import dataclasses
import itertools
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outplay.arena.defaults import MAX_MOVES, TIMEOUT
from outplay.cli import arena
from outplay.cli.common import (
    BOT_HELP,
    GameArgument,
    JsonOption,
    MovesOption,
    PositionOption,
    console,
    print_json,
)
from outplay.cli.quoting import quoted
from outplay.errors import InputError

if TYPE_CHECKING:
    from outplay.arena.standings import Pairing
    from outplay.arena.tuning import Knob, Subject, Tuner

RANGE = "NAME=LOW..HIGH"
MAX_STEPS = 100_000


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
    from outplay.arena import matches
    from outplay.arena.lineup import read_limits
    from outplay.arena.running.choice import executor_for
    from outplay.arena.tuning import Subject, Tuner
    from outplay.bots import options
    from outplay.cli.thinking import INTERRUPTED

    subject = Subject(game, bot, position, moves)
    start = matches.starting_position(subject.start)
    knobs = _knobs(subject, bot_option or [], game_option or [])
    games = options.whole("games", games, 2, matches.MAX_GAMES)
    if start.num_players > 2:
        games += -games % start.num_players  # whole rounds, so that each side has each seat
    elif games % 2:
        raise InputError(f"--games must be even, so that each side has each seat, but is {games}.")
    total = options.whole("steps", steps, most=MAX_STEPS) * games
    total += options.whole("check", check, 0, matches.MAX_GAMES)
    limits, seed = read_limits(seconds, clock, timeout, max_moves), matches.chosen_seed(seed)
    source = matches.schedule_for(
        start, [(0, 1)], total, arena.openings_in(openings), seed
    ).openings
    played = itertools.count(1)
    verdict, is_interrupted = None, False

    def after_game() -> None:
        show(next(played), [f"step {tuner.steps} of {steps}", *_table(tuner)])

    with executor_for(jobs, scheduler, [subject.bot]) as executor:
        tuner = Tuner(subject, knobs, executor, limits, source, seed, after_game)
        try:
            with arena.progress_display(lambda: total) as show:
                tuner.tune(steps, games)
                verdict = tuner.check(check) if check else None
        except KeyboardInterrupt:
            is_interrupted = True
            console(stderr=True).print("The tuning is stopped. These are the values so far.")
    if as_json:
        print_json(_as_json(subject, tuner, verdict, seed))
    else:
        _print(subject, tuner, verdict, seed)
    if is_interrupted:
        raise typer.Exit(INTERRUPTED)


def _knobs(subject: "Subject", of_bot: list[str], of_game: list[str]) -> list["Knob"]:
    knobs = [subject.knob("bot", text) for text in of_bot]
    knobs += [subject.knob("game", text) for text in of_game]
    if not knobs:
        raise InputError(f"Say what to tune, with --bot-option {RANGE} or --game-option {RANGE}.")
    for first, second in itertools.combinations(knobs, 2):
        if (first.owner, first.name) == (second.owner, second.name):
            raise InputError(f"The {first.owner}'s option {first.name!r} is given twice.")
    return knobs


def _table(tuner: "Tuner") -> list[str]:
    from outplay.arena.reports import columns

    rows = [("option", "range", "start", "tuned")]
    for knob, value in tuner.values.items():
        rows.append((knob.name, f"{knob.low:g}..{knob.high:g}", f"{knob.start:g}", f"{value:g}"))
    return columns(rows)


def _print(subject: "Subject", tuner: "Tuner", verdict: "Pairing | None", seed: int) -> None:
    from outplay.arena.reports import margin, signed

    print(f"{tuner.steps:,} steps, seed {seed}", *_table(tuner), "", sep="\n")
    for owner in sorted({knob.owner for knob in tuner.values}):
        print(f"{owner.upper()}: {quoted(subject.spec(owner, tuner.values))}")
    if verdict:
        print(
            f"tuned against start, in {verdict.games:,} games: {verdict.score:.1%}, "
            f"{signed(verdict.elo)} +/- {margin(verdict.elo_error)} Elo"
        )


def _as_json(subject: "Subject", tuner: "Tuner", verdict: "Pairing | None", seed: int) -> Any:
    return {
        "steps": tuner.steps,
        "seed": seed,
        "options": [
            {"of": k.owner, "name": k.name, "start": k.start, "value": value}
            for k, value in tuner.values.items()
        ],
        "game": subject.spec("game", tuner.values),
        "bot": subject.spec("bot", tuner.values),
        "check": verdict and dataclasses.asdict(verdict),
    }
