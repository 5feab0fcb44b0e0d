"""All that a process needs in order to play a match's games."""

import contextlib
import dataclasses
import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from outplay.arena.defaults import MAX_MOVES, TIMEOUT
from outplay.arena.records import derived_seed
from outplay.bots import options
from outplay.bots.bot import Bot
from outplay.bots.network_options import GAMES_OWN, own_network
from outplay.contract import fingerprints, hooks
from outplay.contract.hidden.deals import Dealing
from outplay.contract.values.fields import fields_of
from outplay.errors import InputError, RulesError
from outplay.game import Game
from outplay.loading.bots import NamedLevel, is_bot, load_bot
from outplay.runtime.sources import source_of

_NUMBER = r"\s*(\d+(?:\.\d*)?|\.\d+)\s*"
_CLOCK = re.compile(rf"(?:\s*(\d{{1,6}}):)?{_NUMBER}(?:\+{_NUMBER})?")


class TimeControl(NamedTuple):
    seconds: float
    increment: float = 0.0


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    """For each move, of a bot that has no `seconds` of its own."""
    clock: TimeControl | None = None
    timeout: float = TIMEOUT
    """How long past its time a bot may think before it is taken to hang."""
    max_moves: int = MAX_MOVES


def read_limits(
    seconds: Any = None, clock: Any = None, timeout: Any = TIMEOUT, max_moves: Any = MAX_MOVES
) -> Limits:
    if seconds is not None and clock is not None:
        raise InputError("Give seconds for each move, or a clock for the game, but not both.")
    return Limits(
        None if seconds is None else options.amount("seconds", seconds, 1e9, positive=True),
        None if clock is None else _read_clock(clock),
        options.amount("timeout", timeout, 1e9, positive=True),
        options.whole("max_moves", max_moves),
    )


def _read_clock(clock: Any) -> TimeControl:
    if isinstance(clock, str) and (match := _CLOCK.fullmatch(clock)):
        clock = 60 * int(match[1] or 0) + float(match[2]), float(match[3] or 0)
    parts = clock if isinstance(clock, tuple | list) else (clock, 0)
    if isinstance(clock, str) or len(parts) != 2:
        raise InputError(
            f"Cannot read the clock {clock!r}. Write the seconds for the game, and those added "
            "after each move, as in 10+0.1."
        )
    return TimeControl(
        options.amount("The clock's time", parts[0], 1e9, positive=True),
        options.amount("The clock's increment", parts[1], 1e9),
    )


@dataclass(frozen=True)
class Entrant:
    name: str
    bot: Any
    view: Dealing | None = None
    """The starting position with other options, such as weights, for this bot to think about."""

    @property
    def is_built_in(self) -> bool:
        return type(self.bot).__module__.startswith("outplay.") and isinstance(self.bot, Bot)

    @property
    def may_use_games_network(self) -> bool:
        return not self.is_built_in or getattr(self.bot, "network", None) == GAMES_OWN

    def settings(self) -> dict[str, Any]:
        """What must be the same for two runs to be one match."""
        fields = {} if self.is_built_in else _plain_fields(self.bot)
        identity = derived_seed(describe(self.bot), fields, source_of(type(self.bot)))
        return {"name": self.name, "digest": f"{identity:016x}"}


class Observer(Protocol):
    """Takes notes on one game, in the process that plays it. It is told before each move."""

    def opening_move(self, game: Game, move: Any) -> None: ...

    def bot_move(self, game: Game, seat: int, move: Any, answer: Any) -> None:
        """`answer` is what the bot's `search` returned."""

    def notes(self, game: Game) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Lineup:
    dealing: Dealing
    entrants: tuple[Entrant, ...]
    limits: Limits = Limits()
    observer: Callable[[], Observer] | None = None

    @property
    def start(self) -> Game:
        start: Game = self.dealing.start
        return start


def entrant_of(bot: Any) -> Entrant:
    if isinstance(bot, str | os.PathLike):
        return Entrant(os.fspath(bot), load_bot(os.fspath(bot)))
    if isinstance(bot, type):
        raise InputError(f"{bot.__name__} is a class; pass a bot, such as {bot.__name__}().")
    if not is_bot(bot):
        raise InputError(f"{bot!r} is not a bot: give a BOT string, or an object with search().")
    name = getattr(bot, "name", None)
    has_name = isinstance(name, str) and not isinstance(bot, NamedLevel)
    return Entrant(str(name) if has_name else describe(bot), bot)


def describe(bot: Any) -> str:
    """A built-in bot as a BOT string; any other by its class's name."""
    if not isinstance(bot, Bot):
        return type(bot).__name__
    name = bot.name if isinstance(bot, NamedLevel) else type(bot).__name__.lower()
    changed = [
        f"{field.name}={value}"
        for field in dataclasses.fields(bot)
        if field.init and (value := getattr(bot, field.name)) != field.default
    ]
    return f"{name}:{','.join(changed)}" if changed else name


def position_digest(game: Game) -> str:
    return fingerprints.of_fields(game)


def start_label(game: Any) -> str:
    """A game's own text still names the position after its fields have been reorganised."""
    return str(game.to_text()) if hooks.defines(game, "to_text") else position_digest(game)


def rules_digest(game: Game, with_network: bool = True) -> str:
    """The game's own network counts, since bots play otherwise once it has been trained again."""
    learned = []
    with contextlib.suppress(RulesError):  # a bot that wants it will say so
        learned = [own.checksum] if with_network and (own := own_network(game)) else []
    return f"{derived_seed(source_of(type(game)), *learned):016x}"


def _plain_fields(bot: Any) -> list[tuple[str, Any]]:
    fields = sorted(fields_of(bot).items())
    return [(name, value) for name, value in fields if _is_setting(value)]


def _is_setting(value: Any) -> bool:
    if type(value) in (tuple, list):
        return all(map(_is_setting, value))
    return isinstance(value, int | str) or (isinstance(value, float) and not math.isnan(value))
