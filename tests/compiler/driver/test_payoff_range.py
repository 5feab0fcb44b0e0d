import pytest

from outplay.compiler.driver.payoff_range import payoff_range
from tests.support.sources import module_from


def range_of(body):
    lines = body.replace("\n", "\n        ")
    source = f"""
WIN = 100
class Sample(outplay.Game):
    def sign(self, n): return (n > 0) - (n < 0)
    def payoff(self, player):
        {lines}
"""
    return payoff_range(module_from(source).Sample())


@pytest.mark.parametrize(
    "body, expected",
    [
        ("return -1 if player == self.turn else 1", (-1, 1)),
        ("return player == self.winner", (0, 1)),
        ("if self.draw: return 0.5\nreturn float(self.winner == player)", (0, 1)),
        ("return WIN * self.sign(self.lead)", (-100, 100)),
        ("result = 0\nif self.won: result = 3\nreturn -result if player else result", (-3, 3)),
        ("return (0, 1, -1)[self.winner]", (-1, 1)),
    ],
)
def test_constants_give_a_range(body, expected):
    assert range_of(body) == (*expected, True)


def test_several_kinds_of_win_are_not_plain():
    assert range_of("return (0, 1, 3)[self.result]") == (0, 3, False)


@pytest.mark.parametrize(
    "body",
    [
        "return self.score",
        "return player",
        "result = 1\nresult += 1\nreturn result",
        "result = 1\nfor result in self.scores: pass\nreturn result",
        "result = 1\nwhile self.more(): result = result * 2\nreturn result",
        "result = 1\n[result := n for n in self.scores]\nreturn result",
        "result = 1\ndef bump():\n    nonlocal result\n    result = 9\nbump()\nreturn result",
        "result, other = 1, 2\nreturn result",
        "return self.payoff(1 - player)",
        "return sum([1, 2])",
    ],
)
def test_anything_else_gives_none(body):
    assert range_of(body) is None
