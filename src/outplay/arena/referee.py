"""Plays one game between bots, and holds them to the rules and the clock."""

import copy
import dataclasses
import random
import traceback
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

import outplay
from outplay.arena import records
from outplay.arena.lineup import Entrant, Limits, Lineup, Observer
from outplay.arena.openings import position_after
from outplay.arena.records import Fixture, Forfeit, Opening, Record, derived_seed, record_of
from outplay.bots.bot import Bot
from outplay.bots.clock import MAX_SECONDS, Clock, allowance
from outplay.contract import chance, hooks, notation
from outplay.contract.hidden import declaration
from outplay.contract.hidden.worlds import redealt
from outplay.contract.repetition import History
from outplay.errors import CompileError, EngineError, InputError, RulesError, UnsupportedGameError
from outplay.game import Game
from outplay.loading.bots import ask_guest, move_in
from outplay.loading.positions import play_texts
from outplay.protocols.external import External
from outplay.result import Result

CLOCK_GRACE = 1.0
"""Seconds after its flag has fallen until a bot that is still thinking is stopped by force."""
MAX_REASON = 300
OUT_OF_TIME = "ran out of time"

_BAD_SETUP = (InputError, CompileError, RulesError, UnsupportedGameError)
"""From a built-in bot these mean that the match cannot be played, not that the bot has lost."""


class Witness:
    """Is told how a game goes, so that it is known even if the process dies. This one forgets."""

    def thinking(self, seat: int, patience: float) -> None:
        """A bot is to move. After `patience` seconds it is taken to hang."""

    def answered(self) -> None:
        pass

    def moved(self, text: str) -> None:
        pass

    def seconds_compiling(self) -> float:
        """Since the process began."""
        return 0.0


class _Forfeited(Exception):
    pass


class _Resigned(Exception):
    pass


class _Player:
    """A bot during one game. It is a fresh copy, so no game depends on those before it."""

    def __init__(self, entrant: Entrant, fixture: Fixture, seat: int, limits: Limits) -> None:
        seed = derived_seed(fixture.seed, fixture.seats[seat], seat)
        self.bot = _fresh_copy(entrant.bot, seed)
        start = entrant.view and entrant.view.deal(fixture.opening.deal)
        self.view = None if start is None else position_after(start, fixture.opening)
        self._view_history = None if start is None else _history_after(start, fixture.opening)
        self._redeals = random.Random(derived_seed(seed, "redeals"))
        self.answer: Any = None
        self._seat, self._limits = seat, limits
        own = getattr(self.bot, "seconds", None)
        self._own_seconds = own if isinstance(own, int | float) else None
        self._remaining = limits.clock.seconds if limits.clock else 0.0

    def choose(self, game: Game, history: History, witness: Witness) -> Any:
        clock, seconds = self._limits.clock, self._allowance(game)
        if seconds != self._own_seconds and hasattr(self.bot, "seconds"):
            with suppress(AttributeError):
                self.bot.seconds = seconds
        shown = game if self.view is None else self.view
        if _is_built_in(self.bot):
            shown = hooks.copy_of(shown)
        else:
            shown = redealt(shown, self._seat, self._redeals)
        patience = self._remaining + CLOCK_GRACE if clock else (seconds or 0) + self._limits.timeout
        witness.thinking(self._seat, patience)
        started = perf_counter() - witness.seconds_compiling()
        answer = self.answer = self._ask(shown, self._view_history or history)
        spent = perf_counter() - witness.seconds_compiling() - started
        witness.answered()
        if clock:
            if _is_built_in(self.bot):
                spent = min(spent, answer.seconds)  # it knows exactly how long it has compiled
            if spent > self._remaining:
                raise _Forfeited(hang_reason(self._limits, patience))
            self._remaining += clock.increment - max(spent, 0)
        if isinstance(answer, Result) and answer.resigns:
            raise _Resigned
        try:
            return move_in(answer, game, self._seat)
        except InputError as error:
            raise _Forfeited(f"moved illegally: {error}") from None

    def see(self, move: Any) -> None:
        if self.view is not None and self._view_history:
            self.view.play(notation.checked_move(self.view, move))
            self._view_history.note(self.view)

    def _clock(self) -> Clock | None:
        control = self._limits.clock
        return Clock(min(self._remaining, MAX_SECONDS), control.increment) if control else None

    def _allowance(self, game: Game) -> float | None:
        """A built-in bot is shown the clock instead."""
        if not (clock := self._clock()) or _is_built_in(self.bot):
            return self._limits.seconds if self._own_seconds is None else self._own_seconds
        share = allowance(clock, len(hooks.legal_moves(game, self._seat))).usual
        return share if self._own_seconds is None else min(share, self._own_seconds)

    def _ask(self, game: Game, history: History) -> Any:
        try:
            seat: dict[str, Any] = {"player": self._seat} if hooks.is_simultaneous(game) else {}
            if _is_built_in(self.bot):
                return self.bot.search(game, clock=self._clock(), history=history, **seat)
            if isinstance(self.bot, Bot) and type(self.bot).search is Bot.search:
                known = None if declaration.secrets_of(game) else history
                return self.bot.search(game, history=known, **seat)
            return ask_guest(self.bot, game, self._seat)
        except EngineError as error:
            raise _Forfeited(f"failed: {error}") from None
        except (Exception, SystemExit) as error:
            if isinstance(error, _BAD_SETUP) and _is_built_in(self.bot):
                raise
            raise _Forfeited(f"raised {_described(error)}") from None


