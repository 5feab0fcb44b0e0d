"""The positions at which rounds begin: random ones, or those in a file."""

import functools
import math
import os
import random
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from numbers import Integral
from typing import Any, Protocol

from outplay.arena.records import Opening, derived_seed
from outplay.bots import options
from outplay.contract import chance, hooks
from outplay.errors import InputError
from outplay.formats import files
from outplay.formats.saved import NULL_MOVE, built_in_name
from outplay.formats.transcript import Transcript
from outplay.game import Game
from outplay.loading.files import Choice, choice_in, require_same_game
from outplay.loading.options import parse_options
from outplay.loading.positions import play_texts
from outplay.text import plain_typography, read_text

MAX_OPENINGS = 100_000
MAX_FILE_BYTES = 16 * 2**20
MAX_RANDOM_MOVES = 200
LONGEST_CHOSEN = 12
SHARE_OF_GAME = 3
"""An opening whose length we choose takes at most one move in this many."""
SURVEY_GAMES = 12
POSITIONS_KEPT = 512
GAMES_CHECKED_AT_ONCE = 200
"""Of a file of games. Replaying is slow, so the rest are checked when their turn comes."""

_COMMENT = re.compile(r"(?:^|\s)#.*")
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+(?![\d.])")


class Openings(Protocol):
    def get(self, index: int) -> Opening: ...

    def settings(self) -> Any: ...


def read_openings(given: Any, start: Game, rounds: int, seed: int) -> Openings:
    """From None, a number of random moves, a file's name, or the lines of such a file."""
    if given is None:
        return RandomOpenings(start, _length_for(start, rounds), seed)
    if isinstance(given, Integral | float):
        return RandomOpenings(start, options.whole("openings", given, 0, MAX_RANDOM_MOVES), seed)
    if isinstance(given, str | os.PathLike):
        choice = choice_in(os.fspath(given))
        if file_format := _format_of(choice, start):
            return _book_of_games(start, choice, file_format, seed)
        return _book_of_lines(
            start, read_text(given, MAX_FILE_BYTES).split("\n"), choice.path, seed
        )
    if isinstance(given, Iterable) and all(isinstance(line, str) for line in given):
        return _book_of_lines(start, list(given), "openings", seed)
    raise InputError(
        "openings must be a number of random moves, a file's name, or a list of texts such as "
        f"'4 4 3', but is {given!r}."
    )


def position_after(start: Game, opening: Opening) -> Game:
    if opening.position is not None:
        start = start.from_text(opening.position)  # type: ignore[attr-defined]
    return play_texts(start, list(opening.moves))


class RandomOpenings:
    """The index, read as a number whose digits pick the moves from shuffled lists.

    So no sequence comes twice before the others have come once, and none need be remembered.
    """

    def __init__(self, start: Game, length: int, seed: int) -> None:
        self._start, self._length, self._seed = start, length, seed
        # In a match of quick games, making openings would be most of the caller's work.
        self._after = functools.lru_cache(POSITIONS_KEPT)(self._play)

    def settings(self) -> Any:
        return self._length

    def get(self, index: int) -> Opening:
        line: tuple[str, ...] = ()
        dice = random.Random(derived_seed(self._seed, "opening dice", index))
        for _ in range(self._length):
            game, moves = self._after(line)
            texts = list(moves)
            if hooks.turn_of(game) == hooks.CHANCE:
                texts, first = [str(game.format_move(chance.roll(game, dice)))], 0
            else:
                index, first = divmod(index, len(texts))
            for text in texts[first:] + texts[:first]:
                if self._after((*line, text))[1]:
                    line = (*line, text)
                    break
            else:
                break  # every move ends the game, and the bots must have one to make
        return Opening(None, line)

    def _play(self, line: tuple[str, ...]) -> tuple[Game, dict[str, Any]]:
        """The position after these moves, and its own moves by their texts, shuffled."""
        game = self._start
        if line:
            before, moves = self._after(line[:-1])
            game = hooks.copy_of(before)
            game.play(moves[line[-1]])
        written = _written_moves(game)
        random.Random(derived_seed(self._seed, "opening", list(line))).shuffle(written)
        return game, dict(written)


def _written_moves(game: Game) -> list[tuple[str, Any]]:
    """Sorted, since the order of `moves()` may differ from one process to the next."""
    written = [(str(game.format_move(move)), move) for move in hooks.legal_moves(game)]
    return sorted(written, key=lambda pair: pair[0])


