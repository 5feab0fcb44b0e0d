"""What a game keeps secret: its `outplay_hidden`, its `outplay_redeal` and its generators."""

import difflib
import random
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from outplay.contract import hooks, notation
from outplay.contract.guards import isolation
from outplay.contract.guards.surroundings import DECISIVE
from outplay.contract.hidden import generators, places
from outplay.contract.hidden.places import OWNER, Place, Unreachable, Visibility
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of, overrides
from outplay.contract.values.parts import reach
from outplay.errors import LimitError, RulesError

MAX_POOLS = 8
MAX_ITEMS = 4096
"""In all of a position's pools."""
SURVEY_GAMES, SURVEY_PLIES, SURVEY_DEALS = 3, 24, 4


class Secrets(NamedTuple):
    places: tuple[Place, ...] = ()
    pools: tuple[tuple[Place, ...], ...] = ()
    """The places that outplay deals. The others are left to `outplay_redeal`."""
    redeals: bool = False
    draws: bool = False
    """Whether the rules draw from a generator that the position holds."""

    @classmethod
    def of(cls, hidden: Any, pools: Any, redeals: bool, draws: bool) -> "Secrets":
        pools = tuple(tuple(map(Place._make, pool)) for pool in pools)
        return cls(tuple(map(Place._make, hidden)), pools, redeals, draws)

    def __bool__(self) -> bool:
        return bool(self.places or self.redeals or self.draws)


def secrets_of(game: Any) -> Secrets:
    pools, redeals = _declared(game), hooks.defines(game, "outplay_redeal")
    if hasattr(game, "_outplay_library"):
        return Secrets(redeals=redeals)
    hidden = tuple(place for pool in pools for place in pool)
    if redeals:
        own = names_used(isolation.record_of(game), ("outplay_redeal",))
        pools = [tuple(place for place in pool if place.path[-1] not in own) for pool in pools]
        hidden = hidden or _redealt_places(game)
    return Secrets(hidden, tuple(filter(None, pools)), redeals, _draws(game))


def is_dealt(game: Any) -> bool:
    """Whether each new game needs a deal of its own. That may be all face up."""
    return getattr(game, "outplay_hidden", None) is not None or bool(secrets_of(game))


def is_open(game: Any) -> bool:
    """Whether players take turns and see everything."""
    return not (hooks.defines(game, "outplay_moves_of") or secrets_of(game))


def _draws(game: Any) -> bool:
    """One that only `__init__` uses is no secret."""
    record = isolation.record_of(game)
    held = (*record.held_kinds, *map(type, fields_of(game).values()))
    if not any(issubclass(kind, generators.kinds()) for kind in held):
        return False  # as for most games, which need not pay for a walk through the position
    used, paths = names_used(record, DECISIVE), generators.paths_in(game)
    return any([step for step in path if type(step) is str][-1] in used for path in paths)


@lru_cache(maxsize=2 * isolation.MAX_CLASSES)
def names_used(record: isolation.Record, starts: tuple[str, ...]) -> set[str]:
    return record.around(starts).names


def _declared(game: Any) -> list[tuple[Place, ...]]:
    given = getattr(game, "outplay_hidden", None)
    if given is None:
        return []
    name = f"{type(game).__name__}.outplay_hidden"
    dicts = given if isinstance(given, tuple | list) else (given,)
    if not all(isinstance(each, Mapping) for each in dicts):
        raise RulesError(
            f'{name} must be a dict, such as {{"hands": outplay.OWNER, "deck": outplay.NOBODY}}, '
            f"or a tuple of them, but is {given!r:.80}."
        )
    if len(dicts) > MAX_POOLS:
        raise LimitError(f"{name} has {len(dicts)} pools, and the limit is {MAX_POOLS}.")
    keys = [key for each in dicts for key in each]
    for key, who in (pair for each in dicts for pair in each.items()):
        if not isinstance(key, str) or not all(map(str.isidentifier, key.split("."))):
            raise RulesError(f"{name} has the key {key!r:.80}, which is no attribute's name.")
        if not isinstance(who, Visibility):
            raise RulesError(
                f"{name}[{key!r}] must be outplay.OWNER or outplay.NOBODY, but is {who!r:.80}."
            )
        if sum(f"{other}.".startswith(f"{key}.") for other in keys) > 1:
            raise RulesError(f"{name} names {key!r} twice. An attribute lies in one pool.")
    return [
        tuple(Place(tuple(key.split(".")), who is OWNER) for key, who in each.items())
        for each in dicts
    ]


