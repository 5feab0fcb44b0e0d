"""The games and bots that were named at start-up. A request can only choose among them."""

import inspect
import itertools
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from outplay.bots.built_in.levels import STRENGTHS
from outplay.contract import hooks
from outplay.contract.hidden import declaration
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.formats.saved import file_format_of
from outplay.game import Game
from outplay.games import SERVED_OPTIONS, TITLES
from outplay.loading import files
from outplay.loading.bots import recipe
from outplay.loading.games import build, split_spec, with_options
from outplay.loading.options import parse_options
from outplay.text import suggestion
from outplay.web.game_options import Option, Range, options_of, read_allowed

BOTS = (*STRENGTHS, "auto", "uct", "random")

_NAMED_BOT = re.compile(r"\s*(\w[\w .+-]{0,39}?)\s*=(.*)", re.DOTALL)


OPTIONS: dict[str, dict[str, Option]] = {
    name: {key: Range(*limits) for key, limits in options.items()}
    for name, options in SERVED_OPTIONS.items()
}


def is_built_in(game: Game) -> bool:
    return type(game).__module__.startswith("outplay.")


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    title: str
    start: Game
    kind: str
    """As `SavedGame.game`, without the options."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """The options in its GAME string."""
    options: Mapping[str, Option] = field(default_factory=dict)
    """Those that a request may choose."""
    is_built: bool = False
    """Whether it came as a GAME string, and so can be built again."""

    @cached_property
    def has_secrets(self) -> bool:
        return bool(declaration.validate(self.start))

    @cached_property
    def is_dealt(self) -> bool:
        return declaration.is_dealt(self.start)

    def dealt(self, options: Mapping[str, Any], deal: int) -> Game:
        start: Game = self.start_with(options)
        dealing = Dealing.of_position(start)
        if self.is_built and self.is_users:
            dealing = Dealing(start, with_options(type(start), {**self.fixed, **options}))
        return dealing.deal(deal)  # type: ignore[no-any-return]

    @property
    def is_users(self) -> bool:
        return not is_built_in(self.start)

    @property
    def file_format(self) -> str | None:
        return file_format_of(self.start)

    def checked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        for key, value in options.items():
            if (allowed := self.options.get(key)) is None:
                advice = suggestion(key[:40], self.options)
                raise InputError(f"{self.name} has no option {key!r:.40} here. {advice}")
            if not allowed.holds(value):
                raise InputError(f"{key} must be {allowed}, but is {value!r:.40}.")
        return {key: self.options[key].own(value) for key, value in sorted(options.items())}

    def unchosen(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in options.items() if key not in self.options}

    def saved_as(self, options: Mapping[str, Any]) -> str:
        written = ",".join(f"{key}={value!r}" for key, value in {**self.fixed, **options}.items())
        return f"{self.kind}:{written}" if written else self.kind

    def start_with(self, options: Mapping[str, Any]) -> Game:
        if not options:
            return hooks.copy_of(self.start)  # type: ignore[no-any-return]
        try:
            return build(type(self.start), {**self.fixed, **options})
        except ValueError as error:
            if isinstance(error, InputError):
                raise
            chosen = ", ".join(f"{key}={value}" for key, value in options.items())
            raise InputError(f"{self.title} cannot start with {chosen}: {error}") from error

    def allowing(self, allowed: Mapping[str, list[Any]]) -> "Entry":
        """Each value is tried now, so that the person who has named it hears of a refusal."""
        options = options_of(type(self.start), self.fixed, allowed)
        if not options:
            return self
        defaults = {name: option.default for name, option in options.items()}
        for name, option in options.items():
            for value in option.choices:
                self.start_with(defaults | {name: value})
        start, fixed = self.start_with(defaults), {**self.fixed, **defaults}
        return replace(self, start=start, fixed=fixed, options={**self.options, **options})


class Registry:
    def __init__(
        self,
        games: Iterable[str | Game] = (),
        bots: Iterable[str] = (),
        options: Iterable[str] = (),
    ) -> None:
        """Games are GAME strings or starting positions. A bot is BOT, or NAME=BOT."""
        self.games: dict[str, Entry] = {}
        allowed = read_allowed(options)
        for game in games:
            entry = self._entry(game, allowed).allowing(allowed)
            self.games.setdefault(entry.name, entry)
        _require_taken(allowed, self.games.values())
        for name in TITLES:
            self.games.setdefault(name, self._entry(name, {}))
        extra: dict[str, Any] = {}
        for name, make in map(_bot_maker, bots):
            if extra.setdefault(name, make) is not make:
                raise InputError(f"Two bots are called {name}. Name each, as in --bot NAME=BOT.")
        self.bots = dict(map(_bot_maker, BOTS)) | extra
        """Each makes a new bot, since searches run at once."""

    def _entry(self, game: str | Game, allowed: Mapping[str, object]) -> Entry:
        spec = game if isinstance(game, str) else type(game).__name__
        start = files.dealing_of(game).start if isinstance(game, str) else game
        hooks.validate(start)
        if isinstance(game, str) and (name := spec.strip().lower()) in TITLES:
            return Entry(name, TITLES[name], start, name, options=OPTIONS.get(name, {}))
        source, _, written = split_spec(spec)
        fixed, class_name = parse_options(written), type(start).__name__
        is_named = isinstance(game, str) and source.lower() in TITLES
        stem = source.lower() if is_named else class_name.lower()
        title = TITLES[stem] if is_named else re.sub("(?<=[a-z])(?=[A-Z])", " ", class_name)
        # Text may be a path, which is not for clients to see.
        public = {k: v for k, v in fixed.items() if not re.search("['\"]", repr(v))}
        if shown := [f"{key}={value}" for key, value in public.items() if key not in allowed]:
            title += f" ({', '.join(shown)})"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name not in self.games and name not in TITLES)
        return Entry(
            name,
            title,
            start,
            stem if is_named else class_name,
            fixed,
            is_built=isinstance(game, str),
        )

    def game(self, name: str) -> Entry:
        if name not in self.games:
            raise InputError(f"Unknown game {name!r:.60}. {suggestion(name, self.games)}")
        return self.games[name]

    def require_bot(self, name: str) -> None:
        if name not in self.bots:
            raise InputError(f"Unknown bot {name!r:.60}. {suggestion(name, self.bots)}")


def _require_taken(allowed: Iterable[str], entries: Collection[Entry]) -> None:
    taken = [name for entry in entries for name in inspect.signature(type(entry.start)).parameters]
    for name in allowed:
        if name not in taken:
            hint = suggestion(name, taken) if entries else "Name the GAME whose option it is."
            raise InputError(f"No GAME that is named here has an option {name!r:.40}. {hint}")


def _bot_maker(text: str) -> tuple[str, Any]:
    named = _NAMED_BOT.fullmatch(text)
    spec = named[2] if named else text
    make, cls, options = recipe(spec)
    make(options)  # a wrong option is refused now
    kind = spec.partition(":")[0].strip().lower()
    name = named[1] if named else kind if kind in STRENGTHS else cls.__name__.lower()
    return name, partial(make, options)
