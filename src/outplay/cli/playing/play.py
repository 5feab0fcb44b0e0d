"""The command `play`."""

import contextlib
import dataclasses
import datetime
import os
import random
import re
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
from outplay.cli.outputs import OverwriteOption, require_distinct
from outplay.cli.saving import GameFile, text_of
from outplay.contract.hidden.deals import DEAL_BITS, new_deal
from outplay.errors import InputError
from outplay.explain.wording import counted
from outplay.formats.files import holds_only
from outplay.formats.saved import SEATS_TAG, Heading, SavedGame
from outplay.loading.files import choice_in, load_file
from outplay.loading.games import split_spec
from outplay.loading.positions import continued, load_history, texts_in

HUMAN = "human"
EVENT = "outplay play"

# A bot with only numbers for options names no file to load and no program to run.
_PLAIN_BOT = re.compile(r"(\w+)(?::(?:(?!cmd)\w+=(?:[-\d._]+|true|false),?)+)?", re.IGNORECASE)


def play(
    game: GameArgument,
    player: Annotated[
        list[str] | None,
        typer.Option(
            "--player",
            metavar="human|BOT",
            help="Who takes the next seat: human, a level (easy, medium, hard, expert) or another "
            "bot, such as alphabeta:depth=8. By default you, then auto.",
        ),
    ] = None,
    calibration: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Play easy to expert as `outplay calibrate` set them."),
    ] = None,
    save: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Save after every move: as .pgn, .pdn, .sgf, or else as JSON."
        ),
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="FILE", help="Go on with the game saved in this file.")
    ] = None,
    overwrite: OverwriteOption = False,
    seed: Annotated[
        int | None, typer.Option(help="Chooses the dice and the deal, in a game that has any.")
    ] = None,
    position: PositionOption = None,
    moves: MovesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play a game in the terminal."""
    from outplay.cli.playing.interactive import InteractiveGame, Seat
    from outplay.cli.thinking import INTERRUPTED

    if resume is not None and position is not None:
        raise InputError("--resume and --position both say where to begin. Give only one.")
    deal = new_deal() if seed is None else random.Random(f"{seed} deal").getrandbits(DEAL_BITS)
    if resume is None:
        before = load_history(game, position, deal=deal)
    else:
        before = load_file(game, choice_in(resume))
    saved = continued(before, texts_in(moves))
    start = saved.position()
    names = [name.strip() for name in player or (resume and _seats_in(before)) or [HUMAN]]
    if len(names) > start.num_players:
        players = counted(start.num_players, "player")
        raise InputError(f"--player is given {len(names)} times, but the game has {players}.")
    while len(names) < start.num_players:
        names.append("auto" if HUMAN in map(str.lower, names) else HUMAN)
    seats = list(map(Seat, names, _bots(names, calibration, start)))
    if overwrite:  # without it, a file is replaced only if the game holds all of it
        require_distinct([save], [position and choice_in(position).path, split_spec(game)[0]])
    file = _file_for(before, save, resume, overwrite)
    fixed = 0 if resume and file else len(saved.moves)
    interactive = InteractiveGame(
        _headed(saved, before, names), seats, console(stderr=as_json), file, fixed, seed
    )
    try:
        interactive.run()
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    finally:
        interactive.say_how_to_resume(len(before.moves))
        if as_json:
            print_json(interactive.record())


def _seats_in(saved: SavedGame) -> list[str]:
    """The players of a game that was saved here, unless that would let a file run code."""
    from outplay.loading.bots import BOTS

    seats = saved.heading.tag(SEATS_TAG)
    names = tuple(seats.split(" | ")) if seats else saved.heading.players
    if not _was_played_here(saved) or len(names) != saved.start.num_players:
        return []
    for name in names:
        match = _PLAIN_BOT.fullmatch(name)
        if not match or match[1].lower() not in {HUMAN, *BOTS}:
            raise InputError(
                f"This game was played by {name!r:.100}, which a file is not trusted to load. "
                "Give each seat with --player."
            )
    return list(names)


def _file_for(
    saved: SavedGame, save: str | None, resume: str | None, overwrite: bool
) -> GameFile | None:
    """A resumed game goes back to its file only if this command wrote all that is in it."""
    if save is not None:
        advice = "Go on with it by --resume, choose another name, or add --overwrite."
        return GameFile(save, saved, overwrite, advice)
    if resume is None:
        return None
    if _was_played_here(saved) and os.access(resume, os.W_OK):
        with contextlib.suppress(InputError):
            if holds_only(resume, text_of(resume, saved)):
                return GameFile(resume, saved, overwrite)
    notice = f"outplay: {choice_in(resume).path} will not be changed. To save, add --save FILE."
    console(stderr=True).print(notice)
    return None


def _was_played_here(saved: SavedGame) -> bool:
    return saved.heading.tag("Event") == EVENT or bool(saved.heading.tag(SEATS_TAG))


def _headed(saved: SavedGame, before: SavedGame, names: list[str]) -> SavedGame:
    """A game from another source keeps its own heading."""
    if saved.heading.tag("Event") == EVENT:
        return saved.with_heading(players=tuple(names))
    if before.heading != Heading():
        return saved
    tags = {"Event": EVENT, "Date": f"{datetime.date.today():%Y.%m.%d}"}
    return dataclasses.replace(saved, heading=Heading(tuple(names), tags=tags))


def _bots(names: list[str], calibration: str | None, start: Any) -> list[Any]:
    """None for a person."""
    from outplay.bots.built_in.calibration import read_calibration
    from outplay.loading.bots import NamedLevel, as_bot, load_bot

    bots: list[Any] = [None if name.lower() == HUMAN else load_bot(name) for name in names]
    levels = [bot for bot in bots if isinstance(bot, NamedLevel)]
    if calibration is not None and not levels:
        raise InputError("--calibration needs a level to apply to: add one, as in --player hard.")
    for level in levels:
        if calibration is not None and level.calibration is None:
            level.calibration = read_calibration(calibration)
        level.bot_for(start)  # a level that does not suit the game is refused before the first move
    return [None if bot is None else as_bot(bot) for bot in bots]
