import json
import os

import pytest

import outplay
from outplay.arena.openings import position_after, read_openings
from outplay.contract.hidden.deals import Dealing
from outplay.formats import own
from outplay.games import BUILT_IN
from outplay.loading.positions import load_position
from tests.support.files import load, random_game, write
from tests.support.shared import EXAMPLES, shared_file

NIM = str(EXAMPLES / "nim.py")
TWO_GAMES = '[Event "a"]\n1. e4 e5 2. Nf3 *\n[Event "b"]\n1. d4 d5 *\n'
GO = "(;SZ[5]KM[2.5];B[cc];W[bb])"
VERSION_1 = """{"format": "outplay.games", "version": 1, "games": [
{"game": "tictactoe", "position": "X../.O./...", "players": ["human", "hard"], "moves": ["c1"]}
]}
"""


def saved_by_us(folder, spec, **options):
    saved = random_game(spec, 1, **options)
    return saved, write(folder, "saved", own.write([saved]))


@pytest.mark.parametrize("spec", [*BUILT_IN, f"{NIM}:heaps=(4,4)", "go:size=4,komi=1"])
def test_any_game_is_saved_and_read_back(spec, tmp_path):
    saved, path = saved_by_us(tmp_path, spec, plies=12)
    again = load(spec, path)
    assert (again.texts, again.heading) == (saved.texts, saved.heading)
    assert again.position().position_key() == saved.position().position_key()


def test_outcomes_of_chance_are_moves_like_any_other(tmp_path):
    spec = str(shared_file("cases/games/pig.py"))
    saved, path = saved_by_us(tmp_path, spec)
    assert outplay.CHANCE in [game.turn for game in load(spec, path).positions()]
    assert load_position(spec, path).position_key() == saved.position().position_key()


