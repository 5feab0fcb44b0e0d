"""Random games, played to find out what kind of game this is."""

from outplay.engine.core.hashing import mixed
from outplay.engine.core.payoffs import Endings
from outplay.native.rules import OVER, Rules
from outplay.native.structs import Array, Struct, float_bits, struct


@struct
class Probe(Struct):
    rules: Rules
    games: int
    endings: Endings
    payoffs: Array[float]
    signature: int
    """A hash of how the games went, which is the same however and wherever the rules run."""

    def run(self) -> None:
        self.signature = 0
        for _ in range(self.games):
            if not self.rules.halted():
                self.play_game()

    def play_game(self) -> None:
        rules = self.rules
        count = rules.moves(0, 0)
        if rules.fault:
            return
        rules.play(0, rules.move_stack[rules.random_below(count)])
        if rules.turn(1) == OVER or rules.playout(1) == OVER:
            self.endings.read(rules, 1, self.payoffs)
            self.signature = mixed(self.signature, float_bits(self.payoffs[0] + 0.0))
        self.signature = mixed(self.signature ^ rules.random_state, count)
        rules.playout_length = 0