def _length_for(start: Game, rounds: int) -> int:
    """The fewest moves that give each round its own opening: more would hide the bots' skill."""
    rng = random.Random(0)
    walks, deals = [], 0
    for _ in range(SURVEY_GAMES):
        game = hooks.copy_of(start)
        widths: list[int] = []
        luck = 1
        while len(widths) < SHARE_OF_GAME * LONGEST_CHOSEN and (moves := _written_moves(game)):
            luck *= len(moves) if hooks.turn_of(game) == hooks.CHANCE else 1
            widths.append(len(moves))
            game.play(rng.choice(moves)[1])
        walks.append(widths)
        deals += luck
    if deals > rounds * SURVEY_GAMES:
        return 0  # the dice already make the rounds differ
    longest = sum(map(len, walks)) // (SHARE_OF_GAME * SURVEY_GAMES)
    for length in range(longest):
        # Knuth's (1975) estimate of the size of a tree.
        if sum(math.prod(widths[:length]) for widths in walks) >= rounds * SURVEY_GAMES:
            return length
    return longest


class Book:
    """Openings that are listed. They come shuffled, and each is read when it is first needed."""

    def __init__(self, read: Callable[[int], Opening], count: int, digest: int, seed: int) -> None:
        self._read, self._digest = functools.cache(read), digest
        self._order = list(range(count))
        random.Random(derived_seed(seed, "book")).shuffle(self._order)

    def __len__(self) -> int:
        return len(self._order)

    def settings(self) -> Any:
        return f"{len(self)} listed, with digest {self._digest:016x}"

    def get(self, index: int) -> Opening:
        return self._read(self._order[index % len(self)])


def _format_of(choice: Choice, start: Game) -> str | None:
    """Lines of moves or of FENs look like PGN or EPD, but only as lines may they be mixed."""
    file_format = files.format_of(choice.path, start, guesses=False)
    if file_format is None and choice[1:] != (None, None):
        raise InputError(f"{choice.path} is not a file of games, so it has no games or plies.")
    return file_format


def _book_of_games(start: Game, choice: Choice, file_format: str, seed: int) -> Book:
    games = list(islice(files.transcripts(choice.path, file_format), MAX_OPENINGS + 1))
    if len(games) > MAX_OPENINGS:
        raise InputError(f"{choice.path} has more than {MAX_OPENINGS:,} openings, the limit.")
    if choice.game is not None:
        if choice.game > len(games):
            raise InputError(f"{choice.path} has no game {choice.game}, only {len(games):,}.")
        games = [games[choice.game - 1]]
    for game in games:
        require_same_game(game, file_format, start)
    moves = [[getattr(step, "text", step) for step in game.steps] for game in games]
    digest = derived_seed([game.start_text for game in games], moves, choice.ply)
    book = Book(lambda at: _opening_in(games[at], start, choice), len(games), digest, seed)
    for index in range(min(len(book), GAMES_CHECKED_AT_ONCE)):
        book.get(index)
    return book


def _opening_in(game: Transcript, start: Any, choice: Choice) -> Opening:
    """The match's own options hold, such as its komi, but the board must be the same."""
    size = parse_options(game.game.partition(":")[2]).get("size")
    if built_in_name(start) and size not in (None, getattr(start, "size", None)):
        raise InputError(f"{game.place} has size={size!r:.20}. Give the same in GAME.")
    saved = game.replay(start, choice.ply)
    end: Any = saved.position()
    if not hooks.legal_moves(end):
        raise InputError(
            f"{game.place}: the game is over after this opening. To take only the first moves of "
            f"each game, write {choice.path}:ply=8."
        )
    if saved.edits or any(move is NULL_MOVE for move in saved.moves):
        return Opening(end.to_text())
    return Opening(saved.start_text, saved.texts)


def _book_of_lines(start: Game, lines: Sequence[str], source: str, seed: int) -> Book:
    """One opening a line: moves from the start, or a position's text."""
    texts = [" ".join(_COMMENT.sub("", plain_typography(line)).split()) for line in lines]
    if sum(map(bool, texts)) > MAX_OPENINGS:
        raise InputError(f"{source} has more than {MAX_OPENINGS:,} openings, the limit.")
    openings = []
    for number, text in enumerate(texts, 1):
        try:
            openings += [_read_line(start, text)] if text else []
        except InputError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    if not openings:
        raise InputError(f"{source} has no opening. Write one on each line, as moves.")
    return Book(openings.__getitem__, len(openings), derived_seed(openings), seed)


def _read_line(start: Game, text: str) -> Opening:
    if len(text) > 1 and text[0] == text[-1] == '"':  # as a spreadsheet saves a cell with a comma
        text = text[1:-1]
    opening = Opening(None, tuple(_MOVE_NUMBER.sub(" ", text).split()))
    try:
        game = position_after(start, opening)
    except InputError as as_moves:
        if not hooks.defines(start, "from_text"):
            raise
        opening = Opening(text)
        try:
            game = position_after(start, opening)
        except (ValueError, LookupError) as as_position:
            reason = str(as_position).rstrip(".")
            raise InputError(f"{as_moves}. Nor is it a position: {reason}.") from None
    if not hooks.legal_moves(game):
        raise InputError("the game is over after this opening.")
    return opening
