"""FEN and moves as people write them, and what is refused."""

import contextlib

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.games.chess import Chess
from tests.games.chess.support import STARTS

RICH = "r3k2r/1P6/8/2ppP3/1P6/1N1BBN2/8/R3K2R w KQkq d6 0 1"


@pytest.mark.parametrize(
    "texts, san",
    [
        ("O-O 0-0 o-o OO O\N{EN DASH}O 0-0!? e1g1 Kg1", "O-O"),
        ("O-O-O 0-0-0 e1c1", "O-O-O"),
        ("b8=Q b8Q b8q b8(Q) b8/Q b7b8q b7-b8=Q+ b8=♕", "b8=Q+"),
        ("bxa8N ba8=N b7a8n", "bxa8=N"),
        ("exd6 ed6 exd6e.p. exd6ep e5d6 e5:d6 Pxd6 ♙xd6", "exd6"),
        ("Nxc5 Nc5 Nxc5+!? ♘xc5 ♞xc5 nxc5 NXC5 Nb3xc5 Nbc5 N\N{MULTIPLICATION SIGN}c5", "Nxc5"),
        ("Nfd4 Nf3d4 f3d4 F3D4", "Nfd4"),
        ("bxc5 bc5", "bxc5"),
        ("Bxc5 Bc5", "Bxc5"),
        ("Bc4 BC4", "Bc4"),
        ("e6 E6 e5-e6", "e6"),
    ],
)
def test_loose_notation_is_read(texts, san):
    game = Chess(RICH)
    assert {game.format_move(game.parse_move(text)) for text in texts.split()} == {san}


@pytest.mark.parametrize(
    "text, error, advice",
    [
        *((text, outplay.UnreadableMoveError, "like e4") for text in ("", "hi", "e9", "Zf3", "12")),
        *((text, outplay.IllegalMoveError, "Legal moves") for text in ("e4", "Qd4", "d6", "bc4")),
        ("b8=K", outplay.IllegalMoveError, "for White"),
        ("e6=Q", outplay.IllegalMoveError, "for White"),
        ("Nd4", outplay.AmbiguousMoveError, "Nbd4 or Nfd4"),
        ("N3d4", outplay.AmbiguousMoveError, "Nbd4 or Nfd4"),
        ("b8", outplay.AmbiguousMoveError, "b8=Q"),
        ("BXC5", outplay.AmbiguousMoveError, "bxc5 or Bxc5"),
    ],
)
def test_unreadable_illegal_and_ambiguous_moves_are_distinct(text, error, advice):
    with pytest.raises(error, match=advice):
        Chess(RICH).after(text)


@pytest.mark.parametrize(
    "fen, cause",
    [
        ("", "4 to 6 fields"),
        ("k7/8/8/8/8/8/K7 w - -", "8 ranks"),
        ("k7/8/8/8/8/8/8/K8 w - -", "rank 1 has 9 squares"),
        ("k7/8/8/8/3X4/8/8/K7 w - -", "rank 4 holds 'X'"),
        ("k7/8/8/8/8/8/8/K7 x - -", "w or b"),
        ("8/8/8/8/8/8/8/K7 w - -", "Black needs one king"),
        ("k7/8/8/8/8/8/8/K6K w - -", "White needs one king, and has 2"),
        ("k6P/8/8/8/8/8/8/K7 w - -", "pawn cannot stand on h8"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - -", "more than 8 pawns"),
        ("k7/8/8/8/8/NNNNNNNN/NNNNNNNN/K7 w - -", "more than 16 pieces"),
        ("k7/8/1K6/8/8/8/8/R7 w - - 0 1", "Black is in check, but it is White's turn"),
        ("kK6/8/8/8/8/8/8/8 w - -", "in check"),
        ("k6R/8/1N6/8/8/8/8/R6K b - -", "more than two"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 " + "9" * 5000, "move number"),
    ],
    ids=lambda text: text[:40],
)
def test_an_impossible_position_is_refused(fen, cause):
    with pytest.raises(outplay.InputError, match=cause):
        Chess.from_text(fen)


@settings(max_examples=400)
@given(st.sampled_from(STARTS), st.integers(0, 70), st.text("18/ -PKkqRwbe36²", max_size=2))
def test_a_damaged_fen_is_refused_or_read_as_python_chess_reads_it(fen, place, damage):
    with contextlib.suppress(outplay.InputError):
        game = Chess(fen[:place] + damage + fen[place + 1 :])
        board = chess.Board(game.to_text())
        assert board.fen() == game.to_text()
        assert set(map(game.coordinates, game.moves())) == {m.uci() for m in board.legal_moves}


def test_the_start_has_a_name_and_a_diagram():
    game = Chess.from_text(" startpos\n")
    assert game.to_text() == outplay.load_game("chess").to_text() == chess.STARTING_FEN
    rows = str(game).splitlines()
    assert [row[3:] for row in rows[:8]] == str(chess.Board()).splitlines()
    assert (rows[0][0], rows[8].split()) == ("8", list("abcdefgh"))


@pytest.mark.parametrize("rest", ["w KQkq -", "w Hq e6", "w Kk e3", "w K"])
def test_rights_that_the_board_rules_out_are_dropped(rest):
    board = "4k3/8/8/8/4P3/8/8/4K2R"
    assert Chess(f"{board} {rest}").to_text() == f"{board} w K - 0 1"
