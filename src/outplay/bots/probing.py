"""Finds what kind of game this is: by random play, and by what a search then meets."""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from outplay.bots.scope import MetChance, SumVaries, shows_chance
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine.general.endings import Endings
from outplay.engine.general.probe import Probe
from outplay.engine.judge import differ
from outplay.native.memory import small_array
from outplay.native.random import first_state

T = TypeVar("T")

GAMES = 8
TIME_SHARE = 0.1


class Payoffs(NamedTuple):
    """Of the finished games that have been seen."""

    lowest: float
    highest: float
    lowest_sum: float
    highest_sum: float
    mean_sum: float

    @property
    def sum_varies(self) -> bool:
        return differ(self.lowest_sum, self.highest_sum, abs(self.lowest) + abs(self.highest))


@dataclasses.dataclass(frozen=True)
class Kind:
    """What is known so far. Chance, or an ending with another sum, may yet turn up."""

    players: int
    has_chance: bool
    payoffs: Payoffs | None = None

    @property
    def sum_varies(self) -> bool:
        return self.payoffs is not None and self.payoffs.sum_varies

    @property
    def payoff_sum(self) -> float | None:
        return self.payoffs and self.payoffs.lowest_sum

    @property
    def is_rivalry(self) -> bool:
        """Whether there are two players, and one's gain is the other's loss."""
        return self.players == 2 and not self.sum_varies

    @property
    def is_duel(self) -> bool:
        """Whether alpha-beta can search it."""
        return self.is_rivalry and not self.has_chance


def new_endings(known: Payoffs | None = None) -> Endings:
    seen = known or Payoffs(math.inf, -math.inf, math.inf, -math.inf, 0.0)
    return Endings(small_array(float, count=hooks.MAX_PLAYERS), int(known is not None), *seen)


def payoffs_in(endings: Endings) -> Payoffs | None:
    return Payoffs(*(getattr(endings, f) for f in Payoffs._fields)) if endings.count else None


def probe(task: Task, games: int = GAMES) -> Kind:
    binding, search = task.bind(Probe), Probe(games=games, endings=new_endings())
    binding.embed_in(search)
    binding.set_root(task.game)
    search.rules.random_state = first_state(0)
    with task.watch.until(task.watch.elapsed + TIME_SHARE * task.watch.limit):
        task.run([(binding, search)])
    binding.close()
    has_chance = search.rules.met_chance or shows_chance(task.game)
    return Kind(task.game.num_players, has_chance, payoffs_in(search.endings))


def first_guess(task: Task) -> Kind:
    """As `probe`, but it plays only if that can change the search or tell what a draw is worth."""
    game = task.game
    kind = Kind(game.num_players, shows_chance(game))
    counts_draws = hooks.defines(game, "repetition_key") or not hooks.defines(game, "evaluate")
    return probe(task) if kind.is_duel or counts_draws else kind


def payoff_sum(task: Task, games: int = GAMES) -> float | None:
    """None if no game was finished. Raises if the sum varies, or if a game meets chance."""
    kind = probe(task, games)
    if kind.has_chance:
        raise MetChance(task.game)
    require_constant_sum(task, kind.payoffs)
    return kind.payoff_sum


def require_constant_sum(task: Task, payoffs: Payoffs | None) -> None:
    if payoffs and payoffs.sum_varies:
        raise SumVaries(task.game, (payoffs.lowest_sum, payoffs.highest_sum))


def by_kind(task: Task, work: Callable[[Kind], T], guess: Callable[[Task], Kind] = probe) -> T:
    """Do the work, and start it again each time that the game proves to be of another kind."""

    def attempts() -> T:
        kind = guess(task)
        while True:
            try:
                return work(kind)
            except MetChance:
                revised = dataclasses.replace(kind, has_chance=True)
                if revised == kind:
                    raise
            except SumVaries as error:
                if kind.sum_varies:
                    raise
                lowest, highest = sorted(error.totals)
                middle = (lowest + highest) / 2
                payoffs = Payoffs(lowest / 2, highest / 2, lowest, highest, middle)
                revised = dataclasses.replace(kind, payoffs=payoffs)
            kind = revised

    return task.carry_out(attempts)
