"""Determinization: the positions that one player cannot tell from the true one."""

import random
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from outplay.contract import hooks
from outplay.contract.guards import isolation
from outplay.contract.guards.surroundings import SEARCHED
from outplay.contract.hidden import declaration, generators, places
from outplay.contract.hidden.dealing import Dealer
from outplay.contract.hidden.declaration import Secrets
from outplay.contract.hidden.places import Holder, Place, SetOrder
from outplay.contract.values import contents
from outplay.contract.values.copying import copy_position
from outplay.contract.values.fields import fields_of
from outplay.contract.values.parts import parts_of
from outplay.errors import InputError, RulesError

SEED_NAMES = {"seed", "_seed"}


class Slot(NamedTuple):
    holder: Holder
    item: Any


def slots_of(game: Any, pool: Iterable[Place], set_order: SetOrder = iter) -> list[Slot]:
    return [
        Slot(holder, item)
        for place in pool
        for holder, entry in places.entries_of(game, place)
        for item in places.items_in(entry, set_order)
    ]


def fill(game: Any, pool: Iterable[Place], items: Iterable[Any], kept: Holder | str = "") -> None:
    """Put these in the pool's slots, in order, but for the slots of the holder that is `kept`."""
    supply = iter(items)

    def change(holder: Holder, entry: Any) -> Any:
        return entry if holder == kept else places.refilled(entry, supply)

    for place in pool:
        places.change_entries(game, place, change)


def shared_fields(game: Any, secrets: Secrets) -> list[str]:
    """The hidden ones that the game's own `copy` passes on, since play never changes them."""
    if not hooks.defines(game, "copy") or hasattr(game, "_outplay_library"):
        return []
    clone, paths = hooks.copy_of(game), generators.paths_in(game)
    names = {place.path[0] for place in secrets.places} | {p[0] for p in paths if len(p) > 1}
    parts = {name: [parts_of([getattr(each, name)]) for each in (game, clone)] for name in names}
    return sorted(name for name, (old, new) in parts.items() if not old.keys().isdisjoint(new))


def own_copy(game: Any, shared: Sequence[str]) -> Any:
    """One whose secrets can be changed."""
    clone = hooks.copy_of(game)
    for name in shared:
        object.__setattr__(clone, name, copy_position(getattr(clone, name), {id(clone): clone}))
    return clone


def _forget_seed(game: Any) -> None:
    """It would give the whole deal away. One that the rules read is for `check` to report."""
    for name in fields_of(game).keys() & SEED_NAMES:
        if name not in declaration.names_used(isolation.record_of(game), SEARCHED):
            object.__setattr__(game, name, None)


def _in_order(items: list[Any], game: Any) -> list[Any]:
    """Any order will do that depends on the items alone."""
    if set(map(type, items)) in ({int}, {str}):
        return sorted(items)
    return sorted(items, key=lambda item: contents.exactly(item, game))


def no_deal(game: object, viewer: int) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.outplay_could_hold() allows no deal at all of what player "
        f"{viewer} cannot see, so it rules out the true one. `outplay check` finds where."
    )


class Worlds:
    """What a viewer takes to be possible. Nothing that it gives depends on what they cannot see."""

    def __init__(self, game: Any, viewer: int, secrets: Secrets | None = None) -> None:
        """`secrets` are those that `validate` has found in this position."""
        self._secrets = secrets = secrets or declaration.validate(game)
        self._viewer, self._shared = viewer, shared_fields(game, secrets)
        self._game = own_copy(game, self._shared)
        _forget_seed(self._game)
        self._dealers = [self._dealer(pool) for pool in secrets.pools]

    def _unseen(self, game: Any, pool: Sequence[Place]) -> list[Slot]:
        return [slot for slot in slots_of(game, pool) if slot.holder != self._viewer]

    def _dealer(self, pool: Sequence[Place]) -> Dealer:
        """The items are sorted first, so that not even the rules can see how they lay."""
        game, viewer = self._game, self._viewer
        slots = self._unseen(game, pool)
        items = _in_order([slot.item for slot in slots], game)
        holders = [slot.holder for slot in slots]
        anyone = frozenset(holders)
        allowed = [anyone] * len(items)
        fill(game, pool, items, kept=viewer)
        if hooks.defines(game, "outplay_could_hold"):
            allowed = [
                frozenset(each for each in anyone if game.outplay_could_hold(viewer, each, item))
                for item in items
            ]
        return Dealer(holders, allowed)

    def _sorted(self, game: Any, pool: Sequence[Place]) -> list[Any]:
        items = [slot.item for slot in self._unseen(game, pool)]
        has_sets = any(
            isinstance(entry, places.SETS) for p in pool for _, entry in places.entries_of(game, p)
        )
        return _in_order(items, game) if has_sets else items

    def _world(self, deals: Iterable[list[int] | None], rng: random.Random) -> Any:
        world = own_copy(self._game, self._shared)
        for pool, deal in zip(self._secrets.pools, deals, strict=True):
            if deal is None:
                raise no_deal(world, self._viewer)
            items = self._sorted(world, pool)
            fill(world, pool, (items[number] for number in deal), kept=self._viewer)
        generators.reseed(world, rng)
        if self._secrets.redeals:
            world.outplay_redeal(self._viewer, rng)
        return world

    def first(self) -> Any:
        """Always the same one. A search starts from it, and so never holds the true position."""
        return self._world([each.any_deal() for each in self._dealers], random.Random(0))

    def draw(self, rng: random.Random) -> Any:
        return self._world([each.draw(rng) for each in self._dealers], rng)

    def scrambled(self, rng: random.Random) -> Any:
        """With any of the pool's items in each unseen slot, though the viewer may know better."""
        world = self._world([each.any_deal() for each in self._dealers], rng)
        for pool in self._secrets.pools:
            own = [slot.item for slot in slots_of(world, pool) if slot.holder == self._viewer]
            items = [*self._sorted(world, pool), *own]
            fill(world, pool, rng.sample(items, len(items)), kept=self._viewer)
        return world


def redealt(game: Any, viewer: int, rng: random.Random) -> Any:
    """A copy in which all that the viewer cannot see is drawn afresh."""
    if not declaration.secrets_of(game):
        return hooks.copy_of(game)
    return Worlds(game, viewer).draw(rng)


def redeal(game: Any, viewer: int, rng: random.Random | None = None) -> Any:
    """A copy in which all that this player cannot see is drawn afresh. The game is not changed."""
    hooks.validate(game)
    if type(viewer) is not int or not 0 <= viewer < game.num_players:
        raise InputError(
            f"viewer must be a player's number, 0 to {game.num_players - 1}, but is {viewer!r:.80}."
        )
    if not isinstance(rng, random.Random | None):
        raise InputError(f"rng must be a random.Random, but is {rng!r:.80}.")
    return redealt(game, viewer, rng or random.Random(random.getrandbits(64)))
