import re

import pytest

import outplay
from outplay.formats import pdn
from outplay.formats.transcript import replay_all
from tests.support.files import random_game
from tests.support.shared import shared_file


def parse(text):
    return replay_all(pdn.transcripts(text.encode(), "x.pdn"))


@pytest.mark.parametrize(("name", "count"), [("tinsley", 100), ("sample", 1)])
def test_every_move_of_every_public_game_is_read(name, count):
    path = shared_file(f"data/checkers/{name}.pdn")
    games = pdn.read(path)
    bare = re.sub(r"\[.*?\]|\{[^}]*\}|1/2-1/2|\b1-0|\b0-1", "", path.read_text())
    origins = re.findall(r"(\d+)(?:[-x]\d+)+", bare)
    assert len(games) == count
    assert [re.split("[-x]", text)[0] for game in games for text in game.texts] == origins


@pytest.mark.parametrize(
    "text",
    [
        "1. 11-15 22-18 2. 15x22 25x18 0-1",
        "1.11 - 15! 22-18* 2.15:22 {x} (2. 9-14) 25-18 0-2",
        '[GameType "21,B,8,8,N1,0"] [Result "0-1"] 11x15 22\N{EN DASH}18 15X22 25x18 *',
    ],
)
def test_loose_notation_gives_the_same_game(text):
    (game,) = parse(text)
    assert (game.texts, game.heading.points) == (("11-15", "22-18", "15x22", "25x18"), (0, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[GameType "20"] 1. 32-28', "GameType '20', but checkers is 21"),
        ("1. 914 22-18", "ply 1: Cannot read '914'"),
        ('1. 11-15 /FEN "B:W18:B18"/', "the setup after 1 moves: square 18 is given twice"),
        ("1. 11-15 22-18\n2. 9-13", "game 1, line 2, ply 3: '9-13'"),
    ],
)
def test_an_error_names_its_place(text, message):
    with pytest.raises(outplay.InputError, match=message):
        parse(text)


@pytest.mark.parametrize("fen", [None, "W:W18,24,27,K10:B12,16,20,K22"])
def test_what_is_written_reads_back(fen):
    games = [random_game("checkers", seed, position=fen) for seed in range(5)]
    text = pdn.write(games)
    assert '[Black "a \\"quoted\\" \\\\ name]"]' in text
    assert ("1... " in text) == ("[FEN " in text) == (fen is not None)
    for saved, again in zip(games, parse(text), strict=True):
        assert (again.texts, again.heading.points) == (saved.texts, (0, 1))
        assert again.position().to_text() == saved.position().to_text()


@pytest.mark.parametrize("moves", ["27x18x9", "27x9", "27x18 18x9", "2709", "27x18 % c\n18:9 *"])
@pytest.mark.parametrize("start", ['[FEN "{}"]', '/FEN "{}"/'])
def test_each_standards_way_to_write_a_jump_and_a_start_is_read(start, moves):
    (game,) = parse(f"{start.format('W:W27:B23,14,1')} 1... {moves}")
    assert game.texts == ("27x18x9",)


def test_a_star_after_a_move_ends_the_game_only_where_the_next_begins():
    games = parse("1. 11-15* 22-18* 1. 9-14 1-0 *")
    assert [game.texts for game in games] == [("11-15", "22-18"), ("9-14",)]


def test_one_nil_is_a_win_for_black_who_starts():
    (game,) = parse('[White "w"] [Black "b"] [FEN "B:W18:B14"] 1. 14x23 1-0')
    assert game.position().payoff(0) == 1
    assert (game.heading.players, game.heading.points) == (("b", "w"), (1, 0))
