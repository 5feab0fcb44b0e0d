"""The games and bots that were named at start-up. A request can only choose among them."""

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from outplay.bots.levels import STRENGTHS
from outplay.contract import hooks
from outplay.errors import InputError
from outplay.formats.saved import file_format_of
from outplay.game import Game
from outplay.loading import files
from outplay.loading.bots import recipe
from outplay.loading.games import split_spec
from outplay.loading.options import parse_options
from outplay.text import suggestion

TITLES = {
    "chess": "Chess",
    "checkers": "Checkers",
    "go": "Go",
    "pinpoint": "Pinpoint",
    "connect4": "Connect Four",
    "tictactoe": "Tic-tac-toe",
}
BOTS = (*STRENGTHS, "auto", "uct", "random")

_NAMED_BOT = re.compile(r"\s*(\w[\w .+-]{0,39}?)\s*=(.*)", re.DOTALL)


class Range(NamedTuple):
    default: float
    min: float
    max: float
    step: float = 1

    def holds(self, value: Any) -> bool:
        is_number = type(value) in (int, float)
        return is_number and self.min <= value <= self.max and value % self.step == 0


# Rules are compiled anew for each value of a constant, so these are few. Komi is no constant.
OPTIONS = {
    "go": {
        "size": Range(19, 2, 19),
        "komi": Range(7.5, -361, 361, 0.5),
        "handicap": Range(0, 0, 9),
    },
    "pinpoint": {"players": Range(2, 2, 4)},
}


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    title: str
    start: Game
    saved_as: str
    """As `SavedGame.game`."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """The options in its GAME string."""
    options: Mapping[str, Range] = field(default_factory=dict)
    """Those that a request may choose."""

    @property
    def is_users(self) -> bool:
        return not type(self.start).__module__.startswith("outplay.")

    @property
    def file_format(self) -> str | None:
        return file_format_of(self.start)

    def checked(self, options: Mapping[str, Any]) -> dict[str, float]:
        for key, value in options.items():
            if (allowed := self.options.get(key)) is None:
                advice = suggestion(key[:40], self.options)
                raise InputError(f"{self.name} has no option {key!r:.40} here. {advice}")
            if not allowed.holds(value):
                steps = "a whole number" if allowed.step == 1 else f"a multiple of {allowed.step}"
                raise InputError(
                    f"{key} must be {steps} from {allowed.min} to {allowed.max}, "
                    f"but is {value!r:.40}."
                )
        return {key: int(v) if v % 1 == 0 else v for key, v in sorted(options.items())}

    def start_with(self, options: Mapping[str, Any]) -> Game:
        game: Game = type(self.start)(**options) if options else hooks.copy_of(self.start)
        return game


class Registry:
    def __init__(self, games: Iterable[str | Game] = (), bots: Iterable[str] = ()) -> None:
        """Games are GAME strings or starting positions. A bot is BOT, or NAME=BOT."""
        self.games: dict[str, Entry] = {}
        for game in (*games, *TITLES):
            entry = self._entry(game)
            self.games.setdefault(entry.name, entry)
        extra: dict[str, Any] = {}
        for name, make in map(_bot_maker, bots):
            if extra.setdefault(name, make) is not make:
                raise InputError(f"Two bots are called {name}. Name each, as in --bot NAME=BOT.")
        self.bots = dict(map(_bot_maker, BOTS)) | extra
        """Each makes a new bot, since searches run at once."""

    def _entry(self, game: str | Game) -> Entry:
        spec = game if isinstance(game, str) else type(game).__name__
        start = files.start_of(game) if isinstance(game, str) else game
        hooks.validate(start)
        if isinstance(game, str) and (name := spec.strip().lower()) in TITLES:
            return Entry(name, TITLES[name], start, name, options=OPTIONS.get(name, {}))
        source, _, written = split_spec(spec)
        fixed, class_name = parse_options(written), type(start).__name__
        is_built_in = isinstance(game, str) and source.lower() in TITLES
        stem = source.lower() if is_built_in else class_name.lower()
        title = TITLES[stem] if is_built_in else re.sub("(?<=[a-z])(?=[A-Z])", " ", class_name)
        # Text may be a path, which is not for clients to see.
        if shown := [f"{key}={v}" for key, v in fixed.items() if not re.search("['\"]", repr(v))]:
            title += f" ({', '.join(shown)})"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in self.games and name not in TITLES)
        saved_as = files.name_of(spec, start) if isinstance(game, str) else class_name
        return Entry(name, title, start, saved_as, fixed)

    def game(self, name: str) -> Entry:
        if name not in self.games:
            raise InputError(f"Unknown game {name!r:.60}. {suggestion(name, self.games)}")
        return self.games[name]

    def require_bot(self, name: str) -> None:
        if name not in self.bots:
            raise InputError(f"Unknown bot {name!r:.60}. {suggestion(name, self.bots)}")


def _bot_maker(text: str) -> tuple[str, Any]:
    named = _NAMED_BOT.fullmatch(text)
    spec = named[2] if named else text
    make, cls, options = recipe(spec)
    make(options)  # a wrong option is refused now
    kind = spec.partition(":")[0].strip().lower()
    name = named[1] if named else kind if kind in STRENGTHS else cls.__name__.lower()
    return name, partial(make, options)
