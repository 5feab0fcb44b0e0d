"""Tests a permutation of the inputs against the rules, by playing random games in two mirrors.

At each position, the two must have the same children, once one side's inputs are permuted.
"""

from outplay.engine.network.inputs import Inputs
from outplay.engine.network.vocabulary import extended
from outplay.native.rules import OVER, Rules
from outplay.native.structs import Array, Struct, float_bits, struct

LONGEST = 400


@struct
class Mirror(Struct):
    rules: Rules
    inputs: Inputs
    salts: Array[int]
    """A random number for each row. A row and its image have the same one on the two sides."""

    def digest(self, ply: int) -> int:
        rules, reader, turn = self.rules, self.inputs.reader, self.rules.turn(ply)
        if rules.fault:
            return 0
        self.inputs.list_all(ply, turn)
        digest = turn
        for place in range(reader.count):
            digest += self.salts[reader.rows[place]]
        for player in range(rules.num_players if turn == OVER else 0):
            digest = extended(digest, float_bits(rules.payoff(ply, player) + 0.0))
        return extended(digest, 1)

    def child(self, ply: int, place: int) -> int:
        if not self.rules.fault:
            self.rules.play(ply, self.rules.move_stack[place])
        return self.digest(ply + 1)


@struct
class SymmetryTest(Struct):
    one: Mirror
    other: Mirror
    positions: int
    """How many children are still to be compared."""
    holds: bool

    def run(self) -> None:
        self.one.inputs.forget()
        self.other.inputs.forget()
        self.holds = self.one.digest(0) == self.other.digest(0)
        while self.holds and self.positions > 0:
            ply = 0
            while self.holds and ply < LONGEST and self.one.rules.turn(ply) != OVER:
                self.holds = self.agree_at(ply)
                ply += 1
            self.holds &= not (self.one.rules.halted() or self.other.rules.halted())

    def agree_at(self, ply: int) -> bool:
        """If they do, both go on by a random move."""
        one, other = self.one, self.other
        count = one.rules.moves(ply, 0)
        if count != other.rules.moves(ply, 0):
            return False
        self.positions -= count
        chosen, twin, balance = one.rules.random_below(count), -1, 0
        wanted = one.child(ply, chosen)
        for place in range(count):
            digest = other.child(ply, place)
            twin = place if digest == wanted else twin
            balance += one.child(ply, place) - digest
        if balance or twin < 0:
            return False
        return one.child(ply, chosen) == other.child(ply, twin)
