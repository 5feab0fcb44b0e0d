"""A registered bot's search, held to the server's limits, and its result as the API gives it."""

import contextlib
import dataclasses
import itertools
import math
import threading
from collections.abc import Callable, Iterator
from typing import Any

from outplay.analysis import reporting
from outplay.analysis.judging import SECONDS_A_MOVE, Judge, has_value, value_in
from outplay.analysis.scale import Scale, scale_of
from outplay.bots import casual
from outplay.bots.bot import DEFAULT_SECONDS, Bot
from outplay.bots.built_in.auto import Auto
from outplay.bots.built_in.depth_first import AlphaBeta
from outplay.bots.built_in.levels import Level
from outplay.contract import hooks
from outplay.contract.hidden.sight import Sight
from outplay.contract.repetition import History
from outplay.errors import EngineError, InputError, LimitError, UnsupportedGameError
from outplay.loading.bots import Guest, NamedLevel
from outplay.protocols.external import External
from outplay.result import Result
from outplay.text.stored import finite
from outplay.web import schemas
from outplay.web.registry import Entry, Registry
from outplay.web.serving.limits import Limits


class Searcher:
    def __init__(self, registry: Registry, limits: Limits) -> None:
        self._registry, self._limits = registry, limits
        self._scales: dict[tuple[Entry, int], Scale | None] = {}

    def check(self, body: schemas.SearchRequest) -> None:
        self._registry.require_bot(body.bot)
        if body.seconds is not None and body.seconds > self._limits.seconds:
            raise LimitError(
                f"`seconds` is {body.seconds:g}, but this server's limit is "
                f"{self._limits.seconds:g}."
            )

    def search(
        self,
        body: schemas.SearchRequest,
        game: Any,
        stop: threading.Event,
        on_progress: Callable[[Result], object] = lambda _: None,
        history: History | None = None,
        player: int | None = None,
    ) -> Result:
        with _as_bots_fault():
            bot = self._registry.bots[body.bot]()
        if isinstance(bot, NamedLevel):
            bot = bot.bot_for(game)
        if isinstance(bot, Bot):
            self._hold_to_limits(bot, body)
        else:
            bot = Guest(bot)
        arguments: dict[str, Any] = {"stop": stop, "on_progress": on_progress, "history": history}
        if hooks.is_simultaneous(game):
            arguments["player"] = player
        if body.lines > 1 and type(bot) is Auto and hooks.defines(game, "evaluate"):
            with contextlib.suppress(UnsupportedGameError):  # chance, or not two rivals
                return _alphabeta(bot, body.lines).search(game, **arguments)
        with contextlib.ExitStack() as stack:
            if isinstance(bot, External):
                stack.callback(bot.close)
                stack.enter_context(_as_bots_fault())
            return casual.choose(game, bot, **arguments)

    def _hold_to_limits(self, bot: Bot, body: schemas.SearchRequest) -> None:
        most = self._limits.seconds
        counts = (getattr(bot, name, None) for name in ("depth", "nodes", "simulations"))
        is_untimed = isinstance(bot, Level) or any(counts)
        seconds = bot.seconds if body.seconds is None else body.seconds
        if seconds is not None or is_untimed or most < DEFAULT_SECONDS:
            bot.seconds = most if seconds is None else min(seconds, most)
        bot.memory_mb = min(bot.memory_mb, self._limits.memory_mb)
        bot.reuse = False
        if body.seed is not None:
            bot.seed = body.seed

    def described(self, name: str, game: Any, result: Result, player: int | None) -> schemas.Result:
        # The game's `outplay_reasons` might speak of what the player cannot see.
        world = game if player is None else Sight(game, player).world
        record = reporting.as_json(world, result)
        advantage = self._advantage(self._registry.games[name], game, result, player or 0)
        return schemas.Result(**finite(record), advantage=advantage)

    def withheld(self, move: str, result: Result) -> schemas.Result:
        """Even the amount of work might tell how many cards were playable."""
        nothing = Result(move=move, value=0.0, compiled=result.compiled, resigns=result.resigns)
        return schemas.Result(**vars(nothing), reasons=[], advantage=None)

    def _advantage(self, entry: Entry, game: Any, result: Result, player: int) -> float | None:
        # Without `evaluate`, an unfinished tree search gives a draw whoever is ahead.
        has_grounds = result.proven or result.simulations or hooks.defines(game, "evaluate")
        scale = self.scale(entry, game.num_players) if has_value(result) and has_grounds else None
        if scale is None:
            return None
        value = value_in(result, game, scale)
        first_players = scale.for_opponent(value) if player > 0 else value
        standing = scale.standing(first_players) if first_players else math.nan
        return standing if math.isfinite(standing) else None

    def judged(
        self, body: schemas.PositionRequest, game: Any, history: History, move: Any
    ) -> schemas.Verdict:
        scale = self.scale(self._registry.games[body.game], game.num_players)
        if scale is None or hooks.is_simultaneous(game):
            return schemas.Verdict()
        limits = self._limits
        bot = Auto(seconds=min(SECONDS_A_MOVE, limits.seconds), memory_mb=limits.memory_mb)
        verdict = Judge(bot, scale).verdict(len(body.moves), game, move, history)
        said = schemas.Verdict(mark=verdict.mark, loss=verdict.loss, better=verdict.better)
        is_known = verdict.player == 0 or scale.total is not None
        if is_known and verdict.standing is not None and verdict.loss is not None:
            sign = -1 if verdict.player else 1
            said.before = sign * (verdict.standing + 2 * verdict.loss)
            said.after = sign * verdict.standing
        return said

    def scale(self, entry: Entry, players: int) -> Scale | None:
        """One for all of a game's positions, so that a graph's points can be compared."""
        if (entry, players) not in self._scales:
            changes = ({name: v} for name, option in entry.options.items() for v in option.choices)
            starts = map(entry.start_with, itertools.chain([{}], changes))
            start = next((each for each in starts if each.num_players == players), None)
            self._scales[entry, players] = None if start is None else scale_of(start, start)
        return self._scales[entry, players]


def _alphabeta(auto: Auto, lines: int) -> AlphaBeta:
    names = (each.name for each in dataclasses.fields(AlphaBeta))
    return AlphaBeta(lines=lines, **{n: getattr(auto, n) for n in names if hasattr(auto, n)})


@contextlib.contextmanager
def _as_bots_fault() -> Iterator[None]:
    """A bot's file or program may have gone since the start. Its path is not for the client."""
    try:
        yield
    except InputError as error:
        raise EngineError(str(error)) from error
