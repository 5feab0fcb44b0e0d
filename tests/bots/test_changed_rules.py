"""What one search learnt, or compiled, is not used for other rules or other options."""

import types

import pytest

import outplay
from outplay.compiler.driver.payoff_range import payoff_range
from tests.support.sources import module_from

NIM = """
class Scale:
    def factor(self): return 1
HOUSE = Scale()
class Nim(outplay.Game):
    def __init__(self, misere=False):
        self.left, self.turn, self.misere, self.scale = 9, 0, misere, Scale()
    def moves(self): return range(1, min(3, self.left) + 1)
    def play(self, move): self.left, self.turn = self.left - move, 1 - self.turn
    def payoff(self, player): return self.result(player) * self.scale.factor() * HOUSE.factor()
    def result(self, player): return 1 if (player == self.turn) == self.misere else -1
class Keyed(Nim):
    def position_key(self): return self.left, self.turn
class Ignoring(Nim):
    ignore_fields = ("misere",)
class Plain(Nim):
    def payoff(self, player): return self.result(player)
"""


def test_a_method_replaced_on_one_object_is_noticed():
    module = module_from(NIM)
    assert outplay.solve(module.Nim(), compile=True).value == 1
    game = module.Nim()
    game.scale.factor = lambda: 5
    assert outplay.solve(game).value == 5
    module.HOUSE.factor = lambda: 3
    assert outplay.solve(module.Nim()).value == 3
    del module.HOUSE.factor
    assert outplay.solve(module.Nim(), compile=True).value == 1


def test_the_payoffs_range_allows_for_a_replaced_method():
    module = module_from(NIM)
    game = module.Plain()
    assert payoff_range(game) == (-1, 1, True)
    game.result = types.MethodType(lambda self, player: 7 - 14 * player, game)
    assert payoff_range(game) is None
    assert outplay.solve(game).value == 7


def test_the_payoffs_range_allows_for_a_method_that_play_replaces():
    late = "class Late(Plain):\n    def play(self, move): super().play(move); self.result = abs\n"
    assert payoff_range(module_from(NIM + late).Late()) is None


@pytest.mark.parametrize("bot", ["alphabeta:depth=12", "uct:simulations=5000", "maxn:depth=12"])
@pytest.mark.parametrize(("name", "mode"), [("Keyed", True), ("Keyed", False), ("Ignoring", False)])
def test_a_table_does_not_outlive_the_games_options(name, mode, bot):
    make = getattr(module_from(NIM), name)
    bot = outplay.load_bot(f"{bot},reuse=true,compile={mode}")
    assert [bot.search(make(misere)).value for misere in (False, True, False)] == [1, -1, 1]


def test_a_table_does_not_outlive_a_method_of_the_class():
    module, bot = module_from(NIM), outplay.AlphaBeta(depth=12, reuse=True, compile=False)
    assert bot.search(module.Nim()).value == 1
    module.Scale.factor = lambda self: 2
    assert bot.search(module.Nim()).value == 4


def test_a_table_outlives_a_change_of_limits_but_not_of_the_bots_options():
    game = module_from(NIM).Keyed()
    bot = outplay.AlphaBeta(depth=12, reuse=True, compile=False)
    cold = bot.search(game).nodes
    bot.depth = 13
    assert bot.search(game).nodes != cold
    bot.quiescence = False
    assert bot.search(game).nodes == cold
