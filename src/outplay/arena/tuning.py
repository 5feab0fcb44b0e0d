"""Tunes numeric options by self-play, with Spall's (1992) SPSA.

Each step nudges every option up or down at random, plays that version against its mirror image,
and moves all the options toward the winner. It costs the same however many options there are.
"""

import inspect
import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from outplay.arena.lineup import Entrant, Limits, Lineup
from outplay.arena.matches import play_out
from outplay.arena.openings import Openings
from outplay.arena.records import derived_seed
from outplay.arena.running.executors import Executor
from outplay.arena.schedule import Schedule, games_a_round
from outplay.arena.standings import Pairing, Tally
from outplay.errors import InputError
from outplay.game import Game
from outplay.loading.bots import recipe
from outplay.loading.games import split_spec
from outplay.loading.options import parse_options
from outplay.loading.positions import load_position
from outplay.text import plain_typography, suggestion

# Lengths are shares of an option's range. The exponents are those that Spall recommends.
NUDGE, NUDGE_DECAY = 0.2, 0.101
GAIN, GAIN_DECAY = 0.15, 0.602
SETTLING_SHARE = 0.1
AVERAGED_SHARE = 0.4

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
        value = self.low + _clipped(share) * (self.high - self.low)
        if self.is_whole:
            return math.floor(value + dither)
        digits = 3 - math.floor(math.log10(self.high - self.low))
        return min(max(round(value, digits), self.low), self.high)


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)


class Subject:
    """A game and a bot, of which versions with other options can be made."""

    def __init__(self, game: str, bot: str, position: str | None, moves: str | None) -> None:
        self._game, self._bot, self._place = game, bot, (position, moves)
        self.start: Game = load_position(game, position, moves)
        self._make_bot, bot_class, bot_options = recipe(bot)
        self.bot = self._make_bot(bot_options)
        self._classes = {"game": type(self.start), "bot": bot_class}
        self._options = {"game": parse_options(split_spec(game)[2]), "bot": bot_options}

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

    def spec(self, owner: Owner, values: dict[Knob, float]) -> str:
        """The GAME or BOT string with these values."""
        source, class_name, _ = split_spec(self._game if owner == "game" else self._bot)
        options = ",".join(f"{k}={v!r}" for k, v in self._changed(owner, values).items())
        return ":".join(part for part in (source, class_name, options) if part)

    def entrant(self, name: str, values: dict[Knob, float]) -> Entrant:
        """Only the bot's thinking sees a game's options: the referee keeps the game as given."""
        has_view = any(knob.owner == "game" for knob in values)
        view = load_position(self.spec("game", values), *self._place) if has_view else None
        return Entrant(name, self._make_bot(self._changed("bot", values)), view)


def spsa(
    start: Sequence[float],
    steps: int,
    rng: random.Random,
    advantage: Callable[[list[float], list[float]], float],
) -> Iterator[list[float]]:
    """The estimate after each step, in the unit cube. `advantage` runs from -1 to 1."""
    point, trail = list(start), []
    settling = SETTLING_SHARE * steps
    for step in range(1, steps + 1):
        nudge = NUDGE / step**NUDGE_DECAY
        gain = GAIN * ((settling + 1) / (settling + step)) ** GAIN_DECAY * NUDGE / nudge
        signs = [rng.choice((-1, 1)) for _ in point]
        plus, minus = (
            [_clipped(x + side * nudge * sign) for x, sign in zip(point, signs, strict=True)]
            for side in (1, -1)
        )
        push = gain * advantage(plus, minus)
        point = [_clipped(x + push * sign) for x, sign in zip(point, signs, strict=True)]
        # The last point is mostly the last games' luck; the mean of the recent ones is steadier.
        trail.append(point)
        del trail[: -math.ceil(AVERAGED_SHARE * step)]
        yield [sum(column) / len(trail) for column in zip(*trail, strict=True)]


class Tuner:
    def __init__(
        self,
        subject: Subject,
        knobs: Sequence[Knob],
        executor: Executor,
        limits: Limits,
        openings: Openings,
        seed: int,
        after_game: Callable[[], object],
    ) -> None:
        self._subject, self._knobs, self._executor, self._limits = subject, knobs, executor, limits
        self._openings, self._seed, self._after_game = openings, seed, after_game
        self._rounds = 0
        self._initial = {knob: knob.at(knob.start_share) for knob in knobs}
        self.values = self._initial
        """The best estimate so far."""
        self.steps = 0
        for share in (0, 1):  # a range that the bot or the game refuses is better found now
            subject.entrant("", {knob: knob.at(share) for knob in knobs})

    def tune(self, steps: int, games: int) -> None:
        rng = random.Random(derived_seed(self._seed, "spsa"))

        def advantage(*points: list[float]) -> float:
            dither = rng.random()
            plus, minus = (self._values_at(point, dither) for point in points)
            return 0.0 if plus == minus else 2 * self._play(plus, minus, games).score - 1

        for point in spsa([knob.start_share for knob in self._knobs], steps, rng, advantage):
            self.values, self.steps = self._values_at(point), self.steps + 1

    def check(self, games: int) -> Pairing:
        """The tuned values against the first ones, in games that had no part in choosing them."""
        return self._play(self.values, self._initial, games, ("tuned", "start"))

    def _values_at(self, point: list[float], dither: float = 0.5) -> dict[Knob, float]:
        return {knob: knob.at(x, dither) for knob, x in zip(self._knobs, point, strict=True)}

    def _play(
        self,
        first: dict[Knob, float],
        second: dict[Knob, float],
        games: int,
        names: tuple[str, str] = ("one version", "its mirror image"),
    ) -> Pairing:
        entrants = tuple(map(self._subject.entrant, names, (first, second)))
        players = self._subject.start.num_players
        schedule = Schedule([(0, 1)], players, games, self._openings, self._seed, self._rounds)
        self._rounds += math.ceil(games / games_a_round((0, 1), players))
        tally = Tally(names, games, self._seed, None)
        lineup = Lineup(self._subject.start, entrants, self._limits)
        play_out(self._executor, lineup, schedule, tally, self._after_game)
        return tally.result().pairings[0]
