"""Looks for secrets that survive a redeal. That shows only across many deals, so it plays its own.

These are tests of likely mistakes, and no proof: a field may hold a secret in a form that none of
them knows.
"""

import contextlib
import math
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from numbers import Real
from typing import Any, NamedTuple

from outplay.contract import hooks, notation
from outplay.contract.guards import isolation
from outplay.contract.guards.surroundings import SEARCHED
from outplay.contract.hidden import deals, declaration, generators, places, worlds
from outplay.contract.hidden.observations import Observer
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of

DEALS = 60
LEAST_DEALS = 16
"""In which a pattern must hold without fail."""
PLIES = 200
REDEALS = 3
ERRORS = 6
MAX_LEAVES = 400

Where = tuple[str, places.Holder]
"""A hidden place, and whose entry of it."""
Hidden = dict[Where, list[Any]]


class Sample(NamedTuple):
    game: Any
    truth: Hidden
    redealt: dict[int, list[Hidden]]
    """By viewer."""


def find_leak(game: Any, seed: int, deadline: float) -> str | None:
    secrets = declaration.secrets_of(game)
    if not secrets.places:
        return None
    read = declaration.names_used(isolation.record_of(game), SEARCHED)
    for name in sorted(fields_of(game).keys() & worlds.SEED_NAMES & read):
        return (
            f"`self.{name}` gives the whole deal away. Keep a random.Random({name}) in its place."
        )
    rng, starts, laters = random.Random(seed), [], []
    make = deals.maker_of_class(game)
    for number in range(DEALS):
        if number >= LEAST_DEALS + 4 and time.perf_counter() > deadline:
            break
        start = hooks.copy_of(game)
        with contextlib.suppress(Exception):  # it may need the options that the game was given
            start = deals.built(make, seed + number) if make else start
        line = list(_line(start, rng))
        starts += [_sample(each, rng) for each in line[:1]]
        laters += [_sample(each, rng) for each in rng.sample(line[1:], min(len(line[1:]), 1))]
    return (
        _never_redrawn(starts + laters)
        or _kept_together(starts)
        or _remembered(starts + laters, rng)
        or _copied(starts)
        or _copied(laters)
    )


def _line(game: Any, rng: random.Random) -> Iterator[Any]:
    """The positions of a random game at which a player chooses."""
    for _ in range(PLIES):
        if not (moves := hooks.legal_moves(game)):
            return
        if hooks.turn_of(game) != hooks.CHANCE:
            yield hooks.copy_of(game)
        notation.play(game, rng.choice(moves))


def _hidden(game: Any) -> Hidden:
    found: Hidden = defaultdict(list)
    for place in declaration.secrets_of(game).places:
        for holder, entry in places.entries_of(game, place):
            found[place.name, holder] += places.items_in(entry, lambda x: sorted(x, key=repr))
    return found


def _sample(game: Any, rng: random.Random) -> Sample:
    possible = {viewer: worlds.Worlds(game, viewer) for viewer in range(game.num_players)}
    redealt = {v: [_hidden(each.draw(rng)) for _ in range(REDEALS)] for v, each in possible.items()}
    return Sample(game, _hidden(game), redealt)


def _named(where: Where) -> str:
    return f"`self.{where[0]}`" + ("" if where[1] is None else f" of player {where[1]}")


def _never_redrawn(samples: list[Sample]) -> str | None:
    values: dict[tuple[int, Where, int], list[bytes]] = defaultdict(list)
    changed = set()
    for _, truth, redealt in samples:
        for viewer, where in ((v, w) for v in redealt for w in truth if w[1] != v):
            for at, item in enumerate(map(contents.freeze, truth[where])):
                values[viewer, where, at].append(item)
                if any(contents.freeze(each[where][at]) != item for each in redealt[viewer]):
                    changed.add((viewer, where, at))
    for key, seen in values.items():
        rarer = len(seen) - max(map(seen.count, seen))
        if key not in changed and rarer >= LEAST_DEALS // 2 and not _is_deduced(samples, *key):
            return (
                f"A redeal for player {key[0]} keeps a trace of the true secrets: an item of "
                f"{_named(key[1])} is never drawn afresh. {_REDRAW}"
            )
    return None


_REDRAW = "outplay_redeal() must draw all that they cannot see, unless it comes from a fixed pool."


def _by_view(samples: list[Sample], viewer: int) -> list[list[Sample]]:
    observer = Observer(declaration.secrets_of(samples[0].game), worlds.SEED_NAMES)
    groups = defaultdict(list)
    for sample in samples:
        if viewer in sample.redealt:
            groups[observer.whole(sample.game, viewer)].append(sample)
    return list(groups.values())


def _is_deduced(samples: list[Sample], viewer: int, where: Where, at: int) -> bool:
    """Whether the viewer's own view may settle it, as when one card of a pool is left."""
    if not declaration.secrets_of(samples[0].game).redeals:
        return True  # a pool is always dealt in full
    groups = _by_view([each for each in samples if at < len(each.truth[where])], viewer)
    repeats = sum(len(group) - 1 for group in groups)
    values = ({contents.freeze(each.truth[where][at]) for each in group} for group in groups)
    return repeats >= LEAST_DEALS // 2 and all(len(each) == 1 for each in values)


