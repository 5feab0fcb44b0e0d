"""A fresh deal for each new game, which a number brings back."""

import inspect
import logging
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakSet

from outplay.contract import hooks
from outplay.contract.guards import isolation, quiet, trials
from outplay.contract.hidden import declaration, generators
from outplay.contract.hidden.worlds import SEED_NAMES, redealt
from outplay.contract.values import luck
from outplay.errors import RulesError

DEAL_BITS = 63
REDEAL_ROUNDS = 4
SET_UPS_COMPARED = 4

_SEEDING = threading.RLock()
_told: WeakSet[type] = WeakSet()


class Dealing(NamedTuple):
    """Where a game's starting positions come from. With only a `start`, all are that one."""

    start: Any
    make: Callable[..., Any] | None = None
    """Builds the game again."""
    redeals: bool = False
    """For a position, which cannot be built again: whether its secrets are drawn afresh."""

    @classmethod
    def of_maker(cls, make: "partial[Any]", first: Any) -> "Dealing":
        """`first` is what it has made. The start is deal 0, so that every run has the same."""
        if not declaration.is_dealt(first) or hasattr(first, "_outplay_library"):
            return cls(first)
        start = built(make, 0)
        if varying := _differences(start, built(make, 0)):
            raise RulesError(
                f"A deal of {type(start).__name__} cannot be made again: {varying} came out "
                "differently from one seed. Let __init__ take a `seed`, and draw from "
                "random.Random(seed)."
            )
        return cls(start, make)

    @classmethod
    def of_position(cls, game: Any) -> "Dealing":
        """Another library's game deals by its chance nodes."""
        is_ours = not hasattr(game, "_outplay_library")
        return cls(game, redeals=is_ours and bool(declaration.secrets_of(game)))

    @property
    def is_fresh(self) -> bool:
        return self.make is not None or self.redeals

    def deal(self, number: int | None) -> Any:
        if number is None or not self.is_fresh:
            return hooks.copy_of(self.start)
        if self.make:
            return built(self.make, number)
        game, rng = self.start, random.Random(number)
        for viewer in [*range(game.num_players)] * REDEAL_ROUNDS:
            game = redealt(game, viewer, rng)
        return game


def new_deal() -> int:
    return random.SystemRandom().getrandbits(DEAL_BITS)


def lacks_seed(make: Any) -> bool:
    """Whether it takes a `seed`, and has not been given one."""
    taken = inspect.signature(make).parameters
    return "seed" in taken and "seed" not in getattr(make, "keywords", {})


def built(make: Any, number: int) -> Any:
    with _seeded(number):
        if not lacks_seed(make):
            return make()
        try:
            return make(seed=number)
        except ValueError:  # NumPy's older generators take only 32 bits
            return make(seed=number % 2**32)


@contextmanager
def _seeded(number: int) -> Iterator[None]:
    """The modules are seeded for a while, and so is a new generator that is given no seed."""
    import numpy.random  # the game may import it only now

    source, owner = random.Random(f"deal {number}"), threading.get_ident()
    own_seed, own_bits = random.Random.seed, numpy.random.bit_generator.randbits  # type: ignore[attr-defined]

    def bits(count: int) -> Any:
        return source.getrandbits(count) if threading.get_ident() == owner else own_bits(count)

    def seed(rng: Any, a: Any = None, version: int = 2) -> None:
        own_seed(rng, bits(128) if a is None else a, version)

    with _SEEDING, luck.Generators(()).kept(), ExitStack() as stack:
        random.seed(bits(128))
        numpy.random.seed([bits(32) for _ in range(4)])
        patches = (random.Random, "seed", seed), (numpy.random.bit_generator, "randbits", bits)
        for holder, name, replacement in patches:
            stack.callback(setattr, holder, name, getattr(holder, name))
            setattr(holder, name, replacement)
        yield


def _differences(game: Any, other: Any) -> str:
    return trials.differing(trials.field_keys(game), trials.field_keys(other))


def maker_of_class(game: Any) -> Any:
    """Its class, if that draws random numbers in a set-up that needs no arguments. Or else None."""
    cls = type(game)
    if hasattr(game, "_outplay_library") or cls.__module__.startswith("outplay."):
        return None
    if not isolation.record_of(game).around(("__init__", "__post_init__")).may_draw:
        return None
    try:
        inspect.signature(cls).bind(**({"seed": 0} if lacks_seed(cls) else {}))
    except (TypeError, ValueError):
        return None
    return cls


def ambiguity(game: Any) -> str | None:
    """What to tell the author of a random set-up that is neither declared secret nor open."""
    if getattr(game, "outplay_hidden", None) is not None or hooks.defines(game, "outplay_redeal"):
        return None
    if (make := maker_of_class(game)) is None:
        return None
    try:
        with quiet.silenced():
            first, *others = map(
                trials.field_keys, (built(make, n) for n in range(SET_UPS_COMPARED))
            )
    except Exception:  # it is for whoever builds the game to meet
        return None
    drawing = {path[0] for path in generators.paths_in(game) if len(path) == 1} | SEED_NAMES
    names = sorted({n for each in others for n in first if each.get(n) != first[n]} - drawing)
    if not names:
        return None
    return (
        f"The set-up of {type(game).__name__} is random: "
        f"{' and '.join(f'`self.{name}`' for name in names)} "
        f"{'varies' if len(names) == 1 else 'vary'}, and bots see all of it. If any of it is face "
        f'down, say so, as in outplay_hidden = {{"{names[0]}": outplay.NOBODY}}, or outplay.OWNER '
        "for hands. If it is all face up, write outplay_hidden = {}."
    )


def mention_ambiguity(game: Any) -> None:
    """Once for each class."""
    if type(game) not in _told:
        _told.add(type(game))
        if message := ambiguity(game):
            logging.getLogger("outplay").warning(f"outplay: {message}")
