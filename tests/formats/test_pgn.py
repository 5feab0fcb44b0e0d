import io

import chess
import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.formats import epd, movetext, pgn, sections
from outplay.formats.transcript import MAX_MOVES, replay_all
from outplay.text.files import MAX_FILE_BYTES
from tests.support.files import load, random_game, write
from tests.support.shared import shared_file

ITALIAN = ("e4", "e5", "Nf3", "Nf6", "Bc4", "Bc5", "O-O")
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


def parse(text):
    return replay_all(pgn.transcripts(text.encode(), "x.pgn"))


def by_python_chess(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def fen_of(saved):
    return chess.Board(saved.position().to_text()).fen()


def test_every_public_file_reads_as_python_chess_reads_it():
    paths = sorted(shared_file("data/chess").glob("*.pgn"))
    assert paths
    for path in paths:
        expected = by_python_chess(path.read_text(encoding="utf-8-sig"))
        for ours, theirs in zip(pgn.read(path), expected, strict=True):
            assert ours.texts == tuple(node.san() for node in theirs.mainline())
            assert fen_of(ours) == theirs.end().board().fen()
            assert ours.heading.players[0] == theirs.headers["White"]
            assert ours.heading.points == movetext.RESULTS[theirs.headers["Result"]]


@pytest.mark.parametrize(
    "text",
    [
        "1.e4 e5 2.Nf3 Nf6 3.Bc4 Bc5 4.0-0 *",
        "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O",
        "1 e4, e5 2 ♘f3 ♞f6 3 Bc4 Bc5 4 0\N{EN DASH}0 ½-½",
        "1. e4! $1 {a (b; 1-0} 1... e5?! (1... c5 {)} (1... e6 *) 2. c3) 2. Nf3 ; Nc3 {\n"
        "%skipped\n2…Nf6 +- 3. Bc4= Bc5 ± 4. O-O+/= 1-0\n\x1a",
        'From a letter\n\n[Event "a "b" c\\"][ Site  "C:\\" ]\n'
        "1.e4 e5 2.Nf3 Nf6 3.Bc4 Bc5 4.O-O * Bye",
    ],
)
def test_loose_notation_gives_the_same_moves(text):
    assert [game.texts for game in parse(text)] == [ITALIAN]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_any_usual_encoding(encoding, tmp_path):
    path = write(tmp_path, "a.pgn", '[White "Renée \\"R\\""]\r\n\r\n1. e4 *\r\n', encoding)
    assert load("chess", path).heading.players == ('Renée "R"', "")


def test_a_comment_in_an_unknown_encoding_does_not_hide_the_moves(tmp_path):
    assert load("chess", write(tmp_path, "a.pgn", b"1. e4 {\x81\x8d} e5 *")).texts == ("e4", "e5")


def test_a_game_ends_at_its_result_or_at_the_next_tags():
    text = '[FEN "k7/8/8/8/8/8/8/K6R w - -"]\n[A "1"]\n\n[A "2"]\n1. e4\n[A "3"] 1. d4 * 1. c4 0-1'
    assert [game.texts for game in parse(text)] == [(), ("e4",), ("d4",), ("c4",)]


def test_a_game_may_go_past_a_draw_that_nobody_claimed():
    (game,) = parse(SHUFFLE * 3 + "e4 *")
    assert fen_of(game) == by_python_chess(pgn.write([game]))[0].end().board().fen()
    assert not game.position(8).is_over()
    assert parse(SHUFFLE * 2)[0].position().is_over()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1. e4 *\n\n1. e4 e5\n2. Ke3", "x.pgn, game 2, line 4, ply 3: 'Ke3' is not legal"),
        ("1. f3 e5 2. g4 Qh4# 3. a3", "ply 5: 'a3' is not legal: the game is over"),
        ("1. e4 f5 2. Qh5+ -- *", "ply 4: A player who is in check"),
        ("1. e4 N", "ply 2: Cannot read 'N'"),
        ("1. e4\n{never closed", "line 2: this comment has no closing"),
        ("1. e4\n(1. d4 e5 *", "line 2: this variation has no closing"),
        ("1. e4 ) e5", "line 1: '\\)' is out of place"),
        ('[Event "a"]\n[White "b]\n[Black "c"]\n1. e4', "game 1, line 2: cannot read this tag"),
        ('[FEN "8/8 w"] *', "Cannot read the position in x.pgn, game 1"),
        ('[Variant "Atomic"] 1. e4', "variant 'Atomic'"),
        pytest.param("1. e4 " + "(" * 5000, "nested more than 1,000", id="deep"),
        pytest.param(SHUFFLE * (MAX_MOVES // 4 + 1), "more than 20,000 moves", id="long"),
    ],
)
def test_an_error_names_its_place(text, message):
    with pytest.raises(outplay.InputError, match=message):
        parse(text)


@pytest.mark.parametrize("result", ["1 - 0", "1:0", "1\N{EM DASH}0 *"])
def test_a_result_may_be_written_loosely(result):
    games = parse(f"1. e4 {result} 1. d4 1/2 : 1/2")
    assert [game.heading.points for game in games] == [(1, 0), (0.5, 0.5)]


@pytest.mark.parametrize("piece", ["e4 ", "(", "{}"])
def test_a_game_past_a_limit_is_not_read_on_and_spoils_no_other(piece, tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "MAX_TOKENS", 2 * MAX_MOVES)
    text = f'[A "1"] {piece * 10**6}\n[A "2"] 1. d4 *'
    first, second = pgn.transcripts(text.encode(), "x.pgn")
    assert "the limit" in first.flaw
    assert len(first.steps) <= MAX_MOVES + 1
    assert second.steps == [("d4", 2, None)]


def test_a_comment_that_hides_later_games_is_an_error():
    with pytest.raises(outplay.InputError, match="game 2, line 1: this comment has no closing"):
        parse('1. e4 * {oops\n[Event "b"] 1. d4 *')


def test_the_seven_tags_come_first_and_the_others_in_ascii_order():
    (game,) = parse('[Zed "1"] [FEN "k7/8/8/8/8/8/8/K6R w - -"] [Site "s"] [ECO "A"] *')
    names = [line.split()[0][1:] for line in pgn.write([game]).splitlines() if line[:1] == "["]
    assert " ".join(names) == "Event Site Date Round White Black Result ECO FEN SetUp Zed"


def test_a_file_past_the_limit_is_refused(tmp_path):
    with pytest.raises(outplay.InputError, match="the limit"):
        pgn.read(write(tmp_path, "big.pgn", b" " * (MAX_FILE_BYTES + 1)))


@pytest.mark.parametrize("fen", [None, "r3k2r/1P6/8/8/3pP3/8/8/R3K2R b KQkq e3 0 31"])
def test_python_chess_reads_what_is_written(fen):
    games = [random_game("chess", seed, position=fen) for seed in range(3)]
    text = pgn.write(games)
    assert max(map(len, text.splitlines())) < 80
    for saved, theirs, again in zip(games, by_python_chess(text), parse(text), strict=True):
        assert theirs.end().board().fen() == fen_of(saved) == fen_of(again)
        assert theirs.headers["Result"] == "0-1"
        assert theirs.headers["Termination"] == "time forfeit"
        assert "Renée" in str(theirs.end())
        assert again.heading.players == ('a "quoted" \\ name]', "Renée {x} [y]; 表%")
        numbered = theirs.board().variation_san(theirs.mainline_moves())
        assert "".join(numbered.split()) in "".join(text.split())


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*'[]{}()";%$*\\\n .', "e4", "e5", "1.", "FEN", "--", "1-0"])))
def test_any_text_is_read_or_refused_as_bad_input(pieces):
    try:
        games = parse("".join(pieces))
    except outplay.InputError as error:
        assert "x.pgn, game " in str(error)
    else:
        assert [game.texts for game in parse(pgn.write(games))] == [game.texts for game in games]


