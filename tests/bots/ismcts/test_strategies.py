"""What ISMCTS finds, against known equilibria and its plain twin; and its options."""

import itertools
import math
import threading

import pytest

import outplay
from outplay.contract import hooks, notation
from tests.support.hidden_games import Auction, Biased, Dare, Dice, Letters, Pennies, example


def strategy(game, simulations=20_000, player=None, **options):
    result = outplay.ISMCTS(simulations=simulations, seed=1, **options).search(game, player=player)
    return [each.probability for each in result.candidates]


def kuhn(*cards):
    game = example("kuhn_poker")
    game.cards, game.spare = list(cards), 3 - sum(cards)
    return game


@pytest.mark.parametrize(("player", "threads"), [(0, 1), (1, 2)])
def test_regret_matching_finds_the_equilibrium(player, threads):
    found = strategy(Biased(), 50_000, player, threads=threads)
    assert found == pytest.approx([1 / 16, 10 / 16, 5 / 16], abs=0.03)


def test_the_move_is_drawn_from_the_strategy():
    moves = [outplay.best_move(Biased(), simulations=2000, seed=n, player=0) for n in range(100)]
    assert 45 < moves.count("paper") < 80
    assert 15 < moves.count("scissors") < 48


def test_a_move_made_face_down_is_mixed():
    assert strategy(Pennies()) == pytest.approx([0.5, 0.5], abs=0.08)


@pytest.mark.parametrize("count", [6, 2000])
def test_opponents_are_not_taken_to_see_the_players_secret(count):
    assert strategy(Dare(count, seed=1)) == [0, 1]


def test_opponents_who_learn_from_the_true_hand_make_a_bot_timid():
    assert strategy(Dare(seed=1), bluff=0)[0] > 0.9


def test_kuhn_poker_has_bluffs_and_no_folly():
    check, bet = 0, 1
    assert 0.15 < strategy(kuhn(2, 0).after(check))[bet] < 0.5  # the equilibrium's is a third
    assert strategy(kuhn(0, 2).after(bet)) == [0, 1]
    assert strategy(kuhn(2, 0).after(bet)) == [1, 0]


def test_a_generators_draws_have_their_true_means():
    game = Dice(1).after(0, 0, 0)
    lead = game.scores[1] - game.scores[0]
    result = outplay.ISMCTS(simulations=70_000, exploration=1000, seed=1).search(game)
    means = [each.value - lead for each in result.candidates]
    assert means == pytest.approx([3.5, 3.5, 2, 2.5, 3.5, 5, 2.5], abs=0.12)


@pytest.mark.parametrize(
    ("game", "player"), [(Biased(), 0), (Dare(seed=1), 0), (kuhn(0, 1).after("bet"), 1)]
)
def test_the_plain_twin_agrees(game, player):
    twin = outplay.explain.ismcts(game, simulations=500, player=player, seed=1)
    native = outplay.ISMCTS(simulations=20_000, seed=1).search(game, player=player)
    assert twin.value == pytest.approx(native.value, abs=3 if type(game) is Biased else 0.25)
    assert list(twin.strategy.values()) == pytest.approx(strategy(game, player=player), abs=0.25)


def test_perft_counts_each_combination_of_choices(compile):
    def count(game, depth):
        moves = hooks.legal_moves(game)
        return sum(count(game.after(move), depth - 1) for move in moves) if depth else 1

    assert outplay.perft(Auction(), 5, compile=compile) == count(Auction(), 5)


def test_a_joint_move_is_written_and_read_as_its_choices():
    game = Auction().after(2, (0, 2, 1), "keep", 4)
    assert notation.text_of(game, (1, None, 2)) == "1/pass/2"
    assert game.after("1/pass/2").scores == game.after((1, None, 2)).scores
    with pytest.raises(
        outplay.IllegalMoveError, match=r"'1' is not legal here. Legal moves: pass$"
    ):
        game.after("1/1/1")
    with pytest.raises(outplay.UnreadableMoveError, match="as in 0/pass/0"):
        game.after("1")


def test_billions_of_combinations_are_never_listed():
    game = example("goofspiel", players=8, seed=1)
    assert math.prod([13] * 8) == len(hooks.legal_moves(game))
    move = tuple(outplay.best_move(game, simulations=20, player=seat) for seat in range(8))
    assert len(game.after(move).hands[7]) == 12


@pytest.mark.parametrize(
    ("game", "player", "words"),
    [
        (Biased(), None, r"say whose move is wanted, as in search\(game, player=0\)"),
        (Biased(), 2, "player must be a whole number, from 0 to 1"),
        (Letters(1), 1, "it is player 0's turn"),
    ],
)
def test_a_wrong_player_is_refused(game, player, words):
    with pytest.raises(outplay.InputError, match=words):
        outplay.best_move(game, player=player)


def test_no_peeking_gets_round_moves_made_at_once():
    with pytest.raises(outplay.UnsupportedGameError, match="EVERYONE"):
        outplay.solve(Biased(), peek=True)


def test_progress_and_stop_and_root_moves():
    game, stop, seen = example("hearts", seed=1).after("2C"), threading.Event(), []

    def report(result):
        seen.append(result.simulations)
        if len(seen) == 2:
            stop.set()

    outplay.ISMCTS(seconds=math.inf, threads=2).search(game, stop=stop, on_progress=report)
    assert 0 < seen[0] < seen[1]
    bot, some = outplay.ISMCTS(simulations=20_000, seed=1), game.moves()[:2]
    watched, alone = (bot.search(game, root_moves=some, on_progress=x) for x in (seen.append, None))
    assert watched.candidates == alone.candidates
    assert [each.move for each in alone.candidates] == some


def test_a_full_tree_only_stops_growing():
    result = outplay.ISMCTS(simulations=3000, memory_mb=0.002).search(Letters(1))
    assert (result.simulations, result.nodes < 20) == (3000, True)


class FaultyLetters(Letters):
    def payoff(self, player):
        return 1 // (self.aside != 4 or len(self.discards) < 6)


class FaultyAuction(Auction):
    def payoff(self, player):
        return 1 // (self.scores[2] != 3)


@pytest.mark.parametrize(
    "game",
    [
        next(g for n in itertools.count() if (g := FaultyLetters(n)).aside != 4),
        FaultyAuction().after(2),
    ],
)
def test_a_fault_in_compiled_rules_is_replayed_as_the_rules_own_exception(game):
    with pytest.raises(ZeroDivisionError):
        outplay.ISMCTS(simulations=50_000, seed=1, compile=True, exploration=100).search(
            game, player=0
        )
