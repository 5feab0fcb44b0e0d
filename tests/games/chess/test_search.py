"""What chess tells a search, and what a search then finds."""

import chess
import pytest

import outplay
from outplay.games.chess import Chess
from outplay.games.chess.exchange import loses_material
from tests.games.chess.support import random_boards, suite

WORTH = {None: 0, chess.KING: 0} | dict(zip(chess.PIECE_TYPES[:5], (1, 3, 3, 5, 9), strict=True))


def test_every_mate_is_found_at_its_distance():
    for entry in suite("mates.epd"):
        moves = int(entry.operations["bm"][0].removeprefix("#"))
        expected = (1, 2 * moves - 1) if moves > 0 else (-1, -2 * moves)
        game = Chess(entry.fen)
        result = outplay.solve(game, compile=True)
        assert (result.proven, result.value, result.plies_to_end) == (True, *expected), entry.fen
        assert game.after(*result.line).payoff(game.turn) == result.value


def test_a_mate_keeps_its_distance_in_the_table():
    game, bot = Chess("k7/8/2K5/8/8/8/8/7R w - -"), outplay.AlphaBeta(depth=8, reuse=True)
    assert bot.search(game).plies_to_end == 3
    assert bot.search(game.after("Kb6", "Kb8")).plies_to_end == 1


def test_a_search_sees_a_third_repetition_that_began_before_its_root():
    shuffle = ("Kh1", "Qb6", "Kg1", "Qb7")
    game = Chess("6k1/1q6/8/8/8/8/5PPP/6K1 w - -").after(*shuffle, *shuffle[:3])
    bot = outplay.AlphaBeta(depth=4, reuse=True, compile=True)
    back = game.parse_move("Qb7")
    assert bot.search(Chess(game.to_text()), root_moves=[back]).value > 0
    assert bot.search(game, root_moves=[back]).value == 0


def test_the_key_holds_only_the_past_that_can_bring_a_draw():
    def key(clock):
        return Chess(f"k7/8/8/8/8/8/8/6RK w - - {clock} 80").position_key()

    assert key(0) == key(20) != key(90) != key(91)
    by_one_route, by_another = Chess().after("Nf3", "e6", "e3"), Chess().after("e3", "e6", "Nf3")
    assert by_one_route.position_key() == by_another.position_key()
    assert Chess().after("Nf3", "Nf6", "Ng1", "Ng8").position_key() != Chess().position_key()


def best_gain(board, square):
    """By really capturing on the square with the least piece, or declining."""
    attackers = board.attackers(board.turn, square)
    if not attackers:
        return 0
    origin = min(attackers, key=board.piece_type_at)
    after = board.copy(stack=False)
    after.set_piece_at(square, after.remove_piece_at(origin))
    after.turn = not board.turn
    if board.piece_type_at(origin) == chess.KING and after.attackers(after.turn, square):
        return 0
    return max(WORTH[board.piece_type_at(square)] - best_gain(after, square), 0)


def test_exchanges_agree_with_playing_them_out():
    verdicts = []
    for board in random_boards(500):
        game = Chess(board.fen())
        for move in board.generate_legal_captures():
            if not move.promotion and not board.is_en_passant(move):
                after = board.copy()
                after.push(move)
                loses = WORTH[board.piece_type_at(move.to_square)] < best_gain(
                    after, move.to_square
                )
                assert loses_material(game, game.parse_move(move.uci())) == loses, (board, move)
                verdicts.append(loses)
    assert 100 < sum(verdicts) < len(verdicts) - 100


def test_the_hooks_sort_moves_as_python_chess_does():
    for board in random_boards(200, seed=1):
        game = Chess(board.fen())
        assert game.outplay_must_respond() == board.is_check()
        for move in game.moves():
            theirs = chess.Move.from_uci(game.coordinates(move))
            is_quiet = not board.is_capture(theirs) and not theirs.promotion
            assert game.outplay_is_quiet(move) == is_quiet
            if is_quiet and game.move_priority(move) > 0:
                assert board.gives_check(theirs)
            if is_quiet and game.move_priority(move) < 0:
                assert board.attackers(not board.turn, theirs.to_square) & board.pawns
        good = [move for move in game.moves() if game.move_priority(move) > 0]
        assert list(game.noisy_moves()) == [m for m in good if not game.outplay_is_quiet(m)]


def test_moves_are_tried_by_victim_then_attacker_and_bad_trades_last():
    game = Chess("k7/8/2p5/1p1q1r2/4P3/2N5/8/6K1 w - -")
    texts = ["exd5", "Nxd5", "exf5", "Kh1", "Nxb5"]
    priorities = [game.move_priority(game.parse_move(text)) for text in texts]
    assert priorities == sorted(set(priorities), reverse=True)


@pytest.mark.parametrize(
    "fen, is_allowed",
    [
        ("4k3/8/8/3Pp3/8/8/8/4K2N w - e6", True),
        ("4k2n/8/8/3Pp3/8/8/8/4K3 w - -", False),
        ("4k3/8/8/8/8/8/8/r3K2N w - -", False),
    ],
)
def test_a_null_move_needs_a_piece_and_no_check(fen, is_allowed):
    game, board = Chess(fen), chess.Board(fen)
    assert game.outplay_null_move() == is_allowed
    if is_allowed:
        board.push(chess.Move.null())
    assert game.to_text() == board.fen()
