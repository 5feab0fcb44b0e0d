"""Searches of games with chance, or with other than two players."""

import random
import threading
import time
from collections import Counter

import numpy as np
import pytest

import outplay
from outplay import CHANCE
from tests.support.chance_games import GAMBLE, HAND_OVER, Race, Script
from tests.support.games import Stones
from tests.support.oracles.chance_reference import Textbook

TREE_BOTS = ["expectimax", "maxn", "paranoid", "bestreply"]
LEVELS = ["easy", "medium", "hard", "expert"]


def search(spec, game, **arguments):
    """Most games here are tiny and each is different, so they are not worth compiling."""
    bot = outplay.load_bot(spec)
    bot.compile = False
    return bot.search(game, **arguments)


@pytest.mark.parametrize("bot", [*TREE_BOTS, "auto"])
def test_chance_is_averaged_once_by_its_weights(bot):
    result = search(bot, Script(GAMBLE))
    assert (result.move, result.value, result.proven) == (0, 3, True)
    assert result.candidates[1].value == 2.5
    at_chance = search(bot, Script(GAMBLE).after(1))
    assert (at_chance.move, at_chance.value, at_chance.proven) == (1, 2.5, True)
    assert [each.value for each in at_chance.candidates] == [10, 0]


@pytest.mark.parametrize("bot", ["maxn", "auto", "expert", "uct:simulations=3000,seed=1"])
def test_opponents_are_not_assumed_to_help(bot):
    assert search(bot, Script(HAND_OVER, 3)).move == 2


def test_max_n_knows_its_line_to_the_end():
    result = outplay.solve(Script(HAND_OVER, 3), compile=False)
    assert (result.value, result.line, result.plies_to_end) == (6, (2, 0), 2)


@pytest.mark.parametrize("bot", ["paranoid", "bestreply"])
def test_what_can_be_made_sure_of_is_not_called_the_games_value(bot):
    result = search(bot, Script(HAND_OVER, 3))
    assert (result.move, result.value, result.proven) == (0, 4, False)


def test_best_reply_lets_one_opponent_choose_and_sees_its_own_next_turn():
    def mine(value):
        return [0, (-9, 0, 0), (value, 0, 0)]

    game = Script([0, [1, [2, mine(5), mine(4)], [2, mine(3), mine(0)]]], 3)
    assert search("bestreply:depth=3", game).value == 3
    assert search("paranoid:depth=4", game).value == 0


class Slow(Script):
    """Its source shows that no payoff is above 1."""

    def payoff(self, player):
        return 1 if self.tree[player] else 0


def test_of_equal_moves_max_n_takes_the_first_however_long_it_lasts():
    slow = (1, 0, 0)
    for mover in (1, 2) * 4:
        slow = [mover, slow]
    game = Slow([0, (0, 1, 0), slow, (1, 0, 0)], 3)
    assert search("maxn", game).move == outplay.solve(game, compile=False).move == 1
    assert search("auto", game).move == 2  # in play, a win is taken when it is seen


class Huge(Script):
    def evaluate(self, player):
        return 1000 if player == 0 else -1000


@pytest.mark.parametrize("bot", TREE_BOTS)
def test_a_win_outranks_estimates_only_without_chance(bot):
    later = [1, [0, (0, 0)]]
    assert search(f"{bot}:depth=1", Huge([0, later, (1, -1)])).move == 1
    lucky = Huge([0, later, (1, -1)])
    lucky.has_chance = True
    assert search(f"{bot}:depth=1", lucky).move == 0


@pytest.mark.parametrize("bot", [*TREE_BOTS, "auto", "expert"])
def test_a_search_that_meets_chance_unawares_starts_again(bot):
    """Random play almost never finds the one path to the dice."""
    hidden = [CHANCE, [1, (4, -4)], [1, (2, -2)]]
    for _ in range(4):
        hidden = [0, *[(0, 0)] * 9, hidden]
    result = search(bot, Script(hidden))
    assert (result.move, result.value, result.proven) == (9, 3, True)


def test_a_sum_that_varies_unawares_is_left_to_max_n():
    hidden = [1, (5, 9), (-5, 5)]
    for _ in range(4):
        hidden = [0, *[[CHANCE, [1, (0, 0)]]] * 9, hidden]
    assert outplay.solve(Script(hidden), compile=False).value == 5
    assert search("auto", Script(hidden)).value == 5
    assert not search("paranoid", Script(hidden)).proven
    with pytest.raises(outplay.UnsupportedGameError, match=r"constant sum.*MaxN"):
        search("expectimax", Script(hidden))


