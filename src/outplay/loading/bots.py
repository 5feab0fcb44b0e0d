"""BOT strings: `NAME[:key=value,...]`, or `FILE.py[:Class][:key=value,...]` for one's own."""

import copy
import dataclasses
import inspect
import os
import pkgutil
import random
import re
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from outplay.bots.bot import Bot
from outplay.bots.built_in.auto import Auto
from outplay.bots.built_in.calibration import Calibration, read_calibration
from outplay.bots.built_in.depth_first import (
    AlphaBeta,
    BestReply,
    Expectimax,
    MaxN,
    Minimax,
    Paranoid,
)
from outplay.bots.built_in.ismcts import ISMCTS
from outplay.bots.built_in.levels import STRENGTHS, Level
from outplay.bots.built_in.random_bot import Random
from outplay.bots.built_in.uct import UCT
from outplay.bots.network_options import NetworkOptions
from outplay.contract import hooks, notation
from outplay.contract.hidden.worlds import redealt
from outplay.errors import InputError, RulesError
from outplay.game import Game
from outplay.loading.games import split_spec
from outplay.loading.modules import import_file, import_named
from outplay.loading.options import parse_options
from outplay.result import Result
from outplay.text import construct, nearest, shown, suggestion
from outplay.text.files import file_suggestion
from outplay.text.typography import unquoted, visible

_SPACED_KEY = re.compile(r"(?:^|(?<=,))[\w ]{1,100}(?==)")


@dataclasses.dataclass(kw_only=True, eq=False)
class NamedLevel(NetworkOptions, Bot):
    """`easy` to `expert`: as calibrated, else as the game defines it, else the usual strength."""

    name: str = dataclasses.field(default="medium", init=False)
    calibration: Calibration | str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.calibration, str | os.PathLike):
            self.calibration = read_calibration(self.calibration)
        elif not isinstance(self.calibration, Calibration | None):
            raise InputError(f"calibration must be a file's name, but is {self.calibration!r}.")

    def search(self, game: Game, **arguments: Any) -> Result:
        self.__post_init__()
        hooks.validate(game)
        bot = self.bot_for(game)
        return as_bot(bot).search(game, **arguments)

    def bot_for(self, game: Game) -> Any:
        """The bot that plays this level, with those of the common options that were set here."""
        setting = self._setting(game)
        old_setting, bot = self.__dict__.get("_kept", (None, None))
        if not self.reuse or old_setting != setting:
            bot = self._make(game, setting)
            self.__dict__["_kept"] = setting, bot
        for field in (*dataclasses.fields(Bot), *dataclasses.fields(NetworkOptions)):
            if getattr(self, field.name) != field.default and hasattr(bot, field.name):
                setattr(bot, field.name, getattr(self, field.name))
        return bot

    def _setting(self, game: Game) -> Any:
        cls = type(game)
        if isinstance(self.calibration, Calibration):
            if self.calibration.game not in (base.__name__ for base in cls.__mro__):
                raise InputError(
                    f"The calibration is for {self.calibration.game}, not for {cls.__name__}. "
                    "Make one for this game with `outplay calibrate`."
                )
            return self.calibration.strengths[self.name]
        own = getattr(game, "outplay_levels", {})
        if not isinstance(own, Mapping) or not own.keys() <= STRENGTHS.keys():
            odd = [str(key) for key in own if key not in STRENGTHS] if isinstance(own, dict) else []
            hint = suggestion(odd[0], STRENGTHS) if odd and nearest(odd[0], STRENGTHS) else ""
            raise RulesError(
                f"{cls.__name__}.outplay_levels must be a dict whose keys are among "
                f"{', '.join(STRENGTHS)}, but is {shown(own)}. {hint}".rstrip()
            )
        return own.get(self.name, STRENGTHS[self.name])

    def _make(self, game: Game, setting: Any) -> Any:
        place = f"{type(game).__name__}.outplay_levels[{self.name!r}]"
        try:
            if isinstance(setting, Real):
                return Level(strength=float(setting))
            bot = load_bot(setting) if isinstance(setting, str) else copy.copy(setting)
        except InputError as error:
            raise RulesError(f"{place}: {error}") from None
        if isinstance(bot, NamedLevel) or not is_bot(bot):
            raise RulesError(
                f"{place} must be a strength from 0 to 1, a bot, or a BOT string that is not "
                f"itself a level's name, but is {setting!r}."
            )
        return bot


class Guest:
    """Gives a bot that has only `search(game)` the interface of the built-in ones."""

    def __init__(self, bot: Any) -> None:
        self._bot = bot

    def search(self, game: Game, player: int | None = None, **_: Any) -> Result:
        seat = max(hooks.turn_of(game), 0) if player is None else player
        answer = ask_guest(self._bot, redealt(game, seat, random.Random()), seat)
        move = move_in(answer, game, seat)
        if isinstance(answer, Result):
            return dataclasses.replace(answer, move=move)
        return Result(move=move, value=0.0, line=() if hooks.is_simultaneous(game) else (move,))


