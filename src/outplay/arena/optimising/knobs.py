"""The options that are tuned, and the versions of a game and a bot that have other values."""

import copy
import inspect
import itertools
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from outplay.arena.lineup import Entrant, entrant_of
from outplay.arena.optimising.spsa import clipped
from outplay.arena.remaking import maker_of
from outplay.bots.bot import Bot
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.loading.bots import recipe
from outplay.loading.games import split_spec
from outplay.loading.options import parse_options
from outplay.loading.positions import load_start, play_texts, texts_in
from outplay.text import construct, plain_typography, shown, suggestion

Ranges = Mapping[str, tuple[float, float]] | Iterable[str]
"""By name, or each as NAME=LOW..HIGH."""
Owner = Literal["bot", "game"]
_RANGE = re.compile(r"\s*([\w-]+)\s*=\s*(\S+?)\s*\.\.\s*(\S+)\s*")


@dataclass(frozen=True)
class Knob:
    owner: Owner
    name: str
    low: float
    high: float
    start: float
    is_whole: bool

    @property
    def start_share(self) -> float:
        return (self.start - self.low) / (self.high - self.low)

    def at(self, share: float, dither: float = 0.5) -> float:
        """A whole option is rounded at `dither`, so that it feels even a small nudge on average."""
        value = self.low + clipped(share) * (self.high - self.low)
        if self.is_whole:
            return math.floor(value + dither)
        digits = 3 - math.floor(math.log10(self.high - self.low))
        return min(max(round(value, digits), self.low), self.high)


class Subject:
    """A game and a bot, of which versions with other options can be made."""

    def __init__(self, game: Any, bot: Any, position: str | None, moves: str | None) -> None:
        self._game, self._place = game, (position, moves)
        given: dict[Owner, Any] = {"game": game, "bot": bot}
        self._specs = {
            k: os.fspath(v) for k, v in given.items() if isinstance(v, str | os.PathLike)
        }
        if position is not None and "game" not in self._specs:
            raise InputError("`position` goes with a GAME string. Pass the position itself.")
        spec = self._specs.get("game")
        game_options = parse_options(split_spec(spec)[2]) if spec else getattr(game, "keywords", {})
        self._make_bot, bot_class, bot_options = _bot_recipe(bot)
        self._options = {"game": game_options, "bot": bot_options}
        self.dealing, self.bot = self._dealing({}), self._make_bot(bot_options)
        self._classes = {"game": type(self.dealing.start), "bot": bot_class}

    def _dealing(self, values: dict[Knob, float]) -> Dealing:
        if "game" in self._specs:
            spec = self.spec("game", values) if values else self._specs["game"]
            return load_start(str(spec), *self._place)
        dealing = maker_of(self._game, bool(values))(self._changed("game", values))
        texts = texts_in(self._place[1])
        return Dealing(play_texts(dealing.start, texts)) if texts else dealing

    def knobs(self, of_bot: Ranges, of_game: Ranges) -> list[Knob]:
        knobs = [self.knob("bot", text) for text in _as_texts(of_bot)]
        knobs += [self.knob("game", text) for text in _as_texts(of_game)]
        for first, second in itertools.combinations(knobs, 2):
            if (first.owner, first.name) == (second.owner, second.name):
                raise InputError(f"The {first.owner}'s option {first.name!r} is given twice.")
        return knobs

    def knob(self, owner: Owner, text: str) -> Knob:
        """From `NAME=LOW..HIGH`. It starts at the value that the option has now."""
        found = _RANGE.fullmatch(plain_typography(text))
        try:
            assert found
            name, low, high = found[1].replace("-", "_"), float(found[2]), float(found[3])
        except (AssertionError, ValueError):
            raise InputError(
                f"Cannot read {text!r}: write NAME=LOW..HIGH, as in exploration=0.1..2.0."
            ) from None
        if not (low < high and math.isfinite(high - low)):
            raise InputError(f"In {text!r}, LOW must be below HIGH, and both must be finite.")
        start = self._present_value(owner, name)
        if start is not None and (isinstance(start, bool) or not isinstance(start, int | float)):
            raise InputError(f"Only a number can be tuned, and {name} is {start!r}.")
        is_whole = not isinstance(start, float) and not re.search("[.eE]", found[2] + found[3])
        if start is None:
            start = (low + high) // 2 if is_whole else (low + high) / 2
        if not low <= start <= high:
            raise InputError(
                f"{name} is {start:g} now, outside {low:g}..{high:g}. Widen the range, or give "
                f"another start in {owner.upper()}, after a colon."
            )
        return Knob(owner, name, low, high, start, is_whole)

    def _present_value(self, owner: Owner, name: str) -> Any:
        cls = self._classes[owner]
        parameters = inspect.signature(cls).parameters
        given = {key.replace("-", "_"): value for key, value in self._options[owner].items()}
        if name in given:
            return given[name]
        if name not in parameters:
            hint = suggestion(name, parameters)
            raise InputError(f"The {owner} {cls.__name__} has no option {name!r}. {hint}")
        return parameters[name].default

    def _changed(self, owner: Owner, values: dict[Knob, float]) -> dict[str, Any]:
        given = {key.replace("-", "_"): value for key, value in self._options[owner].items()}
        return given | {knob.name: value for knob, value in values.items() if knob.owner == owner}

    def spec(self, owner: Owner, values: dict[Knob, float]) -> str | None:
        """The GAME or BOT string with these values. None for what was not given as a string."""
        if owner not in self._specs:
            return None
        source, class_name, _ = split_spec(self._specs[owner])
        options = ",".join(f"{k}={v!r}" for k, v in self._changed(owner, values).items())
        return ":".join(part for part in (source, class_name, options) if part)

    def entrant(self, name: str, values: dict[Knob, float]) -> Entrant:
        """Only the bot's thinking sees a game's options: the referee keeps the game as given."""
        has_view = any(knob.owner == "game" for knob in values)
        view = self._dealing(values) if has_view else None
        return Entrant(name, self._make_bot(self._changed("bot", values)), view)


def _bot_recipe(bot: Any) -> tuple[Callable[[dict[str, Any]], Any], type, dict[str, Any]]:
    if isinstance(bot, str | os.PathLike):
        return recipe(os.fspath(bot))
    if isinstance(bot, type):
        return partial(construct, bot, bot.__name__), bot, {}
    entrant_of(bot)  # which refuses what is no bot

    def changed(options: dict[str, Any]) -> Any:
        version = copy.copy(bot)
        for name, value in options.items():
            setattr(version, name, value)
        if isinstance(version, Bot):
            version.__post_init__()
        return version

    names = inspect.signature(type(bot)).parameters
    return changed, type(bot), {name: getattr(bot, name) for name in names if hasattr(bot, name)}


def _as_texts(ranges: Ranges) -> list[str]:
    if not isinstance(ranges, Mapping):
        return [ranges] if isinstance(ranges, str) else list(map(str, ranges))
    try:
        return [f"{name}={low}..{high}" for name, (low, high) in ranges.items()]
    except (TypeError, ValueError):
        form = "{'exploration': (0.1, 2.0)}"
        raise InputError(f"Give each range as in {form}, not {shown(ranges)}.") from None
