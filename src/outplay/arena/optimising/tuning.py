"""`outplay.tune`: better values for numeric options, by self-play and SPSA."""

import dataclasses
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from outplay.arena import matches
from outplay.arena.defaults import MAX_MOVES, TIMEOUT
from outplay.arena.lineup import Limits, Lineup, read_limits
from outplay.arena.matches import play_out
from outplay.arena.openings import Openings
from outplay.arena.optimising.knobs import Knob, Owner, Ranges, Subject
from outplay.arena.optimising.spsa import spsa
from outplay.arena.records import derived_seed
from outplay.arena.reports import columns, margin, signed
from outplay.arena.running.choice import executor_for
from outplay.arena.running.executors import Executor
from outplay.arena.schedule import Schedule, games_a_round
from outplay.arena.standings import Tally
from outplay.arena.statistics.figures import Pairing
from outplay.bots import options
from outplay.contract.display.notebook import ShownAsText
from outplay.errors import InputError

MAX_STEPS = 100_000


@dataclass(frozen=True)
class Tuning(ShownAsText):
    steps: int
    seed: int
    games: int
    """How many have been played."""
    planned: int
    values: dict[Knob, float]
    game: str | None
    bot: str | None
    """The GAME and BOT strings with the tuned values, where strings were given."""
    check: Pairing | None
    """The tuned values against the first ones."""

    @property
    def bot_options(self) -> dict[str, float]:
        return self._of("bot")

    @property
    def game_options(self) -> dict[str, float]:
        return self._of("game")

    def _of(self, owner: Owner) -> dict[str, float]:
        return {knob.name: value for knob, value in self.values.items() if knob.owner == owner}

    def as_json(self) -> dict[str, Any]:
        return {
            "steps": self.steps,
            "seed": self.seed,
            "options": [
                {"of": knob.owner, "name": knob.name, "start": knob.start, "value": value}
                for knob, value in self.values.items()
            ],
            "game": self.game,
            "bot": self.bot,
            "check": self.check and dataclasses.asdict(self.check),
        }

    def table(self) -> list[str]:
        rows = [("option", "range", "start", "tuned")]
        for knob, value in self.values.items():
            rows.append(
                (knob.name, f"{knob.low:g}..{knob.high:g}", f"{knob.start:g}", f"{value:g}")
            )
        return columns(rows)

    def text(self, quoted: Callable[[str], str] = str) -> str:
        lines = [f"{self.steps:,} steps, seed {self.seed}", *self.table(), ""]
        specs = ("BOT", self.bot_options and self.bot), ("GAME", self.game_options and self.game)
        lines += [f"{label}: {quoted(spec)}" for label, spec in specs if isinstance(spec, str)]
        if check := self.check:
            lines.append(
                f"tuned against start, in {check.games:,} games: {check.score:.1%}, "
                f"{signed(check.elo)} +/- {margin(check.elo_error)} Elo"
            )
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.text()


def tune(
    game: Any,
    bot: Any,
    *,
    bot_options: Ranges = (),
    game_options: Ranges = (),
    steps: int = 100,
    games: int = 16,
    check: int = 200,
    seed: int | None = None,
    position: str | None = None,
    moves: str | None = None,
    openings: Any = None,
    seconds: float | None = None,
    clock: str | float | tuple[float, float] | None = None,
    timeout: float = TIMEOUT,
    max_moves: int = MAX_MOVES,
    jobs: int | None = None,
    scheduler: Any = None,
    on_progress: Callable[[Tuning], object] | None = None,
) -> Tuning:
    """Tune a bot's or a game's numeric options, each within a range: {"exploration": (0.1, 2.0)}.

    The game and the bot are each a string, a class or an object. `games` are played for each step,
    and `check` at the end between the tuned values and the first.
    """
    subject = Subject(game, bot, position, moves)
    start = (dealing := matches.starting_position(subject.dealing)).start
    if not (knobs := subject.knobs(bot_options, game_options)):
        raise InputError("Say what to tune, as in bot_options={'exploration': (0.1, 2.0)}.")
    games = options.whole("games", games, 2, matches.MAX_GAMES)
    if start.num_players > 2:
        games += -games % start.num_players  # whole rounds, so that each side has each seat
    elif games % 2:
        raise InputError(f"games must be even, so that each side has each seat, but is {games}.")
    total = options.whole("steps", steps, most=MAX_STEPS) * games
    total += options.whole("check", check, 0, matches.MAX_GAMES)
    limits, seed = read_limits(seconds, clock, timeout, max_moves), matches.chosen_seed(seed)
    source = matches.schedule_for(dealing, [(0, 1)], total, openings, seed).openings
    played = 0

    def so_far(verdict: Pairing | None = None) -> Tuning:
        specs = subject.spec("game", tuner.values), subject.spec("bot", tuner.values)
        return Tuning(tuner.steps, seed, played, total, tuner.values, *specs, verdict)

    def after_game(count: int = 1) -> None:
        nonlocal played
        played += count
        if on_progress:
            on_progress(so_far())

    with executor_for(jobs, scheduler, [subject.bot]) as executor:
        tuner = Tuner(subject, knobs, executor, limits, source, seed, after_game)
        after_game(0)
        tuner.tune(steps, games)
        return so_far(tuner.check(check) if check else None)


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
        players = self._subject.dealing.start.num_players
        schedule = Schedule([(0, 1)], players, games, self._openings, self._seed, self._rounds)
        self._rounds += math.ceil(games / games_a_round((0, 1), players))
        tally = Tally(names, games, self._seed, None)
        lineup = Lineup(self._subject.dealing, entrants, self._limits)
        play_out(self._executor, lineup, schedule, tally, self._after_game)
        return tally.result().pairings[0]
