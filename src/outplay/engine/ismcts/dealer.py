"""Deals the items of one pool that a player cannot see, uniformly over the possible deals.

Holders who can take the same items form a group. An item that some group cannot take is *limited*.
A table has the chance that the limited items still to come all land well, given how many each group
has had. Drawing by it wastes no deal, however few are possible. The other items are shuffled.
"""

from outplay.native.rules import POOL, TABLE, Rules
from outplay.native.structs import Array, Struct, struct

HOLDERS = TABLE + 1
MAX_STATES = 2**20
TRIES = 8
"""Of a plain shuffle, before a dealer that is used only once fills in its table."""
FIRST_CYCLES, LATER_CYCLES = 200, 10
"""For each item, where the table would be too large."""
UNCOUNTED, COUNTED, WALKING, IMPOSSIBLE = range(4)


@struct
class Group(Struct):
    holder: int
    """The first of them."""
    start: int
    """In `Dealer.slots`."""
    size: int
    most: int
    """Of the limited items."""
    stride: int
    """In the table."""
    used: int


@struct
class Item(Struct):
    source: int
    """Its slot at the root."""
    groups: int
    """A bit for each that can take it."""
    slot: int
    """As in `Dealer.slots`: where it lies, during a walk."""


@struct
class Dealer(Struct):
    groups: Array[Group]
    group_count: int
    group_of: Array[int]
    items: Array[Item]
    """The limited ones come first."""
    count: int
    limited: int
    slots: Array[int]
    """By group. Each is its number times POOL, plus its group."""
    free: Array[int]
    chances: Array[float]
    most_states: int
    method: int
    tried: int
    """A bit for each group that an augmenting path has been through."""

    def prepare(self, rules: Rules, first: int, end: int, viewer: int) -> None:
        """For the pool with these slots. The last `deal` was asked by this viewer."""
        self.form_groups(rules, first, end, viewer)
        everyone, back = (1 << self.group_count) - 1, self.count
        self.limited, self.method = 0, UNCOUNTED
        for slot in range(first, end):
            holder = rules.holders[slot] % POOL
            if holder == viewer:
                continue
            number, groups = self.group_of[holder], self.groups_for(rules, slot)
            group = self.groups[number]
            self.slots[group.start + group.used] = slot * POOL + number
            group.used += 1
            if groups == everyone:
                back -= 1
                item = self.items[back]
            else:
                item = self.items[self.limited]
                self.limited += 1
            item.source, item.groups = rules.arrangement[slot], groups
            item.slot = slot * POOL + number

    def form_groups(self, rules: Rules, first: int, end: int, viewer: int) -> None:
        self.group_count = self.count = 0
        for holder in range(HOLDERS):
            self.group_of[holder] = -1
        for slot in range(first, end):
            holder = rules.holders[slot] % POOL
            if holder != viewer:
                if self.group_of[holder] < 0:
                    self.group_of[holder] = self.group_like(rules, first, end, viewer, holder)
                self.groups[self.group_of[holder]].size += 1
        for number in range(self.group_count):
            self.groups[number].start = self.count
            self.count += self.groups[number].size

    def group_like(self, rules: Rules, first: int, end: int, viewer: int, holder: int) -> int:
        for number in range(self.group_count):
            other, differences = self.groups[number].holder, 0
            for slot in range(first, end if rules.has_could_hold else first):
                if rules.holders[slot] % POOL != viewer:
                    differences |= (rules.allowed[slot] >> holder) ^ (rules.allowed[slot] >> other)
            if not differences & 1:
                return number
        group = self.groups[self.group_count]
        group.holder, group.size, group.used = holder, 0, 0
        self.group_count += 1
        return self.group_count - 1

    def groups_for(self, rules: Rules, slot: int) -> int:
        if not rules.has_could_hold:
            return 1
        groups = 0
        for number in range(self.group_count):
            groups |= (rules.allowed[slot] >> self.groups[number].holder & 1) << number
        return groups

    def draw(self, rules: Rules, tries: int) -> bool:
        """Write a deal to `arrangement`. False if there is none."""
        if self.method == UNCOUNTED:
            for _ in range(tries if self.limited else 1):
                if self.shuffle(rules, 0):
                    return True
            self.choose_method(rules)
        if self.method == COUNTED:
            self.draw_by_table(rules)
        elif self.method == WALKING:
            self.walk(rules, LATER_CYCLES)
        return self.method != IMPOSSIBLE

    def shuffle(self, rules: Rules, done: int) -> bool:
        """Put the items from this one on in the free slots. False if one of them lands badly."""
        for at in range(self.count if done == 0 else 0):
            self.free[at] = self.slots[at]
        for at in range(done, self.count):
            other = at + rules.random_below(self.count - at)
            self.free[at], self.free[other] = self.free[other], self.free[at]
            if not self.fits(at, self.free[at]):
                return False
        for at in range(done, self.count):
            rules.arrangement[self.free[at] // POOL] = self.items[at].source
        return True

    def fits(self, item: int, slot: int) -> bool:
        return self.items[item].groups >> (slot % POOL) & 1 != 0

    def choose_method(self, rules: Rules) -> None:
        states = 1
        for number in range(self.group_count):
            group, takers = self.groups[number], 0
            for at in range(self.limited):
                takers += self.items[at].groups >> number & 1
            group.most, group.stride = min(group.size, takers), states
            states = min(states * (group.most + 1), self.most_states + 1)
        if states <= self.most_states:
            self.fill_table(states)
            if self.chances[0] > 0:
                self.method = COUNTED
                return
        # A chance may also be too small for a float, so a matching has the last word.
        self.method = WALKING
        for at in range(self.limited):
            self.tried, slot = 0, self.items[at].slot
            if not self.fits(at, slot) and not self.displace(at, slot):
                self.method = IMPOSSIBLE
        if self.method == WALKING:
            self.walk(rules, FIRST_CYCLES)

    def displace(self, item: int, hole: int) -> bool:
        """Kuhn's augmenting path: take another item's slot, so that some item fills the hole."""
        for number in range(self.group_count):
            if (self.items[item].groups & ~self.tried) >> number & 1:
                self.tried |= 1 << number
                for other in range(self.count):
                    slot = self.items[other].slot
                    if slot % POOL == number and self.makes_way(other, hole):
                        self.items[item].slot = slot
                        return True
        return False

    def makes_way(self, item: int, hole: int) -> bool:
        """One that lies badly as it is will get its own turn."""
        if self.fits(item, hole) or not self.fits(item, self.items[item].slot):
            self.items[item].slot = hole
            return True
        return self.displace(item, hole)

    def fill_table(self, states: int) -> None:
        done = 0
        for number in range(self.group_count):
            self.groups[number].used = self.groups[number].most
            done += self.groups[number].most
        for state in range(states - 1, -1, -1):
            total = 0.0
            for number in range(self.group_count if done < self.limited else 0):
                total += self.weight(state, done, number)
            self.chances[state] = total / (self.count - done) if done < self.limited else 1.0
            for number in range(self.group_count):  # count down, as an odometer does
                group = self.groups[number]
                if group.used:
                    group.used, done = group.used - 1, done - 1
                    break
                group.used, done = group.most, done + group.most

    def weight(self, state: int, item: int, number: int) -> float:
        """Of the deals in which this item goes to this group."""
        group = self.groups[number]
        if group.used == group.most or not self.items[item].groups >> number & 1:
            return 0.0
        return (group.size - group.used) * self.chances[state + group.stride]

    def draw_by_table(self, rules: Rules) -> None:
        state = 0
        for at in range(self.count):
            self.free[at] = self.slots[at]
        for number in range(self.group_count):
            self.groups[number].used = 0
        for at in range(self.limited):
            left, chosen = rules.random_fraction() * self.chances[state] * (self.count - at), 0
            for number in range(self.group_count):
                weight = self.weight(state, at, number)
                if weight > 0 and left >= 0:
                    left, chosen = left - weight, number
            group = self.groups[chosen]
            first = group.start + group.used
            other = first + rules.random_below(group.size - group.used)
            rules.arrangement[self.free[other] // POOL] = self.items[at].source
            self.free[other] = self.free[first]
            group.used, state = group.used + 1, state + group.stride
        back = self.count
        for number in range(self.group_count - 1, -1, -1):
            group = self.groups[number]
            for at in range(group.start + group.size - 1, group.start + group.used - 1, -1):
                back -= 1
                self.free[back] = self.free[at]
        self.shuffle(rules, self.limited)

    def walk(self, rules: Rules, cycles: int) -> None:
        """A Markov chain, whose limit is uniform: pass a few items round, if each may go there."""
        for at in range(self.count):
            self.free[at] = at
        for _ in range(cycles * self.count):
            length, fits = 1 + rules.random_below(self.group_count), True
            for at in range(length):
                other = at + rules.random_below(self.count - at)
                self.free[at], self.free[other] = self.free[other], self.free[at]
            for at in range(length):
                fits &= self.fits(self.free[at], self.items[self.free[(at + 1) % length]].slot)
            for at in range(length - 1 if fits else 0):
                item, after = self.items[self.free[at]], self.items[self.free[at + 1]]
                item.slot, after.slot = after.slot, item.slot
        for at in range(self.count):
            rules.arrangement[self.items[at].slot // POOL] = self.items[at].source
