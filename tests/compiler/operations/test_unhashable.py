from dataclasses import dataclass

import pytest

import outplay


@dataclass
class Spot:
    number: int


class Rare(outplay.Game):
    def __init__(self):
        self.turn, self.path = 0, 1

    def moves(self):
        return range(0 if self.path >= 2**14 else 2)

    def play(self, move):
        self.path = 2 * self.path + move
        if self.path == 2**14 + 12345:
            self.turn = int(Spot(move) in {Spot(0)})

    def payoff(self, player):
        return 0


def test_a_set_that_is_written_out_raises_as_pythons_does(compile):
    with pytest.raises(TypeError, match="unhashable"):
        outplay.solve(Rare(), compile=compile)
