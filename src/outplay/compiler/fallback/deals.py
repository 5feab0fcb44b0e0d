"""The hooks for secrets, for rules that run as Python."""

from typing import Any

from outplay.compiler.fallback.luck import Luck
from outplay.compiler.reading.key_hash import keys_of
from outplay.contract.guards import isolation
from outplay.contract.hidden import places, worlds
from outplay.contract.hidden.declaration import Secrets
from outplay.contract.hidden.observations import Observer
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of
from outplay.native.rules import NO_VIEWER, POOL, TABLE


class Deals:
    def __init__(self, binding: Any, game: Any, secrets: Secrets) -> None:
        self._binding, self._pools = binding, secrets.pools
        self.luck = Luck(binding, game, secrets.draws)
        self._shared = worlds.shared_fields(game, secrets)
        # Compiled rules leave out a field that they only write, such as a log.
        unread = fields_of(game).keys() - isolation.surroundings_of(game).read_names - {"turn"}
        self._observer = Observer(secrets, unread)
        entries = (x for pool in self._pools for p in pool for _, x in places.entries_of(game, p))
        self._set_orders = {frozenset(x): keys_of(x) for x in entries if isinstance(x, places.SETS)}

    def _in_order(self, members: Any) -> list[Any]:
        """That in which compiled rules hold the root's set."""
        return self._set_orders.get(frozenset(members)) or keys_of(members)

    def deal(self, root: Any, asker: int) -> tuple[Any, int]:
        """The new position, and the number of slots."""
        game, rules, first = worlds.own_copy(root, self._shared), self._binding.rules, 0
        self.luck.plant(game)
        dealt = []
        for number, pool in enumerate(self._pools):
            slots = worlds.slots_of(game, pool, self._in_order)
            sources = rules.arrangement[first : first + len(slots)]
            worlds.fill(game, pool, items := [slots[source - first].item for source in sources])
            for at, (holder, _) in enumerate(slots, first):
                rules.holders[at] = number * POOL + _number(holder)
            dealt.append((first, [holder for holder, _ in slots], items))
            first += len(slots)
        for start, holders, items in dealt if asker != NO_VIEWER and rules.has_could_hold else ():
            others = sorted(set(holders) - {asker}, key=_number)
            for at, (holder, item) in enumerate(zip(holders, items, strict=True), start):
                if holder != asker:
                    could = (each for each in others if game.outplay_could_hold(asker, each, item))
                    rules.allowed[at] = sum(1 << _number(each) for each in could)
        return game, first

    def view(self, game: Any, viewer: int) -> int:
        return contents.hash_of(self._observer.of(game, viewer))


def _number(holder: int | None) -> int:
    return TABLE if holder is None else holder
