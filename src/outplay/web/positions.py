"""From a request to its position. Recent ones are kept, so a game is not replayed at each move."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fastapi import Request

from outplay.contract import chance, hooks, notation
from outplay.contract.display import board
from outplay.contract.guards import isolation
from outplay.contract.hidden import declaration
from outplay.contract.hidden.deals import new_deal
from outplay.contract.hidden.sight import Sight
from outplay.contract.json_fields import fields_as_json
from outplay.contract.pictures import picture_of
from outplay.contract.repetition import History
from outplay.errors import IllegalMoveError, InputError, LimitError
from outplay.formats.saved import NULL_MOVE, OUTSIDE_RULES, Edit, SavedGame
from outplay.formats.transcript import apply_edit, barred_move, from_text, text_of
from outplay.text import plain_typography
from outplay.web.registry import Entry, is_built_in
from outplay.web.schemas import Position, PositionRequest
from outplay.web.sealing import Sealer
from outplay.web.secrecy import Secrecy, ticket_for
from outplay.web.serving import work
from outplay.web.serving.limits import MAX_MOVES, MAX_SETUPS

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
    secrecy: Secrecy | None = None
    """None for a game that is not dealt, and in which players take turns."""
    is_dealt: bool = False

    def copy(self) -> "Course":
        return replace(self, game=hooks.copy_of(self.game), history=self.history.copy())

    @property
    def sent(self) -> list[str]:
        """The moves as a client holds them."""
        return [x.sent for x in self.secrecy.steps] if self.secrecy else list(self.saved.texts)

    @property
    def has_secrets(self) -> bool:
        return bool(self.secrecy and self.secrecy.has_secrets)

    def viewer(self, body: PositionRequest) -> int | None:
        if (body.viewer or 0) >= self.game.num_players:
            raise InputError(
                f"`viewer` must be below {self.game.num_players}, the number of seats."
            )
        return self.secrecy.viewer(body.viewer) if self.secrecy else None

    def require_host(self, what: str) -> None:
        if self.secrecy and self.legal_moves():
            self.secrecy.require_host(what)

    def choices(self, body: PositionRequest) -> list[Any]:
        """Those that have been made at this turn of EVERYONE, sealed, by seat."""
        if not (self.legal_moves() and hooks.is_simultaneous(self.game)):
            return []
        return [*body.chosen, *[None] * self.game.num_players][: self.game.num_players]

    def choose(self, body: PositionRequest, player: int, choice: Any) -> PositionRequest:
        """Once all have chosen, the move is played. Returns the request with what is left over."""
        assert self.secrecy
        chosen, game = self.choices(body), self.game
        chosen[player] = self.secrecy.sealed(str(game.format_move(choice)), player)
        if None not in chosen:
            texts = (self.secrecy.opened(sent, [seat], seat) for seat, sent in enumerate(chosen))
            self.play(tuple(notation.read_move(game, x, seat) for seat, x in enumerate(texts)))
            chosen = []
        return body.model_copy(update={"chosen": chosen})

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
        if self.secrecy:
            text = self.secrecy.opened(
                text, hooks.movers_of(self.game) if self.legal_moves() else ()
            )
        barred = barred_move(self.game, text) if OUTSIDE_RULES in self._last_edits() else None
        self.play(
            notation.read_move(self.game, plain_typography(text)) if barred is None else barred
        )

    def play(self, move: Any) -> None:
        self.require_room()
        isolation.vet(self.game)
        self.saved = self.saved.then(move, text_of(self.game, move))
        if self.secrecy:
            self.secrecy = self.secrecy.then(self.game, move, self.saved.texts[-1])
        if move is NULL_MOVE:
            self.game.skip_turn()
            self.history = History()
        else:
            notation.play(self.game, move)
        self.history.note(self.game)

    def described(self, body: PositionRequest) -> Position:
        game, secrecy, viewer, legal = (
            self.game,
            self.secrecy,
            self.viewer(body),
            self.legal_moves(),
        )
        turn, is_over = hooks.turn_of(game) if legal else None, not legal
        if body.face_up:
            self.require_host("show everything")
        is_whole = body.face_up or is_over or not self.has_secrets
        if turn == hooks.EVERYONE:
            legal = [] if viewer is None else hooks.legal_moves(game, viewer)
        elif not is_whole and turn != viewer:
            legal = []
        sight = Sight(game, viewer)
        is_plain = body.face_up or (is_whole and viewer is None)
        shown = list(self.saved.texts)
        if secrecy and not is_whole:
            shown = [step.seen_by(viewer) for step in secrecy.steps]
        return Position(
            turn=turn,
            num_players=game.num_players,
            is_over=is_over,
            payoffs=self.payoffs() if is_over else None,
            moves=self.sent,
            shown=shown,
            deal=secrecy.ticket(None if is_over else secrecy.seat)
            if secrecy and self.is_dealt
            else None,
            chosen=self.choices(body),
            legal=[str(game.format_move(move)) for move in legal],
            weights=chance.weights_of(game, legal) if turn == hooks.CHANCE and legal else None,
            text=(board.draw(game) if is_plain else board.draw_view(game, viewer)).plain,
            picture=picture_of(game, viewer) if is_plain else sight.picture(),
            fields=None
            if is_built_in(game)
            else fields_as_json(game)
            if is_whole
            else sight.fields(),
        )


class Courses:
    """The courses that were asked for last. Only copies go in and come out."""

    def __init__(self, sealer: Sealer) -> None:
        self._sealer = sealer
        self._kept: OrderedDict[bytes, Course] = OrderedDict()
        self._lock = threading.Lock()

    def is_far(self, body: PositionRequest) -> bool:
        return not any(key in self._kept for key in _keys(body, body.moves)[-LONG_REPLAY - 1 :])

    def reach(self, entry: Entry, body: PositionRequest, stop: threading.Event | None) -> Course:
        if entry.is_dealt and body.deal is None:
            if body.moves:
                raise InputError(f"{entry.title} is dealt, so its `moves` need their `deal`.")
            body = body.model_copy(
                update={"deal": self.ticket(entry, body, new_deal(), body.viewer)}
            )
        keys, edits = _keys(body, body.moves), _edits_in(body)
        course = self._nearest(keys) or _start(entry, body, self._secrecy(entry, body))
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

    def ticket(self, entry: Entry, body: PositionRequest, deal: int, seat: int | None) -> str:
        return ticket_for(self._sealer, _name_of_start(entry, body), deal, seat)

    def _secrecy(self, entry: Entry, body: PositionRequest) -> Secrecy | None:
        start = _name_of_start(entry, body)
        if entry.is_dealt and body.deal is not None:
            return Secrecy.of(self._sealer, start, body.deal, entry.has_secrets)
        if hooks.defines(entry.start, "outplay_moves_of"):
            return Secrecy(self._sealer, start, 0, None, has_secrets=False)
        return None

    def keep(self, body: PositionRequest, course: Course) -> None:
        """For a course that has gone on from this request: it is what the next one will name."""
        is_named = body.deal is not None or not course.is_dealt
        if is_named and all(edit.ply <= len(body.moves) for edit in body.edits):
            self._put(_keys(body, course.sent)[-1], course)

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
    start = body.game, sorted(body.options.items()), body.position, body.deal
    digest, keys = hashlib.blake2b(digest_size=16), []
    edits = _edits_in(body)
    for ply, part in enumerate((start, *moves)):
        digest.update(ascii((part, edits.get(ply))).encode())
        keys.append(digest.digest())
    return keys


def _name_of_start(entry: Entry, body: PositionRequest) -> bytes:
    options = sorted({**entry.fixed, **entry.checked(body.options)}.items())
    return ascii((entry.kind, options, body.position)).encode()


def _start(entry: Entry, body: PositionRequest, secrecy: Secrecy | None) -> Course:
    options, text = entry.checked(body.options), body.position
    deal = secrecy.deal if secrecy and entry.is_dealt and text is None else None
    if text is None:
        start = entry.start_with(options) if deal is None else entry.dealt(options, deal)
    elif options:
        raise InputError("A `position` describes the whole game, so leave out `options`.")
    elif not hooks.defines(entry.start, "from_text"):
        raise InputError(f"{entry.title} cannot read a `position`. Reach it with `moves`.")
    else:
        text = plain_typography(text).strip()
        start = from_text(hooks.copy_of(entry.start), text, repr(text[:80]), entry.fixed)
    saved = SavedGame(entry.saved_as(options), start, start_text=text, deal=deal)
    course = Course(saved, hooks.copy_of(start), History([start]), secrecy, entry.is_dealt)
    for edit in _edits_in(body).get(0, ()):
        course.edit(edit)
    return course


def entry_of(request: Request, name: str) -> Entry:
    entry: Entry = request.app.state.registry.game(name)
    request.state.own_game = entry.title if entry.is_users else None
    return entry


def game_of(request: Request, body: PositionRequest, stop: threading.Event | None = None) -> Any:
    """The game at this position, to keep or to change. It runs the rules: call it in a job."""
    entry = entry_of(request, body.game)
    if not declaration.is_open(entry.start):
        raise InputError(f"A lesson needs open turns, which {entry.title} does not have.")
    return request.app.state.courses.reach(entry, body, stop).game


async def at(
    request: Request, body: PositionRequest, use: Callable[[Course], T], is_long: bool = False
) -> T:
    """What `use` makes of the request's game, off the event loop."""
    entry, courses = entry_of(request, body.game), request.app.state.courses
    is_long = len(body.moves) > LONG_REPLAY and (is_long or courses.is_far(body))
    return await work.quick(request, lambda stop: use(courses.reach(entry, body, stop)), is_long)
