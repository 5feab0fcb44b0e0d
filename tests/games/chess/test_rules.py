"""The rules of chess, against python-chess and published counts."""

import random

import chess
import pytest

import outplay
from outplay.games.chess import Chess
from tests.games.chess.support import STARTS, suite

QUICK_COUNT = 1_000_000
SHUFFLE = ("Nf3", "Nf6", "Ng1", "Ng8")


def test_perft_matches_the_published_counts():
    checked = 0
    for entry in suite("perft.epd"):
        for name, (count,) in entry.operations.items():
            if int(count) <= QUICK_COUNT:
                counted = outplay.perft(Chess(entry.fen), int(name[1:]), compile=True)
                assert counted == int(count), (entry.fen, name)
                checked += 1
    assert checked > 600


def test_a_draw_by_rule_does_not_cut_perft(compile):
    assert outplay.perft(Chess("k7/8/8/8/8/8/8/7K w - - 100 90"), 2, compile=compile) == 9


def test_chess_passes_check_and_compiles():
    report = outplay.check(Chess(), games=2)
    assert (report.problems, report.compiled) == ((), True)


def has_ended(board):
    return board.is_game_over() or board.is_repetition(3) or board.halfmove_clock >= 100


@pytest.mark.parametrize("fen", STARTS)
def test_random_games_agree_with_python_chess(fen):
    rng, plies = random.Random(fen), 0
    while plies < 500:
        game, board = Chess(fen), chess.Board(fen)
        while not has_ended(board):
            assert not game.is_over()
            ours = {game.coordinates(move): move for move in game.moves()}
            assert sorted(map(game.coordinates, game.moves())) == sorted(
                move.uci() for move in board.legal_moves
            )
            move = rng.choice(list(board.legal_moves))
            assert game.format_move(ours[move.uci()]) == board.san(move)
            for text in (board.san(move), board.lan(move), move.uci()):
                assert game.parse_move(text) == ours[move.uci()]
            game.play(ours[move.uci()])
            board.push(move)
            assert game.to_text() == board.fen()
            assert Chess(board.fen(en_passant="fen")).repetition_key() == game.repetition_key()
            plies += 1
        assert game.is_over()
        white = {"1-0": 1, "0-1": -1}.get(board.result(), 0)
        assert (game.payoff(0), game.payoff(1)) == (white, -white)


def test_the_third_repetition_is_a_draw_that_can_be_lifted():
    assert not Chess().after(*SHUFFLE, *SHUFFLE[:3]).is_over()
    game = Chess().after(*SHUFFLE, *SHUFFLE)
    assert (game.is_over(), game.payoff(0)) == (True, 0)
    game.play_on()
    assert not game.after("e4").is_over()
    assert game.after("Nf3").is_over()


@pytest.mark.parametrize(
    "fen, is_drawn",
    [
        ("4k3/8/8/8/4p3/8/3P4/4K3 w - -", False),
        ("4k3/8/8/8/4p3/8/3P4/K3R3 w - -", True),  # the capture would be illegal
    ],
)
def test_en_passant_tells_positions_apart_only_where_it_is_legal(fen, is_drawn):
    king = ("Kb1", "Ka1") if is_drawn else ("Kd1", "Ke1")
    there_and_back = ("Kd8", king[0], "Ke8", king[1])
    assert Chess(fen).after("d4", *there_and_back * 2).is_over() == is_drawn


def test_a_lost_castling_right_tells_positions_apart():
    there_and_back = ("Rh2", "Kd8", "Rh1", "Ke8")
    game = Chess("4k3/8/8/8/8/8/8/4K2R w K -").after(*there_and_back * 2)
    assert not game.is_over()
    assert game.after("Rh2").is_over()


def test_mate_comes_before_the_fifty_move_rule():
    game = Chess("k7/8/1K6/8/8/8/8/7R w - - 99 80")
    assert game.after("h1h8").payoff(0) == 1
    assert (game.after("h1h7").is_over(), game.after("h1h7").payoff(0)) == (True, 0)
    assert game.coordinates(outplay.AlphaBeta(depth=3).search(game).move) == "h1h8"


@pytest.mark.parametrize("row", ["8", "N7", "B7", "B1b5", "Bb6", "NN6", "Nn6", "Bn6", "R7", "P7"])
def test_draws_by_material_agree_with_python_chess(row):
    fen = f"7k/8/8/8/{row}/8/8/6K1 w - - 0 1"
    assert Chess(fen).is_over() == chess.Board(fen).is_insufficient_material()


@pytest.mark.parametrize("fen", ["k6R/8/1K6/8/8/8/8/8 b - -", "k7/2Q5/1K6/8/8/8/8/8 b - - 100 90"])
def test_mate_and_stalemate_cannot_be_lifted(fen):
    game = Chess(fen)
    game.play_on()
    assert game.is_over()
    with pytest.raises(outplay.GameOver):
        outplay.best_move(game)


def test_a_four_field_fen_keeps_en_passant():
    game = Chess("4k3/8/8/3Pp3/8/8/8/4K3 w - e6").after("d5e6")
    assert game.to_text() == "4k3/8/4P3/8/8/8/8/4K3 b - - 0 1"


def test_a_game_can_go_on_past_a_draw_by_material():
    game = Chess("8/P6k/8/8/8/8/8/K7 w - - 0 1").after("a7a8n")
    game.play_on()
    assert len(list(game.after("h7g6").moves())) == 5


def test_a_skipped_turn_agrees_with_python_chess():
    game, board = Chess().after("e4"), chess.Board()
    game.skip_turn()
    for text in ("e4", "--"):
        board.push_san(text)
    assert game.to_text() == board.fen()
    with pytest.raises(outplay.IllegalMoveError, match="in check"):
        Chess().after("e4", "f5", "Qh5").skip_turn()