def _kept_together(samples: list[Sample]) -> str | None:
    """Which items are hidden may itself be a secret, as with dice. A shuffle does not hide that."""

    def pooled(hidden: Hidden, viewer: int) -> tuple[bytes, ...]:
        unseen = (item for where, items in hidden.items() if where[1] != viewer for item in items)
        return tuple(sorted(map(contents.freeze, unseen)))

    for viewer in range(samples[0].game.num_players if samples else 0):
        kept = all(
            pooled(each, viewer) == pooled(sample.truth, viewer)
            for sample in samples
            for each in sample.redealt.get(viewer, ())
        )
        for group in _by_view(samples, viewer) if kept else ():
            if len({pooled(sample.truth, viewer) for sample in group}) > 1:
                names = " and ".join(sorted({f"`self.{name}`" for name, _ in group[0].truth}))
                return (
                    f"A redeal for player {viewer} keeps a trace of the true secrets: it only "
                    f"moves the items of {names} about, but which items there are is a secret too. "
                    "Name the place of any that are put aside, or draw them in outplay_redeal()."
                )
    return None


def _remembered(samples: list[Sample], rng: random.Random) -> str | None:
    """A redeal of the truth must be no more like it than a redeal of a redeal is."""
    leads = []
    for game, truth, redealt in (
        samples if samples and declaration.secrets_of(samples[0].game).redeals else ()
    ):
        for viewer, firsts in redealt.items():
            for first in firsts:
                again = _hidden(worlds.redealt(worlds.redealt(game, viewer, rng), viewer, rng))
                leads.append(_likeness(first, truth) - _likeness(again, truth))
    if leads and sum(leads) > ERRORS * math.sqrt(sum(lead * lead for lead in leads)):
        return (
            "A redeal keeps a trace of the true secrets: what outplay_redeal() draws is like what "
            "was there before. It must not read what the viewer cannot see."
        )
    return None


def _likeness(hidden: Hidden, truth: Hidden) -> int:
    pairs = (pair for where in truth for pair in zip(hidden[where], truth[where], strict=False))
    return sum(contents.freeze(a) == contents.freeze(b) for a, b in pairs)


def _summaries(items: list[Any]) -> dict[str, bytes]:
    found: dict[str, Any] = {"all": items, "sorted": sorted(map(contents.freeze, items))}
    found |= {"first": items[0], "last": items[-1]} if items else {}
    if items and all(isinstance(item, Real) for item in items):
        found |= {"sum": sum(items), "highest": max(items), "lowest": min(items)}
    return {name: contents.freeze(value) for name, value in found.items()}


def _public_values(game: Any) -> dict[str, Any]:
    """Each field that everyone sees, and each part of it, by its path."""
    hidden = {place.path[-1] for place in declaration.secrets_of(game).places} | worlds.SEED_NAMES
    pending = [(f"self.{k}", v) for k, v in fields_of(game).items() if k not in hidden]
    seen = {id(game)}
    for path, value in pending:
        if (
            len(pending) < MAX_LEAVES
            and id(value) not in seen
            and not generators.is_generator(value)
        ):
            seen.add(id(value))
            if places.is_row(value) or isinstance(value, dict):
                pairs = value.items() if isinstance(value, dict) else enumerate(value)
                pending += [(f"{path}[{key!r}]", item) for key, item in pairs]
            elif not isinstance(value, Enum) and not callable(value):
                pending += [
                    (f"{path}.{k}", v) for k, v in fields_of(value).items() if k not in hidden
                ]
    return {path: value for path, value in pending if not generators.is_generator(value)}


def _forms(value: Any) -> set[bytes]:
    if not (places.is_row(value) or isinstance(value, places.SETS)):
        return {contents.freeze(value)}
    return {contents.freeze(each) for each in (list(value), sorted(map(contents.freeze, value)))}


def _copied(samples: list[Sample]) -> str | None:
    """A public value that always equals a summary of a secret, which redeals then go against."""
    held: dict[tuple[str, Where, str], list[bytes]] = defaultdict(list)
    broken: dict[tuple[str, Where, str], set[int]] = defaultdict(set)
    failed = set()
    for game, truth, redealt in samples:
        values = _public_values(game)
        forms = {path: _forms(value) for path, value in values.items()}
        for where, items in truth.items():
            summaries = _summaries(items)
            others = {v: [_summaries(x[where]) for x in each] for v, each in redealt.items()}
            for kind, summary in summaries.items() if items else ():
                against = {
                    v for v, each in others.items() if any(x.get(kind) != summary for x in each)
                }
                for path in forms:
                    if summary in forms[path] or (
                        kind == "all" and _runs_through(items, values[path])
                    ):
                        held[path, where, kind].append(summary)
                        broken[path, where, kind] |= against
                    else:
                        failed.add((path, where, kind))
    for key, seen in held.items():
        viewers = set(range(samples[0].game.num_players)) - {key[1][1]}
        is_telling = len(seen) >= LEAST_DEALS and max(map(seen.count, seen)) < 0.8 * len(seen)
        if key not in failed and is_telling and viewers and broken[key] >= viewers:
            return (
                f"`{key[0]}` gives a secret away: it always tells of {_named(key[1])}, and all "
                "can see it. Work it out where it is needed, in place of keeping it. If it "
                "is face up, take it out of the hidden place."
            )
    return None


def _runs_through(items: list[Any], value: Any) -> bool:
    """Whether they stand side by side in it, as a hand does in the deck that it was cut from."""
    if not places.is_row(value) or not 2 <= len(items) < len(value):
        return False
    own, row = sorted(map(contents.freeze, items)), list(map(contents.freeze, value))
    runs = (row[at : at + len(own)] for at in range(len(row) - len(own) + 1))
    strides = (row[at::step][: len(own)] for step in range(2, 9) for at in range(step))
    return any(sorted(run) == own for run in (*runs, *strides))
