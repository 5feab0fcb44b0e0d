import random
import threading

import chess
import pytest

import outplay
from outplay.games.chess import Chess
from outplay.protocols.program import command_words
from tests.protocols.support import Fake, needs


def bot_for(engine, options=""):
    return outplay.load_bot(f"uci:cmd={engine.cmd},{options}")


def test_options_go_by_the_engines_own_names(tmp_path):
    engine = Fake(tmp_path, "e2e4")
    options = "Skill Level=3,style=very wild,book-file=a b.bin,ClearHash=1,UCI_Elo=2e3,memory_mb=8"
    bot_for(engine, options).search(Chess())
    assert [line.removeprefix("setoption name ") for line in engine.told("setoption")] == [
        "Hash value 8",
        "UCI_LimitStrength value true",
        "Skill Level value 3",
        "Style value Very Wild",
        "Book File value a b.bin",
        "Clear Hash",
        "UCI_Elo value 2000",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("UCI_Eloo=2000", "Did you mean 'UCI_Elo'"),
        ("second=1", "Did you mean 'seconds'"),
        ("UCI_Elo=5", "from 1000 to 3000"),
        ("Style=Clam", "Did you mean 'Calm'"),
        ("UCI_LimitStrength=maybe", "true or false"),
        (r"Book File='x\nquit'", "one line of text"),
    ],
)
def test_a_bad_option_is_refused(options, message, tmp_path):
    engine = Fake(tmp_path)
    with pytest.raises(outplay.InputError, match=message):
        bot_for(engine, options).search(Chess())
    assert not engine.is_running()


def test_limits_become_a_go_command(tmp_path):
    engine = Fake(tmp_path, "e2e4")
    bot_for(engine).search(Chess())
    bot_for(engine, "depth=3,nodes=50").search(Chess(), root_moves=["e4"])
    bot_for(engine).search(Chess(), clock=outplay.Clock(60, 0.5, moves_to_go=7))
    assert engine.told("go") == [
        "go movetime 1000",
        "go depth 3 nodes 50 searchmoves e2e4",
        "go wtime 60000 btime 60000 winc 500 binc 500 movestogo 7",
    ]


def test_the_engine_is_given_the_moves_of_the_game(tmp_path):
    engine = Fake(tmp_path, "g1f3", "f3g1", "f6g8", "e7e5")
    bot = bot_for(engine)
    for moves in ("", "Nf3 Nf6", "Nf3 Nf6 Ng1", "d4"):
        bot.search(Chess().after(*moves.split()))
    assert engine.told("position", "ucinewgame") == [
        "ucinewgame",
        "position startpos",
        "position startpos moves g1f3 g8f6",
        "position startpos moves g1f3 g8f6 f3g1",
        "ucinewgame",
        f"position fen {Chess().after('d4').to_text()}",
    ]


def test_replies_are_read_as_the_protocol_asks(tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_GREETING", "registration error")
    replies = "info string bestmove a2a3\rinfo multipv -1 score cp 5 pv a2a4\rjoho bestmove E2E4"
    engine, game = Fake(tmp_path, f"{replies};h2h3"), Chess()
    result = outplay.load_bot(f"uci:cmd={engine.cmd},Book File=''").search(game)
    assert (game.coordinates(result.move), result.value) == ("e2e4", 0)
    told = ["setoption name Book File value <empty>", "register later"]
    assert engine.told("setoption", "register")[1:] == told


def test_a_programs_path_may_have_spaces_without_quotes(tmp_path):
    (path := tmp_path / "Zo\u00eb\u2019s engine").touch(0o700)
    words = command_words(f"{path} \u2013\u2013name \u201ca b\u201d")
    assert words == [str(path), "--name", "a b"]


def test_info_lines_become_the_result(tmp_path):
    lines = [
        "info depth x score cp pv",
        "info depth 7 multipv 1 score cp 31 nodes 900 pv e2e4 e7e5 a1a8 g1f3",
        "info depth 7 multipv 2 score cp -12 upperbound pv d2d4",
        "info string depth 99 score mate 1 pv a2a3",
    ]
    game, seen = Chess(), []
    bot = bot_for(Fake(tmp_path, ";".join([*lines, "e2e4 ponder e7e5"])))
    result = bot.search(game, on_progress=seen.append)
    assert (result.value, result.depth, result.nodes, result.proven) == (0.31, 7, 900, False)
    assert list(map(game.coordinates, result.line)) == ["e2e4", "e7e5"]
    assert outplay.Candidate(game.parse_move("d4"), -0.12, "at_most", 0) in result.candidates
    assert [each.move for each in seen] == [result.move]


@needs("stockfish")
def test_stockfish_gives_mates_for_both_sides_and_can_be_stopped():
    bot, game = outplay.load_bot("uci:cmd=stockfish,depth=8"), Chess("k7/8/2K5/8/8/8/8/7R w - -")
    winning = bot.search(game)
    losing = bot.search(game.after(winning.move))
    assert (winning.value, winning.proven, winning.plies_to_end) == (1, True, 3)
    assert (losing.value, losing.proven, losing.plies_to_end) == (-1, True, 2)
    assert game.after(*winning.line).payoff(0) == 1
    stop, bot.depth = threading.Event(), 200
    assert bot.search(Chess(), stop=stop, on_progress=lambda _: stop.set()).depth < 200


@needs("stockfish")
def test_stockfish_plays_a_match_on_two_jobs():
    result = outplay.match("chess", ["uci:cmd=stockfish,depth=4", "random"], 2, jobs=2, seed=1)
    assert (result.pairings[0].wins, result.forfeits) == (2, ())


@pytest.mark.parametrize(("options", "size"), [("", 256), ("memory_mb=4000", 1024), ("Hash=5", 5)])
def test_the_engine_is_always_told_its_memory(tmp_path, options, size):
    engine = Fake(tmp_path, "e2e4")
    outplay.load_bot(f"uci:cmd={engine.cmd},{options}".rstrip(",")).search(Chess())
    assert engine.told("setoption") == [f"setoption name Hash value {size}"]


def test_the_first_search_shows_the_engine_a_repetition(tmp_path):
    engine = Fake(tmp_path, "f6g8")
    bot_for(engine).search(
        Chess().after("e4", "e5", *["Nf3", "Nf6", "Ng1", "Ng8", "Nf3", "Nf6", "Ng1"])
    )
    fen, moves = Chess().after("e4", "e5").to_text(), "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"
    assert engine.told("position") == [f"position fen {fen} moves {moves}"]


def test_the_recent_moves_lead_to_the_position_with_all_its_repetitions():
    rng, seen = random.Random(1), set()
    for fen in ("r3k3/8/8/8/8/8/P7/4K2R w Kq - 0 1", "k7/8/1p6/1P6/8/8/8/KN6 w - - 0 1"):
        game, board = Chess(fen), chess.Board(fen)
        while not game.is_over():
            undoing = [
                m
                for m in board.legal_moves
                for old in board.move_stack[-2:]
                if m.to_square == old.from_square
            ]
            board.push(move := rng.choice(undoing * 2 + list(board.legal_moves)))
            game.play(game.parse_move(move.uci()))
            start, moves = game.recent_moves()
            told = chess.Board(start)
            for text in moves:
                told.push_uci(text)
            assert (told.fen(), told.is_repetition(2)) == (board.fen(), board.is_repetition(2))
            seen.add(board.is_repetition(2))
    assert seen == {True, False}
