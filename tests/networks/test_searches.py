"""Each search takes a network in place of `evaluate` and of playouts."""

import dataclasses
import functools
import random

import pytest

import outplay
from outplay.contract import hooks
from outplay.contract.hidden.worlds import redealt
from tests.support import network_twin
from tests.support.networks import Dice, Race, quick, scrambled
from tests.support.shared import EXAMPLES

GAMES = {"duel": lambda: outplay.load_game("tictactoe"), "dice": Dice, "three": Race}


@functools.cache
def noise(name):
    return scrambled(quick(GAMES[name](), 10))


def textbook(network, game, depth):
    """Each player's value, by max-n with chance."""
    players = range(game.num_players)
    if not (moves := hooks.legal_moves(game)):
        return [game.payoff(player) for player in players]
    if not depth:
        return [network_twin.value(network, game, player) for player in players]
    children = []
    for move in moves:
        (child := game.copy()).play(move)
        children.append(textbook(network, child, depth - (game.turn >= 0)))
    if game.turn == outplay.CHANCE:
        return [sum(column) / len(moves) for column in zip(*children, strict=True)]
    return max(children, key=lambda values: values[game.turn])


def paranoid(network, game, depth):
    if not depth:
        return network_twin.value(network, game, 0)
    values = []
    for move in game.moves():
        (child := game.copy()).play(move)
        values.append(paranoid(network, child, depth - 1))
    return (min if game.turn else max)(values)


@pytest.mark.parametrize(
    ("name", "bot"), [("duel", "minimax"), ("duel", "alphabeta"), ("three", "paranoid")]
)
def test_a_search_for_one_player_gives_the_twins_value(name, bot):
    searcher, game = outplay.load_bot(f"{bot}:depth=3"), GAMES[name]()
    searcher.network = noise(name)
    assert searcher.search(game).value == paranoid(noise(name), game, 3)


@pytest.mark.parametrize(("name", "bot"), [("dice", "expectimax"), ("three", "maxn")])
def test_expectimax_and_max_n_give_the_twins_value(name, bot):
    searcher, game = outplay.load_bot(f"{bot}:depth=3"), GAMES[name]()
    searcher.network = noise(name)
    assert searcher.search(game).value == pytest.approx(textbook(noise(name), game, 3)[0])


@pytest.mark.parametrize("search", ["tree", "uct"])
@pytest.mark.parametrize(
    "bot",
    ["auto:nodes=200000,simulations=9000", "alphabeta:nodes=300", "uct:simulations=300", "hard"],
)
def test_no_proof_rests_on_a_network(bot, search):
    searcher, rng, proofs = outplay.load_bot(bot), random.Random(1), 0
    searcher.network, searcher.seed = dataclasses.replace(noise("duel"), search=search), 1
    for _ in range(25):
        game = GAMES["duel"]()
        for _ in range(rng.randrange(1, 5)):
            game.play(rng.choice(hooks.legal_moves(game)))
        result = searcher.search(game)
        proofs += result.proven
        assert not result.proven or result.value == outplay.solve(game).value
    assert proofs


def test_auto_and_the_levels_follow_the_search_that_training_chose():
    game = outplay.load_game(f"{EXAMPLES / 'hex.py'}:size=4")
    network = quick(game)
    for search in ("tree", "uct"):
        for name in ("auto:nodes=500,simulations=500", "medium"):
            bot = outplay.load_bot(name)
            bot.network = dataclasses.replace(network, search=search)
            assert bool(bot.search(game).simulations) == (search == "uct")


@pytest.mark.parametrize("bot", ["alphabeta:depth=4,threads=2", "uct:simulations=20000,threads=2"])
def test_each_thread_has_its_own_accumulator(bot):
    searcher, game = outplay.load_bot(bot), GAMES["duel"]()
    searcher.network = noise("duel")
    value = searcher.search(game).value
    assert value == (
        paranoid(noise("duel"), game, 4) if "depth" in bot else pytest.approx(0, abs=0.3)
    )


def test_an_answer_depends_only_on_what_its_player_may_know():
    hearts = EXAMPLES / "hearts.py"
    network, game = scrambled(quick(hearts, 10)), outplay.load_game(f"{hearts}:seed=3")
    for _ in range(5):
        game.play(game.moves()[0])
    twin = redealt(game, game.turn, random.Random(1))
    assert twin.hands != game.hands

    def answer(position, network):
        result = outplay.ISMCTS(simulations=300, seed=1, network=network).search(position)
        return dataclasses.replace(result, seconds=0)

    assert answer(game, network) == answer(twin, network) != answer(game, None)


class Windfall(outplay.Game):
    """The unseen card is worth up to 70, and the better move 4."""

    outplay_hidden = {"deck": outplay.NOBODY}

    def __init__(self, seed=None):
        self.deck, self.bid, self.turn = random.Random(seed).sample(range(8), 8), None, 0

    def moves(self):
        return [0, 4] if self.bid is None else []

    def play(self, move):
        self.bid, self.turn = move, 1

    def payoff(self, player):
        return (10 * self.deck[0] + self.bid) * (1 - 2 * player)


def test_a_network_takes_the_luck_of_the_deal_out_of_the_choice():
    def searches(network):
        bots = (outplay.ISMCTS(simulations=60, seed=seed, network=network) for seed in range(40))
        return [bot.search(Windfall(1)) for bot in bots]

    learned = searches(quick(Windfall, 2000))
    assert sum(each.move == 4 for each in searches(None)) < 35
    assert sum(each.move == 4 for each in learned) >= 39
    assert sum(each.value for each in learned) / 40 == pytest.approx(39, abs=2)


def test_rules_that_run_as_python_cannot_use_one():
    with pytest.raises(outplay.UnsupportedGameError, match="needs compiled rules"):
        outplay.UCT(simulations=9, network=noise("duel"), compile=False).search(GAMES["duel"]())
