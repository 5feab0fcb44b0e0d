"""The positions at which rounds begin: random ones, or those in a file."""

import functools
import math
import os
import random
from collections.abc import Iterable
from itertools import islice
from numbers import Integral
from typing import Any, Protocol

from outplay.arena.books import MAX_OPENINGS, book_in_file, book_of_lines
from outplay.arena.books import Book as Book
from outplay.arena.records import Opening, derived_seed
from outplay.bots import options
from outplay.contract import chance, hooks, notation
from outplay.contract.hidden.deals import Dealing
from outplay.contract.hidden.declaration import is_open
from outplay.errors import InputError
from outplay.game import Game
from outplay.loading.positions import play_texts
from outplay.text import shown

MAX_RANDOM_MOVES = 200
LONGEST_CHOSEN = 12
SHARE_OF_GAME = 3
"""An opening whose length we choose takes at most one move in this many."""
SURVEY_GAMES = 12
POSITIONS_KEPT = 512


class Openings(Protocol):
    def get(self, index: int) -> Opening: ...

    def settings(self) -> Any: ...


def read_openings(given: Any, dealing: Dealing, rounds: int, seed: int) -> Openings:
    """From None, a number of random moves, a file's name, or the lines of such a file.

    A book's lines belong to one position, so with a book there are no fresh deals.
    """
    start = dealing.start
    if given is None:
        given = 0 if dealing.is_fresh or not is_open(start) else _length_for(start, rounds)
    if isinstance(given, Integral | float):
        length = options.whole("openings", given, 0, MAX_RANDOM_MOVES)
        if dealing.is_fresh:
            return Deals(dealing, length, seed)
        return RandomOpenings(start, length, seed)
    if isinstance(given, str | os.PathLike):
        return book_in_file(start, os.fspath(given), seed)
    if isinstance(given, Iterable):
        lines = list(islice(given, MAX_OPENINGS + 1))
        if all(isinstance(line, str) for line in lines):
            return book_of_lines(start, enumerate(lines, 1), "openings", seed)
    raise InputError(
        "openings must be a number of random moves, a file's name, or a list of texts such as "
        f"'4 4 3', but is {shown(given)}."
    )


def position_after(start: Game, opening: Opening) -> Game:
    if opening.position is not None:
        start = start.from_text(opening.position)  # type: ignore[attr-defined]
    return play_texts(start, list(opening.moves))


class Deals:
    """A fresh deal for each round, and then any random moves."""

    def __init__(self, dealing: Dealing, length: int, seed: int) -> None:
        self._dealing, self._length, self._seed = dealing, length, seed

    def settings(self) -> Any:
        return self._length

    def get(self, index: int) -> Opening:
        deal = derived_seed(self._seed, "deal", index)
        if not self._length:
            return Opening(deal=deal)
        return (
            RandomOpenings(self._dealing.deal(deal), self._length, deal).get(0)._replace(deal=deal)
        )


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
        written = notation.in_order_of_text(game)
        random.Random(derived_seed(self._seed, "opening", list(line))).shuffle(written)
        return game, dict(written)


def _length_for(start: Game, rounds: int) -> int:
    """The fewest moves that give each round its own opening: more would hide the bots' skill."""
    rng = random.Random(0)
    walks, deals = [], 0
    for _ in range(SURVEY_GAMES):
        game = hooks.copy_of(start)
        widths: list[int] = []
        luck = 1
        while len(widths) < SHARE_OF_GAME * LONGEST_CHOSEN and (
            moves := notation.in_order_of_text(game)
        ):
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
