"""The options of one depth-first search."""

from collections.abc import Callable
from ctypes import addressof
from dataclasses import asdict, fields
from operator import attrgetter, is_
from typing import Any, NamedTuple

from outplay.bots import options
from outplay.engine.core.config import Config, Tunables
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.core.skill import Skill
from outplay.native.rules import Rules

USUAL_SAMPLES = 36
"""For a bot that is not told: two dice are still counted in full."""
USUAL_CONFIG = Config(**asdict(Tunables()))


def config_reader(tunables: Any) -> Callable[[object], Config]:
    """A function that checks a bot's options of this dataclass, and gives them as a `Config`."""
    known = fields(tunables)
    read = attrgetter(*(field.name for field in known))
    defaults = read(tunables())

    def config_of(bot: object) -> Config:
        values = read(bot)
        if all(map(is_, values, defaults)):
            return USUAL_CONFIG
        config = Config.from_buffer_copy(USUAL_CONFIG)
        for field, value in zip(known, values, strict=True):
            setattr(config, field.name, options.tunable(field, value))
        return config

    return config_of


def games_own(rules: Rules) -> Evaluator:
    """The game's `evaluate`, if it has one."""
    return Evaluator(rules.has_evaluate, rules.evaluate_hook, addressof(rules))


class Plan(NamedTuple):
    depth: int | None = None
    nodes: int | None = None
    leaps: bool = False
    """Whether to go to `depth` in one iteration."""
    evaluator: Callable[[Rules], Evaluator] | None = games_own
    """Makes one thread's leaf evaluator. With none, all unfinished positions are draws."""
    uses_network: bool = True
    """Whether the bot's network, if it has one, takes that evaluator's place."""
    config: Config = USUAL_CONFIG
    skill: Skill = Skill()
    quiescence: bool = True
    strict_depth: bool = False
    """Whether the table must leave the value exactly what it is at that depth without one."""
    prunes_root: bool = True
    """If not, every root move gets its exact value."""
    has_bounds: bool = False
    """Whether the result is to have `bounds`."""

    # Alpha-beta's
    threads: int = 1
    lines: int = 1
    table: bool = True
    aspiration: bool = True
    techniques: tuple[bool, ...] = (True, True, True, True)
    """The fields of `Techniques`. None is used with `strict_depth`, or without `prunes_root`."""

    # Expectimax's and max-n's
    samples: int | None = None
    seed: int | None = None
    star: int = 2
    best_reply: bool = False
    first_of_ties: bool = False
    """Whether max-n, having proven a move, should look for an earlier one that is as good."""

    @property
    def meaning(self) -> tuple[object, ...]:
        """All that changes what an entry of the table means."""
        values = (
            self.evaluator,
            self.uses_network,
            self.quiescence,
            self.strict_depth,
            self.prunes_root,
        )
        return *values, self.techniques, self.samples, self.best_reply, bytes(self.config)
