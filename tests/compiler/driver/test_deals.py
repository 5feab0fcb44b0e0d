"""Rules are compiled for a class, and not for each deal, board or option."""

import enum
import itertools
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import outplay
from outplay.compiler.driver import building, choice
from outplay.compiler.reading.set_up import SetUp


class Taking(outplay.Game):
    """Each move takes one of the first three items of `row`, and scores its worth."""

    def start(self, row):
        self.row, self.scores, self.turn = row, [0, 0], 0

    def moves(self):
        return range(min(3, len(self.row)))

    def play(self, at):
        self.scores[self.turn] += self.worth(self.row.pop(at))
        self.turn = 1 - self.turn

    def worth(self, item):
        return item

    def payoff(self, player):
        return self.scores[player] - self.scores[1 - player]


class Suit(enum.Enum):
    CUPS, COINS, SWORDS, CLUBS, STARS, MOONS = range(6)


@dataclass(frozen=True)
class Card:
    name: str
    suit: Suit
    points: int


@dataclass(frozen=True)
class Joker(Card):
    pass


CARDS = [Card(f"c{n}", Suit(n % 6), n * n) for n in range(30)] + [Joker("j", Suit.CUPS, -1)]


class FewOfManyCards(Taking):
    def __init__(self, seed):
        self.start(random.Random(seed).sample(CARDS, 5))

    def worth(self, card):
        return 9 if isinstance(card, Joker) else card.points + card.suit.value + len(card.name)


class TrumpAndReadOnlyStock(Taking):
    def __init__(self, seed):
        rng = random.Random(seed)
        self.stock = [rank + suit for rank in "234" for suit in "SHDC"]
        rng.shuffle(self.stock)
        self.trump = rng.choice("SHDC")
        self.start([0, 1, 2, 3, 4])

    def worth(self, at):
        return int(self.stock[at][0]) * (3 if self.stock[at][1] == self.trump else 1)


class WordsWithoutEnd(Taking):
    def __init__(self, seed):
        rng = random.Random(seed)
        self.start([f"{rng.choice('abcd')}{rng.randrange(500)}" for _ in range(5)])

    def worth(self, word):
        return int(word[1:]) * (2 if word[0] == "a" else 1)


class FromLiterals(Taking):
    def __init__(self, seed):
        deck = ["guard"] * 9 + ["priest"] * 3 + ["baron", "king", "princess"]
        self.start(random.Random(seed).sample(deck, 4))

    def worth(self, name):
        return len(name) + (name == "king")