def validate(game: Any) -> Secrets:
    """Its secrets, once the position is seen to have the shape that they declare."""
    secrets, name = secrets_of(game), type(game).__name__
    if hooks.defines(game, "outplay_could_hold") and not secrets.places:
        raise RulesError(f"{name} has outplay_could_hold(), but no outplay_hidden for it to limit.")
    for place in secrets.places:
        try:
            places.entries_of(game, place)
        except Unreachable as error:
            problem, *sought = error.args
            near = _meant(*sought) if sought else []
            near = [each for each in near if "." not in each or len(place.path) == 1]
            hint = f" Did you mean {near[0]!r}?" if near else " Set it in __init__." * bool(sought)
            raise RulesError(
                f"{name}.outplay_hidden names {place.name!r}, which {problem}.{hint}"
            ) from None
    if sum(_validate_pool(game, pool) for pool in secrets.pools) > MAX_ITEMS:
        raise LimitError(f"{name} has more than {MAX_ITEMS:,} hidden items, the limit.")
    return secrets


def _meant(name: str, fields: Mapping[str, Any]) -> list[str]:
    """Attributes with a similar name. A part's own comes first, such as `players.hand`."""
    holders = {
        key: value[0] if isinstance(value, places.ROWS) and len(value) else value
        for key, value in fields.items()
    }
    inner = [f"{key}.{name}" for key, holder in holders.items() if name in fields_of(holder)]
    return inner + difflib.get_close_matches(name, fields, 1)


def _validate_pool(game: Any, pool: tuple[Place, ...]) -> int:
    items, sets = [], []
    for place in pool:
        start = f"{type(game).__name__}.outplay_hidden names {place.name!r}, which holds"
        for _, entry in places.entries_of(game, place):
            sets += [start] * isinstance(entry, places.SETS)
            items += (own := list(places.items_in(entry)))
            for item in {type(each): each for each in own}.values():
                if isinstance(item, Mapping):
                    raise RulesError(
                        f"{start} a dict. Keep the items in a list, or define outplay_redeal()."
                    )
                if piles := _piles_in(item, game):
                    raise RulesError(
                        f"{start} a {type(item).__name__} with items of its own. "
                        f'Name those, as in "{place.name}.{piles[0]}".'
                    )
    if sets and len(set(items)) < len(items):
        raise RulesError(f"{sets[0]} a set, though its pool has equal items. Use a list.")
    return len(items)


def _piles_in(item: Any, game: Any) -> list[str]:
    """An object such as a `Deck` would be dealt whole. A card may have a list of its effects."""
    if overrides(item, "__eq__") and type(item).__hash__ is not None:
        return []
    kin = [each for each in reach([game]) if type(each) is type(item)]
    is_holder = len(kin) <= game.num_players
    fields = fields_of(item).items() if is_holder else ()
    return [name for name, value in fields if isinstance(value, (*places.ROWS, set))]


_found: dict[tuple[type, int], tuple[Place, ...]] = {}


def _redealt_places(game: Any) -> tuple[Place, ...]:
    """For a game that declares none: the attributes that `outplay_redeal` is seen to change."""
    key = type(game), game.num_players
    if not _found.get(key):
        changes: dict[str, set[bool]] = defaultdict(set)
        rng = random.Random(0)
        for _ in range(SURVEY_GAMES):
            position = hooks.copy_of(game)
            for _ in range(SURVEY_PLIES):
                if not (moves := hooks.legal_moves(position)):
                    break
                for viewer in [*range(game.num_players)] * SURVEY_DEALS:
                    _note_changes(position, viewer, rng, changes)
                notation.play(position, rng.choice(moves))
        _found[key] = tuple(Place((name,), all(kept)) for name, kept in sorted(changes.items()))
    return _found[key]


def _note_changes(game: Any, viewer: int, rng: Any, changes: dict[str, set[bool]]) -> None:
    """For each attribute that changes: whether it has an entry for the viewer, which does not."""
    (other := hooks.copy_of(game)).outplay_redeal(viewer, rng)
    for name, old in fields_of(game).items():
        new = getattr(other, name)
        if contents.exactly(old, game) != contents.exactly(new, other):
            is_table = places.is_row(old) and len(old) == game.num_players
            is_kept = is_table and contents.freeze(old[viewer]) == contents.freeze(new[viewer])
            changes[name].add(is_kept)
