"""A position from a GAME string, a position's text or a file, and moves as text."""

from collections.abc import Iterable
from typing import Any

from outplay.contract import hooks, notation
from outplay.errors import InputError
from outplay.formats.files import format_of
from outplay.formats.saved import SavedGame
from outplay.formats.transcript import from_text
from outplay.game import Game
from outplay.loading import files
from outplay.loading.games import split_spec
from outplay.loading.options import parse_options
from outplay.text import plain_typography, read_text

MAX_POSITION_BYTES = 2**20


def load_position(spec: str, position: str | None = None, moves: str | None = None) -> Game:
    return play_texts(_saved(spec, position).position(), texts_in(moves))


def load_history(spec: str, position: str | None = None, moves: str | None = None) -> SavedGame:
    """The game that leads to `load_position`'s position."""
    return continued(_saved(spec, position), texts_in(moves))


def continued(saved: SavedGame, texts: Iterable[str]) -> SavedGame:
    position = saved.position()
    for number, text in enumerate(texts, 1):
        move = _read(position, text, number)
        saved = saved.then(move, str(position.format_move(move)))
        position.play(move)
    return saved


def play_texts(game: Game, texts: Iterable[str]) -> Game:
    """A copy with these moves played. An error says which move it was."""
    position: Game = hooks.copy_of(game)
    for number, text in enumerate(texts, 1):
        position.play(_read(position, text, number))
    return position


def texts_in(moves: str | None) -> list[str]:
    return plain_typography(moves or "").split()


def _read(game: Game, text: str, number: int) -> Any:
    try:
        return notation.read_move(game, text)
    except InputError as error:
        raise type(error)(f"Move {number}: {error}") from None


def _saved(spec: str, position: str | None) -> SavedGame:
    game = files.start_of(spec)
    if position is None:
        return SavedGame(files.name_of(spec, game), game)
    text, place = position, repr(position[:80])
    if files.is_file(position):
        choice = files.choice_in(position)
        if file_format := format_of(choice.path, game):
            return files.game_in(choice, file_format, spec, game)
        if choice.path != position:
            raise InputError(f"{choice.path} is not a saved game, so it has no games or plies.")
        text, place = read_text(position, MAX_POSITION_BYTES).strip(), f"in {position}"
    text = plain_typography(text)
    start = from_text(game, text, place, parse_options(split_spec(spec)[2]))
    return SavedGame(files.name_of(spec, game), start, start_text=text)
