"""FILE strings, `PATH[:game=N,ply=N]`, and how the game in a file is checked against a GAME."""

import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from outplay.contract import hooks
from outplay.contract.hidden.deals import Dealing
from outplay.contract.values import contents
from outplay.errors import InputError
from outplay.formats import files
from outplay.formats.saved import SavedGame, built_in_name, file_format_of
from outplay.formats.transcript import Transcript, fingerprint_of, is_adjustable
from outplay.game import Game
from outplay.games import BUILT_IN
from outplay.loading.games import load_dealing, load_game, split_spec
from outplay.loading.options import parse_options
from outplay.text import shown, suggestion
from outplay.text.files import named_path

T = TypeVar("T")

_CHOICE = re.compile(r"\s*+[A-Za-z]++\s*+=[^/\\]*")
_SUFFIXES = tuple(f".{suffix}" for suffix in (*files.GAME_OF, "json", "fen", "txt"))


class Choice(NamedTuple):
    path: str
    game: int | None = None
    """Counted from 1."""
    ply: int | None = None
    """How many of the game's moves to take. None is all."""


def choice_in(text: str) -> Choice:
    path, _, chosen = text.rpartition(":")
    if os.path.exists(text) or not (_CHOICE.fullmatch(chosen) and _is_like_a_file(path)):
        return Choice(named_path(text))
    options = parse_options(chosen)
    for key, value in options.items():
        if key not in ("game", "ply"):
            hint = suggestion(key, ("game", "ply"))
            raise InputError(f"A file has no option {shown(key)}. {hint}")
        least = int(key == "game")
        if type(value) is not int or value < least:
            raise InputError(f"{key} must be a whole number from {least}, but is {shown(value)}.")
    return Choice(named_path(path), **options)


def is_file(text: str) -> bool:
    """Whether a position is given by a file, which may be missing, and not as text."""
    return _is_like_a_file(choice_in(text).path)


def _is_like_a_file(path: str) -> bool:
    path = named_path(path)
    return os.path.isfile(path) or path.lower().endswith(_SUFFIXES)


def start_of(spec: str) -> Game:
    """As `load_game`, but options that the class refuses are bad input."""
    return _loaded(load_game, spec)


def dealing_of(spec: str) -> Dealing:
    return _loaded(load_dealing, spec)


def _loaded(load: Callable[[str], T], spec: str) -> T:
    options = split_spec(spec)[2].strip()
    try:
        return load(spec)
    except (ValueError, TypeError) as error:
        if not options or isinstance(error, InputError):
            raise
        raise InputError(f"The game cannot start with {options}: {error}") from error


def name_of(spec: str, game: Game) -> str:
    """What a saved game calls this GAME. It holds no path, since no file is trusted with one."""
    source, _, options = split_spec(spec)
    name = source.lower() if source.lower() in BUILT_IN else type(game).__name__
    return f"{name}:{options.strip()}" if options.strip() else name


def load_file(spec: str | Game, choice: Choice) -> SavedGame:
    """Given a position of one's own game, it is the caller who says which options it had."""
    if not isinstance(spec, str) and type(spec).__module__.startswith("outplay.games."):
        spec = built_in_name(spec) or spec
    game = start_of(spec) if isinstance(spec, str) else spec
    file_format = files.format_of(choice.path, game)
    if file_format is None:
        raise InputError(
            f"{choice.path} is not a saved game: it is neither outplay's own JSON, "
            "nor PGN, PDN, EPD or SGF."
        )
    if isinstance(spec, str):
        return game_in(choice, file_format, spec, game)
    transcript = files.chosen(choice.path, file_format, choice.game, "For another, give `number`.")
    require_same_game(transcript, file_format, game)
    if transcript.deal is not None and transcript.fingerprint != fingerprint_of(game):
        raise InputError(
            f"{transcript.place} has a deal of its own. To deal it again, give a GAME string, "
            'such as "hearts.py", in place of a position.'
        )
    return transcript.replay(hooks.copy_of(game), choice.ply)


def game_in(choice: Choice, file_format: str, spec: str, game: Game) -> SavedGame:
    ply = "" if choice.ply is None else f",ply={choice.ply}"
    advice = f"For another, write {choice.path}:game=2{ply}."
    transcript = files.chosen(choice.path, file_format, choice.game, advice)
    require_same_game(transcript, file_format, game)
    source, _, ours = split_spec(spec)
    theirs = transcript.game.partition(":")[2]
    try:
        if source.lower() in BUILT_IN or file_format == "sgf":
            spec = _with_options(spec, parse_options(theirs), file_format)
            game = start_of(spec)
        elif file_format == files.OWN and parse_options(theirs) != parse_options(ours):
            had = f"the options {theirs!r:.200}" if theirs else "no options"
            raise InputError(f"it was played with {had}. Give the same in GAME.")
    except InputError as error:
        raise InputError(f"{transcript.place}: {error}") from None
    if transcript.deal is not None:
        game = dealing_of(spec).deal(transcript.deal)
    transcript.game = name_of(spec, game)
    saved = transcript.replay(game, choice.ply, parse_options(split_spec(spec)[2]))
    if choice.ply is not None and choice.ply > len(saved.moves):
        raise InputError(f"{transcript.place} has no ply {choice.ply}, only {len(saved.moves)}.")
    return saved


def require_same_game(transcript: Transcript, file_format: str, game: Game) -> None:
    """A class of one's own may read PGN, PDN and EPD, if it knows their moves and positions."""
    transcript.require_sound()
    if file_format == file_format_of(game):
        return
    theirs, ours = transcript.game.partition(":")[0].strip(), built_in_name(game)
    names = {ours, *(cls.__name__ for cls in type(game).__mro__)}
    if not names & {theirs, theirs.lower()} and (ours or file_format in (files.OWN, "sgf")):
        raise InputError(
            f"{transcript.place} is a game of {theirs!r:.60}, not of {ours or type(game).__name__}."
        )


def _with_options(spec: str, theirs: dict[str, Any], file_format: str) -> str:
    """The GAME may overrule a file's options, as long as its moves then mean the same."""
    source, class_name, given = split_spec(spec)
    ours = parse_options(given)

    def written(options: dict[str, Any]) -> str:
        text = ",".join(f"{key}={value!r}" for key, value in options.items())
        return ":".join(filter(None, (source, class_name, text)))

    if ours and file_format in (files.OWN, "sgf"):
        recorded = start_of(written(theirs))
        for key, value in ours.items():
            changed = start_of(written(theirs | {key: value}))
            if not is_adjustable(recorded, key) and not _are_alike(recorded, changed):
                raise InputError(f"it was not played with {key}={value!r}. Leave that out of GAME.")
    return written(theirs | ours) if theirs else spec


def _are_alike(game: Game, other: Game) -> bool:
    def essence(each: Game) -> object:
        return each.num_players, contents.freeze((each.position_key(), *hooks.legal_moves(each)))

    return essence(game) == essence(other)
