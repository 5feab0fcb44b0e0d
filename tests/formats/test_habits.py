"""Files as servers and editors write them."""

import pytest

import outplay
from outplay.arena.openings import read_openings
from outplay.contract.hidden.deals import Dealing
from outplay.formats import pdn, pgn, sgf
from outplay.loading.positions import load_position
from tests.support.files import load, write
from tests.support.shared import shared_file


@pytest.mark.parametrize(
    ("game", "name", "expected", "notice"),
    [
        ("go", "shift-jis.sgf", "Q16 D4 Q4", ""),
        ("go", "fox-komi.sgf", "komi=7.5", "Fox"),
        ("go", "japanese-ko.sgf", "A1 C1 B1", ""),
        ("chess", "double-forfeit.pgn:game=3", "d4 d5", ""),
        ("chess", "stale-castling.pgn", "Rd8#", "KQkq are dropped"),
        ("chess", "symbols.pgn", "e4 e5 Nf3", ""),
        ("checkers", "man-on-crown-row.pdn", "WK3,12,K23", "taken to be a king"),
    ],
)
def test_the_reported_files_are_read(game, name, expected, notice, caplog):
    saved = load(game, f"{shared_file('cases/files')}/{name}")
    assert expected in f"{' '.join(saved.texts)} {saved.start.to_text()}"
    assert notice in caplog.text if notice else not caplog.text


@pytest.mark.parametrize(
    ("properties", "komi", "is_in_doubt"),
    [
        ("KM[650]", 6.5, True),
        ("KM[325]", 6.5, True),
        ("KM[3.75]AP[foxwq]", 7.5, True),
        ("KM[50]AP[foxwq]", 0.5, True),
        ("KM[3.75]", 3.75, True),
        ("KM[700]", 7, True),
        ("KM[350]AP[GNU Go:3.8]AP[foxwq]", 7, True),
        ("KM[999]", 999, True),
        ("KM[65]", 65, True),
        ("KM[?]", 0, True),
        ("KM[6.50 points]", 6.5, False),
        ("KM[5 1/2]", 5.5, False),
        ("KM[6目半]", 6.5, False),
        ("KM[3.75子]", 7.5, False),
        ("KM[]", 0, False),
    ],
)
def test_a_komi_is_read_and_any_doubt_is_told(tmp_path, caplog, properties, komi, is_in_doubt):
    assert load("go", write(tmp_path, "a.sgf", f"(;{properties})")).start.komi == komi
    assert bool(caplog.text) == is_in_doubt


def test_a_komi_of_our_own_is_not_taken_for_hundredths(tmp_path):
    text = sgf.write([load("go:komi=375", write(tmp_path, "a.sgf", "(;KM[1])"))])
    assert load("go", write(tmp_path, "b.sgf", text)).start.komi == 375


@pytest.mark.parametrize(
    ("result", "points", "ending"),
    [
        ("b+r", (1, 0), "resignation"),
        ("White wins on time", (0, 1), "time"),
        ("黑中盘胜", (1, 0), "resignation"),
        ("W+0.5", (0, 1), ""),
        ("Jigo", (0.5, 0.5), ""),
        ("Void", None, ""),
        ("Both lost", None, ""),
    ],
)
def test_a_result_of_go_is_read_and_kept(tmp_path, result, points, ending):
    (game,) = sgf.read(write(tmp_path, "a.sgf", f"(;RE[{result}])"))
    assert (game.heading.points, game.heading.ending) == (points, ending)
    assert f"RE[{result}]" in sgf.write([game])


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Japanese", "japanese"),
        ("JP", "japanese"),
        ("NZ", "new-zealand"),
        ("GOE", "ing"),
        ("?", "chinese"),
    ],
)
def test_the_rules_are_the_records_unless_the_game_names_others(tmp_path, text, rules):
    path = write(tmp_path, "a.sgf", f"(;SZ[9]RU[{text}]HA[2]AB[cc][gg];W[ee])")
    assert load("go", path).position().rules == rules
    assert load("go:rules=aga", path).position().white_bonus == 1


def test_a_suicide_and_a_retaken_ko_are_played_as_recorded(tmp_path, caplog):
    suicide, ko = sgf.read(
        write(
            tmp_path,
            "a.sgf",
            "(;SZ[3]AB[aa]AW[ab][bb][ca];B[ba])(;SZ[4]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb];W[bb])",
        )
    )
    assert suicide.position().to_text().startswith("..O/OO./...")
    assert ko.position().stones == ko.start.stones
    assert caplog.text.count("played as recorded") == 2


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ('[Round 1] [Result "+/-"] 1. e4 N e5 Δ 2. Nf3!N ⩲ +/-', (1, 0)),
        ('[Result "0-0"] 1. e4+= e5∞ 2. Nf3□ 0-0', None),
        ('[Result "½-½"] 1. e4 (=) e5 2. Nf3 *', (0.5, 0.5)),
        ('[FEN "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w HAha e6"] e4 e5 Nf3 0-1', (0, 1)),
    ],
)
def test_pgn_may_have_marks_forfeits_and_loose_tags(tmp_path, text, points):
    for _ in range(2):
        (game,) = pgn.read(write(tmp_path, "a.pgn", text))
        assert (game.texts, game.heading.points) == (("e4", "e5", "Nf3"), points)
        text = pgn.write([game])