def hang_reason(limits: Limits, patience: float) -> str:
    return OUT_OF_TIME if limits.clock else f"hung: no move within {patience:g} s"


def _is_built_in(bot: Any) -> bool:
    return type(bot).__module__.startswith("outplay.")


def _described(error: BaseException) -> str:
    """The exception, and the last place that it passed through in code of the user's."""
    home = Path(outplay.__file__).parent
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not Path(frame.filename).is_relative_to(home)]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    message = " ".join(str(error).split())[:MAX_REASON]
    return f"{type(error).__name__}{': ' if message else ''}{message}{place}"


def _fresh_copy(bot: Any, seed: int) -> Any:
    """A copied generator would give every game the same numbers, so each is seeded anew."""
    copied: dict[int, Any] = {}
    try:
        bot = copy.deepcopy(bot, copied)
    except TypeError:
        return copy.copy(bot)  # it holds a lock, a file or the like
    for place, part in enumerate(copied.values()):
        if isinstance(part, random.Random):
            part.seed(derived_seed(seed, place))
        elif isinstance(part, np.random.RandomState):
            part.seed(derived_seed(seed, place) % 2**32)
        elif isinstance(part, np.random.Generator):
            bits = part.bit_generator
            bits.state = type(bits)(derived_seed(seed, place)).state
        elif isinstance(part, Bot):
            part.seed = derived_seed(seed, part.seed)
    return bot


def play(lineup: Lineup, fixture: Fixture, witness: Witness) -> Record:
    """An exception from the rules themselves is not a bot's doing, and is passed on."""
    seed = derived_seed(fixture.seed, fixture.seats)
    random.seed(seed)
    np.random.seed(seed % 2**32)
    players = [
        _Player(lineup.entrants[entrant], fixture, seat, lineup.limits)
        for seat, entrant in enumerate(fixture.seats)
    ]
    try:
        observer = lineup.observer() if lineup.observer else None
        start = lineup.dealing.deal(fixture.opening.deal)
        game, history = (
            _opened(start, fixture.opening, observer),
            _history_after(start, fixture.opening),
        )
        record = _play_out(game, history, lineup, fixture, players, witness, observer)
        return dataclasses.replace(record, notes=observer.notes(game)) if observer else record
    finally:
        for player in players:
            if isinstance(player.bot, External):
                player.bot.close()


def _opened(start: Game, opening: Opening, observer: Observer | None) -> Game:
    if observer is None:
        return position_after(start, opening)
    game = position_after(start, Opening(opening.position))
    for text in opening.moves:
        move = notation.read_move(game, text)
        observer.opening_move(game, move)
        game.play(move)
    return game


def _history_after(start: Game, opening: Opening) -> History:
    history = History()
    if hooks.defines(start, "repetition_key"):
        history.note(game := position_after(start, Opening(opening.position)))
        for text in opening.moves:
            history.note(game := play_texts(game, [text]))
    return history


def _play_out(
    game: Game,
    history: History,
    lineup: Lineup,
    fixture: Fixture,
    players: list[_Player],
    witness: Witness,
    observer: Observer | None,
) -> Record:
    texts: list[str] = []
    # The same for each game of a round, and unrelated to any generator or seed that a bot is given.
    dice = random.Random(derived_seed(fixture.seed, "dice"))
    while hooks.legal_moves(game):
        if history.is_draw:
            return record_of(fixture, texts, records.REPETITION)
        if len(texts) >= lineup.limits.max_moves:
            return record_of(fixture, texts, records.MOVE_LIMIT)
        turn, choices = hooks.turn_of(game), {}
        for seat in hooks.movers_of(game):
            try:
                choices[seat] = players[seat].choose(game, history, witness)
            except _Resigned:
                return record_of(fixture, texts, records.RESIGNATION, resigned=seat)
            except _Forfeited as reason:
                lost = Forfeit(seat, str(reason))
                return record_of(fixture, texts, records.FORFEIT, forfeit=lost)
        if turn == hooks.CHANCE:
            move = chance.roll(game, dice)
        else:
            move = tuple(choices.values()) if turn == hooks.EVERYONE else choices[turn]
        texts.append(notation.text_of(game, move))
        witness.moved(texts[-1])
        for seat, choice in choices.items():
            if observer:
                observer.bot_move(game, seat, choice, players[seat].answer)
        for player in players:
            player.see(move)
        game.play(move)
        history.note(game)
    return record_of(fixture, texts, records.BY_RULES, hooks.payoffs_of(game))
