"""Openings that are listed: in a file of games, or one on each line."""

import logging
import random
import re
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from outplay.arena.records import Opening, derived_seed
from outplay.contract import hooks
from outplay.errors import InputError
from outplay.formats import files
from outplay.formats.saved import file_format_of
from outplay.formats.transcript import Transcript, read_position
from outplay.game import Game
from outplay.loading.files import Choice, choice_in, require_same_game
from outplay.loading.options import parse_options
from outplay.loading.positions import texts_in, written_moves
from outplay.text import read_text
from outplay.text.decoding import numbered_lines
from outplay.text.typography import unquoted, visible

MAX_OPENINGS = 100_000
GAMES_CHECKED_AT_ONCE = 200
"""Of a file of games. Replaying is slow, so the rest are checked when their turn comes."""
FAULTS_SHOWN = 10

_notices = logging.getLogger("outplay")

# A spreadsheet saves an empty row as commas or semicolons.
_CONTENT = re.compile(r"^(?:[^\S\n]|[,;])*+(?!#).+", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)#.*")


class _WholeGames(InputError):
    """The file holds whole games, and not openings, so none of them is what was meant."""


class Book:
    """Openings that are listed. They come shuffled, and each is read when it is first needed.

    A faulty one is left out, with a notice, unless all are.
    """

    def __init__(self, read: Callable[[int], Opening], count: int, digest: int, seed: int) -> None:
        self._read, self._count, self._digest = read, count, digest
        order = list(range(count))
        random.Random(derived_seed(seed, "book")).shuffle(order)
        self._unread = deque(order)
        self._sound: list[Opening] = []
        self._faults = 0

    def __len__(self) -> int:
        return self._count - self._faults

    def settings(self) -> Any:
        return f"{self._count} listed, with digest {self._digest:016x}"

    def get(self, index: int) -> Opening:
        faults: dict[int, InputError] = {}
        while self._unread and len(self._sound) <= index:
            at = self._unread.popleft()
            try:
                self._sound.append(self._read(at))
            except _WholeGames:
                raise
            except InputError as error:
                faults[at] = error
            if not self._sound and (not self._unread or len(faults) == GAMES_CHECKED_AT_ONCE):
                raise faults[min(faults)]
        for _, fault in sorted(faults.items()):
            self._faults += 1
            if self._faults <= FAULTS_SHOWN:
                _notices.warning(f"outplay: an opening is left out. {fault}")
            elif self._faults == FAULTS_SHOWN + 1:
                _notices.warning("outplay: more openings are left out, and are not listed.")
        return self._sound[index % len(self._sound)]


def book_in_file(start: Game, name: str, seed: int) -> Book:
    """Lines of moves or of FENs look like PGN or EPD, but only as lines may they be mixed."""
    choice = choice_in(name)
    if file_format := files.format_of(choice.path, start, guesses=False):
        return _book_of_games(start, choice, file_format, seed)
    if choice[1:] != (None, None):
        raise InputError(f"{choice.path} is not a file of games, so it has no games or plies.")
    lines = numbered_lines(visible(read_text(choice.path)), _CONTENT)
    return book_of_lines(start, lines, choice.path, seed)


def _book_of_games(start: Game, choice: Choice, file_format: str, seed: int) -> Book:
    games = list(islice(files.transcripts(choice.path, file_format), MAX_OPENINGS + 1))
    if len(games) > MAX_OPENINGS:
        raise InputError(f"{choice.path} has more than {MAX_OPENINGS:,} openings, the limit.")
    if choice.game is not None:
        if choice.game > len(games):
            raise InputError(f"{choice.path} has no game {choice.game}, only {len(games):,}.")
        games = [games[choice.game - 1]]
    moves = [[getattr(step, "text", step) for step in game.steps] for game in games]
    digest = derived_seed([game.start_text for game in games], moves, choice.ply)
    book = Book(
        lambda at: _opening_in(games[at], file_format, start, choice), len(games), digest, seed
    )
    book.get(GAMES_CHECKED_AT_ONCE - 1)
    return book


def _opening_in(game: Transcript, file_format: str, start: Any, choice: Choice) -> Opening:
    """The match's own options hold, such as its komi, but the board must be the same."""
    require_same_game(game, file_format, start)
    size = parse_options(game.game.partition(":")[2]).get("size")
    if file_format_of(start) and size not in (None, getattr(start, "size", None)):
        raise InputError(f"{game.place} has size={size!r:.20}. Give the same in GAME.")
    saved = game.replay(start, choice.ply)
    end: Any = saved.position()
    if not hooks.legal_moves(end):
        if choice.ply is not None or not saved.moves:
            raise InputError(f"{game.place}: the game is over after this opening.")
        raise _WholeGames(
            f"{game.place}: the game is over after this opening. To take only the first moves of "
            f"each game, write {choice.path}:ply=8."
        )
    if saved.edits:
        return Opening(end.to_text())
    text = None if saved.start_text is None else read_position(start, saved.start_text)[1]
    return Opening(text, saved.texts)


def book_of_lines(start: Game, lines: Iterable[tuple[int, str]], source: str, seed: int) -> Book:
    """One opening on each numbered line: moves from the start, or a position's text."""
    lines = list(islice(lines, MAX_OPENINGS + 1))
    if len(lines) > MAX_OPENINGS:
        raise InputError(f"{source} has more than {MAX_OPENINGS:,} openings, the limit.")
    openings = []
    for number, line in lines:
        text = " ".join(_COMMENT.sub("", unquoted(line.rstrip(",; \t"))).split())
        try:
            openings += [_read_line(start, text)] if text else []
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    if not openings:
        raise InputError(f"{source} has no opening. Write one on each line, as moves.")
    return Book(openings.__getitem__, len(openings), derived_seed(openings), seed)


def _read_line(start: Game, text: str) -> Opening:
    try:
        game, moves = written_moves(start, texts_in(text))
        opening = Opening(None, moves)
    except InputError as as_moves:
        if not hooks.defines(start, "from_text"):
            raise
        try:
            game, text = read_position(start, text)
        except (ValueError, LookupError) as as_position:
            first, second = (str(each).rstrip(".") for each in (as_moves, as_position))
            raise InputError(f"{first}. Nor is it a position: {second}.") from None
        opening = Opening(text)
    if not hooks.legal_moves(game):
        raise InputError("the game is over after this opening.")
    return opening