def test_version_1_stays_readable_and_a_later_one_is_refused(tmp_path):
    assert load_position("tictactoe", write(tmp_path, "a", VERSION_1)).to_text() == "X../.O./..X"
    with pytest.raises(outplay.InputError, match="version 3"):
        load("tictactoe", write(tmp_path, "b", VERSION_1.replace('n": 1', 'n": 3')))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["c1"]', '["c1", "c1"]', "game 1, ply 2: 'c1' is not legal"),
        ('["c1"]', '"c1"', 'game 1: "moves" is missing or of the wrong kind'),
        ('"moves"', '"points": [NaN, 0], "moves"', '"points" must each be from 0 to 1'),
        ('"position"', '"positon"', "no key 'positon'. Did you mean 'position'"),
        ("]}\n]}", "", "line 3 is not JSON"),
        ('"tictactoe"', '"connect4"', "a game of 'connect4', not of tictactoe"),
        pytest.param('["c1"]', "[" * 10**5, "not a saved game", id="deep"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(old, new, message, tmp_path):
    with pytest.raises(outplay.InputError, match=message):
        load("tictactoe", write(tmp_path, "a.json", VERSION_1.replace(old, new)))


@pytest.mark.parametrize("name", ["{}", "tictactoe:{}", "tictactoe:Trap:x=1"])
def test_a_file_cannot_name_code_to_load(name, tmp_path):
    trap = write(tmp_path, "trap.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    text = VERSION_1.replace('"tictactoe"', json.dumps(name.format(trap)))
    with pytest.raises(outplay.InputError):
        load("tictactoe", write(tmp_path, "a.json", text))
    assert not (tmp_path / "ran").exists()


def test_a_game_of_ones_own_needs_the_options_that_it_was_played_with(tmp_path):
    _, path = saved_by_us(tmp_path, f"{NIM}:heaps=(4,4)")
    assert load(f"{NIM}:heaps = (4, 4)", path).moves
    with pytest.raises(outplay.InputError, match=r"played with the options 'heaps=\(4,4\)'"):
        load(NIM, path)


def test_a_start_that_has_changed_is_pointed_out(tmp_path, caplog):
    _, path = saved_by_us(tmp_path, NIM, plies=1)
    load(NIM, path)
    assert not caplog.text
    wider = write(tmp_path, "wide.py", (EXAMPLES / "nim.py").read_text().replace("4, 5", "4, 9"))
    load(wider, path)
    assert "began at another position" in caplog.text


@pytest.mark.parametrize(
    ("spec", "text", "moves"),
    [
        ("chess", TWO_GAMES, "e4 e5 Nf3"),
        ("chess", "1. e4 e5", "e4 e5"),
        ("chess", 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - id "x";', ""),
        ("checkers", '[Event "a"]\n1. 11-15 *', "11-15"),
        ("go:size=5,komi=2.5", GO, "C3 B4"),
    ],
)
def test_a_format_is_known_by_its_content(spec, text, moves, tmp_path):
    game = load_position(spec.partition(":")[0], write(tmp_path, "download.txt", text))
    assert game.position_key() == load_position(spec, None, moves).position_key()


def test_a_position_keeps_its_history(tmp_path):
    path = write(tmp_path, "a.pgn", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1")
    assert load_position("chess", path, "Ng8").is_over()


def test_a_game_and_a_ply_can_be_chosen(tmp_path, caplog):
    path = write(tmp_path, "a.pgn", TWO_GAMES + "1. Ke2 {")
    assert load("chess", f"{path}:game=2").texts == ("d4", "d5")
    assert load("chess", f"{path}:game=1,ply=0").texts == ()
    assert not caplog.text
    assert load("chess", f"{path}:ply=2").texts == ("e4", "e5")
    assert f"the first of 3 games. For another, write {path}:game=2,ply=2." in caplog.text


@pytest.mark.parametrize(
    ("spec", "ending", "message"),
    [
        ("chess", ":game=3", "no game 3, only 2"),
        ("chess", ":ply=9", "no ply 9, only 3"),
        ("chess", ":game=0", "game must be a whole number from 1"),
        ("chess", ":gaem=1", "Did you mean 'game'"),
        ("chess", ".sgf", r"Cannot read .*a\.pgn\.sgf"),
        ("go", "", "a game of 'chess', not of go"),
    ],
)
def test_a_wrong_choice_is_refused(spec, ending, message, tmp_path):
    with pytest.raises(outplay.InputError, match=message):
        load_position(spec, write(tmp_path, "a.pgn", TWO_GAMES) + ending)


def test_options_overrule_a_file_or_a_text_unless_they_change_the_board(tmp_path):
    path = write(tmp_path, "a.sgf", GO)
    text = load_position("go", path).to_text()
    assert load_position("go:playouts=light", path).playouts == "light"
    for position in (path, text, saved_by_us(tmp_path, "go:size=5", plies=2)[1]):
        game = load_position("go:komi=0.5,size=5", position)
        assert (game.size, game.komi) == (5, 0.5)
        with pytest.raises(outplay.InputError, match="size=7"):
            load_position("go:size=7", position)


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    path = write(tmp_path, "a.json", "old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(outplay.InputError, match="No space left"):
        outplay.text.replace_file(path, "new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.json", "old")]


def openings(spec, file):
    start = outplay.load_game(spec)
    book = read_openings(file, Dealing(start), 1, seed=1)
    return {position_after(start, book.get(at)).to_text() for at in range(len(book))}


@pytest.mark.parametrize(
    ("spec", "name", "text", "lines"),
    [
        ("chess", "a.pgn:ply=2", TWO_GAMES, ["e4 e5", "d4 d5"]),
        ("chess", "a.pgn:game=2", TWO_GAMES, ["d4 d5"]),
        ("chess", "a.txt", "1. e4 e5\n1. d4\n", ["e4 e5", "d4"]),
        ("chess", "a.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm e4;", [""]),
        ("checkers", "a.pdn", "1. 11-15 * 1. 9-14 22-18 *", ["11-15", "9-14 22-18"]),
        ("go:size=5,komi=7", "a.sgf", GO + "(;SZ[5]AB[aa];W[cc])", ["C3 B4", "A5 C3"]),
        ("go:size=5", "a.sgf", "(;SZ[5];B[aa];B[cc])", ["A5 pass C3"]),
    ],
)
def test_openings_come_from_files_of_games(spec, name, text, lines, tmp_path):
    write(tmp_path, name.partition(":")[0], text)
    expected = {load_position(spec, None, line).to_text() for line in lines}
    assert openings(spec, str(tmp_path / name)) == expected


@pytest.mark.parametrize(
    ("spec", "name", "text", "message"),
    [
        ("chess", "a.pgn", "1. e4 * 1. f3 e5 2. g4 Qh4# 0-1", "game 2: the game is over.*:ply=8"),
        ("go", "a.sgf", GO, "has size=5"),
        ("checkers", "a.pgn", TWO_GAMES, "not of checkers"),
    ],
)
def test_an_unusable_opening_is_refused(spec, name, text, message, tmp_path):
    with pytest.raises(outplay.InputError, match=message):
        openings(spec, write(tmp_path, name, text))
