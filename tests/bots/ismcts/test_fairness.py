"""A bot's answer depends only on what its player may know, and not on how the rules run."""

import dataclasses
import random

import pytest

import outplay
from outplay.contract.hidden.worlds import redealt
from tests.support.hidden_games import MAKERS, Dice, Letters, example, positions

BOTS = ["ismcts:simulations=60", "auto:simulations=30", "uct:simulations=30", "random", "medium"]


def answer(bot, game, player, **options):
    bot = outplay.load_bot(bot)
    vars(bot).update(seed=5, **options)
    return dataclasses.replace(bot.search(game, player=player), seconds=0, compiled=False)


def some(name, seed, count):
    found = list(positions(name, seed))
    return found[:: -(-len(found) // count)]


@pytest.mark.parametrize("name", MAKERS)
def test_compiled_rules_and_python_give_one_answer(name):
    for game, player in some(name, 1, 3):
        native, python = (answer(BOTS[0], game, player, compile=mode) for mode in (True, False))
        assert native == python
        assert sum(each.visits for each in native.candidates) == native.simulations == 60
        assert sum(each.probability for each in native.candidates) == pytest.approx(1)


@pytest.mark.parametrize("name", MAKERS)
def test_unseen_secrets_change_no_answer(name):
    for game, player in some(name, 2, 3):
        other = redealt(game, player, random.Random(3))
        for bot in BOTS:
            assert answer(bot, game, player) == answer(bot, other, player)


def test_a_guard_does_not_know_the_other_hand():
    right = guesses = 0
    for seed in range(60):
        game = Letters(seed)
        _, guess = outplay.best_move(game, simulations=200, seed=seed)
        guesses += guess is not None
        right += guess is game.players[1].hand[0]
    assert guesses > 20
    assert right < guesses / 2


def test_a_search_leaves_the_generator_and_the_hands_alone():
    dice, hearts = Dice(1), example("hearts", seed=1)
    state, hands = dice.rng.getstate(), [list(hand) for hand in hearts.hands]
    for game in (dice, hearts):
        for mode in (True, False):
            outplay.best_move(game, simulations=20, compile=mode)
    assert (dice.rng.getstate(), hearts.hands) == (state, hands)


@pytest.mark.parametrize("bot", ["alphabeta", "minimax", "maxn", "expectimax", "paranoid"])
def test_a_search_that_sees_everything_must_be_let_peek(bot):
    game = example("kuhn_poker", seed=1)
    with pytest.raises(outplay.UnsupportedGameError, match=r"`cards` and `spare`.*peek=True"):
        outplay.load_bot(bot).search(game)
    result = outplay.load_bot(f"{bot}:peek=true").search(game)
    assert (result.value, result.proven) == (1 if game.cards[0] > game.cards[1] else -1, True)


def test_solve_peeks_at_the_true_generator_and_perft_counts_in_the_true_position():
    def value(game):
        if not game.moves():
            return game.payoff(0)
        return (min if game.turn else max)(value(game.after(move)) for move in game.moves())

    game = Dice(4).after(0, 1)
    with pytest.raises(outplay.UnsupportedGameError, match="its generator"):
        outplay.solve(game)
    assert outplay.solve(game, peek=True).value == value(game)
    hearts = example("hearts", seed=3).after("2C")
    count = sum(len(hearts.after(card).moves()) for card in hearts.moves())
    assert outplay.perft(hearts, 2) == count


def test_a_generator_that_only_the_set_up_uses_is_no_secret():
    class Shuffled(outplay.Game):
        outplay_hidden = {}

        def __init__(self):
            self.rng, self.turn = random.Random(1), 0
            self.row = self.rng.sample(range(3), 3)

        def moves(self):
            return list(self.row)

        def play(self, move):
            self.row.remove(move)
            self.turn = 1 - self.turn

        def payoff(self, player):
            return 1 if player != self.turn else -1

    assert outplay.solve(Shuffled()).value == 1
