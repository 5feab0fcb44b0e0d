"""Evaluations that one thread has lately made. Each iteration meets many of the last one's."""

from outplay.engine.judge import Judge
from outplay.engine.node import Node
from outplay.native.structs import Array, Struct, prefetch, struct

SLOTS = 1 << 16


@struct
class Evaluation(Struct):
    seal: int
    value: float


@struct
class Evaluations(Struct):
    slots: Array[Evaluation]
    salt: int
    """Random, and part of each seal, so that the slots need not start empty."""
    is_used: bool
    """It costs a key for each leaf, which only an evaluation that guides pruning is worth."""

    def prefetch(self, key: int) -> None:
        prefetch(self.slots[key & (SLOTS - 1)])

    def of(self, judge: Judge, node: Node) -> float:
        """`evaluate`, as the player to move sees it."""
        if not self.is_used:
            return judge.outlook(node.ply, node.player)
        slot, seal = self.slots[node.key & (SLOTS - 1)], node.key ^ self.salt
        if slot.seal != seal:
            slot.value = judge.outlook(node.ply, node.player)
            slot.seal = 0 if judge.rules.fault else seal
        return slot.value
