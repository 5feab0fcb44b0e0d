"""A game whose moves have been checked against its rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from outplay.contract import hooks, notation
from outplay.contract.repetition import History
from outplay.errors import InputError, RulesError
from outplay.game import Game
from outplay.games import BUILT_IN

_POSITION_TEXT = ("to_text", "from_text")
MEMBERS_FOR = {
    "pgn": _POSITION_TEXT,
    "pdn": _POSITION_TEXT,
    "sgf": (*_POSITION_TEXT, "size", "komi", "handicap", "rules", "point_of", "stone_at", "set_up"),
}
"""What a game must have for each `outplay_file_format`."""


class NullMove(Enum):
    """A turn that a chess record skips, though the rules have no pass."""

    NULL_MOVE = "--"


NULL_MOVE = NullMove.NULL_MOVE


class Edit(NamedTuple):
    """A change that is no move, such as Go's setup stones: a call of one of the game's methods."""

    method: str
    arguments: tuple[Any, ...] = ()

    def apply(self, game: Game) -> None:
        if self != OUTSIDE_RULES:
            getattr(game, self.method)(*self.arguments)


OUTSIDE_RULES = Edit("outside_rules")
"""It changes nothing, and says that the next move is one that the rules would have barred."""


class Note(NamedTuple):
    """A comment, a mark or a variation, in the syntax of the game's usual format."""

    text: str
    is_variation: bool = False


PREAMBLE, EPILOGUE = -1, -2
"""In place of a ply, for the comments before a game's tags and after its result."""
SEATS_TAG = "OutplaySeats"
"""Who has played on in the terminal, in a game whose heading names its earlier players."""
_TAGS_OF_THE_END = ("termination", "plycount", "currentposition")


@dataclass(frozen=True)
class Heading:
    """What a file says of a game besides its moves."""

    players: tuple[str, ...] = ()
    """Their names, by seat. A name that is not known is empty."""
    points: tuple[float, ...] | None = None
    """By seat, from 0 for a loss to 1 for a win. None if the result is not known."""
    ending: str = ""
    """One of the names below, or empty."""
    reason: str = ""
    """The ending in words."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """The rest, under PGN's names: Event, Date, Round and so on."""
    result: str | None = None
    """In a record's own words, such as W+Resign or 0-0. None once the moves are no longer its."""

    def unfinished(self) -> "Heading":
        tags = {key: text for key, text in self.tags.items() if key.lower() not in _TAGS_OF_THE_END}
        return Heading(self.players, tags=tags)

    def tag(self, name: str) -> str:
        """Whatever the case of its name. Empty if there is none."""
        return next((text for key, text in self.tags.items() if key.lower() == name.lower()), "")

    def player(self, seat: int) -> str:
        return self.players[seat] if seat < len(self.players) else ""


BY_RULES, RESIGNATION, TIME, FORFEIT, ADJUDICATION = ENDINGS = (
    "rules",
    "resignation",
    "time",
    "forfeit",
    "adjudication",
)


