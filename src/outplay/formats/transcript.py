"""A game as a file has it, and how it is replayed by the rules."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple

from outplay.contract import fingerprints, hooks, notation
from outplay.errors import InputError
from outplay.formats.saved import NULL_MOVE, Edit, Heading, SavedGame, built_in_name, play
from outplay.game import Game
from outplay.games import BUILT_IN
from outplay.text import plain_typography, shown
from outplay.text.typography import unquoted

MAX_MOVES = 20_000
TOO_LONG = f"has more than {MAX_MOVES:,} moves, the limit"
MAX_POSITION_LENGTH = 2**20


class Written(NamedTuple):
    """A move as text."""

    text: str
    line: int | None = None
    player: int | None = None
    """Who makes it, in a format that lets a player move out of turn."""


@dataclass
class Transcript:
    place: str
    """Such as `games.pgn, game 3`."""
    game: str
    """As in `SavedGame`. It is only ever compared with the GAME that the user gave."""
    start_text: str | None = None
    steps: list[Written | Edit] = field(default_factory=list)
    heading: Heading = field(default_factory=Heading)
    fingerprint: str | None = None
    flaw: str | None = None
    """Why the game cannot be read. That does not spoil the others in its file."""

    def require_sound(self) -> None:
        if self.flaw:
            raise InputError(f"{self.place}{self.flaw}")
        if len(self.steps) > MAX_MOVES:
            raise InputError(f"{self.place} {TOO_LONG}.")

    def replay(
        self, game: Game, plies: int | None = None, options: Mapping[str, Any] | None = None
    ) -> SavedGame:
        """From this position, unless the file gives its own. Moves after `plies` are not read."""
        self.require_sound()
        if self.start_text is not None:
            game = from_text(game, self.start_text, f"in {self.place}", options or {})
        if self.fingerprint is not None and self.fingerprint != fingerprint_of(game):
            logging.getLogger("outplay").warning(
                f"outplay: {self.place} began at another position, or the game's code has changed."
            )
        return _Replay(self, game).run(plies)


class _Replay:
    def __init__(self, transcript: Transcript, start: Game) -> None:
        self._transcript = transcript
        self._start = hooks.copy_of(start)
        self._is_set_up = False
        self._game = hooks.copy_of(start)
        self._is_built_in = built_in_name(start) is not None
        self._moves: list[Any] = []
        self._texts: list[str] = []
        self._edits: dict[int, list[Edit]] = {}

    def run(self, plies: int | None) -> SavedGame:
        heading = self._transcript.heading
        for step in self._transcript.steps:
            try:
                if isinstance(step, Edit):
                    self._edit(step)
                    continue
                self._make_way_for(step)
                if len(self._moves) == plies:
                    heading = Heading(heading.players, tags=heading.tags)
                    break
                self._move(step.text)
            except InputError as error:
                raise type(error)(f"{self._place_of(step)}: {error}") from None
        return SavedGame(
            self._transcript.game,
            self._start,
            tuple(self._moves),
            tuple(self._texts),
            {ply: tuple(edits) for ply, edits in self._edits.items()},
            self._start.to_text() if self._is_set_up else self._transcript.start_text,
            heading,
        )

    def _place_of(self, step: Written | Edit) -> str:
        place, ply = self._transcript.place, len(self._moves)
        if isinstance(step, Edit):
            return f"{place}, the setup after {ply} moves"
        return f"{place}{f', line {step.line}' if step.line else ''}, ply {ply + 1}"

    def _make_way_for(self, move: Written) -> None:
        """A record may go on where the rules would not: out of turn, or past a claimable draw."""
        game = self._game
        if move.player is not None:
            if game.is_over() or game.turn != move.player:
                self._edit(Edit("give_turn", (move.player,)))
        elif self._offers("play_on") and game.is_over():
            self._edit(Edit("play_on"))

    def _offers(self, method: str) -> bool:
        """In a class of the user's, such a name may mean something else."""
        return self._is_built_in and hooks.defines(self._game, method)

    def _edit(self, edit: Edit) -> None:
        _as_input(edit.apply, self._game)
        if ply := len(self._moves):
            self._edits.setdefault(ply, []).append(edit)
        else:
            edit.apply(self._start)
            self._is_set_up |= edit.method != "play_on"

    def _move(self, text: str) -> None:
        move: Any = NULL_MOVE
        if text == NULL_MOVE.value and self._offers("skip_turn"):
            _as_input(play, self._game, move)
        else:
            move = read_move(self._game, text)
            text = str(self._game.format_move(move))
            self._game.play(move)
        self._moves.append(move)
        self._texts.append(text)


def _as_input(function: Any, *arguments: Any) -> None:
    try:
        function(*arguments)
    except ValueError as error:
        raise InputError(str(error)) from error


def read_move(game: Any, text: str) -> Any:
    """As it is written, since a game's notation may use any character; or else made plain."""
    try:
        return notation.read_move(game, text)
    except InputError:
        if (plain := plain_typography(text)) == text:
            raise
    return notation.read_move(game, plain)


def from_text(game: Any, text: str, place: str, options: Mapping[str, Any]) -> Game:
    """The position that this text describes, by the rules of this game, which has these options."""
    if not hooks.defines(game, "from_text"):
        raise InputError(
            f"{type(game).__name__} has no from_text(), so it cannot read a position. "
            "Reach it with --moves."
        )
    try:
        position, _ = read_position(game, text)
    except (ValueError, LookupError) as error:
        raise InputError(f"Cannot read the position {place}: {str(error).rstrip('.')}.") from error
    hooks.validate(position)
    for key, value in options.items():
        _apply_option(position, key.replace("-", "_"), value)
    return position


def read_position(game: Any, text: str) -> tuple[Game, str]:
    """The position, and the form of the text that gave it: made plain, or else as it is written."""
    if len(text) > MAX_POSITION_LENGTH:
        raise InputError(f"it is longer than {MAX_POSITION_LENGTH:,} characters, the limit")
    errors = []
    for form in dict.fromkeys((plain_typography(unquoted(text)), text)):
        try:
            return game.from_text(form), form
        except (ValueError, LookupError) as error:
            errors.append(error)
    raise errors[0]


def is_adjustable(game: Game, option: str) -> bool:
    """Only a property's setter is trusted to keep the rest of a position in step."""
    return getattr(getattr(type(game), option, None), "fset", None) is not None


def _apply_option(position: Game, name: str, value: Any) -> None:
    if is_adjustable(position, name):
        setattr(position, name, value)
    elif not hasattr(position, name) or repr(getattr(position, name)) != repr(value):
        raise InputError(
            f"A position's text describes the whole game, so it cannot be combined with "
            f"{name}={shown(value)} in GAME. Leave that out, or reach the position with --moves."
        )


def fingerprint_of(game: Any) -> str:
    """A game's own text still names the position after its fields have been reorganised."""
    if hooks.defines(game, "to_text"):
        return str(game.to_text())
    return fingerprints.of_fields(game)


def built_in_start(name: str, **options: Any) -> Any:
    module, _, class_name = BUILT_IN[name].partition(":")
    return getattr(import_module(module), class_name)(**options)


def replay_all(transcripts: Iterable[Transcript]) -> list[SavedGame]:
    """For a format that belongs to one built-in game, and gives it no options."""
    return [each.replay(built_in_start(each.game)) for each in transcripts]