def test_each_bot_that_refuses_a_game_names_one_that_takes_it():
    for bot, game, advice in [
        ("expectimax", Race(3), "takes 1 or 2. MaxN"),
        ("alphabeta", Race(1), "takes 2. Expectimax"),
        ("minimax:depth=3", Race(2), "chance nodes.*Expectimax"),
    ]:
        with pytest.raises(outplay.UnsupportedGameError, match=advice):
            search(bot, game)


@pytest.mark.parametrize("players, compile", [(1, False), (2, False), (3, True), (8, False)])
def test_solve_gives_the_textbook_value_for_any_number_of_players(players, compile):
    game = Race(players, goal=5, turns=4 if players < 8 else 1)
    game = game.after(*["step"] * (players // 2))
    values = Textbook(game).max_n()
    result = outplay.solve(game, compile=compile)
    assert result.proven
    assert result.value == pytest.approx(max(values.values()), abs=1e-12)
    assert values[result.move] == max(values.values())


def test_a_solve_that_is_stopped_says_what_is_known():
    game = Bounded([0, (3, -3), [CHANCE, [1, [1, [0, (5, -5)]]]]])
    assert outplay.solve(game, nodes=3, compile=False).bounds == (3, 10)
    assert outplay.solve(game, compile=False).bounds == (5, 5)


def test_with_no_evaluate_the_horizon_is_an_equal_share():
    for bot, players in (("expectimax", 2), ("maxn", 4)):
        result = search(f"{bot}:depth=2", Race(players, goal=20))
        assert (result.value, result.proven) == (pytest.approx(1 / players), False)


class Lottery(outplay.Game):
    """Each ticket adds its own small amount to the same large draw."""

    def __init__(self):
        self.turn, self.total = 0, 0

    def moves(self):
        return {0: range(5), CHANCE: range(100), 1: ()}[self.turn]

    def chance_weight(self, move):
        return move

    def play(self, move):
        self.total += move if self.turn else move / 1000
        self.turn = 1 if self.turn else CHANCE

    def payoff(self, player):
        return -self.total if player else self.total


@pytest.mark.parametrize("bot", ["expectimax", "maxn"])
def test_siblings_share_their_samples_which_are_fair_and_prove_nothing(bot):
    results = [search(f"{bot}:chance_samples=4,seed={seed}", Lottery()) for seed in range(60)]
    assert {(each.move, each.proven) for each in results} == {(4, False)}
    exact = search(f"{bot}:chance_samples=99", Lottery())
    assert (exact.value, exact.proven) == (pytest.approx(199 / 3 + 0.004), True)
    assert np.mean([each.value for each in results]) == pytest.approx(exact.value, abs=1.5)
    assert len({each.value for each in results}) > 20
    assert search(f"{bot}:chance_samples=4,seed=0", Lottery()).value == results[0].value


class Bounded(Script):
    def outplay_value_bounds(self, player):
        return -10, 10


def test_star1_skips_outcomes_and_star2_skips_replies():
    def nodes(tree):
        return [search(f"expectimax:depth=3,star={s}", Bounded(tree)).nodes for s in (0, 1, 2)]

    poor = [CHANCE, *[[1, (-10, 10)]] * 8]
    plain, star1, _ = nodes([0, (8, -8), poor])
    assert star1 < plain
    refuted = [CHANCE, *[[1, [1, *[(-1, 1)] * 8]]] * 4]
    _, star1, star2 = nodes([0, (0, 0), refuted])
    assert star2 < star1


@pytest.mark.parametrize("bot", ["expectimax", "maxn"])
def test_a_value_outside_the_stated_bounds_is_an_error(bot):
    with pytest.raises(outplay.RulesError, match=r"no value above 10, but .* worth 11"):
        search(bot, Bounded([0, [CHANCE, [1, (11, -11)], [1, (11, -11)]]]))


def test_an_estimate_at_the_bound_does_not_hide_a_sure_win():
    class Hopeful(Bounded):
        has_chance = True

        def evaluate(self, player):
            return 10

    result = search("expectimax:depth=1", Hopeful([0, [1, (0, 0)], (10, -10)]))
    assert (result.move, result.proven) == (1, True)


class Reroll(outplay.Game):
    """A six is rolled again, for ever if need be."""

    def __init__(self):
        self.turn, self.total = 0, 0

    def moves(self):
        return {0: ("roll", "stay"), CHANCE: range(1, 7), 1: ()}[self.turn]

    def play(self, move):
        self.turn = CHANCE if move in ("roll", 6) else 1
        self.total = move if move in range(6) else 2

    def payoff(self, player):
        return -self.total if player else self.total


def test_a_loop_of_chance_is_a_clear_limit_and_auto_plays_on():
    for bot in TREE_BOTS:
        with pytest.raises(outplay.LimitError, match="200 chance nodes in a row"):
            search(bot, Reroll())
    for bot in ("auto:seconds=5,simulations=500,nodes=9999", "expert"):
        assert search(bot, Reroll()).move == "roll"


class Corridor(Stones):
    """Each forced move is followed by a chance node."""

    def moves(self):
        return [1] if self.stones else []

    def play(self, move):
        self.stones -= 1
        self.turn = 0 if self.turn else CHANCE


def test_a_long_game_is_solved_or_is_a_clear_limit(compile):
    assert outplay.solve(Corridor(1900), compile=compile).proven
    with pytest.raises(outplay.LimitError, match="longer than 2,000"):
        outplay.solve(Corridor(5000), compile=compile)
    assert outplay.MaxN(depth=2000, compile=compile).search(Corridor(5000)).move == 1


def test_a_puzzle_that_can_go_round_in_circles_is_solved_by_the_shortest_way():
    class Dial(outplay.Game):
        num_players, turn = 1, 0

        def __init__(self):
            self.at = 1

        def moves(self):
            return (1, 2) if self.at != 50 else ()

        def play(self, move):
            self.at = (self.at + 1 if move == 1 else self.at * 2) % 101

        def payoff(self, player):
            return 1

    result = outplay.solve(Dial(), compile=False)
    assert (result.value, result.proven, result.plies_to_end) == (1, True, 7)
    assert Dial().after(*result.line).at == 50


def test_a_repetition_is_a_draw_and_no_proof():
    class Circle(Script):
        has_chance = True

        def play(self, move):
            if move:
                super().play(move)

        def repetition_key(self):
            return str(self.tree)

    for bot in TREE_BOTS:
        result = search(bot, Circle([0, (), (0, 1)]))
        assert (result.move, result.value, result.proven) == (0, 0.5, False)


@pytest.mark.parametrize("bot", TREE_BOTS)
def test_limits_and_a_stop_are_kept(bot):
    class Sleepy(Race):
        def evaluate(self, player):
            time.sleep(0.001)
            return self.places[player] / 100

    stop = threading.Event()
    stop.set()
    for game in (Race(2, 60, 60), Race(2, 60, 60).after("roll")):
        assert search(bot, game, stop=stop).move in game.moves()
        assert [search(f"{bot}:nodes={n}", game).nodes for n in (1, 50)] == [1, 50]
    assert not search(f"{bot}:seconds=0.05", Sleepy(2, 60, 60)).proven
    assert search(f"{bot}:depth=2", Race(), root_moves=["roll"]).move == 1


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("players", [1, 2, 4])
def test_every_level_takes_a_sure_win_and_values_a_chance_node(level, players):
    game = Race(players, goal=3)
    game.places = [2] * players
    if players > 1:
        assert {search(f"{level}:seed={seed}", game).move for seed in range(4)} == {0}
    assert 0 < search(level, game.after("roll")).value <= 1


def test_sample_chance_draws_by_weight_from_any_generator():
    game = Lottery().after(0)
    for rng in (random.Random(1), np.random.default_rng(1)):
        drawn = Counter(outplay.sample_chance(game, rng) // 50 for _ in range(400))
        assert drawn[1] / 400 == pytest.approx(0.75, abs=0.07)
    assert game.turn == CHANCE
    for position, rng, error in [
        (Lottery(), random, outplay.InputError),
        (game, 5, outplay.InputError),
        (game.after(1), random, outplay.GameOver),
    ]:
        with pytest.raises(error):
            outplay.sample_chance(position, rng)


@pytest.mark.parametrize("options", ["star=3", "chance_samples=0", "depth=0"])
def test_a_bad_option_is_refused(options):
    with pytest.raises(outplay.InputError, match=options.partition("=")[0]):
        outplay.load_bot(f"expectimax:{options}")
