"""The engine reads a compiled position, and the twin reads Python's objects. They must agree."""

import dataclasses
import enum
import random
from collections import deque

import numpy as np
import pytest

import outplay
from tests.support import network_twin
from tests.support.networks import quick, scrambled, values_in_random_games
from tests.support.shared import ROOT


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclasses.dataclass(frozen=True)
class Place:
    row: int
    column: int


class Piece:
    def __init__(self, colour):
        self.colour, self.place, self.steps = colour, Place(0, 0), 0


class Cupboard(outplay.Game):
    """A field of each sort."""

    def __init__(self):
        self.turn = self.left = self.bits = self.wide = self.key = self.score = 0
        self.cells = [[None] * 4 for _ in range(4)]
        self.array = np.zeros((2, 8), np.int16)
        self.heat, self.word, self.last = 0.0, "", None
        self.owners, self.taken, self.edges = {}, set(), set()
        self.pieces = [Piece(Colour.RED), Piece(Colour.BLUE)]
        self.queue = deque([0, 1, 2])
        self.keys, self.cache = [], {}

    def moves(self):
        return [cell for cell in range(16) if cell not in self.taken]

    def play(self, cell):
        row, column = divmod(cell, 4)
        piece = self.pieces[self.turn]
        self.cells[row][column] = piece.colour
        self.array[self.turn, cell % 8] -= 3
        self.bits |= 1 << 3 * cell
        self.wide |= 1 << 7 * cell
        self.key = (self.key * 6364136223846793005 + cell + 1) & outplay.bits.FULL
        self.score += 40 + cell
        self.heat += cell / 7
        self.word = self.word[-1:] + "ab"[cell % 2]
        self.last = row, column
        self.owners[Place(row, column)] = "xo"[self.turn]
        self.edges.add(frozenset((cell, cell // 2)))
        self.taken.add(cell)
        piece.place, piece.steps = Place(row, column), piece.steps + cell
        self.queue.rotate(cell)
        self.keys.append(self.key)
        self.cache[self.key] = self.cache.get(self.key, 0) + 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        held = [self.cells[0][0] is Colour.RED, self.last is None, self.word == "ab", self.heat > 9]
        sizes = len(self.owners) + len(self.edges) + sum(self.keys[-1:]) % 2 + self.queue[0]
        sizes += self.pieces[0].place.row
        total = (
            sum(held) + sizes + self.bits % 3 + self.wide % 3 + int(self.array[0, 0]) + self.score
        )
        return (total + player) % 2


@pytest.fixture(scope="module")
def cupboard():
    return quick(Cupboard(), 10)


def agree(network, game):
    pairs = list(values_in_random_games(scrambled(network), game))
    assert len(set(pairs)) > len(pairs) / 2
    return all(ours == twins for ours, twins in pairs)


def test_each_sort_of_field_is_read_as_the_twin_reads_it(cupboard):
    assert agree(cupboard, Cupboard())


def test_each_sort_of_field_gets_the_reading_that_suits_it(cupboard):
    modes = {path: reading.mode for path, reading in cupboard.inputs.readings.items()}
    assert modes["bits"] == modes["wide"] == "bits"
    assert modes["heat"] == modes["score"] == "scale"
    assert modes["taken"] == modes["edges"] == "bag"
    assert modes["last"] == modes["pieces[].place"] == modes["owners[]"] == "value"
    assert not {"key", "keys", "cache"} & modes.keys()
    counts = cupboard.inputs.counts()
    assert (counts["cells[][]"], counts["wide"], counts["owners[]"]) == (32, 16, 32)


@pytest.mark.parametrize("name", ["round1/hex_dsu", "round2/royal_ur", "round4/camel_bets"])
def test_other_games_are_read_as_the_twin_reads_them(name):
    game = outplay.load_game(ROOT / "tests" / "blind_games" / f"{name}.py")
    network = quick(game, 10)
    assert agree(network, game)
    assert "par" not in network.inputs.readings  # a union-find structure


@dataclasses.dataclass
class Runner:
    steps: int = 0


class Table(outplay.Game):
    """Its fields for each player are of several sorts."""

    num_players = 3
    outplay_hidden = {"hands": outplay.OWNER}

    def __init__(self, seed=None):
        cards = random.Random(seed).sample(range(12), 12)
        self.hands, self.turn = [cards[seat::3] for seat in range(3)], 0
        self.points, self.suits = [0] * 3, np.zeros((3, 3), np.int8)
        self.pieces, self.played = [Runner() for _ in range(3)], [0] * 4

    def moves(self):
        return self.hands[self.turn]

    def play(self, card):
        self.hands[self.turn].remove(card)
        self.points[self.turn] += card
        self.suits[self.turn, card % 3] += 1
        self.pieces[self.turn].steps += card % 2
        self.played[card % 4] += 1
        self.turn = (self.turn + 1) % 3

    def payoff(self, player):
        rest = self.suits[player, 0] + self.pieces[player].steps + self.played[player]
        return self.points[player] + int(rest)


def test_with_secrets_each_players_fields_are_counted_from_the_mover():
    network, game = quick(Table, 40), Table(1)
    modes = {path: reading.mode for path, reading in network.inputs.readings.items()}
    assert {x for x in modes if modes[x] == "seats"} == {"hands", "points", "suits", "pieces"}
    assert agree(network, game)
    turned = Table(1)
    turned.hands, turned.turn = [game.hands[seat - 1] for seat in range(3)], 1
    rows = (set(network_twin.rows_of(network, each)) for each in (game, turned))
    assert len(set.symmetric_difference(*rows)) == 2  # those of `turn`


class Described(outplay.Game):
    def __init__(self):
        self.turn, self.cells = 0, [-1] * 12

    def moves(self):
        return [cell for cell in range(12) if self.cells[cell] < 0]

    def play(self, cell):
        self.cells[cell], self.turn = self.turn, 1 - self.turn

    def payoff(self, player):
        return 1 if self.cells[0] == player else -1

    def outplay_features(self, player):
        return [2 * at + (owner == player) for at, owner in enumerate(self.cells) if owner >= 0]


def test_a_game_may_describe_itself():
    network = quick(Described(), 10)
    assert network.inputs.counts() == {"outplay_features[]": 24}
    assert agree(network, Described())


def test_features_that_are_no_integers_are_named():
    class Vague(Described):
        def outplay_features(self, player):
            return [0.5]

    with pytest.raises(outplay.OutplayError, match=r"outplay_features|a feature"):
        quick(Vague(), 10)


def test_a_value_that_training_never_met_counts_for_nothing(cupboard):
    network, game = scrambled(cupboard), Cupboard()
    game.play(random.Random(1).choice(game.moves()))
    usual = network_twin.rows_of(network, game)
    game.array[1, 1], game.owners[Place(90, 90)] = 31_000, "?"
    assert network_twin.rows_of(network, game) == usual
    assert all(ours == twins for ours, twins in values_in_random_games(network, game, 1))
