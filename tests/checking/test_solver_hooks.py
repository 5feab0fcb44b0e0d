"""`check` catches a promise to the solver that is not true."""

import math

import pytest

import outplay
from outplay.games.connect4 import ConnectFour


class TooHopeless(ConnectFour):
    def outplay_soonest_win(self, player):
        return 3 if player == self.turn else 2


class BlindToDoubleThreats(ConnectFour):
    def outplay_soonest_win(self, player):
        return 1 if player == self.turn else math.inf


class Reckless(ConnectFour):
    def outplay_safe_moves(self):
        return self.moves()


class Timid(ConnectFour):
    def outplay_safe_moves(self):
        return list(super().outplay_safe_moves())[:2]


@pytest.mark.parametrize(
    ("cls", "message"),
    [
        (TooHopeless, "is 3, but that player can force a win in 1"),
        (BlindToDoubleThreats, "is inf, but that player can force a win in 2"),
        (Reckless, "which loses at once"),
        (Timid, "which does not lose at once"),
    ],
)
def test_a_false_promise_is_an_error(cls, message):
    report = outplay.check(cls(), games=30)
    assert not report.ok
    assert message in report.problems[-1].message


def test_connect_four_keeps_its_promises():
    assert outplay.check(ConnectFour(), games=8).problems == ()
