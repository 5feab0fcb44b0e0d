"""The default notation tells any two legal moves apart."""

import enum
from dataclasses import dataclass
from typing import Any, NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from tests.contract.test_game import Colour, Holder, Point


@dataclass(frozen=True)
class Buy:
    slot: Any


@dataclass(frozen=True)
class Reserve:
    slot: Any


class Jump(NamedTuple):
    x: Any
    y: Any


Wine = enum.Enum("Wine", "RED WHITE")

atoms = st.sampled_from([None, 0, 1, -1, 0.5, "0", "1,0", "a b", "a_b", "", "_", "pass", "None", "RED", "Buy(0)", Colour.RED, Wine.RED])  # fmt: skip
moves = st.recursive(
    atoms,
    lambda inner: (
        st.builds(Buy, inner)
        | st.builds(Reserve, inner)
        | st.builds(Jump, inner, inner)
        | st.lists(inner, max_size=3).map(tuple)
        | st.frozensets(inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=200, derandomize=True)
@given(st.lists(moves, unique=True, min_size=2, max_size=12))
def test_every_legal_move_reads_back_as_itself(options):
    game = Holder(options=options)
    for move in options:
        text = game.format_move(move)
        assert text.split() == [text]
        assert game.parse_move(text) is move


@pytest.mark.parametrize(
    "texts",
    [
        {"Buy(0)": Buy(0), "Reserve(0)": Reserve(0), "0": 0},
        {"Buy(None)": Buy(None), "pass": None, "3,None": (3, None)},
        {"Jump((0,1),(2,3))": Jump((0, 1), (2, 3)), "0,1,2,3": ((0, 1), (2, 3))},
        {"Colour.RED": Colour.RED, "Wine.RED": Wine.RED, "WHITE": Wine.WHITE},
        {"1": 1, "'1'": "1", "(1,)": (1,)},
        {"(1,(2,3))": (1, (2, 3)), "((1,2),3)": ((1, 2), 3), "1,2,3": (1, 2, 3)},
    ],
)
def test_a_move_is_written_as_fully_as_its_position_needs(texts):
    game = Holder(options=list(texts.values()))
    assert [game.format_move(move) for move in game.options] == list(texts)


def test_the_bare_values_may_be_typed_where_they_are_clear():
    game = Holder(options=[Buy(0), Reserve(0), Buy(None), Jump(4, None), Point(4, 5)])
    typed = ["pass", "4,pass", "4 5", "reserve 0"]
    assert [game.parse_move(text) for text in typed] == [*game.options[2:], Reserve(0)]
    with pytest.raises(outplay.AmbiguousMoveError, match=r"Buy\(0\) and Reserve\(0\)"):
        game.parse_move("0")


def test_last_fields_that_are_none_may_be_left_out():
    game = Holder(options=[Jump(4, None), Jump(4, 5), Jump(3, None), Buy(3)])
    typed = ["4", "jump 4", "Jump(3)", "3"]
    assert [game.parse_move(text) for text in typed] == [game.options[at] for at in (0, 0, 2, 3)]


def test_a_games_own_parser_gets_the_text_that_it_was_written_for():
    class Parsed(Holder):
        def parse_move(self, text):
            return Point(*map(int, text.split(",")))

    game = Parsed(options=[Point(4, 5)])
    assert game.after(game.format_move(Point(4, 5))).played == Point(4, 5)


def test_the_rules_may_sort_their_moves_by_text():
    class Sorted(Holder):
        def moves(self):
            return sorted(self.options, key=self.format_move)

    assert Sorted(options=[Buy(1), Buy(0)]).parse_move("Buy(1)") == Buy(1)
