"""A game as a file has it, and how it is replayed by the rules."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple

from outplay.contract import fingerprints, hooks, notation
from outplay.contract.guards import isolation
from outplay.errors import InputError
from outplay.formats.saved import (
    NULL_MOVE,
    OUTSIDE_RULES,
    Edit,
    Heading,
    Note,
    SavedGame,
    file_format_of,
    one_line,
    play,
)
from outplay.game import Game
from outplay.games import BUILT_IN
from outplay.text import plain_typography, shown
from outplay.text.typography import unquoted

MAX_MOVES = 20_000
TOO_LONG = f"has more than {MAX_MOVES:,} moves, the limit"
MAX_POSITION_LENGTH = 2**20

OnFault = Callable[[InputError], object] | None
"""It is given the error of each game that is left out. Without it, the first error is raised."""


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
    deal: int | None = None
    flaw: str | None = None
    """Why the game cannot be read. That does not spoil the others in its file."""
    notes: dict[int, list[Note]] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    """What had to be assumed. Replaying adds to them, and gives each as a notice."""

    def add(self, steps: Iterable[Written | Edit | Note]) -> None:
        """Each note goes with the move before it."""
        ply = 0
        for step in steps:
            if isinstance(step, Note):
                self.notes.setdefault(ply, []).append(step)
            else:
                self.steps.append(step)
                ply += isinstance(step, Written)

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
            self.doubts += assumed_in(game, self.start_text)
        if self.fingerprint is not None and self.fingerprint != fingerprint_of(game):
            logging.getLogger("outplay").warning(
                f"outplay: {self.place} began at another position, or the game's code has changed."
            )
        if self.steps:
            isolation.vet(game)
        saved = _Replay(self, game).run(plies)
        for doubt in dict.fromkeys(self.doubts):
            logging.getLogger("outplay").warning(f"outplay: {self.place}: {one_line(doubt)}")
        return saved


class _Replay:
    def __init__(self, transcript: Transcript, start: Game) -> None:
        self._transcript = transcript
        self._start = hooks.copy_of(start)
        self._is_set_up = False
        self._game: Any = hooks.copy_of(start)
        self._moves: list[Any] = []
        self._texts: list[str] = []
        self._edits: dict[int, list[Edit]] = {}

    def run(self, plies: int | None) -> SavedGame:
        heading, notes = self._transcript.heading, self._transcript.notes
        for step in self._transcript.steps:
            try:
                if isinstance(step, Edit):
                    self._edit(step)
                    continue
                self._make_way_for(step)
                if len(self._moves) == plies:
                    heading = heading.unfinished()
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
            {ply: tuple(each) for ply, each in notes.items() if ply <= len(self._moves)},
            self._transcript.deal,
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
        elif offers(game, "play_on") and game.is_over():
            self._edit(Edit("play_on"))

    def _edit(self, edit: Edit) -> None:
        apply_edit(self._game, edit)
        if self._moves or edit.method in ("play_on", OUTSIDE_RULES.method):
            self._edits.setdefault(len(self._moves), []).append(edit)
        else:
            edit.apply(self._start)
            self._is_set_up = True

    def _move(self, text: str) -> None:
        try:
            move = read_move(self._game, text)
        except InputError:
            if (move := barred_move(self._game, text)) is None:
                raise
            self._edit(OUTSIDE_RULES)
            if move is not NULL_MOVE:
                self._transcript.doubts.append(
                    f"{text} at ply {len(self._moves) + 1} breaks the {self._game.rules} rules on "
                    "ko or suicide, and is played as recorded."
                )
        self._texts.append(text_of(self._game, move))
        if move is NULL_MOVE:
            _as_input(play, self._game, move)
        else:
            self._game.play(move)
        self._moves.append(move)


def offers(game: Any, method: str) -> bool:
    """In a class that names no file format, such a name may mean something else."""
    return hooks.defines(game, method) and file_format_of(game) is not None


def assumed_in(position: Any, text: str) -> list[str]:
    """What had to be assumed, to read the position from this text."""
    plain = plain_typography(unquoted(text))
    return position.assumed_in(plain) if offers(position, "assumed_in") else []


def apply_edit(game: Game, edit: Edit) -> None:
    if edit != OUTSIDE_RULES and not offers(game, edit.method):
        raise InputError(f"{type(game).__name__} cannot be changed other than by its moves.")
    _as_input(edit.apply, game)


def barred_move(game: Any, text: str) -> Any:
    """The move that a record means by this, though the rules do not allow it. Or else None."""
    if text == NULL_MOVE.value and offers(game, "skip_turn"):
        return NULL_MOVE
    return game.barred_move(text) if offers(game, "barred_move") else None


def text_of(game: Game, move: Any) -> str:
    return NULL_MOVE.value if move is NULL_MOVE else notation.text_of(game, move)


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


def replay_all(
    transcripts: Iterable[Transcript],
    on_fault: OnFault = None,
    replay: Callable[[Transcript], SavedGame] | None = None,
) -> list[SavedGame]:
    """For a format that belongs to one built-in game."""
    games = []
    for each in transcripts:
        try:
            games.append(replay(each) if replay else each.replay(built_in_start(each.game)))
        except InputError as error:
            if on_fault is None:
                raise
            on_fault(error)
    return games
