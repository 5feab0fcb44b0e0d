"""From a request to its position. Recent ones are kept, so a game is not replayed at each move."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fastapi import Request

from outplay.contract import board, chance, hooks, isolation, notation
from outplay.contract.hidden.declaration import is_open
from outplay.contract.json_fields import fields_as_json
from outplay.contract.pictures import picture_of
from outplay.contract.repetition import History
from outplay.errors import IllegalMoveError, InputError, LimitError
from outplay.formats.saved import NULL_MOVE, OUTSIDE_RULES, Edit, SavedGame
from outplay.formats.transcript import apply_edit, barred_move, from_text, text_of
from outplay.text import plain_typography
from outplay.web import work
from outplay.web.limits import MAX_MOVES, MAX_SETUPS
from outplay.web.registry import Entry, is_built_in
from outplay.web.schemas import Position, PositionRequest

T = TypeVar("T")

KEPT = 512
KEPT_EVERY = 16
"""On the way through a long game, so that stepping back through it is quick too."""
LONG_REPLAY = 2 * KEPT_EVERY


@dataclass
class Course:
    """A game so far."""

    saved: SavedGame
    game: Any
    """Its last position."""
    history: History

    def copy(self) -> "Course":
        return Course(self.saved, hooks.copy_of(self.game), self.history.copy())

    @property
    def is_repeated(self) -> bool:
        return self.history.is_draw and Edit("play_on") not in self._last_edits()

    def _last_edits(self) -> tuple[Edit, ...]:
        return self.saved.edits.get(len(self.saved.moves), ())

    def edit(self, edit: Edit) -> None:
        try:
            apply_edit(self.game, edit)
        except (TypeError, AttributeError):
            raise InputError(f"The `arguments` of {edit.method} do not suit this game.") from None
        edits = {**self.saved.edits, len(self.saved.moves): (*self._last_edits(), edit)}
        self.saved = replace(self.saved, edits=edits)
        if edit.method == "set_up":
            self.history = History([self.game])

    def legal_moves(self) -> list[Any]:
        return [] if self.is_repeated else hooks.legal_moves(self.game)

    def payoffs(self) -> list[float] | None:
        return None if hooks.legal_moves(self.game) else hooks.payoffs_of(self.game)

    def require_room(self) -> None:
        if len(self.saved.moves) >= MAX_MOVES:
            raise LimitError(f"The game has reached {MAX_MOVES:,} moves, the limit.")

    def play_text(self, text: str) -> None:
        if self.is_repeated:
            raise IllegalMoveError(f"{text!r:.40} is not legal: the game is drawn by repetition.")
        barred = barred_move(self.game, text) if OUTSIDE_RULES in self._last_edits() else None
        self.play(
            notation.read_move(self.game, plain_typography(text)) if barred is None else barred
        )

    def play(self, move: Any) -> None:
        self.require_room()
        isolation.vet(self.game)
        self.saved = self.saved.then(move, text_of(self.game, move))
        if move is NULL_MOVE:
            self.game.skip_turn()
            self.history = History()
        else:
            notation.play(self.game, move)
        self.history.note(self.game)

    def described(self) -> Position:
        game, legal = self.game, self.legal_moves()
        turn = hooks.turn_of(game) if legal else None
        return Position(
            turn=turn,
            num_players=game.num_players,
            is_over=not legal,
            payoffs=None if legal else self.payoffs(),
            moves=list(self.saved.texts),
            legal=[str(game.format_move(move)) for move in legal],
            weights=chance.weights_of(game, legal) if turn == hooks.CHANCE else None,
            text=board.draw(game).plain,
            picture=picture_of(game),
            fields=None if is_built_in(game) or not is_open(game) else fields_as_json(game),
        )


class Courses:
    """The courses that were asked for last. Only copies go in and come out."""

    def __init__(self) -> None:
        self._kept: OrderedDict[bytes, Course] = OrderedDict()
        self._lock = threading.Lock()

    def is_far(self, body: PositionRequest) -> bool:
        return not any(key in self._kept for key in _keys(body, body.moves)[-LONG_REPLAY - 1 :])

    def reach(self, entry: Entry, body: PositionRequest, stop: threading.Event | None) -> Course:
        keys, edits = _keys(body, body.moves), _edits_in(body)
        course = self._nearest(keys) or _start(entry, body)
        done = len(course.saved.moves)
        for number, text in enumerate(body.moves[done:], done + 1):
            if stop and stop.is_set():
                raise LimitError(f"Move {number}: replaying the game has taken too long.")
            try:
                course.play_text(text)
                for edit in edits.get(number, ()):
                    course.edit(edit)
            except InputError as error:
                raise type(error)(f"Move {number}: {error}") from None
            if number % KEPT_EVERY == 0 or number == len(body.moves):
                self._put(keys[number], course)
        return course

    def keep(self, body: PositionRequest, course: Course) -> None:
        """For a course that has gone on from this request: it is what the next one will name."""
        if all(edit.ply <= len(body.moves) for edit in body.edits):
            self._put(_keys(body, course.saved.texts)[-1], course)

    def _nearest(self, keys: list[bytes]) -> Course | None:
        with self._lock:
            key = next((key for key in reversed(keys) if key in self._kept), None)
            if key is None:
                return None
            self._kept.move_to_end(key)
            found = self._kept[key]
        return found.copy()

    def _put(self, key: bytes, course: Course) -> None:
        copy = course.copy()
        with self._lock:
            self._kept[key] = copy
            if len(self._kept) > KEPT:
                self._kept.popitem(last=False)


def _edits_in(body: PositionRequest) -> dict[int, list[Edit]]:
    if sum(edit.method == "set_up" for edit in body.edits) > MAX_SETUPS:
        raise InputError(f"`edits` may set up a position {MAX_SETUPS} times, at the most.")
    edits: dict[int, list[Edit]] = {}
    for edit in body.edits:
        arguments = tuple(
            tuple(each) if isinstance(each, list) else each for each in edit.arguments
        )
        edits.setdefault(edit.ply, []).append(Edit(edit.method, arguments))
    return edits


def _keys(body: PositionRequest, moves: Iterable[str]) -> list[bytes]:
    """For the start, and for the position after each move."""
    start = body.game, sorted(body.options.items()), body.position
    digest, keys = hashlib.blake2b(digest_size=16), []
    edits = _edits_in(body)
    for ply, part in enumerate((start, *moves)):
        digest.update(ascii((part, edits.get(ply))).encode())
        keys.append(digest.digest())
    return keys


def _start(entry: Entry, body: PositionRequest) -> Course:
    options, text = entry.checked(body.options), body.position
    if text is None:
        start = entry.start_with(options)
    elif options:
        raise InputError("A `position` describes the whole game, so leave out `options`.")
    elif not hooks.defines(entry.start, "from_text"):
        raise InputError(f"{entry.title} cannot read a `position`. Reach it with `moves`.")
    else:
        text = plain_typography(text).strip()
        start = from_text(hooks.copy_of(entry.start), text, repr(text[:80]), entry.fixed)
    saved = SavedGame(entry.saved_as(options), start, start_text=text)
    course = Course(saved, hooks.copy_of(start), History([start]))
    for edit in _edits_in(body).get(0, ()):
        course.edit(edit)
    return course


def entry_of(request: Request, name: str) -> Entry:
    entry: Entry = request.app.state.registry.game(name)
    request.state.own_game = entry.title if entry.is_users else None
    return entry


def game_of(request: Request, body: PositionRequest, stop: threading.Event | None = None) -> Any:
    """The game at this position, to keep or to change. It runs the rules: call it in a job."""
    return request.app.state.courses.reach(entry_of(request, body.game), body, stop).game


async def at(
    request: Request, body: PositionRequest, use: Callable[[Course], T], is_long: bool = False
) -> T:
    """What `use` makes of the request's game, off the event loop."""
    entry, courses = entry_of(request, body.game), request.app.state.courses
    is_long = len(body.moves) > LONG_REPLAY and (is_long or courses.is_far(body))
    return await work.quick(request, lambda stop: use(courses.reach(entry, body, stop)), is_long)