@pytest.mark.parametrize(("name", "count"), [("wac", 150), ("mates", 50), ("perft", 128)])
def test_every_public_epd_position_loads(name, count):
    path = shared_file(f"data/chess/{name}.epd")
    assert len(replay_all(epd.transcripts(path.read_bytes(), name))) == count


def test_epd_operations_are_those_that_python_chess_finds():
    path = shared_file("data/chess/wac.epd")
    for entry, line in zip(epd.read(path), path.read_text().splitlines(), strict=True):
        board, operations = chess.Board.from_epd(line)
        assert chess.Board(entry.fen) == board
        assert [*map(board.parse_san, entry.operations["bm"])] == operations["bm"]
        assert entry.operations["id"] == (operations["id"],)


def test_epd_has_counters_quotes_and_comments(tmp_path):
    board = "k7/8/8/8/8/8/8/K6R w - -"
    lines = f'# two\n{board} hmvc 7; fmvn 9; c0 "a; b"\n\n{board} 3 4 ;D1 16\n'
    assert epd.read(write(tmp_path, "a.epd", lines)) == [
        (f"{board} 7 9", {"hmvc": ("7",), "fmvn": ("9",), "c0": ("a; b",)}, 2),
        (f"{board} 3 4", {"D1": ("16",)}, 4),
    ]
    with pytest.raises(outplay.InputError, match=r"b\.epd, line 5: the line does not begin"):
        epd.read(write(tmp_path, "b.epd", lines + "bm e4;"))
