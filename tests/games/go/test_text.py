"""Go's options, notation and positions as text."""

import pytest

import outplay
from outplay.games.go import Go

KO = "...../...../.XO../X.XO./.XO.. w komi=0.5"


@pytest.mark.parametrize(
    "options, cause",
    [
        ("size=1", "size must be a whole number from 2 to 19"),
        ("size=20", "from 2 to 19"),
        ("size=9.5", "whole number"),
        ("komi=nan", "komi must be a number"),
        ("komi=lots", "komi must be a number"),
        ("size=8,handicap=5", "handicap on 8x8 must be a whole number from 0 to 4"),
        ("playouts=fast", "heavy or light"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(outplay.InputError, match=cause):
        outplay.load_game(f"go:{options}")


@pytest.mark.parametrize(
    "move, error, reason",
    [
        ("B3", outplay.IllegalMoveError, "a stone on it"),
        ("A1", outplay.IllegalMoveError, "suicide"),
        ("F1", outplay.IllegalMoveError, "from A1 to E5"),
        ("A0", outplay.IllegalMoveError, "from A1 to E5"),
        ("I3", outplay.UnreadableMoveError, "no column is called I"),
        ("3,3", outplay.UnreadableMoveError, "Write pass, or a point"),
    ],
)
def test_a_bad_move_says_why(move, error, reason):
    with pytest.raises(error, match=reason):
        Go.from_text(KO).after(move)


def test_moves_are_read_in_any_case_and_skip_the_letter_i():
    game = Go(size=9)
    assert game.point_of(game.parse_move(" j9 ")) == (8, 8)
    assert game.point_of(game.parse_move("PASS")) is None


def test_text_keeps_the_ko():
    game = Go.from_text(KO).after("B2")
    assert game.to_text() == "...../...../.XO../XO.O./.XO.. b komi=0.5 ko=C2"
    again = Go.from_text(game.to_text())
    assert list(again.moves()) == list(game.moves())
    assert again.after("E5", "E4", "C2").stone_at(1, 1) is None


def test_a_position_may_be_spaced_as_a_diagram():
    game = Go.from_text("x . .\r\n. + o\r\n. . .\r\nWhite komi = 2")
    assert game.to_text() == "X../..O/... w komi=2"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "rows of X, O"),
        (".../../...", "row 2 from the top has 2 points"),
        ("XO/O.", "A2 would have no liberty"),
        ("../.. red", "'red' has no meaning"),
        ("../.. ko=A", "'ko=a' has no meaning"),
        ("X./.. ko=A2", "not empty"),
        ("../.. komi=inf", "komi must be a number"),
    ],
)
def test_an_impossible_position_is_refused(text, cause):
    with pytest.raises(outplay.InputError, match=cause):
        Go.from_text(text)


def test_a_refused_set_up_changes_nothing():
    game = Go(size=3).after("A1")
    before = game.position_key(), game.to_text()
    with pytest.raises(outplay.InputError, match="no liberty"):
        game.set_up(white=[(0, 1), (1, 0)])
    assert (game.position_key(), game.to_text()) == before
