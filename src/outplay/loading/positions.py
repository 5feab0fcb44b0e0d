"""A position from a GAME string, a position's text or a file, and moves as text."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from outplay.contract import hooks, notation
from outplay.contract.guards import isolation
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError, UnreadableMoveError
from outplay.formats.files import format_of
from outplay.formats.saved import SavedGame
from outplay.formats.transcript import (
    MAX_MOVES,
    MAX_POSITION_LENGTH,
    TOO_LONG,
    assumed_in,
    from_text,
    read_move,
)
from outplay.game import Game
from outplay.loading import files
from outplay.loading.games import split_spec
from outplay.loading.options import parse_options
from outplay.text import read_text
from outplay.text.typography import ELLIPSIS, unquoted, visible

# A move's number, but not the first half of a decimal.
_NUMBER = re.compile(rf"^\d*+[.{ELLIPSIS}]++(?!\d+$)")
_SEPARATOR = re.compile("[,;]")


def load_position(spec: str, position: str | None = None, moves: str | None = None) -> Game:
    return play_texts(_saved(spec, position).position(), texts_in(moves))


def load_history(
    spec: str, position: str | None = None, moves: str | None = None, deal: int | None = None
) -> SavedGame:
    """The game that leads to `load_position`'s position. One that is dealt gets this `deal`."""
    return continued(_saved(spec, position, deal), texts_in(moves))


def load_start(spec: str, position: str | None = None, moves: str | None = None) -> Dealing:
    """For a match. A position that is reached by either of these is never dealt afresh."""
    if position is None and not texts_in(moves):
        return files.dealing_of(spec)
    return Dealing(load_history(spec, position, moves, deal=0).position())


def continued(saved: SavedGame, texts: Iterable[str]) -> SavedGame:
    position, moves, written = saved.position(), [], []
    for move in _playing(position, texts):
        moves.append(move)
        written.append(notation.text_of(position, move))
    return saved.extended(moves, written)


def play_texts(game: Game, texts: Iterable[str]) -> Game:
    """A copy with these moves played. An error says which move it was."""
    position: Game = hooks.copy_of(game)
    for _ in _playing(position, texts):
        pass
    return position


def written_moves(game: Game, texts: Iterable[str]) -> tuple[Game, tuple[str, ...]]:
    """As `play_texts`, and each move as the game writes it."""
    position: Game = hooks.copy_of(game)
    return position, tuple(notation.text_of(position, move) for move in _playing(position, texts))


def texts_in(moves: str | None) -> list[str]:
    """The words of a list of moves, which may be numbered."""
    words = unquoted(visible(moves or "")).split(maxsplit=2 * MAX_MOVES)
    if sum(not _NUMBER.fullmatch(word) for word in words) > MAX_MOVES or words[2 * MAX_MOVES :]:
        raise InputError(f"The game {TOO_LONG}.")
    return words


def _playing(game: Game, texts: Iterable[str]) -> Iterator[Any]:
    """Each move, just before it is played."""
    moves = (move for text in texts for move in _moves_in(game, text))
    for number in itertools.count(1):
        try:
            move = next(moves)
        except StopIteration:
            return
        except InputError as error:
            raise type(error)(f"Move {number}: {error}") from None
        if number == 1:
            isolation.vet(game)
        yield move
        game.play(move)


def _moves_in(game: Game, word: str) -> Iterator[Any]:
    """A word is taken apart only if it is no move as it stands, since `0,2` may be one."""
    try:
        move = read_move(game, word)
    except InputError as error:
        first, *rest = (_NUMBER.sub("", part) for part in _SEPARATOR.split(word, MAX_MOVES))
        is_list = isinstance(error, UnreadableMoveError) and _is_move(game, first)
        if first == word or (any(rest) and not is_list):
            raise
        yield from (read_move(game, part) for part in (first, *rest) if part)
    else:
        yield move


def _is_move(game: Game, text: str) -> bool:
    try:
        read_move(game, text)
    except InputError:
        return False
    return True


def _saved(spec: str, position: str | None, deal: int | None = None) -> SavedGame:
    if position is None and deal is not None:
        dealing = files.dealing_of(spec)
        name, number = files.name_of(spec, dealing.start), deal if dealing.is_fresh else None
        return SavedGame(name, dealing.deal(number), deal=number)
    game = files.start_of(spec)
    if position is None:
        return SavedGame(files.name_of(spec, game), game)
    text, place = position, repr(position[:80])
    if files.is_file(position):
        choice = files.choice_in(position)
        if file_format := format_of(choice.path, game):
            return files.game_in(choice, file_format, spec, game)
        if choice[1:] != (None, None):
            raise InputError(f"{choice.path} is not a saved game, so it has no games or plies.")
        text, place = read_text(choice.path, MAX_POSITION_LENGTH).strip(), f"in {choice.path}"
        if not text:
            raise InputError(f"{choice.path} is empty.")
    start = from_text(game, text, place, parse_options(split_spec(spec)[2]))
    for doubt in assumed_in(start, text):
        logging.getLogger("outplay").warning(f"outplay: {doubt}")
    return SavedGame(files.name_of(spec, game), start, start_text=text)
