"""A playout that does not end is a guess, and is never reported as more."""

import math

import pytest

import outplay


class Marathon(outplay.Game):
    """The first player resigns at once, or wins after a long walk that offers no choice."""

    def __init__(self, length=10_500):
        self.length = length
        self.steps = self.turn = 0
        self.has_resigned = False

    def moves(self):
        if self.has_resigned or self.steps == self.length:
            return []
        return [0] if self.steps else [0, 1]

    def play(self, move):
        self.has_resigned = move == 1
        self.steps += 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if self.has_resigned == (player == 0) else 1


def facts(result):
    return [(each.value, each.bound) for each in result.candidates]


@pytest.mark.parametrize(
    "bot",
    ["uct", "auto", "uct:threads=2", "uct:threads=2,shared_tree=false", "uct:selection=tuned"],
)
def test_a_forced_win_beyond_the_limit_is_not_an_exact_draw(bot):
    bot = outplay.load_bot(bot)
    bot.simulations = 20
    result = bot.search(Marathon())
    assert (result.move, result.proven) == (0, False)
    assert facts(result) == [(1, "at_most"), (-1, "exact")]


def test_within_the_limit_the_mean_stands():
    result = outplay.UCT(simulations=20).search(Marathon(9000))
    assert facts(result) == [(1, "exact"), (-1, "exact")]


def test_payoffs_of_unknown_size_give_no_bound():
    class Scored(Marathon):
        def payoff(self, player):
            return super().payoff(player) * self.steps

    result = outplay.UCT(simulations=3, compile=False).search(Scored())
    assert facts(result)[0] == (math.inf, "at_most")


def test_a_reused_tree_remembers_its_guesses():
    bot = outplay.UCT(simulations=20, reuse=True)
    bot.search(Marathon())
    bot.simulations, bot.seconds = None, 0
    [walk] = bot.search(Marathon().after(0)).candidates
    assert (walk.bound, walk.visits > 10) == ("at_most", True)