@dataclass(frozen=True)
class SavedGame:
    game: str
    """A built-in game's name or else a class's, with its options as in a GAME string."""
    start: Game
    moves: tuple[Any, ...] = ()
    texts: tuple[str, ...] = ()
    """Each move as the game writes it."""
    edits: Mapping[int, tuple[Edit, ...]] = field(default_factory=dict)
    """By the number of moves that come before them."""
    start_text: str | None = None
    """What `from_text` made the start of. None for the game's own start."""
    heading: Heading = field(default_factory=Heading)
    notes: Mapping[int, tuple[Note, ...]] = field(default_factory=dict)
    """By the number of moves that come before them."""
    deal: int | None = None
    """The number from which the start was dealt."""

    def position(self, plies: int | None = None) -> Game:
        """The position after this many moves, by default all, with the history that led to it."""
        plies = len(self.moves) if plies is None else plies
        if not 0 <= plies <= len(self.moves):
            raise InputError(f"There is no move {plies}: the game has {len(self.moves)}.")
        return next(game for ply, game in enumerate(self._walk()) if ply == plies)

    def positions(self) -> Iterator[Game]:
        """The position before each move, and the last one."""
        return map(hooks.copy_of, self._walk())

    def history(self) -> History:
        """Of the last position, for the draw by repetition."""
        history = History()
        if hooks.defines(self.start, "repetition_key"):
            for ply, game in enumerate(self._walk()):
                history = History() if self.starts_afresh(ply) else history
                history.note(game)
        return history

    def starts_afresh(self, ply: int) -> bool:
        """Whether no earlier position counts toward a repetition, after so many moves."""
        is_set_up = any(edit.method == "set_up" for edit in self.edits.get(ply, ()))
        return is_set_up or (ply > 0 and self.moves[ply - 1] is NULL_MOVE)

    def _walk(self) -> Iterator[Game]:
        game = hooks.copy_of(self.start)
        for ply in range(len(self.moves) + 1):
            if ply:
                play(game, self.moves[ply - 1])
            for edit in self.edits.get(ply, ()):
                edit.apply(game)
            yield game

    def then(self, move: Any, text: str) -> "SavedGame":
        """With one more move, which the caller has checked."""
        return self.extended([move], [text])

    def extended(self, moves: Sequence[Any], texts: Sequence[str]) -> "SavedGame":
        if not moves:
            return self
        return self._unfinished(moves=(*self.moves, *moves), texts=(*self.texts, *texts))

    def until(self, plies: int) -> "SavedGame":
        """With only the first moves."""
        if plies >= len(self.moves):
            return self
        edits = {ply: edits for ply, edits in self.edits.items() if ply <= plies}
        notes = {ply: notes for ply, notes in self.notes.items() if ply <= plies}
        return self._unfinished(
            moves=self.moves[:plies], texts=self.texts[:plies], edits=edits, notes=notes
        )

    def annotated_as(self, record: "SavedGame") -> "SavedGame":
        """With the heading and the notes of a record, for as far as this is the same game."""
        shared, most = 0, min(len(self.texts), len(record.texts))
        while shared < most and self._step(shared) == record._step(shared):
            shared += 1
        kept = record.until(shared)
        heading = kept.heading if shared == len(self.texts) else kept.heading.unfinished()
        return replace(self, start_text=record.start_text, heading=heading, notes=kept.notes)

    def _step(self, ply: int) -> object:
        return self.texts[ply], [
            each for each in self.edits.get(ply + 1, ()) if each != OUTSIDE_RULES
        ]

    def with_heading(self, **changes: Any) -> "SavedGame":
        return replace(self, heading=replace(self.heading, **changes))

    def _unfinished(self, **changes: Any) -> "SavedGame":
        return replace(self, heading=self.heading.unfinished(), **changes)


def play(game: Any, move: Any) -> None:
    if move is NULL_MOVE:
        game.skip_turn()
    else:
        notation.play(game, move)


def built_in_name(game: Game) -> str | None:
    """Of the built-in game that this one is, or extends."""
    for cls in type(game).__mro__:
        for name, source in BUILT_IN.items():
            module, _, class_name = source.partition(":")
            if cls.__name__ == class_name and f"{cls.__module__}.".startswith(f"{module}."):
                return name
    return None


def file_format_of(game: Any) -> str | None:
    """The format that the game's `outplay_file_format` names. None stands for our own JSON."""
    name, cls = getattr(game, "outplay_file_format", None), type(game).__name__
    if name is not None and not (isinstance(name, str) and name in MEMBERS_FOR):
        known = ", ".join(f'"{each}"' for each in MEMBERS_FOR)
        raise RulesError(f"{cls}.outplay_file_format must be one of {known}, but is {name!r}.")
    if missing := [each for each in MEMBERS_FOR.get(name or "", ()) if not hasattr(game, each)]:
        raise RulesError(f"{cls} needs {', '.join(missing)} for its outplay_file_format, {name}.")
    return name


def one_line(text: str) -> str:
    """Without line breaks or control characters, which no format's names may hold."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
