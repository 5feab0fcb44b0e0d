"""What each of UCT's options and hooks changes."""

import math

import pytest

import outplay
from outplay.bots.mcts.forest import FINAL_MOVES, config_of
from outplay.engine.mcts.final_move import MoveStats, Summary
from outplay.engine.mcts.selection import ROOT_LOGS, Selection, rough_log
from outplay.engine.mcts.tree import VISIT
from outplay.games.tictactoe import TicTacToe
from outplay.native.memory import small_array
from tests.support.chance_games import Script
from tests.support.games import Tree
from tests.support.sampled_games import Draft

CONNECT4 = outplay.load_game("connect4")


def visits(result):
    return [each.visits for each in result.candidates]


def test_rave_finds_good_moves_in_few_simulations():
    def mean_choice(rave):
        bots = [outplay.UCT(simulations=60, seed=seed, rave=rave) for seed in range(40)]
        return sum(bot.search(Draft()).move for bot in bots) / len(bots)

    assert mean_choice(rave=True) > mean_choice(rave=False) + 1


def test_a_prior_leads_at_first_and_experience_overrules_it():
    game = Draft(favourite=1)
    assert outplay.UCT(simulations=50, seed=1).search(game).move == 1
    assert outplay.UCT(simulations=50, seed=1, priors=False).search(game).move > 5
    assert outplay.UCT(simulations=30_000, seed=1).search(game).move > 10


def test_switching_both_off_gives_plain_uct():
    class Plain(Draft):
        outplay_move_index = outplay_prior = None

    bot = outplay.UCT(simulations=200, seed=1, rave=False, priors=False, compile=False)
    assert bot.search(Draft(favourite=1)).candidates == bot.search(Plain()).candidates


@pytest.mark.parametrize("options", [{}, {"rave": False}, {"selection": "tuned", "exploration": 1}])
@pytest.mark.parametrize("scale, shift", [(2.0**-40, 0), (2.0**70, 0), (2.0**980, 0), (1, 1024)])
def test_the_scale_of_the_payoffs_changes_nothing(scale, shift, options):
    class Scaled(Draft):
        def payoff(self, player):
            return super().payoff(player) * scale + shift

    bot = outplay.UCT(simulations=100, seed=2, compile=False, **options)
    plain, scaled = (bot.search(kind(favourite=17)) for kind in (Draft, Scaled))
    assert visits(scaled) == visits(plain)
    assert (scaled.value - shift) / scale == pytest.approx(plain.value)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("payoff", [1.7e308, -1e301])
def test_payoffs_too_large_to_average_are_refused(payoff, threads):
    class Vast(TicTacToe):
        def payoff(self, player):
            return payoff * super().payoff(player)

    with pytest.raises(outplay.LimitError, match=r"payoff\(\) gave a number as large as"):
        outplay.UCT(simulations=500, threads=threads, compile=True).search(Vast())


def test_each_player_explores_on_a_scale_of_their_own():
    coin = [outplay.CHANCE, [1, (0.9, 1e6)], [1, (1, 0)]]
    game = Script([0, [0, [0, coin]], [0, [0, (0, 0)]]])
    result = outplay.UCT(simulations=300, seed=1, expand_after=10**6, compile=False).search(game)
    assert visits(result)[1] < 15


def test_tuned_selection_wastes_less_on_a_move_that_is_steadily_worse():
    game = Tree([[[0.5]], [[-0.5]], [[0.4]]])
    ucb1, tuned = (
        outplay.UCT(
            simulations=3000, selection=rule, exploration=1, expand_after=10**6, compile=False
        ).search(game)
        for rule in ("ucb1", "tuned")
    )
    assert visits(tuned)[2] < visits(ucb1)[2] / 2


def test_moves_of_higher_priority_are_tried_first():
    class Ordered(Tree):
        def move_priority(self, move):
            return [0, -math.inf, 1e-3, -2, math.inf, -0.5, 7][move]

    tried = [
        visits(outplay.UCT(simulations=count, compile=False).search(Ordered([[0]] * 7)))
        for count in range(1, 8)
    ]
    assert [sum(column) for column in zip(*tried, strict=True)] == [4, 1, 5, 2, 7, 3, 6]


def summary(*moves):
    """Each move is its visits, its mean and whether it is proven."""
    stats = small_array(MoveStats, [(0, *each) for each in moves])
    return Summary(moves=stats, count=len(moves), lowest=-1, highest=1)


def choice(root, rule="visits"):
    return root.choice(FINAL_MOVES.index(rule), config_of({}))


def test_each_rule_for_the_final_move():
    root = summary((1000, 0.1), (2, 1.0), (800, 0.2), ())
    assert [choice(root, rule) for rule in ("visits", "mean", "lcb", "both")] == [0, 1, 2, 0]
    assert not root.leader_has_best_mean(config_of({}))
    assert summary((1000, 0.1), (2, 1.0)).leader_has_best_mean(config_of({}))


def test_a_proven_move_is_weighed_against_the_others_by_its_value():
    assert choice(summary((900, -1, True), ())) == 1
    assert choice(summary((900, -0.2), (3, 0, True))) == 1
    assert choice(summary((9, 0.2), (300, 0, True))) == 0


def test_waiting_for_both_to_agree_stays_within_the_limit():
    bots = [outplay.UCT(simulations=100, seed=seed, final_move="both") for seed in range(40)]
    results = [bot.search(CONNECT4) for bot in bots]
    assert min(each.simulations for each in results) == 80
    assert 80 < max(each.simulations for each in results) <= 100
    for each in results:
        if each.simulations < 100:
            assert each.value == max(c.value for c in each.candidates if c.visits > 5)


def test_independent_trees_are_added_up_and_repeatable():
    bot = outplay.UCT(simulations=3001, threads=3, shared_tree=False, seed=1)
    result = bot.search(CONNECT4)
    assert sum(visits(result)) == result.simulations == 3001
    assert bot.search(CONNECT4).candidates == result.candidates
    alone = outplay.UCT(simulations=1000, seed=1).search(CONNECT4)
    assert all(map(int.__gt__, visits(result), visits(alone)))


@pytest.mark.parametrize(
    "option", [{"selection": "ucb"}, {"rave": "yes"}, {"shared_tree": 2}, {"expand_after": -1}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(outplay.InputError, match=next(iter(option))):
        outplay.UCT(**option)


def test_the_table_of_logarithms_is_close_in_any_order():
    selection = Selection(root_logs=small_array(float, count=ROOT_LOGS))
    for visits in (2, 3, 0, 1, 64, 65, 1000, 12_345, 2**46, 0, 2):
        for losses in (0, 33):
            root_log = selection.root_log(visits * VISIT + losses)
            assert root_log**2 == pytest.approx(math.log(max(visits, 1)), abs=0.02)


def test_the_rough_logarithm_is_close():
    for count in (*range(1, 3000), 10**9, 2**47 - 1):
        assert rough_log(count) == pytest.approx(math.log(count), abs=0.006)
