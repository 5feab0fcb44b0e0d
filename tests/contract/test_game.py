"""The defaults of `Game`."""

import copy
import enum
import random
import threading
from collections import Counter, deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import outplay
from tests.support.commands import run
from tests.support.games import Stones


class Holder(outplay.Game):
    def __init__(self, **fields):
        self.turn = 0
        vars(self).update(fields)

    def moves(self):
        return getattr(self, "options", [])

    def play(self, move):
        self.played = move

    def payoff(self, player):
        return 0


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Point(NamedTuple):
    x: int
    y: int


@dataclass(frozen=True)
class Slide:
    colour: Colour
    distance: int


class Slotted:
    __slots__ = ("items", "unset")

    def __init__(self, items):
        self.items = items


atoms = st.none() | st.integers(-3, 3) | st.text("ab", max_size=2) | st.sampled_from(Colour)
data = st.recursive(
    atoms | st.frozensets(atoms, max_size=3) | st.sets(atoms, max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(atoms, inner, max_size=2),
    max_leaves=8,
)


@given(data)
def test_a_copy_equals_a_deep_copy_and_has_the_same_key(value):
    game = Holder(value=value)
    assert game.copy().value == copy.deepcopy(value)
    assert hash(game.copy().position_key()) == hash(game.position_key())


@given(data, data)
def test_different_contents_have_different_keys(a, b):
    first, second = Holder(value=a), Holder(value=b)
    assert a == b or first.position_key() != second.position_key()


def test_a_copy_is_independent_and_keeps_aliases():
    row, board = [0], np.zeros((2, 2))
    game = Holder(row=row, queue=deque([row]), pair=(row, 1), box=Slotted(row), board=board)
    game.flat, game.me, game.tally = board.ravel(), [game], Counter(a=1)
    clone = game.copy()
    clone.row[0] = clone.flat[3] = clone.tally["a"] = 7
    assert clone.queue[0] is clone.pair[0] is clone.box.items is clone.row
    assert (clone.board[1, 1], clone.me[0]) == (7, clone)
    assert (row, board.sum(), game.tally["a"]) == ([0], 0, 1)
    assert clone.position_key() != game.position_key() == game.copy().position_key()


def test_what_cannot_be_copied_is_explained():
    with pytest.raises(outplay.RulesError, match=r"cannot be copied.*lock"):
        Holder(lock=threading.Lock()).copy()


@pytest.mark.parametrize(
    "make",
    [
        lambda n: -n,  # Python hashes -1 and -2 alike
        lambda n: np.array([0, n], np.int8),
        lambda n: np.array([[n], None], object),
        lambda n: Slotted([n]),
        lambda n: deque([Point(n, 0)]),
        lambda n: random.Random(n),
        lambda n: bytearray([n]),
    ],
)
def test_the_key_sees_into_anything(make):
    one, also_one, two = (Holder(value=make(n)) for n in (1, 1, 2))
    assert one.position_key() == also_one.position_key() != two.position_key()


def test_ignored_fields_are_copied_but_not_keyed():
    class Logged(Holder):
        ignore_fields = ("log",)

    assert Logged(log=[1]).position_key() == Logged(log=[2]).position_key()
    assert Logged(log=[1]).copy().log == [1]


def test_keys_and_searches_are_the_same_in_every_process():
    program = """
import outplay
class Letters(outplay.Game):
    def __init__(self): self.free, self.turn = set("abcdefgh"), 0
    def moves(self): return sorted(self.free)
    def play(self, move): self.free.remove(move); self.turn ^= 1
    def payoff(self, player): return 0
print(Letters().position_key(), outplay.AlphaBeta(depth=7, memory_mb=0.001).search(Letters()).nodes)
"""
    outputs = {run(python=("-c", program), PYTHONHASHSEED=seed).stdout for seed in (1, 2, 3)}
    assert len(outputs) == 1
    assert "free" in outputs.pop()


def test_after_gives_a_checked_copy():
    game = Stones(5)
    assert (game.after(1, "3").stones, game.stones) == (1, 5)
    with pytest.raises(outplay.IllegalMoveError, match=r"3 is not legal here\. Legal moves: 1 2"):
        game.after(3, 3)
    with pytest.raises(outplay.IllegalMoveError, match="the game is over"):
        game.after(3, 2, 1)


NOTATION = {
    "3": 3,
    "0,2": (0, 2),
    "-1,2,3": (-1, (2, 3)),
    "RED": Colour.RED,
    "pass": None,
    "Point(4,5)": Point(4, 5),
    "Slide(BLUE,2)": Slide(Colour.BLUE, 2),
    "take_two": "take two",
    "7": np.int8(7),
}


@pytest.mark.parametrize("text", NOTATION)
def test_the_default_notation_reads_back(text):
    game = Holder(options=list(NOTATION.values()))
    assert game.format_move(NOTATION[text]) == text
    assert game.parse_move(text) is NOTATION[text]


@pytest.mark.parametrize("typed", ["0 2", " (0, 2) ", "0,2,", "\uff10,\uff12"])
def test_loose_typing_is_understood(typed):
    assert Holder(options=[(0, 1), (0, 2)]).parse_move(typed) == (0, 2)


@pytest.mark.parametrize(
    "text, error",
    [
        ("5,5", outplay.IllegalMoveError),
        ("pass", outplay.IllegalMoveError),
        ("hello", outplay.UnreadableMoveError),
        ("", outplay.UnreadableMoveError),
        ("AB", outplay.AmbiguousMoveError),
    ],
)
def test_bad_moves_are_told_apart(text, error):
    with pytest.raises(error):
        Holder(options=[(0, 1), "aB", "Ab"]).parse_move(text)


def test_a_move_from_the_games_own_parser_is_checked():
    class Parsed(Stones):
        def parse_move(self, text):
            return int(text)

    with pytest.raises(outplay.IllegalMoveError):
        Parsed(5).after("4")
    with pytest.raises(outplay.UnreadableMoveError):
        Parsed(5).after("four")


def test_moves_that_are_equal_but_of_different_types_stay_apart():
    class Drop(NamedTuple):
        x: int
        y: int

    class TwoKinds(Holder):
        def moves(self):
            return [] if hasattr(self, "played") else [Point(1, 1), Drop(1, 1)]

        def payoff(self, player):
            return (type(self.played) is Drop) == (player == 0)

    assert type(outplay.solve(TwoKinds(), compile=False).move) is Drop


def test_a_move_may_be_an_object_of_the_position_itself():
    class Heap:
        def __init__(self, name, size):
            self.name, self.size = name, size

    class Heaps(Stones):
        def moves(self):
            return [heap for heap in self.stones if heap.size]

        def play(self, heap):
            heap.size -= 1
            self.turn = 1 - self.turn

    game = Heaps([Heap("a", 2), Heap("b", 1)])
    result = outplay.solve(game, compile=False)
    assert (outplay.perft(game, 3, compile=False), result.value, result.plies_to_end) == (3, 1, 3)
    assert game.after(*result.line).is_over()


@given(st.integers(1, outplay.bits.FULL), st.integers(0, outplay.bits.FULL))
def test_bit_helpers_agree_with_the_binary_digits(board, other):
    digits, bits = f"{board:b}"[::-1], outplay.bits
    assert bits.popcount(board) == digits.count("1")
    assert (bits.lowest_bit(board), bits.highest_bit(board)) == (digits.find("1"), len(digits) - 1)
    with np.errstate(over="ignore"):
        assert bits.wrapping_multiply(board, other) == np.uint64(board) * np.uint64(other)


@pytest.mark.parametrize("board", [0, -1, 2**64])
def test_lowest_bit_needs_a_bitboard_with_a_bit(board):
    with pytest.raises(ValueError, match="bitboard"):
        outplay.bits.lowest_bit(board)
