"""Finds what kind of game this is: by random play, and by what a search then meets."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from outplay.bots import spares
from outplay.bots.scope import MetChance, SumVaries, shows_chance
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import hooks
from outplay.engine.core.payoffs import Endings
from outplay.engine.probe import Probe
from outplay.native.memory import small_array
from outplay.native.random import first_state

T = TypeVar("T")

GAMES = 8
TIME_SHARE = 0.1
RANDOM_STATE = first_state(0)


class Kind(NamedTuple):
    """What is known so far. Chance, or an ending with another sum, may yet turn up."""

    players: int
    has_chance: bool
    endings: Endings = Endings()
    signature: int | None = None
    """Of the position, if games were played from it. An export finds the same."""

    @property
    def is_rivalry(self) -> bool:
        """Whether there are two players, and one's gain is the other's loss."""
        return self.players == 2 and not self.endings.sum_varies()

    @property
    def is_duel(self) -> bool:
        """Whether alpha-beta can search it."""
        return self.is_rivalry and not self.has_chance


class _Prober:
    def __init__(self, task: Task) -> None:
        self.search: Any = Probe(payoffs=small_array(float, count=hooks.MAX_PLAYERS))
        self.binding = task.bind(Probe)
        self.binding.embed_in(self.search)

    def close(self) -> None:
        self.binding.close()


def probe(task: Task, games: int = GAMES) -> Kind:
    shape = task.has_plain_binding and (_Prober, task.identity)
    prober = spares.take(shape) or _Prober(task)
    binding, search = prober.binding, prober.search
    search.games, search.endings.count, search.rules.met_chance = games, 0, False
    binding.set_root(task.game)
    search.rules.random_state = RANDOM_STATE
    with task.deadline.until(task.deadline.elapsed + TIME_SHARE * task.deadline.limit):
        task.run([(binding, search)])
    has_chance = search.rules.met_chance or shows_chance(task.game)
    endings = Endings.from_buffer_copy(search.endings)
    kind = Kind(task.game.num_players, has_chance, endings, search.signature)
    if shape:
        spares.keep(shape, prober)
    else:
        prober.close()
    return kind


def state_for(task: Task, kind: Kind, seed: int | None) -> int:
    """A random state. The position is part of it, or one seed would draw alike on every move."""
    if seed is not None and kind.signature is None:
        kind = probe(task)
    return first_state(seed, kind.signature or 0)


def counts_draws(game: object) -> bool:
    return hooks.defines(game, "repetition_key") or not hooks.defines(game, "evaluate")


def first_guess(task: Task) -> Kind:
    """As `probe`, but it plays only if that can change the search or tell what a draw is worth."""
    kind = Kind(task.game.num_players, shows_chance(task.game))
    return probe(task) if kind.is_duel or counts_draws(task.game) else kind


def as_duel(task: Task) -> Kind:
    """For a bot that takes nothing else. A game is played only to learn what a draw is worth."""
    known = counts_draws(task.game) and payoff_range(task.game)
    if known is False or (known and known.is_plain):
        return Kind(2, False)
    kind = probe(task, games=1)
    if kind.has_chance:
        raise MetChance(task.game)
    return kind


def by_kind(task: Task, work: Callable[[Kind], T], guess: Callable[[Task], Kind] = probe) -> T:
    """Do the work, and start it again each time that the game proves to be of another kind."""

    def attempts() -> T:
        kind = guess(task)
        while True:
            try:
                return work(kind)
            except MetChance:
                if kind.has_chance:
                    raise
                kind = kind._replace(has_chance=True)
            except SumVaries as error:
                if kind.endings.sum_varies():
                    raise
                kind = kind._replace(endings=error.endings)

    return task.carry_out(attempts)