def test_zeros_are_still_castling_in_a_game_that_both_lost(tmp_path):
    text = '[Result "0-0"] 1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0 0-0'
    assert pgn.read(write(tmp_path, "a.pgn", text))[0].texts[-3:] == ("Bc5", "O-O", "O-O")


def test_pdn_may_name_squares_by_letter_and_set_up_a_position_later(tmp_path):
    text = '1. f6-e5 c3-d4 /FEN "B:W18,30:B14"/ 2. 14x23 2-0'
    for _ in range(2):
        (game,) = pdn.read(write(tmp_path, "a.pdn", text))
        assert (game.texts, game.heading.result) == (("11-15", "22-18", "14x23"), "2-0")
        text = pdn.write([game])


@pytest.mark.parametrize(
    ("module", "sound", "faulty"),
    [
        *(
            (pgn, '[A "1"]\n1. e4 {a} *\n', f'[A "2"]\n{moves}\n')
            for moves in ("1. e5 *", "1. d4 {open", "1. d4 (", "1. d4 ) *")
        ),
        *(
            (sgf, "(;SZ[9];B[aa]C[a])\n", f"(;SZ[9]{nodes}\n")
            for nodes in (";B[zz])", ";B[bb]", ";B[bb]?)", ";C[open", "(;B[bb])(;B[cc]")
        ),
    ],
)
def test_a_faulty_game_hides_no_other(tmp_path, caplog, module, sound, faulty):
    path, faults = write(tmp_path, f"a.{module.__name__[-3:]}", (faulty + sound) * 2), []
    assert [len(game.moves) for game in module.read(path, faults.append)] == [1, 1]
    assert [f"game {n}" in str(fault) for n, fault in zip((1, 3), faults, strict=True)] == [
        True
    ] * 2
    book = read_openings(
        path, Dealing(outplay.load_game("chess" if module is pgn else "go:size=9")), 1, seed=1
    )
    assert len(book) == caplog.text.count("left out") == 2


@pytest.mark.parametrize(
    ("fen", "is_told"),
    [
        ("4k3/8/8/8/8/8/8/3RK3 w - e6 0 1", True),
        ("4k3/8/8/4p3/8/8/8/3RK3 w - e6 0 1", False),
        ("4k3/8/8/8/4P3/8/8/3RK3 b - e3 0 1", False),
        ("4k3/8/8/8/8/8/8/3RK3 w K - 0 1", True),
    ],
)
def test_what_a_fen_cannot_mean_is_told_for_a_text_as_for_a_file(tmp_path, caplog, fen, is_told):
    for position in (fen, write(tmp_path, "a.pgn", f'[FEN "{fen}"] *')):
        caplog.clear()
        load_position("chess", str(position))
        assert ("dropped" in caplog.text) == is_told


def test_games_with_no_tags_and_no_result_stay_apart(tmp_path):
    text = "1. e4 e5\n\n1. d4\n1. ... d5 (\n1. c4) 0.5-0.5\n1. c4 c5\n1. f4"
    games = pgn.read(write(tmp_path, "a.pgn", text))
    assert [" ".join(game.texts) for game in games] == ["e4 e5", "d4 d5", "c4 c5", "f4"]
    assert games[1].heading.points == (0.5, 0.5)


def test_a_character_cut_in_half_swallows_no_move(tmp_path):
    path = tmp_path / "a.sgf"
    path.write_bytes("(;CA[UTF-8]PB[柯洁]PW[朴廷桓];B[pd]C[黑棋好".encode()[:-1] + b"];W[dp]C[])")
    (game,) = sgf.read(path)
    assert (game.heading.players, game.texts) == (("柯洁", "朴廷桓"), ("Q16", "D4"))


def test_each_game_of_a_collection_has_its_own_encoding(tmp_path):
    names = {"ISO-8859-2": "Łukasz", "UTF-8": "柯洁", "Shift_JIS": "能"}
    path = tmp_path / "a.sgf"
    path.write_bytes(b"".join(f"(;CA[{ca}]PB[{pb}])\n".encode(ca) for ca, pb in names.items()))
    assert [game.heading.players[0] for game in sgf.read(path)] == [*names.values()]


def test_an_empty_variation_does_not_end_the_main_line(tmp_path):
    assert sgf.read(write(tmp_path, "a.sgf", "(;SZ[9];B[ee]()(;W[cc]))"))[0].texts == ("E5", "C7")
