"""Determinization: the world in which one simulation is played.

An *own* world is one that the player to move takes to be possible. A *public* one is reached from
there by redealing for an opponent, then for the player again, and so on. That is Gibbs sampling of
what an onlooker would take to be possible, and it needs no hook of its own.
"""

from outplay.engine.core.hashing import mixed
from outplay.engine.ismcts.dealer import TRIES, Dealer
from outplay.native.rules import NO_DEAL, NO_VIEWER, POOL, Rules
from outplay.native.structs import Array, Struct, struct


@struct
class Worlds(Struct):
    viewer: int
    pools: int
    slots: int
    starts: Array[int]
    """The first slot of each pool, and then the end of the last."""
    dealers: Array[Dealer]
    """The viewer's own for each pool, and then one for any other deal."""
    viewers: Array[int]
    ranks: Array[int]
    """A hash of the item in each of the root's slots."""
    order: Array[int]
    """The arrangement from which deals start. The items that the viewer cannot see go by rank."""

    def prepare(self, rules: Rules) -> None:
        """`arrangement` is still that of the root."""
        self.slots = rules.deal(NO_VIEWER)
        self.sort_unseen(rules)
        rules.deal(self.viewer)
        slot = 0
        for pool in range(self.pools):
            self.starts[pool] = slot
            while slot < self.slots and rules.holders[slot] // POOL == pool:
                slot += 1
            self.starts[pool + 1] = slot
            self.dealers[pool].prepare(rules, self.starts[pool], slot, self.viewer)

    def sort_unseen(self, rules: Rules) -> None:
        """So no draw depends on where they lie at the root, which in an export is the truth."""
        order = self.order
        for slot in range(self.slots):
            order[slot] = later = slot
            for earlier in range(
                slot - 1 if rules.holders[slot] % POOL != self.viewer else -1, -1, -1
            ):
                if rules.holders[earlier] % POOL == self.viewer:
                    continue
                is_same_pool = rules.holders[earlier] // POOL == rules.holders[slot] // POOL
                if not is_same_pool or self.ranks[order[earlier]] <= self.ranks[slot]:
                    break
                order[later], order[earlier], later = order[earlier], slot, earlier
        for slot in range(self.slots):
            rules.arrangement[slot] = order[slot]

    def draw(self, rules: Rules, rounds: int) -> None:
        """Put a world at ply 1. It is public after one round or more."""
        rules.luck_state = mixed(rules.random_state, rules.random_below(2))
        for slot in range(self.slots):
            rules.arrangement[slot] = self.order[slot]
        for pool in range(self.pools):
            if not self.dealers[pool].draw(rules, 0):
                rules.fail(NO_DEAL)
        steps = max(2 * rounds, 1)
        self.viewers[0] = self.viewer
        for step in range(1, steps):
            shift = 1 + rules.random_below(rules.num_players - 1) if step & 1 else 0
            self.viewers[step] = (self.viewer + shift) % rules.num_players
            self.rearrange(rules, self.viewers[step])
        rules.deal(NO_VIEWER)
        for step in range(steps if rules.has_redeal else 0):
            rules.redeal(self.viewers[step])

    def rearrange(self, rules: Rules, viewer: int) -> None:
        """One player's world may go against what another knows. That one then changes nothing."""
        if rules.has_could_hold:
            rules.deal(viewer)
        dealer = self.dealers[self.pools]
        for pool in range(0 if rules.fault else self.pools):
            dealer.prepare(rules, self.starts[pool], self.starts[pool + 1], viewer)
            dealer.draw(rules, TRIES)