class RandomBoard(Taking):
    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.values = rng.integers(-9, 9, (2, 3))
        self.walls = {int(at) for at in rng.integers(0, 6, 3)}
        self.bonuses = [at for at in range(6) if rng.random() < 0.5]
        self.start(list(range(6)))

    def worth(self, at):
        return 0 if at in self.walls else int(self.values[at // 3, at % 3]) + (at in self.bonuses)


class Komi(Taking):
    def __init__(self, seed):
        self.komi = [6.5, 0.5, 7, -3.5, 0, 100.25][seed % 6]
        self.start([3, 1, 4, 1, 5])

    def payoff(self, player):
        return (self.scores[0] - self.scores[1] - self.komi) * (1 - 2 * player)


class FromText(Taking):
    def __init__(self, seed):
        self.start([int(digits) for digits in str(7 ** (seed + 3)).replace("0", "10")])


class Player:
    def __init__(self, game, hand):
        self.game, self.hand, self.score = game, hand, 0


class HeldByObjects(outplay.Game):
    def __init__(self, seed):
        deck = random.Random(seed).sample(CARDS, 6)
        self.players = [Player(self, deck[:3]), Player(self, deck[3:])]
        self.turn = seed % 2

    def moves(self):
        return list(self.players[self.turn].hand)

    def play(self, card):
        player = self.players[self.turn]
        player.hand.remove(card)
        player.score += card.points * len(player.hand) + (card.name == "c3")
        self.turn = 1 - self.turn

    def payoff(self, player):
        return self.players[player].score - self.players[1 - player].score


class NeedsAConstant(Taking):
    """`repeat` must be known to be compiled."""

    def __init__(self, seed):
        self.repeat = random.Random(seed).choice([1, 2])
        self.start([3, 1, 4])

    def worth(self, item):
        return sum(sum(each) for each in itertools.product(range(item), repeat=self.repeat))


class Options(Taking):
    def __init__(self, length=4, bonus=0, weight: float = 1, doubles=False):
        self.bonus, self.weights, self.doubles = bonus, (weight, 2 * weight), doubles
        self.start(list(range(length)))

    def worth(self, item):
        return (item + self.bonus) * self.weights[item % 2] * (2 if self.doubles else 1)


class Sized(Taking):
    def __init__(self, size):
        self.size, self.weights = size, list(range(size))
        self.start([0, 1, 2])

    def worth(self, at):
        return self.weights[at] * self.size


@pytest.fixture
def translated(monkeypatch):
    games, translate = [], building._translate
    monkeypatch.setattr(building, "_translate", lambda *xs: games.append(xs[0]) or translate(*xs))
    return games


def agrees_with_python(game, bot=outplay.Minimax, **options):
    ours, theirs = (bot(depth=7, compile=x, **options).search(game) for x in (True, False))
    return (ours.value, ours.move, ours.nodes) == (theirs.value, theirs.move, theirs.nodes)


@pytest.mark.parametrize(
    ("kind", "most"),
    [
        *((kind, 1) for kind in (FewOfManyCards, TrumpAndReadOnlyStock, FromLiterals)),
        *((kind, 2) for kind in (WordsWithoutEnd, RandomBoard, Komi, FromText, HeldByObjects)),
    ],
)
def test_no_later_deal_compiles_and_each_has_pythons_answer(kind, most, translated):
    assert all(agrees_with_python(kind(seed)) for seed in range(2))
    assert 1 <= len(translated) <= most
    translated.clear()
    assert all(agrees_with_python(kind(seed)) for seed in range(2, 30))
    assert not translated


def test_once_one_option_has_differed_none_compiles_again(translated):
    options = [{}, {"bonus": 3}, {"weight": 0.5}, {"doubles": True}, {"bonus": -9, "weight": 4}]
    assert all(agrees_with_python(Options(**each)) for each in options)
    assert len(translated) <= 2


def test_a_reused_table_does_not_outlive_a_setting():
    bot = outplay.AlphaBeta(depth=7, reuse=True, compile=True)
    for seed in range(6):
        expected = outplay.Minimax(depth=7, compile=False).search(Komi(seed)).value
        assert bot.search(Komi(seed)).value == expected


def test_a_setting_that_is_changed_in_place_is_read_again():
    game = TrumpAndReadOnlyStock(1)
    for _ in range(4):
        game.stock.append(game.stock.pop(0))
        assert agrees_with_python(game)


def test_rules_that_need_a_constant_still_compile_for_each_deal():
    games = [NeedsAConstant(seed) for seed in range(6)]
    assert {game.repeat for game in games} == {1, 2}
    assert all(map(agrees_with_python, games))


def test_each_size_has_code_of_its_own():
    programs = [choice.attempt(Sized(size)) for size in (3, 4, 5)]
    assert not any(program.blueprint.use.is_general for program in programs)


def test_a_set_up_shows_what_it_deals():
    assert SetUp(TrumpAndReadOnlyStock).dealt() == {"stock", "trump"}
    assert SetUp(FewOfManyCards).dealt() >= {"row"}
    assert not SetUp(Komi).dealt()


def test_later_processes_share_the_general_code(tmp_path):
    script = (
        "import logging, sys, outplay; from test_deals import Komi;"
        "logging.basicConfig(level='INFO', stream=sys.stdout);"
        "outplay.perft(Komi(int(sys.argv[1])), 2, compile=True)"
    )

    def compiles(seed):
        command = [sys.executable, "-c", script, str(seed)]
        environment = os.environ | {"OUTPLAY_CACHE_DIR": str(tmp_path)}
        output = subprocess.check_output(command, cwd=Path(__file__).parent, env=environment)
        return b"compiling the rules" in output

    assert [compiles(seed) for seed in range(3)] == [True, True, False]
