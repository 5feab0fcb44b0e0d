import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.arena.openings import position_after, read_openings
from outplay.arena.records import Opening
from outplay.contract.hidden.deals import Dealing

CONNECT4 = outplay.load_game("connect4")
ROWS = "......./......./......./......./......./...X..."
BOOK = f"# Three openings\n4 4 3  # the centre\n\n1. 1 2 2. 3\n{ROWS}\n"


def listed(given):
    book = read_openings(given, Dealing(CONNECT4), 3, seed=1)
    return {book.get(index) for index in range(6)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_has_moves_or_positions_however_it_was_saved(encoding, tmp_path):
    path = tmp_path / "book.txt"
    path.write_bytes(BOOK.replace("\n", " \r\n").replace("4 4", "4\xa0\t4").encode(encoding))
    assert listed(path) == {Opening(None, tuple("443")), Opening(None, tuple("123")), Opening(ROWS)}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["4", "", "4 8"], "line 3: Move 2: '8' is not legal"),
        (["1 2 1 2 1 2 1"], "line 1: the game is over"),
        (["# nothing"], "has no opening"),
        (["4"] * 100_001, "more than 100,000"),
    ],
)
def test_a_bad_line_is_named(lines, message):
    with pytest.raises(outplay.InputError, match=message):
        listed(lines)


def test_lines_may_come_from_a_generator_or_a_spreadsheet(tmp_path):
    (path := tmp_path / "book.csv").write_text('4,4,3\n,,\n"1, 2",,\n')
    expected = {Opening(None, tuple("443")), Opening(None, tuple("12"))}
    assert listed(path) == listed(iter(["4 4 3", "1 2"])) == expected


def test_too_few_openings_get_a_notice(caplog):
    outplay.match(CONNECT4, ["random", "random"], 4, openings=["4", "3"], jobs=0)
    assert not caplog.text
    outplay.match(CONNECT4, ["random", "random"], 6, openings=["4", "3"], jobs=0)
    assert "come round again after 4 games" in caplog.text


def test_every_sequence_comes_once_before_any_comes_twice():
    openings = read_openings(3, Dealing(CONNECT4), 1, seed=5)
    assert len({openings.get(index) for index in range(7**3)}) == 7**3


@settings(max_examples=40)
@given(st.integers(0, 12), st.integers(0, 10**6), st.integers())
def test_a_random_opening_leaves_a_game_to_play(length, index, seed):
    start = outplay.load_game("tictactoe")
    opening = read_openings(length, Dealing(start), 1, seed).get(index)
    assert not position_after(start, opening).is_over()
    assert min(length, 4) <= len(opening.moves) <= length


def test_the_chosen_length_grows_with_the_match_but_leaves_most_of_the_game():
    lengths = [
        len(read_openings(None, Dealing(CONNECT4), n, 1).get(0).moves) for n in (1, 7, 8, 50)
    ]
    assert lengths == [0, 1, 2, 3]
    assert (
        len(read_openings(None, Dealing(outplay.load_game("tictactoe")), 10**6, 1).get(0).moves)
        == 2
    )