def ask_guest(bot: Any, game: Game, player: int) -> Any:
    if not hooks.is_simultaneous(game):
        return bot.search(game)
    try:
        inspect.signature(bot.search).bind(game, player=player)
    except TypeError:
        raise InputError(
            f"All players of {type(game).__name__} choose at once, so {type(bot).__name__} needs "
            "a method search(self, game, player=None)."
        ) from None
    return bot.search(game, player=player)


def as_bot(bot: Any) -> Bot | Guest:
    return bot if isinstance(bot, Bot) else Guest(bot)


def move_in(answer: Any, game: Game, player: int | None = None) -> Any:
    """The legal move in what a bot's `search` returned: a move, its text, or a thing with one."""
    if isinstance(answer, Result):
        return notation.checked_move(game, answer.move, player)
    try:
        return notation.checked_move(game, answer, player)
    except InputError:
        if not hasattr(answer, "move"):
            raise
    return notation.checked_move(game, answer.move, player)


def is_bot(value: Any) -> bool:
    return callable(getattr(value, "search", None)) and not isinstance(value, type)


BOTS: dict[str, type[Bot]] = {
    **{cls.__name__.lower(): cls for cls in (Auto, AlphaBeta, Minimax, UCT, ISMCTS, Random, Level)},
    **{cls.__name__.lower(): cls for cls in (Expectimax, MaxN, Paranoid, BestReply)},
    **dict.fromkeys(STRENGTHS, NamedLevel),
}
CLIENTS = {"uci": "outplay.protocols.uci.client:UCI", "gtp": "outplay.protocols.gtp.client:GTP"}
"""Loaded on first use, since they bring the tables of chess and Go."""


def load_bot(spec: str) -> Bot:
    """A bot from its name and options, such as "hard" or "uct:seconds=0.5,threads=2".

    A class of one's own with a `search` method is "mine.py", "mine.py:Greedy" or "pkg.mod:Greedy".
    """
    make, _, options = recipe(spec)
    return make(options)


def recipe(spec: str) -> tuple[Callable[[dict[str, Any]], Bot], type, dict[str, Any]]:
    """A function that makes this kind of bot from options; its class; and the options given."""
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"A bot's name is text, such as 'hard', but this is {shown(spec)}.")
    spec = unquoted(visible(os.fspath(spec)))
    name, _, options = (part.strip() for part in spec.partition(":"))
    name = name.lower()
    if name in BOTS:
        cls = BOTS[name]
    elif name in CLIENTS:
        cls = pkgutil.resolve_name(CLIENTS[name])
    else:
        source, class_name, options = split_spec(spec)
        cls = _own_class(source, class_name)
        name = cls.__name__
    if _is_uci(cls):  # the names of an engine's options may have spaces
        options = _SPACED_KEY.sub(lambda key: "_".join(key[0].split()), options)
    return partial(_build, cls, name), cls, parse_options(options)


def _is_uci(cls: type) -> bool:
    return f"{cls.__module__}:{cls.__qualname__}" == CLIENTS["uci"]


def _build(cls: Any, name: str, options: dict[str, Any]) -> Bot:
    bot: Bot = construct(cls, name, cls.arguments_from(options) if _is_uci(cls) else options)
    if isinstance(bot, NamedLevel):
        bot.name = name
    return bot


def _bot_suggestion(source: str) -> str:
    name, *rest = re.split(r"[\s,;(]+", source, maxsplit=1)
    if name.lower() in BOTS | CLIENTS and rest and "=" in rest[0]:
        return f"Its options follow a colon, as in {name}:seconds=1."
    return suggestion(source, BOTS | CLIENTS)


def _own_class(source: str, name: str) -> Any:
    if source.lower().endswith(".py"):
        path = Path(os.path.expanduser(source))
        if not os.path.isfile(path):
            raise InputError(f"There is no file {source}. {file_suggestion(source)}".rstrip())
        module = import_file(path)
    elif not name or not (module := import_named(source)):  # type: ignore[assignment]
        raise InputError(f"Unknown bot {shown(source)}. {_bot_suggestion(source)}")
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and callable(getattr(value, "search", None))
    }
    own = [key for key, value in classes.items() if value.__module__ == module.__name__]
    if name in classes:
        return classes[name]
    if name:
        raise InputError(f"{source} has no bot class {name!r}. {suggestion(name, classes)}")
    if not own:
        raise InputError(f"{source} has no class with a method search(self, game).")
    if len(own) > 1:
        choices = " or ".join(f"{source}:{key}" for key in own)
        raise InputError(f"{source} has several bots. Which one? Write {choices}.")
    return classes[own[0]]
