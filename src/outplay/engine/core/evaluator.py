"""The leaf evaluator, which is an argument of each search: a game's `evaluate`, or a network."""

from outplay.native.rules import FloatHook, Rules
from outplay.native.structs import Address, Array, Struct, prefetch, struct

CACHE_SLOTS = 1 << 16
SAME_POSITION = -1
"""For a network, in place of a ply: another player's value of the last position."""


@struct
class Evaluator(Struct):
    is_present: bool
    function: FloatHook
    """Takes `context`, a ply, a player and whose turn it is, and estimates that player's payoff."""
    context: Address
    is_learned: bool
    """A network keeps within the payoffs' range, and knows nothing of `outplay_value_bounds`."""

    def value(self, rules: Rules, ply: int, player: int, turn: int) -> float:
        return 0.0 if rules.fault else self.function(self.context, ply, player, turn)


@struct
class CachedValue(Struct):
    seal: int
    value: float


@struct
class EvalCache(Struct):
    """One thread's latest static evals. Each iteration meets many of the last one's."""

    slots: Array[CachedValue]
    salt: int
    """Random, and part of each seal, so that the slots need not start empty."""
    is_used: bool
    """It costs a key for each leaf, which only an eval that guides pruning is worth."""

    def slot(self, key: int) -> CachedValue:
        return self.slots[key & (CACHE_SLOTS - 1)]

    def prefetch(self, key: int) -> None:
        prefetch(self.slot(key))
