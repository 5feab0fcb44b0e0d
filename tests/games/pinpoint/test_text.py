"""Pinpoint's moves, positions and board as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import outplay
from outplay.games.pinpoint import Pinpoint
from tests.support.pinpoint import position, random_game

GAME = position("RJ,GG", Y="a1")
ROWS = "10/10/10/10/10/10/10/2Rg6/10/10"


@pytest.mark.parametrize(
    "typed, meant",
    [("r@C3", "R@c3"), ("R c3", "R@c3"), ("rj10", "R@j10"), (" jy @ j1 ", "JY@j1")],
)
def test_a_placement_may_be_typed_loosely(typed, meant):
    assert GAME.format_move(GAME.parse_move(typed)) == meant


def test_a_deal_is_its_letters_in_any_order():
    game = Pinpoint()
    assert game.format_move(game.parse_move("jrgR")) == "RRGJ"


@pytest.mark.parametrize(
    "game, typed, error, cause",
    [
        (GAME, "G@c3", outplay.IllegalMoveError, "the hand, RJ, has no green pin"),
        (position("R,G"), "JR@c3", outplay.IllegalMoveError, "has no Joker"),
        (GAME, "R@a1", outplay.IllegalMoveError, "a1 is taken"),
        *((GAME, f"R@{c}", outplay.IllegalMoveError, "off the board") for c in ("k1", "a0", "a11")),
        (GAME, "RRRR", outplay.IllegalMoveError, "no deal is due"),
        (Pinpoint(), "R@c3", outplay.IllegalMoveError, "a deal comes first"),
        (Pinpoint(jokers=0), "RRRJ", outplay.IllegalMoveError, "never dealt with jokers=0"),
        *((GAME, t, outplay.UnreadableMoveError, "Write R@c3") for t in ("c3", "J@c3", "", "RRR")),
    ],
)
def test_a_wrong_move_is_told_why(game, typed, error, cause):
    with pytest.raises(error, match=cause):
        game.after(typed)


@pytest.mark.parametrize("spec", ["pinpoint", "pinpoint:players=3,jokers=0.3,line2=0.1"])
def test_every_position_of_a_game_reads_back(spec):
    for game, move in random_game(spec, seed=2):
        again = Pinpoint.from_text(game.to_text())
        assert (again.position_key(), again.offers) == (game.position_key(), game.offers)
        assert again.parse_move(game.format_move(move)) == move


def test_a_position_may_be_spaced_loosely():
    loose = " " + ROWS.replace("/", " /\n") + "\trrj , gpy  1, 2\r\n2 jokers = 0.1\n"
    assert Pinpoint.from_text(loose).to_text() == f"{ROWS} RRJ,GPY 1,2 2 jokers=0.1"


@pytest.mark.parametrize(
    "text, cause",
    [
        (ROWS, "the rows, the hands, the scores"),
        ("10/10 R,G 0,0 1", "10 rows"),
        (f"{ROWS}R R,G 0,0 1", "row 1 must be 10 cells"),
        (f"{ROWS} R 0 1", "2 to 4 hands"),
        (f"{ROWS} RRRRR,G 0,0 1", "up to four"),
        (f"{ROWS} R,G 0 1", "2 hands need 2 scores"),
        (f"{ROWS} R,G 0,-1 1", "a score is a whole number"),
        (f"{ROWS} R,G 0,0 0", "must be 1 to 2"),
        (f"{ROWS} R,G 0,0 1 players=3", "is not name=value"),
        (f"{ROWS} R,G 0,0 1 jokers=x", "jokers must be a number"),
        (f"{ROWS} R,G 0,0 1 jokers=0 jokers=1", "given twice"),
        (f"{ROWS} R,G 0,0 1 credit=1,nan", "credit must be a number"),
    ],
)
def test_a_wrong_position_is_told_why(text, cause):
    with pytest.raises(outplay.InputError, match=cause):
        Pinpoint.from_text(text)


@given(
    st.integers(0, 50), st.integers(0, 2), st.text("RrJ019./,-= \N{SUPERSCRIPT TWO}", max_size=3)
)
def test_a_damaged_position_is_refused_or_reads_back(at, cut, inserted):
    text = f"{ROWS} RRJ,GPY 1,2 2 jokers=0.1"
    try:
        game = Pinpoint.from_text(text[:at] + inserted + text[at + cut :])
    except outplay.InputError:
        return
    assert Pinpoint.from_text(game.to_text()).position_key() == game.position_key()


def test_the_board_shows_everything_without_colour():
    game = position("RJ,GGY,PY", "20,7,0", R="d6").after("JR@e6")
    assert str(game).splitlines()[:8] == [
        "    a  b  c  d  e   f  g  h  i  j",
        "10  .  .  .  .  . | .  .  .  .  .                score  hand",
        " 9  .  .  .  .  . | .  .  .  .  .      Player 1     22  R",
        " 8  .  .  *  .  . | .  .  *  .  .    > Player 2      7  G G Y",
        " 7  .  .  .  .  . | .  .  .  .  .      Player 3      0  P Y",
        " 6  .  .  .  R [r]| .  .  .  .  .",
        "   ---------------+---------------   Last: JR@e6 by Player 1, for 2",
        " 5  .  .  .  .  . | .  .  .  .  .",
    ]
