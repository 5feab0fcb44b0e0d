"""Deals items to holders, uniformly over the deals that a table of constraints allows.

It counts the ways to finish a deal from each state, and draws each item's holder by those counts.
`engine/ismcts/dealer.py` does the same in native code.
"""

import math
import random
from collections.abc import Hashable, Sequence

TRIES = 8
"""Of a plain shuffle, before anything is counted."""
MAX_STATES = 50_000
CYCLES_AN_ITEM = 200


class Dealer:
    """`holders` has the holder of each slot, and `allowed` those who could hold each item.

    A deal gives the number of the item in each slot.
    """

    def __init__(self, holders: Sequence[Hashable], allowed: Sequence[frozenset[Hashable]]) -> None:
        self._holders, self._allowed = holders, allowed
        groups: dict[tuple[bool, ...], list[int]] = {}
        columns = {who: tuple(who in each for each in allowed) for who in set(holders)}
        for slot, holder in enumerate(holders):
            groups.setdefault(columns[holder], []).append(slot)
        self._groups = list(groups.values())
        """The slots of holders who can take the same items."""
        self._options = [[at for at, g in enumerate(groups) if g[n]] for n in range(len(allowed))]
        self._limited = [n for n, each in enumerate(self._options) if len(each) < len(groups)]
        self._ways: dict[tuple[int, ...], int] = {}

    def any_deal(self) -> list[int] | None:
        """Always the same one, found by augmenting paths. None if there is none."""
        held: list[list[int]] = [[] for _ in self._groups]

        def place(item: int, visited: set[int]) -> bool:
            options = [group for group in self._options[item] if group not in visited]
            visited.update(options)
            for group in options:
                if len(held[group]) < len(self._groups[group]):
                    held[group].append(item)
                    return True
            for group in options:
                for at, other in enumerate(held[group]):
                    if place(other, visited):
                        held[group][at] = item
                        return True
            return False

        if not all(place(item, set()) for item in range(len(self._allowed))):
            return None
        pairs = zip(self._groups, held, strict=True)
        by_slot = {slot: item for pair in pairs for slot, item in zip(*pair, strict=True)}
        return [by_slot[slot] for slot in range(len(by_slot))]

    def draw(self, rng: random.Random) -> list[int] | None:
        deal = list(range(len(self._holders)))
        for _ in range(TRIES):
            rng.shuffle(deal)
            if all(map(self._fits, range(len(deal)), deal)):
                return deal
        if (start := self.any_deal()) is None:
            return None
        sizes = sorted(min(len(group), len(self._limited)) + 1 for group in self._groups)
        return self._counted(rng) if math.prod(sizes) <= MAX_STATES else self._walked(start, rng)

    def _fits(self, slot: int, item: int) -> bool:
        return self._holders[slot] in self._allowed[item]

    def _steps(self, room: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
        """Each group that the next limited item can go to, with the room that is then left."""
        item = self._limited[len(self._holders) - sum(room)]
        groups = [group for group in self._options[item] if room[group]]
        return [(g, (*room[:g], room[g] - 1, *room[g + 1 :])) for g in groups]

    def _count(self, room: tuple[int, ...]) -> None:
        layers = [{room}]
        for _ in self._limited:
            layers.append({after for each in layers[-1] for _, after in self._steps(each)})
        self._ways = ways = dict.fromkeys(layers.pop(), 1)
        for each in (each for layer in reversed(layers) for each in layer):
            ways[each] = sum(each[group] * ways[after] for group, after in self._steps(each))

    def _counted(self, rng: random.Random) -> list[int]:
        free = [rng.sample(group, len(group)) for group in self._groups]
        room, deal = tuple(map(len, free)), [0] * len(self._holders)
        if not self._ways:
            self._count(room)
        for item in self._limited:
            share = rng.randrange(self._ways[room])
            for group, after in self._steps(room):
                if (share := share - room[group] * self._ways[after]) < 0:
                    deal[free[group].pop()], room = item, after
                    break
        rest = sorted(set(range(len(deal))).difference(self._limited))
        rng.shuffle(rest)
        for slot, item in zip((slot for group in free for slot in group), rest, strict=True):
            deal[slot] = item
        return deal

    def _walked(self, deal: list[int], rng: random.Random) -> list[int]:
        """Too many states to count: a Markov chain, whose limit is uniform, passes items round."""
        for _ in range(CYCLES_AN_ITEM * len(deal)):
            slots = rng.sample(range(len(deal)), rng.randint(1, len(self._groups)))
            items = [deal[slot] for slot in (*slots[1:], slots[0])]
            if all(map(self._fits, slots, items)):
                for slot, item in zip(slots, items, strict=True):
                    deal[slot] = item
        return deal
